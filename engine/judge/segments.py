"""The leaves as segments: who is in each, how many, and how sure its rate or mean is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.arrays import Array
from engine.data.target import Quantity, with_interest
from engine.id3.partition import descend
from engine.id3.scores import shares, variance
from engine.id3.tree import Tree
from engine.judge.evaluate import Trial
from engine.judge.intervals import mean_interval, rate_interval
from engine.judge.order import Order

# Figures of the test rows have this before their names.
TEST = "test "


@dataclass(frozen=True, eq=False)
class Segments:
    """`frame` has a row for each leaf, by its node number.

    Its `value` is a mean, or the rate of the class of interest or, with none, of the leaf's own class.
    """

    tree: Tree
    trial: Trial | None
    frame: pd.DataFrame

    @property
    def value_name(self) -> str:
        return "mean" if isinstance(self.tree.target, Quantity) else "rate"

    @property
    def prefixes(self) -> list[str]:
        return ["", TEST] if self.trial else [""]

    @property
    def test_rows_without_a_leaf(self) -> int:
        return len(self.trial.ends) - int(self.frame["test rows"].sum()) if self.trial else 0

    def sorted_by(self, order: Order) -> "Segments":
        """Of equals, the larger comes first. The running shares follow the new order."""
        order = order if order.figure in self.frame else Order()
        frame = self.frame.sort_values("weight", ascending=False, kind="stable")
        frame = frame.sort_values(order.figure, ascending=not order.descending, kind="stable")
        for prefix in self.prefixes:
            frame[f"{prefix}running rows"] = frame[f"{prefix}share"].cumsum()
            if f"{prefix}part" in frame:
                frame[f"{prefix}running part"] = frame[f"{prefix}part"].cumsum()
        return replace(self, frame=frame)


def segments_of(tree: Tree, trial: Trial | None, names: Mapping[int, str]) -> Segments:
    """The highest rate, or mean, comes first."""
    leaves = np.flatnonzero(~tree.is_split)
    frame = _figures(tree, _training_sums(tree), leaves)
    if trial:
        frame = frame.join(_figures(tree, _test_sums(trial), leaves).add_prefix(TEST))
        frame["change"] = frame["test value"] - frame["value"]
    frame["node"] = leaves
    frame["prediction"] = tree.prediction[leaves]
    frame["name"] = pd.Series(names, dtype=object)
    return Segments(tree, trial, frame).sorted_by(Order())


class _Sums(NamedTuple):
    # By node: rows, weight, worth (in independent rows), value and variance.
    by_node: pd.DataFrame
    # For all the rows together: their weight, and the average that each node's value is set against.
    weight: float
    averages: Array


def _counted_classes(tree: Tree) -> Array:
    """For each node, the class whose rate is given."""
    target = with_interest(tree.target)
    return np.full(len(tree), target.positive) if target else tree.prediction


def _training_sums(tree: Tree) -> _Sums:
    by_node = pd.DataFrame({"rows": tree.sizes, "weight": tree.weights, "worth": tree.weights})
    if isinstance(tree.target, Quantity):
        by_node["value"] = tree.prediction
        by_node["variance"] = variance(tree.statistics)
        averages = np.full(len(tree), tree.prediction[0])
    else:
        classes = _counted_classes(tree)
        by_node["value"] = tree.statistics[np.arange(len(tree)), classes] / tree.weights
        averages = shares(tree.statistics[0])[classes]
    if tree.target.weights and not tree.target.has_frequencies:
        squares = np.zeros(len(tree))
        for nodes, groups in descend(tree, tree.dataset.attributes, tree.dataset.rows):
            squares[nodes] = np.add.reduceat(tree.target.weights.values[groups.rows] ** 2, groups.starts)
        by_node["worth"] = _worth(by_node["weight"], squares)
    return _Sums(by_node, float(tree.weights[0]), averages)


def _test_sums(trial: Trial) -> _Sums:
    tree, actual, weights = trial.tree, trial.answers.actual, trial.answers.weights
    if isinstance(tree.target, Quantity):
        values = actual
        averages = np.full(len(tree), np.average(actual, weights=weights))
    else:
        classes = _counted_classes(tree)
        values = actual == classes[trial.ends]
        averages = shares(np.bincount(actual, weights, len(tree.dataset.classes)))[classes]
    rows = pd.DataFrame({"rows": 1, "weight": weights, "squares": weights**2, "total": weights * values})
    by_node = rows.groupby(trial.ends).sum()
    by_node["value"] = by_node["total"] / by_node["weight"]
    misses = pd.Series(weights * (values - by_node["value"].reindex(trial.ends).to_numpy()) ** 2)
    by_node["variance"] = misses.groupby(trial.ends).sum() / by_node["weight"]
    by_node["worth"] = (
        by_node["weight"] if tree.target.has_frequencies else _worth(by_node["weight"], by_node["squares"])
    )
    return _Sums(by_node, float(weights.sum()), averages)


def _worth(weight: pd.Series, squares: Array) -> pd.Series:
    """Kish's effective sample size: rows of uneven weight tell less than as many of even weight."""
    return (weight**2 / squares).round(9)


def _figures(tree: Tree, sums: _Sums, leaves: Array) -> pd.DataFrame:
    found = sums.by_node.reindex(leaves)
    frame = found[["rows", "weight"]].fillna(0)
    frame["share"] = frame["weight"] / sums.weight
    frame["value"] = found["value"]
    value, worth = found["value"].to_numpy(), found["worth"].to_numpy(float)
    if isinstance(tree.target, Quantity):
        frame["low"], frame["high"] = mean_interval(value, found["variance"].to_numpy(), worth)
    else:
        frame["low"], frame["high"] = rate_interval(value, worth)
    averages = sums.averages[leaves]
    frame["lift"] = value / np.where(averages > 0, averages, np.nan)
    is_an_amount = isinstance(tree.target, Quantity) and not (tree.target.values < 0).any()
    if with_interest(tree.target) or is_an_amount:
        # Its part of all the positives, or of the total.
        frame["part"] = (frame["share"] * frame["lift"]).fillna(0)
    return frame
