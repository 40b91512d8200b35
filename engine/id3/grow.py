"""ID3: split each open node on the question with the highest gain, until all are leaves.

The textbook does this one node at a time, by recursion. Here a whole level takes each step together.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, RowGroups
from engine.data.dataset import Dataset
from engine.errors import MAX_TREE_COUNTS, InputError, check_limit
from engine.id3.fast.search import best_questions
from engine.id3.nodes import Nodes, Status
from engine.id3.partition import divide, groups_at
from engine.id3.question_list import QuestionList
from engine.id3.rules import Rules
from engine.id3.stopping import stop_before_search, stop_by_score
from engine.id3.tree import Tree
from engine.progress import report
from engine.wording import quoted


@dataclass(frozen=True, eq=False)
class OpenNodes:
    """The nodes that are to be split next."""

    numbers: Array
    depths: Array
    groups: RowGroups
    questions: QuestionList

    @staticmethod
    def joined(parts: Sequence["OpenNodes"]) -> "OpenNodes":
        return OpenNodes(
            np.concatenate([part.numbers for part in parts]),
            np.concatenate([part.depths for part in parts]),
            RowGroups.joined([part.groups for part in parts]),
            QuestionList.joined([part.questions for part in parts]),
        )

    def only(self, wanted: Array) -> "OpenNodes":
        places = np.flatnonzero(wanted)
        return OpenNodes(
            self.numbers[places], self.depths[places], self.groups.only(wanted), self.questions.take(places)
        )


def plant(dataset: Dataset, rules: Rules) -> Tree:
    """A tree that is only its root."""
    rules, zero = rules.suited_to(dataset.target), np.zeros(1, np.intp)
    return Tree(dataset, rules, new_nodes(dataset, rules, RowGroups.single(dataset.rows), depths=zero, branches=zero))


def grow(tree: Tree, nodes: Array, levels: int | None = 1) -> Tree:
    """Split `nodes`, which are in rising order, and then their open children: for so many levels, or to the end."""
    if not len(nodes):
        return tree
    waiting = OpenNodes(nodes, tree.depth[nodes], groups_at(tree, nodes), tree.questions.take(nodes))
    layers: list[Nodes] = []
    parents: list[Array] = []
    node_count, row_count = len(tree), len(waiting.groups.rows)
    while len(waiting.numbers) and len(layers) != levels:
        children, their_parents, waiting = split(tree.dataset, tree.rules, waiting, first_number=node_count)
        layers.append(children)
        parents.append(their_parents)
        node_count += len(children)
        check_limit(node_count * len(tree.dataset.classes), MAX_TREE_COUNTS, "class counts in this tree")
        report(1 - len(waiting.groups.rows) / row_count * 0.93 ** len(layers))
    return tree.extended(layers, np.concatenate(parents))


def split(dataset: Dataset, rules: Rules, waiting: OpenNodes, first_number: int) -> tuple[Nodes, Array, OpenNodes]:
    """Ask each node its question. Gives the children, the parent of each, and the children that are open."""
    groups, parents, branches = divide(dataset.attributes, waiting.questions, waiting.groups)
    if (undivided := np.flatnonzero(np.bincount(parents) < 2)).size:
        name = quoted(dataset.attributes[waiting.questions[undivided[0]].attribute].name)
        raise InputError(f"That question about {name} sends every row of the node the same way.")
    depths = waiting.depths[parents] + 1
    children = new_nodes(dataset, rules, groups, depths, branches)
    numbered = OpenNodes(first_number + np.arange(len(children)), depths, groups, children.questions)
    return children, waiting.numbers[parents], numbered.only(children.records["status"] == Status.OPEN)


def new_nodes(dataset: Dataset, rules: Rules, groups: RowGroups, depths: Array, branches: Array) -> Nodes:
    """A node for each group of rows: a leaf, with its reason, or else open, with its best question."""
    statistics = dataset.target.statistics(groups)
    status = stop_before_search(dataset.target, rules, statistics, groups.sizes, depths)
    undecided = status == Status.OPEN
    questions, scores = best_questions(dataset, rules, groups.only(undecided), statistics[undecided])
    status[undecided] = stop_by_score(rules, statistics[undecided], scores)
    best = np.zeros(len(status))
    best[undecided] = scores.clip(min=0)
    return Nodes.unsplit(
        statistics, questions.spread_over(undecided), rows=groups.sizes, branch=branches, status=status, best=best
    )
