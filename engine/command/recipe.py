"""Carry out the options: open the file, choose the columns, grow, force and prune."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from engine.command.preparation import companion, prepared
from engine.data.attribute import Kind
from engine.data.bins import Binning
from engine.data.forms import MOST_NUMERIC_CLASSES, Form, Predicted
from engine.data.interpret import interpret
from engine.data.schema import Schema, describe
from engine.data.settings import Settings
from engine.data.table import ReadOptions, Table
from engine.data.target import Quantity
from engine.data.typed import read_typed_list
from engine.errors import InputError
from engine.id3.candidates import best_question
from engine.id3.grow import grow
from engine.id3.measures import MEASURES
from engine.id3.moves import next_level
from engine.id3.questions import Cuts, OneValue, Question
from engine.id3.rules import Categories, Rules
from engine.id3.tree import Tree
from engine.judge.prune import VALIDATION_SHARE, Method, methods_for
from engine.progress import part
from engine.project import commands
from engine.project.changes import Change
from engine.project.history import History
from engine.project.pruning import best_size, prune, validate_on
from engine.project.roles import bands_at, set_targets
from engine.project.work import Work, begin, revise
from engine.reading.files import read_table
from engine.resources import SAMPLES
from engine.wording import listed, quoted

PROJECT_SUFFIX = ".treestep"
Value = TypeVar("Value")


def is_project(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == PROJECT_SUFFIX


def _pruning(options: Namespace) -> Method | None:
    if options.prune_cost_complexity:
        return Method.COST_COMPLEXITY
    if options.prune_reduced_error or (options.validation and not options.prune):
        return Method.REDUCED_ERROR
    return Method.ERROR_BASED if options.prune else None


def opened(options: Namespace) -> History:
    return prepared(options, _opened(options))


def _opened(options: Namespace) -> History:
    """The table or project with the options' settings, before any growing."""
    if is_project(options.file):
        from engine.storage.file import open_project

        history = open_project(options.file)
        if len(options.target) == 1 and history.now.others:
            name = history.now.table.named(options.target[0])
            history = history.then(set_targets(history.now, [name]), Change.TARGET)
        work = history.now
        settings, rules = _settings(options, work.table, work.settings, work.schema), _rules(options, work.rules)
        holds_out = settings.test_share or settings.validation_share
        if rules == work.rules and work.settings == (
            settings if holds_out else replace(settings, seed=work.settings.seed)
        ):
            # With no rows held out, a seed only picks the folds.
            return replace(history, now=replace(work, schema=replace(work.schema, settings=settings)))
        work = replace(work, test_table=None) if options.test_share else work
        said = "The options change the project's settings, so its tree was grown again."
        return history.then(_checked(options, revise(work, said, settings=settings, rules=rules)), Change.SETTINGS)
    with part(0, 0.6):
        table = _table(options)
    with part(0.6, 1):
        return History(_checked(options, begin(table, _settings(options, table, Settings()), _rules(options, Rules()))))


def grown(options: Namespace, history: History) -> History:
    history = _grown(options, history)
    for number, name in options.name:
        if (node := _node(number)) >= len(history.now.grown):
            raise InputError(
                f"There is no node {node} to name: the tree's nodes are 0 to {len(history.now.grown) - 1}."
            )
        history = history.then(commands.name_node(history.now, history.now.grown.key(node), name), Change.NAME)
    return history


def _grown(options: Namespace, history: History) -> History:
    """A project keeps the tree that was saved, and a window starts at the root, unless asked."""
    if options.test:
        history = history.then(
            commands.test_on(history.now, companion(options, history.now, options.test)), Change.TEST_FILE
        )
    if options.validation:
        table = companion(options, history.now, options.validation)
        history = history.then(validate_on(history.now, table), Change.VALIDATION_FILE)
    thresholds = {_node(node): value for node, value in options.threshold}
    for node, name in sorted(((_node(node), name) for node, name in options.force), key=lambda pair: pair[0]):
        force = partial(_forced, node=node, name=history.now.table.named(name), threshold=thresholds.pop(node, None))
        history = history.then(history.now.for_each_target(force), Change.FORCE)
    if thresholds:
        raise InputError(f"--threshold {min(thresholds)} needs a --force at the same node.")
    if options.best:
        return history.then(best_size(history.now), Change.BEST_SIZE)
    method = _pruning(options)
    from_table = not is_project(options.file) and bool(options.export or method)
    if options.finish or from_table or (options.force and options.export):
        history = history.then(history.now.for_each_target(commands.finish), Change.FINISH)
    if method:
        history = history.then(history.now.for_each_target(partial(_pruned, method=method)), Change.PRUNE)
    return history


def _checked(options: Namespace, work: Work) -> Work:
    """Refuse what the window would let pass: here a measure or a value was asked for by name."""
    for name, *values in options.order:
        column = work.schema.attribute(name)
        if unknown := [value for value in values if value not in column.labels]:
            raise InputError(f"{quoted(column.name)} has no category {quoted(unknown[0])} to put in order.")
    for each in work.each_target:
        if options.criterion and each.tree and each.tree.measure.name != options.criterion:
            name = quoted(each.schema.target_name)
            if isinstance(each.tree.target, Quantity):
                raise InputError(
                    f"{name} is a quantity: use variance or deviation, or cut it into classes with --target-bins N."
                )
            raise InputError(
                f"{options.criterion} is for a quantity, and {name} holds classes. For numbers, add --numeric."
            )
    return work


