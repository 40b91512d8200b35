"""Where two trees part ways."""

from collections.abc import Iterable

from engine.id3.describing import prediction_text
from engine.id3.naming import asked_at, label_of, way_in
from engine.id3.tree import Tree


def differing(tree: Tree, other: Tree, nodes: Iterable[int]) -> set[int]:
    """Of `nodes`, parents first, those that do something else in `other`, or are not in it.

    The trees may have other columns or rows, so they are matched by their words.
    """
    twins, different = {0: 0}, set()
    for node in nodes:
        twin = twins.get(node)
        if twin is None or _role(tree, node) != _role(other, twin):
            different.add(node)
        elif tree.is_split[node]:
            theirs = {label_of(*way_in(other, child)): child for child in other.children(twin)}
            for child in tree.children(node):
                if (label := label_of(*way_in(tree, child))) in theirs:
                    twins[child] = theirs[label]
    return different


def _role(tree: Tree, node: int) -> tuple[bool, str]:
    if tree.is_split[node]:
        return True, asked_at(tree, node)
    return False, prediction_text(tree, node)
