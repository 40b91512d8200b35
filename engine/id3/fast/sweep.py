"""The disorder left by every threshold, in one pass over rows in the order of their numbers.

Moving the threshold past a row moves that row from the right branch to the left. The change
depends only on how many rows of its class came before it and how many come after, so the pass
costs the same for fifty classes as for two.

The arrays hold one line for each column, and on each line the nodes lie end to end.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from engine.arrays import Array, owners_of, ranges, starts_of
from engine.id3.fast.disorder import n_log_n_table
from engine.id3.measures import ENTROPY, ERROR, GINI_INDEX, Impurity


class Sweep(ABC):
    """Prepared for nodes with these class counts, and then run on any number of columns."""

    def __init__(self, counts: Array) -> None:
        self.counts = counts
        self.sizes = counts.sum(1)
        self.starts = starts_of(self.sizes)
        self.ends = self.starts + self.sizes - 1
        # With a threshold just after each place: the rows to its left and to its right.
        self.left = ranges(np.ones_like(self.sizes), self.sizes)
        self.right = np.repeat(self.sizes, self.sizes) - self.left

    @abstractmethod
    def disorder(self, classes: Array) -> Array:
        """The disorder of both branches together, for a threshold after each place."""

    def _place_in_class_list(self, classes: Array) -> Array:
        listed, places = np.empty(classes.shape, np.intp), np.arange(classes.shape[1])
        narrow = classes.astype(np.min_scalar_type(self.counts.shape[1]))
        for line, order in zip(listed, np.argsort(narrow, axis=1, kind="stable"), strict=True):
            line[order] = places
        return listed

    @cached_property
    def _before(self) -> Array:
        """For rows listed by class, then node, then number: how many classmates come before each."""
        by_class = self.counts.T.ravel()
        return ranges(np.zeros_like(by_class), by_class)

    @cached_property
    def _after(self) -> Array:
        by_class = self.counts.T.ravel()
        return np.repeat(by_class - 1, by_class) - self._before


class _Entropy(Sweep):
    def disorder(self, classes: Array) -> Array:
        listed = self._place_in_class_list(classes)
        changes, size_terms, unit = self._entropy_terms
        terms = changes.take(listed)
        np.cumsum(terms, axis=1, out=terms)
        return np.subtract(size_terms, terms, out=terms) * unit

    @cached_property
    def _entropy_terms(self) -> tuple[Array, Array, float]:
        table, unit = _fixed_point_table(int(self.sizes.max()).bit_length())
        step = _fixed_point_steps(int(self.sizes.max()).bit_length())
        changes = step.take(self._before) - step.take(self._after)
        size_terms = table.take(self.left) + table.take(self.right)
        size_terms -= np.repeat(table.take(self.counts).sum(1), self.sizes)
        return changes, size_terms, unit


class _Gini(Sweep):
    def disorder(self, classes: Array) -> Array:
        listed = self._place_in_class_list(classes)
        squares = np.square(self.counts, dtype=np.intp).sum(1)
        through = np.repeat(np.cumsum(squares), self.sizes)
        left = np.cumsum((2 * self._before + 1).take(listed), axis=1) - through + np.repeat(squares, self.sizes)
        right = through - np.cumsum((2 * self._after + 1).take(listed), axis=1)
        return self.left + self.right - left / self.left - right / np.maximum(self.right, 1)


class _Errors(Sweep):
    def disorder(self, classes: Array) -> Array:
        listed = self._place_in_class_list(classes)
        # Lifting each node above the one before it makes a running maximum start afresh there.
        lift = owners_of(self.sizes) * (int(self.sizes.max()) + 1)
        left = np.maximum.accumulate((self._before + 1).take(listed) + lift, axis=1) - lift
        backwards = ((self._after + 1).take(listed) - lift)[:, ::-1]
        right = np.roll(np.maximum.accumulate(backwards, axis=1)[:, ::-1] + lift, -1, axis=1)
        return (self.left + self.right - left - right).astype(float)


def sweep_for(impurity: Impurity, counts: Array) -> Sweep:
    sweeps: dict[Impurity, Callable[[Array], Sweep]] = {ENTROPY: _Entropy, GINI_INDEX: _Gini, ERROR: _Errors}
    return sweeps[impurity](counts)


@cache
def _fixed_point_table(bits: int) -> tuple[Array, float]:
    """n·log2 n as integers, with their unit. A running sum of floats would drift past a tie."""
    unit = 2.0 ** (bits + bits.bit_length() - 62)
    return np.round(n_log_n_table(bits) / unit).astype(np.int64), unit


@cache
def _fixed_point_steps(bits: int) -> Array:
    return np.diff(_fixed_point_table(bits)[0])
