"""How well a tree does, on its own rows and on others, node by node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array, cross_count
from engine.data.target import Classes, Quantity, with_interest
from engine.id3.tree import Tree
from engine.judge.examples import Examples
from engine.judge.figures import Answers, Figures, fit
from engine.judge.predict import end_nodes


@dataclass(frozen=True, eq=False)
class Trial:
    """A tree tried on rows whose target is known."""

    tree: Tree
    examples: Examples
    # The node that answers for each row.
    ends: Array
    # A class that training never saw has the code after the last class.
    answers: Answers

    @property
    def figures(self) -> Figures:
        return self.answers.figures

    @cached_property
    def confusion(self) -> Array:
        """Weights by actual class (with a last row for classes never seen) and predicted class."""
        classes, answers = len(self.tree.dataset.classes), self.answers
        return cross_count(answers.actual, answers.predicted, classes + 1, classes, answers.weights)

    @property
    def precision(self) -> Array:
        return _share(np.diag(self.confusion), self.confusion.sum(0))

    @property
    def recall(self) -> Array:
        return _share(np.diag(self.confusion), self.confusion.sum(1)[:-1])

    @cached_property
    def reached(self) -> Array:
        """The weight of the rows that pass through each node."""
        return self.tree.total_below(np.bincount(self.ends, self.answers.weights, len(self.tree)))

    @cached_property
    def loss(self) -> Array:
        """The tree's loss on those rows."""
        return self.tree.total_below(self.loss_ending)

    @cached_property
    def loss_ending(self) -> Array:
        """The loss on the rows that each node answers for: at a split, those that find no branch."""
        return np.bincount(self.ends, self.answers.losses, len(self.tree))

    @cached_property
    def loss_as_leaf(self) -> Array:
        """The loss on the rows that pass through each node, if it answered for them itself."""
        tree, losses = self.tree, np.zeros(len(self.tree))
        nodes, actual, weights = self.ends, self.answers.actual, self.answers.weights
        while len(nodes):
            np.add.at(losses, nodes, weights * tree.target.loss(actual, tree.prediction[nodes]))
            goes_up = nodes > 0
            nodes, actual, weights = tree.parent[nodes[goes_up]], actual[goes_up], weights[goes_up]
        return losses

    @cached_property
    def fit_by_level(self) -> list[float]:
        """The accuracy, or R², of the tree cut off at each depth."""
        return _by_level(self.tree, self.loss_as_leaf, self.loss_ending, self.answers.full_loss)


def try_on(tree: Tree, examples: Examples, ends: Array | None = None) -> Trial:
    """`ends` are the nodes that answer for the rows, if those are known."""
    assert examples.actual is not None
    rows, ends = examples.rows, end_nodes(tree, examples) if ends is None else ends
    actual = examples.actual[rows]
    if isinstance(tree.target, Classes):
        actual = np.minimum(actual.astype(np.intp), len(tree.dataset.classes))
    weights = np.ones(len(rows)) if examples.weights is None else examples.weights[rows]
    guessed = np.full(len(rows), tree.target.by_majority.prediction(tree.statistics[0]))
    classes = with_interest(tree.target)
    rates = classes.rate(tree.statistics)[ends] if classes else np.zeros(len(rows))
    answers = Answers(tree.target, rows, actual, tree.prediction[ends], guessed, weights, rates)
    return Trial(tree, examples, ends, answers)


def training_loss(tree: Tree) -> float:
    return float(tree.target.own_loss(tree.statistics[~tree.is_split]).sum())


def training_confusion(tree: Tree) -> Array:
    """Weights by actual class and predicted class."""
    leaves, count = ~tree.is_split, len(tree.dataset.classes)
    by_prediction = np.zeros((count, count))
    np.add.at(by_prediction, tree.prediction[leaves], tree.statistics[leaves])
    return by_prediction.T


def training_fit(tree: Tree) -> float:
    """The accuracy, or R², of a tree on its own rows."""
    return fit(training_loss(tree), _full_loss(tree))


def training_fit_by_level(tree: Tree) -> list[float]:
    losses = tree.target.own_loss(tree.statistics)
    return _by_level(tree, losses, np.where(tree.is_split, 0, losses), _full_loss(tree))


def _full_loss(tree: Tree) -> float:
    return float(tree.target.own_loss(tree.statistics[0]) if isinstance(tree.target, Quantity) else tree.weights[0])


def _by_level(tree: Tree, loss_as_leaf: Array, loss_ending: Array, full_loss: float) -> list[float]:
    """Rows are answered at the depth of the cut, or where they ended above it."""
    here, ended = np.bincount(tree.depth, loss_as_leaf), np.bincount(tree.depth, loss_ending)
    return [fit(loss, full_loss) for loss in (here + np.cumsum(ended) - ended).tolist()]


def _share(part: Array, whole: Array) -> Array:
    return np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 0)
