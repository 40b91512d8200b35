"""Score every column at every node of a level, and choose the best."""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, RowGroups, slices_of
from engine.data.dataset import Dataset
from engine.data.packing import Pack
from engine.data.target import Target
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
from engine.progress import THREADS, in_parallel

# Work is cut into pieces that stay in the processor's cache and that can be cancelled between.
# Threads wait for one another between NumPy's calls, so the pieces are as large as that allows.
_BATCH_ROWS = 1 << 15
_PIECE_CELLS = 1 << 20
_ROWS_AT_ONCE = 1 << 19
_CELLS_WORTH_THREADS = 1 << 18
# From this size a node is searched by itself, and screened. Plain counts are quicker to sort, and so gain later.
_LARGE_ROWS, _LARGE_COUNTED_ROWS = 6_000, 15_000


class _Piece(NamedTuple):
    """Some columns at the nodes of a batch."""

    batch: Batch
    nodes: slice
    pack: Pack
    cells: Array
    attributes: Array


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
    spans = pairwise(_batch_starts(dataset, groups))
    for _, some in groupby(spans, key=lambda span: groups.starts[span[0]] // _ROWS_AT_ONCE):
        batches = [
            Batch(groups.span(start, end), statistics[start:end], dataset.target, rules, only_winners)
            for start, end in some
        ]
        yield _search_batches(dataset, rules, batches)


def _batch_starts(dataset: Dataset, groups: RowGroups) -> list[int]:
    """The first node of each batch, and then the number of nodes."""
    only_counts, rows = dataset.target.only_counts, len(groups.rows)
    # Keys that also hold a row's place are twice as wide, and have fewer bits to spare for the node.
    count = math.ceil(rows / (_BATCH_ROWS if only_counts else _BATCH_ROWS / 2))
    if _is_worth_threads(dataset, rows):
        count += -count % THREADS
    even = (groups.starts + groups.sizes // 2).searchsorted(np.arange(count) * (rows / count))
    # A large node goes alone: to be screened or bounded, and so as not to coarsen the arithmetic of small ones.
    large = np.flatnonzero(groups.sizes >= _large_rows(dataset.target)).tolist()
    return sorted({*even.tolist(), *large, *(node + 1 for node in large), len(groups.sizes)})


def _is_worth_threads(dataset: Dataset, rows: int) -> bool:
    return rows * len(dataset.attributes) > _CELLS_WORTH_THREADS


def _search_batches(dataset: Dataset, rules: Rules, batches: list[Batch]) -> Scoreboard:
    statistics = np.concatenate([batch.statistics for batch in batches])
    rows = np.concatenate([batch.groups.rows for batch in batches])
    gathered = {pack: pack.cells_of(rows) for pack in dataset.packs}
    pieces, first_node, first_row = list[_Piece](), 0, 0
    for batch in batches:
        nodes = slice(first_node, first_node + batch.node_count)
        places = slice(first_row, first_row + len(batch.groups.rows))
        first_node, first_row = nodes.stop, places.stop
        for pack, all_cells in gathered.items():
            cells, attributes = all_cells[:, places], pack.attributes
            if _is_screened(batch, pack):
                columns = may_win(batch, pack, cells)
                cells, attributes = cells[columns], attributes[columns]
            for some in slices_of(len(cells), _piece_count(batch, pack, len(cells), len(batches))):
                pieces.append(_Piece(batch, nodes, pack, cells[some], attributes[some]))
    sums = np.hstack([batch.sums for batch in batches])
    splits = BestSplits.none((len(dataset.attributes), len(statistics)))
    # With the largest first, the threads finish together.
    in_parallel(
        lambda piece: splits.take_in(_best_splits(dataset, piece), piece.attributes, piece.nodes),
        sorted(pieces, key=lambda piece: -piece.cells.size),
        worthwhile=_is_worth_threads(dataset, len(rows)),
    )
    scores = improvement(sums, splits.remaining, splits.size_terms, rules.measure)
    charged = np.zeros(scores.shape)
    if rules.charge:
        sizes = np.concatenate([batch.groups.sizes for batch in batches])
        charged = charges(dataset, rules.measure, statistics, sizes, splits.choice_bits)
    return Scoreboard(dataset, rules, splits, scores, rules.measure.impurity.scale(statistics), charged)


def _piece_count(batch: Batch, pack: Pack, columns: int, batch_count: int) -> int:
    rows = len(batch.groups.rows)
    # A column's table of sums can outgrow its rows when there are many classes.
    table = batch.node_count if pack.numeric else batch.node_count << pack.code_bits
    cells = columns * max(rows, min(table, rows) * batch.class_count // 4)
    count = math.ceil(cells / (_PIECE_CELLS if batch.only_counts else _PIECE_CELLS / 4))
    return max(count, THREADS // batch_count) if cells > _CELLS_WORTH_THREADS else count


def _best_splits(dataset: Dataset, piece: _Piece) -> BestSplits:
    batch, _, pack, cells, attributes = piece
    rules = batch.rules
    if pack.numeric:
        is_plain = batch.only_counts and _tries_every_threshold(batch, pack)
        return (counted_thresholds if is_plain else summed_thresholds)(batch, pack, cells)
    if rules.categories == Categories.TWO_GROUPS:
        return best_two_groups(batch, pack, cells, np.array([dataset.attributes[index].ranked for index in attributes]))
    return (best_value_against_rest if rules.categories == Categories.YES_NO else branch_per_value)(batch, pack, cells)


def _is_screened(batch: Batch, pack: Pack) -> bool:
    is_large = batch.node_count == 1 and len(batch.groups.rows) >= _large_rows(batch.target)
    is_cheap = len(pack.attributes) > 1 and batch.class_count * len(pack.attributes) <= 4_000
    return is_large and is_cheap and pack.numeric and batch.only_winners and _tries_every_threshold(batch, pack)


def _large_rows(target: Target) -> int:
    return _LARGE_COUNTED_ROWS if target.only_counts else _LARGE_ROWS


def _tries_every_threshold(batch: Batch, pack: Pack) -> bool:
    """And gives missing cells a branch of their own."""
    return batch.rules.min_leaf == 1 and not (batch.rules.join_missing and pack.has_missing)
