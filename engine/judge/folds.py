"""Cross-validation of the procedure that made a tree: all of it is followed again in each fold."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.data.holdout import Fold, dealt, hold_out
from engine.data.schema import Schema
from engine.data.table import Table
from engine.errors import InputError
from engine.id3.tree import Tree
from engine.judge.evaluate import try_on
from engine.judge.examples import held_out, to_test
from engine.judge.figures import Answers, Figures
from engine.judge.procedure import Procedure, follow
from engine.progress import part
from engine.wording import quoted


@dataclass(frozen=True)
class CrossValidation:
    # For every row, by the tree that was grown without it.
    answers: Answers
    # Each fold's accuracy or, for a quantity, RMSE.
    by_fold: list[float]
    procedure: Procedure

    @property
    def figures(self) -> Figures:
        return self.answers.figures


def cross_validate(
    schema: Schema,
    tree: Tree,
    folds: int,
    procedure: Procedure,
    validation_file: Table | None = None,
    tried: int | None = None,
) -> CrossValidation:
    """Seeded, and stratified where there are classes. Rows that are held out for testing take no part.

    For a quick estimate, only so many of the folds are `tried`.
    """
    settings = schema.settings
    # Several targets are judged together row by row, so their rows stay whole.
    dataset = tree.dataset.with_repeats_written_out(settings.seed) if len(schema.targets) == 1 else tree.dataset
    rows, strata = np.sort(np.concatenate([dataset.rows, dataset.validation_rows])), dataset.strata
    if not 2 <= folds <= len(rows):
        raise InputError(f"The number of folds must be from 2 to the number of rows, {len(rows):,}; not {folds}.")
    tests, results = _folds(schema, rows, strata, folds)[:tried], []
    for fold, (others, test_rows) in enumerate(tests):
        with part(fold / len(tests), (fold + 1) / len(tests)):
            training, held = hold_out(others, strata, settings.validation_share, settings.seed)
            subset = replace(dataset.trained_on(training), validation_rows=held)
            validation = held_out(schema.table, subset, held)
            if validation_file is not None:
                validation = to_test(validation_file, subset, settings.conventions)
            grown = follow(procedure, subset, tree.rules, schema.table, settings.seed, validation).tree
            results.append(try_on(grown, held_out(schema.table, subset, test_rows)).answers)
    return CrossValidation(Answers.joined(results), [answers.figures.headline for answers in results], procedure)


def _folds(schema: Schema, rows: Array, strata: Array, count: int) -> list[Fold]:
    if len(schema.targets) == 1:
        return dealt(rows, strata, count, schema.settings.seed)
    # Several targets share their folds, whichever rows each of them lacks.
    shared = dealt(np.arange(len(strata)), np.zeros(len(strata)), count, schema.settings.seed)
    folds = [Fold(*(np.intersect1d(some, rows, assume_unique=True) for some in fold)) for fold in shared]
    if not all(len(fold.training) for fold in folds):
        raise InputError(f"Too few rows have a value for {quoted(schema.target_name)} to make folds of them.")
    return [fold for fold in folds if len(fold.test)]
