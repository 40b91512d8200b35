"""A dialog in which to tick one name or more."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from gui.widgets.basics import button, column, configured, label, row

_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class Checklist(QDialog):
    def __init__(
        self, parent: QWidget | None, title: str, text: str, options: Sequence[str], chosen: Sequence[str]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._options = options
        self.list = configured(QListWidget(), accessibleName=title)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for option in options:
            QListWidgetItem(option, self.list).setCheckState(_TICKS[option in chosen])
        self.list.scrollToItem(self.list.item(options.index(chosen[0]) if chosen else 0))
        self.done_button = button("OK", self.accept, primary=True)
        self.done_button.setDefault(True)
        self.done_button.setEnabled(bool(chosen))
        every = button("All", lambda: self._tick_all(ticked=True), flat=True)
        none = button("None", lambda: self._tick_all(ticked=False), flat=True)
        self.list.itemChanged.connect(lambda _: self.done_button.setEnabled(bool(self.chosen)))
        self.setLayout(
            column(
                label(text),
                self.list,
                row(every, none, None, button("Cancel", self.reject), self.done_button),
                margin=14,
            )
        )
        self.resize(460, 480)

    @property
    def chosen(self) -> list[str]:
        return [name for place, name in enumerate(self._options) if self.list.item(place).checkState() == _TICKS[True]]

    def _tick_all(self, *, ticked: bool) -> None:
        self.list.blockSignals(True)
        for place in range(self.list.count()):
            self.list.item(place).setCheckState(_TICKS[ticked])
        self.list.blockSignals(False)
        self.done_button.setEnabled(ticked)
