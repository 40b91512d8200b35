"""Undo and redo."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.data.table import Table
from engine.errors import InputError
from engine.project.changes import Change
from engine.project.memory import Memory
from engine.project.work import Work
from engine.wording import counted

MOST_STEPS = 5_000
MOST_BYTES = 100_000_000


class Step(NamedTuple):
    change: Change
    # The work on the far side of the change.
    memory: Memory


class Pin(NamedTuple):
    """A tree that is kept to compare others with."""

    name: str
    work: Work


@dataclass(frozen=True, eq=False)
class History:
    now: Work
    # Both end with the step that is nearest to now.
    past: tuple[Step, ...] = ()
    future: tuple[Step, ...] = ()
    pins: tuple[Pin, ...] = ()

    @property
    def sources(self) -> list[Table]:
        """Every table that the work has come from. Their files must never be written to."""
        works = [self.now, *(pin.work for pin in self.pins)]
        tables = [
            table
            for work in works
            for table in (work.table, work.test_table, work.validation_table)
            if table is not None
        ]
        patches = [patch for _, memory in self.past + self.future for patch in memory.tables]
        return tables + [patch.outline for patch in patches if patch is not None and not patch.is_empty]

    @property
    def has_own_work(self) -> bool:
        """Whether the user has done more than step through the tree that ID3 gives."""
        return bool(self.pins) or not all(step.change.is_stepping for step in self.past)

    def then(self, work: Work, change: Change) -> "History":
        if work is self.now:
            return self
        if self.now.steps_ahead and work.lesson is None:
            work = replace(work, said=f"{work.said} The saved steps ahead no longer replay; Undo brings them back.")
        past = (*self.past, Step(change, Memory.of(self.now, work)))
        return History(work, _within_limits(past), (), self.pins)

    def amended(self, work: Work, change: Change) -> "History":
        """As `then`, but one drag makes one step: it replaces a last step of the same kind."""
        earlier = self.undone() if self.past and self.past[-1].change == change and work is not self.now else self
        return earlier.then(work, change)

    def undone(self) -> "History":
        if not self.past:
            return self
        work, step = self._across(self.past[-1])
        return History(work, self.past[:-1], (*self.future, step), self.pins)

    def redone(self) -> "History":
        if not self.future:
            return self
        work, step = self._across(self.future[-1])
        return History(work, (*self.past, step), self.future[:-1], self.pins)

    def showing(self, target: str) -> "History":
        """Turning to another target changes no work, and so is no step."""
        return replace(self, now=self.now.showing(target)) if target in self.now.schema.target_names else self

    def pinned(self) -> "History":
        leaves = counted(self.now.grown.leaf_count, "leaf", "leaves")
        name = f"Pin {len(self.pins) + 1}: {leaves}, by {self.now.grown.measure.score_name}"
        return replace(self, pins=(*self.pins, Pin(name, self.now)))

    def forgotten(self) -> "History":
        """Only the present work, so that a project holds nothing that was deleted from it."""
        return History(replace(self.now, stamp=object()))

    def _across(self, step: Step) -> tuple[Work, Step]:
        try:
            work = step.memory.restored(self.now)
        except (ValueError, LookupError) as error:
            if step.memory.stamp is not None:
                raise
            raise InputError(f"That step of the saved history is damaged ({error}).") from None
        return work, Step(step.change, Memory.of(self.now, work))


def _within_limits(past: Sequence[Step]) -> tuple[Step, ...]:
    """The latest steps that fit. The very latest is kept whatever its size."""
    kept, size = 1, past[-1].memory.size
    while kept < min(len(past), MOST_STEPS) and size + past[-kept - 1].memory.size <= MOST_BYTES:
        kept += 1
        size += past[-kept].memory.size
    return tuple(past[-kept:])
