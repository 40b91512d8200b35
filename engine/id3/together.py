"""Finishing several trees on the same columns at once, so that small ones share the overhead of each level."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array, RowGroups, owners_of, runs_in
from engine.data.dataset import Dataset
from engine.id3.grow import OpenNodes, split
from engine.id3.moves import finish
from engine.id3.nodes import Nodes
from engine.id3.partition import groups_at
from engine.id3.question_list import QuestionList
from engine.id3.tree import Tree
from engine.progress import part, report

_MOST_ROWS = 200_000


def finish_together(trees: Sequence[Tree]) -> list[Tree]:
    first, finished = trees[0], list[Tree]()
    can_share = not first.rules.takes_most_useful and all(tree.dataset.packs is first.dataset.packs for tree in trees)
    at_once = max(_MOST_ROWS // len(first.dataset.rows), 1) if can_share else 1
    for start in range(0, len(trees), at_once):
        some = trees[start : start + at_once]
        with part(start / len(trees), (start + len(some)) / len(trees)):
            finished += _side_by_side(some, first.dataset) if len(some) > 1 else [finish(some[0])]
    return finished


def _side_by_side(trees: Sequence[Tree], dataset: Dataset) -> list[Tree]:
    """Each level of all the trees is split as one, and the children are then handed back to their own."""
    layers, parents = [list[Nodes]() for _ in trees], [list[Array]() for _ in trees]
    counts, growing = np.array([len(tree) for tree in trees]), [tree for tree in trees if len(tree.open_nodes)]
    if not growing:
        return list(trees)
    owners = owners_of(np.array([len(tree.open_nodes) for tree in trees]))
    numbers = np.concatenate([tree.open_nodes for tree in growing])
    waiting = OpenNodes(
        np.arange(len(numbers)),
        np.concatenate([tree.depth[tree.open_nodes] for tree in growing]),
        RowGroups.joined([groups_at(tree, tree.open_nodes) for tree in growing]),
        QuestionList.joined([tree.questions.take(tree.open_nodes) for tree in growing]),
    )
    while len(waiting.numbers):
        report()
        children, their_parents, waiting = split(dataset, trees[0].rules, waiting, first_number=0)
        owners, parent_numbers, numbers = (
            owners[their_parents],
            numbers[their_parents],
            np.empty(len(children), np.intp),
        )
        for start, size in zip(*runs_in(owners), strict=True):
            owner, own = owners[start], np.arange(start, start + size)
            layers[owner].append(children.take(own))
            parents[owner].append(parent_numbers[own])
            numbers[own] = counts[owner] + np.arange(size)
            counts[owner] += size
    return [
        tree.extended(own_layers, np.concatenate(own_parents)) if own_layers else tree
        for tree, own_layers, own_parents in zip(trees, layers, parents, strict=True)
    ]
