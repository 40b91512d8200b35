"""The measures that a split can be scored by: each is the fall in one kind of impurity."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.data.target import Quantity, Target
from engine.id3 import scores
from engine.id3.scores import TOLERANCE
from engine.wording import amount, figure


@dataclass(frozen=True, eq=False)
class Impurity:
    name: str
    symbol: str
    # From a node's statistics.
    of: Callable[[Array], Array]
    for_quantity: bool = False

    def scale(self, statistics: Array) -> Array:
        """What ties are judged against: a quantity may be in millions or in millionths."""
        return self.of(statistics) if self.for_quantity else np.ones(statistics.shape[:-1])


ENTROPY = Impurity("entropy", "H", scores.entropy)
GINI_INDEX = Impurity("Gini", "Gini", scores.gini)
ERROR = Impurity("error", "Error", scores.error)
SQUARED_SPREAD = Impurity("variance", "Var", scores.variance, for_quantity=True)
SPREAD = Impurity("deviation", "SD", scores.deviation, for_quantity=True)


@dataclass(frozen=True, eq=False)
class Measure:
    # On the command line and in files.
    name: str
    title: str
    score_name: str
    impurity: Impurity
    unit: str = ""
    # Whether the gain is divided by the split information.
    is_ratio: bool = False

    @property
    def without_ratio(self) -> "Measure":
        return GAIN if self.is_ratio else self

    def show(self, value: float, decimals: int) -> str:
        return amount(value, decimals) if self.impurity.for_quantity else figure(value, decimals)

    def scores(self, target: Target, nodes: Array, branches: Array, first_branches: Array) -> Array:
        """What each split is worth, given the statistics of the nodes and of their branches."""
        weights = target.weight(branches)
        gains = scores.gain(self.impurity.of(nodes), self.impurity.of(branches), weights, first_branches)
        gains[gains <= TOLERANCE * self.impurity.scale(nodes)] = 0
        if self.is_ratio:
            gains /= np.maximum(scores.split_information(weights, first_branches), TOLERANCE)
        return gains if self.impurity.for_quantity else np.round(gains, 14)


GAIN = Measure("gain", "Information gain", "gain", ENTROPY, unit=" bits")
GAIN_RATIO = Measure("gain-ratio", "Gain ratio", "gain ratio", ENTROPY, is_ratio=True)
GINI = Measure("gini", "Gini", "Gini gain", GINI_INDEX)
ACCURACY = Measure("accuracy", "Accuracy", "accuracy gain", ERROR)
VARIANCE_FALL = Measure("variance", "Fall in variance", "fall in variance", SQUARED_SPREAD)
DEVIATION_FALL = Measure("deviation", "Fall in standard deviation", "fall in deviation", SPREAD)

CLASS_MEASURES = (GAIN, GAIN_RATIO, GINI, ACCURACY)
QUANTITY_MEASURES = (VARIANCE_FALL, DEVIATION_FALL)
MEASURES = {measure.name: measure for measure in CLASS_MEASURES + QUANTITY_MEASURES}


def measures_for(target: Target) -> tuple[Measure, ...]:
    """The usual one comes first."""
    return QUANTITY_MEASURES if isinstance(target, Quantity) else CLASS_MEASURES
