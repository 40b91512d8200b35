"""Entropy, gain and their relatives, as a textbook gives them.

`counts` holds the count of each class on its last axis, so one call serves one node or many.
"""

import numpy as np

from engine.arrays import Array
from engine.data.target import VARIANCE

# Scores this close are a tie, and a score this small is no gain. For a quantity it is a share of the node's impurity.
TOLERANCE = 1e-12
# More counts than this are taken in halves, to spare memory.
_MOST_AT_ONCE = 2_000_000


def entropy(counts: Array) -> Array:
    """−Σ p·log₂ p, in bits."""
    if counts.ndim == 2 and counts.size > _MOST_AT_ONCE and len(counts) > 1:
        return np.concatenate([entropy(half) for half in np.array_split(counts, 2)])
    p = shares(counts)
    log_p = np.log2(np.where(p > 0, p, 1))
    return _tidy(-(p * log_p).sum(-1))


def gain(before: Array, impurities: Array, weights: Array, first_branches: Array) -> Array:
    """A node's impurity, less the average of its branches', each weighted by its rows.

    The branches of many nodes may lie end to end: `first_branches` says where each node's begin.
    """
    after = np.add.reduceat(weights * impurities, first_branches) / np.add.reduceat(weights, first_branches)
    return before - after


def split_information(weights: Array, first_branches: Array) -> Array:
    """The entropy of the sizes of a node's branches. The gain ratio is the gain divided by this."""
    branch_counts = np.diff(first_branches, append=len(weights))
    p = weights / np.repeat(np.add.reduceat(weights, first_branches), branch_counts)
    return -np.add.reduceat(p * np.log2(p), first_branches)


def gini(counts: Array) -> Array:
    """1 − Σ p²."""
    return _tidy(1 - (shares(counts) ** 2).sum(-1))


def error(counts: Array) -> Array:
    """How often the majority class is wrong."""
    return _tidy(1 - shares(counts).max(-1))


def variance(statistics: Array) -> Array:
    """Σ (y − mean)² / n, which a quantity keeps among its statistics."""
    return statistics[..., VARIANCE]


def deviation(statistics: Array) -> Array:
    return np.sqrt(variance(statistics))


def shares(counts: Array) -> Array:
    return counts / counts.sum(-1, keepdims=True)


def _tidy(values: Array) -> Array:
    """One bit is 1.0 and nothing is 0.0, whatever the last binary digits say."""
    return np.where(values > TOLERANCE, np.round(values, 14), 0.0)
