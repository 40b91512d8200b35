"""A sheet: one or two scenes with a title and a legend, fitted to the size that was asked for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from engine.drawing.graph import MOST_NODES, Folding
from engine.drawing.options import Picture
from engine.id3.moves import as_of_level, as_of_step
from engine.id3.naming import rule
from engine.id3.tree import Tree
from engine.judge.evaluate import Trial
from engine.wording import counted
from gui.picture.cards import Run
from gui.picture.fonts import BODY, HEADING, STRONG, TITLE, wrapped
from gui.picture.legend import Legend, legend_of
from gui.picture.painter import paint_runs, paint_tree, smooth
from gui.picture.scene import Scene, build_scene
from gui.picture.theme import THEMES

MOST_PIXELS, LONGEST_SIDE = 64_000_000, 32_000
MOST_FRAMES = 100
_MARGIN, _GAP = 28, 56
# Width and height in pixels, the same in points, and the least zoom at which text can be read there.
_PRESETS = {"slide": ((3840, 2160), (960, 540), 1.7), "page": ((2480, 3508), (595.28, 841.89), 2.1)}


@dataclass(frozen=True, eq=False)
class Sheet:
    picture: Picture
    scenes: Sequence[Scene]
    # The room that each scene is given; more than it needs in the early frames of a series.
    rooms: Sequence[QRectF]
    captions: Sequence[Sequence[str]] = ()
    footnote: str = ""
    most_pixels: int = MOST_PIXELS

    @cached_property
    def _width(self) -> float:
        named = min(2.3 * STRONG.width(self.scenes[0].tree.dataset.target.name), 700)
        title = min(HEADING.width(self.picture.title), 900)
        return max(sum(room.width() for room in self.rooms) + _GAP * (len(self.rooms) - 1), title, named, 340)

    @cached_property
    def _heading(self) -> list[Run]:
        lines = wrapped(HEADING, self.picture.title, self._width + 1, 3) if self.picture.title else ()
        return [Run((self._width - HEADING.width(t)) / 2, 22 + 28 * i, HEADING, "text", t) for i, t in enumerate(lines)]

    @cached_property
    def _legends(self) -> list[Legend]:
        trees = {(scene.tree.dataset.target.name, scene.tree.dataset.classes): scene.tree for scene in self.scenes}
        return [legend_of(tree, min(self._width, 1400)) for tree in trees.values()]

    @cached_property
    def _footnote(self) -> tuple[str, ...]:
        return wrapped(BODY, self.footnote, self._width, 4) if self.footnote else ()

    @property
    def _top(self) -> float:
        return (28 * len(self._heading) + 14) * bool(self._heading) + 19 * max(map(len, self.captions), default=0)

    @cached_property
    def content(self) -> QSizeF:
        below = 22 + sum(legend.height for legend in self._legends) + 18 * len(self._footnote)
        height = self._top + max(room.height() for room in self.rooms) + below
        return QSizeF(self._width + 2 * _MARGIN, height + 2 * _MARGIN)

    @cached_property
    def zoom(self) -> float:
        """Pixels for each unit of the scenes."""
        width, height = self.content.width(), self.content.height()
        if self.picture.size:
            across, down = self._preset(0)
            return min(across / width, down / height, 5.0)
        return min(self.picture.scale, math.sqrt(self.most_pixels / width / height), LONGEST_SIDE / max(width, height))

    @property
    def legible(self) -> bool:
        return self.zoom >= (_PRESETS[self.picture.size][2] if self.picture.size else 1.0)

    @property
    def pixels(self) -> tuple[int, int]:
        size = self._preset(0) if self.picture.size else (self.content * self.zoom).toTuple()
        return int(size[0]), int(size[1])

    @property
    def points(self) -> tuple[float, float]:
        return self._preset(1) if self.picture.size else (self.content.width() * 0.75, self.content.height() * 0.75)

    def _preset(self, unit: int) -> tuple[float, float]:
        width, height = _PRESETS[self.picture.size or ""][:2][unit]
        lies_down = self.picture.size == "page" and self.content.width() > self.content.height()
        return (height, width) if lies_down else (width, height)

    def paint(self, painter: QPainter, width: float, height: float, *, with_ground: bool = True) -> None:
        """Fill a surface of this size, which has the sheet's proportions."""
        theme, zoom = THEMES[self.picture.theme], self.zoom * width / self.pixels[0]
        if with_ground and not self.picture.transparent:
            painter.fillRect(QRectF(0, 0, width + 1, height + 1), theme.canvas)
        smooth(painter)
        painter.translate((width - self.content.width() * zoom) / 2, (height - self.content.height() * zoom) / 2)
        painter.scale(zoom, zoom)
        painter.translate(_MARGIN, _MARGIN)
        paint_runs(painter, self._heading, theme)
        x = (self._width - sum(room.width() + _GAP for room in self.rooms) + _GAP) / 2
        for index, (scene, room) in enumerate(zip(self.scenes, self.rooms, strict=True)):
            lines = self.captions[index] if self.captions else ()
            for row, text in enumerate(lines):
                face, y = BODY if row else TITLE, self._top - 19 * (len(lines) - row) + 8
                paint_runs(painter, [Run(x + (room.width() - face.width(text)) / 2, y, face, "text", text)], theme)
            painter.save()
            painter.translate(x - room.x(), self._top - room.y())
            paint_tree(painter, scene, theme, zoom=1.0 if zoom > 0.08 else zoom)
            painter.restore()
            x += room.width() + _GAP
        y = self._top + max(room.height() for room in self.rooms) + 22
        for legend in self._legends:
            legend.paint(painter, (self._width - legend.width) / 2, y, theme)
            y += legend.height
        lines_below = enumerate(self._footnote)
        runs = [Run((self._width - BODY.width(t)) / 2, y + 16 + 18 * i, BODY, "muted", t) for i, t in lines_below]
        paint_runs(painter, runs, theme)


