"""How far a student has got, and how they have done."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from engine.arrays import Array
from engine.explain.answers import Slip
from engine.explain.marking import Blank, Mark
from engine.id3.nodes import Status
from engine.id3.tree import Tree
from engine.wording import counted


@dataclass(frozen=True)
class Attempt:
    """The checks at one node. A wrong line gets a hint, then a second try, and then its answer."""

    # The first slip on each line that has had one.
    slips: Mapping[Blank, Slip] = field(default_factory=dict)
    # The lines whose answers have been given.
    told: frozenset[Blank] = frozenset()
    right: frozenset[Blank] = frozenset()

    @property
    def right_first_time(self) -> int:
        return len(self.right - self.slips.keys())

    @property
    def lines(self) -> int:
        return len(self.right | self.slips.keys())

    def checked(self, marks: Iterable[Mark]) -> tuple["Attempt", Mark | None]:
        """With the first wrong line that is still to be dealt with, if there is one."""
        right = set(self.right)
        for mark in marks:
            if mark.slip is None:
                right.add(mark.blank)
            elif mark.blank not in self.slips:
                return Attempt({**self.slips, mark.blank: mark.slip}, self.told, frozenset(right)), mark
            elif mark.blank not in self.told:
                return Attempt(self.slips, self.told | {mark.blank}, frozenset(right)), mark
        return replace(self, right=frozenset(right)), None


@dataclass(frozen=True, eq=False)
class Practice:
    """The tree holds the student's splits, and this their leaves and their marks, by the nodes' keys."""

    found_leaves: frozenset[int] = frozenset()
    attempts: Mapping[int, Attempt] = field(default_factory=dict)

    def with_leaf(self, key: int) -> "Practice":
        return replace(self, found_leaves=self.found_leaves | {key})

    def with_attempt(self, key: int, attempt: Attempt) -> "Practice":
        return replace(self, attempts={**self.attempts, key: attempt})

    def undecided(self, tree: Tree) -> Array:
        """The nodes still to be worked out. A leaf looks open until the student has found it."""
        found = np.isin(tree.keys, np.array(list(self.found_leaves), np.uint64))
        return np.flatnonzero(~tree.is_split & (tree.statuses < Status.BY_USER) & ~found)

    @property
    def score(self) -> str:
        lines = sum(attempt.lines for attempt in self.attempts.values())
        right = sum(attempt.right_first_time for attempt in self.attempts.values())
        return f"{right} of {lines} right first time" if lines else ""

    @property
    def to_revise(self) -> list[str]:
        """The commonest first."""
        topics = Counter(slip.topic for attempt in self.attempts.values() for slip in attempt.slips.values())
        return [f"{topic} ({counted(count, 'slip')})" for topic, count in topics.most_common()]
