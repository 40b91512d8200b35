"""How good some predictions are, beside a guess that asks nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.data.target import Classes, Quantity, Rate, Target, with_interest
from engine.judge.ranking import Ranking, ranking_of
from engine.wording import amount, figure, percent, with_decimals


@dataclass(frozen=True)
class ClassFigures:
    accuracy: float
    # The accuracy of always answering with the training majority.
    baseline: float
    # With a class of interest.
    auc: float | None = None

    @property
    def headline(self) -> float:
        return self.accuracy

    def __str__(self) -> str:
        auc = "" if self.auc is None else f", AUC {figure(self.auc)}"
        return f"accuracy: {percent(self.accuracy)} (always guessing the majority: {percent(self.baseline)}){auc}"


@dataclass(frozen=True)
class QuantityFigures:
    rmse: float
    mae: float
    r2: float
    # The same for always answering with the training mean.
    baseline_rmse: float
    baseline_mae: float
    baseline_r2: float

    @property
    def headline(self) -> float:
        return self.rmse

    def __str__(self) -> str:
        own = f"RMSE {amount(self.rmse)}, MAE {amount(self.mae)}, R² {r2_text(self.r2)}"
        guess = f"RMSE {amount(self.baseline_rmse)}, MAE {amount(self.baseline_mae)}"
        return f"error: {own} (always guessing the mean: {guess})"


Figures = ClassFigures | QuantityFigures


@dataclass(frozen=True)
class JointFigures:
    """For several labels, on the rows that have them all."""

    rows: int
    # The share of rows with every label right, and the share of all labels that are wrong.
    exact_match: float
    hamming_loss: float

    def __str__(self) -> str:
        return f"exact match {percent(self.exact_match)}, Hamming loss {figure(self.hamming_loss)}"


@dataclass(frozen=True, eq=False)
class Answers:
    """What was said of some rows, and what was true."""

    target: Target
    rows: Array
    actual: Array
    predicted: Array
    # What the root alone would have said.
    guessed: Array
    weights: Array
    # The rate that each row was given for the class of interest; zero if there is none.
    rates: Array

    @staticmethod
    def joined(parts: Sequence["Answers"]) -> "Answers":
        names = "rows", "actual", "predicted", "guessed", "weights", "rates"
        return Answers(parts[0].target, *(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    @cached_property
    def losses(self) -> Array:
        return self.weights * self.target.loss(self.actual, self.predicted)

    @cached_property
    def full_loss(self) -> float:
        """The loss at which accuracy, or R², is nothing."""
        if isinstance(self.target, Classes):
            return float(self.weights.sum())
        return float(self.weights @ (self.actual - self._average(self.actual)) ** 2)

    @property
    def fit(self) -> float:
        return fit(float(self.losses.sum()), self.full_loss)

    @cached_property
    def ranking(self) -> Ranking | None:
        if (target := with_interest(self.target)) is None:
            return None
        is_positive = self.actual == target.positive
        return ranking_of(self.rates, self.weights * is_positive, self.weights * ~is_positive)

    @cached_property
    def figures(self) -> Figures:
        if isinstance(self.target, Classes):
            accuracy = self._average(self.predicted == self.actual)
            baseline = self._average(self.guessed == self.actual)
            return ClassFigures(accuracy, baseline, self.ranking.auc if self.ranking else None)
        return QuantityFigures(*self._errors(self.predicted), *self._errors(self.guessed))

    def _errors(self, predicted: Array) -> tuple[float, float, float]:
        squares = (predicted - self.actual) ** 2
        r2 = fit(float(self.weights @ squares), self.full_loss)
        return math.sqrt(self._average(squares)), self._average(abs(predicted - self.actual)), r2

    def _average(self, values: Array) -> float:
        return float(np.average(values, weights=self.weights))


def fit(loss: float, full_loss: float) -> float:
    """Accuracy for classes, and R² for a quantity."""
    return (full_loss - loss) / full_loss if full_loss else float(loss == 0)


def fit_name(target: Target) -> str:
    return "R²" if isinstance(target, Quantity) else "accuracy"


def fit_text(target: Target, value: float) -> str:
    return r2_text(value) if isinstance(target, Quantity) else percent(value)


def r2_text(value: float) -> str:
    return with_decimals(value, 3).replace("-", "−")


def joint_figures(labels: Sequence[Answers]) -> JointFigures | None:
    """None unless two or more of the targets are classes, and some row has them all."""
    labels = [answers for answers in labels if isinstance(answers.target, Classes)]
    if len(labels) < 2:
        return None
    size = max(int(answers.rows.max()) for answers in labels) + 1
    known, wrong, weights = np.zeros((3, size))
    for answers in labels:
        known[answers.rows] += 1
        wrong[answers.rows] += answers.predicted != answers.actual
        weights[answers.rows] = answers.weights
    is_whole = known == len(labels)
    if not is_whole.any():
        return None
    wrong, weights = wrong[is_whole], weights[is_whole]
    exact_match, mean_wrong = np.average(wrong == 0, weights=weights), np.average(wrong, weights=weights)
    return JointFigures(len(wrong), float(exact_match), float(mean_wrong) / len(labels))


def error_name(target: Target) -> str:
    if isinstance(target, Rate):
        return "log loss"
    return "RMSE" if isinstance(target, Quantity) else "error"


def error_text(target: Target, mean_loss: float) -> str:
    if isinstance(target, Rate):
        return amount(max(mean_loss, 0))
    return target.show(math.sqrt(max(mean_loss, 0))) if isinstance(target, Quantity) else percent(max(mean_loss, 0))
