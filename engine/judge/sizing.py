"""How large a tree should be: cross-validate each size, and take the smallest that is as good as any."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.data.holdout import dealt
from engine.data.table import Table
from engine.data.target import Rate, Target
from engine.id3 import moves
from engine.id3.grove import Grove, plant_together
from engine.id3.nodes import Status
from engine.id3.replay import Choice, with_choices
from engine.id3.rules import Categories, Rules
from engine.id3.scores import TOLERANCE
from engine.id3.tree import Tree
from engine.judge.evaluate import Trial, training_loss, try_on
from engine.judge.examples import Examples, held_out
from engine.judge.figures import Answers
from engine.judge.predict import end_nodes, end_nodes_of_each
from engine.judge.weakest_link import Links, weakest_links
from engine.progress import report

# The folds for so many rows or more. The more there are, the less a tree changes for lacking some.
FOLDS_FROM = {50_000: 3, 5_000: 5, 2: 10, 0: 0}
# The trees are grown to so many leaves, and then until they have so many times as many as the best size.
FIRST_LEAVES, REACH = 48, 4
_ROWS_IN_A_GROVE = 2_000_000
# A smaller tree counts as being as good if its error is within so many standard errors of the least.
LEEWAY = 2 / 3


@dataclass(frozen=True, eq=False)
class Sizing:
    """The sizes that cost-complexity pruning gives one tree, from the largest down."""

    links: Links
    leaves: Array
    # The least price at which each size is reached.
    prices: Array
    # The mean loss on rows that were left out, and on the tree's own.
    errors: Array
    training_errors: Array
    standard_error: float
    # What it was worked out for.
    choices: tuple[Choice, ...]
    seed: int
    # How many of the choices do not apply.
    lost: int

    def is_for(self, tree: Tree, choices: Sequence[Choice], seed: int) -> bool:
        whole = self.links.tree
        return (whole.dataset, whole.rules, self.choices, self.seed) == (tree.dataset, tree.rules, tuple(choices), seed)

    @property
    def target(self) -> Target:
        """The one whose loss the errors are."""
        return self.links.tree.for_sizing.target

    def on(self, dataset: Dataset) -> "Sizing":
        """For a dataset that differs in nothing that the sizes depend on."""
        return replace(self, links=replace(self.links, tree=replace(self.links.tree, dataset=dataset)))

    @property
    def bar(self) -> float:
        return float(self.errors.min() + LEEWAY * self.standard_error)

    @property
    def best(self) -> int:
        return int(np.flatnonzero(self.errors <= self.bar * (1 + TOLERANCE))[-1])

    def nearest(self, leaves: int) -> int:
        return int(abs(np.log(self.leaves / leaves)).argmin())

    def tree(self, size: int) -> Tree:
        return self.links.pruned_at(self.prices[size])


def rules_for_best_size(rules: Rules) -> Rules:
    """Two-way splits spend no leaves on rare values. The user's measure and limits stay."""
    return replace(rules, categories=Categories.TWO_GROUPS, join_missing=True, charge=True)


def plain_rules(rules: Rules) -> Rules:
    """Without what Best size has set, if it has."""
    return replace(rules, categories=Categories.EACH_VALUE, join_missing=False, charge=False) if rules.charge else rules


