"""Decide what a column holds, and encode it. The work is done once per distinct text."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array
from engine.data.attribute import NO_YEAR, Attribute, Kind
from engine.data.categories import MANY_VALUES, WHOLE_ENDING, key_categories, merge_spellings
from engine.data.conventions import Conventions
from engine.data.dates import DATE_LIKE, FULL_DATE, are_plainly_days, read_dates
from engine.data.numbers import (
    CODE,
    NUMBER_LIKE,
    Reading,
    is_plain_decimals,
    matches,
    mixed_units,
    read_numbers,
)
from engine.data.table import Column
from engine.data.units import shared_unit, without_unit
from engine.progress import report
from engine.wording import counted, listed, number, quoted

_SAMPLE = 200
_WHOLE = re.compile(r"(-?\d+)(?:\.0*)?")
_WITH_UNIT = rf"{NUMBER_LIKE}[^\W\d]{{1,5}}"
_INFINITY = r"(?i)^[-+]?(?:inf|infinity|∞)$"
# Up to this share of the rows, words among numbers are slips.
_MOST_SLIPS = 0.02
_MANY_NUMBERS = 20


class Interpreted(NamedTuple):
    attribute: Attribute
    # The first row that is not the number or date that it should be.
    misfit: int | None = None
    # A row that can be read in two ways, when nothing settles which.
    doubtful: int | None = None


def spellings_of(words: tuple[str, ...]) -> list[str]:
    """In lower case. A code such as -999 is the same with or without a point and zeros after it."""
    wholes = [found[1] for found in map(_WHOLE.fullmatch, words) if found]
    return [*map(str.lower, words), *(f"{whole}{end}" for whole in wholes for end in ("", ".0", ".00"))]


class Texts:
    """The distinct texts of a column, trimmed, and which one each row has."""

    def __init__(self, column: Column, conventions: Conventions) -> None:
        encoded = column.as_text().dictionary_encode(null_encoding="encode").combine_chunks()
        self.of_row: Array = encoded.indices.to_numpy()
        texts = encoded.dictionary.fill_null("")
        report()
        if matches(texts, "[^ -~]|^ | $|  ").any():
            spaced = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFC"), r"[\s\pZ]+", " ")
            texts = pc.utf8_trim(pc.replace_substring_regex(spaced, r"[\x00\x{200B}\x{FEFF}]", ""), " ")
        self.texts: pa.Array = texts
        self.edition = conventions.edition
        self.blank = self._among(("", *conventions.missing))
        self.not_a_number = self.blank | self._among(conventions.missing_in_numbers)

    def _among(self, words: tuple[str, ...]) -> Array:
        return np.asarray(pc.is_in(pc.utf8_lower(self.texts), pa.array(spellings_of(words), pa.string())))

    def first_row(self, chosen: Array) -> int:
        return int(chosen[self.of_row].argmax())

    def share_like(self, pattern: str) -> float:
        """Roughly how many of the texts look like a number or a date."""
        sample = self.texts[:_SAMPLE].filter(~self.not_a_number[:_SAMPLE]).to_pylist()
        return sum(map(bool, map(re.compile(pattern, re.IGNORECASE).fullmatch, sample))) / max(len(sample), 1)


def interpret(column: Column, kind: Kind | None, conventions: Conventions) -> Interpreted:
    """Encode a column as the kind asked for, or as the kind that it plainly is."""
    found = _interpreted(column, kind or column.kind, conventions)
    is_lenient = found.attribute.numeric and (kind is not None or found.misfit is not None)
    return found._replace(attribute=replace(found.attribute, lenient=True)) if is_lenient else found


def _interpreted(column: Column, kind: Kind | None, conventions: Conventions) -> Interpreted:
    if kind in (None, Kind.NUMERIC) and (plain := _plain_numbers(column, conventions)) is not None:
        return plain

    texts = Texts(column, conventions)
    is_recent = conventions.edition > 2
    is_date = kind == Kind.DATE or (kind is None and texts.share_like(DATE_LIKE if is_recent else FULL_DATE) > 0.5)
    unit = ""
    if is_recent and not is_date and kind != Kind.CATEGORICAL:
        unit = conventions.unit or shared_unit(texts.texts.filter(~texts.not_a_number))
    if not (is_date or unit) and kind != Kind.NUMERIC and texts.share_like(NUMBER_LIKE) <= 0.5:
        attribute = _categories(column, texts, texts.blank, conventions)
        if kind is None and len(attribute.labels) > 10 and texts.share_like(_WITH_UNIT) == 1:
            note = f"Read as categories, because of the letters in cells such as {quoted(attribute.labels[0])}."
            attribute = replace(attribute, note=note)
        return Interpreted(attribute)

    if is_date:
        reading = read_dates(texts.texts, conventions)
    else:
        reading = read_numbers(without_unit(texts.texts, unit), conventions.decimal_mark)._replace(unit=unit)
    reading.values[texts.not_a_number] = np.nan
    unread = np.isnan(reading.values) & ~texts.not_a_number
    misfit = texts.first_row(unread) if unread.any() else None
    if kind in (Kind.NUMERIC, Kind.DATE):
        return _measured(column, texts, reading, kind, misfit, int(unread[texts.of_row].sum()))
    if misfit is not None and kind is None and is_recent and _are_slips(texts, unread):
        kind = Kind.DATE if is_date else Kind.NUMERIC
        return _measured(column, texts, reading, kind, misfit, int(unread[texts.of_row].sum()))
    if misfit is not None:
        # A few words among many numbers are more likely slips than categories: say so.
        slips = kind is None and unread.sum() * 4 <= len(unread)
        return Interpreted(_categories(column, texts, texts.blank, conventions), misfit if slips else None)
    if is_date:
        return _measured(column, texts, reading, Kind.DATE)
    # Among decimals, 07 is just seven.
    if reading.spelling or not matches(texts.texts, CODE).any():
        if np.isin(reading.values[~texts.not_a_number], (0, 1)).all():
            texts.texts = pa.array(map(number, reading.values.tolist()))
        elif kind is None:
            return _measured(column, texts, reading, Kind.NUMERIC)
    texts.texts = pc.replace_substring_regex(texts.texts, WHOLE_ENDING, "")
    return Interpreted(_categories(column, texts, texts.not_a_number, conventions))


def _are_slips(texts: Texts, unread: Array) -> bool:
    """Whether the texts that are no numbers are too few to make categories of those that are."""
    is_read = ~unread & ~texts.not_a_number
    if np.count_nonzero(is_read) < 3 or matches(texts.texts, CODE).any():
        return False
    words = unread & ~matches(texts.texts, _INFINITY)
    share = words[texts.of_row].sum() / is_read[texts.of_row].sum()
    # "unknown" among dozens of ages is no category, however often it comes. "65+" is one.
    are_no_answer = np.count_nonzero(words) <= 3 and not matches(texts.texts.filter(words), r"\d").any()
    if are_no_answer and np.count_nonzero(is_read) > _MANY_NUMBERS:
        return bool(share <= 1)
    return bool(share <= _MOST_SLIPS)


def _plain_numbers(column: Column, conventions: Conventions) -> Interpreted | None:
    """Many plainly written numbers need no dictionary. Whatever is less than plain is left to the slow way."""
    words = conventions.missing + conventions.missing_in_numbers
    if any(map(re.compile(NUMBER_LIKE).fullmatch, words)):
        return None
    cells, spelling = column.cells, "."
    if column.is_text:
        sample = [text for text in cells[: 10 * _SAMPLE].unique().to_pylist() if text and text not in words]
        has_points = any("." in text for text in sample)
        if len(sample) < 5 * _SAMPLE or (has_points and not is_plain_decimals(sample[:_SAMPLE])):
            return None
        convert, spelling = (_decimals, ".") if has_points else (_whole_numbers, "")
        try:
            cells = _converted(cells, convert, words)
        except ValueError:
            return None
    values = cells.to_numpy()
    only_0_and_1 = all(((some == 0) | (some == 1) | np.isnan(some)).all() for some in (values[:_SAMPLE], values))
    spelled_nan = column.is_text and np.count_nonzero(np.isnan(values)) > cells.null_count
    if only_0_and_1 or spelled_nan or np.isinf(values).any():
        return None
    return Interpreted(Attribute(column.name, Kind.NUMERIC, values, spelling=spelling))


def _converted(
    cells: pa.ChunkedArray, convert: Callable[[pa.ChunkedArray], pa.ChunkedArray], missing: tuple[str, ...]
) -> pa.ChunkedArray:
    """Looking for the missing cells takes as long as converting, so it is done only if there are some."""
    with suppress(ValueError):
        return convert(cells)
    return convert(pc.if_else(pc.is_in(cells, pa.array(["", *missing])), None, cells))


def _decimals(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Raises ValueError if any cell is no number. Arrow is slow to fail, so a few cells go first."""
    cells[: 10 * _SAMPLE].cast(pa.float64())
    return cells.cast(pa.float64())


