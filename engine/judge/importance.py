"""How much each column matters to a tree, once luck is taken off.

A finished tree makes hundreds of small splits on noise, and their gains add up. So each split counts
only for the part of its gain that the best of all the splits on offer would not reach by chance.
"""

import math
from statistics import NormalDist

import numpy as np

from engine.arrays import Array
from engine.data.target import Classes, Quantity
from engine.id3.question_list import Shape
from engine.id3.scores import TOLERANCE, variance
from engine.id3.tree import Tree

_CHANCE = 0.05


def importances(tree: Tree) -> list[tuple[str, float]]:
    """Each column's share of the gain that is beyond chance, largest first."""
    splits = np.flatnonzero(tree.is_split)
    if not len(splits):
        return []
    evidence = _evidence(tree, splits)
    beyond_chance = (evidence - _by_chance(tree, splits)).clip(min=0) / np.maximum(evidence, TOLERANCE)
    gains = np.bincount(tree.questions.attributes[splits], tree.gain[splits] * tree.weights[splits] * beyond_chance)
    order = np.argsort(-gains, kind="stable")
    return [(tree.dataset.attributes[index].name, float(gains[index] / gains.sum())) for index in order if gains[index]]


def _evidence(tree: Tree, splits: Array) -> Array:
    """A figure that follows the chi-squared distribution where a split means nothing: G, or n R²."""
    rows = tree.weights[splits] if tree.target.has_frequencies else tree.sizes[splits]
    if isinstance(tree.target, Quantity):
        spread = variance(tree.statistics[splits])
        return rows * np.divide(tree.gain[splits], spread, out=np.zeros(len(splits)), where=spread > 0)
    return 2 * math.log(2) * rows * tree.gain[splits]


def _by_chance(tree: Tree, splits: Array) -> Array:
    """The evidence that noise passes one time in twenty, by Wilson and Hilferty's formula."""
    attributes = tree.dataset.attributes
    asked = tree.questions.attributes[splits]
    # A threshold, a value or two groups were themselves picked from many.
    label_counts = np.array([len(attribute.labels) for attribute in attributes])[asked]
    is_picked = tree.questions.shapes[splits] != Shape.EACH_VALUE
    parts = np.where(label_counts > 0, np.minimum(label_counts, tree.sizes[splits]), 3)
    freedom = np.maximum(tree.child_count[splits], np.where(is_picked, parts, 0)) - 1
    if isinstance(tree.target, Classes):
        freedom = freedom * np.maximum(np.count_nonzero(tree.statistics[splits], axis=1) - 1, 1)
    z = NormalDist().inv_cdf(1 - _CHANCE / len(attributes))
    ninths = 2 / (9 * freedom)
    return freedom * (1 - ninths + z * np.sqrt(ninths)) ** 3