def sizing_of(dataset: Dataset, rules: Rules, choices: Sequence[Choice], table: Table, seed: int) -> Sizing:
    to_deal = replace(dataset, validation_rows=dataset.rows[:0]).with_repeats_written_out(seed)
    rows = to_deal.rows
    count = min(next(count for least, count in FOLDS_FROM.items() if len(rows) >= least), len(rows))
    folds = dealt(rows, dataset.strata, count, seed)
    tests, datasets = [fold.test for fold in folds], [dataset, *(to_deal.trained_on(fold.training) for fold in folds)]
    # Trees can grow together only on the same columns and target. Bins are cut again in each fold.
    together = 1 if dataset.binning or dataset.target.has_frequencies else max(_ROWS_IN_A_GROVE // len(rows), 1)
    groves, lost = [], list[int]()
    for start in range(0, len(datasets), together):
        planted = [with_choices(tree, choices) for tree in plant_together(datasets[start : start + together], rules)]
        groves.append(Grove([moves.finish(tree) if rules.max_leaves else tree for tree, _ in planted]))
        lost += [count for _, count in planted]
    leaves = FIRST_LEAVES
    while True:
        for grove in groves:
            grove.grow_to(leaves)
        whole, *others = [tree for grove in groves for tree in grove.trees()]
        examples = [held_out(table, tree.dataset, test) for tree, test in zip(others, tests, strict=True)]
        closed = moves.cut(whole, whole.open_nodes, Status.PRUNED)
        sizing = _cross_validated(closed, others, examples, tuple(choices), seed, lost[0])
        wanted = REACH * int(sizing.leaves[sizing.best])
        if wanted <= whole.leaf_count or not len(whole.open_nodes):
            return sizing
        leaves = max(wanted, 2 * leaves)
        report(math.log(min(leaves, len(rows))) / math.log(len(rows) + 1))


def _cross_validated(
    whole: Tree, others: Sequence[Tree], examples: Sequence[Examples], choices: tuple[Choice, ...], seed: int, lost: int
) -> Sizing:
    """Given each fold's tree, and the rows that it was grown without."""
    others = [tree.for_sizing for tree in others]
    links = weakest_links(whole, whole.leads_to_forced)
    # A split that saves nothing goes at no price at all.
    prices = np.unique(np.append(0, links.prices[links.cuts]))
    cuts_made = np.searchsorted(links.prices[links.cuts], prices, "right")
    leaves = whole.leaf_count - np.append(0, np.cumsum(links.added[links.cuts]))[cuts_made]
    least_loss = training_loss(whole.for_sizing)
    training_losses = least_loss + np.append(0, np.cumsum(links.saved[links.cuts]))[cuts_made]
    # Each size is tried at a price in the middle of its range, in proportion to the rows that a fold has.
    typical = np.append(np.sqrt(prices[:-1]) * np.sqrt(prices[1:]), np.finfo(float).max / 2)
    tested = np.concatenate([each.rows for each in examples] or [np.zeros(0, np.intp)])
    can_go_together = others and not whole.dataset.binning and np.bincount(tested).max() == 1
    ends = end_nodes_of_each(others, examples) if can_go_together else map(end_nodes, others, examples)
    folds = [
        _Fold(weakest_links(trial.tree, trial.tree.leads_to_forced), trial, trial.tree.weights[0] / whole.weights[0])
        for trial in map(try_on, others, examples, ends)
    ]
    losses = sum((fold.losses(typical) for fold in folds), np.zeros(len(prices)))
    spread = _standard_error([fold.answers(typical[losses.argmin()]) for fold in folds]) if folds else 0.0
    errors = losses / (sum(fold.trial.reached[0] for fold in folds) or 1)
    return Sizing(links, leaves, prices, errors, training_losses / whole.weights[0], spread, choices, seed, lost)


@dataclass(frozen=True, eq=False)
class _Fold:
    links: Links
    trial: Trial
    share: float

    def losses(self, prices: Array) -> Array:
        """On the rows that were left out, at each price."""
        tree, as_leaf = self.links.tree, self.trial.loss_as_leaf
        change = np.bincount(tree.parent[1:], as_leaf[1:], len(tree)) + self.trial.loss_ending - as_leaf
        splits = np.flatnonzero(tree.is_split)
        splits = splits[np.argsort(-self.links.prices[splits], kind="stable")]
        kept = np.searchsorted(-self.links.prices[splits], -prices * self.share)
        return as_leaf[0] + np.append(0, np.cumsum(change[splits]))[kept]

    def answers(self, price: float) -> Answers:
        tree = self.links.tree
        answering, is_cut = np.arange(len(tree)), self.links.prices <= price * self.share
        for level in tree.levels[1:]:
            answering[level] = np.where(is_cut[tree.parent[level]], answering[tree.parent[level]], answering[level])
        return replace(self.trial.answers, predicted=tree.prediction[answering[self.trial.ends]])


def _standard_error(folds: Sequence[Answers]) -> float:
    """Of the mean loss of a row."""
    answers = Answers.joined(folds)
    losses, weights = answers.target.loss(answers.actual, answers.predicted), answers.weights
    if isinstance(answers.target, Rate):
        # Nearly all of a rare class's loss is the same at every size. Only what is gained on the guess can vary.
        losses = losses - answers.target.loss(answers.actual, answers.guessed)
    squares = (losses - np.average(losses, weights=weights)) ** 2
    return math.sqrt(squares @ weights**2) / float(weights.sum())
