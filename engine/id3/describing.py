"""The words for a node: its rows, its prediction, and why it is a leaf."""

import numpy as np

from engine.data.target import Classes, Quantity, cutoff_of, with_interest
from engine.id3.nodes import Status
from engine.id3.scores import deviation
from engine.id3.tree import Tree
from engine.wording import counted, lift_text, number, rate_percent, weight_text

STOP_NAMES = {
    Status.PURE: "pure",
    Status.NO_COLUMN: "no split left",
    Status.NO_GAIN: "no gain",
    Status.MAX_DEPTH: "depth limit",
    Status.FEW_ROWS: "too few rows",
    Status.LOW_GAIN: "gain too low",
    Status.BY_USER: "your leaf",
    Status.PRUNED: "pruned",
    Status.MAX_LEAVES: "leaf limit",
}


def prediction_text(tree: Tree, node: int) -> str:
    return tree.target.show(tree.prediction[node])


def size_text(tree: Tree, node: int) -> str:
    rows = counted(int(tree.sizes[node]), "row")
    return f"{rows}, weight {weight_text(tree.weights[node])}" if tree.target.weights else rows


def statistics_text(tree: Tree, node: int) -> str:
    """The count of each class, or the rows with their mean and spread."""
    target, statistics = tree.target, tree.statistics[node]
    if isinstance(target, Quantity):
        return f"{size_text(tree, node)}, mean {prediction_text(tree, node)}, SD {target.show(deviation(statistics))}"
    counts = [(name, count) for name, count in zip(tree.dataset.classes, statistics.tolist(), strict=True) if count]
    if target.weights is None:
        return ", ".join(f"{name}: {count}" for name, count in counts)
    return (
        ", ".join(f"{name}: {weight_text(count)}" for name, count in counts)
        + f" by weight, in {counted(int(tree.sizes[node]), 'row')}"
    )


def rate_text(tree: Tree, node: int) -> str:
    """ "69% Churn, 2.6 times the average"; nothing, with no class of interest."""
    if (target := with_interest(tree.target)) is None:
        return ""
    rate, average = target.rate(tree.statistics[[node, 0]]).tolist()
    text = f"{rate_percent(rate)} {target.positive_name}"
    return f"{text}, {lift_text(rate / average)} times the average" if node and rate else text


def tied_classes(tree: Tree, node: int) -> list[str]:
    """The classes that are as common as the one that a node predicts."""
    if not isinstance(tree.target, Classes) or cutoff_of(tree.target) is not None:
        return []
    return [
        tree.dataset.classes[index] for index in np.flatnonzero(tree.target.is_commonest(tree.statistics[node]))[1:]
    ]


def stop_reason(tree: Tree, node: int) -> str:
    """Why a leaf is one, to follow "because"."""
    rules, measure = tree.rules, tree.measure.score_name
    big_enough = f" into branches of {rules.min_leaf:,} or more" if rules.min_leaf > 1 else ""
    return {
        Status.PURE: f"all its rows have the same {'value' if isinstance(tree.target, Quantity) else 'class'}",
        Status.NO_COLUMN: "no column separates its rows" + big_enough,
        Status.NO_GAIN: f"no column gives any {measure}",
        Status.MAX_DEPTH: f"it is at your limit of {counted(rules.max_depth or 0, 'level')}",
        Status.FEW_ROWS: f"it has fewer rows than your limit of {rules.min_rows:,}",
        Status.LOW_GAIN: f"its best {measure} is below your limit of {number(rules.min_gain)}",
        Status.BY_USER: "you made it one",
        Status.PRUNED: "the splits below it were pruned",
        Status.MAX_LEAVES: f"splitting it would pass your limit of {counted(rules.max_leaves or 0, 'leaf', 'leaves')}",
    }[tree.status(node)]
