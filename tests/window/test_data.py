import threading

from openpyxl import Workbook
from PySide6.QtCore import QEvent, QMimeData, QObject, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from engine.progress import report
from engine.project.changes import Change
from engine.storage.file import open_project
from gui.pages.spreadsheet import EditableModel
from gui.shell.actions import Submenu
from tests.driver import LEFT
from tests.helpers import MARKUP, XOR, write_csv


def type_cells(app, text):
    app.type_keys(text)
    app.settle()


def test_a_student_types_a_table_in(app):
    app.press("New table")
    type_cells(app, "sun\tfast\t1\tyes\nsun\tslow\t2\tyes\train\tfast\t3\tno\n")
    table = app.document.work.table
    assert [[column.text(row) for column in table.columns] for row in range(len(table))] == [
        ["sun", "fast", "1", "yes"],
        ["sun", "slow", "2", "yes"],
        ["rain", "fast", "3", "no"],
    ]
    app.enter(app.workspace.view("Table").name, "Sky")
    app.press("Step")
    assert app.titles() == ["Sky?", "no", "yes"]


def test_an_edit_changes_the_tree_keeps_forced_splits_and_spares_the_file(app, tmp_path):
    path = write_csv(tmp_path / "xor.csv", XOR)
    app.open(path)
    app.force("b")
    app.press("Finish")
    app.click_cell(app.data_tab("cells").sheet, 0, 2)
    type_cells(app, "yes\n")
    assert app.titles() == ["b?", "yes", "a?", "yes", "no"]
    app.press("Undo")
    assert len(app.titles()) == 7
    assert path.read_text("utf-8").split() == [",".join(row) for row in XOR]


def test_an_identifier_is_set_aside_and_can_be_brought_back(app, tmp_path):
    app.open(
        write_csv(
            tmp_path / "days.csv", [["Day", "sky", "play"], *([f"D{n}", "ab"[n % 2], "YNN"[n % 3]] for n in range(9))]
        )
    )
    fields = app.data_tab("fields")
    assert fields.list.cells.rows[0][:5] == ["Day", "categorical", "9", "0", "set aside"]
    assert "identifier" in fields.reason.text()
    app.choose(fields.role, "used")
    app.press("Step")
    assert app.titles()[0] == "Day?"


def test_a_target_of_many_dates_is_offered_bands(app, tmp_path):
    app.open(
        write_csv(tmp_path / "t.csv", [["x", "when"], *(["ab"[day % 2], f"2024-03-{day:02}"] for day in range(1, 31))])
    )
    assert (app.tree, app.action("Step").isEnabled()) == (None, False)
    app.click(app.workspace.notice.cut)
    assert app.tree.dataset.classes == ("≤ 2024-03-10", "(2024-03-10, 2024-03-20]", "> 2024-03-20")


def test_ambiguous_dates_wait_for_an_answer(app, tmp_path):
    app.open(
        write_csv(
            tmp_path / "d.csv", [["when", "class"], ["01/02/2024", "A"], ["03/02/2024", "A"], ["05/03/2024", "B"]]
        )
    )
    assert "day or the month" in app.workspace.notice.text.text()
    app.choose(app.data_tab("reading").dates, "Day first")
    app.press("Step")
    assert app.titles()[0] == "when ≤ 2024-02-18?"


def test_sheet_header_and_missing_values_can_be_corrected(app, tmp_path):
    book = Workbook()
    for sheet, rows in ((book.active, MARKUP), (book.create_sheet("second"), XOR)):
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    app.open(tmp_path / "book.xlsx")
    reading = app.data_tab("reading")
    app.choose(reading.sheet, "second")
    app.enter(reading.missing, "?, yes")
    assert (app.document.work.table.names, app.tree.dataset.classes) == (XOR[0], ("no",))
    app.enter(reading.header, 0)
    assert len(app.document.work.table) == 5


def test_drop_paste_and_recent_files(app, tmp_path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(write_csv(tmp_path / "R&D.csv", XOR))])
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    app.settle()
    assert app.window.windowTitle().startswith("R&D.csv")
    QApplication.clipboard().setText("sky\tplay\nsun\tyes\nrain\tno\nsun\tyes\n")
    app.press("Paste a table")
    assert (app.document.work.table.names, app.document.modified) == (["sky", "play"], True)
    recent = app.window.menus.submenus[Submenu.RECENT]
    recent.aboutToShow.emit()
    assert recent.actions()[0].text() == "R&&D.csv"
    app.dialogs.answers.append("Don't save")
    recent.actions()[0].trigger()
    app.settle()
    assert len(app.document.work.table) == 4


def test_an_unreadable_file_leaves_the_tree_as_it_was(app, tmp_path):
    app.press("Step")
    (tmp_path / "bad.csv").write_bytes(bytes(range(256)) * 4)
    app.open(tmp_path / "bad.csv")
    assert ("Cannot read bad.csv" in app.dialogs.told[0], app.titles()[0]) == (True, "Outlook?")


