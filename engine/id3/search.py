"""Score every column at every node of a level, and choose the best."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.arrays import Array
from engine.data.attribute import midpoint
from engine.data.dataset import Dataset
from engine.data.packing import Pack, transposed
from engine.id3.batch import Batch, Offers
from engine.id3.categories import best_value_against_rest, branch_per_value
from engine.id3.partition import Groups
from engine.id3.rules import Rules
from engine.id3.scores import TOLERANCE, improvement
from engine.id3.thresholds import best_thresholds
from engine.progress import in_parallel

# Work is cut into pieces that stay in the processor's cache and that can be cancelled between.
_BATCH_ROWS = 1 << 15
_PIECE_CELLS = 1 << 18
_BATCHES_AT_ONCE = 16
# From this size it pays to search a node of two classes by itself.
_BOUNDED_ROWS = 12_000


@dataclass(frozen=True, eq=False)
class Found:
    """The best split of each attribute (axis 0) at each node (axis 1)."""

    dataset: Dataset
    rules: Rules
    offers: Offers
    # Minus infinity where the attribute does not separate the rows.
    scores: Array

    def winners(self) -> tuple[Array, Array]:
        """The attribute that wins at each node, the first of those that tie, and its score."""
        best = self.scores.max(0)
        return (self.scores >= best - TOLERANCE).argmax(0), best

    def thresholds(self, attributes: Array, nodes: Array) -> Array:
        """The threshold of the question that each attribute asks at each node."""
        low, high = self.offers.low[attributes, nodes], self.offers.high[attributes, nodes]
        sides = np.full((2, len(nodes)), np.nan)
        usable = self.scores[attributes, nodes] > -np.inf
        for pack in self.dataset.packs:
            if not pack.numeric:
                continue
            for column in np.flatnonzero(np.isin(pack.attributes, attributes)):
                asking = np.flatnonzero(usable & (attributes == pack.attributes[column]))
                values = self.dataset.attributes[pack.attributes[column]].values
                sides[:, asking] = values[pack.examples[column][[low[asking], high[asking]]]]
        thresholds = midpoint(sides[0], sides[1])
        return np.where(np.isnan(thresholds), low, thresholds) if self.rules.yes_no else thresholds


def search(dataset: Dataset, rules: Rules, groups: Groups, counts: Array) -> Iterator[Found]:
    """What the attributes offer at the nodes with these rows and counts, some nodes at a time."""
    bounds = np.searchsorted(groups.starts, np.arange(0, len(groups.rows), _BATCH_ROWS))
    # A large node goes alone: to be searched by bounds, and so as not to coarsen the arithmetic of small ones.
    bounded = counts.shape[1] == 2 and any(pack.numeric and not pack.has_missing for pack in dataset.packs)
    large = np.flatnonzero(groups.sizes >= (_BOUNDED_ROWS if bounded else _BATCH_ROWS))
    spans = list(pairwise(np.unique([*bounds, *large, *(large + 1), len(counts)]).tolist()))
    for first in range(0, len(spans), _BATCHES_AT_ONCE):
        batches = []
        for start, end in spans[first : first + _BATCHES_AT_ONCE]:
            sizes = groups.sizes[start:end]
            rows = groups.rows[groups.starts[start] :][: sizes.sum()]
            batches.append(Batch(Groups(rows, sizes), counts[start:end].astype(np.intp), rules.criterion))
        yield _search_batches(dataset, rules, batches)


def _search_batches(dataset: Dataset, rules: Rules, batches: list[Batch]) -> Found:
    counts = np.concatenate([batch.counts for batch in batches])
    offers = Offers.none((len(dataset.attributes), len(counts)))
    for_categories = best_value_against_rest if rules.yes_no else branch_per_value
    rows = np.concatenate([batch.groups.rows for batch in batches])
    gathered = {pack: transposed(pack.cells, rows) for pack in dataset.packs}
    pieces, node, row = [], 0, 0
    for batch in batches:
        size = len(batch.groups.rows)
        nodes, places = slice(node, node := node + len(batch.counts)), slice(row, row := row + size)
        for pack, cells in gathered.items():
            # A column's count table can outgrow its rows when there are many classes.
            table = len(batch.counts) if pack.numeric else len(batch.counts) << pack.code_bits
            width = max(1, _PIECE_CELLS // max(size, min(table, size) * counts.shape[1] // 4))
            for column in range(0, len(cells), width):
                some = slice(column, column + width)
                pieces.append((batch, pack, cells[some, places], (pack.attributes[some], nodes)))

    def run(piece: tuple[Batch, Pack, Array, tuple[Array, slice]]) -> None:
        batch, pack, cells, where = piece
        found = (best_thresholds if pack.numeric else for_categories)(batch, pack, cells)
        for whole, part in zip(offers, found, strict=True):
            whole[where] = part

    in_parallel(run, pieces, worthwhile=len(rows) * len(dataset.attributes) > _PIECE_CELLS)
    return Found(dataset, rules, offers, improvement(counts, offers.left_over, offers.size_terms, rules.criterion))
