"""Every printed line gives its printed result on a calculator."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from engine.data.bins import Binning
from engine.explain.columns import overview, pair_working
from engine.explain.curve import threshold_curve
from engine.explain.cuts import cut_working
from engine.explain.digits import value_of
from engine.explain.formula import Line
from engine.explain.threshold_table import threshold_table
from engine.explain.working import work_out
from engine.id3.candidates import candidates_at
from engine.id3.partition import rows_at
from engine.judge.prune import methods_for, plan_pruning
from engine.project import commands
from engine.project.work import begin
from engine.reading.files import read_table
from engine.teaching.solution import solution
from tests.growing.calculator import assert_adds_up
from tests.helpers import CRITERIA, finished, shared, table_for, with_weights, work_on


def random_work(seed, criterion):
    random = Random(seed)
    rows, settings = table_for(criterion, random, random.choice([12, 60]))
    if criterion not in CRITERIA:
        unit = random.choice([1, -1, 1e-4, 1e6])
        rows = [rows[0], *([*row[:-1], f"{float(row[-1]) * unit:.6g}"] for row in rows[1:])]
    if seed % 3 == 0:
        rows, settings = with_weights(rows, settings, [f"{random.lognormvariate(0, 1):.4f}" for _ in rows[1:]])
    return finished(rows, replace(settings, decimals=random.choice([1, 2, 3, 3, 4, 6])), criterion=criterion)


@pytest.mark.parametrize("criterion", [*CRITERIA, "variance", "deviation"])
def test_the_working_of_every_candidate(criterion):
    sums = 0
    for seed in range(30):
        tree = random_work(seed, criterion).tree
        for node in tree.steps[:4].tolist():
            for candidate in candidates_at(tree, node):
                working = work_out(tree, rows_at(tree, node), candidate.question)
                sums += assert_adds_up(working.lines)
                assert abs(value_of(working.lines[-1].terms[-1][1]) - value_of(tree.show(candidate.score))) <= max(
                    10.0**-tree.dataset.decimals, candidate.score / 10
                )
    assert sums > 1_000


def test_the_working_of_every_cut_and_pair_of_columns():
    sums = 0
    for seed in range(24):
        work = random_work(seed, "variance" if seed % 4 == 1 else "gain")
        for method in methods_for(work.tree.target):
            plan = plan_pruning(work.tree, method, work.training_trial.examples)
            sums += sum(assert_adds_up(cut_working(plan, node)) for node in plan.cuts.tolist())
        first, second = overview(work.tree.dataset, Binning(4)).profiles[:2]
        sums += assert_adds_up(pair_working(first, second, work.settings.decimals, nats=seed % 2))
    assert sums > 300


def test_the_tennis_solution_in_every_format(cli, tmp_path):
    assert assert_adds_up([block for block in solution(finished("tennis")) if isinstance(block, Line)]) >= 46
    cli(
        "--sample",
        "tennis",
        "--decimals",
        5,
        *(word for kind in ("html", "tex", "svg", "dot") for word in ("--export", tmp_path / f"t.{kind}")),
    )
    assert ["0.24675" in path.read_text("utf-8") for path in tmp_path.glob("t.*")] == [True] * 4


def test_every_threshold_is_listed_with_its_counts():
    tree = begin(read_table(shared("books/melons.csv"))).tree
    index = next(index for index, each in enumerate(tree.dataset.attributes) if each.name.lower() == "density")
    table = threshold_table(tree, threshold_curve(tree, tree.dataset.rows, index), 100)
    assert (len(table.rows), table.rows[3]) == (16, ["0.3815", "4, 0", "5, 8", "★ 0.262"])


@pytest.mark.parametrize("criterion", ["gini", "variance"])
def test_a_listed_threshold_is_as_its_own_working_has_it(criterion):
    for seed in range(15):
        tree = random_work(seed, criterion).tree
        for index in (index for index, each in enumerate(tree.dataset.attributes) if each.numeric):
            curve = threshold_curve(tree, tree.dataset.rows, index, [None, 0, 1][seed % 3])
            table = curve and threshold_table(tree, curve, 5)
            for gap, line in zip(table.gaps, table.rows, strict=True) if table else ():
                working = work_out(tree, tree.dataset.rows, curve.question(gap))
                assert value_of(line[3].strip("★ ")) == pytest.approx(value_of(tree.show(working.score)), abs=1e-9)
                if criterion == "gini":
                    assert line[1] == ", ".join(working.table()[1][1 : 1 + np.count_nonzero(tree.statistics[0])])


def test_the_weighted_gini_is_given_as_books_print_it():
    said = commands.step(work_on("tennis", criterion="gini", yes_no=True)).said
    assert "lowest weighted Gini, 0.357" in said and "0.102" in said
