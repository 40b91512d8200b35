"""Pruning: a subtree becomes a leaf if, by the chosen reckoning, the leaf would do as well."""

from bisect import bisect_left
from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist

import numpy as np

from engine.arrays import Array
from engine.data.target import Quantity, Target, with_interest
from engine.errors import InputError
from engine.id3.moves import cut
from engine.id3.naming import asked_at
from engine.id3.nodes import Status
from engine.id3.scores import TOLERANCE
from engine.id3.tree import Tree
from engine.judge.evaluate import try_on
from engine.judge.examples import Examples
from engine.judge.intervals import rate_interval
from engine.judge.predict import asked_attributes
from engine.judge.weakest_link import Links, weakest_links
from engine.wording import amount, counted, weight_text

CONFIDENCE = 0.25
CONFIDENCE_Z = NormalDist().inv_cdf(1 - CONFIDENCE)
VALIDATION_SHARE = 0.25
# C4.5 prefers the leaf unless the subtree is better by this many errors.
_LEAF_BONUS = 0.1


class Method(StrEnum):
    ERROR_BASED = "error-based"
    REDUCED_ERROR = "reduced-error"
    COST_COMPLEXITY = "cost-complexity"


@dataclass(frozen=True, eq=False)
class Plan:
    tree: Tree
    method: Method
    # The nodes to cut, in order: from the bottom up, or weakest first.
    cuts: Array
    # By node: its errors as a leaf, and as a split once the cuts below it are made.
    leaf_errors: Array
    subtree_errors: Array
    # Forced splits that the method would cut, and that are kept.
    spared: Array
    # A split must do better than a leaf by more than this.
    allowance: float = 0.0
    # For cost-complexity, whose cuts go on to the root.
    links: Links | None = None

    def apply(self, count: int | None = None) -> Tree:
        return cut(self.tree, self.cuts[:count], Status.PRUNED)

    def down_to(self, leaves: int) -> Tree:
        """After the fewest cuts that leave so many leaves at most, or else after them all."""
        counts = range(len(self.cuts))
        return self.apply(bisect_left(counts, True, key=lambda count: self.apply(count).leaf_count <= leaves))

    @property
    def loss_name(self) -> str | None:
        """None where the loss is a count of errors."""
        if isinstance(self.tree.target, Quantity):
            return "squared error"
        return "log loss" if self.links and with_interest(self.tree.target) else None

    def errors_text(self, errors: float) -> str:
        if self.loss_name:
            return amount(errors)
        return f"{errors:.2f}" if self.method == Method.ERROR_BASED else weight_text(errors)

    def reason(self, node: int) -> str:
        leaf, subtree = self.errors_text(self.leaf_errors[node]), self.errors_text(self.subtree_errors[node])
        errors = f"{leaf} error" if leaf == "1" else f"{leaf} errors"
        if self.loss_name:
            errors = f"a {self.loss_name} of {leaf}"
        if self.links:
            leaves = counted(int(self.links.added[node]), "more leaf", "more leaves")
            split = f"{subtree} with its split on {asked_at(self.tree, node, 40)} and {leaves}"
            return f"as a leaf it makes {errors}, against {split}; no other split saves less for each leaf"
        if self.method == Method.REDUCED_ERROR:
            figures = f"makes {errors} on the validation rows, against {subtree}"
        else:
            figures = f"is expected to make {errors}, against {subtree}"
        is_near = self.allowance and self.leaf_errors[node] > self.subtree_errors[node]
        near = f", which is within {self.allowance}" if is_near else ""
        return f"as a leaf it {figures} with its split on {asked_at(self.tree, node, 40)}{near}"


def plan_pruning(tree: Tree, method: Method, validation: Examples | None = None, *, spare_forced: bool = True) -> Plan:
    protected = tree.leads_to_forced & spare_forced
    if method == Method.COST_COMPLEXITY:
        links, losses = weakest_links(tree, protected), tree.for_sizing.target.own_loss(tree.statistics)
        return Plan(tree, method, links.cuts, losses, (losses - links.saved).clip(min=0), links.cuts[:0], links=links)
    if method == Method.REDUCED_ERROR:
        if validation is None:
            raise InputError("There are no validation rows to prune against.")
        if problem := validation.problem_for(asked_attributes(tree)):
            raise InputError(problem)
        trial = try_on(tree.with_target(tree.target.by_majority), validation)
        # Rows that find no branch at a split are answered, and may be got wrong, right there.
        return _bottom_up(tree, method, trial.loss_as_leaf, trial.loss_ending, protected)
    if isinstance(tree.target, Quantity):
        raise InputError("Error-based pruning counts wrong classes, and a quantity has none.")
    rows, errors = in_rows(tree, tree.weights), in_rows(tree, tree.target.by_majority.own_loss(tree.statistics))
    return _bottom_up(tree, method, pessimistic_errors(rows, errors), np.zeros(len(tree)), protected, _LEAF_BONUS)


def methods_for(target: Target) -> list[Method]:
    """The usual one comes first."""
    if with_interest(target):
        # The others count errors, and so would prune a rare class away.
        return [Method.COST_COMPLEXITY, Method.ERROR_BASED, Method.REDUCED_ERROR]
    return [Method.COST_COMPLEXITY, Method.REDUCED_ERROR] if isinstance(target, Quantity) else list(Method)


def in_rows(tree: Tree, amounts: Array) -> Array:
    """Survey weights are scaled to average 1: a weight of 5,000.5 is not the evidence of 5,000 rows."""
    return amounts if tree.target.has_counts else amounts * (tree.sizes[0] / tree.weights[0])


def _bottom_up(
    tree: Tree, method: Method, leaf_errors: Array, errors_at_splits: Array, protected: Array, allowance: float = 0.0
) -> Plan:
    subtree_errors = errors_at_splits.copy()
    cuts, wanted = [], np.zeros(len(tree), bool)
    for level in reversed(tree.levels):
        is_no_worse = leaf_errors[level] <= (subtree_errors[level] + allowance) * (1 + TOLERANCE)
        wanted[level] = tree.is_split[level] & is_no_worse
        cutting = wanted[level] & ~protected[level]
        cuts.append(np.flatnonzero(cutting) + level.start)
        if level.start:
            errors = np.where(tree.is_split[level] & ~cutting, subtree_errors[level], leaf_errors[level])
            np.add.at(subtree_errors, tree.parent[level], errors)
    for level in tree.levels[1:]:
        wanted[level] |= wanted[tree.parent[level]]
    spared = np.flatnonzero(wanted & tree.is_forced & protected)
    return Plan(tree, method, np.concatenate(cuts), leaf_errors, subtree_errors, spared, allowance)


def pessimistic_errors(rows: Array, errors: Array) -> Array:
    """C4.5's estimate: the upper confidence limit of the error rate, times the rows."""
    _, upper = rate_interval(np.minimum((errors + 0.5) / rows, 1), rows, CONFIDENCE_Z)
    # With no errors the binomial limit is exact and simple.
    return rows * np.where(errors == 0, 1 - CONFIDENCE ** (1 / rows), upper)
