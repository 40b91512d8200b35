"""How well rates put the class of interest first: the ROC, precision-recall and lift curves."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.data.target import with_interest
from engine.id3.scores import TOLERANCE
from engine.id3.tree import Tree


@dataclass(frozen=True, eq=False)
class Ranking:
    """For each cut-off, from the highest down: what is flagged at that rate or above."""

    cutoffs: Array
    caught: Array
    false_alarms: Array

    @property
    def recall(self) -> Array:
        return self.caught / self.caught[-1]

    @property
    def false_alarm_rate(self) -> Array:
        return self.false_alarms / self.false_alarms[-1]

    @property
    def precision(self) -> Array:
        return self.caught / (self.caught + self.false_alarms)

    @property
    def share_flagged(self) -> Array:
        return (self.caught + self.false_alarms) / (self.caught[-1] + self.false_alarms[-1])

    @property
    def lift(self) -> Array:
        return self.precision / self.precision[-1]

    @property
    def auc(self) -> float:
        """The area under the ROC curve: the chance that a positive row outranks a negative one, with ties as halves."""
        return float(np.trapezoid(np.append(0, self.recall), np.append(0, self.false_alarm_rate)))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall, prepend=0) @ self.precision)


def ranking_of(rates: Array, positives: Array, negatives: Array) -> Ranking | None:
    """Each row, or leaf, has a rate and a weight of each kind. None unless both kinds occur."""
    if not (positives.any() and negatives.any()):
        return None
    # Equal rates must tie, whatever their last binary digits say.
    cutoffs, groups = np.unique(-np.round(rates, 14), return_inverse=True)
    return Ranking(-cutoffs, np.cumsum(np.bincount(groups, positives)), np.cumsum(np.bincount(groups, negatives)))


def training_ranking(tree: Tree) -> Ranking | None:
    if (target := with_interest(tree.target)) is None:
        return None
    leaves = tree.statistics[~tree.is_split]
    negatives = np.delete(leaves, target.positive, axis=1).sum(1)
    return ranking_of(target.rate(leaves), leaves[:, target.positive], negatives)


def cutoff_from_costs(miss: float, false_alarm: float) -> float:
    """Flagging pays where rate × miss is at least (1 − rate) × false alarm."""
    return false_alarm / (miss + false_alarm)


def round_cutoff(rate: float, rates: Array) -> float:
    """The number with the fewest digits that flags just the `rates` from this one up."""
    below = rates[rates < rate - TOLERANCE].max(initial=-1)
    for digits in range(2, 12):
        rounded = math.floor(rate * 10**digits + 1e-6) / 10**digits
        if rounded > below and (rounded or not rate):
            return rounded
    return rate
