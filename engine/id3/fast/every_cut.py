"""The score of every threshold of one column at one node, by the kernels that find the best."""

import numpy as np

from engine.arrays import Array, RowGroups
from engine.data.target import Target
from engine.id3.fast.batch import OWN_BRANCH, Batch
from engine.id3.fast.disorder import disorder, improvement
from engine.id3.fast.running_sums import SortedRows
from engine.id3.fast.sweep import sweep_for
from engine.id3.rules import Rules


def scores_of_cuts(
    target: Target, rules: Rules, rows: Array, known: int, cuts: Array, missing_joins: int | None
) -> Array:
    """The first `known` rows are in the order of their numbers, and the rest have none. A cut follows its row."""
    statistics = target.statistics(RowGroups.single(rows))
    batch = Batch(RowGroups.single(rows), statistics, target, rules)
    missing = batch.add_up(batch.classes[known:], slice(known, None), np.zeros(len(rows) - known, np.intp), 1)
    if batch.only_counts and missing_joins is None:
        present = (batch.sums - missing).T.astype(np.intp)
        remaining = sweep_for(batch.impurity, present).disorder(batch.classes[np.newaxis, :known])
        remaining += disorder(missing, batch.impurity)
    else:
        places, fits = np.arange(len(rows))[np.newaxis], np.zeros((1, len(rows)), bool)
        fits[0, cuts] = True
        side = OWN_BRANCH if missing_joins is None else missing_joins
        remaining, _ = SortedRows(batch, places, batch.classes[np.newaxis], fits, missing, side).remaining()
    scores = improvement(batch.sums, remaining[0, cuts], np.zeros(1), rules.measure)
    return scores * batch.impurity.scale(statistics)
