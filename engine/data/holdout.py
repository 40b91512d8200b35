"""Which rows the tree grows on, and which are held out to test or to prune it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.settings import Settings


@dataclass(frozen=True, eq=False)
class Parts:
    """Indices into the table, in ascending order. A row with no target is in no part."""

    training: Array
    test: Array
    validation: Array

    @property
    def holds_out(self) -> bool:
        return bool(len(self.test) or len(self.validation))

    def among(self, is_usable: Array) -> "Parts":
        return Parts(*(rows[is_usable[rows]] for rows in (self.training, self.test, self.validation)))


def parts_of(rows: Array, strata: Array, settings: Settings) -> Parts:
    rows, test = hold_out(rows, strata, settings.test_share, settings.seed)
    rows, validation = hold_out(rows, strata, settings.validation_share, settings.seed + 1)
    return Parts(rows, test, validation)


def shuffled_by_class(rows: Array, classes: Array, seed: int) -> Array:
    """The rows class by class, in a seeded order within each class."""
    # Unlike NumPy's newer generators, RandomState promises the same numbers in every release.
    shuffled = np.random.RandomState(seed).permutation(rows)
    return shuffled[np.argsort(classes[shuffled], kind="stable")]


def hold_out(rows: Array, classes: Array, share: float, seed: int) -> tuple[Array, Array]:
    """The rows kept and the rows held out, with each class in the same proportion."""
    if not share or len(rows) < 2:
        return rows, rows[:0]
    count = min(max(round(len(rows) * share), 1), len(rows) - 1)
    held = np.zeros(len(rows), bool)
    held[((np.arange(count) + 0.5) * len(rows) / count).astype(np.intp)] = True
    ordered = shuffled_by_class(rows, classes, seed)
    return np.sort(ordered[~held]), np.sort(ordered[held])


class Fold(NamedTuple):
    training: Array
    test: Array


def dealt(rows: Array, classes: Array, folds: int, seed: int) -> list[Fold]:
    """The rows are dealt like cards, so that each fold has its share of every class. A row may be there twice."""
    order = shuffled_by_class(np.arange(len(rows)), classes[rows], seed)
    return [Fold(np.delete(rows, order[fold::folds]), rows[np.sort(order[fold::folds])]) for fold in range(folds)]
