"""Orange's ways of declaring kinds and roles: two more header rows, or a prefix such as `cD#`."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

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
_PREFIX = re.compile(r"([cmi]?)([CDTS]?)#(.+)")


def declares_columns(rows: Sequence[Sequence[str]]) -> bool:
    if len(rows) < 3:
        return False
    kinds, flags = rows[1], " ".join(rows[2]).split()
    # A categorical column may list its values in place of its kind.
    all_kinds = all(not kind or kind in _KINDS or " " in kind for kind in kinds)
    all_flags = all(flag in _ASIDE | _TARGET or "=" in flag for flag in flags)
    # Single letters could as well be data, unless the row of flags is mostly empty, as it should be.
    spelled_out = any(len(word) > 1 and word in {*_KINDS, *_ASIDE, *_TARGET} for word in (*kinds, *flags))
    return all_kinds and all_flags and (spelled_out or (set(kinds) <= {*_KINDS} and len(flags) * 2 < len(kinds)))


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
    aside = kind in _TEXT or bool(_ASIDE & {*flags.split()})
    return replace(
        column,
        kind=_KINDS.get(kind, Kind.CATEGORICAL if kind else None),
        is_target=bool(_TARGET & {*flags.split()}),
        aside=_MARKED if aside else None,
    )
