"""The exports that are tables, as CSV or Excel: the segments, one segment's rows, and a scored file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from engine.data.alike import conventions_of
from engine.data.attribute import Kind
from engine.data.recoding import marked_as_recoded
from engine.data.subgroup import in_subgroup
from engine.data.table import Column, Table
from engine.export.as_csv import as_csv
from engine.export.as_excel import as_excel, with_numbers
from engine.export.segment_table import headings, segment_columns
from engine.id3.partition import rows_at
from engine.judge.examples import to_predict
from engine.judge.order import Order
from engine.judge.predict import asked_attributes
from engine.judge.scoring import score_table
from engine.project.history import History
from engine.project.work import Work
from engine.storage.writing import write_file


def export_segments(path: Path, history: History, order: Order = Order()) -> None:
    """Several targets follow one another."""
    from engine.judge.segments import segments_of

    works = history.now.each_target
    tables, percentages = [], set[str]()
    for work in works:
        segments = segments_of(work.grown, work.trial, work.node_names).sorted_by(order)
        percentages |= {heading.title for heading in headings(segments) if heading.is_share}
        table = pa.table({column.name: column.cells for column in segment_columns(segments)})
        target = pa.array([work.schema.target_name] * len(table))
        tables.append(table.add_column(0, "target", target) if len(works) > 1 else table)
    joined = pa.concat_tables(tables, promote_options="default")
    columns = [Column(name, joined[name]) for name in joined.column_names]
    write_file(path, as_excel(columns, percentages) if _is_excel(path) else as_csv(columns), history.sources)


def export_rows(path: Path, history: History, node: int, *, of_test_file: bool = False) -> int:
    """Every row of a table's subgroup that the tree sends to a node, held out or not. Returns how many."""
    work = history.now
    table, dataset, conventions = work.table, work.grown.dataset, work.settings.conventions
    if of_test_file and work.test_table is not None:
        table = work.test_table
        dataset = replace(
            dataset, attributes=to_predict(table, dataset, conventions, asked_attributes(work.grown)).attributes
        )
    rows = rows_at(
        replace(work.grown, dataset=dataset), node, np.flatnonzero(in_subgroup(table, dataset.filters, conventions))
    )
    columns = marked_as_recoded(table, work.settings.recodings).columns
    write_file(
        path,
        _contents(path, work, [replace(each, cells=each.cells.take(rows)) for each in columns], []),
        history.sources,
    )
    return len(rows)


def export_predictions(path: Path, history: History, table: Table, matches: Mapping[str, str]) -> list[str]:
    """Write a file again, with the predictions beside its rows. `matches` gives our names for some of its columns."""
    work = history.now
    trees = [each.grown for each in work.each_target]
    scored = score_table(trees, work.settings.conventions, work.prepared(table.with_names(matches)))
    write_file(path, _contents(path, work, table.columns, scored.added), [*history.sources, table])
    return [*(f"{table.name}: {note}" for note in table.notes), *scored.sentences]


def _is_excel(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _contents(path: Path, work: Work, own: Sequence[Column], added: Sequence[Column]) -> bytes:
    if not _is_excel(path):
        return as_csv([*own, *added])

    def typed(column: Column) -> Column:
        conventions = work.settings.conventions
        if not work.table.match(column.name):
            return with_numbers(column, conventions)
        model = work.schema.attribute(column.name)
        is_words = model.kind != Kind.NUMERIC and not set(model.labels) <= {"0", "1"}
        return column if is_words and column.is_text else with_numbers(column, conventions_of(model, conventions))

    return as_excel([*map(typed, own), *added])
