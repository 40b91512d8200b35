"""The base of every table: Ctrl+C there copies cells, and not the picture."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPaintEvent
from PySide6.QtWidgets import QTableView

from engine.data.clipboard import as_copied


class CopyingTable(QTableView):
    def cells_to_copy(self) -> Iterable[Iterable[str]]:
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        is_offered = event.type() == QEvent.Type.ShortcutOverride
        if is_offered and _is_copy(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_copy(event):
            QGuiApplication.clipboard().setText(as_copied(self.cells_to_copy()))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Called from here, Qt keeps the interpreter, and need not win it back from a worker for every cell."""
        super().paintEvent(event)


def _is_copy(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy)
