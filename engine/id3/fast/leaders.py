"""The winning threshold at each node with two classes, found by scoring only the columns that lead.

The thresholds after the same place of every sorted column have the same number of rows to their left. Of those,
only two can win: the one with the most rows of the first class there, and the one with the most of the second.
So the threads only sort and count, in a few long calls, and the scoring is done once for all the columns.
"""

import math
from functools import reduce

import numpy as np

from engine.arrays import Array, ranges, slices_of, starts_of
from engine.data.packing import Pack
from engine.id3.fast.batch import Batch, BestSplits
from engine.id3.fast.best_cuts import BestCuts
from engine.id3.fast.disorder import two_class_disorder
from engine.id3.fast.stretches import Stretches
from engine.id3.scores import TOLERANCE
from engine.progress import THREADS, in_parallel

_CELLS_WORTH_SHARING, _MOST_CELLS_IN_A_SHARE, _CELLS_IN_CACHE = 1 << 17, 1 << 21, 1 << 18
_MOST_COUNTED = (1 << 16) - 1


def winning_thresholds(batch: Batch, pack: Pack) -> BestSplits:
    """By entropy or Gini. Each node has both classes, and only the columns that win there are filled in."""
    fits_in_16_bits = batch.groups.sizes.max() <= _MOST_COUNTED and len(batch.groups.rows) <= 4 * _MOST_COUNTED - 8
    assert fits_in_16_bits, "`ways` keeps large nodes away, and `joined_up` keeps batches short"
    keys, so_far, most = _sorted_and_counted(batch, pack)
    classes, places, remaining = _best_leads(batch, most)
    wins = most[classes, places] == so_far[classes, :, places].T
    best = BestSplits.none((len(keys), batch.node_count))
    best.set_cuts(BestCuts.winners(batch.groups.sizes, places, wins, remaining, batch.wanted), pack, keys)
    return best


def _sorted_and_counted(batch: Batch, pack: Pack) -> tuple[Array, Array, Array]:
    """The sorted keys; each class's rows in the node so far (class, column, place); and the most in any column.

    The counts are 0 where no threshold fits between equal numbers.
    """
    groups, shape = batch.groups, (len(pack.cells), len(batch.groups.rows))
    cell_count = shape[0] * shape[1]
    shares_each = math.ceil(cell_count / _MOST_CELLS_IN_A_SHARE / THREADS)
    shares = slices_of(shape[0], THREADS * shares_each if cell_count > _CELLS_WORTH_SHARING else 1)
    stretches = Stretches(groups, line_count=shares[0].stop)
    marks = stretches.node_marks(pack.cell_bits, rooms=np.ones_like(groups.sizes))
    keys, so_far = np.empty(shape, marks.dtype), np.empty((2, *shape), np.uint16)
    # Counts along a whole line wrap around in 16 bits, but their differences within a node come out right.
    rows_so_far = np.arange(1, shape[1] + 1, dtype=np.uint16) - groups.starts.astype(np.uint16).repeat(groups.sizes)
    earlier_seconds = starts_of(batch.sums[1]).astype(np.uint16).repeat(groups.sizes)

    def sort_and_count(columns: slice) -> Array:
        own_keys, own_counts = keys[columns], so_far[:, columns]
        pack.gather(columns, groups.rows, own_keys)
        own_keys |= marks
        stretches.sort(own_keys)
        for some in slices_of(len(own_keys), math.ceil(own_keys.size / _CELLS_IN_CACHE)):
            firsts, seconds = own_counts[:, some]
            _count_second_class(own_keys[some], out=seconds)
            seconds -= earlier_seconds
            np.subtract(rows_so_far, seconds, out=firsts)
            own_counts[:, some] *= _is_before_another_number(own_keys[some])
        return own_counts.max(1)

    return keys, so_far, reduce(np.maximum, in_parallel(sort_and_count, shares))


def _count_second_class(keys: Array, out: Array) -> None:
    """As `np.cumsum(keys & 1, axis=1)`, but quicker: four counts share a word, and are added up at once.

    Each then covers every fourth key, so the count up to a place is the sum of the four that end there:

        classes        1 0 1 1 | 1 1 0 1
        every fourth   1 0 1 1 | 2 1 1 2
        sums of four   1 1 2 3 | 4 5 5 6
    """
    length = keys.shape[1]
    # Three zeros come first, so that the first place has four to add up too.
    counts = np.empty((len(keys), 4 * math.ceil((3 + length) / 4)), np.uint16)
    counts[:, :3], counts[:, 3 : 3 + length] = 0, keys
    counts &= 1
    words = counts.view(np.uint64)
    words.cumsum(1, out=words)
    sums_of_two = counts[:, 1:] + counts[:, :-1]
    np.add(sums_of_two[:, :length], sums_of_two[:, 2 : 2 + length], out=out)


def _is_before_another_number(keys: Array) -> Array:
    """As 1 or 0. Equal numbers have keys that differ only in the last bit, the class."""
    flat, differs = keys.ravel(), np.zeros(keys.shape, bool)
    np.greater(flat[1:] ^ flat[:-1], 1, out=differs.ravel()[:-1])
    return differs.astype(np.uint16)


def _best_leads(batch: Batch, most: Array) -> tuple[Array, Array, Array]:
    """The class, place and disorder of the leads that tie for the best at their node."""
    groups, length = batch.groups, most.shape[1]
    too_few = groups.sizes.clip(max=batch.rules.min_leaf)
    most[:, ranges(groups.starts + groups.sizes - too_few, too_few)] = 0
    if batch.rules.min_leaf > 1:
        most[:, ranges(groups.starts, too_few - 1)] = 0

    # The two classes lie end to end, as if each node were there twice.
    sizes, peaks = np.concatenate([groups.sizes, groups.sizes]), _peaks(most.ravel())
    starts = starts_of(sizes)
    first_peaks, peak_counts = peaks.searchsorted(starts), peaks.searchsorted(starts + sizes)
    peak_counts -= first_peaks
    left, own_left = peaks - (starts - 1).repeat(peak_counts), most.take(peaks).astype(np.intp)
    right, own_right = sizes.repeat(peak_counts) - left, batch.sums.repeat(peak_counts) - own_left
    most_rows = int(sizes.max())
    remaining = two_class_disorder(left, own_left, most_rows, batch.impurity)
    remaining += two_class_disorder(right, own_right, most_rows, batch.impurity)

    least = np.full(len(sizes), np.inf)
    least[peak_counts > 0] = np.minimum.reduceat(remaining, first_peaks[peak_counts > 0])
    bar = least.reshape(2, -1).min(0) + TOLERANCE * groups.sizes
    (best,) = (remaining <= np.concatenate([bar, bar]).repeat(peak_counts)).nonzero()
    classes, places = np.divmod(peaks[best], length)
    return classes, places, remaining[best]


def _peaks(most: Array) -> Array:
    """Where a lead has just risen, and does not rise again.

    From anywhere else it is better still to take in one more row of the class, or to give back one of the other.
    """
    rises = np.zeros(len(most) + 1, bool)
    rises[0] = most[0] > 0
    np.greater(most[1:], most[:-1], out=rises[1:-1])
    return (rises[:-1] > rises[1:]).nonzero()[0]
