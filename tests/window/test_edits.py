"""Every edit lands in the cell that the user saw, and no stray key changes the tree."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.data.clipboard import cells_in
from engine.id3.naming import asked_at
from gui.shell.views import PREDICT
from tests.driver import LEFT
from tests.helpers import cells_of, write_csv

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
AGES = [["age", "class"], *([20 + 2 * n, "ab"[n > 2]] for n in range(6))]


@pytest.fixture
def tab(app, tmp_path):
    app.open(write_csv(tmp_path / "ages.csv", AGES))
    app.press("Finish")
    return app.data_tab("cells")


def go_to(sheet, row, column=0):
    QTest.mouseClick(sheet.viewport(), LEFT, pos=sheet.visualRect(sheet.cells.index(row, column)).center())


def ages(app):
    return [row[0] for row in cells_of(app.document.work.table)]


def paste(app, text):
    QApplication.clipboard().setText(text)
    app.key(Key.Key_V, CTRL)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("31\r\n\r\n33\r\n", [["31"], [""], ["33"]]),
        ("\n2\n\n", [[""], ["2"], [""]]),
        ('"a\tb\nc\td', [['"a', "b"], ["c", "d"]]),
        ('"two\nlines"\t"say ""hi"""\n"Hi" there\t', [["two\nlines", 'say "hi"'], ['"Hi" there', ""]]),
        ("", []),
    ],
)
def test_cells_on_the_clipboard(text, cells):
    assert cells_in(text) == cells


def test_a_blank_pasted_cell_and_an_open_quote_keep_their_rows(app, tab):
    go_to(tab.sheet, 1)
    paste(app, '31\n\n"33\n34\n')
    assert ages(app) == ["20", "31", "", '"33', "34", "30"]


def test_an_edit_straight_after_a_deletion_lands_in_the_row_on_screen(app, tab):
    with app.held_up():
        go_to(tab.sheet, 0)
        tab.buttons["Delete rows"].click()
        go_to(tab.sheet, 2)
        seen = tab.sheet.cells.text(2, 0)
        app.type_keys("99\n")
    assert (seen in ages(app), ages(app)) == (False, ["22", "24", "99", "28", "30"])


def test_an_edit_never_lands_in_a_table_that_undo_has_brought_back(app, tab):
    go_to(tab.sheet, 0)
    app.click(tab.buttons["Delete rows"])
    with app.held_up():
        app.document.undo()
        go_to(tab.sheet, 2)
        app.type_keys("99\n98")
    assert ages(app) == [str(row[0]) for row in AGES[1:]] == tab.sheet.cells.texts(range(6), 0)
    assert [("The table changed" in message) for message in app.dialogs.told] == [True, True]


def test_keys_typed_just_after_enter_go_to_the_next_cell(app, tab):
    go_to(tab.sheet, 0)
    app.type_keys("1\n2\n3\n")
    app.settle()
    assert ages(app)[:4] == ["1", "2", "3", "26"]


def test_a_cancelled_edit_leaves_the_screen_too(app, tab):
    with app.held_up():
        go_to(tab.sheet, 0)
        app.type_keys("99\n")
        assert tab.sheet.cells.text(0, 0) == "99"
        QTest.keyClick(tab.sheet, Key.Key_Escape)
    assert (tab.sheet.cells.text(0, 0), ages(app)[0], "“Edit cell”" in app.sentence) == ("20", "20", True)


def test_a_cancelled_setting_leaves_its_control_too(app):
    app.press("Settings")
    levels = app.workspace.view("Settings").levels
    with app.held_up():
        levels.setValue(3)
        app.window.cancel()
    assert levels.value() == 0


@pytest.mark.parametrize("text", ["x" * 40_000, "two\nlines"], ids=["long", "lines"])
def test_opening_and_closing_a_cell_leaves_it_whole(text, app, tab):
    go_to(tab.sheet, 0)
    tab.sheet.cells.setData(tab.sheet.currentIndex(), text)
    app.key(Key.Key_F2)
    app.key(Key.Key_Return)
    assert ages(app)[0] == text


@pytest.mark.parametrize("text", ["a\t5\nb\t7\n", "Class\tAge\na\t5\nb\t7\n", "a,5\nb,7", "age\tclass\n5\ta\n7\tb"])
def test_new_rows_in_an_emptied_table_keep_its_names_and_roles(text, app, tmp_path):
    app.open(write_csv(tmp_path / "ages.csv", [row[::-1] for row in AGES]))
    app.target("class")
    tab = app.data_tab("cells")
    go_to(tab.sheet, 0, 1)
    tab.sheet.selectAll()
    app.click(tab.buttons["Delete rows"])
    paste(app, text)
    table = app.document.work.table
    assert (table.names, cells_of(table), app.tree.dataset.target.name) == (
        ["class", "age"],
        [["a", "5"], ["b", "7"]],
        "class",
    )


