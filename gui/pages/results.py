"""The Results view: its segments, and how the tree does on new rows and beside another tree."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from gui.widgets.basics import column, holding


class ResultsPage(QTabWidget):
    def __init__(self, names: Sequence[str], view_named: Callable[[str], QWidget]) -> None:
        """A tab is filled when it is first turned to: making them all at once would hold up the window."""
        super().__init__()
        self.setAccessibleName("Results")
        self.tabBar().setAccessibleName("Results")
        self._names, self._view_named = names, view_named
        self._layouts = [column() for _ in names]
        for name, layout in zip(names, self._layouts, strict=True):
            self.addTab(holding(layout), name)
        self.currentChanged.connect(self._fill)

    def show_tab(self, name: str) -> None:
        self.setCurrentIndex(self._names.index(name))

    def showEvent(self, event: QShowEvent) -> None:
        self._fill(self.currentIndex())
        super().showEvent(event)

    def _fill(self, index: int) -> None:
        if not self._layouts[index].count():
            self._layouts[index].addWidget(view := self._view_named(self._names[index]))
            view.show()
