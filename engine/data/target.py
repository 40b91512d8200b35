"""What a tree predicts: classes, or a quantity.

A target sums up the rows of a node as a few numbers, its statistics. All that a tree knows of a
node comes from them. In an array of statistics, the last axis holds those of one node.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Array, RowGroups, cross_count
from engine.data.attribute import Attribute
from engine.data.weights import Weights
from engine.wording import amount, with_decimals

# The statistics of a quantity.
WEIGHT, MEAN, VARIANCE = 0, 1, 2


# Weights of 0.1 and 0.2 tie with one of 0.3, whatever the last binary digit says.
_NEARLY = 1 - 1e-12
_WORDS_FOR_YES = ("yes", "y", "true", "t", "1")


@dataclass(frozen=True)
class Interest:
    """The class that the user is looking for."""

    label: str
    # A node predicts the class if its rate there is at least this. With None, the majority decides.
    cutoff: float | None = None
    # Those of a miss and of a false alarm, if the cut-off came from them.
    costs: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Target(ABC):
    attribute: Attribute
    weights: Weights | None = None

    @property
    def name(self) -> str:
        return self.attribute.name

    @property
    def values(self) -> Array:
        return self.attribute.values

    @property
    def has_counts(self) -> bool:
        """Whether a node's weight is a number of rows."""
        return self.weights is None or self.weights.are_counts

    @property
    def only_counts(self) -> bool:
        """Whether the statistics are plain counts of rows by class."""
        return isinstance(self, Classes) and self.weights is None

    @property
    def has_frequencies(self) -> bool:
        return self.weights is not None and self.weights.are_frequencies

    @property
    def by_majority(self) -> "Target":
        """Without a cut-off, which labels the leaves and must not change the tree's shape."""
        return self

    def weights_of(self, rows: Array) -> Array | None:
        return self.weights.values.take(rows) if self.weights else None

    def statistics_of(self, rows: Array) -> Array:
        return self.statistics(RowGroups.single(rows))[0]

    @abstractmethod
    def statistics(self, groups: RowGroups) -> Array:
        """For each group of rows."""

    @abstractmethod
    def weight(self, statistics: Array) -> Array:
        """With no weights, the number of rows."""

    @abstractmethod
    def prediction(self, statistics: Array) -> Array: ...

    @abstractmethod
    def is_pure(self, statistics: Array) -> Array: ...

    @abstractmethod
    def loss(self, actual: Array, predicted: Array) -> Array:
        """What each prediction costs."""

    @abstractmethod
    def own_loss(self, statistics: Array) -> Array:
        """The weighted loss of a node's prediction on its own rows."""

    @abstractmethod
    def show(self, prediction: Any) -> str: ...


@dataclass(frozen=True, eq=False)
class Classes(Target):
    """The statistics are the count, or the weight, of each class."""

    interest: Interest | None = None

    @cached_property
    def positive(self) -> int:
        """The code of the class of interest, where there is one."""
        assert self.interest is not None
        return self.attribute.labels.index(self.interest.label)

    @property
    def positive_name(self) -> str:
        """ "69% Churn" says more than "69% Yes"."""
        label = self.attribute.labels[self.positive]
        if label.casefold() in _WORDS_FOR_YES and len(self.attribute.labels) == 2:
            return self.name
        return f"{self.name} = {label}" if label.isdecimal() else label

    @property
    def by_majority(self) -> "Classes":
        return replace(self, interest=self.interest and Interest(self.interest.label))

    def rate(self, statistics: Array) -> Array:
        """The share of the class of interest."""
        return statistics[..., self.positive] / statistics.sum(-1)

    def statistics(self, groups: RowGroups) -> Array:
        classes, weights = self.values.take(groups.rows), self.weights_of(groups.rows)
        if weights is None and len(self.attribute.labels) == 2 and groups.sizes.all():
            # The common case, and quicker: the classes are 0 and 1, so their sum counts the second.
            seconds = np.add.reduceat(classes, groups.starts, dtype=np.int32)
            return np.column_stack([groups.sizes - seconds, seconds]).astype(np.int32)
        counts = cross_count(groups.owners, classes, len(groups.sizes), len(self.attribute.labels), weights)
        return counts if self.weights else counts.astype(np.int32)

    def weight(self, statistics: Array) -> Array:
        return statistics.sum(-1)

    def prediction(self, statistics: Array) -> Array:
        """The majority class, of which the first wins a tie; or as the cut-off says."""
        if self.interest is None or self.interest.cutoff is None:
            return self.is_commonest(statistics).argmax(-1)
        others = statistics.copy()
        others[..., self.positive] = -1
        is_flagged = self.rate(statistics) >= self.interest.cutoff * _NEARLY
        return np.where(is_flagged, self.positive, self.is_commonest(others).argmax(-1))

    def weight_predicted(self, statistics: Array) -> Array:
        """The count, or the weight, of the class that is predicted."""
        return np.take_along_axis(statistics, self.prediction(statistics)[..., np.newaxis], -1)[..., 0]

    def is_commonest(self, statistics: Array) -> Array:
        most = statistics.max(-1, keepdims=True)
        return statistics >= most * _NEARLY if self.weights else statistics == most

    def is_pure(self, statistics: Array) -> Array:
        return np.count_nonzero(statistics, axis=-1) == 1

    def loss(self, actual: Array, predicted: Array) -> Array:
        return (actual != predicted).astype(float)

    def own_loss(self, statistics: Array) -> Array:
        return (statistics.sum(-1) - self.weight_predicted(statistics)).astype(float)

    def show(self, prediction: Any) -> str:
        return self.attribute.labels[prediction]


