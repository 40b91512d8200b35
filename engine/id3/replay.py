"""The user's own choices in a tree, in a form that can be made again on other rows or rules."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array, scrambled
from engine.data.attribute import Attribute
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.id3 import moves
from engine.id3.candidates import best_question
from engine.id3.conditions import AnyBut, Condition, OneOf
from engine.id3.grow import grow, plant
from engine.id3.most_useful import grow_most_useful, within_leaf_limit
from engine.id3.naming import label_of, way_in
from engine.id3.nodes import Status
from engine.id3.picks import Pick, is_of_use, pick_in, question_for
from engine.id3.question_list import Shape
from engine.id3.questions import Cuts, EachValue
from engine.id3.rules import Rules
from engine.id3.tree import ROOT_KEY, Tree

# A column and one of its branches; and those that lead from the root to a node.
Turn = tuple[str, str | int]
Turns = tuple[Turn, ...]


@dataclass(frozen=True)
class Choice:
    path: Turns
    # The column that was forced, or None for a leaf.
    column: str | None
    # With None, the column's best question is found again.
    pick: Pick | None = None

    def renaming(self, old: str, new: str) -> "Choice":
        path = tuple((new if column == old else column, branch) for column, branch in self.path)
        return Choice(path, new if self.column == old else self.column, self.pick)


@dataclass(frozen=True)
class Regrowth:
    """A branch that the user grew again after the tree was pruned."""

    path: Turns
    # None if it was finished.
    splits: int | None


def regrowths_in(tree: Tree, last_step: int) -> list[Regrowth]:
    """The branches whose splits all came after that step."""
    is_later = tree.is_split & (tree.nodes.records["step"] > last_step)
    regrowths = []
    for node in np.flatnonzero(is_later & ~np.append(False, is_later[tree.parent[1:]])).tolist():
        below = tree.statuses[tree.subtree(node)]
        splits = int(np.count_nonzero(below == Status.SPLIT)) if (below == Status.OPEN).any() else None
        regrowths.append(Regrowth(turns_to(tree, node), splits))
    return regrowths


def with_regrowths(tree: Tree, regrowths: Sequence[Regrowth]) -> tuple[Tree, int]:
    """The tree with those branches grown as far again, and the number that it no longer has."""
    lost = 0
    for regrowth in regrowths:
        try:
            tree, node = _down(tree, regrowth.path)
        except KeyError:
            lost += 1
            continue
        if tree.status(node) == Status.PRUNED:
            tree = moves.reopen(tree, np.array([node]))
        while len(waiting := np.intersect1d(tree.open_nodes, tree.subtree(node))):
            to_make = (
                len(waiting)
                if regrowth.splits is None
                else regrowth.splits - int(tree.is_split[tree.subtree(node)].sum())
            )
            if to_make <= 0:
                break
            tree = moves.finish_below(tree, node) if regrowth.splits is None else grow(tree, waiting[:to_make])
    return tree, lost


def choices_in(tree: Tree, earlier: Sequence[Choice] = ()) -> list[Choice]:
    """The pick of an `earlier` choice is kept in mind while the settings have no use for it."""
    choices, earlier_picks = [], {(choice.path, choice.column): choice.pick for choice in earlier}
    for node in np.flatnonzero(tree.is_forced | (tree.statuses == Status.BY_USER)).tolist():
        path = turns_to(tree, node)
        if not tree.is_split[node]:
            choices.append(Choice(path, None))
            continue
        question = tree.question(node)
        attribute = tree.dataset.attributes[question.attribute]
        pick, earlier_pick = pick_in(question, attribute), earlier_picks.get((path, attribute.name))
        if pick is None and earlier_pick and not is_of_use(earlier_pick, attribute, tree.rules):
            pick = earlier_pick
        choices.append(Choice(path, attribute.name, pick))
    return choices


def exact_choices_in(tree: Tree) -> list[Choice]:
    """The user's choices. Forced splits and those that lead to them are given in full, to outlast other rules."""
    held = np.flatnonzero(tree.leads_to_forced)
    questions = tree.questions.take(held)
    questions.heads["chosen"] = True
    return choices_in(replace(tree, nodes=tree.nodes.changing(held, forced=True).asking(held, questions)))


