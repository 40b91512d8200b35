"""Statistical files, archives, and the odd corners of workbooks, JSON, HTML, ARFF and Orange."""

import bz2
import gzip
import io
import json
import lzma
import re
import zipfile
from datetime import timedelta
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from engine.data.conventions import Conventions
from engine.data.schema import describe
from engine.data.settings import Settings
from engine.errors import InputError
from engine.reading.files import read_table
from engine.reading.regular_json import regular_columns
from engine.wording import MISSING
from tests.helpers import cells_of, write_csv

CSV = b"soil,grows\n" + b"clay,yes\nsand,no\n" * 3
POTS = [["soil", "light", "grows"], *[["clay", "sun", "yes"], ["sand", "shade", "no"]] * 5]


@pytest.fixture
def read(tmp_path):
    def from_bytes(data):
        (tmp_path / "table").write_bytes(data.encode() if isinstance(data, str) else data)
        return read_table(tmp_path / "table")

    return from_bytes


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def workbook(cells=(), **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for place, value in dict(cells).items():
        sheet[place] = value
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: zipped({"README.txt": "hi", "d/t.csv": data, "__MACOSX/d/._t.csv": "x"}),
    ],
)
def test_a_packed_table_is_that_table(pack, read):
    assert cells_of(read(pack(CSV))) == cells_of(read(CSV))
    assert cells_of(read(pack(workbook(Data=POTS)))) == POTS[1:]


def test_archives_that_are_not_one_table(read):
    with pytest.raises(InputError, match=r'"train.csv" and "test.csv"'):
        read(zipped({"train.csv": CSV, "test.csv": CSV}))
    with pytest.raises(InputError, match="a Word document"):
        read(zipped({"word/document.xml": "<x/>"}))
    with pytest.raises(InputError, match="unpacks to more than 100,000,000 bytes"):
        read(bz2.compress(bytes(10_000_000)) * 500)


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_labels_order_and_declared_missing_values(kind, tmp_path):
    frame = pd.DataFrame(
        {"q1": [3, 1, 2, 9.0], "age": [20.5, 31, 99, 40], "when": pd.to_datetime(["2024-01-31"] * 4), "y": [0, 1, 1, 0]}
    )
    labels = {"q1": {1: "Nie", 2: "Manchmal", 3: "Immer"}, "age": {99: "99 or more"}, "y": {0: "stays", 1: "leaves"}}
    common = {"column_labels": {"q1": "How often?"}, "variable_value_labels": labels}
    if kind == "sav":
        pyreadstat.write_sav(
            frame, tmp_path / "t", missing_ranges={"q1": [9]}, variable_measure={"q1": "ordinal"}, **common
        )
    else:
        pyreadstat.write_dta(
            frame.assign(q1=[3, 1, 2, "a"]), tmp_path / "t", missing_user_values={"q1": ["a"]}, **common
        )
    schema = describe(read_table(tmp_path / "t"), Settings())
    often = schema.attribute("q1")
    assert (often.name, often.labels, often.missing_count) == ("q1: How often?", ("Nie", "Manchmal", "Immer"), 1)
    assert often.ranked == (3 if kind == "sav" else 0)
    assert [schema.attribute(name).kind for name in ("age", "when", "y")] == ["numeric", "date", "categorical"]


def test_sas_transport(tmp_path):
    pyreadstat.write_xport(
        pd.DataFrame({"x": [1.5, np.nan], "y": ["a", "b"]}), tmp_path / "t", column_labels=["Dose", None]
    )
    table = read_table(tmp_path / "t")
    assert (table.names, cells_of(table)) == (["x: Dose", "y"], [["1.5", "a"], ["", "b"]])


@pytest.mark.parametrize("place", ["XFD1048576", "C1000000", "XFD3"])
def test_a_far_cell_costs_nothing_and_is_noted(place, read):
    table = read(workbook({place: "oops, a stray"}, Data=POTS))
    assert cells_of(table) == POTS[1:] and any("Left out" in note for note in table.notes)


def test_a_key_on_either_side_a_codebook_and_durations(read):
    key = {f"A{row}": f"key {row}" for row in range(1, 4)} | {f"G{row}": row for row in range(2, 15)}
    assert cells_of(read(workbook(key, Data=[[None, None, *row] for row in POTS]))) == POTS[1:]
    codebook = [["Variable", "Meaning", "Type"], *([name, f"About {name}", "text"] for name in POTS[0])]
    assert cells_of(read(workbook(Sheet1=codebook, Sheet2=POTS))) == POTS[1:]
    assert read(workbook(May=POTS, June=POTS)).options.sheet == "May"
    times = [["took", "y"], [timedelta(hours=36, minutes=15), "a"], [timedelta(minutes=5), "b"]]
    assert describe(read(workbook(Data=times)), Settings()).attribute("took").values.tolist() == [130_500, 300]


def test_a_column_past_a_spacer_is_kept(read):
    assert read(workbook(Data=[[*row[:2], None, row[2]] for row in POTS])).names == POTS[0]


