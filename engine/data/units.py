"""Numbers that are written with a unit, such as 40 hp."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.numbers import matches

_WITH_WORDS = re.compile(r"[-+−]?[.,]?\d[\d.,'’ ]*?( ?)(°? ?[^\W\d_]+(?:[/ ][^\W\d_]+)?[²³]?|°)\.?")
# These make a rank, a code, a range or a multiple of the number.
_NOT_UNITS = re.compile(r"(?i)st|nd|rd|th|[ap]m|(?:or|and|to) .*|plus")
_NOT_UNITS_WHEN_JOINED = re.compile(r"[A-Z]|[sp]|(?i:x+[ls])")
_SAMPLE, _FEWEST_VALUES = 500, 3


def shared_unit(texts: pa.Array) -> str:
    """The one unit of nearly all the texts, in the singular. Only zero may do without it: 950 beside 10k is not 10."""
    sample = texts[:_SAMPLE].to_pylist()
    found = [each for each in map(_WITH_WORDS.fullmatch, sample) if each]
    units = {each[2].lower().removesuffix("s") if len(each[2]) > 3 else each[2].lower() for each in found}
    if len(units) != 1 or len(found) < max(_FEWEST_VALUES, 0.7 * len(sample)):
        return ""
    if any(
        _NOT_UNITS.fullmatch(each[2]) or (not each[1] and _NOT_UNITS_WHEN_JOINED.fullmatch(each[2])) for each in found
    ):
        return ""
    return "" if matches(texts, r"^[-+]?[\d.,]*[1-9][\d.,]*$").any() else units.pop()


def unit_pattern(unit: str) -> str:
    """What to take off the end. A unit has no character that a pattern would mistake."""
    return rf"(?i) ?{unit}s?\.?$"


def without_unit(texts: pa.Array, unit: str) -> pa.Array:
    return pc.replace_substring_regex(texts, unit_pattern(unit), "") if unit else texts
