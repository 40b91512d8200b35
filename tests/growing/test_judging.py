import csv
import runpy
from random import Random

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_score, recall_score

from engine.data import edits
from engine.data.bins import Binning
from engine.data.conventions import Conventions
from engine.data.settings import Settings
from engine.errors import InputError
from engine.export.as_json import as_json
from engine.export.as_python import as_python
from engine.id3 import moves
from engine.id3.candidates import best_question
from engine.judge.compare import differing
from engine.judge.evaluate import training_fit, training_fit_by_level, try_on
from engine.judge.importance import importances
from engine.judge.predict import predict_form
from engine.judge.prune import Method, pessimistic_errors, plan_pruning
from engine.project import commands
from engine.project.pruning import prune, with_validation_rows
from engine.project.work import begin
from engine.reading.files import read_table
from tests.helpers import bytes_of, finished, random_rows, shared, table_of, work_on, write_csv


def test_pruned_accuracy_is_in_the_range_of_wekas_j48(exported):
    j48 = {"vote": 0.963, "credit-g": 0.705, "diabetes": 0.738, "iris": 0.96}
    ours = [exported(shared(f"real/{name}.arff"), "--prune", "--folds", 10)["evaluation"]["accuracy"] for name in j48]
    assert np.mean(ours) >= np.mean(list(j48.values())) - 0.015


@pytest.mark.parametrize("method", [None, *Method])
def test_shuffled_labels_score_at_chance(method):
    random = Random(3)
    work = work_on([[*"abc", "class"], *([*(random.random() for _ in "abc"), random.choice("YN")] for _ in range(600))])
    work = commands.finish(with_validation_rows(work))
    assert (prune(work, method) if method else work).cross_validated(5).figures.accuracy == pytest.approx(0.5, abs=0.06)


def test_c45s_error_estimates():
    # Quinlan's worked example gives 6 x 0.206, 9 x 0.143 and 1 x 0.750.
    assert (pessimistic_errors(np.array([6, 9, 1]), np.zeros(3)) / [6, 9, 1]).round(3).tolist() == [0.206, 0.143, 0.75]


@pytest.mark.parametrize("method", [Method.ERROR_BASED, Method.REDUCED_ERROR])
def test_stepping_the_cuts_gives_the_tree_of_pruning_at_once(method):
    work = stepped = finished("penguins", Settings(target="Sex", validation_share=0.25))
    while (after := prune(stepped, method, 1)) is not stepped:
        assert after.said.startswith("Pruned node")
        stepped = after
    assert len(stepped.tree) < len(work.tree)
    assert bytes_of(stepped.tree) == bytes_of(prune(work, method).tree)


def test_a_forced_split_is_pruned_only_when_asked():
    work = work_on([["a", "class"], *[["x", "Y"]] * 8, *[["y", "Y"]] * 8, ["y", "N"]])
    tree = moves.force(work.tree, 0, best_question(work.tree, 0, 0))
    plan = plan_pruning(tree, Method.ERROR_BASED)
    assert (len(plan.apply()), plan.spared.tolist()) == (3, [0])
    assert len(plan_pruning(tree, Method.ERROR_BASED, spare_forced=False).apply()) == 1


@pytest.mark.parametrize("binning", [None, Binning(4)])
def test_test_rows_never_influence_the_tree(binning):
    random = Random(5)
    rows = [["a", "b", "class"], *([random.random(), random.random(), random.choice("YNN")] for _ in range(200))]
    settings = Settings(test_share=0.3, validation_share=0.25, binning=binning)
    before = prune(finished(rows, settings), Method.REDUCED_ERROR)
    test_rows = before.tree.dataset.test_rows
    assert abs(sum(rows[row + 1][2] == "Y" for row in test_rows) - 0.3 * sum(row[2] == "Y" for row in rows)) <= 1
    for row in test_rows:
        rows[row + 1][:2] = 100 * random.random(), -random.random()
    after = prune(finished(rows, settings), Method.REDUCED_ERROR)
    assert as_json(before).partition('"nodes"')[2] == as_json(after).partition('"nodes"')[2]


def test_the_measures_are_scikit_learns():
    trial = finished("penguins", Settings(target="Island", test_share=0.4)).trial
    assert (trial.confusion[:-1] == confusion_matrix(trial.answers.actual, trial.answers.predicted)).all()
    assert trial.precision == pytest.approx(
        precision_score(trial.answers.actual, trial.answers.predicted, average=None)
    )
    assert trial.recall == pytest.approx(recall_score(trial.answers.actual, trial.answers.predicted, average=None))
    assert sum(share for _, share in importances(trial.tree)) == pytest.approx(1)


def test_accuracy_by_level_is_that_of_the_tree_cut_there():
    for seed in range(15):
        work = finished(random_rows(Random(seed)), Settings(test_share=0.3))
        cut = [moves.as_of_level(work.tree, level) for level in range(len(work.tree.levels))]
        assert work.trial.fit_by_level == pytest.approx([try_on(tree, work.test).figures.accuracy for tree in cut])
        assert training_fit_by_level(work.tree) == pytest.approx([training_fit(tree) for tree in cut])


