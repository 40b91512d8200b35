"""A column once it has been understood: numbers, or codes of categories."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.arrays import Array, RowGroups, runs_in
from engine.wording import MISSING, number

SECONDS_A_DAY = 86_400
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# The spellings of dates that are only a time or a duration, and of those that are a day of any year.
CLOCK, NO_YEAR = "clock", "no year"


class Kind(StrEnum):
    CATEGORICAL = "categorical"
    NUMERIC = "numeric"
    DATE = "date"


@dataclass(frozen=True, eq=False)
class Attribute:
    """One value for every row of the table.

    A category is its index in `labels`; one past the last is missing, and two past is a value
    that the tree never saw. Numbers are floats and dates are seconds since 1970; NaN is missing.
    """

    name: str
    kind: Kind
    values: Array
    labels: tuple[str, ...] = ()
    note: str = ""
    # How numbers or dates were spelled, so that other files are read the same way.
    spelling: str = ""
    unit: str = ""
    # For dates: the latest that a year of two digits can stand for.
    latest_year: int | None = None
    # The numbers that the categories were made from and, if they are bins, where they were cut.
    source: "Attribute | None" = None
    edges: tuple[float, ...] | None = None
    # Whether a cell that is no number or date counts as missing, here and in other files.
    lenient: bool = False
    # How many of the labels, from the first, are in an order of their own, such as low, medium and high.
    ranked: int = 0

    @property
    def numeric(self) -> bool:
        return self.kind != Kind.CATEGORICAL

    @property
    def missing(self) -> Array:
        return self.are_missing(self.values)

    def are_missing(self, values: Array) -> Array:
        return np.isnan(values) if self.numeric else values == len(self.labels)

    @cached_property
    def missing_count(self) -> int:
        return int(np.count_nonzero(self.missing))

    @cached_property
    def distinct_count(self) -> int:
        if not self.numeric:
            return len(self.labels)
        ordered = np.sort(self.values[~self.missing])
        return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))

    @cached_property
    def has_times(self) -> bool:
        return self.kind == Kind.DATE and (self.spelling == CLOCK or bool((self.values % SECONDS_A_DAY > 0).any()))

    def to_its_precision(self, values: Array) -> Array:
        """Other values for this column. Where it holds plain days, its thresholds are days, and times are dropped."""
        return values - values % SECONDS_A_DAY if self.kind == Kind.DATE and not self.has_times else values

    def of_rows(self, rows: Array) -> "Attribute":
        """As a column of a table that holds just these."""
        return replace(self, values=self.values[rows], source=None)

    def show(self, value: float) -> str:
        """A value as the user reads it."""
        if not self.numeric:
            return self.labels[int(value)] if value < len(self.labels) else MISSING
        if math.isnan(value):
            return MISSING
        if self.kind == Kind.NUMERIC:
            return number(value)
        # Unlike Python's dates, NumPy's go on past the year 9999.
        day, _, time = str(np.datetime64(math.floor(value) * 10**6 + round(value % 1 * 1e6), "us")).partition("T")
        time = time.removesuffix(".000000").removesuffix(":00")
        if self.spelling == CLOCK:
            return f"{int(value // 3_600):02}{time[2:]}"
        if self.spelling == NO_YEAR:
            return f"{int(day[-2:])} {MONTHS[int(day[5:7]) - 1].capitalize()}"
        return f"{day} {time}" if self.has_times else day


def values_in(attributes: Sequence[Attribute], indices: Array, groups: RowGroups) -> list[tuple[Attribute, Array]]:
    """The values of each group's rows in the attribute with its index. Neighbours of one attribute come together."""
    firsts, _ = runs_in(indices)
    asked = [attributes[index] for index in indices[firsts].tolist()]
    spans = pairwise([*groups.starts[firsts].tolist(), len(groups.rows)])
    return [(each, each.values.take(groups.rows[start:end])) for each, (start, end) in zip(asked, spans, strict=True)]


def tidy(values: Array, scale: Array) -> Array:
    """Drop the noise that binary arithmetic leaves past the 15th digit of `scale`."""
    with np.errstate(all="ignore"):
        places = 14 - np.floor(np.log10(scale))
        power = 10.0**places
        return np.where((places >= 0) & (places <= 22), np.round(values * power) / power, values)


def midpoint(low: Array, high: Array) -> Array:
    """A threshold between neighbours: `low` is at most it, and `high` is above it."""
    middle = low / 2 + high / 2
    tidied = tidy(middle, np.maximum(abs(low), abs(high)))
    middle = np.where((low < tidied) & (tidied < high), tidied, middle)
    # Two adjacent floats have nothing between them.
    return np.where(middle < high, middle, low)
