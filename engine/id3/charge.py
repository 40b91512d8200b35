"""A column that offers many splits finds a good one by luck. It can be charged for the choice."""

import math

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.id3.measures import ENTROPY, SPREAD, Impurity, Measure

# The share that is charged of the bits that it takes to name one split among all the column's.
SHARE = 0.5


def charges(dataset: Dataset, measure: Measure, statistics: Array, rows: Array, category_bits: Array) -> Array:
    """For each attribute (axis 0) at each node (axis 1), in units of the node's scale."""
    rows = dataset.target.weight(statistics) if dataset.target.has_frequencies else rows
    values = dataset.distinct_numbers[:, np.newaxis]
    bits = np.where(values > 0, np.log2(np.maximum(np.minimum(values, rows) - 1, 1)), category_bits.clip(min=0))
    return SHARE * bits / rows * _worth_of_a_bit(measure.impurity, statistics)


def _worth_of_a_bit(impurity: Impurity, statistics: Array) -> Array | float:
    """A small gain of g bits goes with a fall of about 2 ln 2 × g in a variance, as a share of it."""
    if impurity is ENTROPY:
        return 1.0
    share = math.log(2) if impurity is SPREAD else 2 * math.log(2)
    return share if impurity.for_quantity else share * impurity.of(statistics)
