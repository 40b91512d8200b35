"""The best threshold of each numeric column, at many nodes at once, for unweighted classes.

A "run" is one column at one node.
"""

from dataclasses import replace

import numpy as np

from engine.arrays import Array, cross_count
from engine.data.packing import Pack
from engine.id3.fast.batch import Batch, BestSplits
from engine.id3.fast.best_cuts import BestCuts, Wanted, first_best_cuts
from engine.id3.fast.boundaries import best_beside_rare_rows
from engine.id3.fast.bounds import best_within_bounds
from engine.id3.fast.disorder import disorder, n_log_n
from engine.id3.fast.sorted_keys import SortedKeys
from engine.id3.fast.stretches import Stretches
from engine.id3.fast.sweep import sweep_for
from engine.id3.measures import ENTROPY, ERROR, Impurity
from engine.id3.scores import TOLERANCE

_BOUNDED_ROWS = 10_000
# With more of the rows outside the commonest of several classes, scoring every threshold is as quick.
_RARE_SHARE = 0.3


def counted_thresholds(batch: Batch, pack: Pack, cells: Array) -> BestSplits:
    lines = _sorted_keys(batch, pack, cells)
    if pack.has_missing:
        return _with_missing(batch, pack, lines)
    found = _best_cuts(lines, batch.impurity, batch.wanted)
    best = BestSplits.none((len(cells), batch.node_count))
    best.set_cuts(found, pack, lines.keys)
    if batch.rules.measure.is_ratio:
        best.size_terms.put(found.runs, _size_terms(lines, found))
    return best


def _sorted_keys(batch: Batch, pack: Pack, cells: Array) -> SortedKeys:
    """No disorder depends on the order of the classes, so each node renumbers them, with its commonest as 0."""
    commonest = batch.statistics.argmax(1)
    keys = batch.keys(pack, cells, batch.node_count, first_classes=commonest)
    Stretches(batch.groups, len(keys)).sort(keys)
    counts = np.zeros((batch.node_count, 1 << pack.class_bits), np.intp)
    new_numbers = np.arange(batch.class_count) ^ commonest[:, np.newaxis]
    counts[np.arange(batch.node_count)[:, np.newaxis], new_numbers] = batch.statistics
    return SortedKeys(keys, pack.class_bits, counts, TOLERANCE * batch.groups.sizes)


def _with_missing(batch: Batch, pack: Pack, lines: SortedKeys) -> BestSplits:
    """Which rows have a number differs by column, so each run is searched as a node of its own, all on one line."""
    columns, nodes = len(lines.keys), batch.node_count
    is_missing = pack.is_missing(lines.keys)
    absent = lines.keys[is_missing]
    runs = (absent >> pack.cell_bits) + np.repeat(np.arange(columns) * nodes, np.count_nonzero(is_missing, axis=1))
    missing = cross_count(runs, pack.class_in(absent), columns * nodes, lines.counts.shape[1])
    present = np.tile(lines.counts, (columns, 1)) - missing
    filled = np.flatnonzero(present.any(1))
    best = BestSplits.none((columns, nodes))
    if len(filled):
        keys, tolerances = lines.keys[~is_missing][np.newaxis], lines.tolerances[filled % nodes]
        line = replace(lines, keys=keys, counts=present[filled], tolerances=tolerances)
        found = _best_cuts(line, batch.impurity, Wanted.EVERY_COLUMN)
        runs = filled[found.runs]
        best.set_cuts(
            BestCuts(runs, found.places, found.remaining + disorder(missing[runs].T, batch.impurity)), pack, keys
        )
        if batch.rules.measure.is_ratio:
            best.size_terms.put(runs, _size_terms(line, found) + n_log_n(missing[runs].sum(1)))
    return best


def _best_cuts(lines: SortedKeys, impurity: Impurity, wanted: Wanted) -> BestCuts:
    """By whichever way is quickest: they all find the same."""
    if lines.class_bits == 1:
        if len(lines.counts) == 1 and lines.sizes[0] >= _BOUNDED_ROWS:
            return best_within_bounds(lines.keys, lines.counts[0], impurity)
        suits_rare_rows = impurity is not ERROR
    else:
        suits_rare_rows = impurity is ENTROPY and lines.counts[:, 1:].sum() <= _RARE_SHARE * lines.keys.shape[1]
    best_cuts = best_beside_rare_rows if suits_rare_rows and lines.counts[:, 1:].any() else _best_of_all
    return best_cuts(lines, impurity, wanted)


def _best_of_all(lines: SortedKeys, impurity: Impurity, wanted: Wanted) -> BestCuts:
    sweep = sweep_for(impurity, lines.counts)
    remaining = sweep.disorder(lines.classes)
    # No threshold fits between equal numbers, or after the last row.
    flat = lines.keys.ravel()
    differ_only_in_class = (flat[1:] ^ flat[:-1]) < (1 << lines.class_bits)
    np.putmask(remaining.ravel()[:-1], differ_only_in_class, np.inf)
    remaining[:, sweep.ends] = np.inf
    return first_best_cuts(remaining, lines.sizes, lines.tolerances, wanted)


def _size_terms(lines: SortedKeys, found: BestCuts) -> Array:
    nodes = found.runs % len(lines.counts)
    left = found.places % lines.keys.shape[1] - lines.starts[nodes] + 1
    return n_log_n(left) + n_log_n(lines.sizes[nodes] - left)
