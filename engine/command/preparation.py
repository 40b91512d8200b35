"""Carry out the options that prepare the table, and those that choose a class of interest."""

from argparse import Namespace
from pathlib import Path

from engine.data.subgroup import Filter
from engine.data.table import Table
from engine.errors import InputError
from engine.judge.ranking import cutoff_from_costs
from engine.project.changes import Change
from engine.project.history import History
from engine.project.interest import set_cutoff, set_interest
from engine.project.preparing import grow_on, keeping_range, keeping_values, merge_values, set_filter, split_ticks
from engine.project.work import Work
from engine.reading.companion import read_companion


def prepared(options: Namespace, history: History) -> History:
    if options.replace:
        table = history.now.prepared(companion(options, history.now, options.replace))
        history = history.then(grow_on(history.now, table), Change.NEW_DATA)
    for name in map(history.now.table.named, options.split_ticks):
        as_targets = name in history.now.schema.target_names
        history = history.then(split_ticks(history.now, name, as_targets=as_targets), Change.SPLIT_TICKS)
    for name, new, *values in options.merge:
        merged = merge_values(history.now, history.now.table.named(name), dict.fromkeys(values, new))
        history = history.then(merged, Change.MERGE)
    schema = history.now.schema
    filters: list[Filter] = [keeping_values(schema, schema.table.named(name), kept) for name, *kept in options.where]
    filters += [keeping_range(schema, schema.table.named(name), low, high) for name, low, high in options.between]
    if len({each.column for each in filters}) < len(filters):
        raise InputError("A column can have one filter: give all its values after one --where.")
    for each in filters:
        history = history.then(set_filter(history.now, each.column, each), Change.FILTER)
    return _with_interest(options, history)


def companion(options: Namespace, work: Work, path: Path) -> Table:
    """Another file, with the names of the work's own columns."""
    table = read_companion(path, work.schema)
    return table.with_names(matches_in(options, work, table))


def matches_in(options: Namespace, work: Work, table: Table) -> dict[str, str]:
    ours = {theirs: work.table.named(name) for theirs, name in options.match}
    return {table.named(theirs): name for theirs, name in ours.items() if table.match(theirs) and not table.match(name)}


def _with_interest(options: Namespace, history: History) -> History:
    cutoff = cutoff_from_costs(*options.costs) if options.costs else options.cutoff
    if options.positive is None and cutoff is None:
        return history
    shown, problems = history.now.schema.target_name, []
    for name in history.now.schema.target_names:
        try:
            history = history.showing(name)
            if options.positive is not None:
                history = history.then(set_interest(history.now, options.positive), Change.INTEREST)
            if cutoff is not None:
                history = history.then(
                    set_cutoff(history.now, cutoff, options.costs and tuple(options.costs)), Change.CUTOFF
                )
        except InputError as problem:
            problems.append(problem)
    # Of several targets, only some may have the class.
    if len(problems) == len(history.now.schema.targets):
        raise problems[0]
    return history.showing(shown)
