"""A sheet is held as one rectangle, so a lone cell far from the table would cost gigabytes. It is moved closer."""

import re
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.errors import MAX_COLUMNS, check_density

_DECLARED = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_CELL = re.compile(rb'<((?:\w+:)?c)\b([^>]*?) r="([A-Z]+)(\d+)"([^>]*?)(/?)>')
_OTHER_PLACES = re.compile(rb'(?<=row) r="\d+"|<(?:\w+:)?(?:dimension|mergeCell) [^>]*/>')
_EMPTY_ROWS = re.compile(rb'(number-rows-repeated=")\d{4,}("[^>]*>(?:<table:table-cell[^>]*/>)*</table:table-row>)')
# A sheet of so many bytes is believed about its size, if that is no more than its bytes could describe.
_TRUSTED_BYTES = 2_000_000
_ALWAYS_ALLOWED = 2_000_000


class Drawn(NamedTuple):
    xml: bytes
    # The row that each now stands for.
    rows: Array


def is_surely_compact(start: bytes, size: int) -> bool:
    """For the XML of an Excel sheet, by how it starts and how long it is."""
    declared = _DECLARED.search(start)
    return declared is not None and size > max(_TRUSTED_BYTES, _column_number(declared[1]) * int(declared[2]))


def drawn_together(xml: bytes) -> Drawn | None:
    """None if no cell need move."""
    filled = [(letters, row) for _, _, letters, row, _, is_empty in _CELL.findall(xml) if not is_empty]
    columns = sorted(map(_column_number, {letters for letters, _ in filled}))
    rows = sorted(map(int, {row for _, row in filled}))
    if not filled or (columns[-1] * rows[-1] <= max(_ALWAYS_ALLOWED, 20 * len(filled)) and columns[-1] <= MAX_COLUMNS):
        return None
    new_columns, new_rows = _closed_up(columns), _closed_up(rows)
    check_density(len(filled), new_rows[rows[-1]], new_columns[columns[-1]])

    def moved(cell: re.Match[bytes]) -> bytes:
        if cell[6]:
            return b""
        place = _letters(new_columns[_column_number(cell[3])]) + b"%d" % new_rows[int(cell[4])]
        return b'<%b%b r="%b"%b>' % (cell[1], cell[2], place, cell[5])

    original = np.interp(np.arange(1, new_rows[rows[-1]] + 1), list(new_rows.values()), rows).astype(np.int32)
    return Drawn(_OTHER_PLACES.sub(b"", _CELL.sub(moved, xml)), original)


def without_long_gaps(xml: bytes) -> bytes:
    """For an OpenDocument, which counts its empty rows."""
    return _EMPTY_ROWS.sub(rb"\g<1>1\2", xml)


def _closed_up(places: list[int]) -> dict[int, int]:
    """Each gap is kept, as one empty row or column."""
    return dict(zip(places, np.cumsum(np.diff(places, prepend=0).clip(max=2)).tolist(), strict=True))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def _letters(column: int) -> bytes:
    return _letters((column - 1) // 26) + bytes([65 + (column - 1) % 26]) if column else b""
