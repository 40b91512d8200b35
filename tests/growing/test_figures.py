import json

import numpy as np
import pytest
from openpyxl import Workbook

from engine.data.attribute import Kind
from engine.data.bins import Binning
from engine.data.settings import Settings
from engine.errors import InputError
from engine.explain.narration import about_node
from engine.explain.working import work_out
from engine.id3 import moves
from engine.id3.candidates import best_question, candidates_at
from engine.id3.measures import GAIN, GAIN_RATIO
from engine.id3.naming import asked_at, question_text, rule, values_without_rows
from engine.id3.nodes import Status
from engine.id3.questions import Cuts, EachValue
from engine.id3.scores import entropy
from engine.project.work import begin
from engine.reading.files import read_table
from tests.helpers import XOR, finished, shared, work_on

WEKA = "car contact-lenses monks-1 monks-2 monks-3 mushroom nursery restaurant serrano-apps tic-tac-toe titanic-orange"


def gains(tree, node=0):
    attributes = tree.dataset.attributes
    return {
        question_text(attributes[c.question.attribute], c.question): round(c.score, 3)
        for c in candidates_at(tree, node)
    }


@pytest.mark.parametrize("name", [*WEKA.split(), "weather.nominal", "zoo"])
def test_wekas_trees_node_for_node_with_their_gains_and_ratios(name, exported):
    path = shared(f"id3/{name}.csv")
    built = []
    for node in exported(path, "--all-categorical")["nodes"]:
        built.append(
            {"attribute": node["attribute"], "children": {}} if node["attribute"] else {"leaf": node["prediction"]}
        )
        if node["parent"] is not None:
            built[node["parent"]]["children"][node["branch"]] = built[-1]
    assert built[0] == json.loads(path.with_suffix(".tree.json").read_text("utf-8"))

    table = read_table(path)
    tree = begin(table, Settings(kinds=dict.fromkeys(table.names, Kind.CATEGORICAL))).tree
    expected = json.loads(path.with_suffix(".gains.json").read_text("utf-8"))
    for key, criterion in (("info_gain", GAIN), ("gain_ratio", GAIN_RATIO)):
        ours = {
            tree.dataset.attributes[c.question.attribute].name: c.score
            for c in candidates_at(tree, 0, measure=criterion)
        }
        for entry in expected[key]:
            assert ours.get(entry["attribute"], 0) == pytest.approx(entry["value"], abs=1e-9)


def test_play_tennis():
    tree = finished("tennis").tree
    assert round(tree.impurity[0], 3) == 0.940
    assert gains(tree) == {"Outlook": 0.247, "Humidity": 0.152, "Wind": 0.048, "Temperature": 0.029}
    assert (rule(tree, 3), gains(tree, 3)["Humidity"], len(tree)) == ("Outlook = Sunny", 0.971, 8)


def test_six_app_users():
    tree = work_on("apps").tree
    assert [round(work_out(tree, tree.dataset.rows, EachValue(index)).after, 3) for index in (0, 1)] == [0.918, 0.459]
    assert gains(work_on("apps-ages").tree)["Age ≤ 20"] == 1.0


def test_restaurant():
    tree = finished("restaurant").tree
    assert (gains(tree)["Patrons"], gains(tree)["Type"]) == (0.541, 0)
    assert [asked_at(tree, node) for node in tree.steps] == ["Patrons", "Hungry", "Type", "FriSat"]
    assert values_without_rows(tree, tree.steps[2]) == ["French"]


def test_iris():
    tree = work_on("iris").tree
    assert round(tree.impurity[0], 3) == 1.585
    assert list(gains(tree).items())[:2] == [("Petal length ≤ 2.45", 0.918), ("Petal width ≤ 0.8", 0.918)]
    assert "Petal length ≤ 2.45 ties with Petal width ≤ 0.8" in about_node(tree, 0, candidates_at(tree, 0))
    binned = gains(work_on("iris", Settings(binning=Binning(5))).tree)
    assert binned == {"Sepal length": 0.640, "Sepal width": 0.391, "Petal length": 1.266, "Petal width": 1.325}


