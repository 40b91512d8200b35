"""The winning threshold at each node of an unweighted quantity, found by scoring only the column that leads.

The thresholds after the same place of every sorted column have the same number of rows to their left. About the
node's mean, the one that leaves the least variance is the one whose rows there add up furthest from 0.
"""

import numpy as np

from engine.arrays import Array, ranges
from engine.id3.fast.batch import Batch
from engine.id3.fast.best_cuts import BestCuts, bar_to_tie
from engine.id3.scores import TOLERANCE


def winning_cuts(batch: Batch, places: Array, fits: Array) -> BestCuts:
    """Given the places of each column's rows in sorted order, and whether a threshold fits after each."""
    sizes = batch.groups.sizes
    distances = batch.whole_amounts[1].take(places, mode="wrap")
    # Each node adds up to exactly 0, so one running sum begins afresh at every node of every line.
    distances.ravel().cumsum(out=distances.ravel())
    np.abs(distances, out=distances)
    distances *= fits

    # The disorder is −(Σw·y)² × whole / (left × right), where each of the three is a weight.
    whole, left = sizes.repeat(sizes), ranges(np.ones_like(sizes), sizes)
    factors = -whole / (left * np.maximum(whole - left, 1) * batch.amounts[0])
    lowest = np.where(fits.any(0), np.square(distances.max(0), dtype=float) * factors, np.inf)[np.newaxis]
    bar = bar_to_tie(lowest, sizes, TOLERANCE * batch.weights)
    best = np.flatnonzero(lowest <= bar)
    remaining = np.square(distances.take(best, axis=1), dtype=float) * factors.take(best)
    wins = fits.take(best, axis=1) & (remaining <= bar.take(best))
    return BestCuts.winners(sizes, best, wins, lowest.take(best), batch.wanted)
