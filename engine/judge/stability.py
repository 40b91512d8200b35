"""How often each column wins at a node when its rows are drawn again, with replacement: the bootstrap."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array, RowGroups
from engine.id3.fast.best_cuts import Wanted
from engine.id3.fast.search import search
from engine.id3.scores import TOLERANCE, shares
from engine.id3.tree import Tree
from engine.progress import report

_MOST_DRAWS, _FEWEST_DRAWS = 200, 20
_CELLS_IN_ALL, _ROWS_AT_ONCE, _MOST_REPEATS = 40_000_000, 200_000, 1_000_000


@dataclass(frozen=True)
class Stability:
    draws: int
    # By attribute, the share of draws that it wins. Columns that tie share a draw, and none wins a draw with no gain.
    shares: dict[int, float]


def stability_at(tree: Tree, rows: Array, seed: int) -> Stability:
    dataset, weights, size = tree.dataset, tree.target.weights, len(rows)
    chances = None
    if weights and weights.are_frequencies:
        # The rows to draw from are the repeated ones.
        size, chances = int(min(weights.values[rows].sum(), _MOST_REPEATS)), shares(weights.values[rows])
        dataset = replace(dataset, target=replace(tree.target, weights=None))
    draws = min(max(_CELLS_IN_ALL // (size * len(dataset.attributes)), _FEWEST_DRAWS), _MOST_DRAWS)
    random = np.random.RandomState(seed)
    wins = np.zeros(len(dataset.attributes))
    at_once = max(_ROWS_AT_ONCE // size, 1)
    for done in range(0, draws, at_once):
        report(done / draws)
        count = min(at_once, draws - done)
        groups = RowGroups(random.choice(rows, count * size, p=chances), np.full(count, size))
        for board in search(dataset, tree.rules, groups, dataset.target.statistics(groups), Wanted.ALL_WINNERS):
            is_top = board.is_top() & (board.scores > TOLERANCE)
            wins += (is_top / np.maximum(is_top.sum(0), 1)).sum(1)
    return Stability(draws, dict(enumerate((wins / draws).tolist())))
