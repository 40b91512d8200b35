"""What the user has chosen to see of a tree, and so which of its splits are drawn open."""

import heapq
import math
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.id3.tree import ROOT_KEY, Tree

MOST_NODES = 20_000


@dataclass(frozen=True)
class Folding:
    """What the user has chosen to see. Nodes are given by key, so this outlives any one tree."""

    root: int = ROOT_KEY
    folded: frozenset[int] = frozenset()
    unfolded: frozenset[int] = frozenset()
    levels: int | None = None
    # The most nodes to show; with None, as many as fit. The subtrees with the fewest rows are folded first.
    budget: int | None = None
    # The node that must be in sight, with its branches.
    kept: int = ROOT_KEY

    def folding(self, key: int) -> "Folding":
        return replace(self, folded=self.folded | {key}, unfolded=self.unfolded - {key})

    def unfolding(self, *keys: int) -> "Folding":
        return replace(self, folded=self.folded.difference(keys), unfolded=self.unfolded.union(keys))

    def revealing(self, tree: Tree, node: int) -> "Folding":
        path = [tree.key(step) for step in tree.path(node)]
        root = self.root if self.root in path else ROOT_KEY
        return replace(self, folded=self.folded.difference(path[:-1]), root=root, kept=path[-1])


def open_splits(tree: Tree, root: int, folding: Folding) -> Array:
    """The splits whose branches are shown: those that the user has asked for, and then those with the most rows."""
    folded = set(tree.find_all(folding.folded))
    kept = tree.find(folding.kept)
    asked_for = {root, *tree.find_all(folding.unfolded), *(tree.path(kept) if kept else ())}
    deepest = math.inf if folding.levels is None else tree.depth[root] + folding.levels
    budget = MOST_NODES if folding.budget is None else folding.budget
    wants_all = root == 0 and not folded and folding.levels is None
    if wants_all and len(tree) <= min(budget, MOST_NODES):
        return np.flatnonzero(tree.is_split)
    waiting, shown, count = [(False, 0.0, root)], [], 1
    while waiting:
        is_optional, _, node = heapq.heappop(waiting)
        children = tree.children(node)
        has_room = count + len(children) <= (budget if is_optional else MOST_NODES)
        if children and has_room and node not in folded and tree.depth[node] < deepest:
            shown.append(node)
            count += len(children)
            for child in children:
                if tree.is_split[child]:
                    heapq.heappush(waiting, (child not in asked_for, -float(tree.weights[child]), child))
    return np.array(shown, np.intp)
