"""Two trees side by side, with the nodes that differ marked."""

from collections.abc import Sequence
from dataclasses import replace

from engine.drawing.folding import Folding
from engine.drawing.options import Picture, Style
from engine.judge.compare import differing
from engine.judge.evaluate import training_fit
from engine.judge.figures import fit_name, fit_text
from engine.project.work import Work
from engine.wording import counted
from gui.picture.captions import Marks
from gui.picture.fitting import fitted_to
from gui.picture.fonts import BODY
from gui.picture.scene import Scene
from gui.picture.sheet import Sheet

_ROOM_FOR_EACH = 1_400


def summary(work: Work) -> str:
    tree = work.grown
    size = f"{counted(tree.leaf_count, 'leaf', 'leaves')}, depth {len(tree.levels) - 1}"
    name = fit_name(tree.target)
    test = f", test {name} {fit_text(tree.target, work.trial.answers.fit)}" if work.trial else ""
    return f"{size}, training {name} {fit_text(tree.target, training_fit(tree))}{test}"


def marked_scenes(pair: Sequence[Work], width: float, height: float, style: Style) -> list[Scene]:
    """Each tree fitted into so much room."""
    scenes = []
    for work, other in (pair, pair[::-1]):
        scene = fitted_to(width, height, work.grown, Folding(), style, Marks(work.trial, names=work.node_names))
        marked = differing(work.grown, other.grown, scene.drawn.real_nodes)
        scenes.append(replace(scene, marked=frozenset(marked)))
    return scenes


def pair_sheet(pair: Sequence[Work], names: Sequence[str], picture: Picture) -> Sheet:
    captions = [(name, summary(work)) for name, work in zip(names, pair, strict=True)]
    scenes, rooms = marked_scenes(pair, _ROOM_FOR_EACH, _ROOM_FOR_EACH, picture.style), []
    for scene, (_, text) in zip(scenes, captions, strict=True):
        extra = max(0.0, BODY.width(text) - scene.bounds.width()) / 2
        rooms.append(scene.bounds.adjusted(-extra, -8, extra, 0))
    folded = "; + marks what is folded" if any(scene.folded for scene in scenes) else ""
    return Sheet(picture, scenes, rooms, captions, f"≠ marks the nodes that differ{folded}.", any_shape=False)
