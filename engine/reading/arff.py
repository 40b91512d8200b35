"""Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data.attribute import Kind
from engine.data.table import Column, Table, make_table, text_cells
from engine.errors import MAX_COLUMNS, InputError, check_limit, check_table_size
from engine.progress import in_parallel
from engine.reading.declared_dates import with_declared_dates
from engine.reading.grid import Block, Row, blocks_of, count_of, regular_block
from engine.wording import quoted

SIGNATURE = re.compile(rb"(?i)\A(?:\s*%[^\n]*\n)*\s*@(?:relation|attribute)\s")

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|[a-z]+)(.*)")
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,]+")
_LABEL_COUNT = re.compile(r"(?i:@relation)\s.*[\s:]-C\s+(-?\d{1,9})\b")
_NOT_PLAIN = re.compile(r"""['"%{\s]""")
_DATA_LINE = re.compile(rb"(?im)^[ \t]*@data[^\n]*")
_END_BYTES, _BLOCK_BYTES = 1 << 13, 1 << 21
_KINDS = {
    **dict.fromkeys(("numeric", "real", "integer"), Kind.NUMERIC),
    **dict.fromkeys(("{", "string"), Kind.CATEGORICAL),
    "date": Kind.DATE,
}


class _Declared(NamedTuple):
    column: Column
    # What a sparse row leaves out is zero, or the first of the declared values.
    unwritten: str
    date_pattern: str


def read_arff(data: bytes) -> Table:
    """`data` is UTF-8."""
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if not (marker := _DATA_LINE.search(data)):
        raise InputError("It has no @data line; it may be cut off.")
    header = [line.strip() for line in data[: marker.end()].decode().split("\n")]
    declared = [
        _declared(line, number) for number, line in enumerate(header, 1) if line.lower().startswith("@attribute")
    ]
    check_limit(len(declared), MAX_COLUMNS, "columns")
    blocks = _blocks(data, marker.end() + 1, len(header) + 1, [each.unwritten for each in declared])
    if not blocks:
        raise InputError("There are column names but no rows of data.")
    lines, columns = np.concatenate([block.lines for block in blocks]), []
    for index, (column, _, pattern) in enumerate(declared):
        column = replace(column, cells=pa.chunked_array([block.column(index) for block in blocks]))
        columns.append(with_declared_dates(column, pattern) if pattern else column)
    return make_table(_with_labels(columns, header), lines=lines)


def _declared(line: str, number: int) -> _Declared:
    found = _ATTRIBUTE.match(line)
    if not found or found[2].lower() not in _KINDS:
        raise InputError(f"Line {number} declares a kind of attribute that a table cannot hold: {quoted(line)}.")
    kind, values = _KINDS[found[2].lower()], _values(found[3].rpartition("}")[0])
    column = Column(_unquoted(found[1]), text_cells([]), kind, listing=tuple(" ".join(each.split()) for each in values))
    return _Declared(column, [*values, "0"][0], " ".join(_values(found[3])) if kind == Kind.DATE else "")


def _blocks(data: bytes, start: int, first_line: int, unwritten: list[str]) -> list[Block]:
    """Arrow reads the stretches that are plain rows. Comments are mostly at the ends, which are kept short."""
    bounds = [start]
    for wanted in (
        start + _END_BYTES,
        *range(start + _BLOCK_BYTES, len(data) - _END_BYTES, _BLOCK_BYTES),
        len(data) - _END_BYTES,
    ):
        if bounds[-1] < (end := data.find(b"\n", max(wanted, start)) + 1) < len(data):
            bounds.append(end)
    spans = list(pairwise([*bounds, len(data)]))
    first_lines = np.cumsum([first_line, *(count_of(b"\n", data, *span) for span in spans)]).tolist()
    check_table_size(first_lines[-1] - first_line, len(unwritten))

    def read(index: int) -> list[Block]:
        piece, first = data[slice(*spans[index])], first_lines[index]
        if 0 < index < len(spans) - 1 and not _is_irregular(piece):
            quote = "'" if b"'" in piece else '"'
            if block := regular_block(
                pa.py_buffer(piece), len(unwritten), range(first, first_lines[index + 1]), ",", quote
            ):
                # An empty line comes out as a row of empty cells.
                return [block.without(np.asarray(pc.equal(block.columns[0], "")))]
        return blocks_of(_rows(piece.decode().split("\n"), first, unwritten))

    return [block for blocks in in_parallel(read, range(len(spans))) for block in blocks]


def _is_irregular(piece: bytes) -> bool:
    if any(mark in piece for mark in (b"%", b"{", b"\\", b"\t")) or (b"'" in piece and b'"' in piece):
        return True
    return b" " in piece and (b" '" in piece or b' "' in piece)


def _with_labels(columns: list[Column], header: list[str]) -> list[Column]:
    """MEKA's "-C 6" in the relation makes labels of the first six attributes, and "-C -6" of the last six."""
    count = next((int(found[1]) for line in header if (found := _LABEL_COUNT.match(line))), 0)
    if abs(count) >= len(columns) > 0:
        raise InputError(f"Its relation declares {abs(count):,} labels, of only {len(columns):,} attributes.")
    labels = range(count) if count >= 0 else range(len(columns) + count, len(columns))
    return [replace(column, is_target=index in labels) for index, column in enumerate(columns)]


def _rows(lines: list[str], first: int, unwritten: list[str]) -> Iterator[Row]:
    for number, line in enumerate(map(str.strip, lines), first):
        if not line or line.startswith("%"):
            continue
        if line.startswith("{"):
            cells, values = list(unwritten), _values(line[1:].rpartition("}")[0])
            try:
                for index, value in zip(values[::2], values[1::2], strict=True):
                    cells[int(index)] = value
            except (ValueError, IndexError):
                raise InputError(f"Line {number} is not a sparse row of these attributes.") from None
        else:
            cells = _values(line) if _NOT_PLAIN.search(line) else line.removesuffix(",").split(",")
        if len(cells) != len(unwritten):
            raise InputError(f"Line {number} has {len(cells)} values for {len(unwritten)} attributes.")
        yield number, cells


def _values(text: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(text) if value[0] != "%"]


def _unquoted(value: str) -> str:
    if value[0] not in "'\"" or value[-1] != value[0]:
        return value
    value = value[1:-1]
    return re.sub(r"\\(.)", lambda m: " " if m[1] in "nrt" else m[1], value) if "\\" in value else value
