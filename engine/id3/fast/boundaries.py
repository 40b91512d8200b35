"""The best thresholds for unweighted classes, found by scoring only those beside a rare row.

Class 0 is the common one and any other is rare. Deep in a tree few rows are rare. While a threshold passes
common rows the disorder is concave, so it is least at an end of that run (Fayyad and Irani, 1992).

With two classes the same holds across columns. Of all the thresholds that have the same number of rare rows
to their left, only two can win: the one with the fewest common rows there, and the one with the most.

Arrays of thresholds have three axes: before or after, the line, and the rare row.
"""

import numpy as np

from engine.arrays import Array, ends_of_runs, runs_in, sparse_places, starts_of
from engine.id3.fast.batch import BestCuts
from engine.id3.fast.disorder import two_class_disorder
from engine.id3.fast.sorted_keys import SortedKeys
from engine.id3.fast.sweep import sweep_for
from engine.id3.measures import ENTROPY, Impurity

_BEFORE, _AFTER = 0, 1


def best_beside_rare_rows(lines: SortedKeys, impurity: Impurity, *, only_winners: bool) -> BestCuts:
    """The impurity is entropy or, with two classes, Gini."""
    line_count, length = lines.keys.shape
    nodes = np.flatnonzero(lines.counts[:, 0] < lines.sizes)
    rare_sizes = lines.sizes[nodes] - lines.counts[nodes, 0]
    is_rare = lines.classes.view(bool) if lines.class_bits == 1 else lines.classes > 0
    places = sparse_places(is_rare.ravel(), line_count * int(rare_sizes.sum())).reshape(line_count, -1)
    passed = _rows_passed(lines, places)
    scored = _extremes(passed) if only_winners and lines.class_bits == 1 else passed
    remaining = _common_against_rare(scored, lines.starts[nodes], lines.sizes[nodes], rare_sizes, impurity)
    if lines.class_bits > 1:
        remaining += _among_rare_rows(lines.counts[nodes, 1:], lines.classes.take(places) - 1)

    rare_starts, lowest = starts_of(rare_sizes), np.minimum(*remaining)
    least = np.minimum.reduceat(lowest.min(0, keepdims=True) if only_winners else lowest, rare_starts, axis=1)
    bar = np.where(least < np.inf, least + lines.tolerances[nodes], -np.inf)
    best = np.flatnonzero(remaining <= bar.repeat(rare_sizes, axis=1))
    sides, their_lines, rares = np.unravel_index(best, remaining.shape)
    if scored is not passed:
        which, their_lines = (passed[sides, :, rares] == scored.take(best)[:, np.newaxis]).nonzero()
        best, rares = best[which], rares[which]
    cuts = scored.take(best) - 1 + their_lines * length
    order = cuts.argsort()
    runs = (their_lines * len(lines.counts) + nodes.repeat(rare_sizes).take(rares))[order]
    firsts, _ = runs_in(runs)
    found = BestCuts(runs[firsts], cuts[order[firsts]], remaining.take(best[order[firsts]]))
    if len(nodes) == len(lines.counts):
        return found
    return BestCuts(*map(np.concatenate, zip(found, _first_at_pure_nodes(lines), strict=True)))


def _rows_passed(lines: SortedKeys, places: Array) -> Array:
    """For the thresholds beside the rare rows at these places: how many rows of the line lie to the left.

    One that would part two rare rows with the same number is moved to an end of the line, where it parts nothing.
    """
    flat, (line_count, length) = lines.keys.ravel(), lines.keys.shape
    passed = np.empty((2, *places.shape), np.int32)
    np.subtract(places, np.arange(line_count)[:, np.newaxis] * length, out=passed[_BEFORE], casting="unsafe")
    np.add(passed[_BEFORE], 1, out=passed[_AFTER])
    before, after, places = passed[_BEFORE].ravel(), passed[_AFTER].ravel(), places.ravel()
    previous = flat.take(places - 1, mode="clip")
    is_tied = (previous ^ flat.take(places)) < (1 << lines.class_bits)
    is_tied[0] &= places[0] > 0
    if len(tied := np.flatnonzero(is_tied)):
        follows_rare = previous.take(tied) & ((1 << lines.class_bits) - 1) > 0
        between_rare, after_common = tied.compress(follows_rare), tied.compress(~follows_rare)
        before[between_rare], after[between_rare - 1] = 0, length
        # Common rows with the same number come first, and the threshold must come before them too.
        places = places.take(after_common)
        before[after_common] -= places - ends_of_runs(flat, places - 1)[0]
    return passed


def _extremes(passed: Array) -> Array:
    """As one line: the furthest right of the thresholds before each rare row, and the furthest left after it."""
    return np.array([passed[_BEFORE].max(0, keepdims=True), passed[_AFTER].min(0, keepdims=True)])


def _common_against_rare(passed: Array, starts: Array, sizes: Array, rare_sizes: Array, impurity: Impurity) -> Array:
    """The disorder that each threshold leaves, if all the rare rows are of one class."""
    left = passed - starts.repeat(rare_sizes)
    right = sizes.repeat(rare_sizes) - left
    rare_left = np.arange(passed.shape[-1]) - starts_of(rare_sizes).repeat(rare_sizes) + [[[0]], [[1]]]
    rare_right = rare_sizes.repeat(rare_sizes) - rare_left
    most = int(sizes.max())
    remaining = two_class_disorder(left, rare_left, most, impurity)
    remaining += two_class_disorder(right, rare_right, most, impurity)
    np.putmask(remaining, (left <= 0) | (right <= 0), np.inf)
    return remaining


def _among_rare_rows(counts: Array, classes: Array) -> Array:
    """Entropy adds up: that of common against rare, and this, of the rare rows' own classes."""
    sweep = sweep_for(ENTROPY, counts)
    after = sweep.disorder(classes)
    before = np.roll(after, 1, axis=1)
    before[:, sweep.starts] = after[:, sweep.ends]
    return np.array([before, after])


def _first_at_pure_nodes(lines: SortedKeys) -> BestCuts:
    """Where no row is rare all thresholds tie, and the first is taken."""
    nodes, each_line = np.flatnonzero(lines.counts[:, 0] == lines.sizes), np.arange(len(lines.keys))[:, np.newaxis]
    starts = each_line * lines.keys.shape[1] + lines.starts[nodes]
    places = ends_of_runs(lines.keys.ravel(), starts.ravel())[1].reshape(starts.shape)
    fits = places + 1 < starts + lines.sizes[nodes]
    return BestCuts((each_line * len(lines.counts) + nodes)[fits], places[fits], np.zeros(np.count_nonzero(fits)))
