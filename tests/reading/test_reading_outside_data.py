"""Public files and reported cases, read in place from the folder beside the project."""

import json
from pathlib import Path

import pytest

import main
from engine.reading.files import read_table

DATA = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the outside data is absent")
ENTRIES = [
    pytest.param(listing.parent / entry["file"], entry, id=" ".join((entry["file"], *entry["args"])))
    for listing in sorted([*DATA.glob("*/expected.json"), *DATA.glob("reported/cases.json")])
    for entry in json.loads(listing.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize(("path", "entry"), ENTRIES)
def test_expected_tree(path, entry, tmp_path, capsys):
    expected, out = dict(entry["expect"]), tmp_path / "tree.json"
    if path.name == "titanic.parquet":
        # Unlike in the CSV, 110 of its 578 men and 232 of its 313 women survive.
        expected["gain"] = 0.2155
    status = main.main([str(path), *entry["args"], "--export", str(out)])
    if "error" in expected:
        assert status == 2
        assert expected["error"] in capsys.readouterr().err.replace(path.name, "")
        return
    assert status == 0
    tree = json.loads(out.read_text(encoding="utf-8"))
    root = tree["nodes"][0]
    assert {*expected.pop("numeric", ())} <= {c["name"] for c in tree["columns"] if c["kind"] == "numeric"}
    used = {column["name"]: column["used"] for column in tree["columns"]}
    assert all(used[name] for name in expected.pop("used", ()))
    assert not any(used[name] for name in expected.pop("unused", ()))
    found = {
        "target": tree["target"],
        "branches": [node["branch"] for node in tree["nodes"] if node["parent"] == 0],
        "rows": tree["rows"],
        "root": root["attribute"],
        "threshold": root["threshold"],
        "gain": pytest.approx(root["gain"], abs=5e-4),
        "nodes": len(tree["nodes"]),
        "classes": sorted(root["counts"]),
    }
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize("path", sorted(DATA.glob("csv-spectrum/csvs/*.csv")), ids=lambda path: path.stem)
def test_csv_spectrum_cells(path):
    table = read_table(path)
    records = [{column.name: column.text(row) for column in table.columns} for row in range(len(table))]
    assert records == json.loads((path.parents[1] / "json" / f"{path.stem}.json").read_text(encoding="utf-8"))
