"""The best threshold of each column that has few different numbers, from a table of their sums. Nothing is sorted."""

from functools import reduce

import numpy as np

from engine.arrays import Array
from engine.data.packing import Pack
from engine.id3.fast.batch import Batch, BestSplits
from engine.id3.fast.categories import sums_of_every_code
from engine.id3.fast.disorder import disorder, n_log_n, weight_in
from engine.id3.scores import TOLERANCE


def tallied_thresholds(batch: Batch, pack: Pack, cells: Array) -> BestSplits:
    """The axes are the sum, the rank, and the run: one column at one node."""
    impurity, shape = batch.impurity, (len(cells), batch.node_count)
    sums = sums_of_every_code(batch, pack, cells)
    has_rows = weight_in(sums[:, : 1 << int(pack.rank_bits.max())], impurity) > 0
    # A scale from 1 to 5 has room for eight ranks, and the empty ones at its top need no scores.
    rank_count = 1 + int(np.flatnonzero(has_rows.any(1)).max(initial=0))
    left, has_rows = np.ascontiguousarray(sums[:, :rank_count]), has_rows[:rank_count]
    for rank in range(1, rank_count):
        left[:, rank] += left[:, rank - 1]
    branches = [left, left[:, -1:] - left, *([sums[:, -1:]] if pack.has_missing else [])]
    remaining = reduce(np.add, (disorder(branch, impurity) for branch in branches))
    np.putmask(remaining, ~has_rows | (weight_in(branches[1], impurity) == 0), np.inf)

    least = remaining.min(0)
    low = (remaining <= least + np.tile(TOLERANCE * batch.weights, len(cells))).argmax(0)
    high = (has_rows & (np.arange(rank_count)[:, np.newaxis] > low)).argmax(0)
    best = BestSplits.none(shape)
    best.remaining.ravel()[:], best.low.ravel()[:], best.high.ravel()[:] = least, low, high
    if batch.rules.measure.is_ratio:
        size_terms = reduce(np.add, (n_log_n(weight_in(branch, impurity)) for branch in branches))
        best.size_terms.ravel()[:] = size_terms[low, np.arange(len(low))]
    return best
