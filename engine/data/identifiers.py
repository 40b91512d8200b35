"""Columns that name rows instead of describing them. Gain loves them, and they predict nothing."""

import re

import numpy as np

from engine.data.attribute import Attribute, Kind
from engine.data.table import Reason

_KEY_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uid|uuid|guid|key|serial)(?:$|[\W_]))|[a-z]I[dD]$"
    r"|(?i:(?:customer|user|respondent|passenger|patient|student|case|row|record|order)[ _]?(?:id|no\.?|number)$)"
    r"|^Unnamed: 0$"
)
_COUNTER_NAME = re.compile(
    r"(?i)(?:#|no\.?|nr\.?|n|num|number|s\.? ?no\.?|sl\.? ?no\.?|rid|tid|index|idx|row\w*|day|example|instance"
    r"|case|obs\w*|record|sample|item|person|name|transaction|unnamed: \d+|column 1)"
)


def reason_to_set_aside(attribute: Attribute, position: int, *, alone: bool, held_out: int = 0) -> Reason | None:
    """Why a column is of no use to a tree, or nothing if it may be. `alone` if it is the only one.

    The attribute lacks so many rows that are `held_out`, which leaves gaps in a column that counts the rows.
    """
    present = len(attribute.values) - attribute.missing_count
    if not present:
        return Reason("it is empty", "It is empty.")
    named_as_key = bool(_KEY_NAME.search(attribute.name))
    named_as_counter = named_as_key or (not alone and bool(_COUNTER_NAME.fullmatch(attribute.name)))
    if attribute.kind == Kind.CATEGORICAL:
        distinct = attribute.distinct_count
        if distinct == present >= (3 if named_as_counter else 8 if alone else 5):
            return Reason("an identifier", "An identifier: every row has its own value.")
        if distinct > 20 and distinct * 2 > present:
            sentence = f"Nearly an identifier: {distinct:,} different values in {present:,} filled rows."
            return Reason("nearly an identifier", sentence)
    elif attribute.kind == Kind.NUMERIC and present >= 3 and (attribute.values[:100] % 1 > 0).sum() == 0:
        low, high = float(np.nanmin(attribute.values)), float(np.nanmax(attribute.values))
        counts_up = present <= high - low + 1 <= present + held_out
        unmistakable = not alone and 0 <= low <= 1 + held_out and present + held_out >= (10 if position == 0 else 30)
        if named_as_key or (counts_up and (named_as_counter or unmistakable)):
            whole = not (attribute.values % 1 > 0).any()
            if whole and attribute.distinct_count >= (0.9 * present if named_as_key else present):
                return Reason("an identifier", "An identifier: it numbers the rows.")
    return None
