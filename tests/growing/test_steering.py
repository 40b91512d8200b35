"""Groups, orders, several cuts, missing cells that join a branch, and the limits on leaves."""

from itertools import combinations, pairwise
from random import Random

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
from sklearn.datasets import make_regression
from sklearn.tree import DecisionTreeRegressor

from engine.explain.working import work_out
from engine.export.as_text import as_rules
from engine.id3 import moves
from engine.id3.candidates import candidates_at
from engine.id3.fast import pieces
from engine.id3.measures import MEASURES
from engine.id3.rules import Categories
from engine.judge.prune import Method, plan_pruning
from engine.judge.scoring import score_table
from engine.judge.stability import stability_at
from engine.project.history import History
from tests.growing import textbook
from tests.helpers import (
    CRITERIA,
    bytes_of,
    exported_function,
    finished,
    nodes_in,
    random_rows,
    reopened,
    table_for,
    table_of,
    with_weights,
    work_on,
    write_csv,
)

GROUPS = Categories.TWO_GROUPS


def two_way_splits(rows, column):
    """Every grouping of a column's values; or every threshold, with the missing cells on either side."""
    values = sorted({row[column] for row in rows})
    numbers = sorted(float(value) for value in values if value and value[0] != "v")
    if not numbers:
        firsts = [set(some) for size in range(1, len(values)) for some in combinations(values[1:], size)]
        return [
            ([row for row in rows if row[column] in first], [row for row in rows if row[column] not in first], [])
            for first in firsts
        ]
    missing, present = [row for row in rows if not row[column]], [row for row in rows if row[column]]
    cuts = [(low + high) / 2 for low, high in pairwise(numbers)]
    return [
        (
            [row for row in present if float(row[column]) < cut],
            [row for row in present if float(row[column]) > cut],
            missing,
        )
        for cut in cuts
    ]


@pytest.mark.parametrize("min_leaf", [1, 3])
@pytest.mark.parametrize("criterion", ["gain", "gini", "accuracy", "variance", "deviation"])
def test_the_best_groups_and_sides_are_the_best_of_them_all(criterion, min_leaf):
    for seed in range(25):
        rows, settings = table_for(criterion, Random(f"{criterion}{seed}"), 24)
        tree = work_on(
            rows, settings, criterion=criterion, categories=GROUPS, join_missing=True, min_leaf=min_leaf
        ).tree
        found = {candidate.question.attribute: candidate for candidate in candidates_at(tree, 0)}
        for column in range(len(rows[0]) - 1):
            if len({row[column] for row in rows[1:]}) > 8 and not tree.dataset.attributes[column].numeric:
                continue
            scores = [
                textbook.reduction(rows[1:], dict(enumerate(sides)), criterion)
                for left, right, missing in two_way_splits(rows[1:], column)
                for sides in ((left + missing, right), (left, right + missing))
                if min(len(left), len(right)) >= min_leaf
            ]
            assert (column in found) == bool(scores), seed
            if scores:
                worked = work_out(tree, tree.dataset.rows, found[column].question)
                assert [found[column].score, worked.score] == pytest.approx([max(scores)] * 2, abs=1e-8), seed
                assert len(worked.branches) == 2


def test_many_categories_of_many_classes_are_grouped_nearly_as_well_as_by_trying_all(monkeypatch):
    random, ratios = Random(1), []
    for _ in range(10):
        favourites = [random.sample("abcd", 2) for _ in range(14)]
        rows = [
            ["x", "class"],
            *([f"v{n % 14}", random.choice([*favourites[n % 14] * 2, *"abcd"])] for n in range(500)),
        ]
        scores = []
        for most in (12, 14):
            monkeypatch.setattr("engine.id3.fast.groups.MOST_TRIED_IN_FULL", most)
            scores.append(work_on(rows, categories=GROUPS).tree.best_score[0])
        ratios.append(scores[0] / scores[1])
    assert 0.95 < np.mean(ratios) <= 1 + 1e-9


@pytest.mark.parametrize("criterion", MEASURES)
def test_steered_trees_keep_their_limits_and_agree_with_weights_python_and_projects(criterion, tmp_path, monkeypatch):
    for seed in range(14):
        random = Random(f"{criterion}{seed}")
        rows, settings = table_for(criterion, random)
        rules = {
            "categories": random.choice(list(Categories)),
            "min_leaf": random.choice([1, 2, 4]),
            "max_leaves": random.choice([None, None, 3, 7]),
        }
        rules |= {"criterion": criterion, "join_missing": random.random() < 0.5, "charge": random.random() < 0.5}
        weights = [random.choice([1, 1, 3]) for _ in rows[1:]]
        repeated = [rows[0], *(row for row, weight in zip(rows[1:], weights, strict=True) for _ in range(weight))]
        monkeypatch.setattr(pieces, "_BATCH_ROWS", random.choice([16, 1 << 15]))
        work = finished(repeated, settings, **rules)
        tree = work.tree
        assert tree.leaf_count <= (rules["max_leaves"] or len(tree))
        assert len(tree) == 1 or tree.sizes.min() >= rules["min_leaf"]
        assert finished(*with_weights(rows, settings, weights), **rules).tree.keys.tolist() == tree.keys.tolist(), seed
        assert bytes_of(reopened(History(work), tmp_path).now.tree) == bytes_of(tree)
        mixed = [rows[0], *([random.choice(column) for column in zip(*rows[1:], strict=True)] for _ in range(30))]
        expected = score_table([tree], settings.conventions, table_of(mixed)).added[0].cells.to_pylist()
        predict, as_read = exported_function(work, tmp_path), str if criterion in CRITERIA else float
        assert [predict(dict(zip(rows[0], row, strict=True))) for row in mixed[1:]] == [*map(as_read, expected)]


