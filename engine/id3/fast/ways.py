"""Which way of searching suits a pack at the nodes of a batch. They all find the same."""

from enum import Enum, auto

from engine.data.packing import Pack
from engine.data.target import Target
from engine.id3.fast.batch import Batch
from engine.id3.fast.best_cuts import Wanted
from engine.id3.measures import ERROR

# From this size a node is searched by itself, and screened. Plain counts are quicker to sort, and so gain later.
_LARGE_ROWS, _LARGE_COUNTED_ROWS = 6_000, 20_000
# With more, the tables of sums would be several times as large as the rows.
_MOST_SCREENED_CLASSES = 64


class Way(Enum):
    # Every column is sorted, for `thresholds` or `summed_thresholds` to score.
    SORTED = auto()
    # Every column is scored from a table of its sums.
    TALLIED = auto()
    # Only the columns that `screening` lets through are sorted.
    SCREENED = auto()
    # As sorted, but by `leaders`, which takes the batches of a level together.
    LEADERS = auto()


def way_for(batch: Batch, pack: Pack) -> Way:
    """Categories count as sorted, and choose for themselves."""
    rows = len(batch.groups.rows)
    table_fits = batch.node_count * batch.class_count << pack.code_bits <= rows
    if pack.are_scales and table_fits and tries_every_threshold(batch, pack):
        return Way.TALLIED
    if not pack.numeric or batch.wanted is Wanted.EVERY_COLUMN:
        return Way.SORTED
    if batch.node_count == 1 and rows >= large_rows(batch.target):
        is_cheap = len(pack.attributes) > 1 and batch.class_count <= _MOST_SCREENED_CLASSES
        return Way.SCREENED if is_cheap and tries_every_threshold(batch, pack) else Way.SORTED
    has_two_classes = batch.only_counts and batch.class_count == 2 and batch.statistics.all()
    if has_two_classes and batch.impurity is not ERROR and not pack.has_missing:
        return Way.LEADERS
    return Way.SORTED


def large_rows(target: Target) -> int:
    return _LARGE_COUNTED_ROWS if target.only_counts else _LARGE_ROWS


def tries_every_threshold(batch: Batch, pack: Pack) -> bool:
    """And gives missing cells a branch of their own."""
    return batch.rules.min_leaf == 1 and not (batch.rules.join_missing and pack.has_missing)
