"""Cross-validation of a way of growing: the same rules, forced splits and pruning on each fold."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.data.holdout import dealt, hold_out
from engine.data.schema import Schema
from engine.errors import InputError
from engine.id3.replay import choices_in, regrow
from engine.id3.tree import Tree
from engine.judge.evaluate import try_on
from engine.judge.examples import held_out
from engine.judge.figures import Answers, Figures
from engine.judge.prune import VALIDATION_SHARE, Method, plan_pruning
from engine.progress import part
from engine.wording import quoted


@dataclass(frozen=True)
class CrossValidation:
    # For every row, by the tree that was grown without it.
    answers: Answers
    # Each fold's accuracy or, for a quantity, RMSE.
    by_fold: list[float]
    pruning: Method | None

    @property
    def figures(self) -> Figures:
        return self.answers.figures


def cross_validate(schema: Schema, tree: Tree, folds: int, pruning: Method | None) -> CrossValidation:
    """Seeded, and stratified where there are classes. Rows that are held out for testing take no part."""
    dataset, settings, choices = tree.dataset, schema.settings, choices_in(tree)
    rows, strata = np.sort(np.concatenate([dataset.rows, dataset.validation_rows])), dataset.strata
    if not 2 <= folds <= len(rows):
        raise InputError(f"The number of folds must be from 2 to the number of rows, {len(rows):,}; not {folds}.")
    share = (settings.validation_share or VALIDATION_SHARE) if pruning == Method.REDUCED_ERROR else 0.0
    tests, results = _test_rows(schema, rows, strata, folds), []
    for fold, test_rows in enumerate(tests):
        with part(fold / folds, (fold + 1) / folds):
            others = np.setdiff1d(rows, test_rows, assume_unique=True)
            training, validation = hold_out(others, strata, share, settings.seed)
            subset = replace(dataset.trained_on(training), validation_rows=validation)
            grown, _ = regrow(subset, tree.rules, choices, None)
            if pruning:
                grown = plan_pruning(grown, pruning, schema.table).apply()
            results.append(try_on(grown, held_out(schema.table, subset, test_rows)).answers)
    return CrossValidation(Answers.joined(results), [answers.figures.headline for answers in results], pruning)


def _test_rows(schema: Schema, rows: Array, strata: Array, folds: int) -> list[Array]:
    if len(schema.targets) == 1:
        return dealt(rows, strata, folds, schema.settings.seed)
    # Several targets share their folds, whichever rows each of them lacks.
    shared = dealt(np.arange(len(strata)), np.zeros(len(strata)), folds, schema.settings.seed)
    tests = [np.intersect1d(fold, rows, assume_unique=True) for fold in shared]
    if max(map(len, tests)) == len(rows):
        raise InputError(f"Too few rows have a value for {quoted(schema.target_name)} to make folds of them.")
    return [fold for fold in tests if len(fold)]
