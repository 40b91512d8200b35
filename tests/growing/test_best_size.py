"""Best size, the other ways to prune, and cross-validation of whatever made the tree."""

from collections import Counter
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pytest

from engine.data import edits
from engine.data.holdout import dealt
from engine.data.settings import Settings
from engine.explain.cuts import cut_working
from engine.explain.formula import as_text
from engine.id3 import moves
from engine.id3.grove import Grove, plant_together
from engine.id3.grow import plant
from engine.id3.naming import asked_at
from engine.id3.questions import Cuts, EachValue
from engine.id3.rules import Categories, Rules
from engine.judge.evaluate import try_on
from engine.judge.examples import held_out
from engine.judge.prune import Method
from engine.judge.weakest_link import weakest_links
from engine.project import commands
from engine.project.history import History
from engine.project.overfitting import may_overfit, overfitting
from engine.project.pruning import back_to_plain_id3, best_size, plan_for, prune, resize, with_validation_rows
from engine.project.work import revise
from engine.resources import SAMPLES
from tests.benchmarks.sizing import scored
from tests.helpers import bytes_of, cells_of, finished, random_rows, reopened, shared, table_for, with_weights, work_on


def test_best_size_finds_the_rule_behind_the_loans():
    work = commands.test_on(work_on("loans"), None, 0.3)
    whole, best = commands.finish(work), best_size(work)
    assert set(best.tree.questions.attributes[best.tree.is_split]) == {1, 2, 3}
    assert best.tree.leaf_count == 4
    assert best.trial.figures.accuracy > whole.trial.figures.accuracy + 0.07
    assert max(whole.trial.fit_by_level) > whole.trial.fit_by_level[-1] + 0.05
    assert (overfitting(best), overfitting(finished("tennis")), overfitting(finished("penguins"))) == (None, None, None)
    assert "100.0% on their own rows" in overfitting(whole)


def test_telco_gets_a_small_tree_as_good_as_rparts():
    accuracy, leaves = scored(shared("bench/telco.csv"), best_size)
    assert (accuracy > 0.785, leaves < 14) == (True, True)


@pytest.mark.parametrize("sample", ["loans", "diabetes", "penguins"])
def test_shuffled_labels_give_a_tiny_tree_and_chance_results(sample):
    table = SAMPLES[sample].table()
    rows = cells_of(table)
    labels = Random(1).sample([row[-1] for row in rows], len(rows))
    work = best_size(work_on([table.names, *([*row[:-1], label] for row, label in zip(rows, labels, strict=True))]))
    answers = work.cross_validated(3).answers
    assert work.tree.leaf_count <= 3
    assert answers.fit == pytest.approx(replace(answers, predicted=answers.guessed).fit, abs=0.04)


@pytest.mark.parametrize("criterion", ["gain", "variance"])
def test_the_curve_is_what_pruning_each_fold_by_hand_gives(criterion, monkeypatch):
    monkeypatch.setattr("engine.judge.sizing.FIRST_LEAVES", 1_000)
    for seed in range(5):
        rows, settings = table_for(criterion, Random(seed), 90)
        rows, settings = with_weights(rows, settings, [Random(row).random() + 0.2 for row in range(len(rows) - 1)])
        work = prune(finished(rows, settings), Method.COST_COMPLEXITY)
        dataset, sizing, losses = work.tree.dataset, work.sizing, []
        assert [sizing.tree(size).leaf_count for size in range(len(sizing.leaves))] == sizing.leaves.tolist()
        prices = [*np.sqrt(sizing.prices[1:] * sizing.prices[:-1]), np.inf]
        for training, test_rows in dealt(dataset.rows, dataset.strata, min(10, len(dataset.rows)), 1):
            tree = moves.finish(plant(dataset.trained_on(training), work.rules))
            links, share = weakest_links(tree, tree.leads_to_forced), tree.weights[0] / work.tree.weights[0]
            examples = held_out(work.table, dataset, test_rows)
            losses.append([try_on(links.pruned_at(price * share), examples).loss[0] for price in prices])
        assert sizing.errors == pytest.approx(np.sum(losses, axis=0) / work.tree.weights[0])


def test_best_size_keeps_forced_splits_exactly_with_those_that_lead_to_them():
    work = commands.step(work_on("loans"))
    work = commands.force(work, work.tree.key(2), EachValue(work.tree.dataset.index_of["Region"]))
    tree = best_size(work).tree
    assert [(asked_at(tree, node), len(tree.children(node))) for node in (0, 2)] == [("History", 4), ("Region", 4)]
    assert tree.leaf_count < 20


def test_a_best_tree_replays_survives_edits_and_is_saved_with_its_procedure(tmp_path):
    best = work = best_size(work_on("loans"))
    work = commands.reset(work)
    while commands.can_grow(work):
        work = commands.step(work)
    assert (bytes_of(work.tree), work.procedure) == (bytes_of(best.tree), best.procedure)
    edited = revise(best, "", edits.without_rows(best.table, range(5)))
    assert (edited.tree.leaf_count, edited.procedure.pruning.is_best_size) == (4, True)
    assert reopened(History(best), tmp_path).now.procedure == best.procedure


