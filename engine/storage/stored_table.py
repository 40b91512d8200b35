"""Tables, and their differences, as the parts of a project file."""

from collections.abc import Sequence
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet

from engine.data.attribute import Kind
from engine.data.table import Column, ReadOptions, Reason, Table
from engine.errors import MAX_CELLS, MAX_FILE_BYTES, check_limit, check_table_size
from engine.progress import report
from engine.project.patches import ColumnPatch, TablePatch

_GROUP_CELLS = 2_000_000
# The members that hold cells. Those of the undo history and the pins lie end to end in one column.
TABLE, TEST, VALIDATION, HISTORY = "table.parquet", "test.parquet", "validation.parquet", "history.parquet"
Members = dict[str, list[pa.ChunkedArray]]


class CellStore:
    """Gathers the cells that are to be written, and says where each run of them will be."""

    def __init__(self) -> None:
        self._columns: Members = {}
        self._runs: list[pa.Array] = []
        self._length = 0

    def put(self, cells: pa.ChunkedArray, member: str) -> dict[str, Any]:
        place = {"member": member, "column": 0, "start": 0, "count": len(cells), "floats": cells.type != pa.string()}
        if member == HISTORY:
            place["start"] = self._length
            self._runs += cells.cast(pa.string()).chunks
            self._length += len(cells)
        else:
            place["column"] = len(self._columns.setdefault(member, []))
            self._columns[member].append(cells)
        return place

    @property
    def members(self) -> Members:
        return {**self._columns, HISTORY: [pa.chunked_array(self._runs, pa.string())]}


def stored_table(patch: TablePatch, store: CellStore, member: str) -> dict[str, Any] | str:
    if patch.is_empty:
        return "same"
    table = patch.outline
    return {
        "name": table.name,
        "notes": table.notes,
        "sheets": table.sheets,
        "sheet": table.options.sheet,
        "separator": table.options.separator,
        "encoding": table.options.encoding,
        "header": table.options.header,
        "columns": [part if isinstance(part, int) else _stored_column(part, store, member) for part in patch.columns],
    }


def table_from(stored: dict[str, Any] | str, members: Members) -> TablePatch:
    if isinstance(stored, str):
        return TablePatch(Table("", ()), (), is_empty=True)
    options = ReadOptions(stored["sheet"], stored["separator"], stored["encoding"], stored["header"])
    notes, sheets = tuple(map(str, stored["notes"])), tuple(map(str, stored["sheets"]))
    columns = tuple(part if isinstance(part, int) else _column_from(part, members) for part in stored["columns"])
    return TablePatch(Table(str(stored["name"]), (), notes, options=options, sheets=sheets), columns)


def _stored_column(patch: ColumnPatch, store: CellStore, member: str) -> dict[str, Any]:
    column = patch.column
    return {
        "name": column.name,
        "kind": column.kind,
        "is_target": column.is_target,
        "order": column.order,
        "listing": column.listing,
        "aside": {"brief": column.aside.brief, "sentence": column.aside.sentence} if column.aside else None,
        "cells": store.put(column.cells, member),
        "base": patch.base,
        "rows": [patch.rows.start, patch.rows.stop],
    }


def _column_from(stored: dict[str, Any], members: Members) -> ColumnPatch:
    place, aside = stored["cells"], stored["aside"]
    cells = members[place["member"]][place["column"]].slice(place["start"], place["count"])
    if len(cells) != place["count"]:
        raise ValueError("some of its cells are gone")
    column = Column(
        str(stored["name"]),
        cells.cast(pa.float64() if place["floats"] else pa.string()),
        Kind(stored["kind"]) if stored["kind"] else None,
        bool(stored["is_target"]),
        Reason(str(aside["brief"]), str(aside["sentence"])) if aside else None,
        tuple(map(str, stored["order"])),
        tuple(map(str, stored["listing"])),
    )
    return ColumnPatch(column, stored["base"], range(*stored["rows"]))


def write_cells(columns: Sequence[pa.ChunkedArray], file: IO[bytes]) -> None:
    cells = pa.table(list(columns), names=[str(index) for index in range(len(columns))])
    # A dictionary only slows down a column whose cells nearly all differ.
    repeating = [str(index) for index, column in enumerate(columns) if len(column[:2_000].unique()) < 1_000]
    rows = max(_GROUP_CELLS // len(columns), 5_000)
    with pyarrow.parquet.ParquetWriter(file, cells.schema, use_dictionary=repeating, write_statistics=False) as writer:
        for start in range(0, len(cells), rows):
            report(start / len(cells))
            writer.write_table(cells.slice(start, rows))


def read_cells(data: bytes, member: str) -> list[pa.ChunkedArray]:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    check_limit(file.metadata.num_rows * file.metadata.num_columns, 2 * MAX_CELLS, "cells")
    if member != HISTORY:
        check_table_size(file.metadata.num_rows, file.metadata.num_columns)
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    check_limit(sum(group.total_byte_size for group in groups), MAX_FILE_BYTES, "bytes once unpacked")
    return list(file.read().columns)
