"""The user's own choices in a tree, in a form that can be made again on other rows or rules."""

import math
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.id3 import moves
from engine.id3.candidates import best_question
from engine.id3.grow import grow, plant
from engine.id3.naming import branch_label, way_in
from engine.id3.rules import Rules
from engine.id3.tree import NO, Question, Status, Tree


@dataclass(frozen=True)
class Choice:
    # The column and branch of each turn from the root.
    path: tuple[tuple[str, str | int], ...]
    # The column that was forced, or None for a leaf.
    column: str | None
    # A threshold or category that the user picked. With None, the best one is found again.
    detail: float | str | None = None

    def renaming(self, old: str, new: str) -> "Choice":
        path = tuple((new if column == old else column, branch) for column, branch in self.path)
        return Choice(path, new if self.column == old else self.column, self.detail)


def choices_in(tree: Tree, earlier: Sequence[Choice] = ()) -> list[Choice]:
    """A threshold or value of an `earlier` choice is kept in mind while the settings have no use for it."""
    choices, waiting = [], {(choice.path, choice.column): choice.detail for choice in earlier}
    for node in np.flatnonzero(tree.nodes["forced"] | (tree.nodes["status"] == Status.BY_USER)).tolist():
        path = tuple(_turn(tree, child) for child in tree.path(node)[1:])
        if not tree.is_split[node]:
            choices.append(Choice(path, None))
            continue
        question = tree.question(node)
        attribute = tree.dataset.attributes[question.attribute]
        detail: float | str | None = None
        was = waiting.get((path, attribute.name))
        if math.isnan(question.threshold) or (isinstance(was, float) and not attribute.numeric):
            detail = was
        elif question.chosen:
            detail = question.threshold if attribute.numeric else attribute.show(question.threshold)
        choices.append(Choice(path, attribute.name, detail))
    return choices


def passed_over(tree: Tree) -> frozenset[int]:
    """The routes of the open nodes that the user grew past, out of ID3's own order."""
    skipped = tree.open_nodes[tree.open_nodes < tree.steps.max(initial=0)]
    return frozenset(_routes(tree)[skipped].tolist()) if len(skipped) else frozenset()


def regrow(
    dataset: Dataset, rules: Rules, choices: Sequence[Choice], splits: int | None, left_open: Collection[int] = ()
) -> tuple[Tree, int]:
    """A tree of so many splits, or a whole one, and the number of choices that no longer apply."""
    tree, lost = plant(dataset, rules), 0
    for choice in choices:
        try:
            tree = _make(tree, choice)
        except (InputError, KeyError, ValueError):
            lost += 1
    if splits is None:
        return moves.finish(tree), lost
    while len(tree.steps) < splits:
        waiting = tree.open_nodes
        if left_open:
            waiting = waiting[~np.isin(_routes(tree)[waiting], np.array(list(left_open), np.uint64))]
        if not len(waiting):
            break
        level = waiting[tree.depth[waiting] == tree.depth[waiting[0]]]
        tree = grow(tree, level[: splits - len(tree.steps)])
    return tree, lost


def _routes(tree: Tree) -> Array:
    """A hash of the turns to each node. Unlike its key, it is the same on other rows and columns."""
    ways = np.column_stack([tree.nodes["attribute"][tree.parent[1:]], tree.nodes["branch"][1:]])
    _, examples, way_of = np.unique(ways, axis=0, return_index=True, return_inverse=True)
    turns = np.array([zlib.crc32(repr(_turn(tree, node + 1)).encode()) for node in examples.tolist()], np.uint64)
    return tree.path_hashes(np.append(np.uint64(0), turns[way_of.ravel()]))


def _make(tree: Tree, choice: Choice) -> Tree:
    node = 0
    for turn in choice.path:
        if tree.status(node) == Status.OPEN:
            tree = moves.split(tree, node)
        node = {_turn(tree, child): child for child in tree.children(node)}[turn]
    if choice.column is None:
        return moves.cut(tree, np.array([node]))
    index = tree.dataset.index_of[choice.column]
    attribute = tree.dataset.attributes[index]
    if isinstance(choice.detail, float) and attribute.numeric:
        question = Question(index, choice.detail, chosen=True)
    elif isinstance(choice.detail, str) and tree.rules.yes_no:
        question = Question(index, attribute.labels.index(choice.detail), chosen=True)
    else:
        question = best_question(tree, node, index)
    return moves.force(tree, node, question)


def _turn(tree: Tree, node: int) -> tuple[str, str | int]:
    """A side of a threshold is the same turn wherever the threshold has moved to."""
    attribute, question, branch = way_in(tree, node)
    by_position = attribute.numeric or (attribute.edges is not None and math.isnan(question.threshold))
    if not by_position and len(attribute.labels) == 2 and branch == NO and not math.isnan(question.threshold):
        return attribute.name, attribute.labels[1 - int(question.threshold)]
    return attribute.name, branch if by_position else branch_label(attribute, question, branch)