@dataclass(frozen=True, eq=False)
class Rate(Classes):
    """Classes, judged by the rate that a node gives the class of interest: the loss is the surprise, in bits.

    A split that lifts a rare class from 5% to 20% changes no majority, but it lowers this loss.
    """

    # Half a row at the average rate is added to each node, so that no row is an infinite surprise.
    average: float = 0.5
    half_a_row: float = 0.5

    def prediction(self, statistics: Array) -> Array:
        positives = statistics[..., self.positive] + self.half_a_row * self.average
        return positives / (statistics.sum(-1) + self.half_a_row)

    def loss(self, actual: Array, predicted: Array) -> Array:
        return _surprise(np.where(actual == self.positive, predicted, 1 - predicted))

    def own_loss(self, statistics: Array) -> Array:
        rate = self.rate(statistics)
        return statistics.sum(-1) * (rate * _surprise(rate) + (1 - rate) * _surprise(1 - rate))


def _surprise(chance: Array) -> Array:
    return -np.log2(np.maximum(chance, 1e-15))


class Quantity(Target):
    """The statistics are the weight, the mean and the variance."""

    def statistics(self, groups: RowGroups) -> Array:
        values, weights = self.values.take(groups.rows), self.weights_of(groups.rows)
        weight = groups.sizes if weights is None else np.add.reduceat(weights, groups.starts)

        def average(amounts: Array) -> Array:
            return np.add.reduceat(amounts if weights is None else amounts * weights, groups.starts) / weight

        # Measured from one of its own values, a group near 1,000,000,000 loses no digits.
        origin = values[groups.starts]
        values = values - np.repeat(origin, groups.sizes)
        mean = average(values)
        variance = average((values - np.repeat(mean, groups.sizes)) ** 2)
        return np.column_stack([weight, origin + mean, variance])

    def weight(self, statistics: Array) -> Array:
        return statistics[..., WEIGHT]

    def prediction(self, statistics: Array) -> Array:
        return statistics[..., MEAN]

    def is_pure(self, statistics: Array) -> Array:
        return statistics[..., VARIANCE] == 0

    def loss(self, actual: Array, predicted: Array) -> Array:
        return (actual - predicted) ** 2

    def own_loss(self, statistics: Array) -> Array:
        return statistics[..., WEIGHT] * statistics[..., VARIANCE]

    def show(self, prediction: Any) -> str:
        """To three digits of the target's spread, and three of its own."""
        decimals = self._decimals
        if prediction:
            own = 2 - math.floor(math.log10(abs(prediction)))
            decimals = min(max(decimals, own), decimals + 6)
        if decimals > 9 or abs(prediction) >= 1e15:
            return amount(prediction)
        text = with_decimals(prediction, decimals)
        return text.rstrip("0").removesuffix(".") if decimals else text

    @cached_property
    def _decimals(self) -> int:
        spread = float(np.nanstd(self.values))
        return max(0, 2 - math.floor(math.log10(spread))) if spread else 3


def with_interest(target: Target) -> Classes | None:
    """The target, if it has a class of interest."""
    return target if isinstance(target, Classes) and target.interest else None


def cutoff_of(target: Target) -> float | None:
    return target.interest.cutoff if isinstance(target, Classes) and target.interest else None