def fitted(compose: Callable[[int], Sheet], levels: int) -> Sheet:
    """The sheet with the most levels, up to `levels`, whose text is still legible."""
    low, high, best = 0, levels, None
    # Try the top few levels first: it is large trees that are slow to lay out, and that never fit.
    tried = min(levels, 4)
    while low < high:
        sheet = compose(tried)
        if sheet.legible:
            low, best = tried, sheet
        else:
            high = tried - 1
        tried = min((low + high + 1) // 2 if high < levels else low * 2, high)
    return best or compose(0)


def tree_sheet(
    tree: Tree, picture: Picture, trial: Trial | None = None, *, vector: bool = False, most_pixels: int = MOST_PIXELS
) -> tuple[Sheet, list[str]]:
    """A sheet of one tree, and what the user should be told about it."""
    root = tree.find(picture.root) or 0
    depth = int(tree.depth[tree.subtree(root)[-1]] - tree.depth[root])
    wanted = depth if picture.levels is None else min(depth, picture.levels)

    def compose(levels: int) -> Sheet:
        scene = build_scene(tree, Folding(picture.root, levels=levels, budget=MOST_NODES), picture.style, trial)
        notes = [f"Rows where {rule(tree, root, 60)}."] if root else []
        if scene.folded:
            notes.append(
                f"The top {levels_shown(scene)} of {counted(depth, 'level')} of splits; + marks what is folded."
            )
        # Each picture of a series is captioned with its place.
        captions = [[""]] if picture.frames else []
        return Sheet(picture, [scene], [scene.bounds], captions, footnote=" ".join(notes), most_pixels=most_pixels)

    # A vector picture of no set size can be zoomed, so all of it is legible.
    sheet, told = compose(wanted) if vector and not picture.size else fitted(compose, wanted), list[str]()
    if wanted and not levels_shown(sheet.scenes[0]) and not picture.style.sideways:
        turned = replace(picture, style=replace(picture.style, sideways=True))
        other, told = tree_sheet(tree, turned, trial, vector=vector, most_pixels=most_pixels)
        if levels_shown(other.scenes[0]):
            return other, ["Drawn left to right, as not even the first split fits top down.", *told]
        told = []
    if (shown := levels_shown(sheet.scenes[0])) < wanted:
        where = f"on a {picture.size}" if picture.size else "in one picture"
        hint = "" if picture.style.sideways else " Left to right may fit more."
        told.append(
            f"Only {shown} of the tree's {depth} levels can be read {where}; the rest are marked as folded.{hint}"
        )
    if not (vector or picture.size) and sheet.zoom < picture.scale:
        told.append(f"To stay within the size limit, the picture is at {sheet.zoom:.1f} times screen resolution.")
    return sheet, told


def levels_shown(scene: Scene) -> int:
    return int(scene.tree.depth[max(scene.nodes)] - scene.tree.depth[scene.nodes[0]])


def series(last: Sheet, by_level: bool) -> tuple[list[Sheet], list[str]]:
    """The sheets that lead up to `last`, all with its frame, so that nodes stay put."""
    final = last.scenes[0]
    tree, root, levels = final.tree, final.nodes[0], levels_shown(final)
    shown = np.flatnonzero(np.isin(tree.steps, list(set(final.nodes) - final.folded)))
    stages = range(levels) if by_level else range(len(shown))
    sheets = []

    def caption(stage: int) -> str:
        return f"{'Level' if by_level else 'Step'} {stage:,} of {len(stages):,}" if stage else "The start"

    for stage in stages[: MOST_FRAMES - 1]:
        earlier = as_of_level(tree, tree.depth[root] + stage) if by_level else as_of_step(tree, shown[stage])
        scene = build_scene(earlier, Folding(last.picture.root, levels=levels, budget=MOST_NODES), last.picture.style)
        sheets.append(replace(last, scenes=[scene.placed_as_in(final)], captions=[[caption(stage)]]))
    skipped = len(stages) - len(sheets)
    return [*sheets, replace(last, captions=[[caption(len(stages))]])], [
        f"A series has at most {MOST_FRAMES} pictures, so the last one adds {skipped + 1:,} steps."
    ] * bool(skipped)
