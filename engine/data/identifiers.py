"""Columns that name rows instead of describing them. Gain loves them, and they predict nothing."""

import re

import numpy as np

from engine.data.attribute import CLOCK, Attribute, Kind
from engine.data.forms import MOST_NUMERIC_CLASSES
from engine.data.table import Reason
from engine.data.ticks import SEVERAL_TICKS, tick_separator
from engine.errors import MAX_CLASSES

_KEY_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uid|uuid|guid|key|serial)(?:$|[\W_]))|[a-z]I[dD]$"
    r"|(?i:(?:customer|user|respondent|passenger|patient|student|case|row|record|order)[ _]?(?:id|no\.?|number)$)"
    r"|^Unnamed: 0$"
)
_COUNTER_NAME = re.compile(
    r"(?i)(?:#|no\.?|nr\.?|n|num|number|s\.? ?no\.?|sl\.? ?no\.?|rid|tid|index|idx|row\w*|day|example|instance"
    r"|case|obs\w*|record|sample|item|person|name|transaction|unnamed: \d+|column 1|.*[ _](?:no\.?|nr\.?|number|#))"
)


_PERSON_NAME = re.compile(
    r"(?i)(?:(?:first|last|full|sur|family|given|user|nick|your|customer|player|student|patient|employee|host)"
    r"[ _]?)?names?"
    r"|.*\b(?:e-?mail|ip ?address|url|phone number)\b.*|nom|nombre|nome|vorname|nachname|姓名"
)
_WRITE_IN_NAME = re.compile(
    r"(?i)specify|comments?\b|\bremarks?\b|\bnotes?$|feedback|explain|describe|open-ended|_text$"
)
# What form builders call the moment at which an answer came in.
_STAMP_NAME = re.compile(
    r"(?i)time ?stamp|(?:start|end|recorded|completion|submi(?:t|ssion)|last modified)[ _]?(?:date|time).*"
    r"|(?:date[ _]?)?(?:submitted|started|created)(?:[ _]at)?|zeitstempel|marca temporal|horodate?ur|horodatage"
    r"|carimbo de data/hora|informazioni cronologiche|tijdstempel|zaman damgası|отметка времени|时间戳记|タイムスタンプ"
)
_CLASS_NAME = re.compile(r"(?i)class|target|label|outcome|y|species|animal|diagnosis")
_MANY_WORDS = 20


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
        if distinct > _MANY_WORDS and tick_separator(attribute):
            return SEVERAL_TICKS
        if distinct > _MANY_WORDS and distinct * 2 > present:
            sentence = f"Nearly an identifier: {distinct:,} different values in {present:,} filled rows."
            return Reason("nearly an identifier", sentence)
        return _reason_against_words(attribute, present, named_as_key=named_as_key)
    elif attribute.kind == Kind.DATE:
        is_stamp = attribute.has_times and attribute.spelling != CLOCK and _STAMP_NAME.fullmatch(attribute.name)
        if is_stamp and not alone and attribute.distinct_count > 0.8 * present:
            return Reason("a timestamp", "A timestamp: it says when each row was recorded.")
    elif attribute.kind == Kind.NUMERIC and present >= 3 and (attribute.values[:100] % 1 > 0).sum() == 0:
        low, high = float(np.nanmin(attribute.values)), float(np.nanmax(attribute.values))
        counts_up = present <= high - low + 1 <= present + held_out
        unmistakable = not alone and 0 <= low <= 1 + held_out and present + held_out >= (10 if position == 0 else 30)
        if named_as_key or (counts_up and (named_as_counter or unmistakable)):
            whole = not (attribute.values % 1 > 0).any()
            if whole and attribute.distinct_count >= (0.9 * present if named_as_key else present):
                return Reason("an identifier", "An identifier: it numbers the rows.")
    return None


def reason_not_to_predict(attribute: Attribute, aside: Reason | None) -> str | None:
    """Why a column should not be the target unless the user says so, in words that follow "is"."""
    rows = len(attribute.values)
    if attribute.missing_count == rows:
        return "empty"
    if _CLASS_NAME.fullmatch(attribute.name):
        return None
    if aside:
        return "a list of ticks" if aside == SEVERAL_TICKS else aside.brief
    if attribute.distinct_count == 1 and rows > 2:
        return "the same in every filled row" if attribute.missing_count else "the same in every row"
    if attribute.missing_count > (0.3 if _WRITE_IN_NAME.search(attribute.name) else 0.7) * rows:
        return "mostly empty"
    if attribute.kind == Kind.DATE and attribute.distinct_count > min(MOST_NUMERIC_CLASSES, max(rows / 2, 3)):
        return "a date"
    return "too varied to be classes" if len(attribute.labels) > MAX_CLASSES else None


def _reason_against_words(attribute: Attribute, present: int, *, named_as_key: bool) -> Reason | None:
    distinct, is_write_in = len(attribute.labels), bool(_WRITE_IN_NAME.search(attribute.name))
    if distinct <= (3 if is_write_in else _MANY_WORDS):
        return None
    single = int(np.count_nonzero(np.bincount(attribute.values)[:distinct] == 1))
    if single >= (0.5 if is_write_in else 0.7) * distinct:
        return Reason("free text", f"Free text: {single:,} of its {distinct:,} values occur only once.")
    if distinct > _MANY_WORDS and (named_as_key or _PERSON_NAME.fullmatch(attribute.name)):
        return Reason("a name", f"It names who or what a row is about, with {distinct:,} different values.")
    if distinct > 100 and present < 5 * distinct:
        return Reason("too many values", f"Too many values to learn from: {distinct:,} in {present:,} filled rows.")
    return None
