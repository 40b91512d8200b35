"""Cells, targets and columns as real files have them."""

import runpy
from random import Random

import pytest

from engine.data.attribute import Kind
from engine.data.conventions import Conventions
from engine.data.schema import describe
from engine.data.settings import Settings
from engine.data.table import ReadOptions
from engine.data.weights import looks_like_weights
from engine.judge.scoring import score_table
from engine.project import commands
from engine.project.work import begin
from engine.reading.files import read_table
from engine.reading.tabulate import DOUBTFUL_HEADER
from engine.resources import SAMPLES
from engine.wording import MISSING
from tests.helpers import exported_function, table_of, write_csv


def schema_of(rows, separator=";", **settings):
    text = "".join(separator.join(map(str, row)) + "\n" for row in rows)
    return describe(read_table(text.encode(), ReadOptions(header=1)), Settings(**settings))


def rows_of(cells):
    return [["value", "class"], *([cell, f"k{place}"] for place, cell in enumerate(cells.split("|")))]


READINGS = [
    ("950 €|1.200 €|12.500 €", "950|1200|12500"),
    ("€ 1.200|€ 2.500", "1200|2500"),
    ("40 hp|0|44.5 hp|-|103hp", f"40|0|44.5|{MISSING}|103"),
    ("1 year|2 years|10 Years", "1|2|10"),
    ("21,5 °C|-3 °C|8 °C", "21.5|-3|8"),
    ("80 m²|1 200 m²|95 m²", "80|1200|95"),
    ("1.5|.|2|--", f"1.5|{MISSING}|2|{MISSING}"),
    ("1.5|Inf|2|3|-inf", f"1.5|{MISSING}|2|3|{MISSING}"),
    ("15/03/55|16/03/99|17/03/05", "1955-03-15|1999-03-16|2005-03-17"),
    ("20141013T000000|20150225T000000", "2014-10-13|2015-02-25"),
    ("Dec-11|Jan-99|March 2020", "2011-12-01|1999-01-01|2020-03-01"),
    ("Jan-31|Feb-29|Mar-5", "31 Jan|29 Feb|5 Mar"),
    ("13OCT2014|01JAN2015", "2014-10-13|2015-01-01"),
    ("6:05|17:22:30|1:15 PM|12:00 am", "06:05|17:22:30|13:15|00:00"),
    ("36:15:00|0:45:00|120:00:00", "36:15|00:45|120:00"),
    (
        "2024-01-01 10:00 EST|2024-01-01 10:00 PST|2024-01-01 10:00 GMT+1",
        "2024-01-01 15:00|2024-01-01 18:00|2024-01-01 09:00",
    ),
    ("9999-12-31 23:30-05:00|2024-01-01 10:00Z", "10000-01-01 04:30|2024-01-01 10:00"),
    ("Hayır|HAYIR|Hayır|İyi|iyi|iyi", "Hayır|Hayır|Hayır|iyi|iyi|iyi"),
]


@pytest.mark.parametrize(("cells", "values"), READINGS)
def test_readings_in_the_app_and_in_its_exported_function(cells, values, tmp_path):
    rows = rows_of(cells)
    schema = schema_of(rows, target="class", used={"value": True})
    attribute = schema.attribute("value")
    assert "|".join(map(attribute.show, attribute.values.tolist())) == values
    work = commands.finish(begin(schema.table, schema.settings))
    wanted = [work.tree.dataset.classes[code] for code in work.training_trial.answers.predicted]
    assert score_table([work.tree], Conventions(), table_of(rows)).added[0].cells.to_pylist() == wanted
    predict = exported_function(work, tmp_path)
    assert [predict({"value": row[0]}) for row in rows[1:]] == wanted


@pytest.mark.parametrize(
    "cells",
    [
        "10k|950|20k|30k",
        "5 kg|7 lb|9 kg",
        "4th|5th|6th",
        "20s|30s|40s",
        "3G|4G|5G",
        "+|-|+",
        "1|2|many|3",
        "2024-01-01 10:00 IST|2024-01-01 10:00 UTC",
    ],
)
def test_what_only_looks_like_numbers_stays_words(cells):
    assert not schema_of(rows_of(cells)).attribute("value").numeric


def test_one_word_among_hundreds_of_numbers_is_missing_and_noted():
    field = schema_of(rows_of("|".join([*map(str, range(5, 300)), "unknown"]))).fields[0]
    assert (field.attribute.numeric, field.attribute.missing_count, '"unknown"' in field.note) == (True, 1, True)


