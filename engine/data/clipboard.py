"""Blocks of cells as spreadsheets copy and paste them: tabs between cells, and a line for each row."""

import csv
import io
import re
from collections.abc import Iterable

# A quote wraps a cell only if its partner comes at the cell's end. Any other quote is part of the text.
_CELL = re.compile(r'(?:"(?P<wrapped>(?:[^"]++|"")*+)"|(?P<plain>[^\t\r\n]*))(?P<end>\t|\r\n|\r|\n|\Z)')


def cells_in(text: str) -> list[list[str]]:
    """An empty line is a row with an empty cell: leaving it out would move the rows below it."""
    rows: list[list[str]] = []
    row: list[str] = []
    for found in _CELL.finditer(text):
        if found.start() == len(text) and not row:
            break
        row.append(found["plain"] if found["wrapped"] is None else found["wrapped"].replace('""', '"'))
        if found["end"] != "\t":
            rows.append(row)
            row = []
    return rows


def as_copied(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows(rows)
    return text.getvalue()
