"""Projects that releases 2.0.0 and 3.0.0 saved, and what each release found in every state of them."""

import json

import pytest

from engine.storage.file import open_project
from tests.helpers import ROOT, nodes_in, reopened, works_in

FOLDER = ROOT / "tests" / "projects"
EXPECTED = {
    f"{version}/{name}": found
    for version in ("version_2", "version_3")
    for name, found in json.loads((FOLDER / version / "expected.json").read_text("utf-8")).items()
}
KEYS = ("parent", "branch", "rows", "attribute", "threshold", "forced", "status")


def found_in(work):
    return {
        "target": work.schema.target_name,
        "columns": {
            each.name: pytest.approx(each.values[~each.missing].sum()) if each.numeric else list(each.labels)
            for each in work.tree.dataset.attributes
        },
        "test": work.trial and pytest.approx(work.trial.figures.headline),
        "names": list(work.node_names.values()),
        "nodes": [[node[key] for key in KEYS] for node in nodes_in(work)],
    }


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", EXPECTED)
def test_a_saved_project_opens_whole(name, saved_again, tmp_path):
    history = open_project(FOLDER / f"{name}.treestep")
    if saved_again:
        history = reopened(history, tmp_path)
    assert [[found_in(each) for each in state.each_target] for state in works_in(history)] == EXPECTED[name]
