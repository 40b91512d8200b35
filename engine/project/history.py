"""Undo and redo. Past work is kept as its difference from the next, so the two share the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from engine.arrays import Array
from engine.data.outcome import Outcome, held_to, outcome_of
from engine.data.prepare import prepare
from engine.data.schema import describe
from engine.data.settings import Settings
from engine.data.table import Table
from engine.errors import InputError
from engine.id3.checks import check_counts, check_shape
from engine.id3.rules import Rules
from engine.id3.tree import ROOT_KEY, Tree
from engine.project.changes import Change
from engine.project.patches import TablePatch, TreePatch
from engine.project.work import Intent, Work, rebuilt, with_test_rows
from engine.wording import counted

MOST_STEPS = 5_000
MOST_BYTES = 100_000_000


@dataclass(frozen=True, eq=False)
class Memory:
    """Work without its bulk: what can be derived from the table is derived again."""

    table: TablePatch
    test_table: TablePatch | None
    settings: Settings
    outcome: Outcome
    rules: Rules
    tree: TreePatch | None
    intent: Intent
    said: str
    lesson: Array | None = None
    focus: int = ROOT_KEY
    # None if it was read from a file, and so has yet to be checked.
    stamp: object = None

    @staticmethod
    def of(work: Work, beside: Work | None) -> "Memory":
        table, test_table, tree = (beside.table, beside.test_table, beside.tree) if beside else (None, None, None)
        return Memory(
            TablePatch.between(table, work.table),
            None if work.test_table is None else TablePatch.between(test_table, work.test_table),
            work.settings,
            outcome_of(work.schema),
            work.rules,
            TreePatch.between(tree, work.tree) if work.tree else None,
            work.intent,
            work.said,
            work.lesson.nodes if work.lesson else None,
            work.focus,
            work.stamp,
        )

    @cached_property
    def size(self) -> int:
        return sum(patch.size for patch in (self.table, self.test_table, self.tree) if patch is not None)

    def restored(self, beside: Work | None) -> Work:
        """Raises ValueError or LookupError if it came from a file, and does not fit."""
        table = self.table.applied_to(beside.table if beside else None)
        test_table = (
            None if self.test_table is None else self.test_table.applied_to(beside.test_table if beside else None)
        )
        if beside and table is beside.table and self.settings == beside.settings:
            schema = beside.schema
        else:
            schema = describe(table, self.settings, beside.schema if beside else None)
        schema = held_to(schema, self.outcome)
        work = Work(schema, self.rules, intent=self.intent, test_table=test_table, said=self.said, focus=self.focus)
        work = replace(work, stamp=self.stamp or object())
        neighbour = beside.tree if beside else None
        try:
            dataset = neighbour.dataset if beside and neighbour and schema is beside.schema else prepare(schema)
        except InputError as problem:
            if self.tree is not None:
                raise
            return replace(work, problem=problem.with_traceback(None))
        if self.tree is None:
            return rebuilt(work, self.said, schema, self.rules)
        tree = Tree(dataset, self.rules, self.tree.applied_to(neighbour.nodes) if neighbour else self.tree.nodes)
        lesson = None if self.lesson is None else replace(tree, nodes=self.lesson)
        for unchecked in filter(None, (tree, lesson)) if self.stamp is None else ():
            check_shape(unchecked)
            check_counts(unchecked)
        work = replace(work, tree=tree, lesson=lesson)
        if beside and neighbour and dataset is neighbour.dataset and test_table is beside.test_table:
            return replace(work, test=beside.test, unusable_test=beside.unusable_test)
        return with_test_rows(work)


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
        tables = [table for work in works for table in (work.table, work.test_table) if table is not None]
        patches = [patch for _, memory in self.past + self.future for patch in (memory.table, memory.test_table)]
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

    def pinned(self) -> "History":
        leaves = counted(self.now.grown.leaf_count, "leaf", "leaves")
        name = f"Pin {len(self.pins) + 1}: {leaves}, by {self.now.rules.criterion.score_name}"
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
