"""ID3: split each open node on the attribute with the highest gain, until all are leaves."""

import numpy as np

from engine.arrays import Array, cross_count, starts_of
from engine.data.dataset import Dataset
from engine.errors import MAX_TREE_COUNTS, InputError, check_limit
from engine.id3.partition import Groups, divide, groups_at
from engine.id3.rules import Rules
from engine.id3.scores import TOLERANCE
from engine.id3.search import search
from engine.id3.tree import Question, Status, Tree, node_type
from engine.progress import report
from engine.wording import quoted


def plant(dataset: Dataset, rules: Rules) -> Tree:
    """A tree that is only its root."""
    root = np.zeros(1, node_type(len(dataset.classes)))
    root["counts"] = dataset.class_counts(dataset.rows)
    assess(dataset, rules, root, np.zeros(1, np.intp), Groups.single(dataset.rows))
    return Tree(dataset, rules, root)


def grow(tree: Tree, nodes: Array, levels: int | None = 1, forced: Question | None = None) -> Tree:
    """Split `nodes`, then their open children, for so many levels or to the end.

    The nodes are open and in ascending order. With `forced`, they may be any nodes: that
    question is asked there, and replaces what was below.
    """
    if not len(nodes):
        return tree
    dataset, rules = tree.dataset, tree.rules
    groups, depths, parents = groups_at(tree, nodes), tree.depth[nodes], tree.nodes.take(nodes)
    if forced is not None:
        _choose(dataset, rules, parents, np.arange(len(nodes)), groups)
        parents["attribute"], parents["threshold"], parents["chosen"] = forced
        parents["forced"] = True

    # Each level is added after all that there is, and the order is mended once, at the end.
    layers, first_children = [tree.nodes.copy()], [tree.first_child.copy()]
    total, rows, level = len(tree), len(groups.rows), 0
    while len(nodes) and level != levels:
        children, groups, owners = _split(dataset, parents, groups)
        parents["status"], parents["step"] = Status.SPLIT, -1
        layers[-1][nodes] = parents
        first_children[-1][nodes] = total + starts_of(parents["branches"])
        depths = depths[owners] + 1
        assess(dataset, rules, children, depths, groups)
        layers.append(children)
        first_children.append(np.zeros(len(children), np.intp))

        is_open = children["status"] == Status.OPEN
        nodes, groups, depths = np.flatnonzero(is_open), groups.only(is_open), depths[is_open]
        parents, total, level = children.take(nodes), total + len(children), level + 1
        check_limit(total * len(dataset.classes), MAX_TREE_COUNTS, "class counts in this tree")
        report(1 - len(groups.rows) / rows * 0.93**level)

    grown = tree.with_nodes(np.concatenate(layers), np.concatenate(first_children))
    steps = grown.nodes["step"]
    new = np.flatnonzero(steps < 0)
    steps[new] = tree.nodes["step"].max() + 1 + np.arange(len(new))
    return grown


def assess(dataset: Dataset, rules: Rules, nodes: Array, depths: Array, groups: Groups) -> None:
    """Make each of these unsplit nodes a leaf, with its reason, or open, with its best question."""
    status = _stop_before_search(rules, nodes["counts"], depths)
    nodes["attribute"], nodes["threshold"], nodes["chosen"], nodes["best"] = -1, np.nan, False, 0
    undecided = status == Status.OPEN
    status[undecided] = _stop_by_score(
        rules, _choose(dataset, rules, nodes, np.flatnonzero(undecided), groups.only(undecided))
    )
    nodes["status"] = status


def would_split(tree: Tree, node: int, best: float) -> bool:
    """Whether ID3 itself would split a node whose best score is `best`."""
    counts, place = tree.counts[node : node + 1], slice(node, node + 1)
    return (
        _stop_before_search(tree.rules, counts, tree.depth[place])[0]
        == _stop_by_score(tree.rules, np.array([best]))[0]
        == Status.OPEN
    )


def _stop_before_search(rules: Rules, counts: Array, depths: Array) -> Array:
    status, sizes = np.full(len(counts), Status.OPEN, np.int8), counts.sum(1)
    status[sizes < rules.min_rows] = Status.FEW_ROWS
    if rules.max_depth is not None:
        status[depths >= rules.max_depth] = Status.MAX_DEPTH
    status[counts.max(1) == sizes] = Status.PURE
    return status


def _stop_by_score(rules: Rules, best: Array) -> Array:
    status = np.full(len(best), Status.OPEN, np.int8)
    if rules.min_gain:
        status[best < rules.min_gain - TOLERANCE] = Status.LOW_GAIN
    if not rules.split_at_no_gain:
        status[best <= TOLERANCE] = Status.NO_GAIN
    status[best == -np.inf] = Status.NO_COLUMN
    return status


def _choose(dataset: Dataset, rules: Rules, nodes: Array, which: Array, groups: Groups) -> Array:
    """Write the best question into `nodes[which]`, and return its score."""
    scores, done = np.full(len(which), -np.inf), 0
    if len(which) and dataset.attributes:
        for found in search(dataset, rules, groups, nodes["counts"][which]):
            attributes, best = found.winners()
            span = slice(done, done := done + len(best))
            scores[span], these = best, which[span]
            nodes["attribute"][these], nodes["best"][these] = attributes, best.clip(min=0)
            nodes["threshold"][these] = found.thresholds(attributes, np.arange(len(best)))
    return scores


def _split(dataset: Dataset, parents: Array, groups: Groups) -> tuple[Array, Groups, Array]:
    """The children of `parents`, their rows, and the parent of each."""
    groups, owners, branches = divide(dataset.attributes, parents, groups)
    parents["branches"] = np.bincount(owners)
    if (idle := parents["attribute"][parents["branches"] < 2]).size:
        name = quoted(dataset.attributes[idle[0]].name)
        raise InputError(f"That question about {name} sends every row of the node the same way.")
    children = np.zeros(len(owners), parents.dtype)
    children["branch"] = branches
    classes = dataset.target.values.take(groups.rows)
    children["counts"] = cross_count(groups.owners, classes, len(owners), len(dataset.classes))
    return children, groups, owners
