"""Tabs that are filled when they are first turned to: making them all at once would hold up the window."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from gui.widgets.basics import column, holding


class LazyTabs(QTabWidget):
    def __init__(self, name: str, titles: Sequence[str], view_named: Callable[[str], QWidget]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.tabBar().setAccessibleName(name)
        self._titles, self._view_named = titles, view_named
        self._layouts = [column() for _ in titles]
        for title, layout in zip(titles, self._layouts, strict=True):
            self.addTab(holding(layout), title)
        self.currentChanged.connect(self._fill)

    def show_tab(self, title: str) -> None:
        self.setCurrentIndex(self._titles.index(title))

    def showEvent(self, event: QShowEvent) -> None:
        self._fill(self.currentIndex())
        super().showEvent(event)

    def _fill(self, index: int) -> None:
        if not self._layouts[index].count():
            self._layouts[index].addWidget(view := self._view_named(self._titles[index]))
            view.show()
