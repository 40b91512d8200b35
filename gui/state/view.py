"""The base of panels and pages: a view of the document that works only while it can be seen."""

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gui.state.document import Document


class View(QWidget):
    def __init__(self, document: Document, *signals: SignalInstance) -> None:
        super().__init__()
        self.document = document
        self._stale = True
        for signal in signals:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.invalidate()

    def refresh(self) -> None:
        raise NotImplementedError
