"""Quantities, weights and several labels, in the window."""

from PySide6.QtCore import QPoint, Qt

from gui.widgets.checklist import Checklist
from tests.helpers import write_csv


def click_form(app, title):
    app.click(app.window.menus.toolbar.widgetForAction(app.window.menus.target.forms[title]))


def texts_of(card):
    return [run.text for run in card.runs]


def test_one_click_switches_between_quantity_classes_and_bands(app):
    assert not app.window.menus.target.has_forms
    assert app.workspace.bands.isHidden()
    app.sample("Iris")
    app.target("Sepal width")
    app.press("Step")
    root = app.canvas.scene.cards[0]
    assert {"mean:", "3.057", "SD:", "0.434", "150 rows"} <= set(texts_of(root))
    assert len({card.content.hue for card in app.canvas.scene.cards}) > 2
    click_form(app, "Classes")
    assert (len(app.tree.dataset.classes), len(app.tree.steps)) == (23, 1)
    click_form(app, "Bands")
    assert app.tree.statistics[0].tolist() == [47, 47, 56]
    app.enter(app.workspace.bands.edges, "3.5, 2.5")
    assert app.tree.dataset.classes == ("≤ 2.5", "(2.5, 3.5]", "> 3.5")
    app.enter(app.workspace.bands.edges, "300")
    assert ("runs from 2 to 4.4" in app.dialogs.told[-1], app.workspace.bands.edges.text()) == (True, "2.5; 3.5")
    click_form(app, "Quantity")
    assert (app.tree.measure.name, app.workspace.bands.isHidden()) == ("variance", True)


def test_a_quantity_can_be_forced_tested_pruned_predicted_and_compared(app):
    app.sample("Diabetes, a quantity")
    app.pick("BMI")
    plot = app.explain("Thresholds").shaping.plot
    app.click(plot, QPoint(plot.width() // 2, 100))
    app.click(app.inspector.force_button)
    assert "you forced BMI ≤" in app.sentence
    assert app.explain("How sure").rivals.measures.cells.heading[1:] == ["fall in variance", "fall in deviation"]
    app.press("Finish", "Test")
    panel = app.workspace.view("Test")
    app.choose(panel.source, "Rows held out")
    assert [row[0].strip() for row in panel.results.figures.cells.rows][:2] == ["Test (133 rows)", "guessing the mean"]
    assert len(panel.results.scatter.answers.rows) == 133
    app.click(panel.run)
    assert panel.estimate.text().startswith("RMSE")
    app.press("Prune")
    app.click(app.workspace.view("Prune").all_cuts)
    assert 1 < app.tree.leaf_count < 30
    app.press("Predict")
    assert app.workspace.view("Predict").answer.text() == f"Progression: {app.titles()[app.document.node]}"
    app.press("Compare")
    assert "test R²" in app.workspace.view("Compare").summaries[0].text()


def test_a_count_is_offered_as_the_weight_and_shown_beside_the_rows(app, tmp_path):
    app.open(
        write_csv(tmp_path / "t.csv", [["sky", "count", "go"], ["sun", 30, "yes"], ["sun", 2, "no"], ["rain", 8, "no"]])
    )
    assert "count" in app.tree.dataset.index_of
    app.click(app.workspace.notice.take)
    assert {"10", "30", "3 rows, weight 40"} <= set(texts_of(app.canvas.scene.cards[0]))
    assert app.inspector.explanations.sums.counts.cells.rows[-1] == ["all", "10", "30", "40", "3"]
    app.press("Columns")
    assert app.workspace.view("Columns").values.cells.rows[1] == ["sun", "32", "80.0%", "2"]
    fields = app.data_tab("fields")
    app.click_cell(fields.list, 0)
    app.choose(fields.role, "weight")
    assert ("no weight" in app.dialogs.told[-1], app.document.work.settings.weight) == (True, "count")
    app.click_cell(fields.list, 1)
    app.choose(fields.role, "used")
    assert (app.tree.target.weights, app.workspace.notice.take.isVisible()) == (None, False)


def test_switching_between_labels_keeps_the_steps_of_each(app):
    app.sample("Titanic")
    names = app.document.table.names
    app.press("Step")
    app.dialogs.answers.append(names[-2:])
    app.target("Several targets")
    app.target("1/2")
    assert (app.tree.target.name, len(app.tree.steps), list(app.tree.dataset.index_of)) == (names[-2], 0, names[:-2])
    app.press("Step", "Step")
    app.target("2/2")
    assert len(app.tree.steps) == 1
    app.press("Undo")
    assert (app.tree.target.name, len(app.tree.steps)) == (names[-2], 1)
    app.press("Finish every target", "Predict")
    assert [row[0] for row in app.workspace.view("Predict").answers.cells.rows] == names[-2:]
    app.press("Test")
    assert [row[0] for row in app.workspace.view("Test").results.by_target.cells.rows][2:] == [
        "Exact match",
        "Hamming loss",
    ]


def test_the_checklist_needs_one_name_at_least(qtbot):
    dialog = Checklist(None, "Targets", "", ["<b>a", "b"], ["b"])
    qtbot.addWidget(dialog)
    dialog.list.item(1).setCheckState(Qt.CheckState.Unchecked)
    assert not dialog.done_button.isEnabled()
    dialog.list.item(0).setCheckState(Qt.CheckState.Checked)
    assert (dialog.chosen, dialog.done_button.isEnabled()) == (["<b>a"], True)