def test_folds_judge_the_tree_on_screen(monkeypatch):
    sizes = []
    monkeypatch.setattr("engine.judge.folds.try_on", lambda tree, rows: sizes.append(tree) or try_on(tree, rows))

    def fold_trees(work):
        sizes.clear()
        work.cross_validated(3)
        return sizes

    start = work_on("loans")
    assert [len(tree.steps) for tree in fold_trees(commands.step(commands.step(start)))] == [2, 2, 2]
    assert max(tree.leaf_count for tree in fold_trees(best_size(start))) < 12
    assert all(12 < tree.leaf_count <= 40 for tree in fold_trees(resize(best_size(start), 30)))
    whole = [tree.leaf_count for tree in fold_trees(commands.finish(start))]
    assert max(tree.leaf_count for tree in fold_trees(prune(commands.finish(start), Method.ERROR_BASED))) < min(whole)


def test_the_melons_are_pruned_against_their_validation_file(exported, tmp_path):
    train, validation = shared("books/melons-train.csv"), shared("books/melons-validation.csv")
    forced = train, "--force", 0, "umbilicus"
    assert exported(*forced, "--test", validation)["test"]["accuracy"] == pytest.approx(3 / 7)
    pruned = exported(*forced, "--validation", validation, "--export", tmp_path / "t.treestep")
    assert (pruned["rows"], pruned["validation"]["accuracy"]) == (10, pytest.approx(5 / 7))
    assert exported(tmp_path / "t.treestep", "--folds", 2)["validation"] == pruned["validation"]


@pytest.mark.parametrize(
    ("sample", "method"),
    [
        *(("loans", method) for method in Method),
        ("diabetes", Method.REDUCED_ERROR),
        ("diabetes", Method.COST_COMPLEXITY),
    ],
)
def test_every_cut_has_a_working_that_ends_in_its_figures(sample, method):
    plan = plan_for(commands.finish(with_validation_rows(work_on(sample))), method)
    for node in plan.cuts[:20].tolist():
        text = " ".join(map(as_text, cut_working(plan, node)))
        assert f"= {plan.errors_text(plan.leaf_errors[node])}" in text
        assert f"= {plan.errors_text(plan.subtree_errors[node])}" in text


def test_the_working_of_a_c45_estimate_can_be_followed():
    rows = [["x", "class"], *[["p", "a"]] * 6, *[["q", "a"]] * 9, ["q", "b"], ["r", "b"], ["r", "a"]]
    lines = [as_text(line) for line in cut_working(plan_for(finished(rows), Method.ERROR_BASED), 0)]
    assert lines[1] == "f = (2 + 0.5)/18 = 0.1389"
    assert lines[3] == "Expected errors = 18 × 0.2028 = 3.65"
    assert lines[4] == "Branches = 1.24 + 2.41 + 1.79 = 5.44"


def test_trees_in_a_grove_are_those_that_grow_alone():
    for seed in range(10):
        tree = work_on(random_rows(Random(seed), 120), categories=Categories.TWO_GROUPS).tree
        datasets = [tree.dataset.trained_on(tree.dataset.rows[first::2]) for first in (0, 1)]
        grove = Grove(plant_together(datasets, tree.rules))
        grove.grow_to(3)
        grove.grow_to(1_000)
        assert [bytes_of(each) for each in grove.trees()] == [
            bytes_of(moves.finish(plant(each, tree.rules))) for each in datasets
        ]


def test_a_table_of_counts_gets_the_best_size_of_its_repeated_rows():
    table = SAMPLES["titanic"].table()
    rows = [[*table.names, "count"], *([*row, n] for row, n in Counter(map(tuple, cells_of(table))).items())]
    plain, counts = best_size(work_on("titanic")), best_size(work_on(rows, Settings(weight="count")))
    assert counts.tree.keys.tolist() == plain.tree.keys.tolist()
    assert counts.cross_validated(3).figures.accuracy == pytest.approx(
        plain.cross_validated(3).figures.accuracy, abs=0.015
    )


def test_survey_weights_in_whole_numbers_are_no_more_evidence():
    table = SAMPLES["diabetes"].table()
    rows = [table.names, *cells_of(table)]
    heavy = best_size(work_on(*with_weights(rows, Settings(), [1_000] * len(table))))
    assert heavy.tree.keys.tolist() == best_size(work_on("diabetes")).tree.keys.tolist()


@pytest.mark.parametrize(
    "move",
    [
        commands.split,
        commands.finish_below,
        commands.make_leaf,
        partial(commands.force, question=Cuts(0, (40.5,), chosen=True)),
    ],
)
def test_what_is_done_to_a_best_tree_is_part_of_its_procedure(move, tmp_path):
    best = best_size(work_on("loans"))
    steered = move(best, best.tree.key(1))
    again = revise(reopened(History(steered), tmp_path).now, "", rules=replace(steered.rules, max_depth=99))
    assert (again.tree.keys.tolist(), again.tree.statuses.tolist()) == (
        steered.tree.keys.tolist(),
        steered.tree.statuses.tolist(),
    )
    assert "best size is found again in each fold" in str(again.procedure)
    assert "then your changes" in str(again.procedure)
    assert may_overfit(steered) == (move is commands.finish_below)
    assert back_to_plain_id3(steered).rules == Rules()


def test_a_leaf_of_the_users_makes_no_split_forced():
    work = commands.step(work_on("loans"))
    assert not best_size(commands.make_leaf(work, work.tree.key(1))).tree.is_forced.any()
