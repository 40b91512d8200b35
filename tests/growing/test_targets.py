"""Quantities, weights and several labels, through the command line."""

import csv
import json
import runpy
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from engine.data import edits
from engine.data.settings import Settings
from engine.data.target import Quantity
from engine.errors import InputError
from engine.explain.answers import slip_in
from engine.explain.columns import DEFAULT_BINNING, overview
from engine.explain.narration import candidate_name
from engine.explain.suspects import for_impurity
from engine.explain.working import work_out
from engine.export.as_json import as_json
from engine.export.formats import PICTURE_SUFFIXES, SUFFIXES
from engine.id3.candidates import candidates_at
from engine.id3.measures import SPREAD
from engine.id3.questions import EachValue
from engine.judge.prune import Method
from engine.project import commands
from engine.project.changes import Change
from engine.project.history import History
from engine.project.pruning import prune
from engine.project.roles import bands_at, set_target, set_targets
from engine.project.work import begin, revise
from engine.reading.files import read_table
from engine.resources import RESOURCES, SAMPLES
from tests.growing.textbook import nested
from tests.helpers import (
    cells_of,
    finished,
    nodes_in,
    reopened,
    rules_of,
    shared,
    with_weights,
    work_on,
    works_in,
    write_csv,
)

SALES = [
    ["shop", "day", "n", "sold"],
    *([shop, day, n, sold] for shop, day, n, sold in zip("aabbccab", "xyxyxyyx", "13213121", "YNYYNNYN", strict=True)),
]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scores_at_root(work):
    tree = work.grown
    return {tree.dataset.attributes[c.question.attribute].name: c.score for c in candidates_at(tree, 0)}


def test_hours_played_gives_the_published_figures(exported):
    root = exported(shared("books/hours-played.csv"))["nodes"][0]
    assert [round(root[key], 2) for key in ("prediction", "deviation", "gain", "rows")] == [39.79, 9.32, 19.57, 14]
    work = begin(read_table(shared("books/hours-played.csv")), rules=rules_of("deviation"))
    assert scores_at_root(work) == pytest.approx(
        {"Outlook": 1.66, "Temperature": 0.48, "Windy": 0.28, "Humidity": 0.27}, abs=0.005
    )
    text = work_out(work.tree, work.tree.dataset.rows, EachValue(0)).text()
    assert "SD(node) = √86.883 = 9.321" in text
    assert "Fall in deviation = 9.321 − 7.659 = 1.662" in text


def test_employees_give_the_published_figures():
    work = begin(read_table(shared("books/employees.csv")), Settings(target="status", weight="count"))
    assert round(work.tree.impurity[0], 3) == 0.899
    assert scores_at_root(work) == pytest.approx({"salary": 0.538, "age": 0.425, "department": 0.049}, abs=0.0005)


def test_melons_give_the_published_figures():
    tree = begin(read_table(shared("books/melons.csv"))).tree
    found = {candidate_name(tree, c): round(c.score, 3) for c in candidates_at(tree, 0)}
    assert [found["texture"], found["density ≤ 0.3815"], found["sugar ≤ 0.126"]] == [0.381, 0.262, 0.349]


@pytest.mark.parametrize(
    ("values", "is_quantity"),
    [
        ([1, 2, 3, 4, 5, 2], False),
        ([1, 2, 3, 4, 5, 6, 7] * 9, False),
        ([250_000, 310_000, 199_000, 420_000], True),
        ([1.5, 2.5, 3.25, 1.5], True),
        ([10, 20, 10, 20], False),
        (list(range(21)) * 30, True),
    ],
)
def test_a_target_is_a_quantity_when_its_values_are_many_for_its_rows(values, is_quantity):
    work = work_on([["x", "y"], *(["ab"[row % 2], value] for row, value in enumerate(values))])
    assert isinstance(work.tree.target, Quantity) == is_quantity


def test_options_overrule_the_form_of_the_target(exported, cli, tmp_path):
    few = write_csv(tmp_path / "few.csv", [["x", "y"], *zip("aabbcc", [10, 20, 30, 45, 50, 10], strict=True)])
    rating = write_csv(tmp_path / "rating.csv", [["x", "y"], *zip("aabbcc", [0, 1, 1, 1, 0, 0], strict=True)])
    assert exported(few)["criterion"] == "variance"
    assert (
        len(exported(few, "--categorical", "y")["classes"]) == len(exported(few, "--criterion", "gini")["classes"]) == 5
    )
    assert exported(few, "--target-edge", 40, "--target-edge", 15)["classes"] == ["≤ 15", "(15, 40]", "> 40"]
    assert exported(rating, "--numeric", "y")["nodes"][0]["prediction"] == 0.5
    assert "--numeric" in cli("--sample", "tennis", "--criterion", "variance", "--export", "-")[2]
    assert "--target-bins" in cli("--sample", "diabetes", "--criterion", "gain", "--export", "-")[2]


