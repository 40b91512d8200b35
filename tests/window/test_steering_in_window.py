"""Best size, and each control that steers a tree."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gui.widgets.ordering import Ordering
from tests.driver import LEFT
from tests.helpers import cells_of, write_csv


def drag(app, widget, *points):
    """Gives the driver a turn at each point on the way."""
    QTest.mousePress(widget, LEFT, pos=points[0])
    for point in points[1:]:
        QTest.mouseMove(widget, point)
        app.settle()
        yield
    QTest.mouseRelease(widget, LEFT, pos=points[-1])
    app.settle()


def edge_labels(app):
    return [card.content.way_in for card in app.canvas.scene.cards[1:]]


def test_an_overgrown_tree_says_so_and_is_one_click_from_a_good_one(app):
    app.press("Finish")
    assert app.workspace.overfit.isHidden()
    app.sample("Loans, easy to overfit")
    app.press("Finish")
    whole, notice = app.tree.leaf_count, app.workspace.overfit
    assert f"These {whole} leaves" in notice.text.text()
    assert app.window.menus.button("best-size").isVisible()
    app.click(notice.offer)
    assert (app.tree.leaf_count, notice.isHidden(), app.sentence[:19]) == (4, True, "Best size: 4 leaves")
    app.press("Reset", "Step")
    assert edge_labels(app) == ["poor", "fair, good, excellent"]
    app.press("Undo", "Undo", "Undo")
    assert (app.tree.leaf_count, notice.isVisible()) == (whole, True)
    app.click(notice.dismiss)
    app.press("Back", "Step")
    assert notice.isHidden()


def test_dragging_along_the_curve_resizes_the_tree_live_and_is_one_undo_step(app):
    app.sample("Loans, easy to overfit")
    app.press("Best size")
    panel = app.workspace.view("Size")
    wanted = [panel.plot.sizing.leaves[place] for place in (panel.plot.place, -1, 2)]
    points = [QPoint(round(x), 100) for x in panel.plot.x_of(np.array(wanted))]
    assert [app.tree.leaf_count for _ in drag(app, panel.plot, *points)] == wanted[1:]
    app.press("Undo")
    assert app.tree.leaf_count == 4
    panel.plot.setFocus()
    app.key(Qt.Key.Key_Right)
    assert app.tree.leaf_count > 4
    app.click(panel.best)
    app.press("Test")
    app.enter(app.workspace.view("Test").folds, 2)
    app.click(app.workspace.view("Test").run)
    assert "best size is found again in each fold" in app.workspace.view("Test").estimate.text()
    app.workspace.show_panel("Size")
    app.click(panel.plain)
    app.press("Step")
    assert len(edge_labels(app)) == 4


def test_values_are_dragged_between_branches_with_the_gain_following(app):
    shaping = app.explain("Groups").shaping
    board = shaping.board
    assert shaping.score.text() == "3 branches: gain 0.247"
    points = board.chip_rects[2].center().toPoint(), *(board.box_rects[box].center().toPoint() for box in (0, 1))
    assert [shaping.score.text() for _ in drag(app, board, *points)] == [
        "2 branches: gain 0.003",
        "2 branches: gain 0.226",
    ]
    app.click(app.inspector.force_button)
    assert edge_labels(app) == ["Overcast", "Rain, Sunny"]
    board.setFocus()
    app.key(Qt.Key.Key_Down)
    assert shaping.score.text() == "3 branches: gain 0.247"
    app.click(shaping.two)
    assert app.inspector.force_button.text() == "Already on Outlook"
    app.click(shaping.each)
    app.click(app.inspector.force_button)
    assert len(edge_labels(app)) == 3


def test_several_cuts_are_typed_and_missing_cells_join_any_branch(app):
    app.sample("Penguins")
    app.pick("Flipper")
    app.type(app.inspector.threshold, "190, 206")
    app.choose(app.inspector.missing, "Missing joins (190")
    app.click(app.inspector.force_button)
    assert edge_labels(app) == ["≤ 190", "(190, 206] or missing", "> 206"]
    app.pick("Sex")
    board = app.explain("Groups").shaping.board
    list(drag(app, board, board.chip_rects[2].center().toPoint(), board.box_rects[0].center().toPoint()))
    app.click(app.inspector.force_button)
    assert edge_labels(app) == ["female or missing", "male"]


def test_the_settings_group_limit_and_reorder_the_growth(app):
    app.sample("Loans, easy to overfit")
    app.press("Settings")
    panel = app.workspace.view("Settings")
    app.choose(panel.categories, "The best two")
    app.choose(panel.order, "The most useful")
    app.press("Step", "Step")
    assert app.tree.steps.tolist() == [0, 2]
    app.enter(panel.leaves, 5)
    app.enter(panel.leaf_rows, 40)
    app.press("Finish")
    assert (app.tree.leaf_count, app.tree.sizes.min() >= 40) == (5, True)
    assert "leaf limit" in [card.content.verdict for card in app.canvas.scene.cards]
    app.choose(panel.missing, "The better side")
    app.click(panel.charge)
    app.workspace.show_panel("Node")
    app.click_node(0)
    assert (app.tree.rules.join_missing, app.inspector.ranking.cells.heading[-1]) == (True, "charge")


def test_the_user_puts_categories_in_their_own_order(app, qtbot):
    app.press("Step")
    fields = app.data_tab("fields")
    dialog = Ordering(None, "Order", ["Overcast", "Sunny", "Rain"])
    qtbot.addWidget(dialog)
    dialog.down.click()
    app.dialogs.answers.append(dialog.order)
    app.click(fields.order)
    assert (edge_labels(app), fields.list.cells.rows[0][1]) == (["Sunny", "Overcast", "Rain"], "ordered")
    dialog.no_order.click()
    app.dialogs.answers.append(dialog.order)
    app.click(fields.order)
    assert edge_labels(app) == ["Overcast", "Rain", "Sunny"]


def test_weakest_links_and_a_validation_file_are_stepped_with_their_working(app, tmp_path):
    app.sample("Loans, easy to overfit")
    app.press("Finish", "Prune")
    panel, whole = app.workspace.view("Prune"), app.tree.leaf_count
    assert "U = (f" in panel.working.accessibleDescription()
    app.choose(panel.method, "Cost-complexity")
    assert "α = " in panel.working.accessibleDescription()
    app.click(panel.next_cut)
    assert (app.tree.leaf_count < whole, "no other split saves less" in app.sentence) == (True, True)
    app.click(panel.all_cuts)
    assert app.tree.leaf_count < 20
    app.press("Undo", "Undo")
    app.choose(panel.method, "Reduced-error")
    app.dialogs.files.append(
        write_csv(tmp_path / "v.csv", [app.document.table.names, *cells_of(app.document.table)[:40]])
    )
    app.click(panel.load)
    assert (app.tree.sizes[0], "On the 40 validation rows" in panel.summary.text()) == (600, True)
    app.click(panel.all_cuts)
    assert app.tree.leaf_count < whole


def test_a_near_tie_is_shown_as_one(app):
    app.sample("Iris")
    rivals = app.explain("How sure").rivals
    assert "could well give another split" in rivals.steadiness.text()
    assert sorted(row[0] for row in rivals.wins.cells.rows) == ["Petal length", "Petal width"]
