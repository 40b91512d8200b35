"""The keys of numeric columns in order. Every line has the same nodes end to end, and is usually one column."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array, starts_of


@dataclass(frozen=True, eq=False)
class SortedKeys:
    keys: Array
    class_bits: int
    # Of each node: the rows of each class, and how close two disorders must be to tie.
    counts: Array
    tolerances: Array

    @cached_property
    def sizes(self) -> Array:
        return self.counts.sum(1)

    @cached_property
    def starts(self) -> Array:
        return starts_of(self.sizes)

    @cached_property
    def classes(self) -> Array:
        mask = (1 << self.class_bits) - 1
        classes = self.keys.astype(np.min_scalar_type(mask))
        classes &= mask
        return classes
