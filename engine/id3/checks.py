"""The checks that nodes read from a file are a tree of their table."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import owners_of
from engine.data.attribute import Attribute
from engine.data.bins import MAX_BINS
from engine.id3.nodes import Status
from engine.id3.partition import descend
from engine.id3.question_list import QuestionList, Shape
from engine.id3.tree import Tree


def check_shape(tree: Tree) -> None:
    """Raise ValueError unless the nodes form a tree of this dataset's columns."""
    records, branches = tree.nodes.records, tree.child_count
    _require(len(tree) == len(tree.statistics) == len(tree.questions))
    _require(len(tree) == 1 + branches.sum() and (tree.first_child > np.arange(len(tree))).all())
    _require(np.isin(tree.statuses, list(Status)).all() and np.where(tree.is_split, branches > 1, branches == 0).all())
    _require(np.isfinite(records["best"]).all() and (tree.branch >= 0).all())
    _require((records["step"][1:] > records["step"][tree.parent[1:]])[tree.is_split[1:]].all())
    counts = tree.questions.heads["parameter_count"]
    _require((counts >= 0).all() and counts.sum() == len(tree.questions.parameters))
    _check_questions(tree.questions.take(np.flatnonzero(tree.statuses <= Status.SPLIT)), tree.dataset.attributes)


def _check_questions(questions: QuestionList, attributes: Sequence[Attribute]) -> None:
    heads, shapes, asked = questions.heads, questions.shapes, questions.attributes
    _require(((asked >= 0) & (asked < len(attributes))).all())
    _require(((shapes > Shape.NO_QUESTION) & (shapes < len(Shape))).all())
    is_numeric = np.array([attribute.numeric for attribute in attributes], bool)[asked]
    label_count = np.array([len(attribute.labels) for attribute in attributes], np.intp)[asked]
    counts, sides = heads["parameter_count"], heads["sides"]
    _require((is_numeric == (shapes == Shape.CUTS)).all() and ((counts == 0) == (shapes == Shape.EACH_VALUE)).all())
    _require(((heads["missing_branch"] >= 0) & (heads["missing_branch"] <= sides) & (sides <= counts + 1)).all())
    _require((counts[is_numeric] < MAX_BINS).all())
    values, owners = questions.parameters["value"], owners_of(counts)
    _require(np.where(is_numeric[owners], np.isfinite(values), (values >= 0) & (values < label_count[owners])).all())
    _require(((np.diff(values) > 0) | (np.diff(owners) > 0)).all())
    _require(((questions.parameters["branch"] >= 0) & (questions.parameters["branch"] < sides[owners])).all())


def check_statistics(tree: Tree) -> None:
    """Raise ValueError unless the table's rows, sent down the splits, give what is stored."""
    reached = 0
    for nodes, groups in descend(tree, tree.dataset.attributes, tree.dataset.rows):
        found, stored = tree.target.statistics(groups), tree.statistics[nodes]
        _require(found.shape == stored.shape and found.dtype == stored.dtype)
        # Another processor may add floats in another order.
        _require((abs(found - stored) <= 1e-11 * abs(found).max(1, keepdims=True)).all())
        _require(np.array_equal(groups.sizes, tree.sizes[nodes]))
        reached += len(nodes)
    _require(reached == len(tree) and tree.sizes[~tree.is_split].sum() == len(tree.dataset.rows))


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("its tree does not fit its table")
