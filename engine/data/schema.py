"""What each column of a table is, and what part it plays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.attribute import Attribute, Kind
from engine.data.dates import DAY_FIRST, MONTH_FIRST
from engine.data.holdout import Parts, parts_of
from engine.data.identifiers import reason_to_set_aside
from engine.data.interpret import Conventions, Interpreted, interpret
from engine.data.numbers import matches
from engine.data.settings import Settings
from engine.data.table import Column, Reason, Table
from engine.progress import in_parallel
from engine.wording import quoted


@dataclass(frozen=True, eq=False)
class Field:
    attribute: Attribute
    # Why the column is set aside, if it is.
    aside: Reason | None
    note: str
    # A question that must be answered before the column can be trusted.
    doubt: str


class Guess(NamedTuple):
    """A column as the training rows suggest that it be read and used."""

    found: Interpreted
    aside: Reason | None


@dataclass(frozen=True, eq=False)
class Schema:
    table: Table
    settings: Settings
    fields: tuple[Field, ...]
    target: int
    parts: Parts
    # Kept so that the next version of the table need only read the columns that have changed.
    first_pass: tuple[Interpreted, ...]
    guesses: tuple[Guess, ...]

    @cached_property
    def used(self) -> list[Field]:
        return [field for index, field in enumerate(self.fields) if index != self.target and not field.aside]

    @cached_property
    def set_aside(self) -> list[Field]:
        return [field for index, field in enumerate(self.fields) if index != self.target and field.aside]


def describe(table: Table, settings: Settings, previous: Schema | None = None) -> Schema:
    """Interpret every column, reusing from `previous` those that have not changed."""
    conventions, is_large = settings.conventions, len(table) > 5_000
    # The columns that are as they were, each with the position that it had.
    unchanged: dict[Column, int] = {}
    if previous and previous.settings.conventions == conventions:
        for index, column in enumerate(previous.table.columns):
            if previous.settings.kinds.get(column.name) == settings.kinds.get(column.name):
                unchanged[column] = index

    def read(column: Column) -> Interpreted:
        if previous and column in unchanged:
            return previous.first_pass[unchanged[column]]
        return interpret(column, settings.kinds.get(column.name), conventions)

    first_pass = tuple(in_parallel(read, table.columns, worthwhile=is_large))
    target = _target(table, settings)
    parts = parts_of(settled(table, table.columns, first_pass, conventions)[target].attribute, settings)
    same_rows = previous is not None and _is_alike(previous, table, target, parts)

    def guess(index: int) -> Guess:
        if previous and same_rows and unchanged.get(table.columns[index]) == index:
            return previous.guesses[index]
        training = parts.training if parts.holds_out and index != target else None
        return _guess(table, settings, index, first_pass[index], training)

    guesses = tuple(in_parallel(guess, range(len(table.columns)), worthwhile=is_large))
    readings = settled(table, table.columns, [guess.found for guess in guesses], conventions)
    fields = tuple(
        _field(table, settings, column, found, guess.aside)
        for column, found, guess in zip(table.columns, readings, guesses, strict=True)
    )
    return Schema(table, settings, fields, target, parts, first_pass, guesses)


def _is_alike(previous: Schema, table: Table, target: int, parts: Parts) -> bool:
    """Whether a column that has not changed would be guessed at in the same way again."""
    same_shape = (previous.target, len(previous.fields)) == (target, len(table.columns))
    same_training = previous.parts.holds_out == parts.holds_out and np.array_equal(
        previous.parts.training, parts.training
    )
    return same_shape and same_training


def _guess(table: Table, settings: Settings, index: int, found: Interpreted, training: Array | None) -> Guess:
    """Where rows are held out, only the `training` rows decide a column's kind, or that it is an identifier."""
    column, seen = table.columns[index], found.attribute
    if training is not None:
        trained = replace(column, cells=column.cells.take(training))
        seen = interpret(trained, settings.kinds.get(column.name), settings.conventions).attribute
        if seen.kind != found.attribute.kind:
            found = interpret(column, seen.kind, settings.conventions)
    alone, held_out = len(table.columns) == 2, len(table) - len(seen.values)
    return Guess(found, column.aside or reason_to_set_aside(seen, index, alone=alone, held_out=held_out))


def _field(table: Table, settings: Settings, column: Column, found: Interpreted, aside: Reason | None) -> Field:
    doubt, wish = doubt_about(table, column, found), settings.used.get(column.name)
    if wish is False:
        aside = Reason("your choice", "You set it aside.")
    elif doubt:
        aside = Reason("in doubt", doubt)
    elif wish:
        aside = None
    note = found.attribute.note
    if found.misfit is not None and not found.attribute.numeric:
        cell = f"{quoted(column.text(found.misfit))} on {table.place(found.misfit)}"
        note = f"Read as categories, because {cell} is not a number or date like the rest."
    return Field(found.attribute, aside, note, doubt)


def settled(
    table: Table, columns: Sequence[Column], read: Sequence[Interpreted], conventions: Conventions
) -> list[Interpreted]:
    """Let the rest of the table decide the columns that can be read in two ways."""
    spellings = {found.attribute.spelling for found in read}
    marks, orders = spellings & {".", ","}, spellings & {DAY_FIRST, MONTH_FIRST}

    def settle(column: Column, found: Interpreted) -> Interpreted:
        mark = min(marks) if len(marks) == 1 else "." if _point_is_plain(table, column, found) else ""
        # A workbook's own numbers come with a point, whatever its cells of text use.
        mark = "." if table.sheets and "." in column.text(found.doubtful or 0) else mark
        hints = replace(conventions, decimal_mark=mark, date_order=min(orders) if len(orders) == 1 else "")
        again = interpret(column, found.attribute.kind, hints)
        return again._replace(attribute=replace(again.attribute, lenient=found.attribute.lenient))

    pairs = zip(columns, read, strict=True)
    return [found if found.doubtful is None else settle(column, found) for column, found in pairs]


def doubt_about(table: Table, column: Column, found: Interpreted) -> str:
    if found.doubtful is None:
        return ""
    cell = f"{quoted(column.text(found.doubtful))} on {table.place(found.doubtful)}"
    if found.attribute.kind == Kind.DATE:
        return f"In {cell}, the day or the month could come first."
    return f"In {cell}, the mark could be for thousands or for decimals."


def _point_is_plain(table: Table, column: Column, found: Interpreted) -> bool:
    """Whether anyone would take 1.234 as a decimal here, and 1,234 as over a thousand."""
    text = column.text(found.doubtful or 0)
    if table.options.separator == "," or "$" in text or "£" in text:
        return True
    # Semicolons hint at decimal commas, but only 950 beside 1.234 makes thousands look likely.
    return "." in text and not (table.options.separator == ";" and matches(column.as_text(), r"^\d{3}$").any())


def _target(table: Table, settings: Settings) -> int:
    if settings.target in table.names:
        return table.names.index(settings.target)
    declared = [index for index, column in enumerate(table.columns) if column.is_target]
    eligible = [index for index, column in enumerate(table.columns) if not column.aside]
    return (declared or eligible[::-1] or [0])[0]
