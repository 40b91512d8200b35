"""Every question that could be asked at one node, ranked by the search that the grower uses."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array, cross_count
from engine.errors import InputError
from engine.id3.partition import Groups, branch_of, rows_at
from engine.id3.scores import TOLERANCE, Criterion
from engine.id3.search import search
from engine.id3.tree import Question, Tree
from engine.wording import quoted


@dataclass(frozen=True)
class Candidate:
    question: Question
    score: float
    # Whether no other scores higher. The first such candidate is ID3's choice.
    top: bool


def candidates_at(
    tree: Tree, node: int, rows: Array | None = None, criterion: Criterion | None = None
) -> list[Candidate]:
    """The best question of each column that separates the node's rows, best first."""
    if not tree.dataset.attributes:
        return []
    rows = rows_at(tree, node) if rows is None else rows
    rules = replace(tree.rules, criterion=criterion or tree.rules.criterion)
    found = next(search(tree.dataset, rules, Groups.single(rows), tree.counts[node : node + 1]))
    scores = found.scores[:, 0]
    usable = np.flatnonzero(scores > -np.inf)
    thresholds = found.thresholds(usable, np.zeros_like(usable))
    best = scores.max()
    questions = map(Question, usable.tolist(), thresholds.tolist())
    candidates = [
        Candidate(question, score if score > TOLERANCE else 0.0, bool(score >= best - TOLERANCE))
        for question, score in zip(questions, scores[usable].tolist(), strict=True)
    ]
    return sorted(candidates, key=lambda candidate: -np.inf if candidate.top else -round(candidate.score, 12))


def with_question_in_use(tree: Tree, node: int, candidates: list[Candidate]) -> list[Candidate]:
    """The candidates and, at its own rank, a question that the user forced which is not its column's best."""
    asked = tree.question(node)
    if not tree.is_split[node] or any(candidate.question.same_as(asked) for candidate in candidates):
        return candidates
    own = Candidate(asked, float(tree.score[node]), top=False)
    better = sum(candidate.top or candidate.score >= own.score for candidate in candidates)
    return [*candidates[:better], own, *candidates[better:]]


def best_question(tree: Tree, node: int, attribute: int) -> Question:
    for candidate in candidates_at(tree, node):
        if candidate.question.attribute == attribute:
            return candidate.question
    raise InputError(f"{quoted(tree.dataset.attributes[attribute].name)} does not separate the rows of node {node}.")


def branch_counts(tree: Tree, rows: Array, question: Question) -> tuple[Array, Array]:
    """The branches that a question would give these rows, and the class counts of each."""
    dataset = tree.dataset
    branches = branch_of(dataset.attributes[question.attribute], rows, question.threshold)
    codes = np.flatnonzero(np.bincount(branches))
    places = np.zeros(codes[-1] + 1, np.intp)
    places[codes] = np.arange(len(codes))
    return codes, cross_count(places.take(branches), dataset.target.values.take(rows), len(codes), len(dataset.classes))
