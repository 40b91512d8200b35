import math
import re
from random import Random

import pytest
from sklearn.metrics import mutual_info_score

from engine.data.bins import Binning
from engine.explain.columns import contingency, overview, pair_working
from engine.explain.formula import as_text
from engine.explain.practice import mark_choice, mark_impurity, mark_score
from engine.explain.working import work_out
from engine.id3.candidates import candidates_at
from engine.id3.questions import EachValue
from engine.wording import figure, percent
from tests.helpers import CRITERIA, MARKUP, XOR, finished, random_rows, work_on


def values_of(line):
    """Each side of a printed equation that is arithmetic, evaluated, with its number of figures."""
    for side in as_text(line).split(" = ")[1:]:
        code = re.sub(r"(log₂|ln) (\d+/\d+)", lambda m: f"* {'log2' if m[1] == 'log₂' else 'log'}({m[2]})", side)
        if not re.search(r"H\(|more", code):
            code = code.replace("−", "-").replace("×", "*").replace("²", "**2")
            yield eval(code, {"log2": math.log2, "log": math.log}), len(re.findall(r"\d\.\d", side))


def assert_adds_up(lines):
    for line in lines:
        *sides, (result, _) = values_of(line)
        for value, figures in sides:
            slack = 0.0005 * (figures + 1) + 1e-9
            if as_text(line).startswith("Gain ratio"):
                slack = 0.001 / float(line.terms[1][1].bottom) + 0.0005
            assert abs(value - result) <= slack, as_text(line)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_printed_terms_add_up_to_the_printed_result(criterion):
    for seed in range(25):
        tree = work_on(random_rows(Random(seed), 200), criterion=criterion, yes_no=seed % 3 == 0).tree
        for candidate in candidates_at(tree, 0):
            working = work_out(tree, tree.dataset.rows, candidate.question)
            assert_adds_up(working.lines)
            assert as_text(working.lines[-1]).endswith(figure(candidate.score))


def test_the_working_for_outlook():
    tree = work_on("tennis").tree
    working = work_out(tree, tree.dataset.rows, EachValue(0))
    assert "H(node) = − 5/14 log₂ 5/14 − 9/14 log₂ 9/14 = 0.531 + 0.410 = 0.940" in working.text()
    assert "Gain = 0.940 − 0.694 = 0.247" in working.text()
    assert r"\frac{5}{14} \log_2 \frac{5}{14}" in working.latex()
    assert working.table()[-1] == ["all", "5", "9", "14"]


def test_latex_keeps_the_users_text_literal():
    tree = work_on(MARKUP).tree
    latex = work_out(tree, tree.dataset.rows, EachValue(0)).latex()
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
        lines = pair_working(*made.profiles[:2], nats=nats)
        assert_adds_up(lines)
        assert as_text(lines[-1]).endswith(figure(made.gains[1] * (math.log(2) if nats else 1)))


@pytest.mark.parametrize(
    ("typed", "right", "comment"),
    [
        *((typed, True, "right") for typed in ("0.247", "0.246", "0,25", ".2467", "0.24")),
        ("0.171", False, "natural log"),
        ("0.293", False, "plain average"),
        ("0.694", False, "weighted entropy"),
        ("0.2", False, "two decimals"),
        ("0.5", False, "not 0.5"),
        ("lots", False, "should be a number"),
    ],
)
def test_marking_a_gain(typed, right, comment):
    tree = work_on("tennis").tree
    mark = mark_score(typed, work_out(tree, tree.dataset.rows, EachValue(0)))
    assert (mark.right, comment in mark.comment) == (right, True)


def test_marking_choices_and_entropies():
    tennis, iris = work_on("tennis").tree, work_on("iris").tree
    assert "lowest" in mark_choice(tennis, 0, candidates_at(tennis, 0), 1).comment
    assert [mark_choice(iris, 0, candidates_at(iris, 0), choice).right for choice in (1, 2, 3, None)] == [
        False,
        True,
        True,
        False,
    ]
    assert mark_choice(finished("tennis").tree, 1, [], None).right
    assert mark_impurity("1", work_on(XOR).tree, 0).right
    assert not mark_impurity("1", work_on("tennis").tree, 0).right


def test_figures_round_as_on_paper_and_never_hide_a_difference():
    assert [figure(v) for v in (0.0625, 0.0, 0.0002, 1.0)] == ["0.063", "0.000", "0.00020", "1.000"]
    assert [percent(v) for v in (0.99999, 1, 0.00001)] == ["99.9%", "100.0%", "0.1%"]
