"""What is true of the rows on a branch. Labels, rules and exported code are all written from these."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Interval:
    """A number that is above `low` and at most `high`."""

    low: float = -math.inf
    high: float = math.inf
    or_missing: bool = False

    @property
    def has_low(self) -> bool:
        return self.low > -math.inf

    @property
    def has_high(self) -> bool:
        return self.high < math.inf


@dataclass(frozen=True)
class OneOf:
    """One of these categories."""

    codes: tuple[int, ...]
    or_missing: bool = False


@dataclass(frozen=True)
class AnyBut:
    """Any category but this one, even one that was never seen."""

    code: int
    or_missing: bool = False


@dataclass(frozen=True)
class Missing:
    pass


Condition = Interval | OneOf | AnyBut | Missing


def both(first: Condition, second: Condition) -> Condition:
    """Two intervals, or two sets of categories, as one."""
    if isinstance(first, Interval) and isinstance(second, Interval):
        return Interval(
            max(first.low, second.low), min(first.high, second.high), first.or_missing and second.or_missing
        )
    assert isinstance(first, OneOf) and isinstance(second, OneOf)
    codes = tuple(code for code in second.codes if code in first.codes)
    return OneOf(codes, first.or_missing and second.or_missing) if codes else Missing()


def admits(condition: Condition, code: int) -> bool:
    """Whether a category meets a condition."""
    if isinstance(condition, OneOf):
        return code in condition.codes
    return isinstance(condition, AnyBut) and code != condition.code
