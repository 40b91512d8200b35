"""A decision tree as an immutable value: one array of nodes, in breadth-first order.

In that order the number of branches of each node is all the shape there is, so parents,
children and depths are derived, and no node points at another.
"""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array, owners_of, ranges, starts_of
from engine.data.dataset import Dataset
from engine.id3.rules import Rules
from engine.id3.scores import Criterion, entropy, impurity, split_scores

# The branches of a threshold, and of a yes/no question. A category is its own branch.
YES, NO, UNKNOWN = 0, 1, 2
ROOT_KEY = 1


class Status(IntEnum):
    OPEN = 0
    SPLIT = 1
    # The rest are leaves, by the reason that growth stopped.
    PURE = 2
    NO_COLUMN = 3
    NO_GAIN = 4
    MAX_DEPTH = 5
    FEW_ROWS = 6
    LOW_GAIN = 7
    BY_USER = 8
    PRUNED = 9


class Question(NamedTuple):
    """What a split asks. `threshold` is a number, the category of a yes/no question, or NaN."""

    attribute: int
    threshold: float = np.nan
    # Whether the user picked the threshold, which is then kept when the tree is grown again.
    chosen: bool = False

    def same_as(self, other: "Question") -> bool:
        return np.array_equal(self[:2], other[:2], equal_nan=True)


@cache
def node_type(classes: int) -> np.dtype[Any]:
    return np.dtype(
        [
            ("threshold", float),  # with attribute and chosen: the question asked, or due if open
            ("best", float),  # the highest score on offer here
            ("attribute", np.int32),
            ("branch", np.int32),  # the parent's branch that leads here
            ("branches", np.int32),
            ("step", np.int32),  # later splits have higher steps
            ("counts", np.int32, (classes,)),
            ("status", np.int8),
            ("forced", bool),
            ("chosen", bool),
        ]
    )


@dataclass(frozen=True, eq=False)
class Tree:
    dataset: Dataset
    rules: Rules
    nodes: Array

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def first_child(self) -> Array:
        return starts_of(self.nodes["branches"]) + 1

    @cached_property
    def parent(self) -> Array:
        return np.concatenate([[-1], owners_of(self.nodes["branches"])])

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes at each depth."""
        levels = [slice(0, 1)]
        while (start := levels[-1].stop) < len(self):
            levels.append(slice(start, int(self.first_child[start])))
        return levels

    @cached_property
    def depth(self) -> Array:
        return owners_of(np.array([level.stop - level.start for level in self.levels]))

    @cached_property
    def keys(self) -> Array:
        """A hash of each node's path, by which it is known from one tree to the next."""
        threshold = np.nan_to_num(self.nodes["threshold"], nan=np.pi).view(np.uint64)
        question = _mixed(_mixed(threshold) + self.nodes["attribute"].astype(np.uint64))
        return self.path_hashes(question[self.parent] + self.nodes["branch"].astype(np.uint64))

    def path_hashes(self, turns: Array) -> Array:
        """Given a number for the way into each node, a hash of all the ways from the root to it."""
        hashes = turns.copy()
        hashes[0] = ROOT_KEY
        for level in self.levels[1:]:
            hashes[level] = _mixed(hashes[level] + _mixed(hashes[self.parent[level]]))
        return hashes

    @cached_property
    def counts(self) -> Array:
        return np.ascontiguousarray(self.nodes["counts"])

    @cached_property
    def sizes(self) -> Array:
        return self.counts.sum(1)

    @cached_property
    def prediction(self) -> Array:
        """The majority class of each node; the first wins a tie."""
        return self.counts.argmax(1)

    @cached_property
    def entropy(self) -> Array:
        return entropy(self.counts)

    @cached_property
    def gain(self) -> Array:
        """The information gain of each split, and NaN where there is none."""
        return self._scores(Criterion.GAIN)

    @cached_property
    def impurity(self) -> Array:
        criterion = self.rules.criterion
        return self.entropy if criterion.uses_entropy else impurity(self.counts, criterion)

    @cached_property
    def score(self) -> Array:
        """Like `gain`, in the measure in use."""
        return self.gain if self.rules.criterion == Criterion.GAIN else self._scores(self.rules.criterion)

    @cached_property
    def is_split(self) -> Array:
        return self.nodes["status"] == Status.SPLIT

    @cached_property
    def open_nodes(self) -> Array:
        return np.flatnonzero(self.nodes["status"] == Status.OPEN)

    @cached_property
    def steps(self) -> Array:
        """The nodes that are split, in the order that they were."""
        split = np.flatnonzero(self.is_split)
        return split[np.argsort(self.nodes["step"][split], kind="stable")]

    @property
    def leaf_count(self) -> int:
        return len(self) - int(np.count_nonzero(self.is_split))

    def status(self, node: int) -> Status:
        return Status(self.nodes["status"][node])

    def key(self, node: int) -> int:
        return int(self.keys[node])

    def find(self, key: int) -> int | None:
        found = np.flatnonzero(self.keys == np.uint64(key))
        return int(found[0]) if len(found) else None

    def question(self, node: int) -> Question:
        record = self.nodes[node]
        return Question(int(record["attribute"]), float(record["threshold"]), bool(record["chosen"]))

    def given_up(self, node: int) -> float:
        """How much more the best split would have scored."""
        return max(0.0, float(self.nodes["best"][node] - self.score[node]))

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + int(self.nodes["branches"][node]))

    def children_of(self, nodes: Array) -> Array:
        return ranges(self.first_child[nodes], self.nodes["branches"][nodes])

    def path(self, node: int) -> list[int]:
        """From the root down to the node, both included."""
        path = [node]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def subtree(self, node: int) -> Array:
        levels = [np.array([node])]
        while len(levels[-1]):
            levels.append(self.children_of(levels[-1]))
        return np.concatenate(levels)

    def total_below(self, amounts: Array) -> Array:
        """For each node, the sum of `amounts` over itself and its descendants."""
        totals = amounts.copy()
        for level in reversed(self.levels[:-1]):
            split = np.flatnonzero(self.is_split[level]) + level.start
            firsts = self.first_child[split]
            below = totals[firsts[0] : firsts[-1] + self.nodes["branches"][split[-1]]]
            totals[split] += np.add.reduceat(below, firsts - firsts[0])
        return totals

    def with_nodes(self, nodes: Array, first_child: Array) -> "Tree":
        """The tree that hangs from `nodes[0]`, whatever order `nodes` are in."""
        levels, branches = [np.zeros(1, np.intp)], nodes["branches"]
        while len(level := levels[-1]):
            levels.append(ranges(first_child[level], branches[level]))
        return replace(self, nodes=nodes.take(np.concatenate(levels)))

    def _scores(self, criterion: Criterion) -> Array:
        scores = np.full(len(self), np.nan)
        if len(self) > 1:
            scores[self.is_split] = split_scores(self.counts[1:], self.first_child[self.is_split] - 1, criterion)
        return scores


def _mixed(bits: Array) -> Array:
    bits = (bits ^ bits >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    return bits ^ bits >> np.uint64(32)
