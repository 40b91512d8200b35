"""The words for questions, branches and rules: the same on the canvas and in every export."""

from collections.abc import Hashable
from dataclasses import replace

from engine.data.attribute import Attribute
from engine.id3.conditions import AnyBut, Condition, Interval, Missing, OneOf, admits, both
from engine.id3.questions import Cuts, EachValue, Groups, OneValue, Question
from engine.id3.tree import Tree
from engine.wording import MISSING, shortened

_WHOLE = 10_000
# The conditions on the way to a node, each with its column's place, by what it limits.
PathConditions = dict[Hashable, tuple[int, Condition]]


def label_of(attribute: Attribute, condition: Condition) -> str:
    """A condition without its column's name, for an edge."""
    match condition:
        case Interval():
            label = _interval_label(attribute, condition)
        case Missing():
            return MISSING
        case OneOf(codes):
            label = ", ".join(attribute.labels[code] for code in codes)
        case AnyBut(code):
            label = (
                f"{attribute.labels[1 - code]} or other"
                if _is_either_or(attribute)
                else f"not {attribute.labels[code]}"
            )
    return f"{label} or missing" if condition.or_missing else label


def _interval_label(attribute: Attribute, interval: Interval) -> str:
    if not interval.has_low:
        return f"≤ {attribute.show(interval.high)}"
    low = attribute.show(interval.low)
    return f"({low}, {attribute.show(interval.high)}]" if interval.has_high else f"> {low}"


def text_of(attribute: Attribute, condition: Condition, most: int = _WHOLE) -> str:
    """A condition as a statement, with names cut to `most` characters."""
    name = shortened(attribute.name, most)
    if isinstance(condition, Missing):
        return f"{name} is missing"
    of_values = replace(condition, or_missing=False) if condition.or_missing else condition
    label = shortened(label_of(attribute, of_values), most)
    match condition:
        case Interval():
            text = f"{name} in {label}" if condition.has_low and condition.has_high else f"{name} {label}"
        case AnyBut(code):
            text = f"{name} is not {shortened(attribute.labels[code], most)}"
        case OneOf((code,)) if attribute.edges:
            text = f"{name} in {label}" if 0 < code < len(attribute.edges) else f"{name} {label}"
        case OneOf(codes):
            text = f"{name} = {label}" if len(codes) == 1 else f"{name} in {{{label}}}"
    return f"({text} or is missing)" if condition.or_missing else text


def _is_either_or(attribute: Attribute) -> bool:
    """With two values, "not No" is better said as "Yes or other". Values never seen go that way too."""
    return len(attribute.labels) == 2


def question_text(attribute: Attribute, question: Question, most: int = _WHOLE) -> str:
    is_one_threshold = isinstance(question, Cuts) and len(question.thresholds) == 1
    if is_one_threshold or (isinstance(question, OneValue) and not _is_either_or(attribute)):
        return text_of(attribute, question.condition_of_values(attribute, 0), most)
    return shortened(attribute.name, most)


def asked_at(tree: Tree, node: int, most: int = _WHOLE) -> str:
    question = tree.question(node)
    return question_text(tree.dataset.attributes[question.attribute], question, most)


def way_in(tree: Tree, node: int) -> tuple[Attribute, Condition]:
    """The column that a node's parent asks about, and the condition that leads to the node."""
    question = tree.question(int(tree.parent[node]))
    attribute = tree.dataset.attributes[question.attribute]
    return attribute, question.condition(attribute, int(tree.branch[node]))


def rule(tree: Tree, node: int, most: int = _WHOLE) -> str:
    """The path to a node, in words."""
    return rule_text(tree, conditions_to(tree, node), most)


def rule_text(tree: Tree, conditions: PathConditions, most: int = _WHOLE) -> str:
    attributes = tree.dataset.attributes
    return " and ".join(text_of(attributes[index], condition, most) for index, condition in conditions.values())


def conditions_to(tree: Tree, node: int) -> PathConditions:
    conditions: PathConditions = {}
    for child in tree.path(node)[1:]:
        conditions = narrowed(conditions, tree, child)
    return conditions


def narrowed(conditions: PathConditions, tree: Tree, node: int) -> PathConditions:
    """A parent's conditions, with the one that leads to this child. It replaces one that it tightens."""
    attribute, condition = way_in(tree, node)
    index = tree.dataset.index_of[attribute.name]
    subject: Hashable = node
    if isinstance(condition, Interval):
        subject = index, condition.has_low, condition.has_high
    elif isinstance(condition, OneOf):
        subject = index, "values"
    if subject in conditions:
        condition = both(conditions[subject][1], condition)
    return {**conditions, subject: (index, condition)}


def values_without_rows(tree: Tree, node: int) -> list[str]:
    """At a split on categories, the values that could reach it and have no branch there."""
    question = tree.question(node)
    if not isinstance(question, EachValue | Groups):
        return []
    attribute, possible = (
        tree.dataset.attributes[question.attribute],
        set(tree.dataset.seen(question.attribute).tolist()),
    )
    for child in tree.path(node)[1:]:
        if tree.questions.attributes[tree.parent[child]] == question.attribute:
            possible = {code for code in possible if admits(way_in(tree, child)[1], code)}
    for child in tree.children(node):
        condition = question.condition(attribute, int(tree.branch[child]))
        possible.difference_update(condition.codes if isinstance(condition, OneOf) else ())
    return [attribute.labels[code] for code in sorted(possible)]