def _whole_numbers(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Raises ValueError if any cell is a code or anything else."""
    cells[: 10 * _SAMPLE].cast(pa.int64())
    if pc.max(pc.binary_length(cells)).as_py() > 15 or matches(cells.filter(pc.starts_with(cells, "0")), "^0.").any():
        raise ValueError
    return cells.cast(pa.int64()).cast(pa.float64())


def _measured(
    column: Column, texts: Texts, reading: Reading, kind: Kind, misfit: int | None = None, unread: int = 0
) -> Interpreted:
    attribute = Attribute(
        column.name,
        kind,
        reading.values.take(texts.of_row),
        spelling=reading.spelling,
        unit=reading.unit,
        latest_year=reading.latest_year,
    )
    if misfit is not None:
        what = "dates" if kind == Kind.DATE else "numbers"
        note = f"Cells that are not {what} count as missing: {counted(unread, 'cell')}, "
        attribute = replace(attribute, note=f"{note}such as {quoted(column.text(misfit))}.")
    elif kind == Kind.NUMERIC and (units := mixed_units(texts.texts.filter(~texts.not_a_number))):
        note = f"The units differ, as in {listed([*map(quoted, units)])}; the numbers are taken as written."
        attribute = replace(attribute, note=note)
    elif reading.spelling == NO_YEAR and not are_plainly_days(texts.texts):
        example = quoted(column.text(texts.first_row(~texts.not_a_number)))
        attribute = replace(attribute, note=f"The number in {example} is read as a day. Write a year with four digits.")
    doubtful = None if reading.doubtful is None else int((texts.of_row == reading.doubtful).argmax())
    return Interpreted(attribute, misfit, doubtful)


def _categories(column: Column, texts: Texts, missing: Array, conventions: Conventions) -> Attribute:
    def count_rows() -> Array:
        return np.bincount(texts.of_row, minlength=len(missing))[~missing]

    report()
    present, exact = texts.texts.filter(~missing), column.kind == Kind.CATEGORICAL
    if len(present) > MANY_VALUES:
        labels, codes, note = key_categories(
            present, count_rows, conventions.edition, exact=exact or conventions.edition == 1
        )
    else:
        labels, codes, note = merge_spellings(present.to_pylist(), count_rows, conventions.edition, exact=exact)
    code_of_text = np.full(len(missing), len(labels), np.min_scalar_type(len(labels) + 2))
    code_of_text[~missing] = codes
    return Attribute(column.name, Kind.CATEGORICAL, code_of_text.take(texts.of_row), labels, note)
