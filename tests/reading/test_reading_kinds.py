"""What a column is taken to be, and the values that it gets."""

import pytest

from engine.data.attribute import Kind
from engine.data.conventions import Conventions
from engine.data.schema import describe
from engine.data.settings import Settings
from engine.reading.files import read_table

MISSING = "(missing)"


def fields_of(text, **settings):
    return describe(read_table(text.encode()), Settings(**settings)).fields


def field_of(cells, separator=";", **settings):
    """`cells` are parted by |."""
    rows = "".join(f'"{cell}"{separator}{"ab"[n % 2]}\n' for n, cell in enumerate(cells.split("|")))
    return fields_of(f"value{separator}class\n{rows}", **settings)[0]


def shown(field):
    return "|".join(map(field.attribute.show, field.attribute.values.tolist()))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1,5|2,25|3", "1.5|2.25|3"),
        ("1,234.5|12|1,000", "1234.5|12|1000"),
        ("1.234,5|12|1.000", "1234.5|12|1000"),
        ("1\u00a0234,5|1'000|3", "1234.5|1000|3"),
        ("1,00,000|2,500|3", "100000|2500|3"),
        ("$1,200|-$5|($7.50)", "1200|-5|-7.5"),
        ("12,50 €|3 €|−4 €", "12.5|3|-4"),
        ("40%|7.5 %|100%", "40|7.5|100"),
        ("1e3|+2|.5| 7 ", "1000|2|0.5|7"),
        ("05|7.5|10", "5|7.5|10"),
        *((f"2|{word}|3", f"2|{MISSING}|3") for word in ("", " ", "?", "NA", "n/a", "NaN", "null", "#N/A", "#DIV/0!")),
    ],
)
def test_numbers(cells, values):
    field = field_of(cells)
    assert (field.attribute.kind, shown(field), field.doubt, field.note) == (Kind.NUMERIC, values, "", "")


@pytest.mark.parametrize(
    "cells",
    [
        "2024-01-31|2024-02-01",
        "2024/1/31|2024/2/1",
        "31/01/2024|01/02/2024",
        "1/31/24|2/1/24",
        "31.01.2024|1.2.2024",
        "31 Jan 2024|1st February 2024",
        "Jan 31, 2024|Thursday, February 1, 2024",
        "31-Jan-24|01-Feb-24",
        "2024-01-31T00:00:00Z|2024/02/01 1:00:00 AM GMT+1",
    ],
)
def test_dates(cells):
    field = field_of(cells)
    assert (field.attribute.kind, shown(field), field.doubt) == (Kind.DATE, "2024-01-31|2024-02-01", "")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("None|NA|TRUE|null", "None|NA|TRUE|null"),
        ("007|12|007", "007|12|007"),
        ("0|1.0|NA", f"0|1|{MISSING}"),
        ("red|?|", f"red|{MISSING}|{MISSING}"),
        ("Yes|yes| YES |Yes|no", "Yes|Yes|Yes|Yes|no"),
        ("very  hot|very\u00a0hot|cold", "very hot|very hot|cold"),
        ("caf\u00e9|cafe\u0301", "café|café"),
        ("AA|Aa|aa", "AA|Aa|aa"),
        ("AaBb|AABB|aabb", "AaBb|AABB|aabb"),
        ("Y|y|Y|N", "Y|Y|Y|N"),
        ("$|$$|$$$", "$|$$|$$$"),
        ("0-10|10-30|>60", "0-10|10-30|>60"),
        ("2024-02-30|2024-02-31", "2024-02-30|2024-02-31"),
    ],
)
def test_categories(cells, values):
    field = field_of(cells)
    assert (field.attribute.kind, shown(field)) == (Kind.CATEGORICAL, values)


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        ("1|2|3|lots|2", '"lots" on line 5 is not a number'),
        ("Yes|Yes|YES", '"YES" is read as "Yes"'),
        ("5%|0.2|10%", 'units differ, as in "5%" and "0.2"'),
        ("$5|€10|$2", 'units differ, as in "$5" and "€10"'),
        ("|".join(f"{n} {'mm' if n else 'cm'}" for n in range(12)), 'letters in cells such as "0 cm"'),
    ],
)
def test_surprises_are_noted(cells, note):
    assert note in field_of(cells).note


