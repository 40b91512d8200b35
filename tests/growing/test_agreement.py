"""What is shown is what routes, and other rows are read as the training rows were."""

import csv
import re
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from engine.data import edits
from engine.data.attribute import Kind
from engine.data.bins import Binning
from engine.data.holdout import shuffled_by_class
from engine.data.settings import Settings
from engine.data.typed import read_typed
from engine.errors import InputError
from engine.explain.curve import threshold_curve
from engine.export.as_json import as_json
from engine.id3.naming import asked_at, rule
from engine.id3.questions import Cuts
from engine.judge.predict import predict_form
from engine.judge.prune import Method, pessimistic_errors, plan_pruning
from engine.judge.scoring import score_table
from engine.project import commands
from engine.project.work import revise
from tests.helpers import exported_function, finished, table_of, work_on, write_csv


def holds(condition, value):
    if found := re.fullmatch(r"x in \((.+), (.+)\]", condition):
        return float(found[1]) < value <= float(found[2])
    _, sign, bound = condition.split()
    return value <= float(bound) if sign == "≤" else value > float(bound)


@pytest.mark.parametrize("binning", [None, Binning(7), Binning(4, equal_count=True)])
def test_the_rule_of_a_row_is_true_of_it_even_at_the_printed_bounds(binning):
    random = Random(1)
    rows = [[round(random.uniform(0, 9), random.choice([4, 12])), random.choice("ab")] for _ in range(25)]
    work = finished([["x", "class"], *rows], Settings(binning=binning))
    printed = {float(text) for node in range(len(work.tree)) for text in re.findall(r"\d[\d.]*", rule(work.tree, node))}
    for value in [near for bound in printed for near in (bound, np.nextafter(bound, 0), np.nextafter(bound, 99))]:
        node, _ = predict_form(work.tree, work.schema, {"x": repr(float(value))})
        assert node and all(holds(condition, value) for condition in rule(work.tree, node).split(" and "))


def test_a_time_on_the_day_of_the_threshold_is_on_that_day(tmp_path):
    work = finished([["when", "class"], ["2024-01-01", "early"], ["2024-01-04", "late"]])
    node, _ = predict_form(work.tree, work.schema, {"when": "2024-01-02 23:00"})
    assert rule(work.tree, node) == "when ≤ 2024-01-02"
    assert exported_function(work, tmp_path)({"when": "2024-01-02 23:00"}) == "early"


def test_an_unseen_value_is_not_explained_as_a_known_one():
    work = finished([["smoker", "class"], ["No", "well"], ["Yes", "ill"]], yes_no=True)
    assert rule(work.tree, predict_form(work.tree, work.schema, {"smoker": "Former"})[0]) == "smoker is not No"


@pytest.mark.parametrize(("known", "other"), [("1234567890123456789", "1234567890123456788"), ("1.1", "1.11")])
def test_a_code_matches_only_itself(known, other, tmp_path):
    rows = [["code", "class"], [known, "rare"], ["55", "usual"], ["55", "usual"]]
    work = finished(rows, Settings(kinds={"code": Kind.CATEGORICAL}))
    assert "never seen" in predict_form(work.tree, work.schema, {"code": other})[1]
    assert [exported_function(work, tmp_path)({"code": code}) for code in (known, other)] == ["rare", "usual"]


DATES = (
    *("5 Sept 2024", "Sept. 6, 2024", "7th September 2024", "Sun, 8 Sep 24", "2024/9/9", "10.09.2024", "13/09/2024"),
    *("14/09/2024 3:04:05 PM GMT+1", "14/09/2024 12:30 am", "2024-09-15T01:00:00.5-05:30", "2024-09-15 06:30 EST"),
)
NUMBERS = ("$1,234.5", "(3)", "–2", "1 200.25", "12,34,567", "4e2", "7.", "40%", "５", "+6")


@pytest.mark.parametrize("cells", [DATES, NUMBERS])
def test_exported_python_reads_every_cell_that_the_app_does(cells, tmp_path):
    work = finished([["x", "class"], *([cell, f"k{index}"] for index, cell in enumerate(cells))])
    assert work.tree.dataset.attributes[0].numeric
    predict = exported_function(work, tmp_path)
    assert [predict({"x": cell}) for cell in cells] == [f"k{index}" for index in range(len(cells))]


def test_cells_that_training_counted_as_missing_are_missing_in_other_files(tmp_path):
    rows = [["dose", "class"], ["<5", "trace"], ["7", "low"], ["9", "high"]]
    work = finished(rows, Settings(kinds={"dose": Kind.NUMERIC}))
    assert commands.test_on(work, table_of(rows)).trial.figures.accuracy == 1
    assert score_table([work.tree], work.settings.conventions, table_of(rows)).added[0].text(0) == "trace"
    assert exported_function(work, tmp_path)({"dose": "<5"}) == "trace"
    assert predict_form(work.tree, work.schema, {"dose": "<5"})[1] == "dose is missing"


