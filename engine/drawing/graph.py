"""The tree as it is drawn, carried by a networkx graph. Layout, folding, search and the graph exports work from it.

Unlike the tree itself, it lacks what is folded away, and has a leaf for a split's values with no rows.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import networkx as nx
import numpy as np

from engine.arrays import Array
from engine.data.attribute import Attribute
from engine.drawing.folding import Folding, open_splits
from engine.id3.conditions import Condition, OneOf
from engine.id3.naming import label_of, question_text, values_without_rows
from engine.id3.question_list import Shape
from engine.id3.questions import Question
from engine.id3.tree import Tree
from engine.progress import report
from engine.wording import MISSING, listed

_AT_ONCE = 2_000


@dataclass(eq=False)
class Split:
    """Its words are found only when they are asked for, since a graph may have very many splits."""

    tree: Tree
    node: int
    attribute: Attribute

    @cached_property
    def question(self) -> Question:
        return self.tree.question(self.node)

    @property
    def text(self) -> str:
        return question_text(self.attribute, self.question)

    @cached_property
    def values_without_rows(self) -> list[str]:
        return values_without_rows(self.tree, self.node)


class Node(NamedTuple):
    # The tree's node whose figures it shows. An empty leaf shows its parent's.
    source: int
    split: Split | None = None
    # How many nodes are folded away under it.
    hidden: int = 0
    is_empty: bool = False


class Branch(NamedTuple):
    split: Split
    # Which of the question's branches; None for the one to an empty leaf.
    number: int | None

    @property
    def condition(self) -> Condition | None:
        return None if self.number is None else self.split.question.condition(self.split.attribute, self.number)

    def label(self, room: float = math.inf) -> str:
        """Values that would take more than `room` characters are counted, not named."""
        attribute, condition = self.split.attribute, self.condition
        if condition is None:
            return _within(self.split.values_without_rows, room)
        label = label_of(attribute, condition)
        if isinstance(condition, OneOf) and len(condition.codes) > 2 and len(label) > room:
            values = [attribute.labels[code] for code in condition.codes]
            return _within([*values, MISSING] if condition.or_missing else values, room)
        return label


def _within(values: list[str], room: float) -> str:
    fitting = sum(length <= room for length in accumulate(len(value) + 2 for value in values))
    if fitting < len(values):
        # "or 12 more" needs room too.
        fitting -= 1
    return listed(values, max(fitting, 2), "or")


class DrawnTree:
    """The graph's nodes are the tree's own numbers, in order, and then negative ones for the empty leaves."""

    def __init__(self, tree: Tree, root: int, opened: Array) -> None:
        """`opened` are the splits whose branches are drawn."""
        self.tree, self.root = tree, root
        self.graph: nx.DiGraph[int] = nx.DiGraph(root=root)
        shown = np.append(root, np.sort(tree.children_of(opened)))
        is_folded = tree.is_split[shown] & ~np.isin(shown, opened)
        hidden = tree.descendant_count[shown] * is_folded if is_folded.any() else np.zeros(len(shown), int)
        splits: dict[int, Split] = {}
        for start in range(0, len(shown), _AT_ONCE):
            report()
            self._add(shown[start : start + _AT_ONCE], hidden[start : start + _AT_ONCE], splits)
        for parent in _with_empty_values(tree, np.sort(opened)):
            self.graph.add_node(-1 - parent, drawn=Node(parent, is_empty=True))
            self.graph.add_edge(parent, -1 - parent, branch=Branch(splits[parent], None))

    def _add(self, nodes: Array, hidden: Array, splits: dict[int, Split]) -> None:
        tree, attributes = self.tree, self.tree.dataset.attributes
        asking = nodes[tree.is_split[nodes]]
        for node, index in zip(asking.tolist(), tree.questions.attributes[asking].tolist(), strict=True):
            splits[node] = Split(tree, node, attributes[index])
        for node, below in zip(nodes.tolist(), hidden.tolist(), strict=True):
            self.graph.add_node(node, drawn=Node(node, splits.get(node), below))
        children = nodes[nodes != self.root]
        edges = zip(tree.parent[children].tolist(), children.tolist(), tree.branch[children].tolist(), strict=True)
        self.graph.add_edges_from(
            (parent, child, {"branch": Branch(splits[parent], number)}) for parent, child, number in edges
        )

    def __len__(self) -> int:
        return len(self.graph)

    def __getitem__(self, node: int) -> Node:
        return self.graph.nodes[node]["drawn"]

    def nodes(self) -> Iterator[tuple[int, Node]]:
        return iter(self.graph.nodes(data="drawn"))

    def branches_of(self, node: int) -> dict[int, Branch]:
        """By the node that each leads to."""
        return {child: edge["branch"] for child, edge in self.graph[node].items()}

    @cached_property
    def branch_to(self) -> dict[int, Branch]:
        # Not by `graph.edges`: that view makes a cycle, which would keep the tree in memory long after its use.
        return {child: edge["branch"] for _, edges in self.graph.adjacency() for child, edge in edges.items()}

    @property
    def real_nodes(self) -> list[int]:
        """All but the empty leaves."""
        return [node for node, drawn in self.nodes() if not drawn.is_empty]

    @cached_property
    def folded(self) -> set[int]:
        return {node for node, drawn in self.nodes() if drawn.hidden}


def drawn_tree(tree: Tree, folding: Folding) -> DrawnTree:
    root = tree.find(folding.root) or 0
    return DrawnTree(tree, root, open_splits(tree, root, folding))


def drawn_count(tree: Tree, folding: Folding) -> int:
    """The length of `drawn_tree`, found without building it."""
    opened = open_splits(tree, tree.find(folding.root) or 0, folding)
    return 1 + int(tree.child_count[opened].sum()) + len(_with_empty_values(tree, opened))


def whole_tree(tree: Tree) -> DrawnTree:
    """With nothing folded, however large it is."""
    return DrawnTree(tree, 0, np.flatnonzero(tree.is_split))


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
