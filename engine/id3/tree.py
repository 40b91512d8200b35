"""A decision tree as an immutable value: its nodes, in breadth-first order.

In that order the number of branches of each node is all the shape there is, so parents,
children and depths are derived, and no node points at another.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array, owners_of, ranges, runs_in, scrambled, starts_of
from engine.data.dataset import Dataset
from engine.data.target import Rate, Target, with_interest
from engine.id3.measures import Measure, measures_for
from engine.id3.nodes import Nodes, Status
from engine.id3.question_list import QuestionList
from engine.id3.questions import Question
from engine.id3.rules import Rules
from engine.id3.scores import TOLERANCE

ROOT_KEY = 1


@dataclass(frozen=True, eq=False)
class Tree:
    dataset: Dataset
    rules: Rules
    nodes: Nodes

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def target(self) -> Target:
        return self.dataset.target

    @property
    def measure(self) -> Measure:
        return self.rules.measure

    @property
    def questions(self) -> QuestionList:
        return self.nodes.questions

    @property
    def statistics(self) -> Array:
        return self.nodes.statistics

    @property
    def statuses(self) -> Array:
        return self.nodes.records["status"]

    @property
    def is_forced(self) -> Array:
        return self.nodes.records["forced"]

    @property
    def leads_to_forced(self) -> Array:
        """Whether each node is a forced split, or is on the way to one."""
        return self.total_below(self.is_forced.astype(np.intp)) > 0

    @property
    def best_score(self) -> Array:
        """The highest score that was on offer at each node."""
        return self.nodes.records["best"]

    @property
    def branch(self) -> Array:
        """The branch of its parent's question that leads to each node."""
        return self.nodes.records["branch"]

    @property
    def child_count(self) -> Array:
        return self.nodes.records["branches"]

    @property
    def sizes(self) -> Array:
        """The number of training rows at each node."""
        return self.nodes.records["rows"]

    @cached_property
    def first_child(self) -> Array:
        return starts_of(self.child_count) + 1

    @cached_property
    def parent(self) -> Array:
        return np.concatenate([[-1], owners_of(self.child_count)])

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
        return self.path_hashes(self.ways_in)

    @cached_property
    def ways_in(self) -> Array:
        """A hash of the question and the branch that lead to each node."""
        return self.questions.fingerprints[self.parent] + self.branch.astype(np.uint64)

    def path_hashes(self, turns: Array) -> Array:
        """Given a number for the way into each node, a hash of all the ways from the root to it."""
        hashes = turns.copy()
        hashes[0] = ROOT_KEY
        for level in self.levels[1:]:
            hashes[level] = scrambled(hashes[level] + scrambled(hashes[self.parent[level]]))
        return hashes

    @cached_property
    def weights(self) -> Array:
        """With no weights, the same as `sizes`."""
        return self.target.weight(self.statistics)

    @cached_property
    def prediction(self) -> Array:
        return self.target.prediction(self.statistics)

    @cached_property
    def gain(self) -> Array:
        """Each split's information gain or, for a quantity, fall in variance. NaN where there is no split."""
        return self._scores(measures_for(self.target)[0])

    @cached_property
    def impurity(self) -> Array:
        return self.measure.impurity.of(self.statistics)

    @cached_property
    def score(self) -> Array:
        """Like `gain`, in the measure in use."""
        return self.gain if self.measure is measures_for(self.target)[0] else self._scores(self.measure)

    @cached_property
    def is_split(self) -> Array:
        return self.statuses == Status.SPLIT

    @cached_property
    def open_nodes(self) -> Array:
        return np.flatnonzero(self.statuses == Status.OPEN)

    @cached_property
    def steps(self) -> Array:
        """The nodes that are split, in the order that they were."""
        split = np.flatnonzero(self.is_split)
        return split[np.argsort(self.nodes.records["step"][split], kind="stable")]

    @cached_property
    def usefulness(self) -> Array:
        """How much impurity each node's best split would remove from the whole tree, as a share of the root's."""
        whole = self.weights[0] * self.measure.impurity.scale(self.statistics[0])
        return np.round(self.best_score * self.weights / (whole or 1), 13)

    @property
    def next_to_split(self) -> Array:
        """The node that Step takes, if there is one."""
        if self.rules.takes_most_useful and len(self.open_nodes):
            return self.open_nodes[[self.usefulness[self.open_nodes].argmax()]]
        return self.open_nodes[:1]

    @property
    def leaf_count(self) -> int:
        return len(self) - int(np.count_nonzero(self.is_split))

    def with_target(self, target: Target) -> "Tree":
        """The same nodes, with another way to answer at them."""
        return self if target is self.target else replace(self, dataset=replace(self.dataset, target=target))

    @cached_property
    def for_sizing(self) -> "Tree":
        """With the target whose loss says how large the tree should be."""
        target = with_interest(self.target)
        if target is None or isinstance(target, Rate):
            return self
        row = 1.0 if target.has_frequencies else float(self.weights[0] / self.sizes[0])
        average = float(target.rate(self.statistics[0]))
        return self.with_target(Rate(target.attribute, target.weights, target.interest, average, row / 2))

    def show(self, value: float) -> str:
        """An impurity or a score, with the user's decimals."""
        return self.measure.show(value, self.dataset.decimals)

    def status(self, node: int) -> Status:
        return Status(self.statuses[node])

    def key(self, node: int) -> int:
        return int(self.keys[node])

    def find(self, key: int) -> int | None:
        if key not in self._found:
            found = np.flatnonzero(self.keys == np.uint64(key))
            self._found[key] = int(found[0]) if len(found) else None
        return self._found[key]

    def find_all(self, keys: Iterable[int]) -> list[int]:
        return [node for node in map(self.find, keys) if node is not None]

    @cached_property
    def _found(self) -> dict[int, int | None]:
        return {ROOT_KEY: 0}

    @cached_property
    def descendant_count(self) -> Array:
        return self.total_below(np.ones(len(self), np.intp)) - 1

    def question(self, node: int) -> Question:
        return self.questions[node]

    def tolerance(self, node: int) -> float:
        """Scores at a node that are this close are a tie."""
        return TOLERANCE * float(self.measure.impurity.scale(self.statistics[node]))

    def given_up(self, node: int) -> float:
        """How much more the best split would have scored."""
        difference = float(self.best_score[node] - self.score[node])
        return difference if difference > self.tolerance(node) else 0.0

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + int(self.child_count[node]))

    def children_of(self, nodes: Array) -> Array:
        return ranges(self.first_child[nodes], self.child_count[nodes])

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
            below = totals[firsts[0] : firsts[-1] + self.child_count[split[-1]]]
            totals[split] += np.add.reduceat(below, firsts - firsts[0])
        return totals

    def changing(self, nodes: Array, **fields: Array | float) -> "Tree":
        """The tree with other records at some nodes. What hung from a node that has no branches now is dropped."""
        return self.with_records(self.nodes.changing(nodes, **fields))

    def with_records(self, nodes: Nodes) -> "Tree":
        """As `changing`, given all the nodes in their present order."""
        return self._hanging_from_root(nodes, self.first_child)

    def extended(self, layers: Sequence[Nodes], parents: Array) -> "Tree":
        """The tree with new nodes, numbered on from its own. `parents` has each one's, and siblings lie together."""
        firsts, counts = runs_in(parents)
        split = parents[firsts]
        first_child = np.append(self.first_child, np.zeros(len(parents), np.intp))
        first_child[split] = len(self) + firsts
        not_numbered = -1
        nodes = Nodes.joined([self.nodes, *layers]).changing(
            split, status=Status.SPLIT, branches=counts, step=not_numbered
        )
        tree = self._hanging_from_root(nodes, first_child)
        steps = tree.nodes.records["step"]
        steps[steps == not_numbered] = self.nodes.records["step"].max() + 1 + np.arange(len(split))
        return tree

    def _hanging_from_root(self, nodes: Nodes, first_child: Array) -> "Tree":
        """The tree that hangs from the first of `nodes`, whatever order the rest are in."""
        levels, branches = [np.zeros(1, np.intp)], nodes.records["branches"]
        while len(levels[-1]):
            levels.append(ranges(first_child[levels[-1]], branches[levels[-1]]))
        return replace(self, nodes=nodes.take(np.concatenate(levels)))

    def _scores(self, measure: Measure) -> Array:
        scores, split = np.full(len(self), np.nan), self.is_split
        if len(self) > 1:
            scores[split] = measure.scores(
                self.target, self.statistics[split], self.statistics[1:], self.first_child[split] - 1
            )
        return scores
