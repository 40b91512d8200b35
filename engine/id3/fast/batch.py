"""Nodes that are searched together, and what a search finds for them."""

from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array, RowGroups, cross_count, owners_of, runs_in, starts_of
from engine.data.packing import Pack
from engine.data.target import MEAN, Classes, Target
from engine.id3.fast.disorder import weight_in
from engine.id3.measures import SPREAD, Impurity
from engine.id3.rules import Rules
from engine.id3.scores import TOLERANCE, deviation

# A float holds whole numbers exactly up to 2**53.
_WEIGHT_BITS = 51
# Below these, the call costs more than a shorter sort saves.
_CELLS_IN_A_SORT, _SHORTEST_SORT = 2_560, 128
# After the two sides of a split.
OWN_BRANCH = 2


class BestCuts(NamedTuple):
    """The runs that can be cut, a run being one column at one node."""

    runs: Array
    # Each is best cut after this place in the sorted keys, all lines end to end; and leaves this disorder.
    places: Array
    remaining: Array

    @staticmethod
    def first_of_each(runs: Array, places: Array, remaining: Array) -> "BestCuts":
        """Of cuts that are in the order of their places, and that tie within each run."""
        firsts, _ = runs_in(runs)
        return BestCuts(runs[firsts], places[firsts], remaining[firsts])


@dataclass(eq=False)
class BestSplits:
    """The best split of each column (axis 0) at each node (axis 1)."""

    # The disorder of the branches together; infinite where the column separates nothing.
    remaining: Array
    size_terms: Array
    # The ranks on either side of a threshold; or, in `low`, the category of a yes/no question.
    low: Array
    high: Array
    # The side that missing cells join, or OWN_BRANCH.
    missing_side: Array
    # For categories: log₂ of the number of splits that were on offer.
    choice_bits: Array
    # For groups: arrays of column, node, category and side.
    members: list[Array] = field(default_factory=list)

    @staticmethod
    def none(shape: tuple[int, int]) -> "BestSplits":
        low, high, own = np.zeros(shape, np.int32), np.zeros(shape, np.int32), np.full(shape, OWN_BRANCH, np.int8)
        return BestSplits(np.full(shape, np.inf), np.zeros(shape), low, high, own, np.zeros(shape, np.float32))

    def set_cuts(self, cuts: BestCuts, pack: Pack, keys: Array) -> None:
        self.remaining.put(cuts.runs, cuts.remaining)
        self.low.put(cuts.runs, pack.code_in(keys.take(cuts.places)))
        self.high.put(cuts.runs, pack.code_in(keys.take(cuts.places + 1)))

    def take_in(self, part: "BestSplits", columns: Array, nodes: slice) -> None:
        for name in ("remaining", "size_terms", "low", "high", "missing_side", "choice_bits"):
            getattr(self, name)[columns, nodes] = getattr(part, name)
        for column, node, code, side in part.members:
            self.members.append(np.array([columns[column], node + nodes.start, code, side]))


