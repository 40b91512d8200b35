"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from engine.arrays import Array
from engine.data.attribute import tidy
from engine.data.table import ReadOptions, Table
from engine.errors import InputError, check_table_size
from engine.progress import report
from engine.reading.archive import ZIP, opened_zip
from engine.reading.far_cells import drawn_together, is_surely_compact, without_long_gaps
from engine.reading.grid import Block, numbers_as_text
from engine.reading.tabulate import tabulate
from engine.wording import listed, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ABOUT_THE_DATA = re.compile(
    r"(?i)notes?|read ?me|info|about|cover|instructions|contents|metadata|legend|variables"
    r"|.*(?:code ?book|dictionary|descriptions?)"
)
_MERGED_DOWN = re.compile(rb'number-rows-spanned="(?!1")')
_SHEET = re.compile(r"xl[/\\]worksheets[/\\][^/]+\.xml")
_BLOCK_ROWS, _LONGEST_CODEBOOK = 5_000, 5_000


def read_workbook(data: bytes, options: ReadOptions) -> Table:
    from python_calamine import CalamineError

    parts = _Parts(data)
    try:
        sheets = _Sheets(parts.opened(), merges=not parts.is_open_document)
        sheet = sheets.of_data() if options.sheet is None else sheets.opened(_named(options.sheet, sheets.names))
    except CalamineError as error:
        raise InputError(f"It is not a readable workbook; it may be cut off or have a password ({error}).") from None
    blocks = list(_blocks(sheet, merges=not parts.is_open_document))
    if (rows := parts.rows_by_height.get(sheet.total_height + 1)) is not None:
        blocks = [replace(block, lines=rows[block.lines - 1]) for block in blocks]
    table = tabulate(blocks, options, unit="row")
    notes = table.notes
    if parts.has_merged_rows:
        notes = (*notes, "A cell that is merged downwards counts in its first row only; saved as .xlsx, it fills all.")
    if options.sheet is None and len(sheets.names) > 1:
        others = listed([quoted(name) for name in sheets.names if name != sheet.name])
        notes = (f"Read the sheet {quoted(sheet.name)}, and not {others}.", *notes)
    return replace(table, notes=notes, sheets=tuple(sheets.names), options=replace(table.options, sheet=sheet.name))


class _Parts:
    """The members of a workbook's zip, with any far cells drawn in."""

    def __init__(self, data: bytes) -> None:
        self._data, self._changed = data, dict[str, bytes]()
        self.is_open_document = self.has_merged_rows = False
        # For the sheets that were drawn together, the rows that theirs stand for.
        self.rows_by_height: dict[int, Array] = {}
        if data.startswith(ZIP):
            with opened_zip(data) as archive:
                for entry in archive.infolist():
                    report()
                    self._look_at(archive, entry)

    def opened(self) -> "CalamineWorkbook":
        from python_calamine import CalamineError, CalamineWorkbook

        if not self._changed:
            # Calamine refuses some zips that every other reader takes, until they are packed afresh.
            try:
                return CalamineWorkbook.from_filelike(io.BytesIO(self._data))
            except CalamineError:
                if not self._data.startswith(ZIP):
                    raise
        file = io.BytesIO()
        with opened_zip(self._data) as archive, zipfile.ZipFile(file, "w") as packed:
            for name in dict.fromkeys(archive.namelist()):
                packed.writestr(name.replace("\\", "/"), self._changed.get(name) or archive.read(name))
        file.seek(0)
        return CalamineWorkbook.from_filelike(file)

    def _look_at(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> None:
        if entry.filename == "content.xml":
            xml = archive.read(entry)
            # Calamine cannot tell which cells of an OpenDocument are merged.
            self.is_open_document, self.has_merged_rows = True, bool(_MERGED_DOWN.search(xml))
            if (shorter := without_long_gaps(xml)) != xml:
                self._changed[entry.filename] = shorter
        elif _SHEET.fullmatch(entry.filename) and not is_surely_compact(
            archive.open(entry).read(4_096), entry.file_size
        ):
            drawn = drawn_together(archive.read(entry))
            if drawn:
                self._changed[entry.filename] = drawn.xml
                self.rows_by_height[len(drawn.rows)] = drawn.rows


class _Sheets:
    def __init__(self, book: "CalamineWorkbook", *, merges: bool) -> None:
        from python_calamine import SheetTypeEnum, SheetVisibleEnum

        about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in about]
        about.sort(
            key=lambda each: (each.visible != SheetVisibleEnum.Visible, bool(_ABOUT_THE_DATA.fullmatch(each.name)))
        )
        self._likeliest_first = [sheet.name for sheet in about]
        self.opened = cache(partial(book.get_sheet_by_name, load_merged_cells=merges))

    def of_data(self) -> "CalamineSheet":
        """The first that holds a table, unless it only describes the columns of another."""
        if not self.names:
            raise InputError("It has no sheet of cells.")
        tables = (sheet for sheet in map(self.opened, self._likeliest_first) if min(sheet.width, sheet.height) > 1)
        first = next(tables, None) or self.opened(self.names[0])
        described = _words(first.to_python(), slice(2)) if first.height <= _LONGEST_CODEBOOK else set()
        for other in tables if 2 * len(described) >= first.height else ():
            for names in (_words([row], slice(None)) for row in other.to_python(nrows=5)):
                is_its_header = any(names == _words([row], slice(None)) for row in first.to_python(nrows=5))
                if len(names) > 2 and len(names & described) > 0.6 * len(names) and not is_its_header:
                    return other
        return first


