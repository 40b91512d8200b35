"""The Data view: what was read, beside the tree, and the means to correct it."""

from PySide6.QtWidgets import QTabWidget

from gui.pages.data_cells import CellsTab
from gui.pages.data_fields import FieldsTab
from gui.pages.data_reading import ReadingTab
from gui.state.document import Document
from gui.widgets.dialogs import Dialogs


class DataPage(QTabWidget):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__()
        self.setAccessibleName("Data")
        self.tabBar().setAccessibleName("Data")
        self.cells, self.fields, self.reading = (
            CellsTab(document, dialogs),
            FieldsTab(document, dialogs),
            ReadingTab(document),
        )
        self.addTab(self.cells, "Table")
        self.addTab(self.fields, "Kinds and roles")
        self.addTab(self.reading, "How it was read")
        # A cell that looks selected must get the keys, or they would step the tree.
        self.currentChanged.connect(lambda: self._follow_tab())
        self.setFocusProxy(self.cells.sheet)

    def _follow_tab(self) -> None:
        self.setFocusProxy(self.cells.sheet if self.currentWidget() is self.cells else self.tabBar())
        if not self.tabBar().hasFocus():
            self.setFocus()
