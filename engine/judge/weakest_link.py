"""Cost-complexity pruning (Breiman and others, 1984): put a price on leaves, and raise it.

A split is worth keeping while the loss that it saves is more than the price of the leaves that it adds.
As the price rises, the weakest link goes first.
"""

import heapq
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.id3.moves import cut
from engine.id3.nodes import Status
from engine.id3.scores import TOLERANCE
from engine.id3.tree import Tree
from engine.progress import report


@dataclass(frozen=True, eq=False)
class Links:
    tree: Tree
    # By node: the price at which it stops being a split. It is never above its parent's, and is −∞ at a leaf.
    prices: Array
    # By node: the loss that its subtree saves and the leaves that it adds, by the time that its turn comes.
    saved: Array
    added: Array

    @cached_property
    def cuts(self) -> Array:
        """Weakest first. A split that goes with its parent is no cut of its own."""
        tree, above = self.tree, np.append(np.inf, self.prices[self.tree.parent[1:]])
        own = np.flatnonzero(tree.is_split & (self.prices < above))
        return own[np.argsort(self.prices[own], kind="stable")]

    def pruned_at(self, price: float) -> Tree:
        return cut(self.tree, self.cuts[self.prices[self.cuts] <= price], Status.PRUNED)


def weakest_links(tree: Tree, protected: Array) -> Links:
    """Prices are in loss for each leaf. A `protected` split is worth any price."""
    losses = tree.for_sizing.target.own_loss(tree.statistics)
    saved = losses - np.bincount(tree.parent[1:], losses[1:], len(tree))
    saved[saved < TOLERANCE * losses] = 0
    savings, additions = saved.tolist(), (tree.child_count - 1).tolist()
    parents, prices = tree.parent.tolist(), np.where(protected & tree.is_split, np.inf, -np.inf)
    # For each node, the cuts below it that would come before its own, dearest first.
    below: dict[int, list[tuple[float, int]]] = {}
    for node in np.flatnonzero(tree.is_split & ~protected)[::-1].tolist():
        report()
        cuts = below.pop(node, [])
        # A split below that is worth more than this one holds it up, and the two go together.
        while cuts and -cuts[0][0] >= savings[node] / additions[node] * (1 - TOLERANCE):
            _, stronger = heapq.heappop(cuts)
            savings[node] += savings[stronger]
            additions[node] += additions[stronger]
        prices[node] = price = savings[node] / additions[node]
        heapq.heappush(cuts, (-price, node))
        fewer, more = sorted((cuts, below.get(parents[node], [])), key=len)
        for each in fewer:
            heapq.heappush(more, each)
        below[parents[node]] = more
    for level in tree.levels[1:]:
        above = prices[tree.parent[level]]
        prices[level] = np.where(prices[level] >= above * (1 - TOLERANCE), above, prices[level])
    return Links(tree, prices, np.array(savings), np.array(additions))
