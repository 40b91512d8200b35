"""When a node is a leaf."""

import numpy as np

from engine.arrays import Array
from engine.data.target import Target
from engine.id3.nodes import Status
from engine.id3.rules import Rules
from engine.id3.scores import TOLERANCE
from engine.id3.tree import Tree


def stop_before_search(target: Target, rules: Rules, statistics: Array, rows: Array, depths: Array) -> Array:
    """The status of each node, as far as it can be told without looking at the columns."""
    status = np.full(len(statistics), Status.OPEN, np.int8)
    counted_rows = target.weight(statistics) if target.has_counts else rows
    status[counted_rows < rules.min_rows] = Status.FEW_ROWS
    if rules.max_depth is not None:
        status[depths >= rules.max_depth] = Status.MAX_DEPTH
    status[target.is_pure(statistics)] = Status.PURE
    return status


def stop_by_score(rules: Rules, statistics: Array, best: Array) -> Array:
    """The status of each node, given its best score: minus infinity if no column separates its rows."""
    status = np.full(len(best), Status.OPEN, np.int8)
    tolerance = TOLERANCE * rules.measure.impurity.scale(statistics)
    if rules.min_gain:
        status[best < rules.min_gain - tolerance] = Status.LOW_GAIN
    if not rules.split_at_no_gain:
        status[best <= tolerance] = Status.NO_GAIN
    status[best == -np.inf] = Status.NO_COLUMN
    return status


def would_split(tree: Tree, node: int, best: float) -> bool:
    """Whether ID3 itself would split a node whose best score is `best`."""
    place = slice(node, node + 1)
    before = stop_before_search(tree.target, tree.rules, tree.statistics[place], tree.sizes[place], tree.depth[place])
    after = stop_by_score(tree.rules, tree.statistics[place], np.array([best]))
    return bool(before[0] == Status.OPEN and after[0] == Status.OPEN)
