"""The wrong figures that the usual slips would give."""

import math
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from engine.arrays import Array
from engine.data.target import WEIGHT
from engine.explain.answers import COUNTING, Slip, Suspect
from engine.explain.digits import plain_weight
from engine.explain.working import Working
from engine.id3.measures import ENTROPY, GINI_INDEX, SPREAD, Impurity
from engine.id3.scores import variance
from engine.wording import listed

_LOGARITHMS = "Logarithms to base 2: log₂ x = ln x ÷ ln 2"
_WEIGHTING = "Weighting each branch by its share of the rows"
_GAIN = "The gain: the node's figure, less the weighted figure of its branches"
_SPREAD = "Variance and standard deviation"
# With more rows, one more or less is lost in the rounding.
_MOST_MISCOUNTED = 60


def for_impurity(statistics: Array, impurity: Impurity) -> list[Suspect]:
    right = float(impurity.of(statistics))
    if impurity.for_quantity:
        return _for_spread(statistics, impurity)
    suspects = [*_logarithms(right, impurity), (-right, Slip("The formula for entropy", "the sign is wrong"))]
    if impurity is GINI_INDEX:
        suspects = [(1 - right, Slip("The formula for Gini", "the sum of the squares must be taken from 1"))]
    for counts in _miscounts(statistics):
        wrong = listed([*map(plain_weight, counts[(counts + statistics) > 0].tolist())], 6)
        suspects.append((float(impurity.of(counts)), Slip(COUNTING, f"a miscount? Counts of {wrong} would give that")))
    return suspects


def for_weighted(working: Working) -> list[Suspect]:
    return [
        (float(working.impurities.mean()), Slip(_WEIGHTING, "that is a plain average; weight each branch by its rows")),
        (float(working.impurities.sum()), Slip(_WEIGHTING, "that is their sum; weight each branch by its rows")),
        *_logarithms(working.after, working.measure.impurity),
        *_miscounted_afters(working),
    ]


def for_score(working: Working) -> list[Suspect]:
    measure, name = working.measure, working.measure.impurity.name
    suspects = [
        (
            working.after,
            Slip(_GAIN, f"that is the weighted {name} of the branches; subtract it from the node's {name}"),
        ),
        (-working.score, Slip(_GAIN, "the subtraction is the wrong way round")),
        *_logarithms(working.score, measure.impurity),
    ]
    if measure.is_ratio:
        slip = Slip("The gain ratio", "that is the gain; divide it by the split information")
        return [*suspects, (working.score_by(measure.without_ratio), slip)]
    of_branches = [(wrong, slip) for wrong, slip in for_weighted(working) if slip.topic != _LOGARITHMS]
    return [*suspects, *((working.before - wrong, slip) for wrong, slip in of_branches), of_branches[0]]


def _for_spread(statistics: Array, impurity: Impurity) -> list[Suspect]:
    rows, spread = float(statistics[WEIGHT]), float(variance(statistics))
    power = 0.5 if impurity is SPREAD else 1
    suspects = [((spread * rows) ** power, "the sum of the squares must be divided by the number of rows")]
    if rows > 1:
        suspects.append(((spread * rows / (rows - 1)) ** power, "you divided by n − 1, and a tree divides by n"))
    if impurity is SPREAD:
        suspects.append((spread, "that is the variance; take its square root"))
    else:
        suspects.append((spread**0.5, "that is the standard deviation; the variance is its square"))
    return [(wrong, Slip(_SPREAD, hint)) for wrong, hint in suspects]


def _logarithms(right: float, impurity: Impurity) -> list[Suspect]:
    if impurity is not ENTROPY:
        return []
    return [
        (right * math.log(2), Slip(_LOGARITHMS, "you used the natural log (ln) for log₂; divide by ln 2")),
        (right * math.log10(2), Slip(_LOGARITHMS, "you used log₁₀ for log₂; divide by log₁₀ 2")),
    ]


def _miscounts(counts: Array) -> Iterator[Array]:
    """With one row put in the wrong class, missed, or counted twice."""
    if counts.sum() > _MOST_MISCOUNTED or len(counts) > 4 or (counts % 1).any():
        return
    one_row = np.eye(len(counts), dtype=int)
    for change in (*(gained - lost for gained, lost in permutations(one_row, 2)), *-one_row, *one_row):
        if (counts + change >= 0).all() and (counts + change).any():
            yield counts + change


def _miscounted_afters(working: Working) -> Iterator[Suspect]:
    impurity = working.measure.impurity
    for place, group in enumerate([] if impurity.for_quantity else working.named[:6]):
        share = working.weights[place] / working.weights.sum()
        for counts in _miscounts(group.statistics):
            if counts.sum() == group.statistics.sum():
                wrong = working.after + share * (impurity.of(counts) - working.impurities[place])
                yield float(wrong), Slip(COUNTING, "a miscount? One row in the wrong class would give that")
