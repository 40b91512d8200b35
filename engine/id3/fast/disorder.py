"""Disorder: a node's weight times its impurity. Unlike impurity, it adds up over branches.

It is worked out from sums over rows, which lie along the first axis. For classes they are the weight
of each class. For a quantity they are Σw, Σw·y and, where it is needed, Σw·y².
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from engine.arrays import Array
from engine.id3.measures import ENTROPY, ERROR, GINI_INDEX, SPREAD, SQUARED_SPREAD, Impurity, Measure
from engine.id3.scores import TOLERANCE

# It keeps an empty branch from being divided by 0, or its logarithm taken.
_NEXT_TO_NOTHING = 1e-200


def disorder(sums: Array, impurity: Impurity) -> Array:
    return _FORMULAS[impurity](sums)


def two_class_disorder(sizes: Array, seconds: Array, most: int, impurity: Impurity) -> Array:
    """As `disorder` by entropy or Gini, but quicker: given the rows in all, up to `most`, and of the second class."""
    if impurity is GINI_INDEX:
        return 2 * (sizes - seconds) * seconds / np.maximum(sizes, 1)
    table = n_log_n_table(most.bit_length())
    terms = table.take(sizes, mode="clip")
    terms -= table.take(sizes - seconds, mode="clip")
    terms -= table.take(seconds)
    return terms


def weight_in(sums: Array, impurity: Impurity) -> Array:
    return sums[0] if impurity.for_quantity else sums.sum(0)


def improvement(sums: Array, remaining: Array, size_terms: Array, measure: Measure) -> Array:
    """The score of splitting nodes with these sums into branches that have `remaining` disorder.

    Only the gain ratio needs `size_terms`, the sum of n·log₂ n over the weights of the branches.
    """
    weight = weight_in(sums, measure.impurity)
    removed = disorder(sums, measure.impurity) - remaining
    if not measure.is_ratio:
        return removed / weight
    split_information = n_log_n(weight) - size_terms
    # A large, lopsided split would magnify rounding noise into a gain.
    is_real = (removed > TOLERANCE * weight) & (split_information > 0)
    return np.divide(removed, split_information, out=np.minimum(removed / weight, 0), where=is_real)


def n_log_n(amounts: Array) -> Array:
    """For whole numbers, whether they are held as integers or as floats."""
    if amounts.dtype == float:
        logs = amounts + _NEXT_TO_NOTHING
        np.log2(logs, out=logs)
        logs *= amounts
        return logs
    return n_log_n_table(int(amounts.max(initial=0)).bit_length()).take(amounts)


@cache
def n_log_n_table(bits: int) -> Array:
    """n·log₂ n for every n that fits in so many bits."""
    return n_log_n(np.arange(1 << bits, dtype=float))


def _of_entropy(counts: Array) -> Array:
    return n_log_n(counts.sum(0)) - n_log_n(counts).sum(0)


def _of_gini(counts: Array) -> Array:
    weight = counts.sum(0)
    return weight - np.square(counts, dtype=float).sum(0) / np.maximum(weight, 1)


def _of_error(counts: Array) -> Array:
    return (counts.sum(0) - counts.max(0)).astype(float)


def _of_variance(sums: Array) -> Array:
    """Less Σw·y², which is the same before a split and after it."""
    weight, total = sums
    result = np.square(total)
    result /= -_NEXT_TO_NOTHING - weight
    return result


def _of_deviation(sums: Array) -> Array:
    weight, total, squares = sums
    spread = weight * squares - total * total
    # The root would turn the rounding noise of a pure branch into a real amount.
    spread[spread < TOLERANCE * weight * (weight + squares)] = 0
    return np.sqrt(spread)


_FORMULAS: dict[Impurity, Callable[[Array], Array]] = {
    ENTROPY: _of_entropy,
    GINI_INDEX: _of_gini,
    ERROR: _of_error,
    SQUARED_SPREAD: _of_variance,
    SPREAD: _of_deviation,
}
