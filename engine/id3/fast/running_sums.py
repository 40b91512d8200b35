"""The best threshold of each numeric column, for weights and for quantities.

Sort the rows by node and number, gather their amounts, and take running sums: those are the sums to
the left of each threshold. Arrays have a line for each column, and a "run" is one column at one node.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.data.packing import Pack
from engine.data.target import Classes
from engine.id3.fast.batch import Batch, BestSplits
from engine.id3.fast.disorder import disorder, n_log_n
from engine.id3.measures import SQUARED_SPREAD

# So many running sums are held at once, however many rows and classes there are.
_SUMS_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class SortedRows:
    """On each line, the batch's rows by node and number."""

    batch: Batch
    # The place of each row in the batch, and its class.
    places: Array
    classes: Array
    # Whether a threshold is to be tried after each row.
    fits: Array
    # The sums of each run's rows that have no number; None if there are no such rows.
    missing: Array | None

    def remaining(self) -> tuple[Array, Array]:
        """For a threshold after each row: the disorder of the branches and, for the gain ratio, their size terms."""
        batch = self.batch
        remaining, size_terms = np.empty(self.places.shape), np.empty(self.places.shape)
        for some, running in self._running_sums():
            if isinstance(batch.target, Classes):
                self._score_classes(some, running, remaining[:, some], size_terms[:, some])
            elif batch.impurity is SQUARED_SPREAD and self.missing is None:
                self._score_variance(some, running, remaining[:, some])
            else:
                runs, left = self._runs(some), [sums.astype(float) for sums in running]
                right = [whole.take(runs) - sums for whole, sums in zip(self._present, left, strict=True)]
                remaining[:, some] = self._of_branches(left, right, runs)
        np.putmask(remaining, ~self.fits, np.inf)
        return remaining, size_terms

    def _score_classes(self, some: slice, running: list[Array], remaining: Array, size_terms: Array) -> None:
        """Few of the thresholds fit, and logarithms are dear, so those are picked out."""
        cuts = np.flatnonzero(self.fits[:, some])
        runs, left = self._runs(some).take(cuts), np.empty((len(running), len(cuts)))
        for line, sums in zip(left, running, strict=True):
            line[:] = sums.take(cuts)
        right = self._present.take(runs, axis=1)
        right -= left
        _put(remaining, cuts, self._of_branches(left, right, runs))
        if self.batch.rules.measure.is_ratio:
            missing = 0 if self.missing is None else n_log_n(self.missing.sum(0)).take(runs)
            _put(size_terms, cuts, n_log_n(left.sum(0)) + n_log_n(right.sum(0)) + missing)

    def _score_variance(self, some: slice, running: list[Array], remaining: Array) -> None:
        """The common case, in half the time: about the node's mean, the right side's Σw·y is minus the left's."""
        # The disorder is −(Σw·y)² × whole / (left × right). It is worked in place, to stay in the cache.
        whole, left = self.batch.weights.take(self.batch.groups.owners[some]), running[0].astype(float)
        divisor = left - whole
        divisor *= left
        np.copyto(remaining, running[1])
        remaining *= remaining
        remaining *= whole
        # The last row of a node has no weight to its right, and no threshold fits there.
        with np.errstate(divide="ignore", invalid="ignore"):
            remaining /= divisor

    def _of_branches(self, left: Any, right: Any, runs: Array) -> Array:
        found = disorder(left, self.batch.impurity) + disorder(right, self.batch.impurity)
        return found if self.missing is None else found + disorder(self.missing, self.batch.impurity).take(runs)

    @cached_property
    def _present(self) -> Array:
        """The sums of each run's rows that have a number."""
        totals = np.tile(self.batch.sums, len(self.places)).astype(float)
        return totals if self.missing is None else totals - self.missing

    def _runs(self, some: slice) -> Array:
        return self.batch.groups.owners[some] + self.batch.node_count * np.arange(len(self.places))[:, np.newaxis]

    def _running_sums(self) -> Iterator[tuple[slice, list[Array]]]:
        """Some of the rows at a time: each of the sums of their run, up to and including them."""
        batch, (lines, length) = self.batch, self.places.shape
        totals, later_starts = batch.sums.astype(np.int64), batch.groups.starts[1:]
        step = max(_SUMS_AT_ONCE // (lines * len(totals)), 512)
        carried: list[Array | int] = [0] * len(totals)
        for start in range(0, length, step):
            some = slice(start, start + step)
            ended = slice(*np.searchsorted(later_starts, [some.start, some.stop]))
            running = self._amounts(some)
            for sums, own_totals, so_far in zip(running, totals, carried, strict=True):
                # Taking a node's total away at the start of the next makes the sums begin afresh there.
                sums[:, later_starts[ended] - start] -= own_totals[ended]
                sums[:, 0] += so_far
                np.cumsum(sums, axis=1, out=sums)
            carried = [sums[:, -1] for sums in running]
            yield some, running

    def _amounts(self, some: slice) -> list[Array]:
        batch, places = self.batch, self.places[:, some]
        if isinstance(batch.target, Classes):
            weights, classes = batch.whole_amounts[0].take(places), self.classes[:, some]
            return [weights * (classes == each) for each in range(batch.class_count)]
        weights, *others = batch.whole_amounts
        # With no weights, a node's rows all weigh the same, and one line serves for every column.
        first = weights.take(places, mode="wrap") if batch.target.weights else weights[np.newaxis, some].copy()
        return [first, *(amounts.take(places, mode="wrap") for amounts in others)]


def summed_thresholds(batch: Batch, pack: Pack, cells: Array) -> BestSplits:
    keys, places = _sorted_keys(batch, pack, cells)
    classes = pack.class_in(keys.astype(np.uint16)) if pack.class_bits else np.broadcast_to(np.uint8(0), keys.shape)
    ranks = keys >> pack.class_bits if pack.class_bits else keys
    fits, missing = np.zeros(keys.shape, bool), None
    np.not_equal(ranks.ravel()[1:], ranks.ravel()[:-1], out=fits.ravel()[:-1])
    fits[:, batch.groups.starts + batch.groups.sizes - 1] = False
    if pack.has_missing:
        is_missing = pack.is_missing(keys)
        fits[:, :-1] &= ~is_missing[:, 1:]
        lines, absent = np.nonzero(is_missing)
        runs = lines * batch.node_count + batch.groups.owners[absent]
        missing = batch.add_up(classes[lines, absent], places[lines, absent], runs, len(keys) * batch.node_count)
    if batch.class_count > 1:
        # Moving a threshold along rows of one class, the score is highest at one end (Fayyad and Irani).
        is_inside = fits[:, :-2] & fits[:, 2:] & (classes[:, 1:-1] == classes[:, 2:])
        fits[:, 1:-1] &= ~is_inside

    remaining, size_terms = SortedRows(batch, places, classes, fits, missing).remaining()
    runs, cuts = batch.best_cuts(remaining)
    best = BestSplits.none((len(keys), batch.node_count))
    best.set_cuts(runs, remaining.take(cuts), pack, keys, cuts)
    if batch.rules.measure.is_ratio:
        best.size_terms.put(runs, size_terms.take(cuts))
    return best


def _sorted_keys(batch: Batch, pack: Pack, cells: Array) -> tuple[Array, Array]:
    """The keys of each column in order, and the place of the row that each came from."""
    row_count = cells.shape[1]
    place_bits = row_count.bit_length()
    keys = cells.astype(np.int64)
    keys <<= place_bits
    keys |= (batch.groups.owners << (pack.cell_bits + place_bits)) | np.arange(row_count)
    keys.sort(axis=1)
    places = keys & ((1 << place_bits) - 1)
    keys >>= place_bits
    return keys, places


def _put(lines: Array, places: Array, values: Array) -> None:
    """As `ndarray.put`, but quicker where the lines lie end to end."""
    (lines.reshape(-1) if lines.flags.c_contiguous else lines.flat)[places] = values
