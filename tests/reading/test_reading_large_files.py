"""A file that is read in blocks must give just what it gives when it is read in one piece."""

import random

import numpy as np
import pytest

from engine import progress
from engine.data.attribute import Kind
from engine.data.conventions import Conventions
from engine.data.interpret import interpret
from engine.data.schema import describe
from engine.data.settings import Settings
from engine.data.table import Column, ReadOptions, text_cells
from engine.errors import InputError
from engine.reading import delimited, grid
from engine.reading.files import read_table

ROWS, LATE = 2_500, 1_800
HEADER = "weight,count,amount,colour,class"


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "_SMALL_BYTES", 4_000)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 8_000)


def lines():
    pick = random.Random(1)
    colours = ("red", "green", "blue")
    rows = [
        f"{pick.uniform(0, 9):.2f},{pick.randrange(9)},{pick.randrange(10**8)},{pick.choice(colours)},{'ab'[n % 2]}"
        for n in range(ROWS)
    ]
    return [HEADER, *rows]


def text_of(rows, end="\n"):
    return (end.join(rows) + end).encode()


def outcome(data):
    try:
        table = read_table(data)
    except InputError as error:
        return str(error)
    fields = describe(table, Settings()).fields
    columns = {
        f.attribute.name: (f.attribute.kind, f.aside, f.note, [*map(f.attribute.show, f.attribute.values.tolist())])
        for f in fields
    }
    return columns, table.notes, table.lines.tolist()


def both_ways(data, monkeypatch):
    in_blocks = outcome(data)
    monkeypatch.setattr(delimited, "_SMALL_BYTES", len(data) + 1)
    assert in_blocks == outcome(data)
    return in_blocks


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("row", "column", "kind", "shown"),
    [
        ('1.50,1,5,"red, dark",a', "colour", "categorical", "red, dark"),
        ('1.50,1,5,"say ""hi""",a', "colour", "categorical", 'say "hi"'),
        ('1.50,1,5,"two\nlines",a', "colour", "categorical", "two lines"),
        ('1.50,1,5, "pink",a', "colour", "categorical", "pink"),
        ('1.50,1,5,5" wide,a', "colour", "categorical", '5" wide'),
        ("1.50,1,5,NA,a", "colour", "categorical", "NA"),
        ("1.50,1,5,rosé,a", "colour", "categorical", "rosé"),
        ("1.50,1,5", "colour", "categorical", "(missing)"),
        ("1.50,1,5,red,a,,,,,,", "weight", "numeric", "1.5"),
        ("NA,1,5,red,a", "weight", "numeric", "(missing)"),
        ("n/a,1,5,red,a", "weight", "numeric", "(missing)"),
        (" ,1,5,red,a", "weight", "numeric", "(missing)"),
        ('"1,234.5",1,5,red,a', "weight", "numeric", "1234.5"),
        ("07,1,5,red,a", "weight", "numeric", "7"),
        ("heavy,1,5,red,a", "weight", "numeric", "(missing)"),
        ("inf,1,5,red,a", "weight", "numeric", "(missing)"),
        ("1.50,007,5,red,a", "count", "categorical", "007"),
        ("1.50,1,007,red,a", "amount", "categorical", "007"),
        ("1.50,1,0x1F,red,a", "amount", "numeric", "(missing)"),
        ("1.50,1,12345678901234567890,red,a", "amount", "categorical", "12345678901234567890"),
        ("1.50,1,,red,a", "amount", "numeric", "(missing)"),
        ("1.50,1,?,red,a", "amount", "numeric", "(missing)"),
        ("1.50,1,2.5,red,a", "amount", "numeric", "2.5"),
    ],
)
def test_odd_row_late_in_the_file(row, column, kind, shown, end, monkeypatch):
    rows = lines()
    rows[LATE] = row
    found_kind, _, _, values = both_ways(text_of(rows, end), monkeypatch)[0][column]
    assert (found_kind, values[LATE - 1], len(values)) == (kind, shown, ROWS)


