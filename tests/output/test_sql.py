"""The exported query, run on SQLite, against the app's own predictions."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from engine.data.bins import Binning
from engine.export.as_sql import as_sql
from engine.export.sql_cells import sql_name
from engine.id3.rules import Categories
from engine.judge.scoring import score_table
from engine.project import commands
from engine.project.preparing import merge_values, split_ticks
from engine.project.work import begin
from engine.reading.files import read_table
from tests.helpers import cells_of, exported_function, finished, shared, table_for, table_of, work_on


def run(work, rows, *, typed=False):
    """With the cells as text, or as numbers and NULLs where a loader would make them so."""

    def stored(cell):
        return (float(cell) if re.fullmatch(r"-?[\d.]+", cell) else cell or None) if typed else cell

    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE data ({', '.join(map(sql_name, rows[0]))})")
        database.executemany(
            f"INSERT INTO data VALUES ({', '.join('?' * len(rows[0]))})", [[*map(stored, row)] for row in rows[1:]]
        )
        found = database.execute(as_sql([work.tree], work.schema)).fetchall()
    return [(row[len(rows[0])], row[-1]) for row in found]


def own(work, rows):
    added = score_table([work.tree], work.settings.conventions, work.prepared(table_of(rows))).added
    return list(zip(added[0].cells.to_pylist(), added[2].cells.to_pylist(), strict=True))


@pytest.mark.parametrize("seed", range(40))
def test_the_query_sends_every_row_where_the_app_does(seed):
    random = Random(seed)
    rows, settings = table_for("variance" if seed % 5 == 0 else "gain", random)
    settings = replace(settings, binning=Binning(4) if seed % 7 == 0 else None)
    work = finished(rows, settings, categories=random.choice(list(Categories)), join_missing=seed % 2 == 0)
    is_numeric = [field.attribute.numeric for field in work.schema.fields]

    def odd(place):
        return random.choice(["", "?", " ", "NA", "-40", "1e3"] if is_numeric[place] else ["", "?", "new", " v1 "])

    mixed = [
        [odd(place) if random.random() < 0.2 else random.choice(rows[1:])[place] for place in range(len(rows[0]))]
        for _ in range(150)
    ]
    for typed in (False, True):
        assert run(work, [*rows, *mixed], typed=typed) == own(work, [*rows, *mixed])


@pytest.mark.parametrize(
    "name", ["Telco-Customer-Churn.csv", "stroke.csv", "titanic-train.csv", "steak-risk-survey.csv"]
)
def test_real_tables(name):
    work = commands.finish(begin(read_table(shared(f"real/{name}"))))
    rows = [work.table.names, *cells_of(work.table)[:600]]
    assert run(work, rows) == run(work, rows, typed=True) == own(work, rows)


def test_names_and_values_stay_text():
    names = ['a"; DROP TABLE data; --', "it's\n-- */", "select"]
    cells = ["'); DROP TABLE data; --", '"', "50%_", "\\'", "Ünï", "ÜNÏ"]
    rows = [names, *([a, b, f"{a[:2]}'{b[:1]}"] for a in cells for b in cells)]
    work = finished(rows)
    assert run(work, rows) == own(work, rows)


@pytest.mark.parametrize(
    "cells",
    [
        ["$1,200.50", "$950", "(30)", "", "$12,000"],
        ["1.200,5", "950,25", "3", "?", "12.000"],
        ["40%", "5.5%", "n/a", "100%"],
        ["2024-01-31", "2023-05-01", "", "2024-02-01"],
        ["2024-01-31 10:00", "2024-01-31 10:01", "2024-01-31", "2024-01-31T23:00:05"],
        ["01", "02", "10", ""],
        ["Yes", "YES", "no", "No.", "maybe"],
    ],
)
def test_cells_as_people_write_them(cells):
    rows = [["x", "class"], *([cell, f"k{place}"] for place, cell in enumerate(cells))]
    work = finished(rows)
    assert work.tree.leaf_count > 2 and run(work, rows) == own(work, rows)
    assert work.tree.dataset.attributes[0].numeric or run(work, rows, typed=True) == own(work, rows)


def test_a_date_that_sql_cannot_read_gets_no_answer():
    rows = [["x", "class"], ["31/01/2024", "a"], ["01/02/2024", "b"]]
    assert run(finished(rows), [*rows, ["2024-02-01", ""]]) == [(None, None), (None, None), ("b", 2)]


def test_merged_values_and_split_ticks_are_read_from_the_raw_columns(tmp_path):
    random = Random(4)
    rows = [["likes", "score", "class"]]
    for _ in range(200):
        rows.append(
            [
                "; ".join(random.sample(["tea", "it's", "teapot", "100%"], random.randint(0, 3))),
                random.choice(["-1", *"12345"]),
                random.choice("ab"),
            ]
        )
    work = split_ticks(work_on(rows), "likes", as_targets=False)
    work = merge_values(merge_values(work, "score", {"-1": ""}), "score", {"4": "Top", "5": "Top"})
    work = commands.finish(work)
    assert run(work, rows) == run(work, rows, typed=True) == own(work, rows)
    predict = exported_function(work, tmp_path)
    assert [predict(dict(zip(rows[0], row, strict=True))) for row in rows[1:]] == [pair[0] for pair in own(work, rows)]
