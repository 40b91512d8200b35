"""Changes that the user types into a table. Each gives a new table that shares what is unchanged."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array
from engine.data.table import Column, Table, text_cells
from engine.errors import InputError, check_table_size
from engine.wording import quoted

# Neighbours, or the scattered rows of a table that is sorted or searched.
Rows = range | Array
_BLANK_NAMES = ("Column 1", "Column 2", "Column 3", "Class")


def blank_table() -> Table:
    return Table("New table", tuple(Column(name, text_cells([])) for name in _BLANK_NAMES))


def is_blank(table: Table) -> bool:
    """Whether it is a new table that has neither rows nor names of the user's."""
    return not len(table) and all(re.fullmatch(r"Column \d+|Class", name) for name in table.names) and not table.source


def with_cells(table: Table, row: int, column: int, block: Sequence[Sequence[str]]) -> Table:
    """Write rows of cells from a corner, making the table larger where they overhang."""
    width, height = column + max(map(len, block)), max(len(table), row + len(block))
    check_table_size(height, width)
    while len(table.columns) < width:
        table = with_column(table, len(table.columns))
    columns = list(table.columns)
    if extra := height - len(table):
        columns = [spliced(old, range(len(table), len(table)), _empty(extra, old.cells.type)) for old in columns]
    for index in range(column, width):
        texts = [line[index - column] if index - column < len(line) else "" for line in block]
        cells = text_cells([text or None for text in texts])
        columns[index] = spliced(columns[index], range(row, row + len(block)), cells)
    return replace(table, columns=tuple(columns), lines=None if extra else table.lines, edited=True)


def with_cleared(table: Table, rows: Rows, places: range) -> Table:
    columns = list(table.columns)
    for index in places:
        columns[index] = _written(columns[index], rows, _empty(len(rows), columns[index].cells.type))
    return replace(table, columns=tuple(columns), edited=True)


def with_cells_at(table: Table, rows: Array, column: int, block: Sequence[Sequence[str]]) -> Table:
    """As `with_cells`, for rows that are sorted or searched, where there is nothing to overhang into."""
    if len(block) > len(rows) or column + max(map(len, block)) > len(table.columns):
        raise InputError("That does not fit the rows on show. Clear the search and the sorting to add rows or columns.")
    columns = list(table.columns)
    for offset, texts in enumerate(zip_longest(*block)):
        cells = text_cells([text or None for text in texts])
        columns[column + offset] = _written(columns[column + offset], rows[: len(block)], cells)
    return replace(table, columns=tuple(columns), edited=True)


def without_rows(table: Table, rows: Rows) -> Table:
    if isinstance(rows, range):
        columns = tuple(spliced(column, rows, _empty(0, column.cells.type)) for column in table.columns)
    else:
        is_kept = pa.array(~_among(rows, len(table)))
        columns = tuple(replace(column, cells=column.cells.filter(is_kept)) for column in table.columns)
    return replace(table, columns=columns, lines=None, edited=True)


def refilled(table: Table, column: int, block: Sequence[Sequence[str]]) -> Table:
    """A table with no rows, once some are pasted. Its columns stay; a pasted header says which is which."""
    separator = table.options.separator or ","
    if len(table.columns) > 1 and max(map(len, block)) == 1:
        parted = [cells for cells in csv.reader((row[0] for row in block), delimiter=separator) if cells]
        if len(parted) == sum(bool(row[0]) for row in block) and {len(cells) for cells in parted} == {
            len(table.columns)
        }:
            block = parted
    header = [table.match(cell) for cell in block[0]]
    if None not in header and len(set(header)) == len(header):
        by_name = [dict(zip(header, cells, strict=False)) for cells in block[1:]]
        block = [[cells.get(name, "") for name in table.names] for cells in by_name]
    if not block:
        return table
    # Whole rows start at the first column, wherever the cursor was left.
    return with_cells(table, 0, 0 if len(block[0]) >= len(table.columns) else column, block)


def with_column(table: Table, index: int) -> Table:
    name = next(name for number in count(index + 1) if (name := f"Column {number}") not in table.names)
    new = Column(name, _empty(len(table), pa.string()))
    return replace(table, columns=(*table.columns[:index], new, *table.columns[index:]), edited=True)


def without_column(table: Table, index: int) -> Table:
    if len(table.columns) == 1:
        raise InputError("A table needs at least one column.")
    return replace(table, columns=table.columns[:index] + table.columns[index + 1 :], edited=True)


def renamed(table: Table, index: int, name: str) -> Table:
    if not name or name in table.names:
        raise InputError(f"There is already a column {quoted(name)}." if name else "A column needs a name.")
    columns = list(table.columns)
    columns[index] = replace(columns[index], name=name)
    return replace(table, columns=tuple(columns), edited=True)


def spliced(column: Column, rows: range, cells: pa.ChunkedArray) -> Column:
    """The column with `cells` in place of those in `rows`. If they are text, all of it becomes text."""
    old = column.cells if column.cells.type == cells.type else column.cells.cast(cells.type)
    pieces = old[: rows.start].chunks + cells.chunks + old[rows.stop :].chunks
    return replace(column, cells=pa.chunked_array([piece for piece in pieces if len(piece)], cells.type))


def _written(column: Column, rows: Rows, cells: pa.ChunkedArray) -> Column:
    if isinstance(rows, range):
        return spliced(column, rows, cells)
    old, in_order = column.cells.cast(cells.type).combine_chunks(), cells.take(np.argsort(rows)).combine_chunks()
    return replace(column, cells=pa.chunked_array([pc.replace_with_mask(old, _among(rows, len(old)), in_order)]))


def _among(rows: Array, count: int) -> Array:
    is_among = np.zeros(count, bool)
    is_among[rows] = True
    return is_among


def _empty(count: int, kind: pa.DataType) -> pa.ChunkedArray:
    return pa.chunked_array([pa.nulls(count, kind)])
