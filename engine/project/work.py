"""Everything that the user is working on, as one immutable value."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.data.dataset import Dataset
from engine.data.prepare import prepare
from engine.data.recoding import recoded
from engine.data.schema import Schema, describe
from engine.data.settings import Settings
from engine.data.subgroup import subgroup_text
from engine.data.table import Table
from engine.data.target import with_interest
from engine.data.weights import looks_like_weights
from engine.errors import InputError
from engine.explain.narration import standing
from engine.id3.replay import choices_in, routes
from engine.id3.rules import Rules
from engine.id3.tree import ROOT_KEY, Tree
from engine.judge.evaluate import Trial, try_on
from engine.judge.examples import Examples, held_out, to_test
from engine.judge.folds import CrossValidation, cross_validate
from engine.judge.giveaway import Giveaway, giveaway_in
from engine.judge.predict import asked_attributes
from engine.judge.procedure import Followed, Procedure, Pruning, follow, procedure_of
from engine.judge.prune import Method
from engine.judge.sizing import Sizing, sizing_of
from engine.progress import part
from engine.wording import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class Work:
    """It is about one target. Where there are several, it also holds the work on each of the others."""

    schema: Schema
    rules: Rules
    # None while the table cannot give a tree; `problem` then says why, and `noted` waits for it.
    tree: Tree | None = None
    problem: InputError | None = None
    # The procedure, as it stood when the tree was last grown again or pruned.
    noted: Procedure = Procedure()
    sizing: Sizing | None = None
    validation_table: Table | None = None
    test_table: Table | None = None
    test: Examples | None = None
    # Why the test table cannot be used at all.
    unusable_test: str | None = None
    # A saved tree that is being stepped through: its splits are made in place of ID3's.
    lesson: Tree | None = None
    # The user's names for nodes, by their routes.
    names: Mapping[int, str] = field(default_factory=dict)
    others: tuple["Work", ...] = ()
    # What the last change did, and the key of the node that it was about.
    said: str = ""
    focus: int = ROOT_KEY
    # The same object for the same state, however it was reached by undo and redo.
    stamp: object = field(default_factory=object)

    @property
    def table(self) -> Table:
        return self.schema.table

    @property
    def settings(self) -> Settings:
        return self.schema.settings

    @property
    def grown(self) -> Tree:
        if self.tree is None:
            raise self.problem or InputError("There is no tree yet.")
        return self.tree

    @property
    def each_target(self) -> list["Work"]:
        """The work on each target by itself, in their order."""
        if not self.others:
            return [self]
        by_name = {work.schema.target_name: work for work in (replace(self, others=()), *self.others)}
        return [by_name[name] for name in self.schema.target_names]

    def showing(self, target: str) -> "Work":
        """The same work, turned to another of its targets."""
        return replace(gathered(self.each_target, target), stamp=self.stamp)

    def for_each_target(self, command: Callable[["Work"], "Work"]) -> "Work":
        """Do to every target's work what `command` does to one."""
        before, after = self.each_target, []
        for index, work in enumerate(before):
            with part(index / len(before), (index + 1) / len(before)):
                after.append(command(work))
        if all(new is old for new, old in zip(after, before, strict=True)):
            return self
        place = self.schema.targets.index(self.schema.target)
        changed = gathered(after, after[place].schema.target_name)
        return replace(changed, stamp=object()) if self.others else changed

    @property
    def steps_ahead(self) -> int:
        """How many splits of a saved tree are still to be replayed."""
        return len(self.lesson.steps) - len(self.grown.steps) if self.lesson else 0

    @cached_property
    def procedure(self) -> Procedure:
        """What made the tree that is on show."""
        return procedure_of(self.tree, self.noted) if self.tree else self.noted

    @cached_property
    def node_names(self) -> dict[int, str]:
        """By the nodes' numbers."""
        if not (self.tree and self.names):
            return {}
        ways = routes(self.tree)
        named = np.flatnonzero(np.isin(ways, np.array(list(self.names), np.uint64)))
        return {node: self.names[int(ways[node])] for node in named.tolist()}

    @cached_property
    def giveaway(self) -> Giveaway | None:
        return giveaway_in(self.tree.dataset) if self.tree else None

    def prepared(self, table: Table) -> Table:
        """Another file, with its values merged and its ticks split as this table's were."""
        return recoded(table, self.settings.recodings, self.settings.conventions)

    def validation_for(self, dataset: Dataset) -> Examples | None:
        """The rows to prune against: those of the user's file, or else those that are held out for it."""
        if self.validation_table is not None:
            return to_test(self.validation_table, dataset, self.settings.conventions)
        return held_out(self.table, dataset, dataset.validation_rows) if len(dataset.validation_rows) else None

    def sizes(self, known: Sizing | None = None) -> Sizing:
        """Cross-validation of each size of the tree. It is slow, unless it is `known` or the work has it."""
        tree, choices, seed = self.grown, self.procedure.choices, self.settings.seed
        at_hand = (each for each in (known, self.sizing) if each and each.is_for(tree, choices, seed))
        return next(at_hand, None) or sizing_of(tree.dataset, tree.rules, choices, self.table, seed)

    def cross_validated(self, folds: int, tried: int | None = None) -> CrossValidation:
        return cross_validate(self.schema, self.grown, folds, self.procedure, self.validation_table, tried)

    @cached_property
    def trial(self) -> Trial | None:
        """The tree on the test rows, if there are any."""
        return try_on(self.tree, self.test) if self.tree and self.test and not self.test_problem else None

    @cached_property
    def training_trial(self) -> Trial:
        return try_on(self.grown, held_out(self.table, self.grown.dataset, self.grown.dataset.rows))

    @cached_property
    def validation_trial(self) -> Trial | None:
        """None, too, if the validation file no longer fits the tree."""
        with suppress(InputError):
            validation = self.validation_for(self.grown.dataset)
            if validation and not validation.problem_for(asked_attributes(self.grown)):
                return try_on(self.grown, validation)
        return None

    @cached_property
    def test_problem(self) -> str | None:
        """Why this tree cannot be tried on the test table. It never stands in the way of other work."""
        if self.tree and self.test and self.test.problems:
            return self.test.problem_for(asked_attributes(self.tree))
        return self.unusable_test

    @cached_property
    def notes(self) -> list[str]:
        """All that was left out or changed between the file and the tree."""
        notes = list(self.table.notes)
        target = self.schema.fields[self.schema.target].attribute
        if self.schema.passed_over:
            notes.insert(0, f"Predicting {quoted(target.name)}, because {self.schema.passed_over}.")
        is_kept = self.schema.is_in_subgroup
        if self.schema.filters:
            kept = f"{np.count_nonzero(is_kept):,} of {counted(len(self.table), 'row')}"
            notes.append(f"Kept the {kept} where {subgroup_text(self.schema.filters)}.")
        if self.tree and (unknown := int(np.count_nonzero(target.missing & is_kept))):
            notes.append(f"Left out {counted(unknown, 'row')} with no value for {quoted(target.name)}.")
        weights = self.tree.target.weights if self.tree else None
        whose = f" from the tree for {quoted(target.name)}" if len(self.schema.targets) > 1 else ""
        if weights and (weightless := int(np.count_nonzero((weights.values == 0) & ~target.missing & is_kept))):
            notes.append(f"Left out {counted(weightless, 'row')} with a weight of 0{whose}.")
        fields = self.schema.fields
        notes += [f"{quoted(f.attribute.name)} is set aside. {f.doubt}" for f in self.schema.set_aside if f.doubt]
        by_choice = {name for name, used in self.settings.used.items() if not used}
        if aside := [f for f in self.schema.set_aside if not f.doubt and f.attribute.name not in by_choice]:
            notes.append(
                f"Set aside {listed([f'{quoted(f.attribute.name)} ({f.aside.brief})' for f in aside if f.aside], 6)}."
            )
        notes += [f"{quoted(f.attribute.name)}: {f.note}" for f in fields if f.note]
        notes += [
            f"There is no tree for {quoted(other.schema.target_name)}. {other.problem}"
            for other in self.others
            if other.problem
        ]
        if self.test_problem:
            notes.append(f"The tree is not tested. {self.test_problem}")
        elif self.test_table and self.test and (unused := len(self.test_table) - len(self.test.rows)):
            lack = ("class" if self.grown.dataset.classes else "value") + (" or no weight" if weights else "")
            outside = ", or outside the subgroup" if self.schema.filters else ""
            notes.append(f"Left out {counted(unused, 'test row')} with no {lack}{outside}.")
        if self.test and self.test.actual is not None and (classes := len(self.grown.dataset.classes)):
            unknown = int(np.count_nonzero(self.test.actual[self.test.rows] > classes))
            notes += (
                [f"{counted(unknown, 'test row has', 'test rows have')} a class that training lacks."]
                if unknown
                else []
            )
        if weights and self.test_table and self.test and self.test.weights is None:
            notes.append(
                f"{self.test_table.name} has no column {quoted(weights.name)}, so each of its rows counts once."
            )
        return notes

    @property
    def possible_weight(self) -> str | None:
        """A column that is named like a count or a weight, while the user has said nothing of its role."""
        if self.schema.weight is not None:
            return None
        undecided = (field.attribute for field in self.schema.used if field.attribute.name not in self.settings.used)
        return next((attribute.name for attribute in undecided if looks_like_weights(attribute)), None)

    def with_tree(self, tree: Tree, said: str, focus: int = ROOT_KEY, lesson: Tree | None = None) -> "Work":
        # Stepping through a saved tree changes nothing that would need saving.
        return replace(self, tree=tree, said=said, focus=focus, lesson=lesson, stamp=self.stamp if lesson else object())

    def noting(self, method: Method, *, by_itself: bool, grown_by: Procedure) -> "Work":
        """With a note of how its tree has just been pruned. Step replays a tree that cost-complexity has made."""
        tree = self.grown
        choices = tuple(choices_in(tree, grown_by.choices))
        pruning = Pruning(method, tree.leaf_count, by_itself, int(tree.nodes.records["step"].max()))
        noted = Procedure(choices, grown_by.splits, grown_by.left_open, pruning)
        return replace(self, noted=noted, lesson=tree if method == Method.COST_COMPLEXITY else None)