@pytest.mark.parametrize(
    ("outlook", "node", "flag"),
    [("Sunny", 6, ""), (" SUNNY ", 6, ""), ("Snow", 0, "never seen"), ("", 0, "Outlook is missing")],
)
def test_missing_and_unseen_values_get_the_majority_and_a_flag(outlook, node, flag):
    work = finished("tennis")
    found, flags = predict_form(work.tree, work.schema, {"Outlook": outlook, "Humidity": "High", "Wind": "?"})
    assert (found, flag in flags, bool(flags)) == (node, True, bool(flag))


def test_a_test_file_is_matched_by_name_and_its_faults_are_named():
    work = finished("apps-ages")
    rows = [["app", "Age", "platform"], ["Atom Count", "13", "iPhone"], ["Chess", "40", "iPhone"]]
    assert commands.test_on(work, table_of(rows)).trial.confusion.tolist() == [
        [1, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
        [0, 0, 1],
    ]
    with pytest.raises(InputError, match='no column "Platform"'):
        commands.test_on(work, table_of([row[:2] for row in rows]))
    with pytest.raises(InputError, match=r'"Age".*"old" on row 3'):
        commands.test_on(work, table_of([*rows, ["Chess", "old", "iPhone"]]))


def test_a_predicted_file_keeps_every_row_and_runs_no_formula(cli, tmp_path):
    notes = ["=1+1", "-3.5", '@a,"b"', "+cmd", "007"]
    cells = zip(["13", "40", "", "1.50", "33"], ["iPhone", "Android", "iPhone", "", "Nokia"], notes, strict=True)
    source, out = write_csv(tmp_path / "new.csv", [["Age", "Platform", "=note"], *cells]), tmp_path / "out.csv"
    assert cli("--sample", "apps-ages", "--predict", source, "--export", out)[0] == 0
    header, *rows = csv.reader(out.read_text("utf-8-sig").splitlines())
    assert header[:4] == ["Age", "Platform", "'=note", "predicted App"]
    assert [row[2] for row in rows] == ["'=1+1", "-3.5", '\'@a,"b"', "'+cmd", "007"]
    assert [row[0] for row in rows] == ["13", "40", "", "1.50", "33"]
    assert [row[3][0] for row in rows] == list("ABAAC")
    assert [bool(row[header.index("flags")]) for row in rows] == [False, False, True, False, True]
    assert "read from it" in cli("--sample", "apps-ages", "--predict", source, "--export", source)[2]


def test_comparing_marks_the_nodes_that_differ():
    plain = finished("tennis").tree
    forced = moves.finish(moves.force(plain, 3, best_question(plain, 3, plain.dataset.index_of["Wind"])))
    assert differing(plain, forced, range(8)) == {3, 6, 7}
    assert differing(plain, plain, range(8)) == set()


AS_TYPED = {
    "letters": "smoker,class Y,ill Y,ill y,ill N,well N,well n,well N,well",
    "letter classes": "sky,class sun,Y sun,y sun,Y rain,N rain,n",
    "zero and one": "flag,class 1.0000,on 1.0000,on 0.0000,off 0.0000,off 0.0000,off",
    "decimal commas": "income;class 800,50;low 950,25;low 1.500;high 2.500;high 3.100,75;high",
    "dates": "when,class 01/02/2024,a 03/02/2024,a 01/03/2024,b 25/03/2024,b",
    "a code for missing": "age,class 20,a 25,a 40,b 45,b -999,c -999.0,c",
    "weekdays": "when;class Mon,~1~Jan~2024;a Tue,~2~Jan~2024;a Fri,~1~Mar~2024;b",
}


@pytest.mark.parametrize("name", AS_TYPED)
def test_each_training_row_alone_is_predicted_as_it_was_learnt(name, tmp_path):
    table = read_table(AS_TYPED[name].replace(" ", "\n").replace("~", " ").encode())
    work = commands.finish(begin(table, Settings(conventions=Conventions(missing=("-999",)))))
    assert commands.test_on(work, table).trial.figures.accuracy == 1
    (tmp_path / "tree.py").write_text(as_python([work.tree], work.settings.conventions), "utf-8")
    predict, dataset = runpy.run_path(str(tmp_path / "tree.py"))["predict"], work.tree.dataset
    for row, truth in enumerate(dataset.target.values):
        column, text = table.names[0], table.columns[0].text(row)
        node, flags = predict_form(work.tree, work.schema, {column: text})
        assert (work.tree.prediction[node], "never seen" in flags) == (truth, False)
        assert predict({f" {column.upper()}": text}) == dataset.classes[truth]
    with pytest.raises(KeyError):
        predict({"another column": "1"})


def test_empty_and_sparse_rows_are_predicted_too(cli, tmp_path):
    (tmp_path / "new.csv").write_text(
        "Outlook,Temperature,Humidity,Wind\n,,,\nSunny,Hot,High,Weak\n,,,\nRain,Hot,High,Strong\nOvercast,,,\n\n"
    )
    cli("--sample", "tennis", "--predict", tmp_path / "new.csv", "--export", tmp_path / "out.csv")
    assert [row[4] for row in csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines()[1:])] == [
        "Yes",
        "No",
        "Yes",
        "No",
        "Yes",
    ]


def test_renaming_a_column_renames_it_in_the_test_file():
    work = finished("tennis")
    assert (
        commands.rename_column(
            commands.test_on(work, work.table), edits.renamed(work.table, 0, "Sky")
        ).trial.figures.accuracy
        == 1
    )
