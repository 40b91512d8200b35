"""The Results view: its segments, and how the tree does on new rows and beside another tree."""

from PySide6.QtWidgets import QTabWidget

from gui.pages.compare import ComparePage
from gui.pages.cutoff import CutoffPage
from gui.pages.segments import SegmentsPage
from gui.pages.testing import TestingPage
from gui.state.document import Document
from gui.widgets.dialogs import Dialogs


class ResultsPage(QTabWidget):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__()
        self.setAccessibleName("Results")
        self.tabBar().setAccessibleName("Results")
        self.test, self.compare = TestingPage(document, dialogs), ComparePage(document, dialogs)
        self.segments, self.cutoff = SegmentsPage(document, dialogs), CutoffPage(document)
        self.addTab(self.segments, "Segments")
        self.addTab(self.test, "Test")
        self.addTab(self.cutoff, "Cut-off")
        self.addTab(self.compare, "Compare")
