"""A dialog in which to put some names in order."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from gui.widgets.basics import button, column, configured, label, row


class Ordering(QDialog):
    def __init__(self, parent: QWidget | None, title: str, names: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.list = configured(QListWidget(), accessibleName=title)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.addItems(list(names))
        self.list.setCurrentRow(0)
        self.up, self.down = button("Up", lambda: self._move(-1)), button("Down", lambda: self._move(1))
        self.no_order, done = (
            button("They have no order", self._clear, flat=True),
            button("OK", self.accept, primary=True),
        )
        done.setDefault(True)
        about = label(
            "Drag the values into order. Branches and legends follow it, and groups keep neighbours together."
        )
        footer = row(self.no_order, None, button("Cancel", self.reject), done)
        self.setLayout(column(about, row(self.list, column(self.up, self.down, None)), footer, margin=14))
        self.resize(460, 400)

    @property
    def order(self) -> list[str]:
        return [self.list.item(place).text() for place in range(self.list.count())]

    def _move(self, by: int) -> None:
        place = self.list.currentRow()
        if 0 <= place + by < self.list.count():
            self.list.insertItem(place + by, self.list.takeItem(place))
            self.list.setCurrentRow(place + by)

    def _clear(self) -> None:
        self.list.clear()
        self.accept()
