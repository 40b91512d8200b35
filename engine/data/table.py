"""A table as it was read: named columns of cells that nothing has interpreted yet."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array
from engine.data.attribute import Kind
from engine.errors import InputError, check_table_size
from engine.wording import listed, number, quoted


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. What is None is worked out from the file."""

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    # The line that holds the column names, or 0 if none does.
    header: int | None = None
    # The encoding of a related file: if this one is not Unicode, it is taken to have the same.
    code_page: str | None = None
    # Keep empty rows, and rows at the foot that look like notes: for a file that is written out again.
    verbatim: bool = False


class Reason(NamedTuple):
    """Why a column is set aside: in a few words for a list, and as a sentence."""

    brief: str
    sentence: str


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    # Text, or floats where the file itself holds floats. Null is an empty cell.
    cells: pa.ChunkedArray
    # What the file itself declares.
    kind: Kind | None = None
    is_target: bool = False
    aside: Reason | None = None
    order: tuple[str, ...] = ()
    # Its categories as the file lists them, which need not mean that they rise.
    listing: tuple[str, ...] = ()

    @property
    def is_text(self) -> bool:
        return bool(self.cells.type == pa.string())

    def text(self, row: int) -> str:
        cell = self.cells[row].as_py()
        return number(cell) if isinstance(cell, float) else cell or ""

    def as_text(self) -> pa.ChunkedArray:
        return self.cells.cast(pa.string())


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    # All that was left out or decided on the way in.
    notes: tuple[str, ...] = ()
    # The file or the pasted bytes, and how they were read.
    source: Path | bytes | None = None
    options: ReadOptions = ReadOptions()
    sheets: tuple[str, ...] = ()
    lines: Array | None = None
    edited: bool = False

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def place(self, row: int) -> str:
        """Where the user will find a row."""
        if self.lines is None:
            return f"row {row + 1:,}"
        return f"{'row' if self.sheets else 'line'} {self.lines[row]}"

    def match(self, name: str) -> str | None:
        """The column that a name means, forgiving case, spaces and underscores."""
        if name in self.names:
            return name
        alike = [own for own in self.names if _loosely(own) == _loosely(name)]
        return alike[0] if len(alike) == 1 else None

    def named(self, name: str) -> str:
        if found := self.match(name):
            return found
        # A labelled variable, "q1: How old are you?", answers to either half.
        if len(halves := [own for own in self.names if _loosely(name) in map(_loosely, own.split(": ", 1))]) == 1:
            return halves[0]
        close = get_close_matches(name, self.names, 1)
        hint = f"Did you mean {quoted(close[0])}?" if close else f"It has {listed([*map(quoted, self.names)], 12)}."
        raise InputError(f"{self.name} has no column {quoted(name)}. {hint}")

    def column(self, name: str) -> Column:
        return self.columns[self.names.index(self.named(name))]

    def with_names(self, names: Mapping[str, str]) -> "Table":
        """Some columns under new names, given by their present ones."""
        columns = (replace(each, name=names[each.name]) if each.name in names else each for each in self.columns)
        return replace(self, columns=tuple(columns))


def text_cells(texts: Iterable[str | None]) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(texts, pa.string())])


def without_empty(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Null in place of empty text, which no cast to a number accepts."""
    empty = pc.equal(pc.binary_length(texts), 0)
    return pc.if_else(empty, None, texts) if pc.any(empty).as_py() else texts


def unique_names(names: Sequence[str]) -> list[str]:
    """Give blank names their position, and repeated names a number."""
    wanted = [" ".join(name.split()) or f"Column {index + 1}" for index, name in enumerate(names)]
    reserved, given = set(wanted), dict[str, None]()
    for name in wanted:
        unique, copy = name, 1
        while unique in given or (copy > 1 and unique in reserved):
            copy += 1
            unique = f"{name} ({copy})"
        given[unique] = None
    return list(given)


def make_table(columns: Sequence[Column], notes: Sequence[str] = (), lines: Array | None = None) -> Table:
    """What every reader ends with."""
    if not columns or not len(columns[0].cells):
        raise InputError("There are no rows of data.")
    check_table_size(len(columns[0].cells), len(columns))
    names = unique_names([column.name for column in columns])
    renamed = tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True))
    return Table("", renamed, tuple(notes), lines=lines)


def _loosely(name: str) -> str:
    return "".join(name.replace("_", " ").casefold().split())
