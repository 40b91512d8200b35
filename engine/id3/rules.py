"""What the user may change about how a tree grows."""

from dataclasses import dataclass, replace
from enum import StrEnum

from engine.data.target import Target
from engine.id3.measures import GAIN, Measure, measures_for


class Categories(StrEnum):
    """The question that a column of categories offers."""

    EACH_VALUE = "each-value"
    YES_NO = "yes-no"
    TWO_GROUPS = "two-groups"


@dataclass(frozen=True)
class Rules:
    measure: Measure = GAIN
    categories: Categories = Categories.EACH_VALUE
    max_depth: int | None = None
    # A node with fewer rows than this is not split.
    min_rows: int = 2
    min_gain: float = 0.0
    split_at_no_gain: bool = False
    # No split may leave a branch with fewer rows than this.
    min_leaf: int = 1
    max_leaves: int | None = None
    # Step takes the most useful split anywhere, in place of the next of the level.
    best_first: bool = False
    # Rows with no number go to the side of a threshold that suits them, in place of a branch of their own.
    join_missing: bool = False
    # A column that offers many splits finds a good one by luck, and is charged for that.
    charge: bool = False

    @property
    def takes_most_useful(self) -> bool:
        """A limit on leaves is spent on the splits that are worth most."""
        return self.best_first or self.max_leaves is not None

    def suited_to(self, target: Target) -> "Rules":
        """Entropy means nothing for a quantity, nor variance for classes."""
        possible = measures_for(target)
        return self if self.measure in possible else replace(self, measure=possible[0])