def _words(rows: Iterable[Sequence[Any]], columns: slice) -> set[str]:
    return {cell.strip().casefold() for row in rows for cell in row[columns] if isinstance(cell, str) and cell.strip()}


def _named(wanted: str, names: list[str]) -> str:
    for name in sorted(names, key=lambda name: name != wanted):
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise InputError(f"There is no sheet {quoted(wanted)}. It has {listed([*map(quoted, names)], 12)}.")


def _blocks(sheet: "CalamineSheet", *, merges: bool) -> Iterator[Block]:
    if not sheet.height or sheet.start is None:
        return
    check_table_size(sheet.height, sheet.width)
    rows = iter(sheet.iter_rows(empty_as_none=True))
    if merges and sheet.merged_cell_ranges:
        rows = _with_merges_filled(rows, sheet)
    first = 1
    while some := list(islice(rows, _BLOCK_ROWS)):
        lines = np.arange(first, first + len(some), dtype=np.int32)
        yield Block([*map(_texts, zip(*some, strict=True))], lines, np.full(len(some), len(some[0]), np.int32))
        first += len(some)
        report(first / (sheet.total_height + 2))


def _with_merges_filled(rows: Iterator[list[Any]], sheet: "CalamineSheet") -> Iterator[list[Any]]:
    """A cell that is merged downwards stands for each of its rows."""
    top, left = sheet.start or (0, 0)
    merged: dict[int, list[int]] = {}
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        for index in range(first + 1, min(last + 1, top + sheet.height)):
            merged.setdefault(index, []).append(column - left)
    above: list[Any] = []
    for index, cells in enumerate(rows):
        for column in merged.get(index, ()):
            if 0 <= column < len(above):
                cells[column] = above[column]
        yield (above := cells)


def _texts(cells: Sequence[Any]) -> pa.Array:
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {str}:
        return pa.array(cells, pa.string())
    if kinds == {float}:
        # Spreadsheets keep 15 digits; more would show the noise of their formulas.
        values = np.array(cells, float)
        return numbers_as_text(pa.array(tidy(values, abs(values)), from_pandas=True))
    return pa.array([None if cell is None else _text(cell) for cell in cells], pa.string())


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value).total_seconds(), 3), 60)
        return (
            f"{'-' if value.days < 0 else ''}{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(
                ".000"
            )
        )
    return value.isoformat(" ") if isinstance(value, datetime) else str(value)
