"""Several trees on the same columns, grown side by side, so that small ones share the overhead of each round."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array, RowGroups, owners_of, ranges, starts_of
from engine.data.dataset import Dataset
from engine.id3.grow import OpenNodes, new_nodes, split
from engine.id3.nodes import Nodes
from engine.id3.partition import groups_at
from engine.id3.rules import Rules
from engine.id3.tree import Tree
from engine.progress import report

# In each round a tree splits this share of its open nodes, the most useful, and this many at least.
_SHARE, _FEWEST = 1 / 3, 4


def plant_together(datasets: Sequence[Dataset], rules: Rules) -> list[Tree]:
    """The datasets differ only in their rows."""
    rules, zeros = rules.suited_to(datasets[0].target), np.zeros(len(datasets), np.intp)
    groups = RowGroups.joined([RowGroups.single(dataset.rows) for dataset in datasets])
    roots = new_nodes(datasets[0], rules, groups, depths=zeros, branches=zeros)
    return [Tree(dataset, rules, roots.take(np.array([place]))) for place, dataset in enumerate(datasets)]


class Grove:
    """Nodes are numbered through all the trees: first those that they came with, and then each round's."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self._trees = trees
        sizes = np.array([len(tree) for tree in trees])
        self._layers = [tree.nodes for tree in trees]
        self._owners, self._parents = owners_of(sizes), np.zeros(0, np.intp)
        self._leaves = np.array([tree.leaf_count for tree in trees])
        self._usefulness = np.concatenate([tree.best_score * tree.weights for tree in trees])
        self._waiting = [
            OpenNodes(
                first + tree.open_nodes,
                tree.depth[tree.open_nodes],
                groups_at(tree, tree.open_nodes),
                tree.questions.take(tree.open_nodes),
            )
            for first, tree in zip(starts_of(sizes), trees, strict=True)
            if len(tree.open_nodes)
        ]

    @property
    def is_finished(self) -> bool:
        return not any(len(each.numbers) for each in self._waiting)

    def grow_to(self, leaves: int) -> None:
        """Until each tree has so many leaves, or a few more, or is finished."""
        dataset, rules = self._trees[0].dataset, self._trees[0].rules
        while not self.is_finished:
            report()
            waiting = OpenNodes.joined(self._waiting)
            is_due = self._are_most_useful(waiting.numbers) & (self._leaves[self._owners[waiting.numbers]] < leaves)
            if not is_due.any():
                return
            children, parents, still_open = split(dataset, rules, waiting.only(is_due), first_number=len(self._owners))
            self._waiting = [waiting.only(~is_due), still_open]
            self._layers.append(children)
            np.add.at(self._leaves, self._owners[parents], 1)
            np.add.at(self._leaves, self._owners[waiting.numbers[is_due]], -1)
            self._owners, self._parents = (
                np.append(self._owners, self._owners[parents]),
                np.append(self._parents, parents),
            )
            self._usefulness = np.append(
                self._usefulness, children.records["best"] * dataset.target.weight(children.statistics)
            )

    def trees(self) -> list[Tree]:
        """As they stand."""
        nodes, trees = Nodes.joined(self._layers), []
        first_new = len(nodes) - len(self._parents)
        for owner, tree in enumerate(self._trees):
            own = np.flatnonzero(self._owners == owner)
            new = own[len(tree) :]
            trees.append(tree.extended([nodes.take(new)], np.searchsorted(own, self._parents[new - first_new])))
        return trees

    def _are_most_useful(self, numbers: Array) -> Array:
        owners = self._owners[numbers]
        counts, order = np.bincount(owners), np.lexsort((-self._usefulness[numbers], owners))
        ranks = np.empty(len(numbers), np.intp)
        ranks[order] = ranges(np.zeros_like(counts), counts)
        return ranks < np.maximum(_SHARE * counts[owners], _FEWEST)
