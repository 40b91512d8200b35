"""Rates, curves and segments, against scikit-learn, SciPy and pandas."""

import re
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from engine.data.settings import Settings
from engine.export.as_text import as_rules
from engine.id3.rules import Categories
from engine.id3.shortest import Paths
from engine.judge.evaluate import training_fit
from engine.judge.importance import importances
from engine.judge.prune import Method
from engine.judge.ranking import cutoff_from_costs, ranking_of
from engine.judge.segments import segments_of
from engine.project import commands
from engine.project.history import History
from engine.project.interest import set_cutoff, set_interest
from engine.project.pruning import best_size, plan_for
from engine.project.work import begin
from engine.reading.files import read_table
from engine.resources import SAMPLES
from tests.helpers import bytes_of, finished, reopened, rules_of, shared, with_weights, work_on


def opened(name, target=None, positive=None, weight=None, test_share=0.0, **rules):
    settings = Settings(target=target, weight=weight, test_share=test_share)
    work = begin(read_table(shared(f"real/{name}")), settings, rules_of(**rules))
    return commands.finish(set_interest(work, positive) if positive else work)


@pytest.mark.parametrize("seed", range(8))
def test_auc_and_the_curves_are_scikit_learns(seed):
    random = np.random.RandomState(seed)
    rates, weights = random.randint(0, 9, 200) / 8, random.uniform(0.1, 3, 200) if seed % 2 else np.ones(200)
    actual = random.random_sample(200) < 0.1 + rates / 2
    ranking = ranking_of(rates, weights * actual, weights * ~actual)
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(actual, rates, sample_weight=weights))
    assert ranking.average_precision == pytest.approx(
        metrics.average_precision_score(actual, rates, sample_weight=weights)
    )
    alarms, recall, cutoffs = metrics.roc_curve(actual, rates, sample_weight=weights, drop_intermediate=False)
    assert np.allclose(
        [ranking.false_alarm_rate, ranking.recall, ranking.cutoffs], [alarms[1:], recall[1:], cutoffs[1:]]
    )
    precision = metrics.precision_recall_curve(actual, rates, sample_weight=weights)[0][-2::-1]
    assert np.allclose(ranking.precision, precision)
    assert np.allclose(ranking.lift, precision / np.average(actual, weights=weights))


@pytest.mark.parametrize(
    ("name", "target", "positive", "weight"),
    [
        ("Telco-Customer-Churn.csv", "Churn", "Yes", None),
        ("nonvoters_data.csv", "voter_category", "always", "weight"),
        ("kc_house_data.csv", "price", None, None),
    ],
)
def test_segments_are_a_pandas_groupby(name, target, positive, weight):
    work = opened(name, target, positive, weight, test_share=0.3, max_depth=3)
    segments, rows = segments_of(work.tree, work.trial, {}), pd.read_csv(shared(f"real/{name}"))
    rows = pd.DataFrame().assign(
        y=rows[target] == positive if positive else rows[target], w=rows[weight] if weight else 1.0
    )
    for prefix, trial in (("", work.training_trial), ("test ", work.trial)):
        part = rows.iloc[trial.examples.rows].assign(node=trial.ends, total=lambda part: part.y * part.w)
        sums = part.groupby("node").agg(rows=("w", "size"), w=("w", "sum"), total=("total", "sum"))
        sums = sums.reindex(segments.frame.index, fill_value=0)
        found = segments.frame
        assert found[f"{prefix}rows"].tolist() == sums["rows"].tolist()
        assert np.allclose(found[f"{prefix}value"], sums.total / sums.w, equal_nan=True)
        assert np.allclose(
            found[f"{prefix}lift"], sums.total / sums.w / (part.total.sum() / part.w.sum()), equal_nan=True
        )
        assert np.allclose(found[f"{prefix}running part"], sums.total.cumsum() / part.total.sum())
        for node, group in part.groupby("node") if not weight else ():
            if node in found.index and len(group) > 1:
                wanted = (
                    stats.binomtest(group.y.sum(), len(group)).proportion_ci(method="wilson")
                    if positive
                    else stats.ttest_1samp(group.y, 0).confidence_interval()
                )
                assert found.loc[node, [f"{prefix}low", f"{prefix}high"]].tolist() == pytest.approx(
                    list(wanted), abs=1e-6 * (wanted[1] - wanted[0])
                )
    assert segments.frame["value"].is_monotonic_decreasing


