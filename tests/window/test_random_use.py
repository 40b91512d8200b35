"""A seeded run of random actions. TREESTEP_ACTIONS=5000 makes it a long one."""

import os
from random import Random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from engine.id3.checks import check_shape, check_statistics
from engine.id3.describing import prediction_text
from engine.id3.naming import asked_at
from gui.shell.actions import Submenu
from gui.widgets.basics import Choice, Count
from gui.widgets.grid import Grid
from tests.driver import LEFT
from tests.helpers import random_rows, write_csv

NOT_AT_RANDOM = ("Quit", "Add to the application menu", "Export", "Guide", "Presentation mode", "Open")
OFTEN = ("Step", "Step", "Level", "Finish", "Back", "Undo", "Undo", "Redo", "Tree", "Data", "Prune", "Cancel work")


def act(app, random, folder):
    window, kind = app.window, random.randrange(20)

    def any_visible(widget_type):
        return random.choice([w for w in window.findChildren(widget_type) if w.isVisible() and w.isEnabled()] or [None])

    if kind < 8:
        names = (
            OFTEN if kind < 5 else [action.name for action in window.menus.declared if action.name not in NOT_AT_RANDOM]
        )
        app.action(random.choice(names)).trigger()
    elif kind < 10 and app.canvas.scene:
        QTest.mouseClick(
            app.canvas, LEFT, pos=app.canvas.rect_of(random.randrange(len(app.canvas.scene.nodes))).center().toPoint()
        )
        QTest.keyClick(app.canvas, random.choice([Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Shift]))
    elif kind < 12 and (grid := any_visible(Grid)):
        QTest.mouseClick(grid.viewport(), LEFT, pos=QPoint(random.randrange(1, 300), random.randrange(1, 90)))
        if app.inspector.force_button.isVisible():
            app.inspector.force_button.click()
    elif kind < 14 and (button := any_visible(QPushButton)):
        button.click()
    elif kind < 16 and (choice := any_visible(Choice)) and choice.count():
        choice.setCurrentIndex(random.randrange(choice.count()))
        choice.activated.emit(choice.currentIndex())
    elif kind == 16 and (count := any_visible(Count)):
        count.stepBy(random.choice([-1, 1, 2]))
    elif kind == 17 and (data := app.workspace.views.get("Data")) and data.isVisible():
        data.setCurrentIndex(random.randrange(3))
        cells = app.workspace.view("Table")
        cells.search.setText(random.choice(["", "", "v", "7"]))
        if (model := cells.sheet.cells).rowCount() and cells.isVisible():
            cell = model.index(random.randrange(model.rowCount()), random.randrange(model.columnCount()))
            model.setData(cell, random.choice(["", "7", "v1", "k0", "<b>", "1,5"]))
    elif kind == 17 and app.tree and not app.document.practising:
        random.choice([*app.window.menus.submenus[Submenu.INTEREST].actions(), app.action("Segments")]).trigger()
        app.window.menus.submenus[Submenu.INTEREST].aboutToShow.emit()
    elif kind == 18:
        for tabs in (app.inspector.explanations.tabBar(), app.workspace.side.tabBar()):
            QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(random.randrange(tabs.count())).center())
    elif kind == 19 and random.random() < 0.5:
        projects = sorted(folder.glob("*.treestep"))
        random.choice(
            [
                lambda: window.filing.open(random.choice([*projects[-2:], *sorted(folder.glob("in*.csv"))])),
                random.choice(window.menus.submenus[Submenu.SAMPLES].actions()).trigger,
            ]
        )()


def assert_canvas_agrees(app):
    tree, scene = app.tree, app.canvas.scene
    assert (scene and scene.tree) is tree
    if tree:
        check_shape(tree)
        check_statistics(tree)
        assert app.document.inspection.tree is tree
        for node, card in zip(scene.nodes, scene.cards, strict=True):
            if node >= 0:
                # A long name loses its middle.
                assert card.content.summary.answer.endswith(prediction_text(tree, node)[-8:])
                assert not tree.dataset.classes or [count for *_, count in card.content.summary.counts] == [
                    count for count in tree.statistics[node] if count
                ]
                assert not tree.is_split[node] or card.content.title.startswith(asked_at(tree, node))


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use(seed, app, tmp_path):
    random = Random(seed + int(os.environ.get("TREESTEP_SEED", 0)))
    tables = [write_csv(tmp_path / f"in{index}.csv", random_rows(random)) for index in range(4)]
    app.dialogs.ask = lambda text, answers: random.choice([*answers, answers[-1], None])
    app.dialogs.choose_several = lambda title, text, names, _: [name for name in names if random.random() < 0.4]
    app.dialogs.put_in_order = lambda title, names: random.sample(names, random.choice([0, len(names)]))
    app.dialogs.choose_one = lambda title, text, names: random.choice([*names, None])
    app.dialogs.ask_range = lambda title, text, low, high: random.choice([(low, high), ("3", high), ("x", ""), None])
    app.dialogs.rename_values = lambda title, counts: {
        name: random.choice([name, name, "k0", "4", ""]) for name in counts
    }
    app.dialogs.ask_text = lambda *_: random.choice([None, "", "<b>loyal"])
    app.dialogs.file_to_open = lambda *_, **__: random.choice(tables)
    app.dialogs.file_to_save = lambda title, name, *_: tmp_path / f"out.{name.rpartition('.')[2]}"
    for _ in range(int(os.environ.get("TREESTEP_ACTIONS", 250))):
        act(app, random, tmp_path)
        # Half of the time the next action comes while work is still going on.
        if random.random() < 0.5:
            QApplication.processEvents()
        else:
            app.window.player.stop()
            app.settle()
            assert_canvas_agrees(app)
    assert not [message for message in app.dialogs.told if "damaged" in message]
    # The fixture closes the window in the middle of this.
    app.dialogs.ask = lambda text, answers: "Don't save"
    app.action("Finish").trigger()
