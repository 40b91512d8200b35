"""Subgroups, merged values, split ticks and next month's file."""

import openpyxl
import pandas as pd
import pytest

from engine.data.conventions import Conventions
from engine.data.edits import with_cells
from engine.data.recoding import with_ticks_renewed
from engine.data.target import Interest
from engine.data.ticks import tick_separator
from engine.errors import InputError
from engine.export.tables import export_rows
from engine.id3.naming import rule
from engine.id3.questions import EachValue
from engine.project import commands
from engine.project.history import History
from engine.project.interest import set_costs, set_interest
from engine.project.preparing import compare_with, keeping_range, merge_values, set_filter, split_ticks
from engine.reading.files import read_table
from engine.storage.file import open_project
from tests.helpers import XOR, cells_of, reopened, shared, table_of, work_on, write_csv

TELCO = "real/Telco-Customer-Churn.csv"


def test_a_subgroup_gives_the_tree_of_a_file_that_holds_only_it(exported, tmp_path):
    rows = pd.read_csv(shared(TELCO), keep_default_na=False)
    rows[(rows.gender == "Female") & rows.tenure.between(3, 40)].to_csv(tmp_path / "part.csv", index=False)
    filtered = exported(shared(TELCO), "--where", "gender", "female", "--between", "tenure", "3", "40", "--levels", "4")
    assert filtered["nodes"] == exported(tmp_path / "part.csv", "--levels", "4")["nodes"]
    assert "where gender is Female and tenure is from 3 to 40" in filtered["notes"][0]


def test_an_empty_subgroup_and_an_unknown_value_are_refused(cli):
    assert "has no value" in cli("--sample", "tennis", "--where", "Outlook", "Foggy", "--export", "-")[2]
    assert "no row where" in cli("--sample", "iris", "--between", "Petal width", "7", "8", "--export", "-")[2]


def test_each_option_is_a_column_or_a_label(exported):
    survey, name = shared("real/tech-survey.csv"), "Which of the following best describes your work position?"
    cells = pd.read_csv(survey)[name].str.get_dummies("|")
    assert name not in {node["attribute"] for node in exported(survey)["nodes"]}
    labels = exported(survey, "--target", name, "--split-ticks", name, "--levels", "1")
    assert {tree["target"]: tree["nodes"][0]["counts"]["yes"] for tree in labels["trees"]} == cells.sum().to_dict()
    used = {each["name"] for each in exported(survey, "--split-ticks", name)["columns"] if each["used"]}
    assert used >= set(cells.columns)


def test_places_and_names_with_commas_are_not_ticks():
    towns = [f"Town {number}, {state}" for number in range(30) for state in ("TX", "CA", "NY")]
    assert (
        tick_separator(work_on([["town", "class"], *([town, "a"] for town in towns)]).schema.attribute("town")) is None
    )


def test_a_merge_follows_into_filters_the_class_of_interest_and_other_files():
    rows = [["x", "score"], *([x, str(score)] for x in "ab" for score in (1, 2, 3, 4, 5, 5))]
    work = set_interest(work_on(rows), "5")
    work = commands.test_on(set_filter(work, "score", keeping_range(work.schema, "score", "2", "5")), table_of(rows))
    work = merge_values(work, "score", {"4": "Top", "5": "Top"})
    assert (work.tree.target.positive_name, work.tree.statistics[0].tolist()) == ("Top", [0, 2, 2, 6])
    assert work.trial.confusion.sum(1).tolist() == [0, 2, 2, 6, 0]
    with pytest.raises(InputError, match="Change the filter first"):
        merge_values(work, "score", {"1": "Low", "2": "Low"})


def test_next_months_file_keeps_the_users_work(cli, exported, tmp_path):
    rows, project = pd.read_csv(shared(TELCO), keep_default_na=False), tmp_path / "churn.treestep"
    rows[:4_000].to_csv(tmp_path / "may.csv", index=False)
    rows[4_000:].to_csv(tmp_path / "plain.csv", index=False)
    rows[4_000:].rename(columns={"tenure": "months"}).assign(extra=rows.Churn).iloc[:, ::-1].to_csv(
        tmp_path / "june.csv", index=False
    )
    options = ["--merge", "Contract", "Long", "One year", "Two year", "--where", "gender", "Male", "--positive", "Yes"]
    options += ["--force", "0", "tenure", "--threshold", "0", "12", "--levels", "2", "--name", "1", "New"]
    assert cli(tmp_path / "may.csv", *options, "--export", project)[0] == 0
    again = ["--replace", tmp_path / "june.csv", "--match", "months", "tenure"]
    assert exported(project, *again)["nodes"] == exported(tmp_path / "plain.csv", *options)["nodes"]
    assert cli(project, *again, "--export", tmp_path / "june.treestep")[0] == 0
    assert open_project(tmp_path / "june.treestep").now.node_names == {1: "New"}


