"""The details of a question that the user picked, by name, so that they hold on other rows and columns."""

from dataclasses import dataclass

from engine.data.attribute import Attribute
from engine.id3.questions import Cuts, EachValue, Groups, OneValue, Question
from engine.id3.rules import Categories, Rules


@dataclass(frozen=True)
class PickedCuts:
    thresholds: tuple[float, ...]
    missing_joins: int | None = None


@dataclass(frozen=True)
class PickedValue:
    label: str


@dataclass(frozen=True)
class PickedGroups:
    groups: tuple[tuple[str, ...], ...]
    missing_joins: int | None = None


@dataclass(frozen=True)
class PickedEachValue:
    pass


Pick = PickedCuts | PickedValue | PickedGroups | PickedEachValue


def pick_in(question: Question, attribute: Attribute) -> Pick | None:
    match question:
        case Cuts(chosen=True):
            return PickedCuts(question.thresholds, question.missing_joins)
        case EachValue(chosen=True):
            return PickedEachValue()
        case OneValue(chosen=True):
            return PickedValue(attribute.labels[question.code])
        case Groups(chosen=True):
            groups = tuple(tuple(attribute.labels[code] for code in group) for group in question.groups)
            return PickedGroups(groups, question.missing_joins)
    return None


def is_of_use(pick: Pick, attribute: Attribute, rules: Rules) -> bool:
    """A threshold is of no use while its column is in bins, nor one value while every value has a branch."""
    if isinstance(pick, PickedValue):
        return not attribute.numeric and rules.categories != Categories.EACH_VALUE
    return attribute.numeric == isinstance(pick, PickedCuts)


def question_for(pick: Pick, index: int, attribute: Attribute) -> Question:
    """Raises KeyError if the categories that it needs are gone."""
    if isinstance(pick, PickedCuts):
        return Cuts(index, pick.thresholds, missing_joins=pick.missing_joins, chosen=True)
    if isinstance(pick, PickedEachValue):
        return EachValue(index, chosen=True)
    code_of = {label: code for code, label in enumerate(attribute.labels)}
    if isinstance(pick, PickedValue):
        return OneValue(index, code_of[pick.label], chosen=True)
    groups = tuple(tuple(sorted(code_of[label] for label in group if label in code_of)) for group in pick.groups)
    if not all(groups):
        raise KeyError(pick.groups)
    return Groups(index, groups, missing_joins=pick.missing_joins, chosen=True)
