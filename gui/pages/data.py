"""The Data view: what was read, beside the tree, and the means to correct it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from gui.widgets.lazy_tabs import LazyTabs


class DataPage(LazyTabs):
    def __init__(self, name: str, titles: Sequence[str], view_named: Callable[[str], QWidget]) -> None:
        """The first tab has the cells."""
        super().__init__(name, titles, view_named)
        # A cell that looks selected must get the keys, or they would step the tree.
        self._cells = view_named(titles[0])
        self._fill(0)
        self.setFocusProxy(self._cells)
        self.currentChanged.connect(self._follow_tab)
        self.tabBarClicked.connect(self._follow_click)

    def _follow_click(self, index: int) -> None:
        """The tab bar keeps the focus only for someone who turns the tabs by key."""
        if index == 0:
            self.setCurrentIndex(index)
            self.setFocus()

    def _follow_tab(self, index: int) -> None:
        self.setFocusProxy(self._cells if index == 0 else self.tabBar())
        if not self.tabBar().hasFocus():
            self.setFocus()
