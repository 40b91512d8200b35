"""JSON: a list of records, one record a line, a list of rows, or an object that holds records or columns."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from engine.data.table import Column, Table, make_table, text_cells, unique_names
from engine.errors import MAX_COLUMNS, InputError, check_density, check_limit
from engine.progress import report
from engine.reading.regular_json import regular_columns
from engine.wording import listed, quoted

JSON_SIGNATURE = re.compile(rb'\s*(?:\[\s*(?:[{\[\]]|$)|\{\s*["}])')
_NOT_RECORDS = 'Its JSON is not a list of records, such as [{"outlook": "sunny", "play": "no"}].'
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


def read_json(data: bytes) -> Table:
    if columns := regular_columns(data):
        return make_table(columns)
    # Numbers stay as they were written, like the cells of any other file.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_record)
    values, place, text, notes = [], 0, data.decode().strip(), list[str]()
    try:
        while place < len(text):
            value, place = decoder.raw_decode(text, place)
            values.append(value)
            while text[place : place + 1].isspace():
                place += 1
        columns = _columns(_records(values[0] if len(values) == 1 else values, notes))
    except json.JSONDecodeError as error:
        raise InputError(f"It is not valid JSON, and may be cut off: {error.msg} on line {error.lineno}.") from None
    except RecursionError:
        raise InputError("Its JSON is nested too deeply to be a table.") from None
    return make_table(columns, notes)


def _record(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """Running a little Python for each record also lets the window, and Cancel, have their turn."""
    report()
    record = dict(pairs)
    if len(record) == len(pairs):
        return record
    return dict(zip(unique_names([name for name, _ in pairs]), (value for _, value in pairs), strict=True))


def _records(value: Any, notes: list[str]) -> list[dict[str, Any]]:
    if isinstance(value, dict):
        parts, lists = list(value.values()), dict(_lists_of_records(value))
        if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list) and "data" not in lists:
            value = [value["columns"], *value["data"]]
        elif lists:
            longest = max(lists, key=lambda name: len(lists[name]))
            if others := [quoted(_whole(name)) for name in lists if name != longest]:
                notes.append(f"Read the records under {quoted(_whole(longest))}, and not those under {listed(others)}.")
            value = lists[longest]
        elif all(isinstance(part, list) for part in parts) and len({*map(len, parts)}) == 1:
            value = [list(value), *map(list, zip(*parts, strict=True))]
        elif all(isinstance(part, dict) for part in parts):
            value = parts if all(key.isdecimal() for key in value) else _by_row(value)
    if isinstance(value, list) and value and all(isinstance(row, list) and len(row) == len(value[0]) for row in value):
        names = unique_names([_text(name) or "" for name in value[0]])
        value = [dict(zip(names, row, strict=True)) for row in value[1:]]
    if not isinstance(value, list) or not all(isinstance(record, dict) for record in value):
        raise InputError(_NOT_RECORDS)
    return value


def _lists_of_records(holder: dict[str, Any]) -> Iterator[tuple[str, list[Any]]]:
    for name, part in _flattened(holder):
        if isinstance(part, list) and part and isinstance(part[0], dict):
            yield name, part


def _by_row(columns: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, cells in columns.items():
        for row, cell in cells.items():
            rows[row][name] = cell
    return list(rows.values())


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _columns(records: Sequence[dict[str, Any]]) -> list[Column]:
    """Only the cells that are there are kept, until the table is known to be of a sane size."""
    cells: dict[str, dict[int, str | None]] = defaultdict(dict)
    names: list[str] = []
    for row, record in enumerate(records):
        fields = _record(list(_flattened(record)))
        if not fields.keys() <= cells.keys():
            check_limit(len(cells) + len(fields.keys() - cells.keys()), MAX_COLUMNS, "columns")
            _add_in_place(names, list(fields), cells)
        for name, value in fields.items():
            cells[name][row] = _text(value)
    check_density(sum(map(len, cells.values())), len(records), len(cells))
    is_parent = {name.rpartition(".")[0] for name in names}
    kept = [name for name in names if name not in is_parent or any(cells[name].values())]
    return [Column(_whole(name), text_cells(map(cells[name].get, range(len(records))))) for name in kept]


def _add_in_place(names: list[str], fields: list[str], known: Collection[str]) -> None:
    """A field that is first met in a later record goes before the one that follows it there."""
    place = len(names)
    for name in reversed(fields):
        if name in known:
            place = names.index(name)
        else:
            names.insert(place, name)


def _text(value: Any) -> str | None:
    if value is None:
        return None
    return _whole(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _whole(text: str) -> str:
    return text if text.isascii() else _HALF_A_CHARACTER.sub("\ufffd", text)
