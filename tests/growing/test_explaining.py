import math

import pytest
from sklearn.metrics import mutual_info_score

from engine.data.bins import Binning
from engine.explain.columns import contingency, overview, pair_working
from engine.explain.formula import as_text
from engine.explain.working import work_out
from engine.export.as_latex import latex_of
from engine.id3.questions import EachValue
from engine.teaching.blocks import working_blocks
from engine.wording import figure, percent
from tests.growing.calculator import assert_adds_up
from tests.helpers import MARKUP, work_on


def test_the_working_for_outlook():
    tree = work_on("tennis").tree
    working = work_out(tree, tree.dataset.rows, EachValue(0))
    assert "H(node) = − 5/14 log₂ 5/14 − 9/14 log₂ 9/14 = 0.5305 + 0.4098 = 0.940" in working.text()
    assert "Gain = 0.9403 − 0.6935 = 0.247\nA book that rounds at each step gets 0.246." in working.text()
    assert r"\frac{5}{14} \log_2 \frac{5}{14}" in latex_of(working_blocks(working))
    assert working.table()[-1] == ["all", "5", "9", "14"]


def test_latex_keeps_the_users_text_literal():
    tree = work_on(MARKUP).tree
    latex = latex_of(working_blocks(work_out(tree, tree.dataset.rows, EachValue(0))))
    assert r"a\&b" in latex
    assert "$<$b$>$age" in latex


def test_many_branches_and_classes_stay_short():
    rows = [["a", "class"], *([f"v{n % 300}", f"k{n * 7 % 90}"] for n in range(3_000))]
    tree = work_on(rows).tree
    working = work_out(tree, tree.dataset.rows, EachValue(0))
    assert len(working.lines) < 45
    assert working.table()[-2][0] == "260 other branches"
    assert_adds_up(working.lines)


def test_mutual_information_is_scikit_learns():
    made = overview(work_on("penguins").tree.dataset, Binning(5, equal_count=True))
    for i, x in enumerate(made.profiles):
        for j, y in enumerate(made.profiles):
            assert made.shared[i, j] * math.log(2) == pytest.approx(mutual_info_score(x.codes, y.codes), abs=1e-10)
    assert made.gains == sorted(made.gains, reverse=True)
    assert "5 equal-count bins" in made.method
    assert contingency(*made.profiles[:2])[-1][-1] == "344"
    for nats in (False, True):
        lines = pair_working(*made.profiles[:2], 3, nats=nats)
        assert_adds_up(lines)
        assert as_text(lines[-1]).endswith(figure(made.gains[1] * (math.log(2) if nats else 1)))


def test_figures_round_as_on_paper_and_never_hide_a_difference():
    assert [figure(v) for v in (0.0625, 0.0, 0.0002, 1.0)] == ["0.063", "0.000", "0.00020", "1.000"]
    assert [percent(v) for v in (0.99999, 1, 0.00001)] == ["99.9%", "100.0%", "0.1%"]
