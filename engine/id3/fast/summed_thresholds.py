"""The best threshold of each numeric column, under any target and rules. A "run" is one column at one node."""

from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.data.packing import Pack
from engine.id3.fast.batch import OWN_BRANCH, Batch, BestSplits
from engine.id3.fast.best_cuts import Wanted
from engine.id3.fast.quantity_leaders import winning_cuts
from engine.id3.fast.running_sums import SortedRows
from engine.id3.fast.stretches import Stretches
from engine.id3.measures import SQUARED_SPREAD
from engine.id3.scores import TOLERANCE


def summed_thresholds(batch: Batch, pack: Pack, cells: Array) -> BestSplits:
    ordered, places = _sorted_cells(batch, pack, cells)
    classes = (
        pack.class_in(ordered.astype(np.uint16)) if pack.class_bits else np.broadcast_to(np.uint8(0), ordered.shape)
    )
    is_missing = pack.is_missing(ordered) if pack.has_missing else None
    ranks = ordered >> pack.class_bits if pack.class_bits else ordered
    fits = _thresholds_to_try(batch, ranks, places, classes, is_missing)
    rows, must_join = SortedRows(batch, places, classes, fits, None), np.zeros(len(ordered) * batch.node_count, bool)
    if is_missing is not None:
        lines, absent = np.nonzero(is_missing)
        runs, their_places = lines * batch.node_count + batch.groups.owners[absent], places[lines, absent]
        rows = replace(rows, missing=batch.add_up(classes[lines, absent], their_places, runs, len(must_join)))
        counts = np.bincount(runs, batch.repeats[their_places], len(must_join))
        must_join = (counts > 0) & (batch.rules.join_missing | (counts < batch.rules.min_leaf))

    best = BestSplits.none((len(ordered), batch.node_count))
    if must_join.any():
        remaining, size_terms, sides = _on_the_better_side(
            rows, must_join.reshape(best.low.shape)[:, batch.groups.owners]
        )
        cuts = batch.best_cuts(remaining)
        best.missing_side.put(cuts.runs, sides.take(cuts.places))
    elif _suits_leaders(batch, pack):
        cuts = winning_cuts(batch, places, fits)
    else:
        remaining, size_terms = rows.remaining()
        cuts = batch.best_cuts(remaining)
    best.set_cuts(cuts, pack, ordered)
    if batch.rules.measure.is_ratio:
        best.size_terms.put(cuts.runs, size_terms.take(cuts.places))
    return best


def _suits_leaders(batch: Batch, pack: Pack) -> bool:
    rows_are_alike = batch.target.weights is None and not pack.has_missing
    return rows_are_alike and batch.impurity is SQUARED_SPREAD and batch.wanted is not Wanted.EVERY_COLUMN


def _thresholds_to_try(batch: Batch, ranks: Array, places: Array, classes: Array, is_missing: Array | None) -> Array:
    """Whether a threshold fits after each row, and may be the best."""
    groups, fits = batch.groups, np.zeros(ranks.shape, bool)
    np.not_equal(ranks.ravel()[1:], ranks.ravel()[:-1], out=fits.ravel()[:-1])
    fits[:, groups.starts + groups.sizes - 1] = False
    if is_missing is not None:
        fits[:, :-1] &= ~is_missing[:, 1:]
    if batch.rules.min_leaf > 1:
        # No limit is higher than this, so larger repeats need not be told apart.
        repeats = batch.repeats.clip(max=batch.rules.min_leaf).astype(np.int64).take(places)
        if is_missing is not None:
            repeats[is_missing] = 0
        so_far = np.cumsum(repeats, axis=1)
        before, through = (so_far - repeats)[:, groups.starts], so_far[:, groups.starts + groups.sizes - 1]
        fits &= so_far >= np.repeat(before + batch.rules.min_leaf, groups.sizes, axis=1)
        fits &= so_far <= np.repeat(through - batch.rules.min_leaf, groups.sizes, axis=1)
    if batch.class_count > 1:
        # Moving a threshold along rows of one class, the score is highest at one end (Fayyad and Irani).
        is_inside = fits[:, :-2] & fits[:, 2:] & (classes[:, 1:-1] == classes[:, 2:])
        fits[:, 1:-1] &= ~is_inside
    return fits


def _on_the_better_side(rows: SortedRows, must_join: Array) -> tuple[Array, Array, Array]:
    """As `SortedRows.remaining`, and the side for the missing cells at each threshold."""
    on_left, on_right = (replace(rows, missing_side=side).remaining() for side in (0, 1))
    # With no missing cells in a run, any side gives what a branch of their own would.
    alone = on_left if rows.batch.rules.join_missing else rows.remaining()
    tolerance = TOLERANCE * rows.batch.weights[rows.batch.groups.owners]
    sides = np.where(must_join, on_right[0] < on_left[0] - tolerance, OWN_BRANCH)
    remaining, size_terms = (np.choose(sides, options) for options in zip(on_left, on_right, alone, strict=True))
    return remaining, size_terms, sides


def _sorted_cells(batch: Batch, pack: Pack, cells: Array) -> tuple[Array, Array]:
    """The cells of each column in order, and the place of the row that each came from.

    A key is its node's mark, plus the cell, shifted up to leave just enough bits for a place in that node.
    """
    groups, stretches = batch.groups, Stretches(batch.groups, len(cells))
    bits = np.ceil(np.log2(groups.sizes)).astype(np.intp)
    marks = stretches.node_marks(pack.cell_bits, rooms=1 << bits)
    place_bits, starts = (
        bits.astype(marks.dtype).repeat(groups.sizes),
        groups.starts.astype(marks.dtype).repeat(groups.sizes),
    )
    keys = np.left_shift(cells, place_bits, dtype=marks.dtype, casting="unsafe")
    keys += marks + (np.arange(len(marks), dtype=marks.dtype) - starts)
    stretches.sort(keys)
    keys -= marks
    places = keys & ((1 << place_bits) - 1)
    places += starts
    keys >>= place_bits
    return keys, places.astype(np.intp, copy=False)
