"""SQL that reads a cell as TreeStep does, whether the database holds it as text or as a number."""

import re
from collections.abc import Iterable, Mapping, Sequence

from engine.arrays import Array
from engine.data.alike import codes_of
from engine.data.attribute import CLOCK, Attribute, Kind
from engine.data.conventions import Conventions
from engine.data.interpret import Texts, spellings_of
from engine.data.numbers import matches
from engine.data.recoding import NO, YES, Merge, Recoding, Ticks
from engine.data.schema import Schema
from engine.data.table import Column

_MOST_SPELLINGS = 20_000
_STARTS_OF_NUMBERS = "0123456789+-."


def sql_text(text: str) -> str:
    return "'" + text.replace("\0", "").replace("'", "''") + "'"


def sql_name(name: str) -> str:
    return '"' + name.replace("\0", "").replace('"', '""') + '"'


def sql_list(texts: Iterable[str]) -> str:
    return f"({', '.join(map(sql_text, texts))})"


def cell_of(attribute: Attribute, schema: Schema) -> str:
    """A category's label, a number, or a date as text; NULL where it is missing."""
    written = attribute.source or attribute
    column, conventions = schema.table.column(attribute.name), schema.settings.conventions
    text = _text_of(attribute.name, schema.settings.recodings, conventions)
    if written.kind == Kind.NUMERIC:
        return _number(text, written, column, conventions)
    if written.kind == Kind.DATE:
        missing = sql_list(spellings_of(("", *conventions.missing, *conventions.missing_in_numbers)))
        moment = f"SUBSTR(REPLACE({text}, 'T', ' '), 1, {19 if written.has_times else 10})"
        if written.spelling == CLOCK:
            padded = f"CASE WHEN {text} LIKE '_:%' THEN '0' || {text} ELSE {text} END"
            moment = f"{padded} || CASE WHEN {text} LIKE '%:%:%' THEN '' ELSE ':00' END"
        elif written.has_times:
            # A time zone, or a PM, would be cut off. Such a cell is made unreadable instead.
            has_more = " OR ".join(f"LOWER({text}) LIKE '%:%{ending}%'" for ending in ("m", "t", "+", "-"))
            moment = f"CASE WHEN {has_more} THEN '?' ELSE {moment} END"
        return f"CASE WHEN LOWER({text}) NOT IN {missing} THEN {moment} END"
    spellings = Texts(column, conventions).texts[:_MOST_SPELLINGS].to_pylist()
    return f"NULLIF({_named(text, attribute.labels, attribute.labels, spellings, conventions)}, '')"


def _text_of(name: str, recodings: Sequence[Recoding], conventions: Conventions) -> str:
    if not recodings:
        # Without the table's name, SQLite would take an absent column for a piece of text.
        return f"TRIM(CAST(data.{sql_name(name)} AS VARCHAR(4000)))"
    *earlier, last = recodings
    if isinstance(last, Merge) and last.column == name:
        return _named(_text_of(name, earlier, conventions), last.values, last.names, [], conventions)
    if isinstance(last, Ticks) and name in last.names:
        text, mark = _text_of(last.column, earlier, conventions), last.separator
        closed_up = text
        for other in last.separators[1:]:
            closed_up = f"REPLACE({closed_up}, '{other}', '{mark}')"
        closed_up = f"REPLACE(REPLACE({closed_up}, '{mark} ', '{mark}'), ' {mark}', '{mark}')"
        options = f"('{mark}' || {closed_up} || '{mark}')"
        option = sql_text(mark + last.options[last.names.index(name)] + mark)
        answer = f"CASE WHEN REPLACE({options}, {option}, '') = {options} THEN '{NO}' ELSE '{YES}' END"
        return f"CASE WHEN LOWER({text}) NOT IN {sql_list(spellings_of(('', *conventions.missing)))} THEN {answer} END"
    return _text_of(name, earlier, conventions)


