"""Past work, kept as its difference from the work beside it, so that the two share the rest."""

from dataclasses import dataclass, replace
from functools import cached_property

from engine.data.outcome import Outcome, held_to, outcome_of
from engine.data.prepare import prepare
from engine.data.schema import describe
from engine.data.settings import Settings
from engine.errors import InputError
from engine.id3.checks import check_shape, check_statistics
from engine.id3.nodes import Nodes
from engine.id3.rules import Rules
from engine.id3.tree import ROOT_KEY, Tree
from engine.project.patches import TablePatch, TreePatch
from engine.project.work import Intent, Work, rebuilt, with_test_rows


@dataclass(frozen=True, eq=False)
class TreeMemory:
    """The work on one target."""

    outcome: Outcome
    # None while the table gives no tree.
    patch: TreePatch | None
    intent: Intent
    lesson: Nodes | None = None


@dataclass(frozen=True, eq=False)
class Memory:
    """Work without its bulk: what can be derived from the table is derived again."""

    table: TablePatch
    test_table: TablePatch | None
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
        table, test_table = (beside.table, beside.test_table) if beside else (None, None)
        trees = []
        for each in (work, *work.others):
            twin = _twin_in(beside, each.schema.target_name)
            patch = TreePatch.between(twin.tree if twin else None, each.tree) if each.tree else None
            trees.append(
                TreeMemory(outcome_of(each.schema), patch, each.intent, each.lesson.nodes if each.lesson else None)
            )
        return Memory(
            TablePatch.between(table, work.table),
            None if work.test_table is None else TablePatch.between(test_table, work.test_table),
            work.settings,
            work.rules,
            tuple(trees),
            work.said,
            work.focus,
            work.stamp,
        )

    @cached_property
    def size(self) -> int:
        patches = self.table, self.test_table, *(tree.patch for tree in self.trees)
        return sum(patch.size for patch in patches if patch is not None)

    def restored(self, beside: Work | None) -> Work:
        """Raises ValueError or LookupError if it came from a file, and does not fit."""
        table = self.table.applied_to(beside.table if beside else None)
        test_table = None
        if self.test_table is not None:
            test_table = self.test_table.applied_to(beside.test_table if beside else None)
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
            work = Work(held_to(schema, outcome), self.rules, intent=tree.intent, test_table=test_table, said=self.said)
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
        work = replace(work, tree=tree, lesson=lesson)
        if twin and neighbour and dataset is neighbour.dataset and work.test_table is twin.test_table:
            return replace(work, test=twin.test, unusable_test=twin.unusable_test)
        return with_test_rows(work)


def _twin_in(work: Work | None, target: str) -> Work | None:
    """The work on the same target or, if there is none, on the first: whichever is on show."""
    if work is None:
        return None
    by_name = {each.schema.target_name: each for each in (work, *work.others)}
    return by_name.get(target) or by_name[work.schema.target_names[0]]
