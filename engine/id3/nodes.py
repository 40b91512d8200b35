"""Many nodes, held in arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from engine.arrays import Array
from engine.id3.question_list import QuestionList, joined_records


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
    MAX_LEAVES = 10


RECORD = np.dtype(
    [
        ("best", float),  # the highest score on offer here
        ("rows", np.int32),
        ("branch", np.int32),  # the parent's branch that leads here
        ("branches", np.int32),
        ("step", np.int32),  # later splits have higher steps
        ("status", np.int8),
        ("forced", bool),
    ]
)


@dataclass(frozen=True, eq=False)
class Nodes:
    records: Array
    # What the target keeps of each node's rows.
    statistics: Array
    # The question that each node asks, or is due to ask if it is open.
    questions: QuestionList

    @staticmethod
    def unsplit(statistics: Array, questions: QuestionList, **fields: Array) -> "Nodes":
        records = np.zeros(len(statistics), RECORD)
        for name, values in fields.items():
            records[name] = values
        return Nodes(records, statistics, questions)

    @staticmethod
    def joined(parts: Sequence["Nodes"]) -> "Nodes":
        return Nodes(
            joined_records([part.records for part in parts]),
            np.concatenate([part.statistics for part in parts]),
            QuestionList.joined([part.questions for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.records)

    @property
    def byte_count(self) -> int:
        arrays = self.records, self.statistics, self.questions.heads, self.questions.parameters
        return sum(array.nbytes for array in arrays)

    def take(self, places: Array) -> "Nodes":
        return Nodes(self.records.take(places), self.statistics.take(places, axis=0), self.questions.take(places))

    def changing(self, places: Array, **fields: Array | float) -> "Nodes":
        records = joined_records([self.records])
        for name, values in fields.items():
            records[name][places] = values
        return replace(self, records=records)

    def asking(self, places: Array, questions: QuestionList) -> "Nodes":
        return replace(self, questions=self.questions.replacing(places, questions))

    def is_like(self, other: "Nodes") -> bool:
        """Whether the two keep the same statistics, and so can be compared and joined."""
        ours, theirs = self.statistics, other.statistics
        return (ours.dtype, ours.shape[1]) == (theirs.dtype, theirs.shape[1])

    def equals_at(self, places: Array, other: "Nodes") -> Array:
        """For each of the other's nodes, whether it is the same as ours at its place."""
        whole = f"V{RECORD.itemsize}"
        return (
            (self.records.view(whole)[places] == other.records.view(whole))
            & (self.statistics[places] == other.statistics).all(1)
            & (self.questions.fingerprints[places] == other.questions.fingerprints)
            & (self.questions.heads["chosen"][places] == other.questions.heads["chosen"])
        )