@pytest.mark.parametrize("row", ["1.5,1,5,red,dark,a", "1.5,1,5,red,a" + ",x" * 500, '1.5,1,5,"red,a'], ids=len)
def test_broken_row_late_in_the_file_is_named(row, monkeypatch):
    rows = lines()
    rows[LATE] = row
    assert f"ine {LATE + 1} " in both_ways(text_of(rows), monkeypatch)


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: [*rows[:LATE], "", "  ", ",,,,", *rows[LATE:]],
        lambda rows: [*rows[:LATE], HEADER, *rows[LATE:]],
        lambda rows: [line for row in rows for line in (row, "")],
        lambda rows: ["Weights, 2024", "", *rows, "", "Source: the scales", "Total,12,,,"],
        lambda rows: [*rows, "", "Source: the scales", *[",,,,"] * 3_000],
        lambda rows: [row.replace(",", ";").replace(".", ",") for row in rows],
        lambda rows: [row.replace(",", " ") for row in rows],
        lambda rows: [row.replace(",", "   ") for row in rows],
        lambda rows: [row.replace(",", ", ") for row in rows],
        lambda rows: ['"' + row.replace(",", '","') + '"' for row in rows],
    ],
)
def test_same_columns_as_the_clean_file(change, monkeypatch):
    clean = outcome(text_of(lines()))[0]
    assert both_ways(text_of(change(lines())), monkeypatch)[0] == clean


def test_notes_that_straddle_two_blocks(monkeypatch):
    monkeypatch.setattr(grid, "_BLOCK_ROWS", 4)
    table = read_table(text_of(["size,class", "1,a", "2,b", "3,a", "4,b", "5,b", "", "Source: me", "Checked twice"]))
    assert (len(table), table.notes) == (5, ("Left out below the table: lines 8 and 9.",))


def test_header_far_down():
    table = read_table(text_of(["a preamble"] * 400 + lines()), ReadOptions(header=401, separator=","))
    assert (table.names, len(table)) == (HEADER.split(","), ROWS)


def test_code_for_missing_among_bulk_decimals():
    rows = lines()
    rows[LATE] = "-999.0,1,5,red,a"
    settings = Settings(conventions=Conventions(missing=("-999.0",)))
    weight = describe(read_table(text_of(rows)), settings).fields[0].attribute
    assert np.flatnonzero(weight.missing).tolist() == [LATE - 1]


def test_decimals_that_are_categories_keep_their_spelling_in_a_large_file():
    data = text_of(["version,class", *["1.1,a", "1.10,b", "2.5,a"] * 1_000])
    version = describe(read_table(data), Settings(kinds={"version": Kind.CATEGORICAL})).fields[0].attribute
    assert version.labels == ("1.1", "1.10", "2.5")


def test_spellings_are_merged_however_many_values_there_are():
    names = [f"name{n}" for n in range(21_000)]
    data = text_of(["name,class", *(f"{name},a" for name in [*names, "NAME7.", "name7", "Straße", "STRASSE"])])
    name = describe(read_table(data, ReadOptions(header=1)), Settings()).fields[0].attribute
    assert (len(name.labels), [name.show(code) for code in name.values[-4:]]) == (
        21_001,
        ["name7"] * 2 + ["Straße"] * 2,
    )


@pytest.mark.parametrize(
    "cell", ["nan", "NaN", "-nan", "+5", "-0", "1e3", "1_000", "0x10", "-007", "1.", ".5", "#REF!"]
)
@pytest.mark.parametrize("style", ["{}", "{}.25"])
def test_many_numbers_are_read_as_a_few_are(cell, style):
    def read(count):
        column = Column("x", text_cells([*(style.format(n + 2) for n in range(count)), cell]))
        attribute = interpret(column, None, Conventions()).attribute
        return attribute.kind, attribute.show(attribute.values[-1])

    assert read(3_000) == read(300)


def test_two_thousand_columns():
    rows = [[f"c{n}" for n in range(2_000)], *([str(row * n) for n in range(2_000)] for row in range(5))]
    table = read_table(text_of(map(",".join, rows)))
    assert (table.names, table.columns[1_999].text(4)) == (rows[0], "7996")


def test_cancel_part_way():
    class Impatient(progress.Monitor):
        def report(self, share=None):
            self.cancelled = self.done > 0.5
            super().report(share)

    with progress.watched_by(watcher := Impatient()), pytest.raises(progress.Cancelled):
        read_table(text_of(lines()))
    assert 0.5 < watcher.done < 1