def test_quotes_tell_what_is_missing_and_are_not_values(read):
    assert cells_of(read('"a","n"\n"NA",1\nNA,3\n"x,NA,y",2\n')) == [["NA", "1"], ["", "3"], ["x,NA,y", "2"]]
    assert cells_of(read('"a","n"\nNA,1\nEU,2\n'))[0] == ["NA", "1"]
    assert cells_of(read("name,n\n'a, b',1\n'it''s 5\"',2\nplain,3\n")) == [
        ["a, b", "1"],
        ["it's 5\"", "2"],
        ["plain", "3"],
    ]
    assert cells_of(read("name,n\n'tis,1\n'90s,2\n"))[0] == ["'tis", "1"]


def test_json_keeps_every_field_in_its_place(read):
    table = read('{"few": [{"k": 1}], "rows": [{"a": 1, "a": 2, "y": "\\ud800"}, {"a": 3, "b": {"c": 4}, "y": "n"}]}')
    assert (table.names, cells_of(table)) == (
        ["a", "a (2)", "b.c", "y"],
        [["1", "2", "", "\ufffd"], ["3", "", "4", "n"]],
    )
    assert '"few"' in table.notes[0]


@pytest.mark.parametrize(
    "record", [lambda n: {f"k{n}": 1}, lambda n: {"a": {f"k{n}": 1}}, lambda n: {f"k{n % 5_000}": 1}]
)
def test_json_whose_records_share_no_keys_is_refused(record, read):
    with pytest.raises(InputError, match="columns"):
        read(json.dumps([record(n) for n in range(30_000)]))


@pytest.mark.parametrize(
    "odd", [{}, {"word": "a}, {b"}, {"n": "many"}, {"n": 10**17 + 1}, {"extra": 1}, {"in": {"x": [1]}}]
)
def test_large_json_is_read_as_small_json_is(odd, read, monkeypatch):
    records = [
        {"n": n, "in": {"x": n / 8 + 0.01}, "word": f"2024-01-{n % 9 + 1:02}", "ok": n % 3 == 0 or None}
        for n in range(6_000)
    ]
    records[5_000] |= odd
    for text in (json.dumps(records), json.dumps({"rows": records}, indent=1), "\n".join(map(json.dumps, records))):
        assert (regular_columns(text.encode()) is not None) or odd
        fast = read(text)
        with monkeypatch.context() as patched:
            patched.setattr("engine.reading.records.regular_columns", lambda _: None)
            slow = read(text)
        assert (fast.names, [each.as_text().to_pylist() for each in fast.columns]) == (
            slow.names,
            [each.cells.to_pylist() for each in slow.columns],
        )


@pytest.mark.parametrize("odd", ["1,'a b',x", "", "% remark", "2, 'a, b', x", "{0 3}", "4 b x", '5,"it\'s",x'])
def test_large_arff_is_read_as_small_arff_is(odd, read):
    def cells(count):
        rows = ["7,'c d',y"] * count
        return cells_of(
            read(
                "\n".join(
                    [
                        "@relation r",
                        "@attribute n real",
                        "@attribute s string",
                        "@attribute c {x,y}",
                        "@data",
                        *rows,
                        odd,
                        *rows,
                        "%",
                    ]
                )
            )
        )[count:-count]

    assert cells(3_000) == cells(2)


def test_arff_follows_its_date_pattern_and_its_listing(read):
    head = "@relation r\n@attribute d date yy-MM-dd\n@attribute c {z,a}\n@attribute y {p,q}\n@data\n"
    schema = describe(read(head + "03-04-05,a,p\n55-01-02,z,q\n?,z,q\n"), Settings())
    dates, letters = schema.attribute("d"), schema.attribute("c")
    assert [*map(dates.show, dates.values)] == ["2003-04-05", "1955-01-02", MISSING]
    assert (letters.labels, letters.ranked) == (("z", "a"), 0)


def test_arff_keeps_a_run_of_two_digit_years_in_one_century(read):
    years = range(Conventions().latest_year - 4, Conventions().latest_year + 5)
    rows = "".join(f"{year % 100:02}-04-05,{'pq'[year % 2]}\n" for year in years)
    table = read("@relation r\n@attribute d date yy-MM-dd\n@attribute y {p,q}\n@data\n" + rows)
    dates = describe(table, Settings()).attribute("d")
    assert [*map(dates.show, dates.values)] == [f"{year}-04-05" for year in years]


def test_orange_marks_of_missing_values(read):
    table = read("a\tn\ty\nd\tc\tp\\ 1 q\n\t\tclass\nx\t~\tp 1\nNA\t2\tq\n.\t3\tq\n")
    assert cells_of(table) == [["x", "", "p 1"], ["", "2", "q"], ["", "3", "q"]]


def test_odd_characters_and_long_values_break_no_export(cli, tmp_path):
    rows = [["x", "class"], *[["a\uffff", "y"], ["b" * 20_000, "n"]] * 2]
    cli(write_csv(tmp_path / "t.csv", rows), "--export", tmp_path / "t.svg", "--export", tmp_path / "t.dot")
    assert "a" in "".join(ElementTree.parse(tmp_path / "t.svg").getroot().itertext())
    assert max(map(len, re.findall(r'"[^"]*"', (tmp_path / "t.dot").read_text("utf-8")))) < 16_384