@pytest.mark.parametrize(
    ("cells", "cause", "choice", "values"),
    [
        ("01/02/2024|03/04/2024", "day or the month", {"date_order": "day-first"}, "2024-02-01|2024-04-03"),
        ("01/02/2024|03/04/2024", "day or the month", {"date_order": "month-first"}, "2024-01-02|2024-03-04"),
        ("1,234|950", "thousands or for decimals", {"decimal_mark": ","}, "1.234|950"),
        ("1.234|950", "thousands or for decimals", {"decimal_mark": ","}, "1234|950"),
    ],
)
def test_doubt_is_named_until_it_is_settled(cells, cause, choice, values):
    doubtful, settled = field_of(cells), field_of(cells, conventions=Conventions(**choice))
    assert cause in doubtful.aside.sentence
    assert "on line 2" in doubtful.aside.sentence
    assert (settled.aside, shown(settled)) == (None, values)


def test_the_rest_of_the_file_settles_a_doubt():
    fields = fields_of("a;b;c;d;e\n1.234;0,5;01/02/2024;31/01/2024;x\n950;1,5;03/04/2024;01/01/2024;y\n")
    assert (shown(fields[0]), shown(fields[2])) == ("1234|950", "2024-02-01|2024-04-03")
    assert shown(field_of("1,234|950", ",")) == "1234|950"


def test_chosen_kinds_and_missing_values():
    assert shown(field_of("1|lots|3", kinds={"value": Kind.NUMERIC})) == f"1|{MISSING}|3"
    assert field_of("10|2|10", kinds={"value": Kind.CATEGORICAL}).attribute.labels == ("2", "10")
    assert shown(field_of("5|-999.0|-999", conventions=Conventions(missing=("-999",)))) == f"5|{MISSING}|{MISSING}"


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\n0,x,y\n1,x,n\n2,z,y\n",
        "Unnamed: 0,a,b\n5,x,y\n1,x,n\n9,z,y\n",
        '"","a","b"\n"1","x","y"\n"2","x","n"\n"3","z","y"\n',
        '"a" "b"\n"1" "x" "y"\n"2" "x" "n"\n"3" "z" "y"\n',
        "Day,a,b\nD1,x,y\nD2,x,n\nD3,z,y\n",
        "CustomerID,a,b\n507,x,y\n13,x,n\n99,z,y\n",
    ],
)
def test_index_or_identifier_is_set_aside(text):
    fields = fields_of(text)
    assert [bool(field.aside) for field in fields] == [True, False, False]
    assert [(field.attribute.name, shown(field)) for field in fields[1:]] == [("a", "x|x|z"), ("b", "y|n|y")]


def test_index_beside_one_named_column():
    assert [field.attribute.name for field in fields_of(",y\n0,a\n1,b\n2,a\n")] == ["Column 1", "y"]


@pytest.mark.parametrize("text", ["1,a\n2,b\n3,a\n", "Item,Buy\nhat,y\ncap,n\ntie,y\n", "x,y\n1,a\n2,a\n3,b\n4,b\n"])
def test_the_only_attribute_of_a_tiny_table_is_used(text):
    assert fields_of(text)[0].aside is None


@pytest.mark.parametrize(("mark", "first", "doubt"), [("", 950, True), (".", 1.001, False), (",", 1001, False)])
def test_many_numbers_that_can_be_read_in_two_ways(mark, first, doubt):
    cells = "|".join(["950", *(f"{n / 1000:.3f}" for n in range(1001, 3000))])
    field = field_of(cells, conventions=Conventions(decimal_mark=mark))
    assert ('"1.001" on line 3' in field.doubt, field.attribute.values[0 if doubt else 1]) == (doubt, first)


def test_a_key_with_very_many_values_keeps_each_one():
    keys = [f"K{n * 7 % 21_001}" for n in range(21_001)]
    field = field_of("|".join([*keys, "K7 ", "?"]))
    assert (shown(field), len(field.attribute.labels)) == ("|".join([*keys, "K7", MISSING]), len(keys))


@pytest.mark.parametrize("cells", ["2024-01-31 09:30|1969-12-31 23:59:59", "0001-01-01|2024-01-31"])
def test_iso_dates_beside_a_gap(cells):
    assert shown(field_of(f"{cells}|NA")) == f"{cells}|{MISSING}"