@pytest.mark.parametrize("max_leaves", [None, 6])
def test_steps_by_usefulness_agree_with_finish_and_back(max_leaves):
    for seed in range(12):
        stepped = [work_on(random_rows(Random(seed), 30), best_first=True, max_leaves=max_leaves).tree]
        while len(stepped[-1].open_nodes):
            stepped.append(moves.step(stepped[-1]))
            if max_leaves is None:
                assert stepped[-1].keys[stepped[-1].steps[-1]] == stepped[-2].keys[stepped[-2].next_to_split]
                assert bytes_of(moves.back(stepped[-1])) == bytes_of(stepped[-2])
        assert bytes_of(moves.finish(stepped[0])) == bytes_of(stepped[-1]), seed
        assert len(stepped[-1]) == 1 or len(moves.back(stepped[-1]).open_nodes)


def test_limits_and_weakest_links_give_scikit_learns_trees():
    numbers, values = make_regression(400, 5, noise=30, random_state=1)
    numbers = numbers.astype(np.float32)
    rows = [[*"abcde", "y"], *([*row, value] for row, value in zip(numbers.tolist(), values.tolist(), strict=True))]
    peer = DecisionTreeRegressor(max_leaf_nodes=17, min_samples_leaf=9, random_state=0).fit(numbers, values)
    assert finished(rows, max_leaves=17, min_leaf=9).training_trial.answers.predicted == pytest.approx(
        peer.predict(numbers)
    )
    path = DecisionTreeRegressor(min_samples_leaf=9, random_state=0).cost_complexity_pruning_path(numbers, values)
    plan = plan_pruning(finished(rows, min_leaf=9).tree, Method.COST_COMPLEXITY)
    assert plan.links.prices[plan.cuts] / 400 == pytest.approx(path.ccp_alphas[1:])


def test_several_cuts_are_forced_written_and_kept(exported, cli, tmp_path):
    forcing = "--sample", "iris", "--force", 0, "Petal length", "--threshold", 0, "4.75; 2.45", "--levels", 1
    root, *children = exported(*forcing, "--export", tmp_path / "t.txt", "--export", tmp_path / "t.treestep")["nodes"]
    assert (root["attribute"], root["thresholds"], root["threshold"]) == ("Petal length", [2.45, 4.75], None)
    assert [(child["branch"], child["rows"]) for child in children] == [
        ("≤ 2.45", 50),
        ("(2.45, 4.75]", 45),
        ("> 4.75", 55),
    ]
    assert "IF Petal length in (2.45, 4.75] THEN" in (tmp_path / "t.txt").read_text("utf-8")
    assert exported(tmp_path / "t.treestep", "--criterion", "gini")["nodes"][0]["thresholds"] == [2.45, 4.75]


@pytest.mark.parametrize(
    "order",
    [
        ["Low", "Medium", "High"],
        ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly Agree", "Don't know"],
        ["very_dissatisfied", "somewhat_dissatisfied", "somewhat_satisfied", "very_satisfied"],
        ["Mon", "Wed", "Thu", "Sun"],
        ["January", "February", "April", "December"],
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
    ],
)
def test_a_familiar_order_orders_the_branches_and_the_legend(order):
    work = finished([["x", "class"], *([value, value] for value in sorted(order) * 2)])
    assert [node["branch"] for node in nodes_in(work)[1:]] == list(work.tree.dataset.classes) == order


def test_groups_keep_neighbours_together(exported, tmp_path):
    def groups(values, *options):
        rows = [["x", "class"], *zip([*values] * 3 + [values[0]], "aba" * 3 + "a", strict=True)]
        return exported(write_csv(tmp_path / "t.csv", rows), "--groups", *options)["nodes"][0]["groups"]

    assert groups(["low", "medium", "high"]) == [["low"], ["medium", "high"]]
    assert groups(["low", "medium", "high"], "--order", "x") == [["high", "low"], ["medium"]]
    assert groups(["cub", "adult", "elder"], "--order", "x", "cub", "adult", "elder") == [["cub"], ["adult", "elder"]]


def test_a_parquet_file_declares_its_order_and_a_project_keeps_it(exported, tmp_path):
    ranks = pa.DictionaryArray.from_arrays([0, 1, 2] * 2, ["private", "corporal", "major"], ordered=True)
    pyarrow.parquet.write_table(pa.table({"rank": ranks, "pay": [*"abc"] * 2}), tmp_path / "t.parquet")
    exported(tmp_path / "t.parquet", "--export", tmp_path / "t.treestep")
    assert [node["branch"] for node in exported(tmp_path / "t.treestep")["nodes"][1:]] == [
        "private",
        "corporal",
        "major",
    ]


def test_a_rule_through_groups_and_joined_missing_cells_is_true_of_its_rows_alone():
    rows = [
        ["x", "n", "class"],
        *[["p", 2, "a"], ["q", 2, "b"], ["q", "", "b"], ["q", 8, "c"], ["r", 2, "d"], ["", 2, "a"]] * 2,
    ]
    rules = as_rules(finished(rows, categories=GROUPS, join_missing=True).tree)
    assert "IF (x = p or is missing) THEN class = a" in rules
    assert "IF x = q and (n ≤ 5 or is missing) THEN class = b" in rules


def test_resampling_tells_a_clear_winner_from_a_near_tie():
    iris, titanic = work_on("iris").tree, work_on("titanic").tree
    assert [stability_at(iris, iris.dataset.rows, 1).shares[index] for index in (2, 3)] == pytest.approx(
        [0.5, 0.5], abs=0.1
    )
    assert stability_at(titanic, titanic.dataset.rows, 1).shares[titanic.question(0).attribute] == 1
