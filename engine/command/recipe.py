"""Carry out the options: open the file, choose the columns, grow, force and prune."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from engine.data.attribute import Kind
from engine.data.bins import Binning
from engine.data.schema import Schema
from engine.data.settings import Settings
from engine.data.table import ReadOptions, Table
from engine.data.typed import read_typed
from engine.errors import InputError
from engine.id3.candidates import best_question
from engine.id3.grow import grow
from engine.id3.moves import next_level
from engine.id3.rules import Rules
from engine.id3.scores import Criterion
from engine.id3.tree import Question, Tree
from engine.judge.prune import VALIDATION_SHARE, Method
from engine.progress import part
from engine.project import commands
from engine.project.changes import Change
from engine.project.history import History
from engine.project.work import begin, revise
from engine.reading.companion import read_companion
from engine.reading.files import read_table
from engine.resources import SAMPLES
from engine.wording import listed, quoted

PROJECT_SUFFIX = ".treestep"
Value = TypeVar("Value")


def is_project(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == PROJECT_SUFFIX


def pruning(options: Namespace) -> Method | None:
    return Method.REDUCED_ERROR if options.prune_reduced_error else Method.ERROR_BASED if options.prune else None


def opened(options: Namespace) -> History:
    """The table or project with the options' settings, before any growing."""
    if is_project(options.file):
        from engine.storage.file import open_project

        history = open_project(options.file)
        work = history.now
        settings, rules = _settings(options, work.table, work.settings), _rules(options, work.rules)
        holds_out = settings.test_share or settings.validation_share
        if rules == work.rules and work.settings == (
            settings if holds_out else replace(settings, seed=work.settings.seed)
        ):
            # With no rows held out, a seed only picks the folds.
            return replace(history, now=replace(work, schema=replace(work.schema, settings=settings)))
        work = replace(work, test_table=None) if options.test_share else work
        said = "The options change the project's settings, so its tree was grown again."
        return history.then(revise(work, said, settings=settings, rules=rules), Change.SETTINGS)
    with part(0, 0.6):
        table = _table(options)
    with part(0.6, 1):
        return History(begin(table, _settings(options, table, Settings()), _rules(options, Rules())))


def grown(options: Namespace, history: History) -> History:
    """A project keeps the tree that was saved, and a window starts at the root, unless asked."""
    if options.test:
        history = history.then(
            commands.test_on(history.now, read_companion(options.test, history.now.schema)), Change.TEST_FILE
        )
    thresholds = {_node(node): value for node, value in options.threshold}
    for node, name in sorted(((_node(node), name) for node, name in options.force), key=lambda pair: pair[0]):
        work = history.now
        tree = _grown_up_to(work.grown, node)
        question = _question(work.schema, tree, node, work.table.named(name), thresholds.pop(node, None))
        history = history.then(commands.force(work.with_tree(tree, ""), tree.key(node), question), Change.FORCE)
    if thresholds:
        raise InputError(f"--threshold {min(thresholds)} needs a --force at the same node.")
    method = pruning(options)
    from_table = not is_project(options.file) and bool(options.export or method)
    if options.finish or from_table or (options.force and options.export):
        history = history.then(commands.finish(history.now), Change.FINISH)
    return history.then(commands.prune(history.now, method), Change.PRUNE) if method else history


def _table(options: Namespace) -> Table:
    if options.file:
        return read_table(options.file, ReadOptions(options.sheet, options.separator, options.encoding, options.header))
    if options.export and not options.sample:
        raise InputError("--export needs a FILE to read, or --sample.")
    if (name := options.sample or "tennis") not in SAMPLES:
        raise InputError(f"There is no sample {quoted(name)}. There are {listed(list(SAMPLES), 20)}.")
    return SAMPLES[name].table()


def _given(value: Value, **changes: Any) -> Value:
    """`value` with those of the changes that were asked for."""
    asked = {name: change for name, change in changes.items() if change is not None and change is not False}
    return replace(value, **asked)  # type: ignore[type-var]


def _settings(options: Namespace, table: Table, base: Settings) -> Settings:
    categorical = table.names if options.all_categorical else map(table.named, options.categorical)
    numeric = dict.fromkeys(map(table.named, options.numeric), Kind.NUMERIC)
    used = {table.named(name): use for names, use in ((options.use, True), (options.ignore, False)) for name in names}
    conventions = _given(
        base.conventions,
        missing=(*base.conventions.missing, *options.missing),
        decimal_mark={"point": ".", "comma": ","}.get(options.decimal),
        date_order=options.dates,
    )
    bins, target_bins = (
        None if n is None else Binning(n, options.equal_count) for n in (options.bins, options.target_bins)
    )
    return _given(
        base,
        target=None if options.target is None else table.named(options.target),
        kinds={**base.kinds, **dict.fromkeys(categorical, Kind.CATEGORICAL), **numeric},
        used={**base.used, **used},
        conventions=conventions,
        binning=bins,
        target_binning=target_bins,
        test_share=options.test_share,
        validation_share=options.prune_reduced_error and (base.validation_share or VALIDATION_SHARE),
        seed=options.seed,
    )


def _rules(options: Namespace, base: Rules) -> Rules:
    switches = {name: getattr(options, name) for name in ("min_rows", "min_gain", "split_at_no_gain", "yes_no")}
    return _given(
        base, criterion=options.criterion and Criterion(options.criterion), max_depth=options.levels, **switches
    )


def _node(text: str) -> int:
    if not text.isdecimal():
        raise InputError(f"{quoted(text)} is not a node number; the root is 0.")
    return int(text)


def _grown_up_to(tree: Tree, node: int) -> Tree:
    """A node's number depends only on the splits of the nodes before it."""
    while len(level := next_level(tree)) and level[0] < node:
        tree = grow(tree, level[level < node])
    if node >= len(tree):
        raise InputError(f"There is no node {node} to force: the tree's nodes are 0 to {len(tree) - 1}.")
    return tree


def _question(schema: Schema, tree: Tree, node: int, name: str, threshold: str | None) -> Question:
    if name == tree.dataset.target.name:
        raise InputError(f"Cannot force {quoted(name)}: it is the column to predict.")
    if name not in tree.dataset.index_of:
        raise InputError(f"Cannot force {quoted(name)}: it is set aside. Bring it back with --use.")
    index = tree.dataset.index_of[name]
    attribute = tree.dataset.attributes[index]
    if threshold is None:
        return best_question(tree, node, index)
    if attribute.numeric:
        return Question(index, read_typed(threshold, attribute, schema), chosen=True)
    if not tree.rules.yes_no or threshold not in attribute.labels:
        raise InputError(f"{quoted(name)} is categorical: --threshold takes one of its values, with --yes-no.")
    return Question(index, attribute.labels.index(threshold), chosen=True)
