"""The part of a tree that is visible, as a networkx graph."""

from dataclasses import dataclass, replace
from typing import TypeVar

import networkx as nx
import numpy as np

from engine.arrays import Array
from engine.id3.naming import values_without_rows
from engine.id3.question_list import Shape
from engine.id3.tree import ROOT_KEY, Tree

# Whole levels are shown until there would be more nodes than this.
USUAL_NODES = 800
MOST_NODES = 20_000

Id = TypeVar("Id", int, Array)


@dataclass(frozen=True)
class Folding:
    """What the user has chosen to see. Nodes are given by key, so this outlives any one tree."""

    root: int = ROOT_KEY
    folded: frozenset[int] = frozenset()
    unfolded: frozenset[int] = frozenset()
    levels: int | None = None
    budget: int = USUAL_NODES

    def folding(self, key: int) -> "Folding":
        return replace(self, folded=self.folded | {key}, unfolded=self.unfolded - {key})

    def unfolding(self, *keys: int) -> "Folding":
        return replace(self, folded=self.folded.difference(keys), unfolded=self.unfolded.union(keys))

    def revealing(self, tree: Tree, node: int) -> "Folding":
        path = [tree.key(step) for step in tree.path(node)]
        return replace(self.unfolding(*path[:-1]), root=self.root if self.root in path else ROOT_KEY)


def empty_leaf_of(node: Id) -> Id:
    """The id of the leaf that stands for a split's values with no rows. It is its own inverse."""
    return -1 - node


def visible_graph(tree: Tree, folding: Folding) -> "nx.DiGraph[int]":
    """Nodes are the tree's own numbers, in order, and then the empty leaves."""
    folded, unfolded = (np.array(list(keys), np.uint64) for keys in (folding.folded, folding.unfolded))
    levels, total, in_budget = [np.array([tree.find(folding.root) or 0])], 1, True
    while len(level := levels[-1]) and len(levels) - 1 != folding.levels:
        split = level[tree.is_split[level] & ~np.isin(tree.keys[level], folded)]
        in_budget = in_budget and total + tree.child_count[split].sum() <= folding.budget
        if not in_budget:
            split = split[np.isin(tree.keys[split], unfolded)]
            split = split[total + np.cumsum(tree.child_count[split]) <= MOST_NODES]
        levels.append(tree.children_of(split))
        total += len(levels[-1])
    nodes = np.concatenate(levels)
    parents = tree.parent[nodes[1:]]
    graph: nx.DiGraph[int] = nx.DiGraph(root=int(nodes[0]))
    graph.add_nodes_from(nodes.tolist())
    graph.add_edges_from(zip(parents.tolist(), nodes[1:].tolist(), strict=True))
    graph.add_edges_from((node, empty_leaf_of(node)) for node in _with_empty_values(tree, np.unique(parents)))
    return graph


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
