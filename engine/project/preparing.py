"""Commands that prepare the table: a subgroup, merged values, split ticks, and next month's file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.data.alike import codes_of
from engine.data.attribute import Kind
from engine.data.interpret import interpret
from engine.data.numbers import NUMBER_LIKE
from engine.data.outcome import held_to, outcome_of
from engine.data.prepare import EmptySubgroup
from engine.data.recoding import Merge, Recoding, Ticks, recoded
from engine.data.schema import Schema, describe
from engine.data.settings import Settings
from engine.data.subgroup import Filter, KeptRange, KeptValues, subgroup_text
from engine.data.table import Column, Table, text_cells, unique_names
from engine.data.target import with_interest
from engine.data.ticks import commonest_options, tick_separator
from engine.data.typed import read_typed
from engine.errors import InputError, check_limit, check_table_size
from engine.project.relabelling import relabelled
from engine.project.work import Work, revise, with_test_rows
from engine.wording import MISSING, counted, listed, quoted

MOST_VALUES = 2_000


def values_of(schema: Schema, name: str) -> dict[str, int]:
    """A column's different values, in its order, with the rows of each."""
    attribute = schema.attribute(name)
    if attribute.kind == Kind.DATE:
        raise InputError(f"{quoted(name)} holds dates, which are kept by a range and cannot be merged.")
    check_limit(attribute.distinct_count, MOST_VALUES, f"different values of {quoted(name)} to list")
    if attribute.numeric:
        attribute = interpret(schema.table.column(name), Kind.CATEGORICAL, schema.settings.conventions).attribute
    counts = np.bincount(attribute.values, minlength=len(attribute.labels)).tolist()
    return dict(zip(attribute.labels, counts, strict=False))


def keeping_values(schema: Schema, name: str, kept: Sequence[str]) -> KeptValues:
    """`kept` may include the word for missing."""
    values = tuple(values_of(schema, name))
    known = _as_the_table_spells([value for value in kept if value != MISSING], values, schema, name)
    return KeptValues(name, values, tuple(known), keeps_missing=MISSING in kept)


def keeping_range(schema: Schema, name: str, low: str, high: str) -> KeptRange:
    attribute = schema.attribute(name)
    if not attribute.numeric:
        raise InputError(f"{quoted(name)} holds categories, which have no range.")
    ends = sorted(read_typed(text, attribute, schema) for text in (low, high))
    return KeptRange(name, attribute.kind, attribute.spelling, ends[0], ends[1])


def set_filter(work: Work, name: str, kept: Filter | None) -> Work:
    """A column has one filter at most."""
    others = tuple(each for each in work.settings.filters if each.column != name)
    filters = (*others, kept) if kept else others
    said = f"Keeping only the rows where {subgroup_text(filters)}." if filters else "Keeping all the rows."
    filtered = revise(work, said, settings=replace(work.settings, filters=filters))
    if isinstance(filtered.problem, EmptySubgroup):
        raise filtered.problem
    return filtered


def remove_filters(work: Work) -> Work:
    return revise(work, "Keeping all the rows.", settings=replace(work.settings, filters=()))


def merge_values(work: Work, name: str, new_names: Mapping[str, str]) -> Work:
    """Give some of a column's values new names. An empty name makes a value missing."""
    schema, settings = work.schema, work.settings
    values = tuple(values_of(schema, name))
    tidy_names = [" ".join(new.split()) for new in new_names.values()]
    changes = dict(zip(_as_the_table_spells(list(new_names), values, schema, name), tidy_names, strict=True))
    merge = Merge(name, values, tuple(changes.get(value, value) for value in values))
    if not merge.changes:
        return work

    def renamed(labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (changes.get(label, label) for label in labels))))

    attribute = schema.attribute(name)
    stays_numeric = attribute.numeric and all(re.fullmatch(NUMBER_LIKE, each) for each in renamed(values))
    if not stays_numeric:
        order = values if attribute.numeric else attribute.labels[: attribute.ranked]
        orders = {**settings.orders, name: renamed(order)} if order else settings.orders
        settings = replace(settings, kinds={**settings.kinds, name: Kind.CATEGORICAL}, orders=orders)
    if (interest := settings.interests.get(name)) and interest.label in changes:
        interests = {**settings.interests, name: replace(interest, label=changes[interest.label])}
        settings = replace(settings, interests=interests)
    filters = tuple(_after_merge(each, work, merge) if each.column == name else each for each in settings.filters)
    said = f"Changed {counted(len(merge.changes), 'value')} of {quoted(name)}, which now has {len(renamed(values)):,}."
    return _recoding(work, merge, replace(settings, filters=filters), said)


