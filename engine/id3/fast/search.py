"""Score every column at every node of a level, and choose the best."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.arrays import Array, RowGroups
from engine.data.dataset import Dataset
from engine.data.packing import Pack, transposed
from engine.id3.charge import charges
from engine.id3.fast.batch import Batch, BestSplits
from engine.id3.fast.categories import best_value_against_rest, branch_per_value
from engine.id3.fast.disorder import improvement
from engine.id3.fast.groups import best_two_groups
from engine.id3.fast.scoreboard import Scoreboard
from engine.id3.fast.screening import may_win
from engine.id3.fast.summed_thresholds import summed_thresholds
from engine.id3.fast.thresholds import counted_thresholds
from engine.id3.question_list import QuestionList
from engine.id3.rules import Categories, Rules
from engine.progress import in_parallel

# Work is cut into pieces that stay in the processor's cache and that can be cancelled between.
_BATCH_ROWS = 1 << 15
_PIECE_CELLS = 1 << 18
_BATCHES_AT_ONCE = 16
# From this size it pays to search a node of two classes by itself.
_BOUNDED_ROWS = 30_000
_SCREENED_ROWS = 6_000


def best_questions(dataset: Dataset, rules: Rules, groups: RowGroups, statistics: Array) -> tuple[QuestionList, Array]:
    """The question with the highest score at each node, and that score: minus infinity if there is none."""
    if not len(statistics) or not dataset.attributes:
        return QuestionList.blank(len(statistics)), np.full(len(statistics), -np.inf)
    questions, scores = zip(
        *(board.winners() for board in search(dataset, rules, groups, statistics, only_winners=True)), strict=True
    )
    return QuestionList.joined(questions), np.concatenate(scores)


def search(
    dataset: Dataset, rules: Rules, groups: RowGroups, statistics: Array, *, only_winners: bool = False
) -> Iterator[Scoreboard]:
    """What the attributes offer at the nodes with these rows and statistics, some nodes at a time."""
    # By gain ratio, or after a charge, the least disorder may not win.
    only_winners = only_winners and not (rules.measure.is_ratio or rules.charge)
    only_counts = dataset.target.only_counts
    # Keys that also hold a row's place are twice as wide, and have fewer bits to spare for the node.
    batch_rows = _BATCH_ROWS if only_counts else _BATCH_ROWS // 4
    bounds = np.searchsorted(groups.starts, np.arange(0, len(groups.rows), batch_rows))
    # A large node goes alone: to be screened or bounded, and so as not to coarsen the arithmetic of small ones.
    bounded = len(dataset.classes) == 2 and any(pack.numeric and not pack.has_missing for pack in dataset.packs)
    least_alone = (_BOUNDED_ROWS if bounded else batch_rows) if only_counts else _SCREENED_ROWS
    large = np.flatnonzero(groups.sizes >= least_alone)
    spans = list(pairwise(np.unique([*bounds, *large, *(large + 1), len(statistics)]).tolist()))
    for first in range(0, len(spans), _BATCHES_AT_ONCE):
        some = spans[first : first + _BATCHES_AT_ONCE]
        batches = [
            Batch(groups.span(start, end), statistics[start:end], dataset.target, rules, only_winners)
            for start, end in some
        ]
        yield _search_batches(dataset, rules, batches)


def _search_batches(dataset: Dataset, rules: Rules, batches: list[Batch]) -> Scoreboard:
    statistics = np.concatenate([batch.statistics for batch in batches])
    splits = BestSplits.none((len(dataset.attributes), len(statistics)))
    rows = np.concatenate([batch.groups.rows for batch in batches])
    is_much_work = len(rows) * len(dataset.attributes) > _PIECE_CELLS
    sums = np.hstack([batch.sums for batch in batches])
    gathered = {pack: transposed(pack.cells, rows) for pack in dataset.packs}
    pieces, first_node, first_row = [], 0, 0
    for batch in batches:
        nodes = slice(first_node, first_node + batch.node_count)
        places = slice(first_row, first_row + len(batch.groups.rows))
        first_node, first_row = nodes.stop, places.stop
        for pack, all_cells in gathered.items():
            cells, attributes = all_cells[:, places], pack.attributes
            if _is_screened(batch, pack):
                columns = may_win(batch, pack, cells)
                cells, attributes = cells[columns], attributes[columns]
            width = _columns_at_once(batch, pack, len(cells))
            for column in range(0, len(cells), width):
                some = slice(column, column + width)
                pieces.append((batch, pack, cells[some], (attributes[some], nodes)))

    def run(piece: tuple[Batch, Pack, Array, tuple[Array, slice]]) -> None:
        batch, pack, cells, where = piece
        splits.take_in(_best_splits(dataset, batch, pack, cells, where[0]), *where)

    in_parallel(run, pieces, worthwhile=is_much_work)
    scores = improvement(sums, splits.remaining, splits.size_terms, rules.measure)
    charged = np.zeros(scores.shape)
    if rules.charge:
        sizes = np.concatenate([batch.groups.sizes for batch in batches])
        charged = charges(dataset, rules.measure, statistics, sizes, splits.choice_bits)
    return Scoreboard(dataset, rules, splits, scores, rules.measure.impurity.scale(statistics), charged)


def _best_splits(dataset: Dataset, batch: Batch, pack: Pack, cells: Array, attributes: Array) -> BestSplits:
    rules = batch.rules
    if pack.numeric:
        is_plain = batch.only_counts and rules.min_leaf == 1 and not (rules.join_missing and pack.has_missing)
        return (counted_thresholds if is_plain else summed_thresholds)(batch, pack, cells)
    if rules.categories == Categories.TWO_GROUPS:
        return best_two_groups(batch, pack, cells, np.array([dataset.attributes[index].ranked for index in attributes]))
    return (best_value_against_rest if rules.categories == Categories.YES_NO else branch_per_value)(batch, pack, cells)


def _is_screened(batch: Batch, pack: Pack) -> bool:
    is_large = batch.node_count == 1 and len(batch.groups.rows) >= _SCREENED_ROWS
    is_cheap = batch.class_count * len(pack.attributes) <= 4_000
    suits = pack.numeric and not pack.has_missing and not batch.only_counts and batch.rules.min_leaf == 1
    return is_large and is_cheap and suits and batch.only_winners


def _columns_at_once(batch: Batch, pack: Pack, columns: int) -> int:
    """A column's table of sums can outgrow its rows when there are many classes."""
    rows = len(batch.groups.rows)
    table = batch.node_count if pack.numeric else batch.node_count << pack.code_bits
    most = max(1, _PIECE_CELLS // max(rows, min(table, rows) * batch.class_count // 4))
    # Pieces of one size finish together.
    return math.ceil(columns / math.ceil(columns / most))
