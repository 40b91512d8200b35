"""Cross-validation of a way of growing: the same rules, forced splits and pruning on each fold."""

from dataclasses import dataclass, replace

import numpy as np

from engine.data.holdout import hold_out, shuffled_by_class
from engine.data.schema import Schema
from engine.errors import InputError
from engine.id3.replay import choices_in, regrow
from engine.id3.tree import Tree
from engine.judge.evaluate import try_on
from engine.judge.examples import held_out
from engine.judge.prune import VALIDATION_SHARE, Method, plan_pruning
from engine.progress import part


@dataclass(frozen=True)
class CrossValidation:
    accuracy: float
    baseline: float
    by_fold: list[float]
    pruning: Method | None


def cross_validate(schema: Schema, tree: Tree, folds: int, pruning: Method | None) -> CrossValidation:
    """Stratified and seeded. Rows that are held out for testing take no part."""
    dataset, settings, choices = tree.dataset, schema.settings, choices_in(tree)
    rows, classes = np.sort(np.concatenate([dataset.rows, dataset.validation_rows])), dataset.target.values
    if not 2 <= folds <= len(rows):
        raise InputError(f"The number of folds must be from 2 to the number of rows, {len(rows):,}; not {folds}.")
    share = (settings.validation_share or VALIDATION_SHARE) if pruning == Method.REDUCED_ERROR else 0.0
    dealt, results = shuffled_by_class(rows, classes, settings.seed), []
    for fold in range(folds):
        with part(fold / folds, (fold + 1) / folds):
            test_rows = np.sort(dealt[fold::folds])
            others = np.setdiff1d(rows, test_rows, assume_unique=True)
            training, validation = hold_out(others, classes, share, settings.seed)
            subset = replace(dataset.trained_on(training), validation_rows=validation)
            grown, _ = regrow(subset, tree.rules, choices, None)
            if pruning:
                grown = plan_pruning(grown, pruning, schema.table).apply()
            trial = try_on(grown, held_out(schema.table, subset, test_rows))
        results.append((trial.accuracy, trial.baseline, len(test_rows)))
    accuracies, baselines, sizes = np.array(results).T
    weights = sizes / len(rows)
    return CrossValidation(
        round(float(accuracies @ weights), 12), float(baselines @ weights), accuracies.tolist(), pruning
    )