def begin(table: Table, settings: Settings = Settings(), rules: Rules = Rules()) -> Work:
    with part(0, 0.3):
        schema = describe(table, settings)
    with part(0.3, 1):
        return _rebuilt_for_each_target(Work(schema, rules), "", schema, rules, None)


def gathered(works: Sequence[Work], shown: str) -> Work:
    """The work on each of several targets, as one."""
    work = next(work for work in works if work.schema.target_name == shown)
    return replace(work, others=tuple(other for other in works if other is not work)) if len(works) > 1 else work


def revise(
    work: Work,
    said: str,
    table: Table | None = None,
    settings: Settings | None = None,
    rules: Rules | None = None,
    procedure: Procedure | None = None,
) -> Work:
    """The work with a changed table, settings or rules: its tree as the user had it, or grown to `procedure`."""
    table, settings = work.table if table is None else table, settings or work.settings
    may_move = len(table.columns) > len(work.table.columns) or table.source is not None
    if settings.target is None and procedure is None and may_move:
        # The target was the last column that could be one, and must not change because another now is.
        settings = replace(settings, target=work.schema.target_name)
    unchanged = table is work.table and settings == work.settings
    schema = work.schema if unchanged else describe(table, settings, work.schema)
    return _rebuilt_for_each_target(work, said, schema, rules or work.rules, procedure)


