"""The whole tree as layers of bars, each node as wide as its rows."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.id3.tree import Tree

# Narrower than this share of the whole, a node could not be seen.
_NARROWEST = 1 / 2_500


@dataclass(frozen=True, eq=False)
class Icicle:
    """The nodes that are wide enough to see, parents first. Places are shares of the width and of the height."""

    tree: Tree
    nodes: Array
    lefts: Array
    widths: Array
    # Of each level, and one more for the foot. The upper levels are taller, to have room for words.
    tops: Array

    def box(self, item: int) -> tuple[float, float, float, float]:
        top, bottom = self.tops[self.tree.depth[self.nodes[item]] :][:2].tolist()
        return float(self.lefts[item]), top, float(self.widths[item]), bottom - top

    def item_at(self, x: float, y: float) -> int | None:
        depth = np.searchsorted(self.tops, y, "right") - 1
        found = np.flatnonzero(
            (self.tree.depth[self.nodes] == depth) & (self.lefts <= x) & (x < self.lefts + self.widths)
        )
        return int(found[0]) if len(found) else None

    def item_for(self, node: int) -> int:
        """The node's own, or that of the nearest above it that can be seen."""
        return int(np.flatnonzero(np.isin(self.nodes, self.tree.path(node)))[-1])


def icicle_of(tree: Tree) -> Icicle:
    widths, lefts = tree.weights / tree.weights[0], np.zeros(len(tree))
    before = np.cumsum(widths) - widths
    for level in tree.levels[1:]:
        parents = tree.parent[level]
        lefts[level] = lefts[parents] + before[level] - before[tree.first_child[parents]]
    nodes = np.flatnonzero(widths >= _NARROWEST)
    heights = np.maximum(0.8 ** np.arange(max(tree.depth[nodes[-1]] + 1, 4)), 0.15)
    return Icicle(tree, nodes, lefts[nodes], widths[nodes], np.append(0, np.cumsum(heights)) / heights.sum())