def _named(
    text: str, values: tuple[str, ...], names: Sequence[str], spellings: Sequence[str], conventions: Conventions
) -> str:
    """The name of the value that a text spells; '' if it means missing, and the text itself if it is unknown."""
    likely = [*values, *spellings, *spellings_of((*conventions.missing, *conventions.missing_in_numbers))]
    for value in values:
        likely += [f"{value}.", f"{value}.0", value.removesuffix("."), value.rstrip("0")]
        likely += [f"{value.lstrip('0') or 0}{ending}" for ending in ("", ".0")]
    likely = list(dict.fromkeys(filter(None, likely)))

    def read(texts: list[str]) -> list[str | None]:
        """TreeStep itself says what each spelling means."""
        meanings = [*names, "", None]
        return [meanings[code] for code in codes_of(values, texts, conventions)]

    lower, upper = [each.lower() for each in likely], [each.upper() for each in likely]
    in_any_case = {a: name for a, name, same in zip(lower, read(lower), read(upper), strict=True) if name == same}
    # SQLite changes the case of ASCII letters alone.
    exact = {}
    cased = [*likely, *(form for each in likely if not each.isascii() for form in (each.lower(), each.upper()))]
    for spelling, name in zip(cased, read(cased), strict=True):
        by_case = in_any_case.get(spelling.lower()) if spelling.isascii() else None
        if name is not None and name != (spelling if by_case is None else by_case):
            exact[spelling] = name
    if {value.lower() for value in values} == {"true", "false"}:
        # A database may hold these as 1 and 0.
        exact |= dict(zip("10", map(str, read(["true", "false"])), strict=True))
    by_case_cases = {key: name for key, name in in_any_case.items() if name is not None and key.isascii()}
    choices = [*_case(text, exact), *_case(f"LOWER({text})", by_case_cases), text]
    return f"COALESCE({', '.join(choices)})" if len(choices) > 1 else text


def _case(text: str, results: Mapping[str, str]) -> list[str]:
    whens = " ".join(f"WHEN {sql_text(key)} THEN {sql_text(result)}" for key, result in results.items())
    return [f"CASE {text} {whens} END"] if results else []


def _number(text: str, attribute: Attribute, column: Column, conventions: Conventions) -> str:
    """What the table's own cells have around their digits is taken off, and its other marks for missing are listed."""
    digits, missing = text, spellings_of((*conventions.missing, *conventions.missing_in_numbers))
    if column.is_text:
        is_odd = ~matches(column.cells, r"^-?\d+$" if attribute.spelling == "," else r"^-?\d+(\.\d+)?([eE][-+]?\d+)?$")
        missing += [cell.strip().lower() for cell in _distinct(column, is_odd & attribute.missing)]
        marks = set(
            re.sub(r"(?<=\d)[eE](?=[-+]?\d)|[-+\d]", "", "".join(_distinct(column, is_odd & ~attribute.missing)))
        )
        meanings = {"(": "-", "−": "-", "–": "-", attribute.spelling or ".": "."}
        # The decimal mark goes last, once any points between thousands are off.
        for mark in sorted(marks, key=lambda mark: (mark in meanings, mark)):
            if meanings.get(mark) != mark:
                digits = f"REPLACE({digits}, {sql_text(mark)}, '{meanings.get(mark, '')}')"
    is_number = f"SUBSTR({digits}, 1, 1) IN {sql_list(_STARTS_OF_NUMBERS)}"
    if like_numbers := [word for word in dict.fromkeys(missing) if word and word[0] in _STARTS_OF_NUMBERS]:
        is_number += f" AND LOWER({text}) NOT IN {sql_list(like_numbers)}"
    return f"CASE WHEN {is_number} THEN CAST({digits} AS DOUBLE PRECISION) END"


def _distinct(column: Column, wanted: Array) -> list[str]:
    return list(column.cells.filter(wanted).drop_null().unique()[:_MOST_SPELLINGS].to_pylist())
