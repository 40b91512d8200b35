"""Categories that come in an order: the user's, the file's, or a familiar one."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.data.attribute import Attribute

# Steps are parted by commas, and the ways to say one step by bars.
_NEUTRAL = "neutral|neither|undecided|neither {0} nor {1}|neither {1} nor {0}|neither {0} or {1}|neither {1} or {0}"
_TWO_SIDED = (
    "completely {0}|extremely {0}, strongly {0}|very {0}|{0} strongly, {0}, mostly {0}|moderately {0}|fairly {0}, "
    "somewhat {0}|tend to {0}|{0} somewhat, slightly {0}, "
    + _NEUTRAL
    + ", slightly {1}, somewhat {1}|tend to {1}|{1} somewhat, "
    "mostly {1}|moderately {1}|fairly {1}, {1}, strongly {1}|very {1}|{1} strongly, completely {1}|extremely {1}"
)
_OPPOSITES = [
    ("disagree", "agree"),
    ("dissatisfied", "satisfied"),
    ("unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("unhappy", "happy"),
    ("disapprove", "approve"),
    ("oppose", "support"),
    ("unfavorable", "favorable"),
    ("unfavourable", "favourable"),
    ("negative", "positive"),
    ("difficult", "easy"),
]
_SCALES = [
    *(_TWO_SIDED.format(*pair) for pair in _OPPOSITES),
    "none, very low|vlow, low, medium|med|mid|middle|moderate|normal|average, high, very high|vhigh",
    "very small|extra small|tiny, small, medium|med|mid, large|big, very large|extra large|huge",
    "xxs, xs, s, m, l, xl, xxl",
    "none, mild, moderate, severe, very severe",
    "terrible, very poor|very bad, poor|bad, below average, fair|average|ok|okay, above average, good, very good, "
    "excellent, outstanding",
    "never, almost never|very rarely, rarely|seldom, occasionally, sometimes, often|frequently, very often|usually, "
    "almost always, always",
    "never, yearly|annually, quarterly, monthly, weekly, daily",
    "not at all, slightly|a little, somewhat|moderately, very|a lot, extremely",
    "monday|mon, tuesday|tue|tues, wednesday|wed, thursday|thu|thur|thurs, friday|fri, saturday|sat, sunday|sun",
    "january|jan, february|feb, march|mar, april|apr, may, june|jun, july|jul, august|aug, september|sep|sept, "
    "october|oct, november|nov, december|dec",
]
_STEPS = [
    {word: step for step, words in enumerate(scale.split(", ")) for word in words.split("|")} for scale in _SCALES
]
# Answers that a scale may have beside its steps.
_OUTSIDE = re.compile(
    r"(i )?(don.?t|do not) know|not sure|unsure|unknown|n/?a|not applicable"
    r"|no (answer|opinion)|other|refused|prefer not to \w+"
)
_MOST_STEPS = 16


def familiar_order(labels: Sequence[str]) -> tuple[str, ...]:
    """The labels that are steps of a familiar scale, in its order; none unless there are three or more."""
    if len(labels) > _MOST_STEPS:
        return ()
    words = {label: re.sub(r"[-_\s]+", " ", label.casefold()).removesuffix(".") for label in labels}
    inside = [label for label in labels if not _OUTSIDE.fullmatch(words[label])]
    for steps in _STEPS if len(inside) >= 3 else ():
        if all(words[label] in steps for label in inside):
            return tuple(sorted(inside, key=lambda label: steps[words[label]]))
    return ()


def in_order(attribute: Attribute, order: Sequence[str]) -> Attribute:
    """The attribute with these categories first, in this order, and any others after them."""
    code_of = {label: code for code, label in enumerate(attribute.labels)} if order else {}
    ranked = list(dict.fromkeys(code_of[label] for label in order if label in code_of))
    if not ranked:
        return attribute
    old_codes = [*ranked, *sorted(set(code_of.values()) - set(ranked))]
    new_codes = np.argsort([*old_codes, len(old_codes)]).astype(attribute.values.dtype)
    labels = tuple(attribute.labels[code] for code in old_codes)
    return replace(attribute, values=new_codes.take(attribute.values), labels=labels, ranked=len(ranked))
