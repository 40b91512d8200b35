"""A figure that a student has typed: whether it is right and, if not, which slip would give it."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

_TYPED = re.compile(r"([-+]?\d*)(?:[.,](\d*))?(?:[eE]([-+]?\d{1,2}))?")
_POWERS = {"million": "e6", "billion": "e9", "trillion": "e12"}
_WITH_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
# Rounding each step to three decimals can move the result this far.
_CARRIED_ROUNDING = 0.0021
_EXACT = 12


class Typed(NamedTuple):
    value: float
    decimals: int


class Slip(NamedTuple):
    # What it is to revise.
    topic: str
    # What went wrong, without the right answer.
    hint: str


# A wrong figure, and the slip that gives it.
Suspect = tuple[float, Slip]
ARITHMETIC = "Arithmetic: work the line through again, with three decimals"
COUNTING = "Counting the rows of each class"
NOT_A_NUMBER = Slip("Writing a figure", "that is not a number; write it like 0.5, 0,5 or 1/2")


def read_answer(text: str, *, may_have_thousands: bool = False) -> Typed | None:
    text = text.replace("−", "-").strip().removesuffix("bits").removesuffix("bit").strip()
    if text.count("/") == 1:
        top, bottom = (read_answer(half) for half in text.split("/"))
        return Typed(top.value / bottom.value, _EXACT) if top and bottom and bottom.value else None
    if may_have_thousands and _WITH_THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    digits, _, word = text.partition(" ")
    found = _TYPED.fullmatch(f"{digits}{_POWERS.get(word.lower(), word)}")
    if not found or not (found[2] or found[1].strip("-+")):
        return None
    return Typed(float(found[0].replace(",", ".")), len(found[2] or "") - int(found[3] or 0))


def slip_in(text: str, right: float, suspects: Sequence[Suspect], size: float = 1.0) -> Slip | None:
    """`size` is that of the node's impurity: a quantity's figures may be of any size, and are judged against it."""
    if (typed := read_answer(text, may_have_thousands=size >= 1_000)) is None:
        return NOT_A_NUMBER
    scale, last_place = 10.0 ** math.floor(math.log10(size)) if size else 1.0, 10.0**-typed.decimals
    # Allow for cutting off as well as for rounding, but hold 0.9 to the standard of 0.90.
    allowed = max(0.999 * min(last_place, 0.01 * scale), _CARRIED_ROUNDING * scale)
    error = abs(typed.value - right)
    fitting = [(abs(typed.value - wrong), slip) for wrong, slip in suspects if abs(typed.value - wrong) <= allowed]
    # A small gain and its slip can both be near: then only correct rounding is right.
    distances = [off for off, slip in fitting if slip.topic != COUNTING]
    if error <= allowed and (error <= 0.5 * last_place or all(error <= off + 1e-9 for off in distances)):
        return None
    if typed.decimals < 2 and round(right, typed.decimals) == typed.value:
        return Slip(ARITHMETIC, "give at least two decimals")
    if fitting:
        # Many miscounts are tried, so one of them is the last thing to blame.
        return min(fitting, key=lambda pair: (pair[1].topic == COUNTING, pair[0]))[1]
    return Slip(ARITHMETIC, "work it through again")
