"""Picking the best of many scored options, and the first of those that tie."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, owners_of, runs_in, starts_of
from engine.id3.scores import TOLERANCE


class Wanted(Enum):
    """The columns whose splits are needed at each node. Any others may be passed over there."""

    EVERY_COLUMN = auto()
    ALL_WINNERS = auto()
    FIRST_WINNER = auto()


class BestCuts(NamedTuple):
    """The runs that can be cut, a run being one column at one node."""

    runs: Array
    # Each is best cut after this place in the sorted keys, all lines end to end; and leaves this disorder.
    places: Array
    remaining: Array

    @staticmethod
    def first_of_each(runs: Array, places: Array, remaining: Array) -> "BestCuts":
        """Of cuts that are in the order of their places, and that tie within each run."""
        firsts, _ = runs_in(runs)
        return BestCuts(runs[firsts], places[firsts], remaining[firsts])

    @staticmethod
    def winners(sizes: Array, places: Array, wins: Array, remaining: Array, wanted: Wanted) -> "BestCuts":
        """Some places tie for the least disorder at their node, and `wins` says on which lines (axis 0)."""
        if wanted is Wanted.FIRST_WINNER:
            lines = wins.argmax(0)
        else:
            lines, which = wins.nonzero()
            places, remaining = places[which], remaining[which]
        nodes = sizes.cumsum().searchsorted(places, "right")
        runs, cuts = lines * len(sizes) + nodes, lines * int(sizes.sum()) + places
        # The lowest of rival cuts is in the first column, and is its first threshold.
        rivals = nodes if wanted is Wanted.FIRST_WINNER else runs
        first_cuts = np.full(rivals.max(initial=0) + 1, cuts.max(initial=0))
        np.minimum.at(first_cuts, rivals, cuts)
        (firsts,) = (cuts == first_cuts.take(rivals)).nonzero()
        return BestCuts(runs[firsts], cuts[firsts], remaining[firsts])


def first_of_least(remaining: Array, starts: Array, weights: Array) -> tuple[Array, Array]:
    """For each run of options, from `starts`: the least disorder, and the first option that ties with it."""
    least = np.minimum.reduceat(remaining, starts)
    bar = np.repeat(least + TOLERANCE * weights, np.diff(starts, append=len(remaining)))
    tied = np.flatnonzero(remaining <= bar)
    return least, tied[np.searchsorted(tied, starts)]


def first_best_cuts(remaining: Array, sizes: Array, tolerances: Array, wanted: Wanted) -> BestCuts:
    """Given the disorder after each row of each line, on which the nodes have these sizes."""
    if wanted is Wanted.EVERY_COLUMN:
        best = np.flatnonzero(remaining <= bar_to_tie(remaining, sizes, tolerances))
        lines, places = np.divmod(best, remaining.shape[1])
        return BestCuts.first_of_each(lines * len(sizes) + owners_of(sizes)[places], best, remaining.take(best))
    lowest = remaining.min(0, keepdims=True)
    bar = bar_to_tie(lowest, sizes, tolerances)
    places = np.flatnonzero(lowest <= bar)
    wins = remaining.take(places, axis=1) <= bar.take(places)
    return BestCuts.winners(sizes, places, wins, lowest.take(places), wanted)


def bar_to_tie(remaining: Array, sizes: Array, tolerances: Array) -> Array:
    """For each place of each line, the most disorder that ties with the least at its node."""
    least = np.minimum.reduceat(remaining, starts_of(sizes), axis=1)
    bar = np.where(least < np.inf, least + tolerances, -np.inf)
    return bar.repeat(sizes, axis=1)
