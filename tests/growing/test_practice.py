"""Marking a student's working."""

import pytest

from engine.explain.marking import Asked, Blank, Exercise
from engine.explain.practice import Attempt, Practice
from engine.id3.candidates import candidates_at
from tests.helpers import XOR, work_on


def exercise(source, **rules):
    work = work_on(source, **rules)
    return Exercise(work.schema, work.tree, 0, work.tree.dataset.rows, candidates_at(work.tree, 0))


def first_slip(at, entries, decision=0):
    return next((mark for mark in at.marks(entries, decision) if mark.slip), None)


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        *((typed, None) for typed in ("0.247", "0.246", "0,25", ".2467", "0.24", "37/150")),
        ("0.171", "natural log"),
        ("0.293", "plain average"),
        ("0.694", "weighted entropy"),
        ("0.336", "miscount"),
        ("0.2", "two decimals"),
        ("0.5", "again"),
        ("1/0", "not a number"),
    ],
)
def test_marking_a_gain(typed, hint):
    mark = first_slip(exercise("tennis"), {Blank(Asked.SCORE): typed})
    assert mark is None if hint is None else hint in mark.slip.hint and "0.247" not in mark.slip.hint


@pytest.mark.parametrize("half", ["1/2", "0,5", "0.5", " 1 / 2 "])
def test_a_half_may_be_written_in_any_way(half):
    assert first_slip(exercise(XOR, criterion="gini"), {Blank(Asked.NODE_IMPURITY): half}, None) is None


def test_the_first_wrong_line_gets_a_second_try_and_then_its_answer():
    at, sunny_no = exercise("tennis"), Blank(Asked.COUNT, 0, 2, 0)
    entries = {
        Blank(Asked.SCORE): "0.336",
        Blank(Asked.IMPURITY, 0, 2): "0.722",
        sunny_no: "4",
        Blank(Asked.NODE_IMPURITY): "0.94",
    }
    attempt, mark = Attempt().checked(at.marks(entries, 0))
    assert (mark.what, "miscount" in mark.slip.hint, attempt.told) == ("The count of No in Outlook, Sunny", True, set())
    attempt, mark = attempt.checked(at.marks(entries, 0))
    assert (mark.answer, attempt.told) == ("3", {sunny_no})
    attempt, mark = attempt.checked(at.marks(entries, 0))
    assert "Counts of 4 and 1" in mark.slip.hint
    assert Practice().with_attempt(1, attempt).to_revise == ["Counting the rows of each class (2 slips)"]


def test_a_threshold_is_the_students_own():
    at, threshold = exercise("iris"), Blank(Asked.DETAIL, 2)
    assert "2.45" not in str(at.branch_names(2))
    assert [first_slip(at, {threshold: text}, 2) for text in ("2.45", "2,5", "5/2")] == [None] * 3
    mark = first_slip(at, {threshold: "4.75", Blank(Asked.COUNT, 2, 0, 1): "44"}, 2)
    assert mark.slip.hint == "another threshold does better"
    assert "each side" in first_slip(at, {threshold: "99"}, 2).slip.hint
    assert [first_slip(at, {}, choice) is None for choice in (1, 2, 3, None)] == [False, True, True, False]
