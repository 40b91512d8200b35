"""A person at the real window: they click and type, and answer dialogs from a script."""

import threading
import time
from contextlib import contextmanager

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.project.history import History
from gui.filing.export_kinds import FORMATS, Product
from gui.shell.actions import Submenu
from gui.shell.views import CELLS, FIELDS, READING
from gui.shell.window import Window
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.widgets.dialogs import Dialogs
from tests.helpers import work_on

LEFT = Qt.MouseButton.LeftButton


class ScriptedDialogs(Dialogs):
    def __init__(self):
        self.files, self.answers, self.asked, self.told = [], [], [], []

    def file_to_open(self, title, *, projects=False):
        return self.files.pop(0)

    def file_to_save(self, title, suggestion, other_suffixes=()):
        return self.files.pop(0)

    def ask(self, text, answers):
        self.asked.append(text)
        return self.answers.pop(0)

    def choose_several(self, title, text, options, chosen):
        return self.answers.pop(0)

    def choose_one(self, title, text, options):
        self.asked.append(text)
        return self.answers.pop(0)

    def ask_range(self, title, text, low, high):
        return self.answers.pop(0)

    def rename_values(self, title, counts):
        return self.answers.pop(0)

    def put_in_order(self, title, names):
        return self.answers.pop(0)

    def ask_text(self, title, question, text):
        return self.answers.pop(0)

    def tell(self, text, *, problem=False, details=""):
        self.told.append(text)


class Driver:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder, self.dialogs = qtbot, folder, ScriptedDialogs()
        self.document = Document(History(work_on("tennis")))
        self.window = Window(self.document, self.dialogs)
        self.workspace, self.canvas = self.window.workspace, self.window.workspace.canvas
        self.inspector = self.workspace.view("Node")
        self.window.showNormal()
        self.window.resize(1366, 740)
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)
        self.settle()

    @property
    def tree(self):
        return self.document.tree

    @property
    def sentence(self):
        return self.window.status.sentence.text()

    def settle(self):
        deadline = time.monotonic() + 120
        QApplication.processEvents()
        while not self.document.idle:
            assert time.monotonic() < deadline
            time.sleep(0.0005)
            QApplication.processEvents()
        QApplication.processEvents()

    def click(self, widget, where=None):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, pos=where or QPoint(min(10, widget.width() // 2), widget.height() // 2))
        self.settle()

    def action(self, name):
        menus = self.window.menus
        return menus.actions[next(action.id for action in menus.declared if action.name == name)]

    def press(self, *names):
        """Toolbar buttons, or else menu items."""
        for name in names:
            action = self.action(name)
            assert action.isEnabled(), name
            button = self.window.menus.toolbar.widgetForAction(action)
            self.click(button) if button and button.isVisible() else action.trigger()
            self.settle()

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        self.settle()

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text) if text else QTest.keyClick(field, Qt.Key.Key_Delete)
        self.settle()

    def enter(self, field, text):
        self.type(field, str(text))
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def choose(self, choice, text):
        assert choice.isVisible() and choice.isEnabled()
        index = choice.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, text
        choice.setCurrentIndex(index)
        choice.activated.emit(index)
        self.settle()

    def open(self, path):
        self.dialogs.files.append(path)
        self.press("Open")

    def sample(self, title):
        next(
            action for action in self.window.menus.submenus[Submenu.SAMPLES].actions() if action.text() == title
        ).trigger()
        self.settle()

    def target(self, name):
        self.choose(self.window.menus.target.box, name)

    def click_node(self, node):
        self.canvas.fit()
        self.click(self.canvas, self.canvas.rect_of(self.canvas.scene.nodes.index(node)).center().toPoint())

    def click_cell(self, view, row, column=0):
        index = view.model().index(row, column)
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).center())

    def pick(self, column):
        """Click a candidate of the selected node."""
        rows = self.inspector.ranking.cells.rows
        self.click_cell(self.inspector.ranking, next(i for i, row in enumerate(rows) if row[0].startswith(column)))

    def force(self, column):
        self.pick(column)
        self.click(self.inspector.force_button)

    def explain(self, tab):
        tabs = self.inspector.explanations.tabBar()
        self.click(tabs, tabs.tabRect([tabs.tabText(i) for i in range(tabs.count())].index(tab)).center())
        return self.inspector.explanations

    def choose_format(self, format, subject=None):
        dialog = self.window.export_dialog
        if subject is None and dialog.format.findText(format, Qt.MatchFlag.MatchStartsWith) < 0:
            subject = next(each.value for each in Product if any(name.startswith(format) for name in FORMATS[each]))
        for choice, text in ((dialog.subject, subject), (dialog.format, format)):
            if text:
                choice.setCurrentIndex(choice.findText(text, Qt.MatchFlag.MatchStartsWith))
                choice.activated.emit(choice.currentIndex())

    def export(self, name, format="PNG picture", subject=None, **choices):
        self.press("Export")
        dialog = self.window.export_dialog
        self.choose_format(format, subject)
        self.settle()
        for field, text in choices.items():
            self.choose(getattr(dialog, field), text)
        self.dialogs.files.append(self.folder / name)
        self.click(dialog.save_button)
        self.window.activateWindow()
        return self.folder / name

    def results_tab(self, name):
        self.press("Results")
        title = "Cut-off" if name == "cutoff" else name.capitalize()
        self.workspace.view("Results").show_tab(title)
        self.settle()
        return self.workspace.view(title)

    def data_tab(self, name):
        self.press("Data")
        title = {"cells": CELLS, "fields": FIELDS, "reading": READING}[name]
        self.workspace.view("Data").show_tab(title)
        self.settle()
        return self.workspace.view(title)

    def type_keys(self, text):
        """As fast as a machine: nothing that is queued gets a turn between the keys."""
        for character in text:
            key = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(character, character)
            QTest.keyClick(QApplication.focusWidget(), key)

    @contextmanager
    def held_up(self):
        """Whatever is asked for meanwhile waits its turn, as it does behind a large tree."""
        released = threading.Event()
        self.document.run(Purpose.ANSWER, "Long work", lambda: released.wait(60), lambda _: None)
        try:
            yield
        finally:
            released.set()
        self.settle()

    def titles(self):
        """What the cards on the canvas are headed."""
        return [card.content.title for card in self.canvas.scene.cards]
