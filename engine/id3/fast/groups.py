"""The best two groups of each column's categories, at many nodes at once. A "run" is one column at one node.

For two classes or a variance, line the categories up by their share or mean: the best groups are then
a cut in that line (Breiman and others, 1984). Otherwise every grouping of a few categories is tried, and
more are lined up by each of the node's commonest classes in turn. Categories that have an order are only cut along it.
Missing cells count as one more category.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, RowGroups
from engine.data.packing import Pack
from engine.id3.fast.batch import Batch, BestSplits
from engine.id3.fast.best_cuts import first_of_least
from engine.id3.fast.categories import tally
from engine.id3.fast.disorder import disorder, n_log_n, weight_in
from engine.id3.measures import SPREAD
from engine.id3.scores import TOLERANCE

MOST_TRIED_IN_FULL = 12
_MOST_LINE_UPS = 10
_SUMS_AT_ONCE = 1 << 20


@dataclass(eq=False)
class _Search:
    """The categories that have rows, run after run, and the best groups so far."""

    batch: Batch
    sums: Array
    sizes: Array | None
    runs: RowGroups
    totals: Array
    least: Array
    # Whether each category is in the second group.
    is_second: Array

    def try_line_up(self, keys: Array, wanted: Array) -> None:
        """Every cut of the wanted runs, with their categories in the order of `keys`."""
        runs = self.runs.only(wanted)
        order = runs.rows[np.lexsort((keys[runs.rows], runs.owners))]
        totals = self.totals[:, wanted]

        def so_far(amounts: Array, whole: Array) -> Array:
            running = amounts[..., order].astype(np.int64)
            running[..., runs.starts[1:]] -= whole[..., :-1].astype(np.int64)
            return np.cumsum(running, axis=-1).astype(amounts.dtype)

        left = so_far(self.sums, totals)
        remaining = self._disorder(left, totals[:, runs.owners])
        remaining[runs.starts + runs.sizes - 1] = np.inf
        if self.sizes is not None:
            whole = np.add.reduceat(self.sizes[order], runs.starts)
            remaining[self._are_too_few(so_far(self.sizes, whole), whole[runs.owners])] = np.inf
        least, cuts = first_of_least(remaining, runs.starts, weight_in(totals, self.batch.impurity))
        self._keep_better(np.flatnonzero(wanted), least, order, runs.owners, np.arange(len(order)) > cuts[runs.owners])

    def try_every_grouping(self, runs: Array, count: int) -> None:
        """For runs that have this many categories. The last is always in the second group."""
        in_first = (np.arange(1, 1 << (count - 1))[:, np.newaxis] >> np.arange(count)) & 1
        step = max(_SUMS_AT_ONCE // (len(in_first) * len(self.sums)), 1)
        for start in range(0, len(runs), step):
            some = runs[start : start + step]
            entries, totals = self.runs.starts[some, np.newaxis] + np.arange(count), self.totals[:, some]
            left = (self.sums[:, entries].astype(float) @ in_first.T.astype(float)).astype(self.sums.dtype)
            remaining = self._disorder(left, totals[..., np.newaxis])
            if self.sizes is not None:
                sizes = self.sizes[entries]
                remaining[self._are_too_few(sizes @ in_first.T, sizes.sum(1, keepdims=True))] = np.inf
            starts = np.arange(len(some)) * len(in_first)
            least, first = first_of_least(remaining.ravel(), starts, weight_in(totals, self.batch.impurity))
            owners = np.repeat(np.arange(len(some)), count)
            self._keep_better(some, least, entries.ravel(), owners, in_first[first - starts].ravel() == 0)

    def _disorder(self, left: Array, totals: Array) -> Array:
        return disorder(left, self.batch.impurity) + disorder(totals - left, self.batch.impurity)

    def _are_too_few(self, left: Array, whole: Array) -> Array:
        return np.minimum(left, whole - left) < self.batch.rules.min_leaf

    def _keep_better(self, runs: Array, least: Array, entries: Array, owners: Array, is_second: Array) -> None:
        is_better = least < self.least[runs] - TOLERANCE * weight_in(self.totals[:, runs], self.batch.impurity)
        self.least[runs[is_better]] = least[is_better]
        self.is_second[entries[is_better[owners]]] = is_second[is_better[owners]]


def best_two_groups(batch: Batch, pack: Pack, cells: Array, ranked_counts: Array) -> BestSplits:
    """`ranked_counts` says how many of each column's categories, from the first, are in an order."""
    found = tally(batch, pack, cells)
    weights = weight_in(found.sums, batch.impurity)
    present = np.flatnonzero(weights)
    sums, codes, weights, owners = found.sums[:, present], found.codes[present], weights[present], found.runs[present]
    runs = RowGroups(np.arange(len(present)), np.bincount(owners))
    sizes = None if found.sizes is None else found.sizes[present].clip(max=batch.rules.min_leaf)
    totals = np.tile(batch.sums, len(cells))
    search = _Search(batch, sums, sizes, runs, totals, np.full(len(runs.sizes), np.inf), np.zeros(len(present), bool))

    ranked_count = np.repeat(ranked_counts, batch.node_count)
    is_ordered, is_unordered = (ranked_count > 0) & (runs.sizes > 1), (ranked_count == 0) & (runs.sizes > 1)
    if is_ordered.any():
        # Whatever is outside the order, such as "Don't know", may go with either end.
        is_outside = codes >= ranked_count[owners]
        search.try_line_up(codes, is_ordered)
        search.try_line_up(np.where(is_outside, -1, codes), is_ordered)
    one_line_up_is_exact = sizes is None and batch.class_count <= 2 and batch.impurity is not SPREAD
    in_full = is_unordered & (runs.sizes <= MOST_TRIED_IN_FULL) & (not one_line_up_is_exact)
    for count in np.unique(runs.sizes[in_full]).tolist():
        search.try_every_grouping(np.flatnonzero(in_full & (runs.sizes == count)), count)
    if (lined_up := is_unordered & ~in_full).any():
        # The second of the sums is the second class's, or a quantity's Σw·y.
        by_rank = np.argsort(-totals, axis=0, kind="stable")[:_MOST_LINE_UPS]
        for statistic in by_rank[:, owners] if batch.class_count > 2 else [min(len(sums) - 1, 1)]:
            search.try_line_up(sums[statistic, runs.rows] / weights, lined_up)

    # The group with the first category comes first.
    sides = search.is_second ^ search.is_second[runs.starts][owners]
    is_missing = (codes == pack.missing_code) & pack.has_missing
    best = BestSplits.none((len(cells), batch.node_count))
    best.remaining.ravel()[:] = search.least
    best.missing_side.put(owners[is_missing], sides[is_missing])
    second = np.add.reduceat(weights * sides, runs.starts)
    best.size_terms.ravel()[:] = n_log_n(second) + n_log_n(weight_in(totals, batch.impurity) - second)
    # There are 2^(k − 1) − 1 groupings of k categories, and k − 1 cuts along an order.
    k = runs.sizes.clip(min=2)
    best.choice_bits.ravel()[:] = np.where(ranked_count > 0, np.log2(k - 1), k - 1 + np.log2(1 - 0.5 ** (k - 1)))
    best.members.append(np.array([*np.divmod(owners, batch.node_count), codes, sides])[:, ~is_missing])
    return best
