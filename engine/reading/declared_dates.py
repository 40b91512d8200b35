"""Dates in the pattern that an ARFF file declares for them, which is Java's."""

import re
from dataclasses import replace

import pyarrow as pa

from engine.data.conventions import Conventions
from engine.data.dates import full_year, latest_year_of
from engine.data.table import Column

_CODES = {
    "yyyy": "%Y",
    "yy": "%y",
    "MMMM": "%B",
    "MMM": "%b",
    "MM": "%m",
    "M": "%m",
    "dd": "%d",
    "d": "%d",
    "DDD": "%j",
    "HH": "%H",
    "H": "%H",
    "hh": "%I",
    "h": "%I",
    "mm": "%M",
    "m": "%M",
    "ss": "%S",
    "s": "%S",
    "SSS": "%f",
    "a": "%p",
    "EEEE": "%A",
    "EEE": "%a",
    "Z": "%z",
    "X": "%z",
    "XXX": "%z",
    "%": "%%",
}
_PIECE = re.compile(r"'([^']*)'|([A-Za-z%])\2*")


def with_declared_dates(column: Column, pattern: str) -> Column:
    """The cells as ISO dates. Where they do not follow the pattern, they are left to be read like any others."""
    import pandas as pd

    if any(found[2] and found[0] not in _CODES for found in _PIECE.finditer(pattern)):
        return column
    form = _PIECE.sub(lambda found: _CODES.get(found[0], found[1]), pattern)
    cells = pd.Series(column.cells.to_numpy()).str.strip()
    try:
        moments = pd.to_datetime(cells.mask(cells == "?"), format=form, utc=True)
    except (ValueError, re.error):
        return column
    if "%y" in form:
        # pandas has a century rule of its own.
        theirs = moments.dt.year
        ours = full_year(theirs % 100, latest_year_of(theirs.dropna().to_numpy(int) % 100, Conventions()))
        century = pd.DateOffset(years=100)
        moments = moments.mask(ours < theirs, moments - century).mask(ours > theirs, moments + century)
    has_day = any(code in form for code in ("%y", "%Y", "%m", "%b", "%B", "%d"))
    texts = moments.dt.strftime("%Y-%m-%d %H:%M:%S.%f" if has_day else "%H:%M:%S.%f").str.removesuffix(".000000")
    return replace(
        column, cells=pa.chunked_array([pa.array(texts.to_numpy(object), from_pandas=True).cast(pa.string())])
    )
