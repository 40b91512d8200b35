"""How the search of a level is cut up: nodes into batches, and their columns into pieces for the threads."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, RowGroups, runs_in, slices_of, starts_of
from engine.data.dataset import Dataset
from engine.data.packing import Pack
from engine.id3.fast.batch import Batch
from engine.id3.fast.screening import may_win
from engine.id3.fast.ways import large_rows
from engine.progress import THREADS

# Work is cut into pieces that stay in the processor's cache and that can be cancelled between.
# Threads wait for one another between NumPy's calls, so the pieces are as large as that allows.
_BATCH_ROWS, _JOINED_ROWS = 1 << 15, 1 << 17
_PIECE_CELLS, _JOINED_CELLS = 1 << 20, 1 << 22
_CELLS_WORTH_THREADS = 1 << 18


class Piece(NamedTuple):
    """Some columns at the nodes of a batch."""

    batch: Batch
    pack: Pack
    cells: Array
    attributes: Array


def batch_starts(dataset: Dataset, groups: RowGroups) -> list[int]:
    """The first node of each batch, and then the number of nodes."""
    rows = len(groups.rows)
    count = math.ceil(rows / _BATCH_ROWS)
    if is_worth_threads(rows * len(dataset.attributes)):
        count = math.ceil(count / THREADS) * THREADS
    even = (groups.starts + groups.sizes // 2).searchsorted(np.arange(count) * (rows / count))
    # A large node goes alone: to be screened or bounded, and so as not to coarsen the arithmetic of small ones.
    large = np.flatnonzero(groups.sizes >= large_rows(dataset.target)).tolist()
    return sorted({*even.tolist(), *large, *(node + 1 for node in large), len(groups.sizes)})


def is_worth_threads(cells: int) -> bool:
    return cells > _CELLS_WORTH_THREADS


def joined_up(batches: list[Batch], pack: Pack) -> list[Batch]:
    """Fewer and larger batches for `leaders`, which shares out the columns itself."""
    rows = min(_JOINED_ROWS, math.ceil(_JOINED_CELLS / len(pack.cells)))
    firsts, counts = runs_in(starts_of(np.array([len(batch.groups.rows) for batch in batches])) // rows)
    return [Batch.joined(batches[first : first + count]) for first, count in zip(firsts, counts, strict=True)]


def whole_pieces(batches: list[Batch], pack: Pack) -> Iterator[Piece]:
    """Every column at every batch. One pass over a column gathers its cells for them all."""
    cells, start = pack.cells_of(np.concatenate([batch.groups.rows for batch in batches])), 0
    for batch in batches:
        end = start + len(batch.groups.rows)
        yield from _cut_up(Piece(batch, pack, cells[:, start:end], pack.attributes), len(batches))
        start = end


def screened_pieces(batches: list[Batch], pack: Pack) -> Iterator[Piece]:
    """Only the columns that may win. Each batch is one node."""
    for batch, is_wanted in zip(batches, may_win(Batch.joined(batches), pack).T, strict=True):
        cells = np.array([pack.cells[column].take(batch.groups.rows) for column in np.flatnonzero(is_wanted)])
        yield from _cut_up(Piece(batch, pack, cells, pack.attributes[is_wanted]), len(batches))


def _cut_up(piece: Piece, batch_count: int) -> Iterator[Piece]:
    batch, pack, cells, attributes = piece
    # A column's table of sums can outgrow its rows when there are many classes.
    table = batch.node_count if pack.numeric and not pack.are_scales else batch.node_count << pack.code_bits
    size = len(cells) * max(cells.shape[1], min(table, cells.shape[1]) * batch.class_count // 4)
    # A cell takes more room where it has a weight or a quantity to look up.
    count = math.ceil(size / (_PIECE_CELLS if batch.only_counts else _PIECE_CELLS * 2 / 3))
    if size > _CELLS_WORTH_THREADS:
        count = max(count, THREADS // batch_count)
    return (Piece(batch, pack, cells[some], attributes[some]) for some in slices_of(len(cells), count))