@pytest.mark.parametrize("weighted", [False, True])
def test_a_quantity_is_tested_and_predicted_as_scikit_learn_scores_it(weighted, exported, tmp_path):
    table = pd.read_csv(RESOURCES / "samples" / "diabetes.csv").assign(w=np.linspace(0.5, 3, 442))
    train, test, out = tmp_path / "train.csv", tmp_path / "test.csv", tmp_path / "out.csv"
    table[:300].to_csv(train, index=False)
    table[300:].to_csv(test, index=False)
    options = ["--target", "Progression", "--weight" if weighted else "--ignore", "w", "--levels", 3]
    found = exported(train, *options, "--test", test, "--predict", test, "--export", out, "--export", tmp_path / "t.py")
    predicted, actual = pd.read_csv(out)["predicted Progression"], table[300:]["Progression"]
    weights = {"sample_weight": table[300:]["w"] if weighted else None}
    mean = np.full(142, found["nodes"][0]["prediction"])
    assert [found["test"][key] for key in ("rmse", "mae", "r2", "baseline_rmse")] == pytest.approx(
        [
            metrics.root_mean_squared_error(actual, predicted, **weights),
            metrics.mean_absolute_error(actual, predicted, **weights),
            metrics.r2_score(actual, predicted, **weights),
            metrics.root_mean_squared_error(actual, mean, **weights),
        ]
    )
    predict = runpy.run_path(str(tmp_path / "t.py"))["predict"]
    assert [predict(row) for row in rows_of(test)] == pytest.approx(predicted.tolist(), rel=1e-14)


@pytest.mark.parametrize("option", ["--prune", "--prune-reduced-error"])
def test_pruning_a_quantity_makes_it_small_and_better_on_new_rows(option, exported):
    whole, pruned = (exported("--sample", "diabetes", "--folds", 5, *more) for more in ([], [option]))
    assert len(pruned["nodes"]) < len(whole["nodes"]) / 8
    assert pruned["evaluation"]["r2"] > whole["evaluation"]["r2"] + 0.25


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("targets", [["Progression"], ["Progression", "Age"]])
def test_every_export_takes_a_weighted_quantity(suffix, targets, cli, tmp_path):
    named = [part for name in targets for part in ("--target", name)]
    status, _, messages = cli(
        "--sample",
        "diabetes",
        *named,
        "--weight",
        "BMI",
        "--levels",
        1,
        "--scale",
        1,
        "--export",
        tmp_path / f"t{suffix}",
    )
    assert status == 0, messages
    written = [path.stat().st_size > 100 for path in tmp_path.iterdir()]
    assert written == [True] * (len(targets) if suffix in PICTURE_SUFFIXES else 1)


@pytest.mark.parametrize(
    ("typed", "right", "comment"),
    [("2.236", True, "right"), ("2,24", True, "right"), ("5", False, "square root"), ("2.582", False, "n − 1")],
)
def test_practice_names_the_slips_of_a_deviation(typed, right, comment):
    tree = work_on([["x", "y"], *zip("aabb", [2, 4, 6, 8], strict=True)], criterion="deviation").tree
    slip = slip_in(typed, tree.impurity[0], for_impurity(tree.statistics[0], SPREAD), tree.impurity[0])
    assert slip is None if right else comment in slip.hint


def test_a_count_is_offered_and_never_taken_unasked(exported, cli, tmp_path):
    path = write_csv(tmp_path / "sales.csv", SALES)
    assert "--weight" in cli(path, "--export", "-")[2]
    assert exported(path)["nodes"][0]["counts"] == {"N": 4, "Y": 4}
    root = exported(path, "--weight", "n")["nodes"][0]
    assert (root["counts"], root["rows"]) == ({"N": 8, "Y": 6}, 8)


@pytest.mark.parametrize(
    ("cell", "message"),
    [("-2", "a negative weight: line 3"), ("", "no weight: line 3 is empty"), ("two", 'line 3 has "two"')],
)
def test_a_bad_weight_is_named(cell, message, cli, tmp_path):
    rows = [list(row) for row in SALES]
    rows[2][2] = cell
    status, _, messages = cli(write_csv(tmp_path / "sales.csv", rows), "--weight", "n", "--export", "-")
    assert (status, message in messages) == (2, True)


def test_counts_are_pruned_and_profiled_as_the_repeated_rows():
    table = SAMPLES["titanic"].table()
    counted_rows = [[*table.names, "n"], *([*row, n] for row, n in Counter(map(tuple, cells_of(table))).items())]
    pair = finished("titanic"), finished(counted_rows, Settings(weight="n"))
    plain, weighted = (nested(nodes_in(prune(work, Method.ERROR_BASED))) for work in pair)
    assert weighted == plain != nested(nodes_in(pair[0]))
    plain, weighted = (overview(work.tree.dataset, DEFAULT_BINNING) for work in pair)
    assert weighted.shared == pytest.approx(plain.shared)


