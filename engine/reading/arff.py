"""Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.data.attribute import Kind
from engine.data.table import Column, Table, make_table, text_cells
from engine.errors import InputError
from engine.progress import report
from engine.reading.grid import Row, blocks_of
from engine.wording import quoted

SIGNATURE = re.compile(rb"(?i)\A(?:\s*%[^\n]*\n)*\s*@(?:relation|attribute)\s")

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|[a-z]+)(.*)")
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,]+")
_LABEL_COUNT = re.compile(r"(?i:@relation)\s.*[\s:]-C\s+(-?\d{1,9})\b")
_NOT_PLAIN = re.compile(r"""['"%{\s]""")
_KINDS = {
    **dict.fromkeys(("numeric", "real", "integer"), Kind.NUMERIC),
    **dict.fromkeys(("{", "string"), Kind.CATEGORICAL),
    "date": Kind.DATE,
}


def read_arff(text: str) -> Table:
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text)]
    start = next((index + 1 for index, line in enumerate(lines) if line.lower().startswith("@data")), None)
    if start is None:
        raise InputError("It has no @data line; it may be cut off.")
    columns, unwritten = [], []
    for number, line in enumerate(lines[:start], 1):
        if line.lower().startswith("@attribute"):
            found = _ATTRIBUTE.match(line)
            if not found or found[2].lower() not in _KINDS:
                raise InputError(
                    f"Line {number} declares a kind of attribute that a table cannot hold: {quoted(line)}."
                )
            columns.append(Column(_unquoted(found[1]), text_cells([]), _KINDS[found[2].lower()]))
            # What a sparse row leaves out is zero, or the first of the declared values.
            unwritten.append([*_values(found[3].rpartition("}")[0]), "0"][0])
    columns = _with_labels(columns, lines[:start])
    blocks = blocks_of(_rows(lines, start, unwritten))
    if not blocks:
        raise InputError("There are column names but no rows of data.")
    filled = [replace(c, cells=pa.chunked_array([b.column(i) for b in blocks])) for i, c in enumerate(columns)]
    return make_table(filled, lines=np.concatenate([block.lines for block in blocks]))


def _with_labels(columns: list[Column], header: list[str]) -> list[Column]:
    """MEKA's "-C 6" in the relation makes labels of the first six attributes, and "-C -6" of the last six."""
    count = next((int(found[1]) for line in header if (found := _LABEL_COUNT.match(line))), 0)
    if abs(count) >= len(columns) > 0:
        raise InputError(f"Its relation declares {abs(count):,} labels, of only {len(columns):,} attributes.")
    labels = range(count) if count >= 0 else range(len(columns) + count, len(columns))
    return [replace(column, is_target=index in labels) for index, column in enumerate(columns)]


def _rows(lines: list[str], start: int, unwritten: list[str]) -> Iterator[Row]:
    for number, line in enumerate(lines[start:], start + 1):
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
        if not number % 1000:
            report(number / len(lines))


def _values(text: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(text) if value[0] != "%"]


def _unquoted(value: str) -> str:
    if value[0] not in "'\"" or value[-1] != value[0]:
        return value
    value = value[1:-1]
    return re.sub(r"\\(.)", lambda m: " " if m[1] in "nrt" else m[1], value) if "\\" in value else value
