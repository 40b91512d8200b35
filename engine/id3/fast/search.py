"""Score every column at every node of a level, and choose the best."""

from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from engine.arrays import Array, RowGroups
from engine.data.dataset import Dataset
from engine.id3.charge import charges
from engine.id3.fast.batch import Batch, BestSplits
from engine.id3.fast.categories import best_value_against_rest, branch_per_value
from engine.id3.fast.disorder import improvement
from engine.id3.fast.groups import best_two_groups
from engine.id3.fast.pieces import Piece, batch_starts, is_tallied, is_worth_threads, pieces_of, tries_every_threshold
from engine.id3.fast.scoreboard import Scoreboard
from engine.id3.fast.summed_thresholds import summed_thresholds
from engine.id3.fast.tallied_thresholds import tallied_thresholds
from engine.id3.fast.thresholds import counted_thresholds
from engine.id3.question_list import QuestionList
from engine.id3.rules import Categories, Rules
from engine.progress import in_parallel

_ROWS_AT_ONCE = 1 << 19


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
    spans = pairwise(batch_starts(dataset, groups))
    for _, some in groupby(spans, key=lambda span: groups.starts[span[0]] // _ROWS_AT_ONCE):
        batches = [
            Batch(groups.span(start, end), statistics[start:end], dataset.target, rules, only_winners)
            for start, end in some
        ]
        yield _search_batches(dataset, rules, batches)


def _search_batches(dataset: Dataset, rules: Rules, batches: list[Batch]) -> Scoreboard:
    statistics = np.concatenate([batch.statistics for batch in batches])
    rows = np.concatenate([batch.groups.rows for batch in batches])
    pieces = pieces_of(dataset, batches, rows)
    sums = np.hstack([batch.sums for batch in batches])
    splits = BestSplits.none((len(dataset.attributes), len(statistics)))
    # With the largest first, the threads finish together.
    in_parallel(
        lambda piece: splits.take_in(_best_splits(dataset, piece), piece.attributes, piece.nodes),
        sorted(pieces, key=lambda piece: -piece.cells.size),
        worthwhile=is_worth_threads(dataset, len(rows)),
    )
    scores = improvement(sums, splits.remaining, splits.size_terms, rules.measure)
    charged = np.zeros(scores.shape)
    if rules.charge:
        sizes = np.concatenate([batch.groups.sizes for batch in batches])
        charged = charges(dataset, rules.measure, statistics, sizes, splits.choice_bits)
    return Scoreboard(dataset, rules, splits, scores, rules.measure.impurity.scale(statistics), charged)


def _best_splits(dataset: Dataset, piece: Piece) -> BestSplits:
    batch, _, pack, cells, attributes = piece
    rules = batch.rules
    if is_tallied(batch, pack):
        return tallied_thresholds(batch, pack, cells)
    if pack.numeric:
        is_plain = batch.only_counts and tries_every_threshold(batch, pack)
        return (counted_thresholds if is_plain else summed_thresholds)(batch, pack, cells)
    if rules.categories == Categories.TWO_GROUPS:
        return best_two_groups(batch, pack, cells, np.array([dataset.attributes[index].ranked for index in attributes]))
    return (best_value_against_rest if rules.categories == Categories.YES_NO else branch_per_value)(batch, pack, cells)