def _rebuilt_for_each_target(work: Work, said: str, schema: Schema, rules: Rules, procedure: Procedure | None) -> Work:
    earlier, works = {each.schema.target_name: each for each in work.each_target}, []
    for index, name in enumerate(schema.target_names):
        # A lone target that gives way to another, as when a column is deleted, hands on how far it was grown.
        is_heir = not work.others and len(schema.targets) == 1
        before = earlier.get(name) or (work if is_heir else Work(schema, rules))
        own = schema
        if name != schema.target_name:
            settings = replace(schema.settings, target=name)
            is_same = before.table is schema.table and before.settings == settings
            own = before.schema if is_same else describe(schema.table, settings, schema)
        with part(index / len(schema.targets), (index + 1) / len(schema.targets)):
            works.append(
                rebuilt(
                    replace(before, test_table=work.test_table, validation_table=work.validation_table),
                    said,
                    own,
                    rules,
                    procedure,
                )
            )
    return gathered(works, schema.target_name)


def rebuilt(work: Work, said: str, schema: Schema, rules: Rules, procedure: Procedure | None = None) -> Work:
    """For one target. The tree is made again only if something that it was made from has changed."""
    tree, starts_afresh = work.tree, procedure is not None
    procedure = procedure or work.procedure
    after = Work(
        schema,
        rules,
        noted=procedure,
        names={} if starts_afresh and not procedure.pruning else work.names,
        test_table=work.test_table,
        validation_table=work.validation_table,
    )
    dataset = tree.dataset if tree and schema is work.schema else _dataset_of(schema)
    if isinstance(dataset, InputError):
        return replace(after, problem=dataset, said=said or str(dataset))
    is_same_recipe = tree and not starts_afresh and rules.suited_to(dataset.target) == tree.rules
    if tree and procedure.pruning and procedure.pruning.method == Method.COST_COMPLEXITY:
        is_same_recipe = is_same_recipe and _positive_of(tree.dataset) == _positive_of(dataset)
    if tree and is_same_recipe and dataset.has_same_values(tree.dataset):
        lesson = replace(work.lesson, dataset=dataset) if work.lesson else None
        return with_test_rows(replace(after, tree=replace(tree, dataset=dataset), lesson=lesson, said=said))
    try:
        made = _followed(after, dataset)
    except InputError as problem:
        if procedure.pruning is None:
            raise
        said += f" The tree is no longer pruned. {problem}"
        after = replace(
            after,
            noted=Procedure((*procedure.choices, *procedure.later_choices), procedure.splits, procedure.left_open),
        )
        made = _followed(after, dataset)
    if made.lost:
        said += f" {counted(made.lost, 'choice')} of yours no longer {'applies' if made.lost == 1 else 'apply'}."
    after = replace(after, tree=made.pruned, sizing=made.sizing)
    if pruning := after.noted.pruning:
        said += " Its best size was found again." if pruning.is_best_size else " It was pruned again."
        after = after.noting(pruning.method, by_itself=pruning.by_itself, grown_by=after.noted)
    if made.tree is not made.pruned:
        after = replace(after, tree=made.tree, lesson=None)
    return with_test_rows(replace(after, said=f"{said} {standing(made.tree)}".strip()))


def _positive_of(dataset: Dataset) -> int | None:
    target = with_interest(dataset.target)
    return target.positive if target else None


def _followed(work: Work, dataset: Dataset) -> Followed:
    needs_rows = work.noted.pruning is not None and work.noted.pruning.method == Method.REDUCED_ERROR
    validation = work.validation_for(dataset) if needs_rows else None
    return follow(work.noted, dataset, work.rules, work.table, work.settings.seed, validation)


def with_test_rows(work: Work) -> Work:
    """The work, with its held-out rows or its test table encoded for its tree."""
    if work.tree is None:
        return work
    dataset = work.tree.dataset
    if work.test_table is None:
        test = held_out(work.table, dataset, dataset.test_rows) if len(dataset.test_rows) else None
        return replace(work, test=test, unusable_test=None)
    try:
        return replace(work, test=to_test(work.test_table, dataset, work.settings.conventions), unusable_test=None)
    except InputError as problem:
        return replace(work, test=None, unusable_test=str(problem))


def _dataset_of(schema: Schema) -> Dataset | InputError:
    try:
        return prepare(schema)
    except InputError as problem:
        return problem.with_traceback(None)
