"""Growing by the most useful split anywhere, within any limit on leaves."""

import heapq
import math

import numpy as np

from engine.arrays import Array
from engine.id3.grow import grow
from engine.id3.nodes import Status
from engine.id3.tree import Tree
from engine.progress import report


def grow_most_useful(tree: Tree, nodes: Array, splits: int | None = None, *, deeper: bool = True) -> Tree:
    """Make so many splits, or all: at the open `nodes` and, if `deeper`, below them.

    Growing one node at a time would be slow. So the order is played through on a larger tree, which is
    grown wherever the play comes to a node that it has not split yet.
    """
    if not len(nodes):
        return tree
    keys, larger = tree.keys[nodes], tree
    if splits is None and tree.rules.max_leaves is None:
        larger = grow(tree, nodes, None if deeper else 1)
    while True:
        order, refused = _play(larger, np.flatnonzero(np.isin(larger.keys, keys)), tree.leaf_count, splits, deeper)
        unsplit = np.sort(order[~larger.is_split[order]])
        if not len(unsplit):
            break
        larger = grow(larger, unsplit)
    unwanted = larger.is_split & ~np.isin(larger.keys, tree.keys[tree.is_split])
    unwanted[order] = False
    first_step = int(tree.nodes.records["step"].max()) + 1
    nodes_now = larger.nodes.changing(order, step=first_step + np.arange(len(order)))
    nodes_now = nodes_now.changing(np.flatnonzero(unwanted), status=Status.OPEN, branches=0, step=0)
    return within_leaf_limit(larger.with_records(nodes_now.changing(refused, status=Status.MAX_LEAVES)))


def within_leaf_limit(tree: Tree) -> Tree:
    """At the limit, the open nodes become leaves."""
    is_full = tree.rules.max_leaves is not None and tree.leaf_count >= tree.rules.max_leaves
    return tree.changing(tree.open_nodes, status=Status.MAX_LEAVES) if is_full and len(tree.open_nodes) else tree


def _play(tree: Tree, nodes: Array, leaves: int, splits: int | None, deeper: bool) -> tuple[Array, Array]:
    """The nodes to split, in order, and those that have too many branches for the leaves that are left."""
    most_leaves, usefulness = tree.rules.max_leaves or math.inf, tree.usefulness
    waiting = [(-usefulness[node], node) for node in nodes.tolist()]
    heapq.heapify(waiting)
    order, refused = list[int](), list[int]()
    while waiting and len(order) != splits and leaves < most_leaves:
        report()
        _, node = heapq.heappop(waiting)
        children = tree.children(node)
        # A node that is not split yet will have two branches at least.
        added = max(len(children), 2) - 1
        if leaves + added > most_leaves:
            refused.append(node)
            continue
        order.append(node)
        leaves += added
        for child in children if deeper else ():
            if tree.statuses[child] <= Status.SPLIT:
                heapq.heappush(waiting, (-usefulness[child], child))
    return np.array(order, np.intp), np.array(refused, np.intp)
