"""Orange's ways of declaring kinds and roles: two more header rows, or a prefix such as `cD#`."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.attribute import Kind
from engine.data.table import Column, Reason

_KINDS = {
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text"), Kind.CATEGORICAL),
    **dict.fromkeys(("c", "continuous", "numeric"), Kind.NUMERIC),
    **dict.fromkeys(("t", "time"), Kind.DATE),
}
_TEXT = {"s", "string", "text"}
_ASIDE = {"meta", "m", "ignore", "i", "weight", "w"}
_TARGET = {"class", "c"}
_MARKED = Reason("the file marks it as not for learning", "The file marks it as not for learning.")
_MISSING = (".", "~", "NA", "nan")
_PREFIX = re.compile(r"([cmiw]?)([CDTS]?)#(.+)")


def declares_columns(rows: Sequence[Sequence[str]]) -> bool:
    if len(rows) < 3:
        return False
    kinds, flags = [kind.lower() for kind in rows[1]], [flag for cell in rows[2] for flag in _words(cell)]
    # A categorical column may list its values in place of its kind.
    all_kinds = all(not kind or kind in _KINDS or " " in kind for kind in kinds)
    all_flags = all(flag in _ASIDE | _TARGET or "=" in flag for flag in flags)
    # Single letters could as well be data, unless the row of flags is mostly empty, as it should be.
    spelled_out = any(len(word) > 1 and word in {*_KINDS, *_ASIDE, *_TARGET} for word in (*kinds, *flags))
    spelled_out = spelled_out or (any("=" in flag for flag in flags) and set(kinds) <= {"", *_KINDS})
    return all_kinds and all_flags and (spelled_out or (set(kinds) <= {*_KINDS} and len(flags) * 2 <= len(kinds)))


def declared_columns(header: Sequence[Sequence[str]], cells: Sequence[pa.ChunkedArray]) -> list[Column]:
    described = [*zip(*header, strict=True), *[("", "", "")] * len(cells)]
    return [_declared(Column(name, c), kind, flags) for (name, kind, flags), c in zip(described, cells, strict=False)]


def with_prefix_applied(column: Column) -> Column:
    found = _PREFIX.fullmatch(column.name)
    # "C#" followed by a space is a programming language.
    if not found or not (found[1] or found[2]) or not found[3][0].isalpha():
        return column
    return _declared(replace(column, name=found[3]), found[2].lower(), found[1])


def _declared(column: Column, kind: str, flags: str) -> Column:
    listing, kind = _words(kind) if kind.lower() not in _KINDS else [], kind.lower()
    aside = kind in _TEXT or bool(_ASIDE & {*_words(flags)})
    is_missing = pc.is_in(pc.utf8_trim_whitespace(column.cells), pa.array(_MISSING))
    return replace(
        column,
        kind=_KINDS.get(kind, Kind.CATEGORICAL if kind else None),
        cells=column.cells if kind in _TEXT else pc.if_else(is_missing, None, column.cells),
        listing=tuple(listing),
        is_target=bool(_TARGET & {*_words(flags)}),
        aside=_MARKED if aside else None,
    )


def _words(cell: str) -> list[str]:
    """A backslash keeps a space inside a word."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", cell) if word]
