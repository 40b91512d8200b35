"""Seeded edits, pastes, cancels and undos at the real window, checked against a list of lists."""

import os
from copy import deepcopy
from random import Random

import pytest
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.id3.checks import check_statistics
from engine.storage.file import open_project
from tests.helpers import cells_of, random_rows, write_csv

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
CELLS = ("7", "2.50", "v1", "k0", "k1", "<b>", '"5', "1,5")


def written(rows, top, left, block):
    rows, width = deepcopy(rows), len(rows[0])
    rows += [[""] * width for _ in range(top + len(block) - len(rows))]
    for row, cells in zip(rows[top:], block, strict=False):
        row[left : left + len(cells)] = cells
    return rows


def edit(app, tab, rows, random):
    """Make one edit. Returns the rows that should result."""
    sheet, kind = tab.sheet, random.choice(["type", "type", "paste", "clear", "delete", "abandon"])
    top, left = random.randrange(len(rows)), random.randrange(len(rows[0]))
    height, width = random.randint(1, 3), random.randint(1, len(rows[0]) - left)
    sheet.setFocus()
    # The view's own setCurrentIndex would add to the selection, as Qt still takes Ctrl to be down after a paste.
    sheet.selectionModel().setCurrentIndex(
        sheet.cells.index(top, left), QItemSelectionModel.SelectionFlag.ClearAndSelect
    )
    if kind == "type":
        text = random.choice(CELLS)
        app.type_keys(text + random.choice("\n\t"))
        return written(rows, top, left, [[text]])
    if kind == "abandon":
        app.type_keys("zz")
        QTest.keyClick(QApplication.focusWidget(), Key.Key_Escape)
        return rows
    if kind == "paste":
        block = [[random.choice([*CELLS[:6], "", ""]) for _ in range(width)] for _ in range(height)]
        block[0][0] = random.choice(['"5', "8", "9"]) + str(random.random())
        QApplication.clipboard().setText("".join("\t".join(cells) + "\r\n" for cells in block))
        QTest.keyClick(sheet, Key.Key_V, CTRL)
        return written(rows, top, left, block)
    height = min(height, len(rows) - top)
    corners = sheet.cells.index(top, left), sheet.cells.index(top + height - 1, left + width - 1)
    sheet.selectionModel().select(QItemSelection(*corners), QItemSelectionModel.SelectionFlag.ClearAndSelect)
    if kind == "clear" and any(rows[top][left : left + width]):
        QTest.keyClick(sheet, Key.Key_Delete)
        return written(rows, top, left, [[""] * width] * height)
    if kind == "delete" and len(rows) > 6:
        tab.buttons["Delete rows"].click()
        return rows[:top] + rows[top + height :]
    return rows


def on_screen(tab):
    model = tab.sheet.cells
    return [[model.text(row, column) for column in range(model.columnCount())] for row in range(model.rowCount() - 1)]


@pytest.mark.parametrize("seed", [1, 2])
def test_random_edits(seed, app, tmp_path):
    random = Random(seed + int(os.environ.get("TREESTEP_SEED", 0)))
    app.open(write_csv(tmp_path / "table.csv", random_rows(random)))
    app.action("Finish").trigger()
    tab = app.data_tab("cells")
    versions = [cells_of(app.document.work.table)]
    for _ in range(int(os.environ.get("TREESTEP_ACTIONS", 250)) // 8):
        before = len(versions)
        with app.held_up():
            for _ in range(random.randint(1, 4)):
                rows = edit(app, tab, versions[-1], random)
                versions += [rows] if rows != versions[-1] else []
                assert on_screen(tab) == rows
            if random.random() < 0.25:
                QTest.keyClick(tab.sheet, Key.Key_Escape)
                del versions[before:]
        if len(versions) > 1 and random.random() < 0.25:
            app.press("Undo")
            versions.pop()
        assert on_screen(tab) == cells_of(app.document.work.table) == versions[-1]
        if app.tree:
            check_statistics(app.tree)
    app.dialogs.files.append(tmp_path / "work.treestep")
    app.press("Save")
    saved = open_project(tmp_path / "work.treestep")
    for rows in reversed(versions):
        assert cells_of(saved.now.table) == rows
        saved = saved.undone()
    assert not app.dialogs.told
