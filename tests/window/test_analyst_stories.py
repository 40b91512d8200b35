"""Three whole jobs, as an analyst would do them in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication

from engine.data.clipboard import cells_in
from engine.data.target import cutoff_of
from engine.id3.naming import asked_at
from engine.reading.files import read_table
from tests.helpers import bytes_of, cells_of, shared


def test_churn_to_a_slide_and_a_table_of_segments(app):
    source = shared("real/Telco-Customer-Churn.csv")
    app.open(source)
    page = app.results_tab("segments")
    app.choose(page.interest.choice, "Yes")
    app.press("Best size")
    assert app.canvas.scene.cards[0].content.summary.rate == "27% Churn"
    page = app.results_tab("segments")
    app.click_cell(page.table, 0)
    app.dialogs.answers.append("At risk")
    app.click(page.name_button)
    assert page.table.cells.rows[0][0].startswith("At risk: Contract = Month-to-month")

    app.dialogs.files += [app.folder / "segments.xlsx", app.folder / "rows.csv"]
    app.click(page.export_button)
    app.click(page.rows_button)
    segments, rows = (
        pd.read_excel(app.folder / "segments.xlsx", engine="openpyxl"),
        pd.read_csv(app.folder / "rows.csv"),
    )
    top = segments.iloc[0]
    assert (top["name"], top["rows"], top["rate"]) == (
        "At risk",
        len(rows),
        pytest.approx((rows.Churn == "Yes").mean()),
    )
    assert (segments["rows"].sum(), segments["running share of positives"].iloc[-1]) == (7_043, pytest.approx(1))
    app.click(page.copy_button)
    assert cells_in(QGuiApplication.clipboard().text())[1][1:3] == ["At risk", top["rule"]]

    header = page.table.horizontalHeader()
    app.click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 9, 5))
    assert [int(line[1].replace(",", "")) for line in page.table.cells.rows] == sorted(segments["rows"], reverse=True)
    app.click(page.node_button)
    assert (app.workspace.page, app.document.node) == ("Tree", top["node"])
    slide = app.export("slide.svg", "SVG", size_choice="A slide (16:9)").read_text("utf-8")
    assert "At risk" in slide and f"{top['rate']:.0%} Churn" in slide


def test_stroke_to_a_scored_file(app):
    source = shared("real/stroke.csv")
    app.open(source)
    app.click(app.workspace.notice.take)
    app.press("Best size")
    app.choose(app.results_tab("test").source, "Rows held out")
    page = app.results_tab("cutoff")
    assert "no row is flagged" in page.verdict.text()
    app.enter(page.miss, 15)
    assert cutoff_of(app.tree.target) == 1 / 16
    assert page.confusion.cells.rows[0][1] == f"{app.document.work.trial.confusion[1, 1]:.0f}" != "0"

    plot = page.plots[0]
    xs, ys = plot.pixels_of(plot.points.across, plot.points.up)
    app.click(plot, QPoint(round(xs[-2]), round(ys[-2])))
    assert np.count_nonzero(app.tree.prediction[~app.tree.is_split]) == app.tree.leaf_count - 1
    app.press("Undo")

    pd.read_csv(source).drop(columns="stroke").rename(columns={"age": "Years"}).to_csv(
        app.folder / "new.csv", index=False
    )
    app.press("Predict")
    app.dialogs.files += [app.folder / "new.csv", app.folder / "scored.csv"]
    app.dialogs.answers.append("Years")
    app.click(app.workspace.view("Predict").file_button)
    scored = pd.read_csv(app.folder / "scored.csv")
    flagged = scored["share of 1"] >= 1 / 16
    assert (scored["predicted stroke"] == flagged).all() and np.allclose(scored["share of 0"] + scored["share of 1"], 1)
    assert f'{flagged.sum():,} rows are flagged as "stroke"' in app.dialogs.told[-1]


def test_the_weighted_survey_filtered_to_a_subgroup(app):
    source = shared("real/nonvoters_data.csv")
    before, rows = source.read_bytes(), pd.read_csv(source)
    app.open(source)
    app.click(app.workspace.notice.take)
    fields, names = app.data_tab("fields"), app.document.table.names
    fields.list.select_rows([place for place, name in enumerate(names) if name.startswith("Q") and name != "Q2_1"])
    app.choose(fields.role, "set aside")
    assert len(app.tree.dataset.attributes) == 6

    app.click_cell(fields.list, names.index("gender"))
    app.dialogs.answers.append(["Female"])
    app.click(fields.preparing.keep)
    app.click_cell(fields.list, names.index("ppage"))
    app.dialogs.answers.append(("18", "49"))
    app.click(fields.preparing.keep)
    app.click_cell(fields.list, names.index("Q2_1"))
    app.dialogs.answers.append({"-1": "", "1": "Important", "2": "Important", "3": "Not", "4": "Not"})
    app.click(fields.preparing.merge)
    app.press("Tree")
    app.force("Q2_1")
    page = app.results_tab("segments")
    app.choose(page.interest.choice, "rarely/never")

    young = rows[(rows.gender == "Female") & (rows.ppage <= 49)]
    doubters = young[young.Q2_1 >= 3]
    rate = np.average(doubters.voter_category == "rarely/never", weights=doubters.weight)
    line = next(line for line in page.table.cells.rows if line[0] == "Q2_1 = Not")
    assert (line[1], line[3]) == (str(len(doubters)), f"{rate:.1%}")

    app.dialogs.files.append(app.folder / "survey.treestep")
    app.press("Save")
    shown = page.table.cells.rows
    app.sample("Iris")
    app.open(app.folder / "survey.treestep")
    assert app.results_tab("segments").table.cells.rows == shown
    while app.document.history.past:
        app.press("Undo")
    assert cells_of(app.document.table) == cells_of(read_table(source))
    assert (app.tree.sizes[0], source.read_bytes()) == (len(rows), before)


def test_next_months_file_is_compared_and_then_grown_on(app):
    rows = pd.read_csv(shared("real/Telco-Customer-Churn.csv"))
    rows[:4_000].to_csv(app.folder / "may.csv", index=False)
    rows[4_000:].to_csv(app.folder / "june.csv", index=False)
    app.open(app.folder / "may.csv")
    app.force("Partner")
    app.choose(app.results_tab("test").source, "Rows held out")
    tree = bytes_of(app.tree)
    app.dialogs.files.append(app.folder / "june.csv")
    app.dialogs.answers.append("Keep the tree, and compare")
    app.press("Replace the data")
    page = app.workspace.view("Segments")
    assert page.isVisible() and bytes_of(app.tree) == tree and page.shown.segments.frame["test rows"].sum() == 3_043
    app.click(page.grow_again)
    assert (app.document.table.name, app.document.work.test_table, asked_at(app.tree, 0)) == (
        "june.csv",
        None,
        "Partner",
    )


def test_edits_in_a_sorted_and_searched_table_land_in_the_rows_on_screen(app):
    app.sample("Iris")
    tab, before = app.data_tab("cells"), cells_of(app.document.table)
    app.type(tab.search, "VIRG")
    app.click(tab.sort_button)
    app.click(tab.sort_button)
    assert (tab.count.text(), tab.sheet.cells.text(0, 0)) == ("50 rows", "7.9")
    app.click_cell(tab.sheet, 0, 1)
    app.type_keys("9\n")
    app.settle()
    row = next(place for place, cells in enumerate(before) if cells[0] == "7.9")
    before[row][1] = "9"
    assert cells_of(app.document.table) == before
    app.click_cell(tab.sheet, 0, 1)
    app.click(tab.buttons["Delete rows"])
    assert cells_of(app.document.table) == before[:row] + before[row + 1 :]
    assert (tab.count.text(), tab.sheet.cells.text(0, 0)) == ("49 rows", "7.7")


def test_a_giveaway_is_set_aside_in_one_click(app):
    rows = pd.read_csv(shared("real/Telco-Customer-Churn.csv"))
    rows.insert(3, "reason", rows.Churn.map({"Yes": "price", "No": ""}))
    rows.to_csv(app.folder / "leak.csv", index=False)
    app.open(app.folder / "leak.csv")
    app.click(app.workspace.giveaway.offer)
    assert "reason" not in app.tree.dataset.index_of and not app.workspace.giveaway.isVisible()


def test_none_of_this_is_on_the_first_screen(app):
    workspace = app.workspace
    assert not (workspace.notice.isVisible() or workspace.giveaway.isVisible() or "Results" in workspace.views)
    assert app.canvas.scene.cards[0].content.summary.rate == ""
