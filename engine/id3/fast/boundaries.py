"""The best thresholds for unweighted classes, found by scoring only those beside a rare row.

Each node has renumbered its classes, so that 0 is the common one. Any other is rare, and deep in a tree few
rows are. While a threshold passes common rows the disorder is concave, so it is least at one end of them
(Fayyad and Irani, 1992).

Arrays of thresholds have three axes: before or after, the line, and the rare row.
"""

import numpy as np

from engine.arrays import Array, ends_of_runs, sparse_places, starts_of
from engine.id3.fast.best_cuts import BestCuts, Wanted, bar_to_tie
from engine.id3.fast.disorder import two_class_disorder
from engine.id3.fast.sorted_keys import SortedKeys
from engine.id3.fast.sweep import sweep_for
from engine.id3.measures import ENTROPY, Impurity

_BEFORE, _AFTER = 0, 1
# Whether the rare row itself is to the left of each.
_OWN_ROW_PASSED = np.array([0, 1]).reshape(2, 1, 1)


def best_beside_rare_rows(lines: SortedKeys, impurity: Impurity, wanted: Wanted) -> BestCuts:
    """The impurity is entropy or, with two classes, Gini."""
    is_pure = lines.counts[:, 0] == lines.sizes
    found = _best_at(lines, np.flatnonzero(~is_pure), impurity, wanted)
    if not is_pure.any():
        return found
    return BestCuts(*map(np.concatenate, zip(found, _first_at(lines, np.flatnonzero(is_pure)), strict=True)))


def _best_at(lines: SortedKeys, nodes: Array, impurity: Impurity, wanted: Wanted) -> BestCuts:
    """`nodes` are all those with a rare row."""
    (line_count, length), has_two_classes = lines.keys.shape, lines.class_bits == 1
    rare_sizes = lines.sizes[nodes] - lines.counts[nodes, 0]
    is_rare = lines.classes.view(bool) if has_two_classes else lines.classes > 0
    places = sparse_places(is_rare.ravel(), line_count * int(rare_sizes.sum())).reshape(line_count, -1)
    passed = _rows_passed(lines, places)

    remaining = _common_against_rare(passed, lines.starts[nodes], lines.sizes[nodes], rare_sizes, impurity)
    if not has_two_classes:
        remaining += _among_rare_rows(lines.counts[nodes, 1:], lines.classes.take(places) - 1)

    lowest = remaining.min(0) if wanted is Wanted.EVERY_COLUMN else remaining.min((0, 1))[np.newaxis]
    best = np.flatnonzero(remaining <= bar_to_tie(lowest, rare_sizes, lines.tolerances[nodes]))
    _, their_lines, rares = np.unravel_index(best, remaining.shape)
    runs = their_lines * len(lines.counts) + nodes.repeat(rare_sizes).take(rares)
    cuts = their_lines * length + passed.take(best) - 1
    order = cuts.argsort()
    return BestCuts.first_of_each(runs[order], cuts[order], remaining.take(best[order]))


def _rows_passed(lines: SortedKeys, places: Array) -> Array:
    """For the thresholds beside the rare rows at these places: how many rows of the line lie to the left."""
    line_count, length = lines.keys.shape
    passed = np.empty((2, *places.shape), np.int32)
    np.subtract(places, np.arange(line_count)[:, np.newaxis] * length, out=passed[_BEFORE], casting="unsafe")
    np.add(passed[_BEFORE], 1, out=passed[_AFTER])
    _move_out_of_ties(passed[_BEFORE].ravel(), passed[_AFTER].ravel(), lines, places.ravel())
    return passed


def _move_out_of_ties(before: Array, after: Array, lines: SortedKeys, places: Array) -> None:
    """No threshold fits between equal numbers. Among those the common rows come first: c c R R.

    The threshold before the first R moves back, to before the first c. Those between two Rs move to the ends of
    the line. A threshold at or past an end of its node is never chosen, so a tie across that end does no harm.
    """
    flat, class_mask = lines.keys.ravel(), (1 << lines.class_bits) - 1
    previous = flat.take(places - 1, mode="clip")
    is_tied = (previous ^ flat.take(places)) <= class_mask
    is_tied[0] &= places[0] > 0
    if len(tied := np.flatnonzero(is_tied)):
        follows_rare = (previous.take(tied) & class_mask) > 0
        after_rare, after_common = tied.compress(follows_rare), tied.compress(~follows_rare)
        before[after_rare], after[after_rare - 1] = 0, lines.keys.shape[1]
        first_rare = places.take(after_common)
        first_common, _ = ends_of_runs(flat, first_rare - 1)
        before[after_common] -= first_rare - first_common


def _common_against_rare(passed: Array, starts: Array, sizes: Array, rare_sizes: Array, impurity: Impurity) -> Array:
    """The disorder that each threshold leaves, if all the rare rows are of one class."""
    left = passed - starts.repeat(rare_sizes)
    right = sizes.repeat(rare_sizes) - left
    rare_left = np.arange(passed.shape[-1]) - starts_of(rare_sizes).repeat(rare_sizes) + _OWN_ROW_PASSED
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


def _first_at(lines: SortedKeys, nodes: Array) -> BestCuts:
    """Where no row is rare all thresholds tie, and the first is taken."""
    each_line = np.arange(len(lines.keys))[:, np.newaxis]
    starts = each_line * lines.keys.shape[1] + lines.starts[nodes]
    places = ends_of_runs(lines.keys.ravel(), starts.ravel())[1].reshape(starts.shape)
    fits = places + 1 < starts + lines.sizes[nodes]
    return BestCuts((each_line * len(lines.counts) + nodes)[fits], places[fits], np.zeros(np.count_nonzero(fits)))
