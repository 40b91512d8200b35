"""Score every column at every node of a level, and choose the best."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from engine.arrays import Array, RowGroups
from engine.data.dataset import Dataset
from engine.id3.charge import charges
from engine.id3.fast.batch import Batch, BestSplits
from engine.id3.fast.best_cuts import Wanted
from engine.id3.fast.categories import best_value_against_rest, branch_per_value
from engine.id3.fast.disorder import improvement
from engine.id3.fast.groups import best_two_groups
from engine.id3.fast.leaders import winning_thresholds
from engine.id3.fast.pieces import Piece, batch_starts, is_worth_threads, joined_up, screened_pieces, whole_pieces
from engine.id3.fast.scoreboard import Scoreboard
from engine.id3.fast.summed_thresholds import summed_thresholds
from engine.id3.fast.tallied_thresholds import tallied_thresholds
from engine.id3.fast.thresholds import counted_thresholds
from engine.id3.fast.ways import Way, tries_every_threshold, way_for
from engine.id3.question_list import QuestionList
from engine.id3.rules import Categories, Rules
from engine.progress import in_parallel

_ROWS_AT_ONCE = 1 << 19


def best_questions(dataset: Dataset, rules: Rules, groups: RowGroups, statistics: Array) -> tuple[QuestionList, Array]:
    """The question with the highest score at each node, and that score: minus infinity if there is none."""
    if not len(statistics) or not dataset.attributes:
        return QuestionList.blank(len(statistics)), np.full(len(statistics), -np.inf)
    questions, scores = zip(
        *(board.winners() for board in search(dataset, rules, groups, statistics, Wanted.FIRST_WINNER)), strict=True
    )
    return QuestionList.joined(questions), np.concatenate(scores)


def search(
    dataset: Dataset, rules: Rules, groups: RowGroups, statistics: Array, wanted: Wanted = Wanted.EVERY_COLUMN
) -> Iterator[Scoreboard]:
    """What the attributes offer at the nodes with these rows and statistics, some nodes at a time."""
    # By gain ratio, or after a charge, the least disorder may not win.
    if rules.measure.is_ratio or rules.charge:
        wanted = Wanted.EVERY_COLUMN
    spans = pairwise(batch_starts(dataset, groups))
    for _, some in groupby(spans, key=lambda span: groups.starts[span[0]] // _ROWS_AT_ONCE):
        batches, first = list[Batch](), 0
        for start, end in some:
            nodes = np.arange(first, first + end - start)
            batches.append(Batch(groups.span(start, end), statistics[start:end], dataset.target, rules, wanted, nodes))
            first += len(nodes)
        yield _search_batches(dataset, rules, batches)


def _search_batches(dataset: Dataset, rules: Rules, batches: list[Batch]) -> Scoreboard:
    statistics = np.concatenate([batch.statistics for batch in batches])
    splits, pieces = BestSplits.none((len(dataset.attributes), len(statistics))), list[Piece]()
    for pack in dataset.packs:
        by_way = defaultdict(list)
        for batch in batches:
            by_way[way_for(batch, pack)].append(batch)
        if led := by_way[Way.LEADERS]:
            for batch in joined_up(led, pack):
                splits.take_in(winning_thresholds(batch, pack), pack.attributes, batch.nodes)
        if large := by_way[Way.SCREENED]:
            pieces += screened_pieces(large, pack)
        if others := by_way[Way.SORTED] + by_way[Way.TALLIED]:
            pieces += whole_pieces(others, pack)
    # With the largest first, the threads finish together.
    in_parallel(
        lambda piece: splits.take_in(_best_splits(dataset, piece), piece.attributes, piece.batch.nodes),
        sorted(pieces, key=lambda piece: -piece.cells.size),
        worthwhile=is_worth_threads(sum(piece.cells.size for piece in pieces)),
    )
    sums = np.hstack([batch.sums for batch in batches])
    scores = improvement(sums, splits.remaining, splits.size_terms, rules.measure)
    charged = np.zeros(scores.shape)
    if rules.charge:
        sizes = np.concatenate([batch.groups.sizes for batch in batches])
        charged = charges(dataset, rules.measure, statistics, sizes, splits.choice_bits)
    return Scoreboard(dataset, rules, splits, scores, rules.measure.impurity.scale(statistics), charged)


def _best_splits(dataset: Dataset, piece: Piece) -> BestSplits:
    batch, pack, cells, attributes = piece
    rules = batch.rules
    if way_for(batch, pack) is Way.TALLIED:
        return tallied_thresholds(batch, pack, cells)
    if pack.numeric:
        is_plain = batch.only_counts and tries_every_threshold(batch, pack)
        return (counted_thresholds if is_plain else summed_thresholds)(batch, pack, cells)
    if rules.categories == Categories.TWO_GROUPS:
        return best_two_groups(batch, pack, cells, np.array([dataset.attributes[index].ranked for index in attributes]))
    return (best_value_against_rest if rules.categories == Categories.YES_NO else branch_per_value)(batch, pack, cells)