def test_a_dragged_threshold_is_listed_as_in_use_and_outlives_edits_and_settings(app):
    app.sample("Iris")
    app.pick("Sepal width")
    plot = app.explain("Thresholds").shaping.plot
    app.click(plot, QPoint(round(plot.x_of(2.45)), 130))
    app.click(app.inspector.force_button)
    marks = {row[0]: row[1] for row in app.inspector.ranking.cells.rows}
    assert (marks["Sepal width ≤ 2.45"], marks["Sepal width ≤ 3.35"]) == ("in use", "")
    app.document.set("", max_depth=3)
    go_to(app.data_tab("cells").sheet, 0)
    app.type_keys("5.2\n")
    app.settle()
    assert asked_at(app.tree, 0) == "Sepal width ≤ 2.45"


def test_a_comma_is_no_decimal_mark_in_a_table_with_points(app):
    app.sample("Penguins")
    for column in ("Bill length", "Flipper"):
        app.pick(column)
        app.enter(app.inspector.threshold, "39,49" if column == "Bill length" else "200,5")
        assert (len(app.tree), "point" in app.inspector.problem.text()) == (1, True)


def test_space_after_settings_steps_and_presses_no_button(app):
    app.press("Settings")
    app.workspace.view("Settings").levels.setFocus()
    tabs = app.workspace.side.tabBar()
    app.click(tabs, tabs.tabRect(0).center())
    app.key(Key.Key_Space)
    assert len(app.tree) == 4
    app.press("Reset", "Settings")
    app.workspace.view("Settings").levels.setFocus()
    app.click(tabs, tabs.tabRect(0).center())
    app.key(Key.Key_Space)
    assert app.titles()[0] == "Outlook?"


def test_tab_still_reaches_the_buttons(app):
    for _ in range(30):
        app.key(Key.Key_Tab)
        if app.inspector.leaf_button.hasFocus():
            break
    app.key(Key.Key_Space)
    assert app.titles() == ["Yes"]


@pytest.mark.parametrize("where", ["candidates", "rows", "target"])
def test_typing_in_a_list_changes_nothing(where, app):
    app.click_node(0)
    lists = {
        "candidates": app.inspector.ranking,
        "rows": app.workspace.rows.table,
        "target": app.window.menus.target.box,
    }
    lists[where].setFocus()
    app.type_keys("windage")
    app.settle()
    app.window.menus.target.box.hidePopup()
    assert app.document.history.past == ()


def test_copy_in_the_rows_panel_copies_rows(app):
    app.press("Step")
    app.click_node(3)
    rows = app.workspace.rows.table
    app.click_cell(rows, 0, 1)
    app.key(Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    app.key(Key.Key_C, CTRL)
    assert (QApplication.clipboard().text().split(), app.sentence) == (["Hot", "Hot"], "Copied 2 rows.")


def test_a_question_that_waited_while_the_columns_changed_is_not_forced(app):
    app.pick("Humidity")
    with app.held_up():
        app.document.set("", used={"Outlook": False})
        app.inspector.force_button.click()
    assert (len(app.tree), "Choose it again" in app.dialogs.told[0]) == (1, True)


def test_a_paste_starts_at_the_top_of_the_selection(app, tab):
    go_to(tab.sheet, 0)
    app.key(Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    paste(app, "7\n8\n")
    assert ages(app)[:3] == ["7", "8", "24"]


def test_a_column_pasted_into_a_new_table_keeps_its_blank_cell(app):
    app.press("New table")
    paste(app, "31\n\n33\n")
    assert ages(app) == ["31", "", "33"]


def test_typing_straight_after_opening_the_data_goes_into_its_first_cell(app):
    app.press("Finish", "Data")
    app.type_keys("mr\n")
    app.settle()
    assert (ages(app)[0], len(app.tree.open_nodes)) == ("mr", 0)


def test_the_form_forgets_the_last_tables_values(app, tab, tmp_path):
    app.press("Predict")
    app.dialogs.answers.append("Don't save")
    app.open(write_csv(tmp_path / "other.csv", [AGES[0], [77, "a"], [88, "b"]]))
    app.press("Predict")
    assert app.workspace.view("Predict").fields["age"].text() == "77"


def test_the_rows_that_opened_for_predicting_close_with_it(app):
    workspace = app.window.workspace
    app.press("Finish", "Predict")
    assert workspace.rows.isVisible()
    workspace.close_panel(PREDICT)
    app.settle()
    assert not workspace.rows.isVisible()
