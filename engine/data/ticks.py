"""Tick-all-that-apply columns, whose cells list several options: "Email|Phone"."""

import re
from collections import Counter

import numpy as np

from engine.data.attribute import Attribute
from engine.data.table import Reason

MOST_OPTIONS = 60
SEVERAL_TICKS = Reason("several ticks in a cell", "Its cells list several options. Split it into a column for each.")
TICK_SEPARATORS = "|;,"
_MOST_LOOKED_AT = 5_000


def options_in(text: str, separator: str) -> list[str]:
    return [option.strip() for option in text.split(separator) if option.strip()]


def tick_separator(attribute: Attribute) -> str | None:
    """The mark between options, if a few options make up most of the column's many values."""
    labels = attribute.labels[:_MOST_LOOKED_AT]
    for separator in TICK_SEPARATORS:
        lists = [options_in(label, separator) for label in labels if separator in label]
        if len(lists) < 3:
            continue
        uses = Counter(option for options in lists for option in options)
        # "Austin, TX" has two parts too, but a town never comes last, or alone.
        firsts = {options[0] for options in lists if options}
        ends = {options[-1] for options in lists if options} | set(labels)
        common = [option for option, count in uses.most_common(MOST_OPTIONS) if count > 1]
        is_repetitive = sum(uses[option] for option in common) >= 0.8 * uses.total()
        has_words = any(re.search(r"[^\W\d]", option) for option in common) or separator != ","
        if is_repetitive and has_words and len(firsts & ends) >= max(2, len(firsts) / 2):
            return separator
    return None


def commonest_options(attribute: Attribute, separator: str) -> list[str]:
    counts = np.bincount(attribute.values, minlength=len(attribute.labels)).tolist()
    uses: Counter[str] = Counter()
    for label, count in zip(attribute.labels, counts, strict=False):
        for option in options_in(label, separator):
            uses[option] += count
    return [option for option, _ in uses.most_common(MOST_OPTIONS)]
