"""Tables and trees for tests."""

import csv
import json
import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from engine.data.forms import Predicted
from engine.data.settings import Settings
from engine.data.table import Column, Table, text_cells
from engine.export.as_json import as_json
from engine.export.as_python import as_python
from engine.id3.measures import MEASURES
from engine.id3.rules import Categories, Rules
from engine.project import commands
from engine.project.work import begin
from engine.resources import SAMPLES
from engine.storage.file import open_project, write_project
from engine.storage.writing import write_file

ROOT = Path(__file__).resolve().parent.parent
VERSION_1 = ROOT / "tests" / "projects" / "version_1"
MARKUP = [
    ["<b>age</b>", "R&D", "class"],
    ["<18", "x", "a&b"],
    ["<18", "y", "a&b"],
    [">=18", "x", "<i>"],
    [">=18", "y", "<i>"],
]
CRITERIA = ["gain", "gain-ratio", "gini", "accuracy"]
XOR = [["a", "b", "class"], ["f", "f", "no"], ["f", "t", "yes"], ["t", "f", "yes"], ["t", "t", "no"]]


def shared(name):
    """A file of the outside test data, which is read in place."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip("the outside test data is not beside the project")
    return path


def table_of(rows):
    columns = zip(*rows, strict=True)
    return Table("test", tuple(Column(name, text_cells(map(str, cells))) for name, *cells in columns))


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def rules_of(criterion="gain", yes_no=False, **others):
    """Rules, named as on the command line."""
    return Rules(
        MEASURES[criterion], **{"categories": Categories.YES_NO if yes_no else Categories.EACH_VALUE, **others}
    )


def bytes_of(tree):
    nodes = tree.nodes
    arrays = nodes.statistics, tree.questions.fingerprints, *(nodes.records[name] for name in nodes.records.dtype.names)
    return b"".join(array.tobytes() for array in arrays)


def work_on(source, settings=None, **rules):
    """`source` is the name of a sample, or rows under a header, all of whose columns are used."""
    if isinstance(source, str):
        return begin(SAMPLES[source].table(), settings or Settings(), rules_of(**rules))
    return begin(table_of(source), settings or Settings(used=dict.fromkeys(source[0], True)), rules_of(**rules))


def finished(source, settings=None, **rules):
    return commands.finish(work_on(source, settings, **rules))


def random_rows(random, most_rows=60):
    """A small table with numbers, categories, gaps, ties and noise."""
    count, classes = random.randint(4, most_rows), random.choice([2, 2, 3, 6])
    columns = []
    for index in range(random.randint(1, 5)):
        size, gaps = random.choice([2, 3, 6, 40]), random.choice([0, 0, 0.2])
        values = (
            [f"{2 + step * 0.7:.1f}" for step in range(size)]
            if random.random() < 0.5
            else [f"v{step}" for step in range(size)]
        )
        columns.append([f"c{index}", *("" if random.random() < gaps else random.choice(values) for _ in range(count))])
    columns.append(["class", *(f"k{random.randrange(classes)}" for _ in range(count))])
    return [list(row) for row in zip(*columns, strict=True)]


def reopened(history, folder):
    write_file(folder / "work.treestep", lambda sink: write_project(history, sink))
    return open_project(folder / "work.treestep")


def works_in(history):
    """Every state that undo and redo can reach, oldest first."""
    while history.past:
        history = history.undone()
    found = [history.now]
    while history.future:
        history = history.redone()
        found.append(history.now)
    return found


def cells_of(table):
    return [[column.text(row) for column in table.columns] for row in range(len(table))]


def exported_function(work, folder):
    (folder / "tree.py").write_text(as_python([work.tree], work.settings.conventions, work.settings.recodings), "utf-8")
    return runpy.run_path(str(folder / "tree.py"))["predict"]


def table_for(criterion, random, most_rows=60):
    """Random rows with a target that suits the criterion, and their settings."""
    rows = random_rows(random, most_rows)
    settings, size = Settings(used=dict.fromkeys(rows[0], True)), random.choice([3, 8, 1_000])
    if criterion in CRITERIA:
        return rows, settings
    rows = [rows[0], *([*row[:-1], str(2 + random.randrange(size) / 2)] for row in rows[1:])]
    return rows, replace(settings, forms={rows[0][-1]: Predicted.AS_QUANTITY})


def with_weights(rows, settings, weights):
    return [[weight, *row] for weight, row in zip(["w", *weights], rows, strict=True)], replace(settings, weight="w")


def nodes_in(work):
    return json.loads(as_json(work))["nodes"]
