"""Filters: the rows of a subgroup. Each reads its column for itself, so it holds for any file and any kind."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.data.alike import codes_among, conventions_of
from engine.data.attribute import Attribute, Kind
from engine.data.conventions import Conventions
from engine.data.interpret import Texts, interpret
from engine.data.table import Column, Table
from engine.wording import listed, shortened


@dataclass(frozen=True)
class KeptValues:
    column: str
    # All that the column had, which shows how its spellings are matched.
    values: tuple[str, ...]
    kept: tuple[str, ...]
    keeps_missing: bool = False

    def passes(self, column: Column, conventions: Conventions) -> Array:
        texts, kept = Texts(column, conventions), set(self.kept)
        is_kept = np.array([*(value in kept for value in self.values), self.keeps_missing, False])
        return is_kept[codes_among(self.values, texts)][texts.of_row]

    def __str__(self) -> str:
        kept = [*map(shortened, self.kept), *(["missing"] if self.keeps_missing else [])]
        return f"{shortened(self.column)} is {listed(kept, 5, 'or')}"


@dataclass(frozen=True)
class KeptRange:
    """Both ends are kept."""

    column: str
    kind: Kind
    spelling: str
    low: float
    high: float

    @property
    def _model(self) -> Attribute:
        return Attribute(self.column, self.kind, np.array([self.low, self.high]), spelling=self.spelling)

    def passes(self, column: Column, conventions: Conventions) -> Array:
        read = interpret(column, self.kind, conventions_of(self._model, conventions))
        values = self._model.to_its_precision(read.attribute.values)
        return (self.low <= values) & (values <= self.high)

    def __str__(self) -> str:
        return f"{shortened(self.column)} is from {self._model.show(self.low)} to {self._model.show(self.high)}"


Filter = KeptValues | KeptRange


def in_subgroup(table: Table, filters: Sequence[Filter], conventions: Conventions) -> Array:
    """Whether each row passes every filter whose column the table has."""
    passes = np.ones(len(table), bool)
    for each in filters:
        if table.match(each.column):
            passes &= each.passes(table.column(each.column), conventions)
    return passes


def subgroup_text(filters: Sequence[Filter]) -> str:
    return " and ".join(map(str, filters))
