"""The encoded dataset: the attributes, the target, and which rows play which part."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.data.attribute import Attribute
from engine.data.bins import Binning, binned
from engine.data.packing import Pack, pack
from engine.data.subgroup import Filter
from engine.data.target import Target
from engine.wording import USUAL_DECIMALS

_MOST_REPEATS = 500_000


def _no_rows() -> Array:
    return np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows are always indices into the table. A tree grows on `rows` alone."""

    attributes: tuple[Attribute, ...]
    target: Target
    rows: Array
    test_rows: Array = field(default_factory=_no_rows)
    validation_rows: Array = field(default_factory=_no_rows)
    binning: Binning | None = None
    packs: tuple[Pack, ...] = ()
    # What picked these rows out of the table.
    filters: tuple[Filter, ...] = ()
    decimals: int = USUAL_DECIMALS

    @property
    def classes(self) -> tuple[str, ...]:
        """None, for a quantity."""
        return self.target.attribute.labels

    @property
    def strata(self) -> Array:
        """What folds are kept even in: each row's class."""
        return self.target.values if self.classes else np.zeros(len(self.target.values), np.uint8)

    @cached_property
    def index_of(self) -> dict[str, int]:
        return {attribute.name: index for index, attribute in enumerate(self.attributes)}

    @cached_property
    def _seen(self) -> dict[int, Array]:
        return {}

    def seen(self, attribute: int) -> Array:
        """The categories that occur among the training rows."""
        if attribute not in self._seen:
            column = self.attributes[attribute]
            counts = np.bincount(column.values[self.rows])
            self._seen[attribute] = np.flatnonzero(counts[: len(column.labels)])
        return self._seen[attribute]

    @cached_property
    def distinct_numbers(self) -> Array:
        """For each attribute, how many different numbers the training rows have: none, for categories."""
        counts = np.zeros(len(self.attributes), np.intp)
        for group in self.packs:
            for column, index in enumerate(group.attributes if group.numeric else ()):
                is_there = np.zeros(group.missing_code + 1, bool)
                is_there[group.code_in(group.cells[column, self.rows])] = True
                counts[index] = np.count_nonzero(is_there[: -1 if group.has_missing else None])
        return counts

    @property
    def _columns(self) -> list[Attribute]:
        weights = [self.target.weights.attribute] if self.target.weights else []
        return [*self.attributes, self.target.attribute, *weights]

    def has_same_values(self, other: "Dataset") -> bool:
        """Whether a tree of one is a tree of the other: only the columns' names may differ."""
        ours, theirs = self._columns, other._columns
        return (
            len(ours) == len(theirs)
            and len(self.attributes) == len(other.attributes)
            and np.array_equal(self.rows, other.rows)
            and np.array_equal(self.validation_rows, other.validation_rows)
            and all(
                (a.kind, a.labels, a.ranked) == (b.kind, b.labels, b.ranked) for a, b in zip(ours, theirs, strict=True)
            )
            and all(self._same_cells(a, b) for a, b in zip(ours, theirs, strict=True))
        )

    def _same_cells(self, ours: Attribute, theirs: Attribute) -> bool:
        if ours.values is theirs.values:
            return True
        parts = self.rows, self.validation_rows
        return all(np.array_equal(ours.values[rows], theirs.values[rows], equal_nan=True) for rows in parts)

    def trained_on(self, rows: Array) -> "Dataset":
        """The same columns with other training rows. Bins are cut again from those rows."""
        if self.binning is None and self.packs:
            return replace(self, rows=rows)
        attributes = self.attributes
        if self.binning:
            originals = (attribute.source or attribute for attribute in attributes)
            weights = self.target.weights_of(rows)
            attributes = tuple(binned(a, self.binning, rows, weights) if a.numeric else a for a in originals)
        return replace(self, rows=rows, attributes=attributes, packs=pack(attributes, self.target.attribute))

    def with_repeats_written_out(self, seed: int) -> "Dataset":
        """A table of frequencies as unweighted rows, so that a row's repeats can go to different folds.

        Of very many, a sample is taken. Any other dataset stays as it is.
        """
        if not (self.target.weights and self.target.has_frequencies):
            return self
        rows = np.sort(np.concatenate([self.rows, self.validation_rows]))
        counts = self.target.weights.values[rows]
        if counts.sum() > _MOST_REPEATS:
            counts = np.random.RandomState(seed).multinomial(_MOST_REPEATS, counts / counts.sum())
        unweighted = replace(self.target, weights=None)
        return replace(
            self, target=unweighted, rows=np.repeat(rows, counts.astype(np.intp)), validation_rows=_no_rows()
        )
