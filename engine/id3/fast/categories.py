"""The split that each column of categories offers, at many nodes at once. A "run" is one column at one node."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, cross_count, owners_of, runs_in
from engine.data.packing import Pack
from engine.id3.fast.batch import Batch, BestSplits
from engine.id3.fast.best_cuts import first_of_least
from engine.id3.fast.bit_counts import bit_counts, suits_bit_counts
from engine.id3.fast.disorder import disorder, n_log_n, weight_in


class Tally(NamedTuple):
    """The sums of each category in each run. A category may be listed that has no rows."""

    sums: Array
    codes: Array
    starts: Array
    # How many rows each counts as, where there is a fewest in a leaf.
    sizes: Array | None

    @property
    def runs(self) -> Array:
        return owners_of(np.diff(self.starts, append=len(self.codes)))


def branch_per_value(batch: Batch, pack: Pack, cells: Array) -> BestSplits:
    shape = len(cells), batch.node_count
    sums, _, starts, sizes = tally(batch, pack, cells)
    weights = weight_in(sums, batch.impurity)
    remaining = np.add.reduceat(disorder(sums, batch.impurity), starts).reshape(shape)
    is_undivided = np.maximum.reduceat(weights, starts).reshape(shape) == batch.weights
    remaining[is_undivided] = np.inf
    if sizes is not None:
        remaining[np.logical_or.reduceat(_are_too_few(sizes, batch), starts).reshape(shape)] = np.inf
    best = replace(BestSplits.none(shape), remaining=remaining)
    if batch.rules.charge:
        # Each further branch is one more chance to fit noise.
        best.choice_bits[:] = np.add.reduceat(weights > 0, starts, dtype=np.intp).reshape(shape) - 2
    if batch.rules.measure.is_ratio:
        best.size_terms[:] = np.add.reduceat(n_log_n(weights), starts).reshape(shape)
    return best


def best_value_against_rest(batch: Batch, pack: Pack, cells: Array) -> BestSplits:
    shape = len(cells), batch.node_count
    found = tally(batch, pack, cells)
    codes, starts, runs = found.codes, found.starts, found.runs
    is_missing = (codes == pack.missing_code) & pack.has_missing

    def yes_no_and_missing(sums: Array) -> Array:
        yes = np.where(is_missing, 0, sums)
        present, missing = np.add.reduceat(yes, starts, axis=1), np.add.reduceat(sums - yes, starts, axis=1)
        return np.stack([yes, present[:, runs] - yes, missing[:, runs]], axis=1)

    branches = yes_no_and_missing(found.sums)
    weights, run_weights = weight_in(branches, batch.impurity), np.tile(batch.weights, len(cells))
    remaining = disorder(branches, batch.impurity).sum(0)
    remaining[(weights[0] == 0) | (weights[0] == run_weights[runs])] = np.inf
    if found.sizes is not None:
        remaining[_are_too_few(yes_no_and_missing(found.sizes[np.newaxis])[0], batch).any(0)] = np.inf
    least, first = first_of_least(remaining, starts, run_weights)
    best = BestSplits.none(shape)
    best.remaining.ravel()[:], best.low.ravel()[:] = least, codes[first]
    best.size_terms.ravel()[:] = n_log_n(weights[:, first]).sum(0)
    best.choice_bits.ravel()[:] = np.log2(np.add.reduceat(weights[0] > 0, starts, dtype=np.intp).clip(min=2) - 1)
    return best


def _are_too_few(sizes: Array, batch: Batch) -> Array:
    return (sizes > 0) & (sizes < batch.rules.min_leaf)


def tally(batch: Batch, pack: Pack, cells: Array) -> Tally:
    if batch.node_count << pack.code_bits <= cells.shape[1]:
        return _tally_of_every_code(batch, pack, cells)
    # A table of every category at every node would be mostly empty: list only what occurs.
    keys = _keys_by_run(batch, pack, cells)
    if batch.only_counts:
        keys = np.sort(keys)
        firsts, sizes = runs_in(keys >> pack.class_bits)
        sums = cross_count(pack.class_in(keys), owners_of(sizes), batch.class_count, len(sizes))
    else:
        order = np.argsort(keys)
        keys = keys[order]
        firsts, sizes = runs_in(keys >> pack.class_bits)
        places = order % cells.shape[1]
        sums = batch.add_up(pack.class_in(keys), places, owners_of(sizes), len(sizes))
        sizes = np.add.reduceat(batch.repeats[places], firsts) if batch.rules.min_leaf > 1 else sizes
    starts, _ = runs_in(keys[firsts] >> pack.cell_bits)
    return Tally(sums, pack.code_in(keys[firsts]), starts, sizes if batch.rules.min_leaf > 1 else None)


def _keys_by_run(batch: Batch, pack: Pack, cells: Array) -> Array:
    """With the column above the node, the high bits of a key number its run."""
    keys = batch.keys(pack, cells, run_count=len(cells) * batch.node_count)
    keys += (np.arange(len(cells)) * batch.node_count << pack.cell_bits).astype(keys.dtype)[:, np.newaxis]
    return keys.ravel()


def _tally_of_every_code(batch: Batch, pack: Pack, cells: Array) -> Tally:
    by_run = np.ascontiguousarray(sums_of_every_code(batch, pack, cells).transpose(0, 2, 1))
    sums, sizes = by_run.reshape(len(by_run), -1), None
    if batch.rules.min_leaf > 1 and batch.only_counts:
        sizes = sums.sum(0)
    elif batch.rules.min_leaf > 1:
        slots = _keys_by_run(batch, pack, cells) >> pack.class_bits
        sizes = np.bincount(slots, np.tile(batch.repeats, len(cells)), sums.shape[1])
    starts = np.arange(len(cells) * batch.node_count) << pack.code_bits
    return Tally(sums, np.arange(sums.shape[1]) & pack.missing_code, starts, sizes)


def sums_of_every_code(batch: Batch, pack: Pack, cells: Array) -> Array:
    """The axes are the sum, the code and the run."""
    shape = 1 << pack.code_bits, 1 << pack.class_bits
    if batch.only_counts and suits_bit_counts(batch.groups, pack.cell_bits):
        counts = bit_counts(cells, batch.groups, pack.cell_bits)
        return counts.reshape(*shape, -1).transpose(1, 0, 2)[: batch.class_count].astype(np.intp)
    keys, tables = _keys_by_run(batch, pack, cells).astype(np.intp), []
    for amounts in [1] if batch.only_counts else [np.tile(each, len(cells)) for each in batch.amounts]:
        table = np.zeros(len(cells) * batch.node_count << pack.cell_bits, np.result_type(amounts))
        np.add.at(table, keys, amounts)
        tables.append(table.reshape(-1, *shape).T[: batch.class_count])
    return tables[0] if len(tables) == 1 else np.concatenate(tables)
