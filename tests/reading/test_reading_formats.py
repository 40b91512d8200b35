"""One table in every format, and the files that must be refused."""

import gzip
import io
import json
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pytest

import main
from engine import errors
from engine.data.schema import describe
from engine.data.settings import Settings
from engine.data.table import ReadOptions
from engine.errors import InputError
from engine.reading import files
from engine.reading.delimited import SEPARATORS
from engine.reading.files import read_table

NAMES = ["patrons", "code", "price", "seen", "wait"]
ROWS = [
    ["None", "007", 1.5, date(2024, 1, 31), "Yes"],
    ["NA", "012", None, date(2024, 2, 1), "yes"],
    ["Café", "007", 1200, date(2023, 12, 25), "No"],
    ["None", "012", -3, date(2024, 2, 1), "Yes"],
]
TEXTS = [["?" if cell is None else str(cell) for cell in row] for row in (NAMES, *ROWS)]
EXPECTED = {
    "patrons": ("categorical", ["None", "NA", "Café", "None"]),
    "code": ("categorical", ["007", "012", "007", "012"]),
    "price": ("numeric", ["1.5", "(missing)", "1200", "-3"]),
    "seen": ("date", ["2024-01-31", "2024-02-01", "2023-12-25", "2024-02-01"]),
    "wait": ("categorical", ["Yes", "Yes", "No", "Yes"]),
}
FRAME = pd.DataFrame(ROWS, columns=NAMES)


@pytest.fixture
def saved(tmp_path):
    def save(data):
        # The suffix must not matter.
        (path := tmp_path / "table.dat").write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    return save


def understood(source, **options):
    attributes = [field.attribute for field in describe(read_table(source, ReadOptions(**options)), Settings()).fields]
    return {a.name: (a.kind, [*map(a.show, a.values.tolist())]) for a in attributes}


def delimited(separator=","):
    return "".join(separator.join(row) + "\n" for row in TEXTS)