@pytest.mark.parametrize(
    ("training", "other", "encoding", "options"),
    [
        ("país,c\nEspaña,a\nPerú,b\nPerú,b\n", "país,c\nEspaña,a\n", "cp850", ["--encoding", "cp850"]),
        ("k:c\nx, y:a\nz, w:b\nz, w:b\n", "k:c\nx, y:a\n", "ascii", ["--separator", ":"]),
        ("red,a\nblue,b\nblue,b\n", "red,a\n", "ascii", ["--header", "0"]),
        ("k;c\nred;a\nblue;b\nblue;b\n", "k,c\nred,a\n", "ascii", ["--separator", ";"]),
        ("title,x\nk,c\nred,a\nblue,b\nblue,b\n", "k,c\nred,a\n", "ascii", ["--header", "2"]),
    ],
)
@pytest.mark.parametrize("through_project", [False, True])
def test_other_files_are_read_as_the_training_file_was(
    training, other, encoding, options, through_project, cli, exported, tmp_path
):
    source, rows, out = tmp_path / "train.csv", tmp_path / "other.csv", tmp_path / "out.csv"
    source.write_text(training, encoding)
    rows.write_text(other, encoding)
    arguments = [source, *options]
    if through_project:
        cli(*arguments, "--export", tmp_path / "p.treestep")
        arguments = [tmp_path / "p.treestep"]
    assert exported(*arguments, "--test", rows, "--predict", rows, "--export", out)["test"]["accuracy"] == 1
    assert [row[2] for row in csv.reader(out.read_text("utf-8-sig").splitlines()[1:])] == ["a"]


def test_a_unicode_test_file_beside_a_training_file_in_a_code_page(exported, tmp_path):
    (tmp_path / "train.csv").write_text("k,c\nEspaña,a\nPerú,b\nPerú,b\n", "cp1252")
    (tmp_path / "test.csv").write_text("k,c\nEspaña,a\n", "utf-8")
    assert (
        exported(tmp_path / "train.csv", "--encoding", "cp1252", "--test", tmp_path / "test.csv")["test"]["accuracy"]
        == 1
    )


def test_a_test_file_needs_only_the_columns_that_are_asked(cli, tmp_path):
    rows = [["Outlook", "Play"], ["Overcast", "Yes"]]
    work = commands.test_on(commands.step(work_on("tennis")), table_of(rows))
    assert (
        revise(work, "", edits.with_cells(edits.with_column(work.table, 0), 0, 0, [["x"]])).trial.figures.accuracy == 1
    )
    further = commands.finish(work)
    assert (len(further.tree), further.trial, 'no column "Wind"' in further.notes[0]) == (8, None, True)
    status, _, message = cli("--sample", "tennis", "--test", write_csv(tmp_path / "t.csv", rows), "--export", "-")
    assert (status, 'no column "Wind"' in message) == (2, True)


@pytest.mark.parametrize("column", [0, 1, 2, 3])
@pytest.mark.parametrize("cell", ["unknown", "007", "2"])
def test_one_cell_of_a_held_out_row_never_changes_the_tree(column, cell):
    random = Random(2)
    rows = [
        [n + 1, random.randrange(2, 12), random.randrange(2), random.choice("xy"), random.choice("ab")]
        for n in range(60)
    ]
    work = finished([["row", "size", "flag", "word", "class"], *rows], Settings(test_share=0.3))
    rows[work.tree.dataset.test_rows[3]][column] = cell
    again = finished([["row", "size", "flag", "word", "class"], *rows], Settings(test_share=0.3))
    assert as_json(again).partition('"nodes"')[2] == as_json(work).partition('"nodes"')[2]


@pytest.mark.parametrize(
    ("cells", "typed", "value"),
    [
        (["1.5", "2.5"], "1,250", 1250),
        (["1.5", "2.5"], "29,49", None),
        (["1,5", "2,5"], "29,49", 29.49),
        (["1,5", "2,5"], "29.49", 29.49),
        (["2", "5"], "29,49", 29.49),
        (["2", "5"], "1,250", None),
        (["2024-01-05", "2024-03-01"], "01/02/2024", None),
    ],
)
def test_a_typed_value_is_read_as_the_table_is_or_refused(cells, typed, value):
    work = work_on([["x", "class"], *([cell, "a"] for cell in cells)])
    if value is None:
        with pytest.raises(InputError, match=typed):
            read_typed(typed, work.tree.dataset.attributes[0], work.schema)
    else:
        assert read_typed(typed, work.tree.dataset.attributes[0], work.schema) == value


def test_c45s_estimate_with_errors_has_its_half():
    # Quinlan's worked example has 16 rows with one error; the normal limit with the correction gives 2.476.
    assert round(float(pessimistic_errors(np.array([16]), np.array([1]))[0]), 3) == 2.476


def test_c45_prefers_a_leaf_that_is_worse_by_less_than_a_tenth():
    for counts in ((a, b, c, d) for a in range(1, 7) for b in range(4) for c in range(4) for d in range(1, 7)):
        cells = ["x", "Y"], ["x", "N"], ["y", "Y"], ["y", "N"]
        work = finished(
            [["a", "class"], *(row for row, count in zip(cells, counts, strict=True) for _ in range(count))]
        )
        plan = plan_pruning(work.tree, Method.ERROR_BASED)
        if 0.01 < (worse := plan.leaf_errors[0] - plan.subtree_errors[0]) < 0.1 and len(work.tree) > 1:
            break
    assert (0.01 < worse < 0.1, plan.cuts.tolist()) == (True, [0])


