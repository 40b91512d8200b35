"""The moves that a user makes on a tree. Each returns a new tree."""

from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.id3.fast.search import best_questions
from engine.id3.grow import grow, new_nodes
from engine.id3.most_useful import grow_most_useful, within_leaf_limit
from engine.id3.nodes import Status
from engine.id3.partition import groups_at
from engine.id3.question_list import QuestionList
from engine.id3.questions import Question
from engine.id3.tree import Tree


def step(tree: Tree) -> Tree:
    if tree.rules.takes_most_useful:
        return grow_most_useful(tree, tree.open_nodes, splits=1)
    return grow(tree, tree.open_nodes[:1])


def level(tree: Tree) -> Tree:
    return _grown(tree, next_level(tree), deeper=False)


def next_level(tree: Tree) -> Array:
    """The open nodes of the shallowest level that has any."""
    depths = tree.depth[tree.open_nodes]
    return tree.open_nodes[depths == depths.min(initial=len(tree))]


def finish(tree: Tree) -> Tree:
    return _grown(tree, tree.open_nodes, deeper=True)


def back(tree: Tree) -> Tree:
    """Take back the latest split."""
    return reopen(tree, tree.steps[-1:])


def reset(tree: Tree) -> Tree:
    return reopen(tree, np.zeros(1, np.intp))


def force(tree: Tree, node: int, question: Question) -> Tree:
    """Ask the user's question at a node, in place of whatever is there. It is bound by no limit."""
    place, best = np.array([node]), tree.best_score[node]
    if tree.status(node) not in (Status.OPEN, Status.SPLIT):
        best = best_questions(tree.dataset, tree.rules, groups_at(tree, place), tree.statistics[place])[1].clip(min=0)
    nodes = tree.nodes.changing(place, forced=True, best=best).asking(place, QuestionList.of(question))
    return _with_room_counted_again(grow(replace(tree, nodes=nodes), place))


def split(tree: Tree, node: int) -> Tree:
    """Let ID3 choose at one node, in place of whatever is there."""
    if tree.status(node) != Status.OPEN:
        tree = reopen(tree, np.array([node]))
    return _grown(tree, np.intersect1d(tree.open_nodes, node), deeper=False)


def split_on_tie(tree: Tree, node: int, question: Question) -> Tree:
    """Ask a question that is as good as ID3's own, and so is not forced."""
    place = np.array([node])
    return grow(replace(tree, nodes=tree.nodes.asking(place, QuestionList.of(replace(question, chosen=False)))), place)


def finish_below(tree: Tree, node: int) -> Tree:
    if tree.status(node) in (Status.BY_USER, Status.PRUNED):
        tree = reopen(tree, np.array([node]))
    return _grown(tree, np.intersect1d(tree.open_nodes, tree.subtree(node)), deeper=True)


def cut(tree: Tree, nodes: Array, status: Status = Status.BY_USER) -> Tree:
    """Make leaves of `nodes`, dropping what was below them."""
    tree = tree.changing(nodes, status=status, branches=0, step=0, forced=False)
    return tree if status == Status.PRUNED else _with_room_counted_again(tree)


def reopen(tree: Tree, nodes: Array) -> Tree:
    """Put `nodes` back as they were before anything was done to them."""
    if not len(nodes):
        return tree
    keys, tree = tree.keys[nodes], cut(tree, nodes)
    nodes = np.flatnonzero(np.isin(tree.keys, keys))
    fresh = new_nodes(tree.dataset, tree.rules, groups_at(tree, nodes), tree.depth[nodes], tree.branch[nodes])
    changed = tree.nodes.changing(nodes, status=fresh.records["status"], best=fresh.records["best"])
    return within_leaf_limit(replace(tree, nodes=changed.asking(nodes, fresh.questions)))


def as_of_step(tree: Tree, count: int) -> Tree:
    """The tree as it stood after its first `count` splits, to be looked at and not grown."""
    return cut(tree, tree.steps[count:], Status.OPEN)


def as_of_level(tree: Tree, count: int) -> Tree:
    """Likewise, after `count` levels of splits."""
    return cut(tree, np.flatnonzero(tree.is_split & (tree.depth == count)), Status.OPEN)


def _grown(tree: Tree, nodes: Array, *, deeper: bool) -> Tree:
    if tree.rules.takes_most_useful:
        return grow_most_useful(tree, nodes, deeper=deeper)
    return grow(tree, nodes, None if deeper else 1)


def _with_room_counted_again(tree: Tree) -> Tree:
    """With fewer leaves, those that stopped at the limit on leaves may be open again."""
    if tree.rules.max_leaves is None:
        return tree
    return within_leaf_limit(tree.changing(np.flatnonzero(tree.statuses == Status.MAX_LEAVES), status=Status.OPEN))
