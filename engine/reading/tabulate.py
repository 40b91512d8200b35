"""Find the table in a grid of cells, and account for every row that is not part of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array
from engine.data.table import Column, ReadOptions, Reason, Table, make_table
from engine.errors import InputError
from engine.progress import in_parallel
from engine.reading.beside import columns_of_table
from engine.reading.grid import Block
from engine.reading.margins import could_be_data, count_notes, filled, find_header, header_names, may_be_data
from engine.reading.orange import declared_columns, declares_columns, with_prefix_applied
from engine.wording import listed, quoted

HEAD_ROWS, TAIL_ROWS = 200, 50
NO_HEADER = "The first row looks like data, so the columns are named by number."
DOUBTFUL_HEADER = "The first row is taken for the columns' names, but it could be data."
_RULE = re.compile(r"(?:\+?[-=][-=+]{2,}:?|:-+:?|-+:)?")


def tabulate(blocks: list[Block], options: ReadOptions, *, unit: str = "line", cut_off: bool = False) -> Table:
    """`unit` is what the source calls a row; `cut_off` says that the last one has no line end."""
    blocks, header_line = _from_first_filled_row(blocks), options.header
    notes: list[str] = []
    if not options.verbatim:
        blocks = _without_side_notes(blocks, notes)
    head = blocks[0].rows(slice(max(HEAD_ROWS, (header_line or 0) + 20)))
    # A line drawn under the header, as in Markdown.
    head = [[""] * len(row) if all(map(_RULE.fullmatch, row)) else row for row in head]
    header = _header(head, blocks[0].lines, header_line)
    data = [row for row in head[header.stop :] if filled(row)]
    start = next((index for index in range(header.stop, len(head)) if filled(head[index])), header.stop)
    top, lines = blocks[0], blocks[0].lines
    if options.verbatim and _blank_rows(top.take(slice(header.stop, start))).all():
        start = header.stop
    blocks = [block for block in (top.take(slice(start, None)), *blocks[1:]) if len(block)]
    if all(_blank_rows(block).all() for block in blocks):
        raise InputError("There are column names but no rows of data.")

    if titles := [int(lines[index]) for index in range(header.start) if filled(head[index])]:
        notes.append(f"Left out above the table: {_places(titles, unit)}.")
    if not header and header_line is None:
        notes.append(NO_HEADER)
    if len(header) == 1 and header_line is None and could_be_data(head[header.start], data):
        notes.append(DOUBTFUL_HEADER)
    if len(header) > 1 and not declares_columns(head[header.start :]):
        notes.append(f"Read as part of the header: {_places(lines[header.start + 1 : header.stop], unit)}.")
    header_rows, last_line = head[header.start : header.stop], blocks[-1].lines[-1]
    if not options.verbatim:
        blocks = _without_notes(blocks, data, notes, unit)
    if header and filled(header_rows[0]) > 1 and not may_be_data(header_rows[0], data):
        blocks = _without_repeats(blocks, header_rows[0], notes, unit)
    # A row of bare separators is a row of missing cells to whoever lines results up with the file.
    spared = options.verbatim and int(top.lengths[header.start])
    if spared == 1:
        blocks = _with_empty_lines_as_cells(blocks)
    blocks = [block.without(_blank_rows(block) & ((block.lengths < spared) | (not spared))) for block in blocks]
    lengths, row_lines = np.concatenate([b.lengths for b in blocks]), np.concatenate([b.lines for b in blocks])
    if not len(lengths):
        raise InputError("There are column names but no rows of data.")
    width = int(top.lengths[header.start]) if header else int(np.median(lengths))
    columns = _columns(blocks, header_rows)
    if header and (lengths == width + 1).all() and _are_row_names(columns, width):
        names = ["", *(column.name for column in columns)]
        columns, width = [replace(c, name=name) for c, name in zip(columns, names, strict=False)], width + 1
    kept = _checked(columns, width, row_lines, notes, unit, named=bool(header))
    _check_short_rows(
        lengths, max(kept, default=0) + 1, row_lines, notes, cut_off=cut_off and row_lines[-1] == last_line
    )
    table = make_table(list(kept.values()), notes, row_lines)
    return replace(table, options=replace(table.options, header=int(lines[header.start]) if header else 0))


def _from_first_filled_row(blocks: list[Block]) -> list[Block]:
    for index, block in enumerate(blocks):
        if not (blank := _blank_rows(block)).all():
            return [block.take(slice(int(blank.argmin()), None)), *blocks[index + 1 :]]
    raise InputError("It is empty: there are no rows.")


def _without_side_notes(blocks: list[Block], notes: list[str]) -> list[Block]:
    head = blocks[0].rows(slice(HEAD_ROWS))
    kept = columns_of_table(head)
    outside = [index for index in range(len(head[0])) if index not in kept]
    # A sparse column may start anywhere, but notes stay near the top.
    later = [blocks[0].take(slice(HEAD_ROWS, None)), *blocks[1:]]
    if not outside or not all(_blank(block.column(index)).all() for block in later for index in outside):
        return blocks
    example = next(row[index] for row in head for index in outside if row[index])
    notes.append(f"Left out beside the table, past an empty column: cells such as {quoted(example)}.")
    return _from_first_filled_row(
        [
            Block([*map(block.column, kept)], block.lines, (block.lengths - kept.start).clip(0, len(kept)))
            for block in blocks
        ]
    )


def _header(head: list[list[str]], lines: Array, line: int | None) -> range:
    if not any(map(filled, head)):
        raise InputError("There are no rows of data.")
    start = int(np.searchsorted(lines, line or 0))
    if start >= len(head):
        raise InputError(f"The header cannot be on line {line}: the table has ended by then.")
    if line != 0 and declares_columns(head[start:]):
        return range(start, start + 3)
    return find_header(head) if line is None else range(start, start + bool(line))


def _blank(cells: pa.Array | pa.ChunkedArray) -> Array:
    return np.asarray(pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)).fill_null(True))


def _blank_rows(block: Block) -> Array:
    blank = np.ones(len(block), bool)
    for column in block.columns:
        if not (blank := blank & _blank(column)).any():
            break
    return blank


def _with_empty_lines_as_cells(blocks: list[Block]) -> list[Block]:
    """In a table of one column, an empty line above the last row is a missing cell."""
    last = max(int(block.lines[~_blank_rows(block)].max(initial=0)) for block in blocks)
    return [replace(block, lengths=np.maximum(block.lengths, block.lines < last)) for block in blocks]


def _without_notes(blocks: list[Block], first: list[list[str]], notes: list[str], unit: str) -> list[Block]:
    """Cut the blocks off after the last row of data. `first` are the first rows of data."""
    tail: list[list[str]] = []
    lines: list[int] = []
    for block in reversed(blocks):
        # Spreadsheets can leave thousands of empty rows at the end.
        stop = len(block) if tail else int(np.flatnonzero(~_blank_rows(block)).max(initial=-1)) + 1
        span = slice(max(0, stop - TAIL_ROWS + len(tail)), stop)
        tail, lines = block.rows(span) + tail, block.lines[span].tolist() + lines
        if len(tail) == TAIL_ROWS:
            break
    if not (count := count_notes(tail, first)):
        return blocks
    below = [line for line, row in zip(lines[-count:], tail[-count:], strict=True) if filled(row)]
    notes.append(f"Left out below the table: {_places(below, unit)}.")
    return [block.without(block.lines >= below[0]) for block in blocks]


def _without_repeats(blocks: list[Block], header: Sequence[str], notes: list[str], unit: str) -> list[Block]:
    """Drop the header where it comes again, as it does in joined files."""

    def repeats(block: Block) -> Array:
        same = np.ones(len(block), bool)
        for name, column in zip(header, block.columns, strict=False):
            same &= np.asarray(pc.equal(column, name).fill_null(not name))
            if not same.any():
                break
        return same

    found = in_parallel(repeats, blocks)
    if len(lines := np.concatenate([block.lines[same] for block, same in zip(blocks, found, strict=True)])):
        notes.append(f"Left out, as a repeat of the header: {_places(lines, unit)}.")
    return [block.without(same) for block, same in zip(blocks, found, strict=True)]


def _columns(blocks: list[Block], header: list[list[str]]) -> list[Column]:
    width = max(len(block.columns) for block in blocks)
    cells = [pa.chunked_array([block.column(index) for block in blocks], pa.string()) for index in range(width)]
    if declares_columns(header):
        return declared_columns(header, cells)
    names = header_names(header) if header else []
    return [with_prefix_applied(Column(names[i] if i < len(names) else "", c)) for i, c in enumerate(cells)]


def _are_row_names(columns: list[Column], width: int) -> bool:
    """R writes a name before each row, and no heading for it."""
    first = columns[0].cells
    return not _blank(columns[width].cells).all() and len(first.unique()) == len(first)


def _checked(
    columns: list[Column], width: int, lines: Array, notes: list[str], unit: str, *, named: bool
) -> dict[int, Column]:
    """Refuse surplus cells and drop the columns that hold nothing. The rest, by position."""
    last_named = max((index for index, column in enumerate(columns) if column.name), default=len(columns))
    kept: dict[int, Column] = {}
    for index, column in enumerate(columns):
        if not column.name:
            if all(_blank(chunk).all() for chunk in column.cells.chunks if chunk.null_count < len(chunk)):
                continue
            used = np.flatnonzero(~_blank(column.cells))
            cell, place = quoted(column.text(int(used[0]))), f"{unit} {lines[used[0]]}"
            if index >= width and len(used) < len(lines):
                raise InputError(
                    f"{place.capitalize()} has more cells than the table's {width} columns: {cell} is left over. "
                    "If a value holds the separator, put it in quotes."
                )
            if index > last_named and len(used) * 2 < len(lines):
                sentence = f"Stray cells beside the table, such as {cell} on {place}."
                column = replace(column, aside=Reason("stray cells beside the table", sentence))
                notes.append(f"{place.capitalize()} has a cell beyond the named columns: {cell}.")
            elif named and not kept and len(column.cells.unique()) == len(lines):
                sentence = "A saved index: it has no name, and every row has its own value."
                column = replace(column, aside=Reason("a saved index", sentence))
        kept[index] = column
    return kept


def _check_short_rows(lengths: Array, width: int, lines: Array, notes: list[str], *, cut_off: bool) -> None:
    short = lines[lengths < width]
    if cut_off and len(short) == 1 and short[0] == lines[-1]:
        raise InputError(f"It seems to be cut off: its last line, {short[0]}, has {lengths[-1]} of {width} cells.")
    if len(short):
        notes.append(f"Fewer than {width} cells, so the last ones count as missing: {_places(short, 'line')}.")


def _places(lines: Sequence[int] | Array, unit: str) -> str:
    return f"{unit}{'s' if len(lines) > 1 else ''} {listed([*map(str, lines)], 6)}"
