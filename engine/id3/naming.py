"""The words for questions, branches and leaves: the same on the canvas and in every export."""

import math

import numpy as np

from engine.data.attribute import Attribute
from engine.id3.tree import NO, UNKNOWN, YES, Question, Status, Tree
from engine.wording import MISSING, counted, number, shortened

Conditions = dict[object, str]

STOP_NAMES = {
    Status.PURE: "pure",
    Status.NO_COLUMN: "no split left",
    Status.NO_GAIN: "no gain",
    Status.MAX_DEPTH: "depth limit",
    Status.FEW_ROWS: "too few rows",
    Status.LOW_GAIN: "gain too low",
    Status.BY_USER: "your leaf",
    Status.PRUNED: "pruned",
}


def is_missing_branch(attribute: Attribute, question: Question, branch: int) -> bool:
    return branch == (len(attribute.labels) if math.isnan(question.threshold) else UNKNOWN)


def branch_label(attribute: Attribute, question: Question, branch: int) -> str:
    if math.isnan(question.threshold):
        return attribute.show(branch)
    if branch == UNKNOWN:
        return MISSING
    if attribute.numeric:
        return f"{'>' if branch == NO else '≤'} {attribute.show(question.threshold)}"
    if branch == NO and _is_either_or(attribute):
        return f"{attribute.labels[1 - int(question.threshold)]} or other"
    return f"{'not ' if branch == NO else ''}{attribute.show(question.threshold)}"


def _is_either_or(attribute: Attribute) -> bool:
    """With two values, "not No" is better said as "Yes or other". Values never seen go that way too."""
    return len(attribute.labels) == 2


def condition(attribute: Attribute, question: Question, branch: int, most: int = 10_000) -> str:
    """What is true of the rows on a branch, with names cut to `most` characters."""
    name, label = shortened(attribute.name, most), shortened(branch_label(attribute, question, branch), most)
    if is_missing_branch(attribute, question, branch):
        return f"{name} is missing"
    if attribute.numeric:
        return f"{name} {label}"
    code = branch if math.isnan(question.threshold) else int(question.threshold)
    if branch == NO and not math.isnan(question.threshold):
        return f"{name} is not {shortened(attribute.labels[code], most)}"
    if attribute.edges:
        is_bounded = 0 < code < len(attribute.edges)
        return f"{name} in {label}" if is_bounded else f"{name} {label}"
    return f"{name} = {label}"


def question_text(attribute: Attribute, question: Question, most: int = 10_000) -> str:
    if math.isnan(question.threshold) or _is_either_or(attribute):
        return shortened(attribute.name, most)
    return condition(attribute, question, YES, most)


def asked_at(tree: Tree, node: int, most: int = 10_000) -> str:
    question = tree.question(node)
    return question_text(tree.dataset.attributes[question.attribute], question, most)


def way_in(tree: Tree, node: int) -> tuple[Attribute, Question, int]:
    """The attribute, question and branch that lead to a node."""
    question = tree.question(int(tree.parent[node]))
    return tree.dataset.attributes[question.attribute], question, int(tree.nodes["branch"][node])


def rule(tree: Tree, node: int, most: int = 10_000) -> str:
    """The path to a node as conditions."""
    conditions: Conditions = {}
    for child in tree.path(node)[1:]:
        conditions = narrowed(conditions, tree, child, most)
    return " and ".join(conditions.values())


def narrowed(conditions: Conditions, tree: Tree, node: int, most: int = 10_000) -> Conditions:
    """A parent's conditions, with the one that leads to this child. It replaces a bound that it tightens."""
    attribute, question, branch = way_in(tree, node)
    subject = (question.attribute, branch) if attribute.numeric else node
    return {**conditions, subject: condition(attribute, question, branch, most)}


def class_counts_text(tree: Tree, node: int) -> str:
    counts = zip(tree.dataset.classes, tree.counts[node].tolist(), strict=True)
    return ", ".join(f"{name}: {count}" for name, count in counts if count)


def values_without_rows(tree: Tree, node: int) -> list[str]:
    """At a split with a branch per value, the values that no row there has."""
    question = tree.question(node)
    if not math.isnan(question.threshold):
        return []
    children = tree.children(node)
    taken = set(tree.nodes["branch"][children.start : children.stop].tolist())
    labels = tree.dataset.attributes[question.attribute].labels
    return [labels[code] for code in tree.dataset.seen(question.attribute).tolist() if code not in taken]


def stop_reason(tree: Tree, node: int) -> str:
    """Why a leaf is one, to follow "because"."""
    rules, measure = tree.rules, tree.rules.criterion.score_name
    return {
        Status.PURE: "all its rows have the same class",
        Status.NO_COLUMN: "no column separates its rows",
        Status.NO_GAIN: f"no column gives any {measure}",
        Status.MAX_DEPTH: f"it is at your limit of {counted(rules.max_depth or 0, 'level')}",
        Status.FEW_ROWS: f"it has fewer rows than your limit of {rules.min_rows:,}",
        Status.LOW_GAIN: f"its best {measure} is below your limit of {number(rules.min_gain)}",
        Status.BY_USER: "you made it one",
        Status.PRUNED: "the splits below it were pruned",
    }[tree.status(node)]


def majority(tree: Tree, node: int) -> list[str]:
    """The commonest class, and any that tie with it."""
    counts = tree.counts[node]
    return [tree.dataset.classes[index] for index in np.flatnonzero(counts == counts.max())]
