"""The checks that nodes read from a file are a tree of their table."""

import numpy as np

from engine.arrays import cross_count
from engine.id3.partition import descend
from engine.id3.tree import UNKNOWN, Status, Tree, node_type


def check_shape(tree: Tree) -> None:
    """Raise ValueError unless the nodes form a tree of this dataset's columns."""
    nodes, attributes = tree.nodes, tree.dataset.attributes
    status, branches = nodes["status"], nodes["branches"]
    _require(nodes.dtype == node_type(len(tree.dataset.classes)))
    _require(len(nodes) == 1 + branches.sum() and (tree.first_child > np.arange(len(nodes))).all())
    _require(np.isin(status, list(Status)).all() and np.where(tree.is_split, branches > 1, branches == 0).all())
    _require((tree.counts >= 0).all() and tree.sizes.all())
    _require(np.isfinite(nodes["best"]).all())
    asking = nodes[status <= Status.SPLIT]
    _require(((asking["attribute"] >= 0) & (asking["attribute"] < len(attributes))).all())
    labels = np.array([len(attribute.labels) for attribute in attributes], np.intp)
    numeric = np.array([attribute.numeric for attribute in attributes], bool)
    threshold, asked = asking["threshold"], asking["attribute"]
    category_fits = np.isnan(threshold) | ((threshold >= 0) & (threshold < labels[asked]))
    _require(np.where(numeric[asked], np.isfinite(threshold), category_fits).all())
    parents = nodes.take(tree.parent[1:])
    highest = np.where(np.isnan(parents["threshold"]), labels[parents["attribute"]], UNKNOWN)
    _require(((nodes["branch"][1:] >= 0) & (nodes["branch"][1:] <= highest)).all())
    _require((nodes["step"][1:] > parents["step"])[tree.is_split[1:]].all())


def check_counts(tree: Tree) -> None:
    """Raise ValueError unless the table's rows, sent down the splits, give the stored counts."""
    dataset, counts = tree.dataset, np.zeros_like(tree.counts)
    for nodes, groups in descend(tree, dataset.attributes, dataset.rows):
        counts[nodes] = cross_count(groups.owners, dataset.target.values[groups.rows], len(nodes), counts.shape[1])
    _require(np.array_equal(counts, tree.counts) and tree.sizes[~tree.is_split].sum() == len(dataset.rows))


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("its tree does not fit its table")
