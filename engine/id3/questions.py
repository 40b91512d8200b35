"""What a split can ask. Branches are numbered from 0, and missing cells take the one after the last."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace

from engine.data.attribute import Attribute
from engine.id3.conditions import AnyBut, Condition, Interval, Missing, OneOf


@dataclass(frozen=True)
class Question(ABC):
    # The column, by its place among the dataset's attributes.
    attribute: int
    # The branch that missing cells go down, if they have none of their own.
    missing_joins: int | None = field(default=None, kw_only=True)
    # Whether the user picked the details, which are then kept when the tree is grown again.
    chosen: bool = field(default=False, kw_only=True, compare=False)

    @abstractmethod
    def condition_of_values(self, attribute: Attribute, branch: int) -> Condition:
        """The values that take a branch, but for missing cells that join it."""

    def missing_joins_with(self, cuts: int) -> int | None:
        """The side that missing cells would join if there were so many thresholds: the same, or else the last."""
        return None if self.missing_joins is None else min(self.missing_joins, cuts)

    def condition(self, attribute: Attribute, branch: int) -> Condition:
        condition = self.condition_of_values(attribute, branch)
        if branch == self.missing_joins and not isinstance(condition, Missing):
            return replace(condition, or_missing=True)
        return condition


@dataclass(frozen=True)
class Cuts(Question):
    """Where is this number among the thresholds? ID3 itself asks about one."""

    thresholds: tuple[float, ...]

    def condition_of_values(self, attribute: Attribute, branch: int) -> Condition:
        ends = (-math.inf, *self.thresholds, math.inf)
        return Interval(ends[branch], ends[branch + 1]) if branch <= len(self.thresholds) else Missing()


@dataclass(frozen=True)
class EachValue(Question):
    """Which category is it? Each has a branch."""

    def condition_of_values(self, attribute: Attribute, branch: int) -> Condition:
        return OneOf((branch,)) if branch < len(attribute.labels) else Missing()


@dataclass(frozen=True)
class OneValue(Question):
    """Is it this category, yes or no?"""

    code: int

    def condition_of_values(self, attribute: Attribute, branch: int) -> Condition:
        yes_no_and_missing: list[Condition] = [OneOf((self.code,)), AnyBut(self.code), Missing()]
        return yes_no_and_missing[branch]


@dataclass(frozen=True)
class Groups(Question):
    """Which group is its category in? One that is in none has no branch."""

    groups: tuple[tuple[int, ...], ...]

    def condition_of_values(self, attribute: Attribute, branch: int) -> Condition:
        return OneOf(self.groups[branch]) if branch < len(self.groups) else Missing()
