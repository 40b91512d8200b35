"""Enough digits in the terms of a line that a calculator gives its printed result.

0.940 − 0.694 is not 0.247, so that line is printed as 0.9403 − 0.6935 = 0.247.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array
from engine.wording import weight_text, with_decimals

_MOST_EXTRA = 16
# How far off the last binary digits of a float may be, as a share of it.
_NOISE = 5e-16


class Figure(NamedTuple):
    """A value, and how it is usually printed."""

    value: float
    text: str

    def with_more_digits(self, extra: int) -> str:
        if not extra or value_of(self.text) == self.value:
            return self.text
        if "e" in self.text:
            return f"{self.value:.{_decimals(self.text) + extra}e}"
        longer = with_decimals(self.value, _decimals(self.text) + extra)
        longer = longer if "," in self.text else longer.replace(",", "")
        return self.text if value_of(longer) == value_of(self.text) else longer.rstrip("0")

    @property
    def as_result(self) -> str:
        """One that lies just halfway gets a digit more: its terms could fall on either side, however long they were."""
        place = _last_place(self.text)
        is_halfway = abs(abs(self.value - value_of(self.text)) - place / 2) < 1e-4 * place + 2 * _NOISE * abs(
            self.value
        )
        return self.with_more_digits(1) if is_halfway else self.text


def with_enough_digits(figures: Sequence[Figure], work_out: Callable[[Array], Any], *results: str) -> list[str]:
    """The figures as text, each as short as lets `work_out` arrive at the result, or results, from them."""
    wanted, places = np.array([*map(value_of, results)]), np.array([*map(_last_place, results)])
    for extra in range(_MOST_EXTRA):
        texts = [figure.with_more_digits(extra) for figure in figures]
        with np.errstate(all="ignore"):
            found = work_out(np.array([value_of(text) for text in texts]))
        if (abs(found - wanted) < 0.49999 * places - _NOISE * abs(wanted)).all():
            break
    return texts


def value_of(text: str) -> float:
    return float(text.replace(",", ""))


def weight_figure(weight: float) -> Figure:
    return Figure(weight, plain_weight(weight))


def plain_weight(weight: float) -> str:
    return weight_text(weight).replace(",", "")


def _decimals(text: str) -> int:
    return len(text.partition("e")[0].partition(".")[2])


def _last_place(text: str) -> float:
    return 10.0 ** (int(text.partition("e")[2] or 0) - _decimals(text))
