"""Projects that release 1.0.0 saved, and what that release found in them when it opened them."""

import json

import pytest

from engine.export.as_json import as_json
from engine.storage.file import open_project
from tests.helpers import VERSION_1, reopened, works_in

EXPECTED = json.loads((VERSION_1 / "expected.json").read_text("utf-8"))
KEYS = ("parent", "branch", "attribute", "threshold", "forced", "status")


def nodes_of(work):
    nodes = json.loads(as_json(work))["nodes"]
    return [[*(node[key] for key in KEYS), list(node["counts"].values())] for node in nodes]


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", EXPECTED)
def test_a_version_1_project_opens_whole(name, saved_again, tmp_path):
    history = open_project(VERSION_1 / f"{name}.treestep")
    if saved_again:
        history = reopened(history, tmp_path)
    work, dataset = history.now, history.now.tree.dataset
    assert EXPECTED[name] == {
        "classes": list(dataset.classes),
        "categories": {attribute.name: list(attribute.labels) for attribute in dataset.attributes},
        "test_rows": dataset.test_rows.tolist(),
        "validation_rows": dataset.validation_rows.tolist(),
        "test_accuracy": work.trial and work.trial.figures.accuracy,
        "steps_ahead": work.steps_ahead,
        "undo": len(history.past),
        "trees": [nodes_of(state) for state in works_in(history)],
    }
