"""Choosing what goes on a sheet: as much of a tree as can be read, and the series that leads up to it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.drawing.folding import MOST_NODES, Folding
from engine.drawing.options import Picture, Size
from engine.id3.moves import as_of_level, as_of_step
from engine.id3.naming import rule
from engine.id3.tree import Tree
from gui.picture.captions import Marks
from gui.picture.content import Look
from gui.picture.fitting import READABLE, Fitting
from gui.picture.scene import Scene, build_scene
from gui.picture.sheet import MOST_PIXELS, Sheet

MOST_FRAMES = 100
# A slide shows every leaf of a tree that has no more than this.
_LEAVES_ON_A_SLIDE = 20
# At this zoom the smallest text on a slide is over 8 points.
_LARGE_ENOUGH = 3.0
# Larger pictures are slow to write and to open, and no page could show them.
_USUAL_PIXELS, _USUAL_NODES = 24_000_000, 500


def tree_sheet(
    tree: Tree, picture: Picture, marks: Marks = Marks(), *, vector: bool = False, most_pixels: int = MOST_PIXELS
) -> tuple[Sheet, list[str]]:
    """A sheet of one tree, and what the user should be told about it."""
    root, folding = tree.find(picture.root) or 0, Folding(picture.root, levels=picture.levels)
    any_shape = vector or picture.whole or picture.size is not None

    def compose(scene: Scene) -> Sheet:
        notes = [f"Rows where {rule(tree, root, 60)}."] if root else []
        if scene.folded:
            notes.append(f"{_share_shown(scene)} are shown; + marks what is folded.")
        # Each picture of a series is captioned with its place.
        captions = [[""]] if picture.frames else []
        return Sheet(picture, [scene], [scene.bounds], captions, " ".join(notes), most_pixels, any_shape)

    def fits(scene: Scene) -> bool:
        sheet = compose(scene)
        if any_shape:
            return sheet.legible
        is_usual_size = sheet.content.width() * sheet.content.height() * 4 <= _USUAL_PIXELS
        return sheet.legible and is_usual_size and not sheet.needs_padding

    most_nodes = 150 if picture.size else MOST_NODES if picture.whole else _USUAL_NODES
    fitting = Fitting(tree, folding, picture.style, marks, fits, most_nodes)
    if picture.size:
        scene = _filling(fitting, compose)
    elif vector:
        # It can be zoomed, so all of it is legible.
        scene = fitting.scene(picture.style, MOST_NODES)
    else:
        scene = fitting.best()
    if not (vector and not picture.size) and compose(scene).zoom < READABLE:
        # Not even the first split can be read.
        scene = replace(fitting, folding=replace(folding, levels=0)).scene(picture.style, 1)
    sheet, told = compose(scene), []
    if not scene.is_whole_under(folding):
        where = "on one page" if picture.size == Size.PAGE else "on a slide" if picture.size else "in one picture"
        more = "" if any_shape else ' For more, tick "Larger, rather than folded" (--whole).'
        told.append(f"{_share_shown(scene)} can be read {where}; the smallest subtrees are marked as folded.{more}")
    if not (vector or picture.size) and sheet.zoom < picture.scale:
        told.append(f"To stay within the size limit, the picture is at {sheet.zoom:.1f} times screen resolution.")
    return sheet, told


def _share_shown(scene: Scene) -> str:
    return f"{len(scene.drawn.real_nodes):,} of the {scene.tree.descendant_count[scene.nodes[0]] + 1:,} nodes"


def _filling(fitting: Fitting, compose: Callable[[Scene], Sheet]) -> Scene:
    """The arrangement with the largest text, give or take for handsome cards, spread out to fill the page."""
    whole = list(fitting.unfolded(fitting.styles))
    zooms = [compose(scene).zoom for scene in whole]
    scene = next(
        (
            each
            for each, zoom in zip(whole, zooms, strict=True)
            if zoom >= min(0.8 * max(zooms), _LARGE_ENOUGH) and fitting.fits(each)
        ),
        None,
    )
    if (
        scene is None
        and whole
        and sum(not card.content.asks and card.content.look != Look.EMPTY for card in whole[0].cards)
        <= _LEAVES_ON_A_SLIDE
    ):
        scene = whole[zooms.index(max(zooms))]
    scene = scene or fitting.folded()

    spare, same = compose(scene).spare, replace(fitting, folding=scene.folding)
    room = np.array([spare.width(), spare.height()])[:: -1 if scene.style.sideways else 1]

    def extent(each: Scene) -> Array:
        return np.array([each.bounds.width(), each.bounds.height()])[:: -1 if each.style.sideways else 1]

    # The tree grows about evenly with the room between its cards, so one trial tells how much to add.
    growth = (extent(same.scene(scene.style, MOST_NODES, (40, 40))) - extent(scene)) / 40
    spread = np.minimum(0.96 * room / np.maximum(growth, 0.5), 160).clip(min=0)
    return same.scene(scene.style, MOST_NODES, (float(spread[0]), float(spread[1])))


def splits_by_frame(last: Sheet, by_level: bool) -> list[list[int]]:
    """After the first picture of a series, the splits on show that each one adds."""
    final = last.scenes[0]
    tree = final.tree
    shown = tree.steps[np.isin(tree.steps, list(set(final.nodes) - final.folded))]
    if not by_level:
        return [[node] for node in shown.tolist()]
    return [np.sort(shown[tree.depth[shown] == depth]).tolist() for depth in np.unique(tree.depth[shown])]


def series(last: Sheet, by_level: bool) -> tuple[list[Sheet], list[str]]:
    """The sheets that lead up to `last`, all with its frame, so that nodes stay put."""
    final, stages = last.scenes[0], splits_by_frame(last, by_level)
    tree, sheets = final.tree, []

    def captions(stage: int) -> list[list[str]]:
        text = f"{'Level' if by_level else 'Step'} {stage:,} of {len(stages):,}" if stage else "The start"
        return [[text]] if last.captions else []

    for stage, (node, *_) in enumerate(stages[: MOST_FRAMES - 1]):
        if by_level:
            earlier = as_of_level(tree, tree.depth[node])
        else:
            earlier = as_of_step(tree, int(np.flatnonzero(tree.steps == node)[0]))
        scene = build_scene(earlier, final.folding, final.style)
        sheets.append(replace(last, scenes=[scene.placed_as_in(final)], captions=captions(stage)))
    skipped = len(stages) - len(sheets)
    told = (
        [f"A series has at most {MOST_FRAMES} pictures, so the last one adds {skipped + 1:,} steps."] if skipped else []
    )
    return [*sheets, replace(last, captions=captions(len(stages)))], told
