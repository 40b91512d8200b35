"""What each column of a table is, and what part it plays."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.alike import extended
from engine.data.attribute import Attribute, Kind
from engine.data.conventions import Conventions
from engine.data.dates import DAY_FIRST, MONTH_FIRST
from engine.data.forms import Form, Predicted, usual_form
from engine.data.holdout import Parts, parts_of
from engine.data.identifiers import reason_not_to_predict, reason_to_set_aside
from engine.data.interpret import Interpreted, interpret
from engine.data.numbers import matches
from engine.data.orders import familiar_order, in_order
from engine.data.settings import Settings
from engine.data.subgroup import Filter, in_subgroup
from engine.data.table import Column, Reason, Table
from engine.data.weights import Weights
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
    """How a column seems to want to be read and used."""

    found: Interpreted
    aside: Reason | None
    # The training rows, if others are held out and so have had no say.
    deciding: Array | None
    order: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Schema:
    table: Table
    settings: Settings
    fields: tuple[Field, ...]
    # The column that this tree predicts, and all that are predicted, each by a tree of its own.
    target: int
    targets: tuple[int, ...]
    form: Form
    weight: int | None
    # Whether each row passes the filters.
    is_in_subgroup: Array
    parts: Parts
    # Kept so that the next version of the table need only read the columns that have changed.
    guesses: tuple[Guess, ...]
    # Why the last column is not the target, where the user has chosen none.
    passed_over: str | None

    @cached_property
    def guess_of(self) -> dict[Column, tuple[Guess, int]]:
        return {column: (self.guesses[index], index) for index, column in enumerate(self.table.columns)}

    @cached_property
    def used(self) -> list[Field]:
        return [field for index, field in enumerate(self.fields) if self.may_be_asked(index) and not field.aside]

    @cached_property
    def set_aside(self) -> list[Field]:
        return [field for index, field in enumerate(self.fields) if self.may_be_asked(index) and field.aside]

    @property
    def target_name(self) -> str:
        return self.table.columns[self.target].name

    @property
    def target_names(self) -> list[str]:
        return [self.table.columns[index].name for index in self.targets]

    @property
    def filters(self) -> tuple[Filter, ...]:
        """Those whose columns are still there."""
        return tuple(each for each in self.settings.filters if self.table.match(each.column))

    def attribute(self, name: str) -> Attribute:
        return self.fields[self.table.names.index(self.table.named(name))].attribute

    def may_be_asked(self, index: int) -> bool:
        return index not in self.targets and index != self.weight


def describe(table: Table, settings: Settings, previous: Schema | None = None) -> Schema:
    """Interpret every column, reusing from `previous` those that have not changed."""
    conventions = settings.conventions

    @cache
    def guess_from_all_rows(index: int) -> Guess:
        return guess(index, None)

    def guess(index: int, deciding: Array | None) -> Guess:
        known = previous and _known_guess(previous, table, settings, index, deciding)
        return known or _guess(table, index, _kind(settings, table.columns[index]), conventions, deciding)

    targets, passed_over = _targets(table, settings, guess_from_all_rows)
    target = next((index for index in targets if table.columns[index].name == settings.target), targets[0])
    weight = table.names.index(settings.weight) if settings.weight in table.names else None
    weight = None if weight in targets else weight

    def guess_all(deciding: Array | None) -> list[Guess]:
        def one(index: int) -> Guess:
            return from_all_rows[index] if index in from_all_rows else guess(index, deciding)

        return in_parallel(one, range(len(table.columns)), worthwhile=len(table) > 5_000)

    def settle(guesses: list[Guess]) -> list[Interpreted]:
        read = [each.found for each in guesses]
        return settled(table, table.columns, read, conventions, [each.deciding for each in guesses])

    def read_whole(index: int) -> Attribute:
        found = from_all_rows[index].found
        return (found if found.doubtful is None else settle(guess_all(None))[index]).attribute

    # These decide which rows are held out, so they cannot wait for that.
    from_all_rows = {index: guess_from_all_rows(index) for index in (*targets, weight) if index is not None}
    predicted = read_whole(target)
    weights = None if weight is None else Weights(read_whole(weight))
    form = _form(predicted, weights, settings)
    is_in_subgroup = in_subgroup(table, settings.filters, conventions)
    parts = _parts(predicted, form, weights, settings, is_in_subgroup, is_shared=len(targets) > 1)
    guesses = guess_all(parts.training if parts.holds_out and conventions.edition > 1 else None)
    fields = tuple(
        _field(table, settings, column, found, guess, is_target=column is table.columns[target])
        for column, found, guess in zip(table.columns, settle(guesses), guesses, strict=True)
    )
    return Schema(
        table, settings, fields, target, targets, form, weight, is_in_subgroup, parts, tuple(guesses), passed_over
    )


def _known_guess(
    previous: Schema, table: Table, settings: Settings, index: int, deciding: Array | None
) -> Guess | None:
    """The earlier guess at a column, if nothing that it was made from has changed."""
    column = table.columns[index]
    if column not in previous.guess_of or previous.settings.conventions != settings.conventions:
        return None
    known, place = previous.guess_of[column]
    same_place = (place == 0, len(previous.fields) == 2) == (index == 0, len(table.columns) == 2)
    same_kind = _kind(previous.settings, column) == _kind(settings, column)
    if deciding is None or known.deciding is None:
        same_rows = deciding is known.deciding
    else:
        same_rows = np.array_equal(deciding, known.deciding)
    return known if same_place and same_kind and same_rows else None


def _guess(table: Table, index: int, kind: Kind | None, conventions: Conventions, deciding: Array | None) -> Guess:
    column = table.columns[index]
    found = interpret(_only(column, deciding), kind, conventions)
    alone, held_out = len(table.columns) == 2, len(table) - len(found.attribute.values)
    aside = column.aside or reason_to_set_aside(found.attribute, index, alone=alone, held_out=held_out)
    order = familiar_order(found.attribute.labels) if conventions.edition > 1 else ()
    return Guess(found if deciding is None else extended(found, column, deciding, conventions), aside, deciding, order)


def _only(column: Column, rows: Array | None) -> Column:
    return column if rows is None else replace(column, cells=column.cells.take(rows))


def _field(
    table: Table, settings: Settings, column: Column, found: Interpreted, guess: Guess, *, is_target: bool
) -> Field:
    aside, doubt, wish = guess.aside, doubt_about(table, column, found), settings.used.get(column.name)
    if column.is_target and sum(each.is_target for each in table.columns) > 1:
        # A new row would lack it, just as it lacks the label that is predicted.
        aside = Reason("another label", "The file declares it as a label, so no tree asks about it.")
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
    attribute = in_order(found.attribute, settings.orders.get(column.name, column.order or guess.order))
    if column.listing and not (is_target or attribute.ranked or column.name in settings.orders):
        attribute = replace(in_order(attribute, column.listing), ranked=0)
    return Field(attribute, aside, note, doubt)


def settled(
    table: Table,
    columns: Sequence[Column],
    read: Sequence[Interpreted],
    conventions: Conventions,
    deciding: Sequence[Array | None],
) -> list[Interpreted]:
    """Let the rest of the table decide the columns that can be read in two ways."""
    spellings = {found.attribute.spelling for found in read}
    marks, orders = spellings & {".", ","}, spellings & {DAY_FIRST, MONTH_FIRST}

    def settle(column: Column, found: Interpreted, rows: Array | None) -> Interpreted:
        mark = (
            min(marks) if len(marks) == 1 else "." if _point_is_plain(table, column, found, conventions.edition) else ""
        )
        # A workbook's own numbers come with a point, whatever its cells of text use.
        mark = "." if table.sheets and "." in column.text(found.doubtful or 0) else mark
        mark = "," if conventions.edition > 2 and _are_thousands_of_euros(table, column, found) else mark
        hints = replace(conventions, decimal_mark=mark, date_order=min(orders) if len(orders) == 1 else "")
        again = interpret(_only(column, rows), found.attribute.kind, hints)
        again = again if rows is None else extended(again, column, rows, hints)
        return again._replace(attribute=replace(again.attribute, lenient=found.attribute.lenient))

    each = zip(columns, read, deciding, strict=True)
    return [found if found.doubtful is None else settle(column, found, rows) for column, found, rows in each]


def doubt_about(table: Table, column: Column, found: Interpreted) -> str:
    if found.doubtful is None:
        return ""
    cell = f"{quoted(column.text(found.doubtful))} on {table.place(found.doubtful)}"
    if found.attribute.kind == Kind.DATE:
        return f"In {cell}, the day or the month could come first."
    return f"In {cell}, the mark could be for thousands or for decimals."


def _are_thousands_of_euros(table: Table, column: Column, found: Interpreted) -> bool:
    """Money seldom has three decimals. Petrol does, but is not sold at 950 € beside 1.659 €."""
    text = column.text(found.doubtful or 0)
    if "." not in text or not re.search("€|EUR|kr|zł|Kč|₺|₫|R\\$", text):
        return False
    return table.options.separator == ";" or bool(matches(column.as_text(), r"^\D*\d{2,3}\D*$").any())


def _point_is_plain(table: Table, column: Column, found: Interpreted, edition: int) -> bool:
    """Whether anyone would take 1.234 as a decimal here, and 1,234 as over a thousand."""
    text = column.text(found.doubtful or 0)
    if table.options.separator == "," or "$" in text or "£" in text:
        return True
    # Semicolons hint at decimal commas, but only 950 beside 1.234 makes thousands look likely.
    hundreds = r"^\D*\d{3}\D*$" if edition > 2 else r"^\d{3}$"
    return "." in text and not (table.options.separator == ";" and matches(column.as_text(), hundreds).any())


def _targets(table: Table, settings: Settings, guess: Callable[[int], Guess]) -> tuple[tuple[int, ...], str | None]:
    """The columns that the user chose, or that the file declares, or else the last that could be one, with why."""
    place = {name: index for index, name in enumerate(table.names)}
    declared = [index for index, column in enumerate(table.columns) if column.is_target]
    several = declared if settings.targets is None else [place[name] for name in settings.targets if name in place]
    if settings.target in place and place[settings.target] not in several:
        return (place[settings.target],), None
    eligible = [
        index for index, column in enumerate(table.columns) if not column.aside and column.name != settings.weight
    ]
    if several or not eligible:
        return tuple(several or [0]), None

    def objection(index: int) -> str | None:
        return reason_not_to_predict(guess(index).found.attribute, guess(index).aside)

    # A table that is being typed has its target where the user has put it, however little is in it yet.
    if table.source is not None and (why := objection(eligible[-1])):
        for index in eligible[:0:-1]:
            if not objection(index):
                return (index,), f"{quoted(table.columns[eligible[-1]].name)} is {why}"
    return (eligible[-1],), None


def _kind(settings: Settings, column: Column) -> Kind | None:
    return Kind.NUMERIC if column.name == settings.weight else settings.kinds.get(column.name)


def _form(target: Attribute, weights: Weights | None, settings: Settings) -> Form:
    wanted = settings.forms.get(target.name)
    if not target.numeric or (target.kind == Kind.DATE and wanted == Predicted.AS_QUANTITY):
        return Predicted.AS_CLASSES
    return wanted or usual_form(target, weights.values if weights and weights.are_counts else None)


def _parts(
    target: Attribute,
    form: Form,
    weights: Weights | None,
    settings: Settings,
    is_in_subgroup: Array,
    *,
    is_shared: bool,
) -> Parts:
    """Several targets share one set of held-out rows, so that they can be judged together."""
    is_usable = ~target.missing if weights is None else ~target.missing & (weights.values != 0)
    is_usable &= is_in_subgroup
    no_strata = np.zeros(len(is_usable), np.uint8)
    if is_shared:
        return parts_of(np.flatnonzero(is_in_subgroup), no_strata, settings).among(is_usable)
    # Bands come from the training rows, so they cannot guide who is held out.
    return parts_of(np.flatnonzero(is_usable), target.values if form == Predicted.AS_CLASSES else no_strata, settings)
