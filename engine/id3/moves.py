"""The moves that a user makes on a tree. Each returns a new tree."""

from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.id3.fast.search import best_questions
from engine.id3.grow import grow, new_nodes
from engine.id3.nodes import Status
from engine.id3.partition import groups_at
from engine.id3.question_list import QuestionList
from engine.id3.questions import Question
from engine.id3.tree import Tree


def step(tree: Tree) -> Tree:
    return grow(tree, tree.open_nodes[:1])


def level(tree: Tree) -> Tree:
    return grow(tree, next_level(tree))


def next_level(tree: Tree) -> Array:
    """The open nodes of the shallowest level that has any."""
    depths = tree.depth[tree.open_nodes]
    return tree.open_nodes[depths == depths.min(initial=len(tree))]


def finish(tree: Tree) -> Tree:
    return grow(tree, tree.open_nodes, levels=None)


def back(tree: Tree) -> Tree:
    """Take back the latest split."""
    return reopen(tree, tree.steps[-1:])


def reset(tree: Tree) -> Tree:
    return reopen(tree, np.zeros(1, np.intp))


def force(tree: Tree, node: int, question: Question) -> Tree:
    """Ask the user's question at a node, in place of whatever is there."""
    place, best = np.array([node]), tree.best_score[node]
    if tree.status(node) not in (Status.OPEN, Status.SPLIT):
        best = best_questions(tree.dataset, tree.rules, groups_at(tree, place), tree.statistics[place])[1].clip(min=0)
    nodes = tree.nodes.changing(place, forced=True, best=best).asking(place, QuestionList.of(question))
    return grow(replace(tree, nodes=nodes), place)


def split(tree: Tree, node: int) -> Tree:
    """Let ID3 choose at one node, in place of whatever is there."""
    if tree.status(node) != Status.OPEN:
        tree = reopen(tree, np.array([node]))
    return grow(tree, np.intersect1d(tree.open_nodes, node))


def finish_below(tree: Tree, node: int) -> Tree:
    if tree.status(node) in (Status.BY_USER, Status.PRUNED):
        tree = reopen(tree, np.array([node]))
    return grow(tree, np.intersect1d(tree.open_nodes, tree.subtree(node)), levels=None)


def cut(tree: Tree, nodes: Array, status: Status = Status.BY_USER) -> Tree:
    """Make leaves of `nodes`, dropping what was below them."""
    return tree.changing(nodes, status=status, branches=0, step=0, forced=False)


def reopen(tree: Tree, nodes: Array) -> Tree:
    """Put `nodes` back as they were before anything was done to them."""
    if not len(nodes):
        return tree
    keys, tree = tree.keys[nodes], cut(tree, nodes)
    nodes = np.flatnonzero(np.isin(tree.keys, keys))
    fresh = new_nodes(tree.dataset, tree.rules, groups_at(tree, nodes), tree.depth[nodes], tree.branch[nodes])
    changed = tree.nodes.changing(nodes, status=fresh.records["status"], best=fresh.records["best"])
    return replace(tree, nodes=changed.asking(nodes, fresh.questions))


def as_of_step(tree: Tree, count: int) -> Tree:
    """The tree as it stood after its first `count` splits, to be looked at and not grown."""
    return cut(tree, tree.steps[count:], Status.OPEN)


def as_of_level(tree: Tree, count: int) -> Tree:
    """Likewise, after `count` levels of splits."""
    return cut(tree, np.flatnonzero(tree.is_split & (tree.depth == count)), Status.OPEN)
