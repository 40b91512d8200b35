"""Formats that name their own columns: Parquet and JSON."""

import json
import re
from typing import Any

import pyarrow as pa

from engine.data.attribute import Kind
from engine.data.table import Column, Reason, Table, make_table, text_cells
from engine.errors import MAX_COLUMNS, InputError, check_limit, check_table_size
from engine.progress import in_parallel, report

JSON_SIGNATURE = re.compile(rb'\s*(?:\[\s*(?:[{\[\]]|$)|\{\s*["}])')


def read_parquet(data: bytes) -> Table:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        check_table_size(file.metadata.num_rows, len(file.schema_arrow))
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"It is not a readable Parquet file; it may be cut off ({error}).") from None
    index = (table.schema.pandas_metadata or {}).get("index_columns", ())

    def column(position: int) -> Column:
        name, cells = table.column_names[position], table.column(position)
        kind = Kind.CATEGORICAL if pa.types.is_dictionary(cells.type) else None
        order = cells.combine_chunks().dictionary.cast(pa.string()).to_pylist() if kind and cells.type.ordered else ()
        aside = Reason("a saved index", "A saved index.") if name in index else None
        return Column(name, _cells(cells), kind, aside=aside, order=tuple(order))

    return make_table(in_parallel(column, range(table.num_columns)))


def _cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        return cells if cells.type == pa.float64() else cells.cast(pa.string())
    except pa.ArrowException:
        return text_cells([None if value is None else str(value) for value in cells.to_pylist()])


def read_json(text: str) -> Table:
    """A list of records, one record a line, or an object that holds such a list or holds columns."""
    import pandas as pd

    # Numbers stay as they were written, like the cells of any other file.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, object_hook=_yielding)
    values, place, text = [], 0, text.strip()
    try:
        while place < len(text):
            value, place = decoder.raw_decode(text, place)
            values.append(value)
            while text[place : place + 1].isspace():
                place += 1
    except json.JSONDecodeError as error:
        raise InputError(f"It is not valid JSON, and may be cut off: {error.msg} on line {error.lineno}.") from None
    except RecursionError:
        raise InputError("Its JSON is nested too deeply to be a table.") from None
    records = _records(values[0] if len(values) == 1 else values)
    check_limit(len({key for record in records for key in record}), MAX_COLUMNS, "columns")
    nested = any(dict in map(type, record.values()) for record in records)
    frame = pd.json_normalize(records) if nested else pd.DataFrame(records, dtype=object)
    return make_table([Column(str(name), text_cells(map(_text, cells.tolist()))) for name, cells in frame.items()])


def _yielding(record: dict[str, Any]) -> dict[str, Any]:
    """Running a little Python for each record lets the window, and Cancel, have their turn."""
    report()
    return record


def _records(value: Any) -> list[dict[str, Any]]:
    if isinstance(value, dict):
        parts = list(value.values())
        lists = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
        if lists:
            value = max(lists, key=len)
        elif isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
            value = [value["columns"], *value["data"]]
        elif all(isinstance(part, list) for part in parts) and len({*map(len, parts)}) == 1:
            value = [list(value), *map(list, zip(*parts, strict=True))]
        elif all(isinstance(part, dict) for part in parts):
            rows = dict.fromkeys(row for part in parts for row in part)
            by_row = all(key.isdecimal() for key in value)
            value = parts if by_row else [{name: part.get(row) for name, part in value.items()} for row in rows]
    if isinstance(value, list) and value and all(isinstance(row, list) and len(row) == len(value[0]) for row in value):
        value = [dict(zip(map(str, value[0]), row, strict=True)) for row in value[1:]]
    if not isinstance(value, list) or not all(isinstance(record, dict) for record in value):
        raise InputError('Its JSON is not a list of records, such as [{"outlook": "sunny", "play": "no"}].')
    return value


def _text(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    return None if value is None or isinstance(value, float) else json.dumps(value, ensure_ascii=False)
