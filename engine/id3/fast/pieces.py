"""How the search of a level is cut up: nodes into batches, and their columns into pieces for the threads."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, RowGroups, slices_of
from engine.data.dataset import Dataset
from engine.data.packing import Pack
from engine.data.target import Target
from engine.id3.fast.batch import Batch
from engine.id3.fast.screening import may_win
from engine.progress import THREADS

# Work is cut into pieces that stay in the processor's cache and that can be cancelled between.
# Threads wait for one another between NumPy's calls, so the pieces are as large as that allows.
_BATCH_ROWS = 1 << 15
_PIECE_CELLS = 1 << 20
_CELLS_WORTH_THREADS = 1 << 18
# From this size a node is searched by itself, and screened. Plain counts are quicker to sort, and so gain later.
_LARGE_ROWS, _LARGE_COUNTED_ROWS = 6_000, 15_000


class Piece(NamedTuple):
    """Some columns at the nodes of a batch."""

    batch: Batch
    nodes: slice
    pack: Pack
    cells: Array
    attributes: Array


def batch_starts(dataset: Dataset, groups: RowGroups) -> list[int]:
    """The first node of each batch, and then the number of nodes."""
    only_counts, rows = dataset.target.only_counts, len(groups.rows)
    # Keys that also hold a row's place are twice as wide, and have fewer bits to spare for the node.
    count = math.ceil(rows / (_BATCH_ROWS if only_counts else _BATCH_ROWS / 2))
    if is_worth_threads(dataset, rows):
        count = math.ceil(count / THREADS) * THREADS
    even = (groups.starts + groups.sizes // 2).searchsorted(np.arange(count) * (rows / count))
    # A large node goes alone: to be screened or bounded, and so as not to coarsen the arithmetic of small ones.
    large = np.flatnonzero(groups.sizes >= _large_rows(dataset.target)).tolist()
    return sorted({*even.tolist(), *large, *(node + 1 for node in large), len(groups.sizes)})


def is_worth_threads(dataset: Dataset, rows: int) -> bool:
    return rows * len(dataset.attributes) > _CELLS_WORTH_THREADS


def pieces_of(dataset: Dataset, batches: list[Batch], rows: Array) -> list[Piece]:
    """The work for the threads, with the columns left out that cannot win. `rows` are those of all the batches."""
    gathered = {pack: pack.cells_of(rows) for pack in dataset.packs}
    pieces, first_node, first_row = list[Piece](), 0, 0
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
                pieces.append(Piece(batch, nodes, pack, cells[some], attributes[some]))
    return pieces


def _piece_count(batch: Batch, pack: Pack, columns: int, batch_count: int) -> int:
    rows = len(batch.groups.rows)
    # A column's table of sums can outgrow its rows when there are many classes.
    table = batch.node_count if pack.numeric else batch.node_count << pack.code_bits
    cells = columns * max(rows, min(table, rows) * batch.class_count // 4)
    count = math.ceil(cells / (_PIECE_CELLS if batch.only_counts else _PIECE_CELLS / 4))
    return max(count, THREADS // batch_count) if cells > _CELLS_WORTH_THREADS else count


def _is_screened(batch: Batch, pack: Pack) -> bool:
    is_large = batch.node_count == 1 and len(batch.groups.rows) >= _large_rows(batch.target)
    is_cheap = len(pack.attributes) > 1 and batch.class_count * len(pack.attributes) <= 4_000
    suits = pack.numeric and batch.only_winners and tries_every_threshold(batch, pack)
    return is_large and is_cheap and suits and not is_tallied(batch, pack)


def _large_rows(target: Target) -> int:
    return _LARGE_COUNTED_ROWS if target.only_counts else _LARGE_ROWS


def is_tallied(batch: Batch, pack: Pack) -> bool:
    """Whether a table of every number at every node is no larger than the rows."""
    table = batch.node_count * batch.class_count << pack.code_bits
    return pack.are_scales and table <= len(batch.groups.rows) and tries_every_threshold(batch, pack)


def tries_every_threshold(batch: Batch, pack: Pack) -> bool:
    """And gives missing cells a branch of their own."""
    return batch.rules.min_leaf == 1 and not (batch.rules.join_missing and pack.has_missing)