def test_the_unit_of_survey_weights_changes_nothing():
    rows = [SAMPLES["penguins"].table().names, *cells_of(SAMPLES["penguins"].table())]
    weights = np.random.default_rng(1).random(344) + 0.2
    works = [finished(*with_weights(rows, Settings(), weights * unit), min_rows=5) for unit in (1e-3, 1, 1234.5)]
    assert len({tuple(prune(work, Method.ERROR_BASED).tree.keys.tolist()) for work in works}) == 1


def test_declared_labels_get_a_tree_each_and_joint_figures(exported, tmp_path):
    music, out = shared("real/Music.arff"), tmp_path / "out.csv"
    found = exported(
        music,
        "--levels",
        2,
        "--test",
        music,
        "--predict",
        music,
        "--folds",
        3,
        "--export",
        out,
        "--export",
        tmp_path / "t.py",
    )
    labels = [tree["target"] for tree in found["trees"]]
    assert len(labels) == 6
    assert not {node["attribute"] for tree in found["trees"] for node in tree["nodes"]} & set(labels)
    written = pd.read_csv(out)
    actual, predicted = written[labels].to_numpy(), written[[f"predicted {name}" for name in labels]].to_numpy()
    assert found["test"]["exact_match"] == pytest.approx(metrics.accuracy_score(actual, predicted))
    assert found["test"]["hamming_loss"] == pytest.approx(metrics.hamming_loss(actual, predicted))
    mean_error = 1 - np.mean([tree["evaluation"]["accuracy"] for tree in found["trees"]])
    assert found["evaluation"]["hamming_loss"] == pytest.approx(mean_error)
    answers = runpy.run_path(str(tmp_path / "t.py"))["predict"](rows_of(out)[0])
    assert answers == dict(zip(labels, map(str, predicted[0]), strict=True))


def test_labels_may_come_last_in_an_arff_file(exported, tmp_path):
    attributes = "@attribute x numeric\n@attribute a {0,1}\n@attribute b {0,1}\n"
    (tmp_path / "t.arff").write_text(f"@relation 't: -C -2'\n{attributes}@data\n1,0,1\n5,1,1\n9,1,0\n")
    assert exported(tmp_path / "t.arff")["targets"] == ["a", "b"]


def test_several_targets_share_their_held_out_rows_and_are_saved_with_every_step(tmp_path):
    history = History(work_on("penguins", Settings(test_share=0.3)))
    for command in (
        commands.step,
        lambda work: set_targets(work, ["Body mass (g)", "Sex", "Species"]),
        lambda work: commands.level(commands.step(work.showing("Body mass (g)"))),
        lambda work: commands.rename_column(work, edits.renamed(work.table, work.table.names.index("Sex"), "Kind")),
        lambda work: commands.finish(work.showing("Kind")),
        lambda work: revise(work, "", edits.without_rows(work.table, range(3))),
    ):
        history = history.then(command(history.now), Change.SETTINGS)
    history = history.showing("Species")
    mass, kind, species = (each.tree for each in history.now.each_target)
    assert (len(mass.steps), len(kind.open_nodes), len(species.steps)) == (3, 0, 1)
    assert set(kind.dataset.test_rows) < set(species.dataset.test_rows)
    assert [json.loads(as_json(work)) for work in works_in(reopened(history, tmp_path))] == [
        json.loads(as_json(work)) for work in works_in(history)
    ]


def test_a_declared_label_that_is_not_chosen_is_not_asked_about(exported):
    found = exported(shared("real/Music.arff"), "--target", "happy-pleased", "--levels", 1)
    assert [column["name"] for column in found["columns"] if not column["used"]][:2] == [
        "amazed-suprised",
        "relaxing-clam",
    ]


@pytest.mark.parametrize(
    ("typed", "edges"),
    [
        ("100;200", (100, 200)),
        ("200, 100", (100, 200)),
        ("50,100.5,200", (50, 100.5, 200)),
        ("30,45", None),
        ("900", None),
    ],
)
def test_typed_edges_are_read_as_meant_or_refused(typed, edges):
    schema = work_on("diabetes").schema
    if edges:
        assert bands_at(typed, schema).edges == edges
    else:
        with pytest.raises(InputError):
            bands_at(typed, schema)


@pytest.mark.parametrize("typed", ["5e12", "5 trillion", "5,000,000,000,000"])
def test_practice_takes_a_large_variance_as_it_is_shown(typed):
    tree = work_on([["x", "y"], *zip("aabb", [2e6, 4e6, 6e6, 8e6], strict=True)]).tree
    assert slip_in(typed, tree.impurity[0], [], tree.impurity[0]) is None


def test_one_of_several_targets_keeps_its_steps_alone_and_another_says_why_it_has_no_tree():
    rows = [["x", "w", "a", "b"], ["p", 1, "y", "y"], ["q", 2, "n", "n"], ["q", 3, "", "n"]]
    work = commands.step(work_on(rows, Settings(target="a", targets=("a", "b"), weight="w", used={"x": True})))
    assert len(set_target(work, "a").tree.steps) == 1
    broken = revise(work, "", edits.with_cells(work.table, 2, 1, [["-1"]]))
    assert 'There is no tree for "b"' in " ".join(broken.notes)
