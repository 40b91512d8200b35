"""The part of a tree that is visible, as a networkx graph."""

import heapq
import math
from dataclasses import dataclass, replace
from typing import TypeVar

import networkx as nx
import numpy as np

from engine.arrays import Array
from engine.id3.naming import values_without_rows
from engine.id3.question_list import Shape
from engine.id3.tree import ROOT_KEY, Tree

MOST_NODES = 20_000

Id = TypeVar("Id", int, Array)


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


def empty_leaf_of(node: Id) -> Id:
    """The id of the leaf that stands for a split's values with no rows. It is its own inverse."""
    return -1 - node


def visible_graph(tree: Tree, folding: Folding) -> "nx.DiGraph[int]":
    """Nodes are the tree's own numbers, in order, and then the empty leaves."""
    root = tree.find(folding.root) or 0
    nodes = np.append(root, np.sort(tree.children_of(_unfolded(tree, root, folding))))
    parents = tree.parent[nodes[1:]]
    graph: nx.DiGraph[int] = nx.DiGraph(root=int(nodes[0]))
    graph.add_nodes_from(nodes.tolist())
    graph.add_edges_from(zip(parents.tolist(), nodes[1:].tolist(), strict=True))
    graph.add_edges_from((node, empty_leaf_of(node)) for node in _with_empty_values(tree, np.unique(parents)))
    return graph


def _unfolded(tree: Tree, root: int, folding: Folding) -> Array:
    """The splits whose branches are shown: those that the user has asked for, and then those with the most rows."""
    folded = set(tree.find_all(folding.folded))
    kept = tree.find(folding.kept)
    asked_for = {root, *tree.find_all(folding.unfolded), *(tree.path(kept) if kept else ())}
    deepest = math.inf if folding.levels is None else tree.depth[root] + folding.levels
    budget = MOST_NODES if folding.budget is None else folding.budget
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


def _with_empty_values(tree: Tree, splits: Array) -> list[int]:
    """Of the splits with a branch for each value, those at which some value has no rows."""
    splits = splits[tree.questions.shapes[splits] == Shape.EACH_VALUE]
    attributes, branches = tree.questions.attributes[splits], tree.child_count[splits]
    last_branch = tree.branch[tree.first_child[splits] + branches - 1]
    lacking = np.zeros(len(splits), bool)
    for index in np.unique(attributes).tolist():
        with_values = branches - (last_branch == len(tree.dataset.attributes[index].labels))
        lacking |= (attributes == index) & (with_values < len(tree.dataset.seen(index)))
    if (tree.is_split & (tree.questions.shapes == Shape.GROUPS)).any():
        # A value may have been ruled out further up.
        return [node for node in splits[lacking].tolist() if values_without_rows(tree, node)]
    return list(splits[lacking].tolist())
