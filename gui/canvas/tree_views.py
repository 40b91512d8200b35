"""The three views of the tree, and the small switch between them."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QToolButton, QWidget

from gui.canvas.canvas import Canvas
from gui.canvas.overview import OverviewChart
from gui.canvas.regions_view import RegionsView
from gui.state.document import Document
from gui.widgets.basics import column, configured, holding, row

CARDS, OVERVIEW, REGIONS = "Cards", "Overview", "Regions"


class TreeViews(QWidget):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.view = CARDS
        self.canvas, self.overview, self.regions = Canvas(document), OverviewChart(document), RegionsView(document)
        self.overview.node_chosen.connect(self._go_to)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for part in (self.canvas, self.overview, self.regions):
            self._splitter.addWidget(part)
        self.setLayout(column(self._splitter))
        self.buttons: dict[str, QToolButton] = {}
        for name in (CARDS, OVERVIEW, REGIONS):
            self.buttons[name] = configured(QToolButton(), text=name, checkable=True, objectName="small")
            self.buttons[name].setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.buttons[name].clicked.connect(lambda _=False, name=name: self.show_view(name))
        # It floats in the corner of the legend's strip, and so takes no room from the tree.
        self.switch = holding(row(*self.buttons.values(), spacing=0))
        self.switch.setParent(self)
        self.show_view(CARDS)

    @property
    def in_front(self) -> QWidget:
        return self.overview if self.view == OVERVIEW else self.canvas

    def show_view(self, name: str) -> None:
        self.view = name
        for own, made in self.buttons.items():
            made.setChecked(own == name)
        self.place_switch()
        self.canvas.setVisible(name != OVERVIEW)
        self.overview.setVisible(name == OVERVIEW)
        self.regions.setVisible(name == REGIONS)
        self._splitter.setSizes([self.width() // 2] * 3)
        if self.isVisible():
            self.in_front.setFocus()
        self.changed.emit()

    def place_switch(self) -> None:
        self.switch.adjustSize()
        self.switch.move(self.width() - self.switch.width() - 6, self.height() - self.switch.height() - 3)
        self.overview.corner = self.switch.width()
        self.canvas.corner = 0 if self.view == REGIONS else self.switch.width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place_switch()

    def _go_to(self, key: int) -> None:
        self.show_view(CARDS)
        self.canvas.go_to(key)
