"""What the user may change about how a tree grows."""

from dataclasses import dataclass, replace
from enum import StrEnum

from engine.data.target import Target
from engine.id3.measures import GAIN, Measure, measures_for


class Categories(StrEnum):
    """The question that a column of categories offers."""

    EACH_VALUE = "each-value"
    YES_NO = "yes-no"


@dataclass(frozen=True)
class Rules:
    measure: Measure = GAIN
    categories: Categories = Categories.EACH_VALUE
    max_depth: int | None = None
    # A node with fewer rows than this is not split.
    min_rows: int = 2
    min_gain: float = 0.0
    split_at_no_gain: bool = False

    def suited_to(self, target: Target) -> "Rules":
        """Entropy means nothing for a quantity, nor variance for classes."""
        possible = measures_for(target)
        return self if self.measure in possible else replace(self, measure=possible[0])