def xlsx(merged=(), **sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in (sheets or {"Data": [NAMES, *ROWS]}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for span in merged:
            sheet.merge_cells(span)
    book.save(out)
    return out.getvalue()


def ods(empty_cell=""):
    def cell(value):
        kind, holder = ("date", "date-value") if isinstance(value, date) else ("float", "value")
        typed = 'office:value-type="string"' if isinstance(value, str) else f'office:value-type="{kind}"'
        held = "" if isinstance(value, str) else f'office:{holder}="{value}"'
        full = f"<table:table-cell {typed} {held}><text:p>{value}</text:p></table:table-cell>"
        return f"<table:table-cell {empty_cell}/>" if value is None else full

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in (NAMES, *ROWS))
    sheet = f'<office:spreadsheet><table:table table:name="Data">{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:document-content>{sheet}</office:document-content>")
    return out.getvalue()


def html(before=""):
    rows = "".join("<tr>" + "".join(f"<td><b>{cell}</b></td>" for cell in row) + "</tr>\n" for row in TEXTS)
    return f"{before}<table>{rows}</table>"


FORMATS = {
    **{name: delimited(separator) for separator, name in SEPARATORS.items()},
    **{name: delimited().encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")},
    "xlsx": xlsx(),
    "xlsx offset": xlsx(
        Data=[[], [None, "Guests"], [], *([None, None, *row] for row in (NAMES, *ROWS)), [], ["By me"]]
    ),
    "ods": ods(),
    "parquet": FRAME.to_parquet(),
    **{
        f"json {shape}": FRAME.to_json(orient=shape, date_format="iso")
        for shape in ("records", "columns", "index", "split")
    },
    "json lines": FRAME.to_json(orient="records", date_format="iso", lines=True),
    "json wrapped": json.dumps({"count": 4, "items": [dict(zip(NAMES, row, strict=True)) for row in TEXTS[1:]]}),
    "json rows": json.dumps(TEXTS),
    "html": html(),
    "html page": html("<!DOCTYPE html><style>td {}</style><table><tr><td>Menu</td></tr></table>"),
    "html fragment": html("<h2>Guests</h2>"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_table(name, saved):
    assert understood(saved(FORMATS[name])) == EXPECTED


@pytest.mark.parametrize("text", [delimited("\t"), html('<meta charset="utf-8">')])
def test_pasted(text):
    assert understood(text.encode()) == EXPECTED


def test_central_european_is_for_those_whose_language_uses_it(saved, monkeypatch):
    assert understood(saved("año,buy\n£5,y\n£6,n\n".encode("cp1252")))["año"][1] == ["5", "6"]
    path = saved("miasto;kupi\nŁódź;tak\nKraków;nie\n".encode("cp1250"))
    assert understood(path, encoding="cp1250")["miasto"][1] == ["Łódź", "Kraków"]
    for language in ("pl_PL.UTF-8", "Polish_Poland.1250"):
        monkeypatch.setattr("locale.setlocale", lambda _, language=language: language)
        assert understood(path)["miasto"][1] == ["Łódź", "Kraków"]
        assert "cp1250" in read_table(path).notes[0]


def test_sheets(saved):
    path = saved(xlsx(Notes=[["a", "b"], ["c", "d"]], Data=[NAMES, *ROWS], More=[["x", "y"], [True, 0.1 + 0.2]]))
    assert understood(path) == EXPECTED
    assert read_table(path).notes == ('Read the sheet "Data", and not "Notes" and "More".',)
    assert understood(path, sheet="more") == {"x": ("categorical", ["TRUE"]), "y": ("numeric", ["0.3"])}
    with pytest.raises(InputError, match=r'no sheet "Other"\. It has "Notes", "Data" and "More"'):
        read_table(path, ReadOptions(sheet="Other"))


def test_merged_cells_in_a_table_away_from_the_corner(saved):
    rows = [["sky", "size", None, "play"], [None, "wide", "tall"], ["sun", 1, 2, "no"], [None, 3, 4, "yes"]]
    rows += [["rain", 5, 6, "yes"]]
    path = saved(xlsx(["B3:B4", "C3:D3", "E3:E4", "B5:B6"], Data=[[], [], *([None, *row] for row in rows)]))
    found = understood(path)
    assert [name.removeprefix("size: ") for name in found] == ["sky", "wide", "tall", "play"]
    assert found["sky"][1] == ["sun", "sun", "rain"]
    assert read_table(path).place(0) == "row 5"


def test_merged_cells_of_an_open_document_are_noted(saved):
    assert read_table(saved(ods())).notes == ()
    assert "merged downwards" in read_table(saved(ods('table:number-rows-spanned="2"'))).notes[0]


def test_html_spans():
    page = b"<table><tr><th>sky<th>play<tr><td rowspan=2>sun &amp; wind<td>no<tr><td>yes<tr><td>rain<td>no</table>"
    assert understood(page)["sky"][1] == ["sun & wind", "sun & wind", "rain"]


ARFF = """% A comment
@RELATION guests
@attribute 'party size' integer [1,10]
@attribute grade {3, 1, 2} % a comment
@attribute seen date "yyyy-MM-dd"
@attribute class {'won\\'t wait', "waits, gladly"}
@data
"""


@pytest.mark.parametrize(
    "data",
    [
        "0,3,2024-01-31,'won\\'t wait'\n% skipped\n1, 2, ?, \"waits, gladly\" % why\n",
        '{2 2024-01-31}\n{0 1, 1 2, 2 ?, 3 "waits, gladly"}\n',
    ],
    ids=["dense", "sparse"],
)
def test_arff_declares_kinds(data, saved):
    assert understood(saved(ARFF + data)) == {
        "party size": ("numeric", ["0", "1"]),
        "grade": ("categorical", ["3", "2"]),
        "seen": ("date", ["2024-01-31", "(missing)"]),
        "class": ("categorical", ["won't wait", "waits, gladly"]),
    }


@pytest.mark.parametrize(
    "header", ["type\tlegs\tmass\tname\nd\td\tc\tstring\nclass\t\t\tmeta\n", "cD#type\tD#legs\tC#mass\tmS#name\n"]
)
def test_orange_declares_kinds_and_roles(header, saved):
    schema = describe(read_table(saved(header + "bird\t2\t0\ttit\nmammal\t4\t1\tcat\n")), Settings())
    assert (schema.target, len(schema.table)) == (0, 2)
    assert [(f.attribute.name, f.attribute.kind) for f in schema.used] == [("legs", "categorical"), ("mass", "numeric")]


def test_parquet_index_and_categories(saved):
    frame = pd.DataFrame({"grade": pd.Categorical(["3", "1", "3"]), "play": [True, False, True]}, index=[7, 3, 9])
    schema = describe(read_table(saved(frame.to_parquet())), Settings())
    assert schema.table.names[schema.target] == "play"
    assert [(f.attribute.name, f.attribute.kind) for f in schema.used] == [("grade", "categorical")]


def test_nested_json(saved):
    path = saved('[{"sky": {"sun": true}, "n": 2}, {"sky": {"sun": false}, "more": "x", "n": null}]')
    assert understood(path) == {
        "sky.sun": ("categorical", ["true", "false"]),
        "n": ("numeric", ["2", "(missing)"]),
        "more": ("categorical", ["(missing)", "x"]),
    }


REFUSED = {
    "empty": (b"", "empty"),
    "blank": (b"\xef\xbb\xbf \n\n", "empty"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "It is a picture"),
    "binary": (bytes(range(256)) * 9, "binary"),
    "pdf": (b"%PDF-1.7 a,b", "It is a PDF"),
    "R": (gzip.compress(b"X\n\0\0\0\3" + bytes(50)), "an R data file"),
    "cut sav": (b"$FL2@(#) SPSS" + bytes(40), "cut off"),
    "cut gzip": (gzip.compress(delimited().encode(), mtime=0)[:30], "cut off"),
    "cut xlsx": (FORMATS["xlsx"][:2000], "cut off"),
    "cut ods": (FORMATS["ods"][:500], "cut off"),
    "cut xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "cut off"),
    "cut parquet": (FORMATS["parquet"][:500], "cut off"),
    "cut json": (FORMATS["json records"][:100], "cut off"),
    "cut arff header": (ARFF[:70], "cut off"),
    "cut arff row": (ARFF + "1,2", "Line 8 has 2 values for 4"),
    "empty sheet": (xlsx(Data=[]), "empty"),
    "empty json": ("[]", "no rows"),
    "other json": ('{"a": 1}', "not a list of records"),
    "no table": ("<html><p>Hello</p></html>", "no table"),
    "too wide": (",".join("x" * 10_001) + "\n", "10,001 columns; TreeStep's limit is 10,000"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused_in_one_line(name, saved, capsys):
    data, cause = REFUSED[name]
    assert main.main([str(saved(data)), "--export", "-"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "table.dat" in line
    assert cause in line


def test_folder_and_absent_file(tmp_path):
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(InputError, match="Cannot read absent"):
        read_table(tmp_path / "absent")


@pytest.mark.parametrize("name", ["comma", "xlsx", "parquet", "json records"])
@pytest.mark.parametrize(
    ("module", "limit", "what"),
    [(errors, "MAX_ROWS", "rows"), (errors, "MAX_CELLS", "cells"), (files, "MAX_FILE_BYTES", "bytes")],
)
def test_limits(name, module, limit, what, saved, monkeypatch):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(InputError, match=f"{what}.*limit is 3"):
        read_table(saved(FORMATS[name]))
