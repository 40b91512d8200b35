"""A numeric column at one node: how the target is spread along it, and what every threshold would gain."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array, RowGroups
from engine.data.attribute import midpoint
from engine.data.target import MEAN, WEIGHT, Quantity
from engine.id3.fast.every_cut import scores_of_cuts
from engine.id3.measures import Measure
from engine.id3.questions import Cuts
from engine.id3.tree import Tree

_BARS = 28


@dataclass(frozen=True, eq=False)
class Curve:
    attribute: int
    measure: Measure
    # The distinct values in order. scores[i] is for a threshold between values i and i + 1.
    values: Array
    scores: Array
    # In equal-width bars from the lowest value to the highest: the weight of each class, or of all the rows.
    histogram: Array
    # For a quantity, its mean in each bar.
    means: Array | None
    missing_joins: int | None
    is_weighted: bool
    decimals: int
    # The node's rows by their value, with the missing ones last; and how many lie at or below each threshold.
    rows: Array
    below: Array
    known: int

    def gap_at(self, value: float) -> int:
        return int(np.clip(np.searchsorted(self.values, value, "right") - 1, 0, len(self.scores) - 1))

    def threshold(self, gap: int) -> float:
        return float(midpoint(self.values[gap : gap + 1], self.values[gap + 1 : gap + 2])[0])

    def question(self, gap: int) -> Cuts:
        return Cuts(self.attribute, (self.threshold(gap),), missing_joins=self.missing_joins, chosen=True)


def threshold_curve(tree: Tree, rows: Array, attribute: int, missing_joins: int | None = None) -> Curve | None:
    """None where the rows hold fewer than two values."""
    target, values = tree.target, tree.dataset.attributes[attribute].values.take(rows)
    order = np.argsort(values)
    rows, values = rows[order], values[order][: np.count_nonzero(~np.isnan(values))]
    gaps = np.flatnonzero(values[1:] != values[:-1])
    if not len(gaps):
        return None
    # Under gain ratio, too, it is gain that picks a threshold.
    rules = replace(tree.rules, measure=tree.measure.without_ratio)
    scores = scores_of_cuts(target, rules, rows, len(values), gaps, missing_joins).clip(min=0)

    shares = (values / 2 - values[0] / 2) / (values[-1] / 2 - values[0] / 2)
    bars = (shares * _BARS).astype(np.intp).clip(max=_BARS - 1)
    filled, sizes = np.unique(bars, return_counts=True)
    statistics = target.statistics(RowGroups(rows[: len(values)], sizes))
    by_bar = np.zeros((_BARS, statistics.shape[1]))
    by_bar[filled] = statistics
    histogram, means = (by_bar[:, [WEIGHT]], by_bar[:, MEAN]) if isinstance(target, Quantity) else (by_bar, None)
    return Curve(
        attribute,
        rules.measure,
        np.append(values[gaps], values[-1]),
        scores,
        histogram,
        means,
        missing_joins,
        target.weights is not None,
        tree.dataset.decimals,
        rows,
        gaps + 1,
        len(values),
    )