def _pruned(work: Work, method: Method) -> Work:
    possible = methods_for(work.grown.target)
    return prune(work, method if method in possible else possible[0])


def _forced(work: Work, node: int, name: str, threshold: str | None) -> Work:
    tree = _grown_up_to(work.grown, node)
    question = _question(work.schema, tree, node, name, threshold)
    return commands.force(work.with_tree(tree, ""), tree.key(node), question)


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


def _settings(options: Namespace, table: Table, base: Settings, known: Schema | None = None) -> Settings:
    categorical = table.names if options.all_categorical else map(table.named, options.categorical)
    numeric = dict.fromkeys(map(table.named, options.numeric), Kind.NUMERIC)
    used = {table.named(name): use for names, use in ((options.use, True), (options.ignore, False)) for name in names}
    conventions = _given(
        base.conventions,
        missing=(*base.conventions.missing, *options.missing),
        decimal_mark={"point": ".", "comma": ","}.get(options.decimal),
        date_order=options.dates,
    )
    targets = tuple(dict.fromkeys(map(table.named, options.target)))
    is_new_choice = targets and not (known and list(targets) == known.target_names)
    settings = _given(
        replace(base, target=targets[0], targets=targets) if is_new_choice else base,
        weight=options.weight and table.named(options.weight),
        kinds={**base.kinds, **dict.fromkeys(categorical, Kind.CATEGORICAL), **numeric},
        used={**base.used, **used},
        orders={**base.orders, **{table.named(name): tuple(values) for name, *values in options.order}},
        conventions=conventions,
        binning=None if options.bins is None else Binning(options.bins, options.equal_count),
        test_share=options.test_share,
        validation_share=options.prune_reduced_error
        and not options.validation
        and (base.validation_share or VALIDATION_SHARE),
        seed=options.seed,
        decimals=options.decimals,
    )
    chooses_form = options.target_edge or options.target_bins is not None or options.numeric or options.criterion
    names = list(targets) or (describe(table, settings, known).target_names if chooses_form or options.weight else [])
    if options.weight and settings.weight in names:
        raise InputError(
            f"{quoted(options.weight)} cannot be both the weight and a target. Name the target with --target."
        )
    forms = {name: form for name in names if (form := _form(options, table, settings, name))}
    return replace(settings, forms={**base.forms, **forms})


def _form(options: Namespace, table: Table, settings: Settings, target: str) -> Form | None:
    """How the options say that a target of numbers is to be predicted, if they do."""
    if options.target_edge:
        schema = describe(table, replace(settings, target=target))
        return bands_at("; ".join(options.target_edge), schema)
    if options.target_bins is not None:
        return Binning(options.target_bins, options.equal_count)
    if target in map(table.named, options.numeric):
        return Predicted.AS_QUANTITY
    if options.criterion is None or isinstance(settings.forms.get(target), Binning):
        return None
    if MEASURES[options.criterion].impurity.for_quantity:
        return Predicted.AS_QUANTITY
    # A measure of classes makes classes of a few numbers, but not of a thousand prices.
    column = interpret(table.column(target), settings.kinds.get(target), settings.conventions).attribute
    return (
        Predicted.AS_CLASSES
        if column.numeric and column.distinct_count <= MOST_NUMERIC_CLASSES and target not in settings.forms
        else None
    )


def _rules(options: Namespace, base: Rules) -> Rules:
    return _given(
        base,
        measure=MEASURES.get(options.criterion),
        categories=Categories.YES_NO if options.yes_no else Categories.TWO_GROUPS if options.groups else None,
        min_leaf=options.min_leaf,
        max_leaves=options.max_leaves,
        best_first=options.best_first,
        max_depth=options.levels,
        min_rows=options.min_rows,
        min_gain=options.min_gain,
        split_at_no_gain=options.split_at_no_gain,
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
    if name in schema.target_names:
        raise InputError(f"Cannot force {quoted(name)}: it is the column to predict.")
    if name == schema.settings.weight:
        raise InputError(f"Cannot force {quoted(name)}: it is the weight.")
    if name not in tree.dataset.index_of:
        raise InputError(f"Cannot force {quoted(name)}: it is set aside. Bring it back with --use.")
    index = tree.dataset.index_of[name]
    attribute = tree.dataset.attributes[index]
    if threshold is None:
        return best_question(tree, node, index)
    if attribute.numeric:
        return Cuts(index, read_typed_list(threshold, attribute, schema), chosen=True)
    if tree.rules.categories != Categories.YES_NO or threshold not in attribute.labels:
        raise InputError(f"{quoted(name)} is categorical: --threshold takes one of its values, with --yes-no.")
    return OneValue(index, attribute.labels.index(threshold), chosen=True)
