"""Whole-array idioms for runs of rows that lie end to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def starts_of(sizes: Array) -> Array:
    """Where each run begins: sizes 2, 3, 1 give 0, 2, 5."""
    return np.cumsum(sizes, dtype=np.intp) - sizes


def owners_of(sizes: Array) -> Array:
    """The run that each place is in: sizes 2, 3, 1 give 0, 0, 1, 1, 1, 2."""
    return np.repeat(np.arange(len(sizes)), sizes)


def ranges(starts: Array, sizes: Array) -> Array:
    """Every `range(start, start + size)`, end to end."""
    places = np.repeat(starts - starts_of(sizes), sizes)
    places += np.arange(len(places))
    return places


def runs_in(values: Array) -> tuple[Array, Array]:
    """The start and size of each run of equal neighbours."""
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    starts = np.flatnonzero(changes)
    return starts, np.diff(starts, append=len(values))


def cross_count(rows: Array, columns: Array, height: int, width: int, weights: Array | None = None) -> Array:
    """How often each (row code, column code) pair occurs, or what its occurrences weigh."""
    cells = np.multiply(rows, width, dtype=np.intp)
    cells += columns
    counts = np.bincount(cells, weights, minlength=height * width).reshape(height, width)
    # With nothing to count, NumPy gives integers even for weights.
    return counts if weights is None else counts.astype(float, copy=False)


def scrambled(bits: Array) -> Array:
    """One round of a hash of 64-bit integers."""
    bits = (bits ^ (bits >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    return bits ^ (bits >> np.uint64(32))


@dataclass(frozen=True, eq=False)
class RowGroups:
    """The rows of several nodes, end to end."""

    rows: Array
    sizes: Array

    @staticmethod
    def single(rows: Array) -> "RowGroups":
        return RowGroups(rows, np.array([len(rows)]))

    @staticmethod
    def joined(parts: Sequence["RowGroups"]) -> "RowGroups":
        return RowGroups(np.concatenate([part.rows for part in parts]), np.concatenate([part.sizes for part in parts]))

    def span(self, first: int, last: int) -> "RowGroups":
        """The groups from `first` up to, but not including, `last`."""
        sizes = self.sizes[first:last]
        return RowGroups(self.rows[self.starts[first] : self.starts[last - 1] + sizes[-1]], sizes)

    @cached_property
    def starts(self) -> Array:
        return starts_of(self.sizes)

    @cached_property
    def owners(self) -> Array:
        return owners_of(self.sizes)

    def only(self, wanted: Array) -> "RowGroups":
        if wanted.all():
            return self
        return RowGroups(self.rows[np.repeat(wanted, self.sizes)], self.sizes[wanted])
