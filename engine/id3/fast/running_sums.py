"""The disorder left by every threshold, for weights and for quantities.

Sort the rows by node and number, gather their amounts, and take running sums: those are the sums to
the left of each threshold. Arrays have a line for each column, and a "run" is one column at one node.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from engine.arrays import Array
from engine.data.target import Classes
from engine.id3.fast.batch import OWN_BRANCH, Batch
from engine.id3.fast.disorder import disorder, n_log_n
from engine.id3.measures import SQUARED_SPREAD

# So many running sums are held at once, however many rows and classes there are.
_SUMS_AT_ONCE = 1 << 20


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
    missing_side: int = OWN_BRANCH

    def remaining(self) -> tuple[Array, Array]:
        """For a threshold after each row: the disorder of the branches and, for the gain ratio, their size terms."""
        batch = self.batch
        remaining, size_terms = np.empty(self.places.shape), np.empty(self.places.shape)
        # Few thresholds of classes fit, and most of a quantity do: write to the fewer.
        if isinstance(batch.target, Classes):
            remaining.fill(np.inf)
        for some, running in self._running_sums():
            if isinstance(batch.target, Classes):
                self._score_classes(some, running, remaining[:, some], size_terms[:, some])
            elif batch.impurity is SQUARED_SPREAD and self.missing is None:
                self._score_variance(some, running, remaining[:, some])
            else:
                branches = self._branches(np.array(np.broadcast_arrays(*running), float), self._runs(some))
                remaining[:, some] = self._disorder(branches)
        if not isinstance(batch.target, Classes):
            remaining.reshape(-1)[np.flatnonzero(~self.fits)] = np.inf
        return remaining, size_terms

    def _score_classes(self, some: slice, running: list[Array], remaining: Array, size_terms: Array) -> None:
        """Few of the thresholds fit, and logarithms are dear, so those are picked out."""
        cuts = np.flatnonzero(self.fits[:, some])
        runs, left = self._runs(some).take(cuts), np.empty((len(running), len(cuts)))
        for line, sums in zip(left, running, strict=True):
            line[:] = sums.take(cuts)
        branches = self._branches(left, runs)
        _put(remaining, cuts, self._disorder(branches))
        if self.batch.rules.measure.is_ratio:
            _put(size_terms, cuts, np.sum([n_log_n(sums.sum(0)) for sums in branches], axis=0))

    def _score_variance(self, some: slice, running: list[Array], remaining: Array) -> None:
        """The common case, in half the time: about the node's mean, the right side's Σw·y is minus the left's."""
        # The disorder is −(Σw·y)² × whole / (left × right). It is worked in place, to stay in the cache.
        whole, left = self.batch.weights.take(self.batch.groups.owners[some]), running[0].astype(float)
        divisor = left - whole
        divisor *= left
        np.copyto(remaining, running[1])
        remaining *= remaining
        # The last row of a node has no weight to its right, and no threshold fits there.
        with np.errstate(divide="ignore", invalid="ignore"):
            remaining *= np.divide(whole, divisor, out=divisor)

    def _branches(self, left: Array, runs: Array) -> list[Array]:
        right = self._present.take(runs, axis=1)
        right -= left
        branches = [left, right]
        if self.missing is not None and self.missing_side == OWN_BRANCH:
            branches.append(self.missing.take(runs, axis=1))
        elif self.missing is not None:
            branches[self.missing_side] += self.missing.take(runs, axis=1)
        return branches

    def _disorder(self, branches: list[Array]) -> Array:
        return reduce(np.add, (disorder(sums, self.batch.impurity) for sums in branches))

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
                if own_totals[ended].any():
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


def _put(lines: Array, places: Array, values: Array) -> None:
    """As `ndarray.put`, but quicker where the lines lie end to end."""
    (lines.reshape(-1) if lines.flags.c_contiguous else lines.flat)[places] = values
