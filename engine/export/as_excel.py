"""An Excel workbook of one sheet, in which text stays text and numbers are numbers."""

import io
from collections.abc import Collection, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from engine.data.attribute import Kind
from engine.data.conventions import Conventions
from engine.data.interpret import interpret
from engine.data.table import Column
from engine.errors import InputError
from engine.progress import report

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_575, 16_384, 32_767
_ROWS_AT_ONCE = 2_000


def as_excel(columns: Sequence[Column], percentages: Collection[str] = ()) -> bytes:
    """`percentages` names the columns of shares."""
    height = len(columns[0].cells)
    longest = max(pc.max(pc.utf8_length(each.cells)).as_py() or 0 if each.is_text else 0 for each in columns)
    if height > _MOST_ROWS or len(columns) > _MOST_COLUMNS or longest > _LONGEST_CELL:
        raise InputError("Excel cannot hold so many rows or columns, or so long a cell. Write a .csv.")
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        heading, as_percentage = book.add_format({"bold": True}), book.add_format({"num_format": "0.0%"})
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, height, len(columns) - 1)
        for place, column in enumerate(columns):
            texts = map(column.text, range(min(height, 30) if column.is_text else 0))
            width = min(max(len(text) for text in (column.name, "0" * 8, *texts)) + 3, 70)
            sheet.set_column(place, place, width, as_percentage if column.name in percentages else None)
            sheet.write_string(0, place, column.name, heading)
        writers = [sheet.write_string if column.is_text else sheet.write_number for column in columns]
        for start in range(0, height, _ROWS_AT_ONCE):
            report(start / height)
            block = zip(*(column.cells[start : start + _ROWS_AT_ONCE].to_pylist() for column in columns), strict=True)
            for row, cells in enumerate(block, start + 1):
                for place, cell in enumerate(cells):
                    if cell is not None and cell != "":
                        writers[place](row, place, cell)
    return file.getvalue()


def with_numbers(column: Column, conventions: Conventions) -> Column:
    """As floats, if every cell is plainly a number or missing; otherwise as the text that it is."""
    found = interpret(column, None, conventions)
    is_flag = set(found.attribute.labels) <= {"0", "1"} and found.attribute.kind == Kind.CATEGORICAL
    found = interpret(column, Kind.NUMERIC, conventions) if is_flag else found
    if found.attribute.kind != Kind.NUMERIC or found.misfit is not None or found.doubtful is not None:
        return replace(column, cells=column.as_text())
    return replace(column, cells=pa.chunked_array([pa.array(found.attribute.values, from_pandas=True)]))