def test_reduced_error_pruning_counts_rows_that_find_no_branch():
    work = finished([["a", "class"], *[["x", "Y"]] * 3, *[["y", "N"]] * 2, ["new", "N"]])
    dataset = replace(work.tree.dataset.trained_on(np.arange(5)), validation_rows=np.array([5]))
    tree = commands.plain_id3(replace(work, tree=replace(work.tree, dataset=dataset)), None).tree
    plan = plan_pruning(tree, Method.REDUCED_ERROR, work.validation_for(tree.dataset))
    assert (plan.leaf_errors[0], plan.subtree_errors[0], plan.cuts.tolist()) == (1, 1, [0])


def fold_rows(work, folds):
    dealt = shuffled_by_class(work.tree.dataset.rows, work.tree.dataset.target.values, work.settings.seed)
    return [(np.setdiff1d(dealt, dealt[fold::folds]), dealt[fold::folds]) for fold in range(folds)]


def test_every_fold_keeps_a_dragged_threshold():
    work = work_on("iris", max_depth=1)
    curve = threshold_curve(work.tree, work.tree.dataset.rows, 1)
    work = commands.force(work, work.tree.key(0), curve.question(curve.gap_at(2.45)))
    assert asked_at(work.tree, 0) == "Sepal width ≤ 2.45"
    sides, classes, expected = work.tree.dataset.attributes[1].values > 2.45, work.tree.dataset.target.values, []
    for training, test in fold_rows(work, 5):
        answers = [np.bincount(classes[training][sides[training] == side]).argmax() for side in sides[test]]
        expected.append(np.mean(answers == classes[test]))
    assert commands.finish(work).cross_validated(5).by_fold == pytest.approx(expected)


def test_every_fold_cuts_its_own_bins():
    """With the outlier among the training rows, all the others share a bin; without it, they do not."""
    rows = [["x", "class"], *([2 + n % 10, "ab"[n % 10 > 4]] for n in range(40)), [1000, "b"]]
    work = work_on(rows, Settings(binning=Binning(2)))
    perfect = [40 in test for _, test in fold_rows(work, 4)]
    assert [accuracy == 1 for accuracy in commands.finish(work).cross_validated(4).by_fold] == perfect


@pytest.mark.parametrize(("known", "unseen"), [(["1.5", "2"], False), (["1.5", "2.5", "2.50"], True)])
def test_another_spelling_of_a_number_matches_unless_training_tells_such_apart(known, unseen):
    work = finished([["v", "class"], *([cell, cell] for cell in known)], Settings(kinds={"v": Kind.CATEGORICAL}))
    assert ("never seen" in predict_form(work.tree, work.schema, {"v": "1.50"})[1]) == unseen


@pytest.mark.parametrize(
    ("cells", "odd"),
    [
        (["007", "008", "NA"], "abc"),
        (["0", "1", "1.0"], "abc"),
        (["y", "Y", "n"], "maybe"),
        (["1.114", "1.200", "1.350"], "2,5"),
        (["2024-01-01", "2024-01-04", "2024-01-09"], "2024-01-05 10:30"),
    ],
)
def test_a_held_out_cell_has_no_say_in_how_the_others_are_read(cells, odd):
    rows = [[cells[n % 3], "abc"[n % 3]] for n in range(24)]
    work = finished([["x", "class"], *rows], Settings(test_share=0.25))
    rows[work.tree.dataset.test_rows[0]][0] = odd
    again = finished([["x", "class"], *rows], Settings(test_share=0.25))
    assert as_json(again).partition('"nodes"')[2] == as_json(work).partition('"nodes"')[2]


def test_a_picked_threshold_outlives_bins_that_are_turned_on_and_off():
    work = work_on("iris")
    work = commands.force(work, work.tree.key(0), Cuts(1, (2.45,), chosen=True))
    for binning in (Binning(3), None):
        work = revise(work, "", settings=replace(work.settings, binning=binning))
    assert asked_at(work.tree, 0) == "Sepal width ≤ 2.45"


def test_a_column_renamed_to_a_name_in_the_test_file_keeps_its_own_test_cells():
    work = finished([["x", "class"], ["p", "a"], ["q", "b"]])
    work = commands.test_on(work, table_of([["x", "w", "class"], ["q", "p", "b"]]))
    assert commands.rename_column(work, edits.renamed(work.table, 0, "w")).trial.figures.accuracy == 1


def test_an_empty_line_of_a_one_column_file_is_predicted_too(cli, tmp_path):
    (tmp_path / "new.csv").write_text("Outlook\nSunny\n\nRain\n\n")
    cli("--sample", "tennis", "--levels", 1, "--predict", tmp_path / "new.csv", "--export", tmp_path / "out.csv")
    rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1:])
    assert [row[0] for row in rows] == ["Sunny", "", "Rain"]