def test_a_scored_file_has_every_classs_share_after_the_usual_columns(cli, tmp_path):
    write_csv(tmp_path / "new.csv", [["Outlook", "Temperature", "Damp", "Wind"], ["Sunny", "Hot", "High", "Weak"]])
    arguments = "--sample", "tennis", "--predict", tmp_path / "new.csv", "--export", tmp_path / "out.csv"
    assert '--match "Damp" "Humidity"' in cli(*arguments)[2]
    assert cli(*arguments, "--levels", "1")[0] == 0
    scored = pd.read_csv(tmp_path / "out.csv")
    assert list(scored.columns[-5:]) == ["class share", "node", "flags", "share of No", "share of Yes"]
    assert scored.iloc[0, -2:].tolist() == [0.6, 0.4]
    assert cli(*arguments, "--match", "Damp", "Humidity")[0] == 0
    assert pd.read_csv(tmp_path / "out.csv").columns[2] == "Damp"


def test_text_stays_text_in_excel(cli, tmp_path):
    rows = [["=cmd", "zip", "price", "class"], *([f"=1+{n % 2}", "007", f"{n},5", f"@k{n % 2}"] for n in range(6))]
    write_csv(tmp_path / "t.csv", rows)
    assert cli(tmp_path / "t.csv", "--rows", "0", "--export", tmp_path / "rows.xlsx")[0] == 0
    assert cli(tmp_path / "t.csv", "--segments", "--export", tmp_path / "segments.xlsx")[0] == 0
    sheets = [openpyxl.load_workbook(tmp_path / name).active for name in ("rows.xlsx", "segments.xlsx")]
    assert [cell.value for cell in sheets[0][2]] == ["=1+0", "007", 0.5, "@k0"]
    assert {cell.data_type for sheet in sheets for row in sheet for cell in row} == {"s", "n"}


def test_forced_splits_and_names_follow_a_renamed_value():
    work = commands.force(commands.step(work_on("tennis")), commands.step(work_on("tennis")).tree.key(3), EachValue(3))
    work = commands.name_node(work, work.tree.key(4), "Gusty")
    renamed = merge_values(work, "Outlook", {"Sunny": "Bright"})
    assert [(rule(renamed.tree, node), name) for node, name in renamed.node_names.items()] == [
        ("Outlook = Bright and Wind = Strong", "Gusty")
    ]


def test_a_range_stays_a_range_when_a_code_becomes_missing():
    work = work_on([["age", "class"], *([age, "a"] for age in (-1, 30, 41, 50))])
    work = set_filter(work, "age", kept := keeping_range(work.schema, "age", "40", "99"))
    assert merge_values(work, "age", {"-1": ""}).settings.filters == (kept,)


def test_a_new_file_that_respells_the_classes_is_refused():
    with pytest.raises(InputError, match="Spell the classes alike"):
        compare_with(set_interest(work_on(XOR), "yes"), table_of([XOR[0], ["f", "f", "no"], ["f", "t", "gone"]]))


def test_ticks_are_read_under_another_separator_and_after_an_edit():
    work = split_ticks(
        work_on([["x", "class"], *([x, "k"] for x in ("a|b", "b|c", "c|a", "a"))]), "x", as_targets=False
    )
    assert cells_of(work.prepared(table_of([["x"], ["a; c"]]))) == [["a; c", "yes", "no", "yes"]]
    edited = with_ticks_renewed(
        work.table, with_cells(work.table, 0, 0, [["c"]]), work.settings.recodings, Conventions()
    )
    assert cells_of(edited)[0] == ["c", "no", "no", "yes", "k"]


def test_exported_rows_of_a_reversed_scale_are_not_reversed_again(tmp_path):
    work = merge_values(work_on([["q", "class"], [2, "a"], [3, "b"]]), "q", {"2": "3", "3": "2"})
    export_rows(tmp_path / "rows.csv", History(work), 0)
    assert cells_of(work.prepared(read_table(tmp_path / "rows.csv"))) == cells_of(work.table)


def test_costs_are_saved_as_they_were_typed(tmp_path):
    work = set_costs(set_interest(work_on("tennis"), "No"), 500, 25)
    assert reopened(History(work), tmp_path).now.tree.target.interest == Interest("No", 25 / 525, (500, 25))
