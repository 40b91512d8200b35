"""A read-only table of text, with optional bars."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from engine.wording import shortened
from gui.widgets.appearance import current
from gui.widgets.basics import tip
from gui.widgets.copying import CopyingTable

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)

_SCROLL_BAR = {False: Qt.ScrollBarPolicy.ScrollBarAlwaysOff, True: Qt.ScrollBarPolicy.ScrollBarAlwaysOn}


class Bar(str):
    """A figure with a bar of so much of the cell behind it."""

    share: float
    strong: bool

    def __new__(cls, text: str, share: float, *, strong: bool = False) -> "Bar":
        made = super().__new__(cls, text)
        made.share, made.strong = share, strong
        return made


class _Cells(QAbstractTableModel):
    heading: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.heading)

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.DisplayRole:
            return str(self.rows[index.row()][index.column()])
        if role == Role.TextAlignmentRole:
            return _RIGHT if index.column() else _LEFT
        if role == Role.ToolTipRole and len(text := self.rows[index.row()][index.column()]) > 18:
            return tip(text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return _RIGHT if section else _LEFT
        if role == Role.ToolTipRole:
            return tip(self.heading[section])
        return shortened(self.heading[section], 24) if role == Role.DisplayRole else None


class _Bars(QStyledItemDelegate):
    # Of the longest figure in each column, which its bars must leave room for.
    text_widths: Sequence[int] = ()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        cell = index.model().rows[index.row()][index.column()]  # type: ignore[attr-defined]
        if isinstance(cell, Bar) and cell.share > 0:
            text_width = max(50 * current.zoom, self.text_widths[index.column()] + 8)
            theme, room = current.theme, QRectF(option.rect).adjusted(4, 0, -text_width, 0)
            bar = QRectF(room.x(), room.center().y() - 4, max(1.0, room.width() * cell.share), 8)
            painter.fillRect(bar, theme.accent if cell.strong else theme.border)


class Grid(CopyingTable):
    # The row and column that the user moved to.
    picked = Signal(int, int)
    # The row under the pointer, or -1.
    pointed = Signal(int)

    def __init__(self, name: str, most_rows: int | None = None, *, by_cell: bool = False, lines: int = 1) -> None:
        """With `most_rows`, the table is as tall as its rows, up to that many."""
        super().__init__(showGrid=False, wordWrap=lines > 1)
        self._lines = lines
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.cells, self._most_rows = _Cells(self), most_rows
        self.setModel(self.cells)
        self._bars = _Bars(self)
        self.setTextElideMode(Qt.TextElideMode.ElideRight if lines > 1 else Qt.TextElideMode.ElideMiddle)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        if not by_cell:
            self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.selectionModel().selectionChanged.connect(self._moved)
        self.entered.connect(lambda index: self.pointed.emit(index.row()))
        self.viewportEntered.connect(lambda: self.pointed.emit(-1))
        self._widths: list[int] = []

    def show_rows(self, heading: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.cells.beginResetModel()
        self.cells.heading, self.cells.rows = heading, rows
        self.cells.endResetModel()
        # Bars are among the first columns, and painting every cell through Python would be slow.
        for section in range(min(len(heading), 5)):
            has_bars = bool(rows) and isinstance(rows[-1][section], Bar)
            self.setItemDelegateForColumn(section, self._bars if has_bars else None)  # type: ignore[arg-type]
        self._measure()

    @property
    def selected_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    def select_rows(self, places: Sequence[int]) -> None:
        selection, flag = QItemSelection(), QItemSelectionModel.SelectionFlag
        for place in places:
            selection.select(self.cells.index(place, 0), self.cells.index(place, len(self.cells.heading) - 1))
        self.selectionModel().setCurrentIndex(self.cells.index(places[0], 0), flag.NoUpdate)
        self.selectionModel().select(selection, flag.ClearAndSelect)

    def cells_to_copy(self) -> list[Sequence[str]]:
        """These tables are small, and a row means little without its heading."""
        return [self.cells.heading, *self.cells.rows]

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and hasattr(self, "_widths"):
            self._measure()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._arrange()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointed.emit(-1)

    def _measure(self) -> None:
        measure, self._widths, text_widths = self.fontMetrics().horizontalAdvance, [], []
        for name, *cells in zip(self.cells.heading, *self.cells.rows[:60], strict=True):
            longest = max(cells, key=len, default="")
            text_widths.append(measure(longest))
            room = round(64 * current.zoom) if any(isinstance(cell, Bar) for cell in cells) else 0
            self._widths.append(max(measure(shortened(name, 24)), min(measure(longest), 220) + room) + 16)
        self._bars.text_widths = text_widths
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self._lines * self.fontMetrics().height() + 7)
        self._arrange()

    def _arrange(self) -> None:
        """The first column takes what the others leave."""
        if not self._widths:
            return
        # The scroll bars are decided here: left to Qt, each would call the other into being.
        slider, rows = self.verticalScrollBar().sizeHint().width(), len(self.cells.rows)
        row_height, heading = self.verticalHeader().defaultSectionSize(), self.horizontalHeader().sizeHint().height()
        tall = rows > self._most_rows if self._most_rows else rows * row_height + heading + slider > self.height()
        spare = self.width() - 2 - slider * tall - sum(self._widths[1:])
        first = spare if spare >= 80 else max(spare, min(self._widths[0], 150))
        # Words that wrap are the point of their table, so the figures scroll before they give way.
        widths = [max(first, 360) if self._lines > 1 else first, *self._widths[1:]]
        wide = widths[0] > spare
        self.setVerticalScrollBarPolicy(_SCROLL_BAR[tall])
        self.setHorizontalScrollBarPolicy(_SCROLL_BAR[wide])
        for section, width in enumerate(widths):
            self.setColumnWidth(section, width)
        if self._most_rows:
            self.setFixedHeight(min(rows, self._most_rows) * row_height + heading + slider * wide + 2)

    def _moved(self) -> None:
        if chosen := self.selectedIndexes():
            self.picked.emit(chosen[0].row(), chosen[0].column())