def test_entropy_of_shares_and_never_minus_zero():
    assert round(float(entropy(np.array([151, 540, 243, 67]))), 2) == 1.65
    assert str(entropy(np.array([7, 0]))) == "0.0"
    assert entropy(np.array([3, 3])) == 1.0


@pytest.mark.parametrize(
    ("rows", "rules", "status"),
    [
        ([["a", "class"], ["x", "Y"], ["y", "Y"]], {}, Status.PURE),
        ([["a", "class"], ["x", "Y"], ["x", "N"]], {}, Status.NO_COLUMN),
        ([["class"], ["Y"], ["N"]], {}, Status.NO_COLUMN),
        (XOR, {}, Status.NO_GAIN),
        (XOR, {"split_at_no_gain": True}, Status.SPLIT),
        ("tennis", {"max_depth": 0}, Status.MAX_DEPTH),
        ("tennis", {"min_rows": 15}, Status.FEW_ROWS),
        ("tennis", {"min_gain": 0.25}, Status.LOW_GAIN),
    ],
)
def test_every_leaf_says_why(rows, rules, status):
    assert finished(rows, **rules).tree.status(0) == status


def test_forcing_replaces_what_was_below_and_shows_its_cost():
    tree = finished("tennis").tree
    forced = moves.force(tree, 0, best_question(tree, 0, tree.dataset.index_of["Wind"]))
    assert (len(forced), bool(forced.is_forced[0]), round(forced.given_up(0), 3)) == (3, True, 0.199)
    assert len(tree) == 8
    assert len(moves.finish(moves.force(work_on(XOR).tree, 0, EachValue(0)))) == 7
    with pytest.raises(InputError, match="same way"):
        moves.force(work_on("iris").tree, 0, Cuts(0, (100.0,)))


@pytest.mark.parametrize(
    ("low", "high", "shown"),
    [(5.3, 5.6, "5.45"), (0, 1e-7, "5e-08"), (26.25, 26.2875, "26.26875"), (-0.1, 0.1, "0"), (2.4, 2.5135, "2.45675")],
)
def test_a_threshold_is_shown_as_it_is(low, high, shown):
    tree = finished([["x", "class"], [low, "a"], [high, "b"]]).tree
    assert (asked_at(tree, 0), tree.question(0).thresholds[0]) == (f"x ≤ {shown}", float(shown))


@pytest.mark.parametrize(
    "pair", [(1.0, np.nextafter(1.0, 2)), (np.nextafter(1.0, 0), 1.0), (-1.7e308, 1.7e308), (1e-320, 2e-320)]
)
def test_any_two_floats_are_told_apart(pair):
    tree = finished(
        [["x", "class"], *([repr(float(x)), name] for x, name in zip([*pair, *pair, 5e300], "ABABB", strict=True))]
    ).tree
    assert tree.statistics[~tree.is_split].min(1).sum() == 0


def test_bins_are_cut_on_training_rows_alone():
    rows = [["x", "class"], *([n * n + 2, "AB"[n % 2]] for n in range(40))]
    dataset = work_on(rows, Settings(binning=Binning(4, equal_count=True), test_share=0.5)).tree.dataset
    assert np.bincount(dataset.attributes[0].values[dataset.rows]).tolist() == [5, 5, 5, 5]


def test_a_workbooks_numbers_are_not_thousands_because_its_text_has_decimal_commas(tmp_path):
    book = Workbook()
    for row in (["typed", "number", "class"], ["1,5", 1.234, "a"], ["2,5", 2.345, "b"]):
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    dataset = begin(read_table(tmp_path / "book.xlsx")).tree.dataset
    assert [attribute.values.tolist() for attribute in dataset.attributes] == [[1.5, 2.5], [1.234, 2.345]]
