"""A numeric column at one node: how its classes are spread, and what every threshold would gain."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, cross_count
from engine.data.attribute import midpoint
from engine.id3.scores import Criterion, disorder, improvement
from engine.id3.sweep import Sweep
from engine.id3.tree import Question, Tree

_BARS = 28


@dataclass(frozen=True, eq=False)
class Curve:
    attribute: int
    criterion: Criterion
    # The distinct values in order. scores[i] is for a threshold between values i and i + 1.
    values: Array
    scores: Array
    # Class counts in equal-width bars from the lowest value to the highest.
    histogram: Array

    def gap_at(self, value: float) -> int:
        return int(np.clip(np.searchsorted(self.values, value, "right") - 1, 0, len(self.scores) - 1))

    def question(self, gap: int) -> Question:
        low, high = self.values[gap : gap + 1], self.values[gap + 1 : gap + 2]
        return Question(self.attribute, float(midpoint(low, high)[0]), chosen=True)


def threshold_curve(tree: Tree, rows: Array, attribute: int) -> Curve | None:
    """None where the rows hold fewer than two values."""
    dataset = tree.dataset
    # Under gain ratio, too, it is gain that picks a threshold.
    criterion = Criterion.GAIN if tree.rules.criterion.uses_entropy else tree.rules.criterion
    values = dataset.attributes[attribute].values.take(rows)
    known = np.flatnonzero(~np.isnan(values))
    order = known[np.argsort(values[known])]
    values, classes = values[order], dataset.target.values.take(rows[order])
    gaps = np.flatnonzero(values[1:] != values[:-1])
    if not len(gaps):
        return None
    total, present = dataset.class_counts(rows), dataset.class_counts(rows[known])
    left_over = Sweep(present[np.newaxis], criterion).disorder(classes[np.newaxis])[0, gaps]
    scores = improvement(total, left_over + disorder(total - present, criterion), None, criterion).clip(min=0)
    bars = ((values / 2 - values[0] / 2) / (values[-1] / 2 - values[0] / 2) * _BARS).astype(np.intp).clip(max=_BARS - 1)
    histogram = cross_count(bars, classes, _BARS, len(total))
    return Curve(attribute, criterion, np.append(values[gaps], values[-1]), scores, histogram)