def passed_over(tree: Tree) -> frozenset[int]:
    """The routes of the open nodes that the user grew past, out of ID3's own order."""
    if tree.rules.takes_most_useful:
        return frozenset()
    skipped = tree.open_nodes[tree.open_nodes < tree.steps.max(initial=0)]
    return frozenset(routes(tree)[skipped].tolist()) if len(skipped) else frozenset()


def regrow(
    dataset: Dataset, rules: Rules, choices: Sequence[Choice], splits: int | None, left_open: Collection[int] = ()
) -> tuple[Tree, int]:
    """A tree of so many splits, or a whole one, and the number of choices that no longer apply."""
    tree, lost = with_choices(plant(dataset, rules), choices)
    if splits is None:
        return moves.finish(tree), lost
    if rules.takes_most_useful:
        return grow_most_useful(tree, tree.open_nodes, max(splits - len(tree.steps), 0)), lost
    while len(tree.steps) < splits:
        waiting = tree.open_nodes
        if left_open:
            waiting = waiting[~np.isin(routes(tree)[waiting], np.array(list(left_open), np.uint64))]
        if not len(waiting):
            break
        level = waiting[tree.depth[waiting] == tree.depth[waiting[0]]]
        tree = grow(tree, level[: splits - len(tree.steps)])
    return tree, lost


def with_choices(tree: Tree, choices: Sequence[Choice]) -> tuple[Tree, int]:
    """A new tree with the choices made, and the number that no longer apply."""
    tree, lost = within_leaf_limit(tree), 0
    for choice in choices:
        try:
            tree = _make(tree, choice)
        except (InputError, KeyError, ValueError):
            lost += 1
    return tree, lost


def routes(tree: Tree) -> Array:
    """A hash of the turns to each node. Unlike its key, it is the same on other rows and columns."""
    parents, questions = tree.parent[1:], tree.questions
    sides = (questions.attributes[parents].astype(np.uint64) << np.uint64(32)) + tree.branch[1:].astype(np.uint64)
    ways = np.where(questions.shapes[parents] == Shape.CUTS, sides, tree.ways_in[1:])
    _, examples, way_of = np.unique(ways, return_index=True, return_inverse=True)
    turns = np.array([_turn_hash(turn_into(tree, node + 1)) for node in examples.tolist()], np.uint64)
    return tree.path_hashes(np.append(np.uint64(0), turns[way_of.ravel()]))


def route_of(path: Turns) -> int:
    """As `routes`, for one path."""
    route = np.array([ROOT_KEY], np.uint64)
    for turn in path:
        route = scrambled(np.uint64(_turn_hash(turn)) + scrambled(route))
    return int(route[0])


def _turn_hash(turn: Turn) -> int:
    return zlib.crc32(repr(turn).encode())


def turns_to(tree: Tree, node: int) -> Turns:
    return tuple(turn_into(tree, child) for child in tree.path(node)[1:])


def _down(tree: Tree, path: Turns) -> tuple[Tree, int]:
    """The node at the end of a path, in the tree with any splits that it takes to get there."""
    node = 0
    for turn in path:
        if tree.status(node) in (Status.OPEN, Status.PRUNED):
            tree = moves.split(tree, node)
        node = {turn_into(tree, child): child for child in tree.children(node)}[turn]
    return tree, node


def _make(tree: Tree, choice: Choice) -> Tree:
    tree, node = _down(tree, choice.path)
    if choice.column is None:
        return moves.cut(tree, np.array([node]))
    index = tree.dataset.index_of[choice.column]
    attribute = tree.dataset.attributes[index]
    if choice.pick and is_of_use(choice.pick, attribute, tree.rules):
        return moves.force(tree, node, question_for(choice.pick, index, attribute))
    return moves.force(tree, node, best_question(tree, node, index))


def turn_into(tree: Tree, node: int) -> Turn:
    """A side of a threshold, or a bin, is the same turn wherever its edges have moved to."""
    attribute, condition = way_in(tree, node)
    question = tree.question(int(tree.parent[node]))
    if isinstance(question, Cuts) or (isinstance(question, EachValue) and attribute.edges is not None):
        return attribute.name, int(tree.branch[node])
    return turn_on(attribute, condition)


def turn_on(attribute: Attribute, condition: Condition) -> Turn:
    if isinstance(condition, AnyBut) and len(attribute.labels) == 2:
        condition = OneOf((1 - condition.code,))
    return attribute.name, label_of(attribute, condition)
