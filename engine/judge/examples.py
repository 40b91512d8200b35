"""Rows to test or predict, encoded just as the training rows were."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from engine.arrays import Array
from engine.data.alike import codes_among, conventions_of
from engine.data.attribute import Attribute, Kind
from engine.data.bins import bin_codes
from engine.data.conventions import Conventions
from engine.data.dataset import Dataset
from engine.data.interpret import Texts, interpret
from engine.data.schema import doubt_about, settled
from engine.data.subgroup import in_subgroup, subgroup_text
from engine.data.table import Column, Table
from engine.data.target import with_interest
from engine.data.weights import checked_weights
from engine.errors import InputError
from engine.progress import in_parallel
from engine.wording import listed, quoted


@dataclass(frozen=True, eq=False)
class Examples:
    table: Table
    attributes: tuple[Attribute, ...]
    rows: Array
    # The true target of each row of the table; a class that training never saw has the code after missing.
    actual: Array | None = None
    weights: Array | None = None
    # Why an attribute could not be read from the table. That matters only once a tree asks about it.
    problems: Mapping[int, str] = field(default_factory=dict)

    def problem_for(self, asked: Iterable[int]) -> str | None:
        return next((self.problems[index] for index in asked if index in self.problems), None)


def held_out(table: Table, dataset: Dataset, rows: Array) -> Examples:
    target = dataset.target
    return Examples(table, dataset.attributes, rows, target.values, target.weights.values if target.weights else None)


def to_predict(table: Table, dataset: Dataset, conventions: Conventions, needed: Collection[int]) -> Examples:
    """Every row of a table. Only the `needed` attributes must be there."""

    def encode(index: int) -> Attribute:
        attribute = dataset.attributes[index]
        return _encoded_like(attribute, table, conventions) if index in needed else attribute

    attributes = in_parallel(encode, range(len(dataset.attributes)), worthwhile=len(table) > 5_000)
    return Examples(table, tuple(attributes), np.arange(len(table)))


def to_test(table: Table, dataset: Dataset, conventions: Conventions) -> Examples:
    """The rows of the subgroup that have a target. They are weighted if the table has the column of weights."""
    for each in dataset.filters:
        table.named(each.column)
    target = _encoded_like(dataset.target.attribute, table, conventions)
    rows = np.flatnonzero(~target.missing & in_subgroup(table, dataset.filters, conventions))
    weights = None
    if dataset.target.weights and table.match(dataset.target.weights.name):
        model = replace(dataset.target.weights.attribute, lenient=True)
        weights = checked_weights(_encoded_like(model, table, conventions), table, rows).values
        rows = rows[weights[rows] > 0]
    if not len(rows):
        where = f" where {subgroup_text(dataset.filters)}" if dataset.filters else ""
        raise InputError(f"No row of {table.name}{where} has a value for {quoted(target.name)}.")
    classes = dataset.classes
    if classes and len(unknown := rows[target.values[rows] > len(classes)]):
        interest = with_interest(dataset.target)
        is_respelled = interest is not None and not (target.values[rows] == interest.positive).any()
        if is_respelled or len(unknown) == len(rows):
            found = (
                f"{table.name} has {quoted(table.column(target.name).text(int(unknown[0])))} in {quoted(target.name)}"
            )
            raise InputError(
                f"{found}, where the tree knows {listed([*map(quoted, classes)])}. Spell the classes alike."
            )
    problems = {}

    def encode(index: int) -> Attribute:
        try:
            return _encoded_like(dataset.attributes[index], table, conventions)
        except InputError as error:
            problems[index] = str(error)
            return dataset.attributes[index]

    attributes = in_parallel(encode, range(len(dataset.attributes)), worthwhile=len(table) > 5_000)
    return Examples(table, tuple(attributes), rows, target.values, weights, problems)


def _encoded_like(model: Attribute, table: Table, conventions: Conventions) -> Attribute:
    column = table.column(model.name)
    if model.numeric:
        return replace(model, values=_numbers(model, table, column, conventions))
    if model.source is None:
        texts = Texts(column, conventions)
        return replace(model, values=codes_among(model.labels, texts).take(texts.of_row))
    numbers = _numbers(model.source, table, column, conventions)
    if model.edges is not None:
        return replace(model, values=bin_codes(numbers, model.edges))
    known = np.append(np.unique(model.source.values[~model.source.missing]), np.nan)
    codes = np.searchsorted(known, numbers)
    return replace(model, values=np.where((known[codes] == numbers) | np.isnan(numbers), codes, len(known)))


def _numbers(model: Attribute, table: Table, column: Column, conventions: Conventions) -> Array:
    # What the file itself proves comes first, then how the training table was written, and a guess last.
    conventions = conventions_of(model, conventions)
    found = settled(table, [column], [interpret(column, model.kind, conventions)], conventions, [None])[0]
    problem = doubt_about(table, column, found)
    if found.misfit is not None and not model.lenient:
        what = "date" if model.kind == Kind.DATE else "number"
        problem = f"{quoted(column.text(found.misfit))} on {table.place(found.misfit)} is not a {what}."
    if problem:
        raise InputError(f"{table.name}, column {quoted(column.name)}: {problem}")
    return model.to_its_precision(found.attribute.values)
