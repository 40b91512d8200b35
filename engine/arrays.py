"""Whole-array idioms for runs of rows that lie end to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Linux's allocator hands back large arrays at once, and the next must be cleared anew: a quarter of a tree's time.
# Once it has seen a block of this size freed, it keeps the smaller ones to use again (see M_MMAP_THRESHOLD).
np.empty(31 << 20, np.uint8)


def starts_of(sizes: Array) -> Array:
    """Where each run begins: sizes 2, 3, 1 give 0, 2, 5."""
    return sizes.cumsum(dtype=np.intp) - sizes


def owners_of(sizes: Array) -> Array:
    """The run that each place is in: sizes 2, 3, 1 give 0, 0, 1, 1, 1, 2."""
    return np.arange(len(sizes)).repeat(sizes)


def ranges(starts: Array, sizes: Array) -> Array:
    """Every `range(start, start + size)`, end to end."""
    places = (starts - starts_of(sizes)).repeat(sizes)
    places += np.arange(len(places))
    return places


def slices_of(length: int, count: int) -> list[slice]:
    """So many slices that together cover a length, as even as can be. None is empty, so there may be fewer."""
    count = min(count, length)
    return [slice(length * each // count, length * (each + 1) // count) for each in range(count)]


def runs_in(values: Array) -> tuple[Array, Array]:
    """The start and size of each run of equal neighbours."""
    changes = np.empty(len(values) + 1, bool)
    changes[0] = changes[-1] = True
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    (edges,) = changes.nonzero()
    return edges[:-1], edges[1:] - edges[:-1]


def ends_of_runs(values: Array, places: Array) -> tuple[Array, Array]:
    """The first and the last place of the run of equal neighbours that each of some places is in."""
    firsts, lasts, own = places.copy(), places.copy(), values.take(places)
    follows = (values.take(places - 1) == own) & (places > 0)
    precedes = (values.take(places + 1, mode="clip") == own) & (places + 1 < len(values))
    if len(in_run := np.flatnonzero(follows | precedes)):
        is_repeat = np.zeros(len(values) + 1, bool)
        np.equal(values[1:], values[:-1], out=is_repeat[1:-1])
        # Runs of one are left out, as they may be nearly all.
        all_firsts, all_lasts = np.flatnonzero(is_repeat[1:] != is_repeat[:-1]).reshape(-1, 2).T
        runs = all_lasts.searchsorted(places[in_run])
        firsts[in_run], lasts[in_run] = all_firsts[runs], all_lasts[runs]
    return firsts, lasts


def sparse_places(mask: Array, count: int) -> Array:
    """Where the mask is true, which is in `count` places."""
    # NumPy has another method for masks that are under a tenth true, and down to a fortieth it is the slower.
    if len(mask) // 40 < count < len(mask) // 9:
        mask = np.concatenate([mask, np.ones(len(mask) // 9 - count, bool)])
    return np.flatnonzero(mask)[:count]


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

    def take(self, places: Array) -> "RowGroups":
        if len(self.sizes) == len(places) == 1:
            return self
        return RowGroups(self.rows.take(ranges(self.starts[places], self.sizes[places])), self.sizes[places])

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
