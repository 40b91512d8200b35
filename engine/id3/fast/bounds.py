"""The best thresholds at a large node with two classes, found without scoring most of them.

Cut the sorted rows into blocks. Within a block, the counts to the left of a threshold stay inside
the rectangle between the counts at its two ends. Disorder is concave in those counts, so it is
least at a corner. A block whose corners are all worse than a threshold already seen is skipped,
and the result is exactly that of a full sweep.
"""

import numpy as np

from engine.arrays import Array
from engine.id3.fast.best_cuts import BestCuts
from engine.id3.fast.disorder import disorder
from engine.id3.measures import Impurity
from engine.id3.scores import TOLERANCE

# The classes of one block fill one machine word.
_BLOCK = 64


def best_within_bounds(keys: Array, total: Array, impurity: Impurity) -> BestCuts:
    """For the sorted keys of one node, which has `total` rows of each class."""
    lines, rows = keys.shape

    def remaining(firsts: Array, seconds: Array) -> Array:
        left = np.stack([firsts, seconds])
        return disorder(left, impurity) + disorder(total.reshape(2, 1, 1) - left, impurity)

    edges = np.append(np.arange(0, rows, _BLOCK), rows)
    classes = np.zeros((lines, (len(edges) - 1) * _BLOCK), np.uint8)
    np.bitwise_and(keys, 1, out=classes[:, :rows], casting="unsafe")
    seconds = np.zeros((lines, len(edges)), np.intp)
    np.cumsum(np.bitwise_count(np.packbits(classes, axis=1).view(np.uint64)), axis=1, out=seconds[:, 1:])
    firsts = edges - seconds
    at_edges = remaining(firsts, seconds)
    corners = remaining(firsts[:, 1:], seconds[:, :-1]), remaining(firsts[:, :-1], seconds[:, 1:])
    floor = np.minimum(np.minimum(*corners), np.minimum(at_edges[:, 1:], at_edges[:, :-1]))

    # A threshold fits only between different numbers.
    after = keys.take(edges, axis=1, mode="clip") >> 1
    before = keys.take(edges[1:] - 1, axis=1) >> 1
    seen = np.where(before != after[:, 1:], at_edges[:, 1:], np.inf).min(1, keepdims=True)
    line, block = np.nonzero((floor <= seen + 2 * TOLERANCE * rows) & (after[:, 1:] != after[:, :-1]))

    places = (edges[block, np.newaxis] + np.arange(_BLOCK + 1)).clip(max=rows - 1)
    ranks = keys[line[:, np.newaxis], places] >> 1
    # Past the last row, places repeat: those count nothing and cannot be cut after.
    passed = (
        np.cumsum(classes.reshape(lines, -1, _BLOCK)[line, block], axis=1, dtype=np.intp)
        + seconds[line, block, np.newaxis]
    )
    exact = np.where(ranks[:, 1:] != ranks[:, :-1], remaining(places[:, :-1] + 1 - passed, passed), np.inf)
    least, lowest = np.full(lines, np.inf), np.full(lines, rows - 1)
    np.minimum.at(least, line, exact.min(1))
    tied, offset = np.nonzero(exact <= least[line, np.newaxis] + TOLERANCE * rows)
    np.minimum.at(lowest, line[tied], places[tied, offset])
    runs = np.flatnonzero(least < np.inf)
    return BestCuts(runs, runs * rows + lowest[runs], least[runs])