def test_long_work_shows_progress_and_can_be_cancelled(app, qtbot):
    threads = []

    def endless(work):
        threads.append(threading.current_thread())
        while not threading.Event().wait(0.005):
            report(0.5)

    app.document.do(Change.FINISH, endless)
    qtbot.waitUntil(app.window.status.progress.isVisible)
    assert app.window.status.bar.value() == 500
    app.click(app.window.status.cancel_button)
    assert (threads[0] is threading.main_thread(), app.document.history.past, app.sentence[:9]) == (
        False,
        (),
        "Cancelled",
    )


def test_markup_stays_text_in_the_window(app, tmp_path):
    app.open(write_csv(tmp_path / "markup.csv", MARKUP))
    app.pick("R&D")
    assert app.inspector.force_button.text() == "Force R&&D"
    app.press("Step", "Columns", "Data", "Predict")
    app.workspace.close_panel("Predict")
    app.click_node(1)
    assert "&lt;b&gt;age&lt;/b&gt;" in app.inspector.rule.toolTip()
    showing = [label for label in app.window.findChildren(QLabel) if "<b>" in label.text()]
    assert len(showing) > 3
    assert {label.textFormat() for label in showing} == {Qt.TextFormat.PlainText}


def test_the_columns_view(app, tmp_path):
    app.press("Columns")
    page = app.workspace.view("Columns")
    assert page.ranking.cells.rows[:2] == [["Play", "0.940", "target"], ["Outlook", "1.577", "0.247"]]
    plan = page.map.plan
    app.click(page.map, QPointF(plan.left + 0.5 * plan.cell, plan.top + 2.5 * plan.cell).toPoint())
    assert page.table.cells.rows[0] == ["High", "4", "3", "7"]
    app.choose(page.unit, "nats")
    assert "0.105 nats" in page.names.text()
    app.dialogs.files += [tmp_path / "map.png", tmp_path / "map.csv"]
    for button in page.exports:
        app.click(button)
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    assert "Outlook,,1.093375,0.171034" in (tmp_path / "map.csv").read_text("utf-8-sig")


def test_a_cell_that_is_still_being_typed_is_saved_and_asked_about(app, tmp_path):
    app.click_cell(app.data_tab("cells").sheet, 0, 0)
    type_cells(app, "Foggy")
    app.dialogs.answers.append(None)
    assert not app.window.close()
    app.click_cell(app.workspace.view("Table").sheet, 1, 0)
    type_cells(app, "Misty")
    app.dialogs.files.append(tmp_path / "work.treestep")
    app.press("Save")
    assert open_project(tmp_path / "work.treestep").now.table.columns[0].cells[:2].to_pylist() == ["Foggy", "Misty"]


def test_selecting_everything_looks_only_at_the_cells_in_sight(app, tmp_path, monkeypatch):
    asked, flags = set(), EditableModel.flags
    monkeypatch.setattr(EditableModel, "flags", lambda model, index: asked.add(index.row()) or flags(model, index))
    app.open(write_csv(tmp_path / "long.csv", [XOR[0], *XOR[1:] * 500]))
    sheet = app.data_tab("cells").sheet
    sheet.selectAll()
    sheet.grab()
    assert (len(sheet.block[0]), 0 < len(asked) < 100) == (2_000, True)


def test_one_click_says_that_the_first_row_is_data_and_another_that_the_target_is_wrong(app, tmp_path):
    app.open(write_csv(tmp_path / "t.csv", [["red", "big", "cat"], ["blue", "tiny", "dog"], ["grey", "small", "hen"]]))
    app.click(app.workspace.notice.take)
    assert (len(app.document.table), app.document.table.names[0]) == (3, "Column 1")
    app.dialogs.answers.append("Don't save")
    app.open(write_csv(tmp_path / "t.csv", [["x", "won", "site"], *([n % 3, "ab"[n % 2], "UK"] for n in range(9))]))
    assert 'Predicting "won", because "site" is the same in every row.' in app.workspace.notice.text.text()
    app.click(app.workspace.notice.other_target)
    assert app.window.menus.target.box.view().isVisible()
    app.window.menus.target.box.hidePopup()


def test_enter_goes_back_to_the_column_where_the_tabs_began(app):
    app.press("New table")
    type_cells(app, "red\tbig\tyes\nblue\tsmall\tno\n")
    assert [column.cells.to_pylist() for column in app.document.work.table.columns[:3]] == [
        ["red", "blue"],
        ["big", "small"],
        ["yes", "no"],
    ]


def test_opening_data_makes_only_the_tab_on_show_and_gives_its_cells_the_keys(app):
    app.press("Data")
    views = app.workspace.views
    assert views["Table"].sheet.hasFocus()
    assert "Kinds and roles" not in views and "How it was read" not in views
    tabs = views["Data"].tabBar()
    app.click(tabs, tabs.tabRect(1).center())
    assert views["Kinds and roles"].list.isVisible() and not views["Table"].isVisible()
    app.click(tabs, tabs.tabRect(0).center())
    assert views["Table"].sheet.hasFocus()


def test_turning_to_data_paints_its_cells_once(app):
    class Paints(QObject):
        count = 0

        def eventFilter(self, watched, event):
            self.count += event.type() == QEvent.Type.Paint
            return False

    paints = Paints()
    app.data_tab("cells").sheet.viewport().installEventFilter(paints)
    app.press("Tree", "Step")
    paints.count = 0
    app.press("Data")
    QTest.qWait(50)
    assert paints.count == 1
