"""Sending rows down branches: for growing, for testing and for predicting alike."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.arrays import Array, RowGroups, runs_in, starts_of
from engine.data.attribute import Attribute
from engine.id3.question_list import QuestionList
from engine.id3.questions import Question
from engine.id3.tree import Tree
from engine.progress import report


def branch_of(attributes: Sequence[Attribute], question: Question, rows: Array) -> Array:
    """The branch that each row takes."""
    return QuestionList.of(question).route(attributes, RowGroups.single(rows))


def divide(
    attributes: Sequence[Attribute], questions: QuestionList, groups: RowGroups
) -> tuple[RowGroups, Array, Array]:
    """Split each group by its question.

    Returns the branches that received rows, in order, with the parent and the branch number of each.
    """
    order = questions.alike_together()
    groups = groups.take(order)
    taken = questions.take(order).route(attributes, groups)
    # One sort by parent, branch and row groups the rows and keeps each group in table order, which is kind to caches.
    width, row_bits = int(taken.max()) + 1, int(groups.rows.max()).bit_length()
    key_type = np.uint32 if (len(questions) * width) << row_bits < 1 << 32 else np.int64
    keys: Array = (order * width).astype(key_type).repeat(groups.sizes)
    keys += taken.astype(key_type)
    keys <<= row_bits
    keys |= groups.rows.astype(key_type, copy=False)
    keys.sort()
    slots, rows = keys >> row_bits, keys & ((1 << row_bits) - 1)
    starts, sizes = runs_in(slots)
    parents, branches = np.divmod(slots[starts].astype(np.intp), width)
    return RowGroups(rows.astype(np.intp, copy=False), sizes), parents, branches


def descend(
    tree: Tree, attributes: Sequence[Attribute], rows: Array, through: Array | None = None
) -> Iterator[tuple[Array, RowGroups]]:
    """Level by level, the nodes that rows reach and the rows at each.

    A row stops where no branch has its value. Only the nodes in the mask `through` are passed.
    """
    return descend_each([tree], attributes, RowGroups.single(rows), through)


def descend_each(
    trees: Sequence[Tree], attributes: Sequence[Attribute], groups: RowGroups, through: Array | None = None
) -> Iterator[tuple[Array, RowGroups]]:
    """As `descend`, with a group of rows for each tree. Nodes are numbered on from one tree to the next."""
    nodes = starts_of(np.array([len(tree) for tree in trees]))
    edges = np.concatenate(
        [((tree.parent + first) << 32) | tree.branch for tree, first in zip(trees, nodes, strict=True)]
    )
    questions = trees[0].questions if len(trees) == 1 else QuestionList.joined([tree.questions for tree in trees])
    passable = np.concatenate([tree.is_split for tree in trees])
    if through is not None:
        passable &= through
    while len(groups.rows):
        yield nodes, groups
        report()
        nodes, groups = nodes[passable[nodes]], groups.only(passable[nodes])
        if not len(nodes):
            return
        groups, parents, branches = divide(attributes, questions.take(nodes), groups)
        wanted = (nodes[parents] << 32) | branches
        nodes = np.searchsorted(edges, wanted).clip(max=len(edges) - 1)
        found = edges[nodes] == wanted
        nodes, groups = nodes[found], groups.only(found)


def rows_at(tree: Tree, node: int, rows: Array | None = None) -> Array:
    """The training rows, or those of `rows`, that reach a node."""
    rows = tree.dataset.rows if rows is None else rows
    for child in tree.path(node)[1:]:
        question = tree.question(int(tree.parent[child]))
        branches = branch_of(tree.dataset.attributes, question, rows)
        rows = rows.compress(branches == tree.branch[child])
    return rows


def reaching(tree: Tree, nodes: Array) -> Iterator[tuple[Array, RowGroups]]:
    """Level by level, those of `nodes` that are there, and their training rows."""
    wanted = np.zeros(len(tree), np.intp)
    wanted[nodes] = 1
    on_the_way = tree.total_below(wanted) > wanted
    for reached, groups in descend(tree, tree.dataset.attributes, tree.dataset.rows, on_the_way):
        is_wanted = wanted[reached] > 0
        yield reached[is_wanted], groups.only(is_wanted)


def groups_at(tree: Tree, nodes: Array) -> RowGroups:
    """The training rows of each of `nodes`, which are in rising order."""
    if len(nodes) == 1:
        return RowGroups.single(rows_at(tree, int(nodes[0])))
    return RowGroups.joined([groups for _, groups in reaching(tree, nodes)])