def split_ticks(work: Work, name: str, *, as_targets: bool) -> Work:
    attribute = work.schema.attribute(name)
    if (separator := tick_separator(attribute)) is None:
        raise InputError(f"The cells of {quoted(name)} do not list options with | ; or a comma between them.")
    if any(isinstance(each, Ticks) and each.column == name for each in work.settings.recodings):
        raise InputError(f"{quoted(name)} has been split already.")
    options = commonest_options(attribute, separator)
    # After a whole question, the options would be cut off in every list and card.
    has_prefix = len(name) <= 24 or all(len(option) < 4 for option in options)
    wanted = [f"{name}: {option}" if has_prefix else option for option in options]
    names = tuple(unique_names([*work.table.names, *wanted])[len(work.table.columns) :])
    settings = replace(work.settings, used={**work.settings.used, name: False})
    if as_targets:
        settings = replace(settings, target=names[0], targets=names)
    elif name in work.schema.target_names:
        raise InputError(f"{quoted(name)} is the target. Choose another, or predict its options.")
    said = f"Made a yes/no column for each of {counted(len(names), 'option')} of {quoted(name)}, and set it aside."
    return _recoding(work, Ticks(name, separator, tuple(options), names), settings, said)


def compare_with(work: Work, table: Table) -> Work:
    """Keep the tree as it is, and try it on a newer table."""
    said = f"Kept the tree. Each segment is now set beside the same segment of {table.name}."
    prepared = work.prepared(table)
    tested = work.for_each_target(
        lambda each: with_test_rows(replace(each, said=said, test_table=prepared, stamp=object()))
    )
    if tested.test_problem:
        raise InputError(tested.test_problem)
    return tested


def grow_on(work: Work, table: Table) -> Work:
    """Grow again on a newer table, which has been `prepared`, with all that the user has chosen."""
    table = table.with_names({own: name for name in work.table.names if (own := table.match(name))})
    for name in indispensable_columns(work):
        table.named(name)
    schema, before = work.schema, outcome_of(work.schema)
    settings = replace(work.settings, target=schema.target_name, targets=tuple(schema.target_names))
    kinds = {name: kind for name, kind in before.kinds.items() if name in table.names}
    used = tuple(name for name in before.used if name in table.names)
    settings = held_to(describe(table, settings), replace(before, kinds=kinds, used=used)).settings
    said = f"Grew again on {table.name}."
    if lacking := [quoted(name) for name in before.used if name not in used]:
        said += f" It lacks {listed(lacking)}."
    if new := [quoted(name) for name in table.names if name not in before.kinds]:
        said += f" New, and set aside: {listed(new)}."
    test_table = None if work.test_table and work.test_table.name == table.name else work.test_table
    grown = revise(replace(work, test_table=test_table), said, table, settings)
    if grown.problem:
        raise grown.problem
    if (target := with_interest(work.grown.target)) and not with_interest(grown.grown.target):
        label = quoted(target.show(target.positive))
        grown = replace(grown, said=f"{grown.said} It has no class {label}: choose the class of interest again.")
    return _telling_of_lost_names(grown, len(work.node_names))


def indispensable_columns(work: Work) -> list[str]:
    """Without these, another table would answer another question."""
    weight = [] if work.schema.weight is None else [work.table.names[work.schema.weight]]
    return [*work.schema.target_names, *weight, *(each.column for each in work.schema.filters)]


def _as_the_table_spells(texts: Sequence[str], values: tuple[str, ...], schema: Schema, name: str) -> list[str]:
    if not texts:
        return []
    codes = codes_of(values, texts, schema.settings.conventions)
    for text, code in zip(texts, codes, strict=True):
        if code >= len(values):
            raise InputError(
                f"{quoted(name)} has no value {quoted(text)}. It has {listed([*map(quoted, values)], 12)}."
            )
    return [values[code] for code in codes]


def _after_merge(kept: Filter, work: Work, merge: Merge) -> Filter:
    """A filter that keeps the same rows under their new names."""
    passes = kept.passes(Column(merge.column, text_cells([*merge.values, None])), work.settings.conventions).tolist()
    names = [*merge.names, ""]
    if isinstance(kept, KeptRange):
        still_passes = kept.passes(Column(merge.column, text_cells(names)), work.settings.conventions).tolist()
        if all(before == after or not name for name, before, after in zip(names, passes, still_passes, strict=True)):
            return kept
    inside = {name for name, is_kept in zip(names, passes, strict=True) if is_kept}
    outside = {name for name, is_kept in zip(names, passes, strict=True) if not is_kept}
    if (inside & outside) - {""}:
        raise InputError(f"That would mix rows that you keep ({kept}) with others. Change the filter first.")
    values = tuple(dict.fromkeys(filter(None, names)))
    return KeptValues(merge.column, values, tuple(name for name in values if name in inside), "" not in outside)


def _recoding(work: Work, recoding: Recoding, settings: Settings, said: str) -> Work:
    def applied(table: Table) -> Table:
        return recoded(table, [recoding], settings.conventions)

    table = applied(work.table)
    check_table_size(len(table), len(table.columns))
    work = replace(
        work,
        test_table=work.test_table and applied(work.test_table),
        validation_table=work.validation_table and applied(work.validation_table),
    )
    settings, named = replace(settings, recodings=(*settings.recodings, recoding)), len(work.node_names)
    if isinstance(recoding, Merge):
        new = describe(table, settings, work.schema).attribute(recoding.column)
        work = work.for_each_target(lambda each: relabelled(each, new, recoding.changes))
    return _telling_of_lost_names(revise(work, said, table, settings), named)


def _telling_of_lost_names(work: Work, named_before: int) -> Work:
    lost = named_before - len(work.node_names)
    return (
        replace(work, said=f"{work.said} It has no place for {counted(lost, 'name')} of yours.") if lost > 0 else work
    )
