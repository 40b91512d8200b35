"""The best threshold of each numeric column, at many nodes at once, for unweighted classes."""

import numpy as np

from engine.arrays import Array, RowGroups, cross_count
from engine.data.packing import Pack
from engine.id3.fast.batch import Batch, BestSplits, first_best_cuts
from engine.id3.fast.bounds import lowest_best_places
from engine.id3.fast.disorder import disorder, n_log_n
from engine.id3.fast.sweep import Sweep, sweep_for


def counted_thresholds(batch: Batch, pack: Pack, cells: Array) -> BestSplits:
    keys = batch.keys(pack, cells, smallest=np.uint32)
    boundaries = None if pack.has_missing else batch.boundaries
    if boundaries:
        keys ^= boundaries.is_first_class_rare
    keys.sort(axis=1)
    if pack.has_missing:
        return _with_missing(batch, pack, keys)
    if boundaries:
        remaining, passed = boundaries.disorder(keys)
        runs, best_ones = first_best_cuts(remaining, boundaries.groups, batch.weights, only_winners=batch.only_winners)
        least, cuts = remaining.take(best_ones), runs // batch.node_count * keys.shape[1] + passed.take(best_ones) - 1
    elif batch.statistics.shape == (1, 2):
        least, places = lowest_best_places(keys, batch.sums[:, 0], batch.impurity)
        runs = np.flatnonzero(least < np.inf)
        least, cuts = least[runs], runs * keys.shape[1] + places[runs]
    else:
        remaining = _remaining(batch.sweep, keys, pack)
        runs, cuts = batch.best_cuts(remaining)
        least = remaining.take(cuts)
    best = BestSplits.none((len(keys), batch.node_count))
    best.set_cuts(runs, least, pack, keys, cuts)
    if batch.rules.measure.is_ratio:
        nodes = runs % batch.node_count
        left = cuts % keys.shape[1] - batch.groups.starts[nodes] + 1
        best.size_terms.put(runs, n_log_n(left) + n_log_n(batch.groups.sizes[nodes] - left))
    return best


def _with_missing(batch: Batch, pack: Pack, keys: Array) -> BestSplits:
    """Which rows have a number differs by column, so each column at each node is swept as a node of its own."""
    columns, nodes = shape = len(keys), batch.node_count
    is_missing = pack.is_missing(keys)
    absent = keys.ravel().compress(is_missing.ravel()).astype(np.intp)
    runs = (absent >> pack.cell_bits) + np.repeat(np.arange(columns) * nodes, np.count_nonzero(is_missing, axis=1))
    missing = cross_count(runs, pack.class_in(absent), columns * nodes, batch.class_count)
    present = np.tile(batch.statistics, (columns, 1)) - missing
    filled = np.flatnonzero(present.any(1))
    best = BestSplits.none(shape)
    if len(filled):
        sweep, missing = sweep_for(batch.impurity, present[filled]), missing[filled]
        line = keys.ravel().compress(~is_missing.ravel())[np.newaxis]
        remaining, weights = _remaining(sweep, line, pack), sweep.sizes + missing.sum(1)
        found, cuts = first_best_cuts(remaining, RowGroups(line[0], sweep.sizes), weights, only_winners=False)
        best.set_cuts(
            filled[found], remaining.take(cuts) + disorder(missing[found].T, batch.impurity), pack, line, cuts
        )
        sizes = np.array([sweep.left[cuts], sweep.right[cuts], missing[found].sum(1)])
        best.size_terms.put(filled[found], n_log_n(sizes).sum(0))
    return best


def _remaining(sweep: Sweep, keys: Array, pack: Pack) -> Array:
    remaining = sweep.disorder(pack.class_in(keys))
    # No threshold fits between equal numbers, or after the last row.
    flat = keys.ravel()
    differ_only_in_class = (flat[1:] ^ flat[:-1]) < (1 << pack.class_bits)
    np.putmask(remaining.ravel()[:-1], differ_only_in_class, np.inf)
    remaining[:, sweep.ends] = np.inf
    return remaining
