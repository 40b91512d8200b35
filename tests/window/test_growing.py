import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.id3.naming import asked_at
from gui.picture.content import Look
from gui.picture.theme import THEMES
from gui.shell.actions import Submenu
from tests.driver import LEFT
from tests.helpers import XOR, shared, write_csv

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def pixels(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGB"))


def has_colour(picture, colour):
    return (picture == colour.getRgb()[:3]).all(2).any()


@pytest.mark.parametrize("source", ["the passenger list", "the sample"])
def test_the_titanic_story(app, source):
    if source == "the sample":
        app.sample("Titanic")
        forced, counts = "Class", [1490, 711]
    else:
        app.open(shared("real/titanic-train.csv"))
        assert "PassengerId" in app.workspace.notice.text.text()
        forced, counts = "Pclass", [549, 342]
    app.target("Survived")
    app.press("Step")
    assert app.sentence.startswith("Step 1: Sex has the highest gain")
    app.press("Step")
    after_two = app.titles()
    app.click_node(0)
    assert app.workspace.rows.table.cells.rowCount() == sum(counts)
    app.force(forced)
    assert (app.titles()[0].startswith(forced), app.canvas.scene.cards[0].content.look) == (True, Look.FORCED)
    assert "giving up" in app.sentence
    app.key(Key.Key_Z, CTRL)
    assert app.titles() == after_two
    app.press("Finish")
    assert (len(app.tree.open_nodes), app.tree.statistics[0].tolist()) == (0, counts)

    picture = pixels(app.export("slide.png", size_choice="A slide"))
    assert picture.shape == (2160, 3840, 3)
    assert (picture[:20] == 255).all()
    light = THEMES["light"]
    assert [has_colour(picture, colour) for colour in (light.colour(0), light.colour(1), light.text, light.forced)] == [
        True
    ] * 3 + [False]


def test_the_first_click_is_step_and_every_move_has_a_key(app):
    assert (app.titles(), "Press Step" in app.sentence) == (["next"], True)
    sizes = []
    for key in (Key.Key_S, Key.Key_Space, Key.Key_B, Key.Key_L, Key.Key_R, Key.Key_F, Key.Key_PageUp):
        app.key(key)
        sizes.append(len(app.canvas.scene.nodes))
    assert sizes == [4, 6, 4, 8, 1, 8, 6]
    app.press("Undo", "Undo", "Redo")
    assert len(app.tree) == 8


def test_quick_clicks_all_count(app):
    for _ in range(3):
        QTest.mouseClick(app.window.menus.button("step"), LEFT)
    app.settle()
    assert len(app.tree) == 8


def test_play_runs_to_the_end_and_stops(app, qtbot):
    app.window.menus.submenus[Submenu.SPEED].actions()[-1].trigger()
    app.press("Play")
    qtbot.waitUntil(lambda: len(app.tree) == 8)
    assert not app.window.player.playing


def test_the_picture_ignores_zoom_selection_and_theme(app):
    app.press("Finish")
    plain = pixels(app.export("plain.png"))
    app.click_node(2)
    app.press("Zoom in", "Fold or unfold this node")
    app.window.set_theme("dark")
    assert app.canvas.grab().toImage().pixelColor(2, 2) == THEMES["dark"].canvas
    assert np.array_equal(pixels(app.export("again.png")), plain)
    app.press("Copy picture")
    assert QApplication.clipboard().image().size().toTuple() == plain.shape[1::-1]


def test_node_by_node(app):
    app.press("Step")
    app.click_node(3)
    assert (app.inspector.rule.text(), app.workspace.rows.title.text()) == (
        "Where Outlook = Sunny",
        "5 rows where Outlook = Sunny",
    )
    app.click(app.inspector.grow_button)
    assert app.titles()[2:4] == ["next", "Humidity?"]
    app.click(app.inspector.leaf_button)
    assert (app.titles()[3:], "you made it one" in app.inspector.about.text()) == (["No"], True)


def test_forcing_with_a_typed_or_dragged_threshold(app):
    app.sample("Iris")
    app.pick("Sepal width")
    app.enter(app.inspector.threshold, "99")
    assert ("same way" in app.dialogs.told.pop(), len(app.tree)) == (True, 1)
    app.enter(app.inspector.threshold, "3")
    assert app.titles()[0] == "Sepal width ≤ 3?"
    plot = app.explain("Thresholds").shaping.plot
    app.click(plot, QPoint(round(plot.x_of(np.array(3.45))), 130))
    app.click(app.inspector.force_button)
    assert app.titles()[0] == "Sepal width ≤ 3.45?"


def test_ties_and_stops_in_words(app, tmp_path):
    app.sample("Iris")
    app.press("Step")
    assert [row[1] for row in app.inspector.ranking.cells.rows] == ["tie", "tie", "", ""]
    app.click(app.inspector.other_tie)
    assert asked_at(app.tree, 0) == "Petal width ≤ 0.8"
    app.dialogs.answers.append("Don't save")
    app.open(write_csv(tmp_path / "xor.csv", XOR))
    assert "no column gives any gain" in app.inspector.about.text()
    app.force("a")
    app.press("Finish")
    assert len(app.tree) == 7


def test_the_working_highlights_a_branch_and_copies(app):
    tabs = app.inspector.explanations
    app.pick("Wind")
    app.click_cell(tabs.sums.counts, 0)
    rows = app.workspace.rows.table.cells
    assert (rows.highlighted, {rows.text(row, 3) for row in range(6)}) == (6, {"Strong"})
    app.click(tabs.copy_latex)
    assert r"\frac{6}{14}" in QApplication.clipboard().text()


def test_side_by_side_measures_and_preview(app):
    app.sample("Six app users")
    assert [round(working.after, 3) for working in app.explain("Side by side").pair.workings] == [0.459, 0.918]
    assert app.explain("How sure").rivals.verdict.text() == "All four measures pick Age."
    before, ranking = app.canvas.grab().toImage(), app.inspector.ranking
    QTest.mouseMove(ranking.viewport(), ranking.visualRect(ranking.cells.index(1, 0)).center())
    app.settle()
    assert (app.document.preview.title, app.canvas.grab().toImage() != before) == ("Platform", True)


def test_settings_rename_the_measure_and_set_limits(app):
    app.press("Finish", "Settings")
    panel = app.workspace.view("Settings")
    app.choose(panel.measure, "Gini")
    assert app.canvas.scene.cards[0].content[3:5] == ("Gini 0.459", "Gini gain 0.116")
    app.choose(panel.categories, "Yes or no")
    app.enter(panel.levels, 1)
    assert (app.titles(), app.canvas.scene.cards[2].content.verdict) == (
        ["Outlook = Overcast?", "Yes", "No"],
        "depth limit, tie",
    )


def test_wheel_drag_and_fit(app):
    app.press("Finish")
    canvas, fitted, point = app.canvas, app.canvas.rect_of(0), QPointF(300, 200)
    under = canvas.camera.to_scene(point)
    wheel = QWheelEvent(
        point,
        point,
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(canvas, wheel)
    zoomed = canvas.rect_of(0)
    assert (zoomed.width() > fitted.width(), (canvas.camera.to_scene(point) - under).manhattanLength() < 1e-6) == (
        True,
        True,
    )
    QTest.mousePress(canvas, LEFT, pos=QPoint(20, 20))
    QTest.mouseMove(canvas, QPoint(70, 50))
    QTest.mouseRelease(canvas, LEFT, pos=QPoint(70, 50))
    assert canvas.rect_of(0) == zoomed.translated(50, 30)
    app.press("Fit")
    assert canvas.rect_of(0) == fitted


def test_arrows_folding_focus_and_search(app):
    app.press("Finish")
    for key in (Key.Key_Down, Key.Key_Right):
        app.key(key)
    assert app.document.node == 2
    app.key(Key.Key_X)
    assert (app.canvas.scene.nodes, app.canvas.scene.cards[2].content.mark) == ([0, 1, 2, 3, 6, 7], "+ 2 nodes")
    app.key(Key.Key_Right)
    app.key(Key.Key_Z)
    assert (app.canvas.scene.nodes, app.workspace.breadcrumb.crumbs[1].text()) == ([3, 6, 7], "› Outlook = Sunny")
    app.press("Find node")
    app.enter(app.workspace.search.field, "weak")
    assert (app.document.node, len(app.canvas.scene.nodes), app.workspace.breadcrumb.isVisible()) == (5, 8, False)


def test_undo_and_export_keys_work_from_a_field(app):
    app.press("Finish", "Settings")
    app.enter(app.workspace.view("Settings").levels, 1)
    app.key(Key.Key_Z, CTRL)
    assert len(app.tree) == 8
    app.key(Key.Key_E, CTRL)
    assert app.window.export_dialog.isVisible()


def test_a_wide_tree_turns_by_itself_unless_the_user_has_chosen_its_direction(app, tmp_path):
    app.open(
        write_csv(tmp_path / "wide.csv", [["a", "class"], *([f"v{n % 16}", "YN"[n % 16 % 3 == 0]] for n in range(64))])
    )
    app.press("Finish")
    assert app.action("Left to right").isChecked()
    app.press("Left to right", "Back", "Step")
    assert (app.canvas.is_sideways, app.canvas.camera.zoom > 0.9) == (False, True)
