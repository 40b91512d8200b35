"""Two trees side by side, with the nodes that differ marked."""

from collections.abc import Sequence
from dataclasses import replace

from engine.drawing.graph import MOST_NODES, Folding
from engine.drawing.options import Picture, Style
from engine.judge.compare import differing
from engine.judge.evaluate import training_fit
from engine.judge.figures import fit_name, fit_text
from engine.project.work import Work
from engine.wording import counted
from gui.picture.fonts import BODY
from gui.picture.scene import Scene, build_scene
from gui.picture.sheet import Sheet, fitted


def summary(work: Work) -> str:
    tree = work.grown
    size = f"{counted(tree.leaf_count, 'leaf', 'leaves')}, depth {len(tree.levels) - 1}"
    name = fit_name(tree.target)
    test = f", test {name} {fit_text(tree.target, work.trial.answers.fit)}" if work.trial else ""
    return f"{size}, training {name} {fit_text(tree.target, training_fit(tree))}{test}"


def marked_scenes(pair: Sequence[Work], folding: Folding, style: Style) -> list[Scene]:
    scenes = []
    for work, other in (pair, pair[::-1]):
        scene = build_scene(work.grown, folding, style, work.trial)
        marked = differing(work.grown, other.grown, (node for node in scene.nodes if node >= 0))
        scenes.append(replace(scene, marked=frozenset(marked)))
    return scenes


def pair_sheet(pair: Sequence[Work], names: Sequence[str], picture: Picture) -> Sheet:
    captions = [(name, summary(work)) for name, work in zip(names, pair, strict=True)]

    def compose(levels: int) -> Sheet:
        scenes = marked_scenes(pair, Folding(levels=levels, budget=MOST_NODES), picture.style)
        spare = [
            max(0.0, BODY.width(text) - s.bounds.width()) / 2 for s, (_, text) in zip(scenes, captions, strict=True)
        ]
        rooms = [scene.bounds.adjusted(-extra, -8, extra, 0) for scene, extra in zip(scenes, spare, strict=True)]
        folded = "; + marks what is folded" * any(scene.folded for scene in scenes)
        return Sheet(picture, scenes, rooms, captions, f"≠ marks the nodes that differ{folded}.")

    return fitted(compose, max(len(work.grown.levels) for work in pair) - 1)
