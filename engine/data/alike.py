"""Read more cells of a column just as its training cells were read."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial

import numpy as np
import pyarrow as pa

from engine.arrays import Array
from engine.data.attribute import Attribute, Kind
from engine.data.categories import MANY_VALUES, is_letter_pair, natural_key, number_key, spelling_key
from engine.data.conventions import Conventions
from engine.data.interpret import Interpreted, Texts, interpret
from engine.data.numbers import LONG_NUMBER, NUMBER_LIKE, read_numbers
from engine.data.table import Column, text_cells
from engine.wording import quoted


class Matching(StrEnum):
    """When another text is the same category."""

    WORDS = "words"
    LETTERS = "letters"
    # 1.50 is 1.5, unless the training rows have two such and so show that the spelling matters.
    VALUES = "values"
    DIGITS = "digits"

    @property
    def is_among_numbers(self) -> bool:
        return self in (Matching.VALUES, Matching.DIGITS)


def matching_for(labels: tuple[str, ...]) -> Matching:
    if not all(re.fullmatch(NUMBER_LIKE, label) for label in labels):
        return Matching.LETTERS if is_letter_pair(labels) else Matching.WORDS
    return Matching.VALUES if len(set(_values(list(labels)))) == len(labels) else Matching.DIGITS


def codes_among(labels: tuple[str, ...], texts: Texts) -> Array:
    """For each distinct text: the category that it spells, or the one that training would have merged it with."""
    written, matching, count = texts.texts.to_pylist(), matching_for(labels), len(labels)
    as_word: Callable[[str], str] = partial(spelling_key, edition=texts.edition)
    key_of = {Matching.WORDS: as_word, Matching.LETTERS: str.casefold}.get(matching, number_key)
    both = [*labels, *written]
    keys = _values(both) if matching == Matching.VALUES else [key_of(text) for text in both]
    exact, alike = (dict(zip(names, range(count), strict=False)) for names in (labels, keys))
    codes = [exact.get(text, alike.get(key, count + 1)) for text, key in zip(written, keys[count:], strict=True)]
    missing = texts.not_a_number if matching.is_among_numbers else texts.blank
    return np.where(missing, count, codes).astype(np.min_scalar_type(count + 2))


def codes_of(labels: tuple[str, ...], texts: Sequence[str], conventions: Conventions) -> list[int]:
    """As `codes_among`, for a few texts that are in no table."""
    cells = Texts(Column("", text_cells(texts)), conventions)
    return codes_among(labels, cells)[cells.of_row].tolist()


def conventions_of(model: Attribute, conventions: Conventions) -> Conventions:
    """For the numbers or dates that other cells leave in doubt."""
    if model.kind == Kind.DATE:
        return replace(
            conventions, date_order=model.spelling or conventions.date_order, own_latest_year=model.latest_year
        )
    return replace(conventions, decimal_mark=model.spelling or conventions.decimal_mark, unit=model.unit)


def extended(found: Interpreted, column: Column, rows: Array, conventions: Conventions) -> Interpreted:
    """What was `found` in some `rows`, for the whole column. The other cells change nothing about those rows."""
    model, is_other = found.attribute, np.ones(len(column.cells), bool)
    is_other[rows] = False
    others = replace(column, cells=column.cells.filter(is_other))
    if model.numeric:
        rest = interpret(others, model.kind, conventions_of(model, conventions))
        values = np.empty(len(is_other))
        values[rows], values[is_other] = model.values, model.to_its_precision(rest.attribute.values)
        attribute = replace(model, values=values)
        if rest.misfit is not None and not model.note:
            note = f"A held-out cell such as {quoted(others.text(rest.misfit))} counts as missing."
            attribute = replace(attribute, note=note)
    else:
        attribute = _with_categories(model, Texts(others, conventions), is_other)
    misfit, doubtful = (None if row is None else int(rows[row]) for row in (found.misfit, found.doubtful))
    return Interpreted(attribute, misfit, doubtful)


def _with_categories(model: Attribute, texts: Texts, is_other: Array) -> Attribute:
    """Values that only the other rows have become categories too, since a fold may be grown on those rows."""
    codes, count = codes_among(model.labels, texts).astype(np.intp), len(model.labels)
    new, new_codes = np.unique(np.array(texts.texts.filter(codes > count).to_pylist(), object), return_inverse=True)
    codes[codes > count] = count + 1 + new_codes
    labels = [*model.labels, *new.tolist()]
    labels.sort(key=natural_key if count <= MANY_VALUES else None)
    place = {label: code for code, label in enumerate(labels)}
    places = [*(place[label] for label in model.labels), len(labels), *(place[label] for label in new)]
    recoded = np.array(places, np.min_scalar_type(len(labels) + 2))
    values = np.empty(len(is_other), recoded.dtype)
    values[~is_other], values[is_other] = recoded[model.values], recoded[codes[texts.of_row]]
    return replace(model, values=values, labels=tuple(labels))


def _values(texts: list[str]) -> list[Hashable]:
    """A float cannot tell long codes apart, so those stay text."""
    values = read_numbers(pa.array(texts, pa.string()), ".").values.tolist()
    return [
        number_key(text) if re.search(LONG_NUMBER, text) else value for text, value in zip(texts, values, strict=True)
    ]