def test_survey_weights_make_an_interval_no_narrower_whatever_their_unit():
    def width(weights):
        rows = [["x", "class"], *([["a", "yes"], ["a", "no"]] * 20)]
        work = work_on(*with_weights(rows, Settings(), weights))
        figures = segments_of(work.tree, None, {}).frame.iloc[0]
        return figures["high"] - figures["low"]

    assert width([0.5] * 40) == pytest.approx(width([5000.5] * 40)) == pytest.approx(width([1] * 40))
    assert width([0.5, 0.5, 9.5, 9.5] * 10) > width([1] * 40) > width([3] * 40)


def test_a_rule_has_one_condition_for_each_column():
    work = opened("Telco-Customer-Churn.csv", categories=Categories.YES_NO, max_depth=9)
    paths, names = Paths(work.tree), [attribute.name for attribute in work.tree.dataset.attributes]
    rules = [paths.rule(node) for node in np.flatnonzero(~work.tree.is_split).tolist()]
    assert all(len(re.findall(rf"\b{name} ", rule)) <= 1 for rule in rules for name in names)
    assert any("tenure in (" in rule for rule in rules) and any("PaymentMethod is not" in rule for rule in rules)


def test_best_size_keeps_a_rare_class_in_sight():
    plain = best_size(opened("stroke.csv", max_depth=None))
    work = set_interest(plain, "1")
    assert (plain.tree.leaf_count, 1 < work.tree.leaf_count <= 12) == (1, True)
    assert work.cross_validated(10).figures.auc >= 0.80


def test_a_cutoff_relabels_the_leaves_and_changes_no_split(tmp_path):
    before = opened("stroke.csv", positive="1", test_share=0.3, max_depth=4)
    work = set_cutoff(before, cutoff_from_costs(9, 1))
    tree, answers = work.tree, work.trial.answers
    assert bytes_of(tree) == bytes_of(before.tree)
    assert tree.prediction.tolist() == (tree.statistics[:, 1] * 10 >= tree.sizes).astype(int).tolist()
    assert work.trial.confusion[:2].tolist() == metrics.confusion_matrix(answers.actual, answers.rates >= 0.1).tolist()
    assert training_fit(tree) == pytest.approx(work.training_trial.figures.accuracy)
    assert work.trial.figures.baseline == before.trial.figures.baseline
    for method in (Method.ERROR_BASED, Method.COST_COMPLEXITY):
        assert plan_for(work, method).cuts.tolist() == plan_for(before, method).cuts.tolist()
    assert reopened(History(work), tmp_path).now.tree.prediction.tolist() == tree.prediction.tolist()
    assert "times the average" in as_rules(tree)


def test_importance_does_not_reward_noise():
    found = dict(importances(opened("Telco-Customer-Churn.csv").tree))
    assert next(iter(found)) == "Contract" and found.get("gender", 0) < 0.005
    random = Random(1)
    rows = [[*(str(random.random()) for _ in range(5)), random.choice("ab")] for _ in range(2_000)]
    rows = [[*row, row[5] if random.random() < 0.7 else random.choice("ab")] for row in rows]
    assert dict(importances(finished([list("stuvwxy"), *rows]).tree))["x"] > 0.95


@pytest.mark.parametrize("leak", [lambda y, r: "sent" if y > 0.97 else "", lambda y, r: f"{(y > 0.97) * 9 + r:.3f}"])
def test_a_column_that_gives_a_rare_target_away_is_named(leak):
    random = Random(2)
    pairs = [(random.random(), random.random()) for _ in range(9_000)]
    rows = [[f"{random.random():.3f}", leak(y, r), "left" if y > 0.97 else "stayed"] for y, r in pairs]
    assert work_on([["age", "letter", "class"], *rows]).giveaway.column == "letter"


def test_honest_tables_raise_no_alarm():
    assert [name for name in SAMPLES if work_on(name).giveaway] == []
    names = "Telco-Customer-Churn.csv", "stroke.csv", "bank.csv", "vote.arff", "Admission_Predict.csv"
    assert [name for name in names if opened(name, max_depth=0).giveaway] == []
