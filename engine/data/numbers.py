"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 40%, (3)."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array

UNIT = r"(?:[A-Z]{1,2}\$|[$€£¥₹₩₽₺₪₫₱฿¢%]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|zł|Kč|Rs\.?)"
_PLAIN = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
# Like 1.234, which could be a decimal or over a thousand.
TWO_WAYS = r"[-+]?[1-9]\d{0,2}\.\d{3}"
_FRACTION = re.compile(rf"(?!{TWO_WAYS}$)[-+]?\d*\.\d.*")
# Matches whatever might be a number, in any spelling.
NUMBER_LIKE = rf"\(?[-+−]?{UNIT}?\s?[-+−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\s?{UNIT}?\)?"
# Whole numbers that are labels: they have leading zeros, or more digits than a float keeps.
CODE = r"^(?:0[0-9]+|[0-9]{16,})$"
LONG_NUMBER = r"(?:\d\D?){16}"
# What is taken off a number before it is read, as patterns and their replacements.
DRESSING = (
    (r"^\((.*)\)$", r"-\1"),
    ("[−–]", "-"),
    (rf"^([-+]?) ?{UNIT} ?", r"\1"),
    (rf" ?{UNIT}$", ""),
)


class Reading(NamedTuple):
    """Texts as numbers or dates, NaN where they are not."""

    values: Array
    # The spelling that the texts prove or that was assumed; empty if it makes no difference.
    spelling: str = ""
    # The index of a text that can be read in two ways, if nothing settles which.
    doubtful: int | None = None
    unit: str = ""
    latest_year: int | None = None


def matches(texts: pa.Array, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(texts, pattern).fill_null(False))


def spelled_pattern(decimal: str, thousands: str) -> str:
    """Matches a number that is written with these marks, once its unit is off."""
    group = f"[{thousands} '’]"
    # Groups of two before the last three are how lakhs and crores are written.
    lakhs = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if thousands == "," else ""
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+{lakhs})"
    fraction = r"\.[0-9]*" if decimal == "." else ",[0-9]+"
    return rf"^[-+]?(?:{whole}(?:{fraction})?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?$"


def is_plain_decimals(texts: Sequence[str]) -> bool:
    """Whether all are numbers as a program writes them, and one proves that the point is decimal."""
    return any(map(_FRACTION.fullmatch, texts)) and all(map(re.compile(_PLAIN).fullmatch, texts))


def read_numbers(texts: pa.Array, decimal_mark: str = "") -> Reading:
    """`decimal_mark` decides texts such as 1,234 when no other text in the column does."""
    if matches(texts, "^-?[0-9]{1,15}$").all():
        return Reading(texts.cast(pa.float64()).to_numpy() + 0.0)
    if not matches(texts, f"^(?:{_PLAIN})?$").all():
        texts = _without_units(texts)
    point, comma = _spelled(texts, ".", ","), _spelled(texts, ",", ".")
    only_point, only_comma = np.isnan(comma) & ~np.isnan(point), np.isnan(point) & ~np.isnan(comma)
    two_ways = np.flatnonzero((point != comma) & ~np.isnan(point + comma))
    proved = "" if only_point.any() == only_comma.any() else "." if only_point.any() else ","
    mark = proved or (decimal_mark if len(two_ways) else "")
    first, second = (comma, point) if mark == "," else (point, comma)
    values = np.where(np.isnan(first), second, first)
    values[np.isinf(values)] = np.nan
    return Reading(values + 0.0, mark, int(two_ways[0]) if len(two_ways) and not mark else None)


def mixed_units(texts: pa.Array) -> list[str]:
    """An example of each unit, if the numbers do not share one. Only % changes what a bare number means."""
    if not matches(texts, "[^-0-9.,]").any():
        return []
    units = pc.struct_field(pc.extract_regex(texts, f"(?P<unit>{UNIT})"), "unit").fill_null("")
    found = [unit for unit in units.unique().to_pylist() if unit]
    if found == ["%"] and matches(texts, r"^0?[.,]\d*[1-9]\d*$").any():
        found.append("")
    return [texts[pc.index(units, unit).as_py()].as_py() for unit in found] if len(found) > 1 else []


def _without_units(texts: pa.Array) -> pa.Array:
    texts = pc.utf8_normalize(texts, "NFKC")
    for pattern, replacement in DRESSING:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _spelled(texts: pa.Array, decimal: str, thousands: str) -> Array:
    fits = matches(texts, spelled_pattern(decimal, thousands))
    digits = pc.replace_substring_regex(texts.filter(fits), rf"[{thousands} '’]|^\+", "")
    values = np.full(len(texts), np.nan)
    values[fits] = pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy()
    return values
