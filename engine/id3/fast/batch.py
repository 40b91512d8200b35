"""Nodes that are searched together, and what a search finds for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array, RowGroups, cross_count
from engine.data.packing import Pack
from engine.data.target import MEAN, Classes, Target
from engine.id3.fast.best_cuts import BestCuts, Wanted, first_best_cuts
from engine.id3.fast.disorder import weight_in
from engine.id3.measures import SPREAD, Impurity
from engine.id3.rules import Rules
from engine.id3.scores import TOLERANCE, deviation

# A float holds whole numbers exactly up to 2**53.
_WEIGHT_BITS = 51
# After the two sides of a split.
OWN_BRANCH = 2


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

    def take_in(self, part: "BestSplits", columns: Array, nodes: Array) -> None:
        # Nodes are usually neighbours, and then are quicker to copy.
        are_neighbours = nodes[-1] - nodes[0] + 1 == len(nodes)
        places = (columns, slice(nodes[0], nodes[-1] + 1)) if are_neighbours else np.ix_(columns, nodes)
        for name in ("remaining", "size_terms", "low", "high", "missing_side", "choice_bits"):
            getattr(self, name)[places] = getattr(part, name)
        for column, node, code, side in part.members:
            self.members.append(np.array([columns[column], nodes[node], code, side]))


@dataclass(frozen=True, eq=False)
class Batch:
    groups: RowGroups
    statistics: Array
    target: Target
    rules: Rules
    wanted: Wanted = Wanted.EVERY_COLUMN
    # The places of its nodes among all that are being searched.
    nodes: Array = field(default_factory=lambda: np.zeros(1, np.intp))

    @staticmethod
    def joined(batches: Sequence["Batch"]) -> "Batch":
        if len(batches) == 1:
            return batches[0]
        return replace(
            batches[0],
            groups=RowGroups.joined([batch.groups for batch in batches]),
            statistics=np.concatenate([batch.statistics for batch in batches]),
            nodes=np.concatenate([batch.nodes for batch in batches]),
        )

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

    def best_cuts(self, remaining: Array) -> BestCuts:
        return first_best_cuts(remaining, self.groups.sizes, TOLERANCE * self.weights, self.wanted)

    def add_up(self, classes: Array, places: Array | slice, slots: Array, slot_count: int) -> Array:
        """The sums of each slot, given the class and the slot of the rows at some places."""
        return np.concatenate(
            [cross_count(classes, slots, self.class_count, slot_count, amounts[places]) for amounts in self.amounts]
        )

    def keys(self, pack: Pack, cells: Array, run_count: int, first_classes: Array | int = 0) -> Array:
        """For each column and row of `cells`: the node, the code and the class in one integer.

        The high bits have room to number so many runs.
        A row's class is XORed with the node's entry in `first_classes`, so that class becomes number 0 there.
        """
        key_type = np.uint32 if run_count << pack.cell_bits <= 1 << 32 else np.int64
        marks = (np.arange(self.node_count) << pack.cell_bits | first_classes).astype(key_type)
        # The node's bits are all 0 in a cell, so the same XOR puts the node in.
        return np.bitwise_xor(cells, marks.repeat(self.groups.sizes), dtype=key_type, casting="unsafe")