@dataclass(frozen=True, eq=False)
class Batch:
    groups: RowGroups
    statistics: Array
    target: Target
    rules: Rules
    # Whether a column that cannot win at a node may be passed over there.
    only_winners: bool = False

    @property
    def impurity(self) -> Impurity:
        return self.rules.measure.impurity

    @property
    def node_count(self) -> int:
        return len(self.statistics)

    @property
    def class_count(self) -> int:
        """All the rows of a quantity are of one class."""
        return len(self.target.attribute.labels) or 1

    @property
    def only_counts(self) -> bool:
        return self.target.only_counts

    @cached_property
    def classes(self) -> Array:
        rows = self.groups.rows
        return self.target.values.take(rows) if isinstance(self.target, Classes) else np.zeros(len(rows), np.uint8)

    @cached_property
    def amounts(self) -> list[Array]:
        """What each row adds to the sums of its class: its weight w and, for a quantity, w·y and w·y².

        They are scaled and rounded to whole numbers, so that they add up exactly in any order, and two
        columns that part the rows alike tie. y is in standard deviations from the mean of its node.
        """
        rows, sizes, starts = self.groups.rows, self.groups.sizes, self.groups.starts
        if self.only_counts:
            return [np.ones(len(rows))]
        _, bits = np.frexp(self.target.weight(self.statistics))
        weights = np.repeat(np.ldexp(1.0, _WEIGHT_BITS - bits), sizes)
        if self.target.weights:
            weights = np.rint(weights * self.target.weights.values.take(rows)).clip(min=1)
        if isinstance(self.target, Classes):
            return [weights]
        y = self.target.values.take(rows) - np.repeat(self.statistics[:, MEAN], sizes)
        spread = deviation(self.statistics)
        if (abs(self.statistics[:, MEAN]) > 100 * spread).any():
            # A mean that is far from 0 is itself rounded: take off what that leaves.
            y -= np.repeat(np.add.reduceat(weights * y, starts) / np.add.reduceat(weights, starts), sizes)
        y /= np.repeat(np.where(spread > 0, spread, 1), sizes)
        totals = np.rint(weights * y)
        if self.impurity is SPREAD:
            return [weights, totals, np.rint(weights * y * y)]
        # Each node's Σw·y is now 0 but for rounding, and the search for a threshold needs it to be exactly 0.
        totals[starts] -= np.add.reduceat(totals, starts)
        return [weights, totals]

    @cached_property
    def whole_amounts(self) -> list[Array]:
        """As integers, whose running sums are ten times as quick."""
        return [amounts.astype(np.int64) for amounts in self.amounts]

    @cached_property
    def sums(self) -> Array:
        """Of each node (axis 1), as `disorder` takes them."""
        if self.only_counts:
            return np.ascontiguousarray(self.statistics.T, np.intp)
        if self.class_count == 1:
            return np.array([np.add.reduceat(amounts, self.groups.starts) for amounts in self.amounts])
        return self.add_up(self.classes, slice(None), self.groups.owners, self.node_count)

    @cached_property
    def weights(self) -> Array:
        """Of each node, in the units of the sums."""
        return weight_in(self.sums, self.impurity)

    @cached_property
    def repeats(self) -> Array:
        """How many rows each row counts as, towards the fewest in a leaf."""
        weights = self.target.weights_of(self.groups.rows) if self.target.has_counts else None
        return np.ones(len(self.groups.rows)) if weights is None else weights

    def sort(self, keys: Array) -> None:
        """Each line, in place. The nodes are in order already, and short stretches are quicker to sort."""
        starts, length = self.groups.starts, keys.shape[1]
        stretch = max(_CELLS_IN_A_SORT // len(keys), _SHORTEST_SORT)
        edges = starts[runs_in(starts // stretch)[0]]
        for start, end in pairwise([*edges.tolist(), length]):
            keys[:, start:end].sort(axis=1)

    def best_cuts(self, remaining: Array) -> BestCuts:
        return first_best_cuts(remaining, self.groups.sizes, TOLERANCE * self.weights, only_winners=self.only_winners)

    def add_up(self, classes: Array, places: Array | slice, slots: Array, slot_count: int) -> Array:
        """The sums of each slot, given the class and the slot of the rows at some places."""
        return np.concatenate(
            [cross_count(classes, slots, self.class_count, slot_count, amounts[places]) for amounts in self.amounts]
        )

    def keys(self, pack: Pack, cells: Array, smallest: type[np.integer[Any]], first_classes: Array | int = 0) -> Array:
        """For each column and row of `cells`: the node, the code and the class in one integer.

        A row's class is XORed with the node's entry in `first_classes`, so that class becomes number 0 there.
        """
        key_type = smallest if self.node_count << pack.cell_bits <= 1 << 32 else np.int64
        marks = (np.arange(self.node_count) << pack.cell_bits | first_classes).astype(key_type)
        # The node's bits are all 0 in a cell, so the same XOR puts the node in.
        return np.bitwise_xor(cells, marks.repeat(self.groups.sizes), dtype=key_type, casting="unsafe")


def first_of_least(remaining: Array, starts: Array, weights: Array) -> tuple[Array, Array]:
    """For each run of options, from `starts`: the least disorder, and the first option that ties with it."""
    least = np.minimum.reduceat(remaining, starts)
    bar = np.repeat(least + TOLERANCE * weights, np.diff(starts, append=len(remaining)))
    tied = np.flatnonzero(remaining <= bar)
    return least, tied[np.searchsorted(tied, starts)]


def first_best_cuts(remaining: Array, sizes: Array, tolerances: Array, *, only_winners: bool) -> BestCuts:
    """Given the disorder after each row of each line, on which the nodes have these sizes."""
    best = best_places(remaining[np.newaxis], sizes, tolerances, only_winners=only_winners)
    lines, places = np.divmod(best, remaining.shape[1])
    return BestCuts.first_of_each(lines * len(sizes) + owners_of(sizes)[places], best, remaining.take(best))


def best_places(remaining: Array, sizes: Array, tolerances: Array, *, only_winners: bool) -> Array:
    """The flat places of the options that tie for the least disorder of their line at their node.

    The axes are the option, the line and the place, and each node has so many places.
    With `only_winners`, a line has none at a node where another line does better.
    """
    lowest = reduce(np.minimum, remaining)
    least = np.minimum.reduceat(lowest.min(0, keepdims=True) if only_winners else lowest, starts_of(sizes), axis=1)
    bar = np.where(least < np.inf, least + tolerances, -np.inf)
    return np.flatnonzero(remaining <= (bar.repeat(sizes, axis=1) if len(sizes) > 1 else bar))