@pytest.mark.parametrize(
    ("name", "cell", "why"),
    [
        ("ref", lambda n: f"R{n}", "an identifier"),
        ("site", lambda n: "UK", "the same in every row"),
        ("extra", lambda n: "", "empty"),
        ("Comments", lambda n: "" if n % 4 else ["ok", "thanks"][n % 8 // 4], "mostly empty"),
        ("Other", lambda n: "none" if n % 4 else f"text {n}", "free text"),
        ("Submitted at", lambda n: f"2024-01-01 10:{n // 2:02}:{n % 60:02}", "a timestamp"),
    ],
)
def test_the_target_is_the_last_column_that_could_be_one(name, cell, why):
    schema = schema_of([["x", "won", name], *([n % 7, ["yes", "no"][n % 2], cell(n)] for n in range(120))])
    assert (schema.target_name, schema.passed_over) == ("won", f'"{name}" is {why}')


def test_names_are_set_aside_and_countries_are_not():
    random = Random(1)
    rows = [
        [f"Person {random.randrange(200)}", f"Land {int(random.paretovariate(0.6)) % 45}", random.choice("ab")]
        for _ in range(1_500)
    ]
    assert [field.attribute.name for field in schema_of([["Name", "Country", "class"], *rows]).used] == ["Country"]


def test_a_first_row_that_could_be_data_is_said_to_be_so():
    random, unsaid = Random(5), 0
    words = [["red", "green", "blue", "grey"], ["big", "small", "tiny"], ["cat", "dog", "hen", "owl"]]
    for _ in range(300):
        rows = [[*map(random.choice, words)] for _ in range(random.randint(3, 9))]
        table = read_table("".join(",".join(row) + "\n" for row in rows).encode())
        unsaid += len(table) < len(rows) and DOUBTFUL_HEADER not in table.notes
    assert unsaid == 0
    assert not any(sample.table().notes for sample in SAMPLES.values())


def test_a_customer_export_with_unknown_ages():
    rows = [[1000 + n, f"{60 + n % 9} kg", "unknown" if n % 8 == 0 else 18 + n % 50, "ab"[n % 2]] for n in range(200)]
    schema = schema_of([["Cust No", "Weight", "Age", "Renewed"], *rows])
    weight, age = (field.attribute for field in schema.used)
    assert (age.name, age.kind, age.missing_count) == ("Age", Kind.NUMERIC, 25)
    assert not looks_like_weights(weight)


def first_attribute(cells):
    return schema_of([["a", "class"], *([cell, "yn"[n % 2]] for n, cell in enumerate(cells * 2))]).fields[0].attribute


@pytest.mark.parametrize(
    ("cells", "first", "last"),
    [
        ([f"15/03/{year}" for year in range(28, 37)], "2028-03-15", "2036-03-15"),
        ([f"15/03/{year}" for year in range(25, 96)], "1925-03-15", "1995-03-15"),
        (
            [f"{month}-{year}" for year in (28, 29, 30) for month in ("Jan", "Apr", "Jul", "Oct")],
            "2028-01-01",
            "2030-10-01",
        ),
        ([f"{month}-{day}" for month in ("Mar", "Apr") for day in ("01", "08", "15")], "2000-03-01", "2000-04-15"),
    ],
)
def test_short_dates_keep_the_order_of_their_column(cells, first, last):
    days = first_attribute(cells).values[: len(cells)].astype("datetime64[s]").astype("datetime64[D]")
    assert (str(days[0]), str(days[-1]), sorted(days) == list(days)) == (first, last, True)


@pytest.mark.parametrize(
    "cells", [["2XL", "3XL", "4XL"], ["480p", "720p", "1080p"], ["sinir", "sınır"], ["19:45", "58:10", "1:02:15"]]
)
def test_these_stay_as_written(cells):
    assert sorted(first_attribute(cells).labels) == sorted(cells)


def test_a_new_date_takes_the_century_of_its_column(cli, tmp_path):
    rows = [["expires", "class"], *([f"15/03/{year}", "ab"[year > 33]] for year in range(28, 37))]
    new = write_csv(tmp_path / "new.csv", [["expires"], ["15/03/35"]])
    exports = "--export", tmp_path / "out.csv", "--export", tmp_path / "model.py"
    assert cli(write_csv(tmp_path / "t.csv", rows), "--predict", new, *exports)[0] == 0
    assert "15/03/35,b" in (tmp_path / "out.csv").read_text("utf-8")
    assert runpy.run_path(tmp_path / "model.py")["predict"]({"expires": "15/03/35"}) == "b"


def test_columns_beyond_a_spacer_may_be_unfilled_at_the_end():
    rows = [
        f"{20 + n},{'mf'[n % 2]},{'yn'[n % 3 > 0]},," + (f"{100 + n},{'ab'[n % 2]}" if n < 15 else ",")
        for n in range(20)
    ]
    assert read_table("\n".join(["age,sex,smoker,,bp,outcome", *rows]).encode()).names[-1] == "outcome"
