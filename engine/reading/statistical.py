"""SPSS, Stata and SAS files, with their labels, their order and their declared missing values."""

import io
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from engine.data.attribute import Kind
from engine.data.categories import natural_key
from engine.data.table import Column, ReadOptions, Table, make_table, text_cells
from engine.errors import InputError, check_table_size
from engine.progress import report
from engine.reading.grid import numbers_as_text
from engine.wording import number, quoted

_READERS = {
    rb"\$FL[23]@": "read_sav",
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00": "read_dta",
    rb"\x00{12}\xc2\xea\x81\x60": "read_sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "read_xport",
}
# With fewer of its values labelled, a variable is numbers that have a remark or two.
_LABELLED_ENOUGH = 0.7


class _Yielding(io.BytesIO):
    """Running a little Python for each read lets the window have its turn."""

    def read(self, size: int | None = -1) -> bytes:
        return super().read(size)


def reader_for(data: bytes) -> str | None:
    return next((reader for pattern, reader in _READERS.items() if re.match(pattern, data)), None)


def read_statistical(data: bytes, reader: str, options: ReadOptions, path: Path) -> Table:
    import pyreadstat

    read = partial(getattr(pyreadstat, reader), encoding=options.encoding, output_format="dict")
    try:
        about = read(io.BytesIO(data), metadataonly=True)[1]
        check_table_size(about.number_rows or 0, about.number_columns)
        values, about = read(_Yielding(data))
        labels = dict(about.variable_value_labels)
        # SAS keeps its value labels in a file beside the table.
        catalogues = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
        if reader == "read_sas7bdat" and (catalogue := next(filter(Path.is_file, catalogues), None)):
            formats = pyreadstat.read_sas7bcat(catalogue, output_format="dict")[1].value_labels
            labels = {name: formats[form] for name, form in about.variable_to_label.items() if form in formats}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise InputError(f"It is not a readable SPSS, Stata or SAS file; it may be cut off ({error}).") from None
    columns, notes = [], []
    for name, cells in values.items():
        report()
        column = _column(_title(name, about.column_names_to_labels.get(name)), cells)
        if own := labels.get(name):
            column = _labelled(column, own, is_ordered=about.variable_measure.get(name) == "ordinal")
            if column.kind is None and column.cells.null_count < len(cells):
                notes.append(f"{quoted(name)} has labels for only a few of its values, so it is read as numbers.")
        columns.append(column)
    return make_table(columns, notes)


def _title(name: str, label: str | None) -> str:
    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text).casefold()

    if not label or letters(label) == letters(name):
        return name
    return f"{name}: {label.removeprefix(name + ' ').removeprefix(name + '. ').strip()}"


def _column(name: str, values: Sequence[Any]) -> Column:
    cells = pa.array(values, from_pandas=True)
    if pa.types.is_temporal(cells.type):
        return Column(name, text_cells(None if each is None else str(each) for each in cells.to_pylist()), Kind.DATE)
    if pa.types.is_floating(cells.type):
        # Stata's short floats make 5.1 into 5.0999999.
        with np.errstate(over="ignore"):
            wide = cells.to_numpy(zero_copy_only=False)
            is_short = np.array_equal(wide, wide.astype(np.float32), equal_nan=True) and (wide % 1 > 0).any()
        cells = cells.cast(pa.float32()).cast(pa.string()) if is_short else numbers_as_text(cells)
    return Column(name, pa.chunked_array([cells.cast(pa.string())]))


def _labelled(column: Column, labels: Mapping[Any, str], *, is_ordered: bool) -> Column:
    by_code = {
        code if isinstance(code, str) else number(code): " ".join(label.split()) for code, label in labels.items()
    }
    encoded = column.cells.combine_chunks().dictionary_encode()
    codes = encoded.dictionary.to_pylist()
    if sum(bool(by_code.get(code)) for code in codes) < _LABELLED_ENOUGH * len(codes):
        return column
    names = [by_code.get(code) or code for code in codes]
    order = tuple(by_code.get(code) or code for code in sorted(codes, key=natural_key))
    cells = pa.chunked_array([pa.array(names, pa.string()).take(encoded.indices)])
    return Column(column.name, cells, Kind.CATEGORICAL, order=order if is_ordered else (), listing=order)
