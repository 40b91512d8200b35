"""A large JSON file whose records are all alike, which Arrow reads many times faster."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.table import Column
from engine.progress import in_parallel

_SMALL_BYTES, _SAMPLE_BYTES, _BLOCK_BYTES = 1 << 18, 1 << 16, 1 << 20
# What may come before and after the one list of records.
_OPENING = re.compile(rb"\s*(?:\{[^\[\]{}]*:\s*)?\[\s*(?=\{)")
_CLOSING = re.compile(rb"\s*\]\s*(?:[^\[\]{}]*\}\s*)?")
_BETWEEN = re.compile(rb"\}\s*,\s*\{")


def regular_columns(data: bytes) -> list[Column] | None:
    """None if the file is small, or anything in it is out of line with its first records."""
    import pyarrow.json

    if len(data) < _SMALL_BYTES:
        return None
    between = None
    if opening := _OPENING.match(data):
        end = data.rfind(b"}", 0, data.rfind(b"]")) + 1
        between = _BETWEEN.search(data, opening.end(), _SAMPLE_BYTES)
        if not (between and _CLOSING.fullmatch(data, end)):
            return None
        pieces = _pieces(data, opening.end(), end, between[0])
    else:
        pieces = _pieces(data, 0, len(data), b"}\n{")

    def lines(span: tuple[int, int]) -> bytes:
        # If this changes anything but the commas between records, what is left is not JSON, and is refused.
        piece = data[span[0] : span[1]]
        return piece.replace(between[0], b"}\n{".ljust(len(between[0]))) if between else piece

    def read(span: tuple[int, int]) -> pa.Table:
        text = lines(span)
        reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(text) + 1)
        return pyarrow.json.read_json(pa.BufferReader(text), reading, parsing)

    try:
        schema = pa.schema(_fields(_first_records(lines(pieces[0]))))
        parsing = pyarrow.json.ParseOptions(schema, newlines_in_values=True, unexpected_field_behavior="error")
        table = pa.concat_tables(in_parallel(read, pieces))
    except (pa.ArrowException, ValueError, TypeError, RecursionError):
        return None
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    if len(table) < 2 or any(
        pa.types.is_floating(each.type) and (pc.max(pc.abs(each)).as_py() or 0) >= 1e15 for each in table.columns
    ):
        return None
    return [Column(name, _cells(cells)) for name, cells in zip(table.column_names, table.columns, strict=True)]


def _pieces(data: bytes, start: int, end: int, between: bytes) -> list[tuple[int, int]]:
    pieces = []
    while (cut := data.find(between, start + _BLOCK_BYTES, end)) >= 0:
        pieces.append((start, cut + 1))
        start = cut + len(between) - 1
    return [*pieces, (start, end)]


def _first_records(lines: bytes) -> list[Any]:
    text, decoder = lines[:_SAMPLE_BYTES].decode(errors="ignore").lstrip(), json.JSONDecoder()
    records: list[Any] = []
    with suppress(ValueError):
        while len(records) < 200:
            record, end = decoder.raw_decode(text)
            records.append(record)
            text = text[end:].lstrip()
    return records


def _fields(records: Sequence[Any]) -> list[tuple[str, pa.DataType]]:
    """Raises ValueError unless the records have the same fields, each of one plain kind."""
    if not records or not all(isinstance(each, dict) and each and list(each) == list(records[0]) for each in records):
        raise ValueError
    fields = []
    for name in records[0]:
        values = [record[name] for record in records if record[name] is not None]
        (kind,) = {float if type(value) is int else type(value) for value in values} or {str}
        if kind is list:
            raise ValueError
        fields.append(
            (
                name,
                pa.struct(_fields(values))
                if kind is dict
                else {str: pa.string(), float: pa.float64(), bool: pa.bool_()}[kind],
            )
        )
    return fields


def _cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Fractions stay floats, as in Parquet. Whole numbers may be codes, and so become text."""
    if cells.type == pa.float64():
        try:
            cells = cells.cast(pa.int64())
        except pa.ArrowInvalid:
            return cells
    return cells.cast(pa.string())
