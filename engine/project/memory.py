"""Past work, kept as its difference from the work beside it, so that the two share the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from engine.data.outcome import Outcome, held_to, outcome_of
from engine.data.prepare import prepare
from engine.data.schema import describe
from engine.data.settings import Settings
from engine.data.table import Table
from engine.errors import InputError
from engine.id3.checks import check_shape, check_statistics
from engine.id3.nodes import Nodes
from engine.id3.rules import Rules
from engine.id3.tree import ROOT_KEY, Tree
from engine.judge.procedure import Procedure
from engine.project.patches import TablePatch, TreePatch
from engine.project.work import Work, rebuilt, with_test_rows


@dataclass(frozen=True, eq=False)
class TreeMemory:
    """The work on one target."""

    outcome: Outcome
    # None while the table gives no tree.
    patch: TreePatch | None
    procedure: Procedure
    names: Mapping[int, str]
    lesson: Nodes | None = None


@dataclass(frozen=True, eq=False)
class Memory:
    """Work without its bulk: what can be derived from the table is derived again."""

    table: TablePatch
    test_table: TablePatch | None
    validation_table: TablePatch | None
    settings: Settings
    rules: Rules
    # The one on show comes first.
    trees: tuple[TreeMemory, ...]
    said: str
    focus: int = ROOT_KEY
    # None if it was read from a file, and so has yet to be checked.
    stamp: object = None

    @staticmethod
    def of(work: Work, beside: Work | None) -> "Memory":
        trees = []
        for each in (work, *work.others):
            twin = _twin_in(beside, each.schema.target_name)
            patch = TreePatch.between(twin.tree if twin else None, each.tree) if each.tree else None
            trees.append(
                TreeMemory(
                    outcome_of(each.schema), patch, each.noted, each.names, each.lesson.nodes if each.lesson else None
                )
            )
        return Memory(
            TablePatch.between(beside.table if beside else None, work.table),
            _patch(beside.test_table if beside else None, work.test_table),
            _patch(beside.validation_table if beside else None, work.validation_table),
            work.settings,
            work.rules,
            tuple(trees),
            work.said,
            work.focus,
            work.stamp,
        )

    @property
    def tables(self) -> list[TablePatch]:
        return [patch for patch in (self.table, self.test_table, self.validation_table) if patch is not None]

    @cached_property
    def size(self) -> int:
        patches = *self.tables, *(tree.patch for tree in self.trees)
        return sum(patch.size for patch in patches if patch is not None)

    def restored(self, beside: Work | None) -> Work:
        """Raises ValueError or LookupError if it came from a file, and does not fit."""
        table = self.table.applied_to(beside.table if beside else None)
        test_table = _applied(self.test_table, beside.test_table if beside else None)
        validation_table = _applied(self.validation_table, beside.validation_table if beside else None)
        works: list[Work] = []
        for tree in self.trees:
            twin = _twin_in(beside, tree.outcome.target)
            settings = replace(self.settings, target=tree.outcome.target) if works else self.settings
            if twin and table is twin.table and settings == twin.settings:
                schema = twin.schema
            else:
                schema = describe(table, settings, works[0].schema if works else twin.schema if twin else None)
            outcome = tree.outcome
            if tree.patch is None:
                # With no tree to fit, the target is free to take whichever form suits it.
                outcome = replace(outcome, is_quantity=outcome_of(schema).is_quantity)
            work = Work(
                held_to(schema, outcome),
                self.rules,
                noted=tree.procedure,
                names=tree.names,
                test_table=test_table,
                validation_table=validation_table,
                said=self.said,
            )
            works.append(self._with_tree(work, tree, twin))
        if sorted(work.schema.target_name for work in works) != sorted(works[0].schema.target_names):
            raise ValueError("its trees are not those of its targets")
        return replace(works[0], others=tuple(works[1:]), focus=self.focus, stamp=self.stamp or object())

    def _with_tree(self, work: Work, memory: TreeMemory, twin: Work | None) -> Work:
        neighbour = twin.tree if twin else None
        try:
            dataset = neighbour.dataset if twin and neighbour and work.schema is twin.schema else prepare(work.schema)
        except InputError as problem:
            if memory.patch is not None:
                raise
            return replace(work, problem=problem.with_traceback(None))
        if memory.patch is None:
            return rebuilt(work, self.said, work.schema, self.rules)
        nodes = memory.patch.applied_to(neighbour.nodes) if neighbour else memory.patch.nodes
        tree = Tree(dataset, self.rules.suited_to(dataset.target), nodes)
        lesson = None if memory.lesson is None else replace(tree, nodes=memory.lesson)
        if self.stamp is None:
            for unchecked in filter(None, (tree, lesson)):
                check_shape(unchecked)
                check_statistics(unchecked)
        work = replace(
            work,
            tree=tree,
            lesson=lesson,
            sizing=twin.sizing if twin and neighbour and dataset is neighbour.dataset else None,
        )
        if twin and neighbour and dataset is neighbour.dataset and work.test_table is twin.test_table:
            return replace(work, test=twin.test, unusable_test=twin.unusable_test)
        return with_test_rows(work)


def _patch(start: Table | None, end: Table | None) -> TablePatch | None:
    return None if end is None else TablePatch.between(start, end)


def _applied(patch: TablePatch | None, start: Table | None) -> Table | None:
    return None if patch is None else patch.applied_to(start)


def _twin_in(work: Work | None, target: str) -> Work | None:
    """The work on the same target or, if there is none, on the first: whichever is on show."""
    if work is None:
        return None
    by_name = {each.schema.target_name: each for each in (work, *work.others)}
    return by_name.get(target) or by_name[work.schema.target_names[0]]
