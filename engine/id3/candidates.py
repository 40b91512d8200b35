"""Every question that could be asked at one node, ranked by the search that the grower uses."""

from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Array, RowGroups
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.id3.fast.search import search
from engine.id3.partition import divide, rows_at
from engine.id3.question_list import QuestionList
from engine.id3.questions import Question
from engine.id3.rules import Rules
from engine.id3.scores import TOLERANCE
from engine.id3.tree import Tree
from engine.wording import quoted


@dataclass(frozen=True)
class Candidate:
    question: Question
    score: float
    # Whether no other scores higher. The first such candidate is ID3's choice.
    top: bool
    # Taken off the score before it is compared, where the rules say so.
    charge: float = 0.0


# The panel, a force and the sentence that follows it all ask about the same node. Its key stands for its rows.
_known: WeakKeyDictionary[Dataset, dict[tuple[Rules, int], list[Candidate]]] = WeakKeyDictionary()
_MOST_KNOWN = 32


def candidates_at(tree: Tree, node: int, rows: Array | None = None, **changes: Any) -> list[Candidate]:
    """The best question of each column that separates the node's rows, best first. `changes` are to the rules."""
    if not tree.dataset.attributes:
        return []
    rules, known = replace(tree.rules, **changes), _known.setdefault(tree.dataset, {})
    if (candidates := known.get((rules, tree.key(node)))) is None:
        candidates = _searched(tree, node, rows_at(tree, node) if rows is None else rows, rules)
        if len(known) >= _MOST_KNOWN:
            known.clear()
        known[rules, tree.key(node)] = candidates
    return list(candidates)


def _searched(tree: Tree, node: int, rows: Array, rules: Rules) -> list[Candidate]:
    found = next(search(tree.dataset, rules, RowGroups.single(rows), tree.statistics[node : node + 1]))
    scores, scale = found.scores[:, 0], float(found.scales[0])
    usable = np.flatnonzero(scores > -np.inf)
    questions, is_top, charges = (
        found.questions(usable, np.zeros_like(usable)),
        found.is_top()[usable, 0],
        found.charges[usable, 0],
    )
    scores = np.where(scores[usable] > TOLERANCE, scores[usable], 0.0)
    order = np.argsort(np.where(is_top, -np.inf, -np.round(scores - charges, 12)), kind="stable")
    return [
        Candidate(questions[place], float(scores[place]) * scale, bool(is_top[place]), float(charges[place]) * scale)
        for place in order.tolist()
    ]


def with_question_in_use(tree: Tree, node: int, candidates: list[Candidate]) -> list[Candidate]:
    """The candidates and, at its own rank, a question that the user forced which is not its column's best."""
    if not tree.is_split[node] or any(candidate.question == tree.question(node) for candidate in candidates):
        return candidates
    own = Candidate(tree.question(node), float(tree.score[node]), top=False)
    better = sum(candidate.top or candidate.score >= own.score for candidate in candidates)
    return [*candidates[:better], own, *candidates[better:]]


def best_question(tree: Tree, node: int, attribute: int) -> Question:
    for candidate in candidates_at(tree, node):
        if candidate.question.attribute == attribute:
            return candidate.question
    raise InputError(f"{quoted(tree.dataset.attributes[attribute].name)} does not separate the rows of node {node}.")


def branches_of(tree: Tree, rows: Array, question: Question) -> tuple[Array, RowGroups]:
    """The branches that a question would give these rows, and the rows of each."""
    groups, _, branches = divide(tree.dataset.attributes, QuestionList.of(question), RowGroups.single(rows))
    return branches, groups
