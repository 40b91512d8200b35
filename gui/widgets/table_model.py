"""Rows of a table for a Qt view. Cells are fetched as they come into sight, so size does not matter."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QItemSelectionModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.arrays import Array
from engine.data.table import Table
from engine.wording import shortened
from gui.widgets.appearance import current
from gui.widgets.basics import tip
from gui.widgets.copying import CopyingTable
from gui.widgets.grid import Index, Role

_MOST_COPIED = 100_000


class TableModel(QAbstractTableModel):
    table: Table | None = None
    rows: Array | None = None
    highlighted = 0

    def show_table(self, table: Table | None, rows: Array | None = None, highlighted: int = 0) -> None:
        self.beginResetModel()
        self.table, self.rows, self.highlighted = table, rows, highlighted
        self.endResetModel()

    def row_at(self, position: int) -> int:
        return position if self.rows is None else int(self.rows[position])

    def text(self, position: int, column: int) -> str:
        return self.table.columns[column].text(self.row_at(position)) if self.table is not None else ""

    def texts(self, positions: range, column: int) -> list[str]:
        assert self.table is not None
        wanted = np.arange(positions.start, positions.stop)
        cells = self.table.columns[column].cells.take(wanted if self.rows is None else self.rows[wanted])
        return list(cells.cast("string").fill_null("").to_pylist())

    @property
    def filled_rows(self) -> int:
        return 0 if self.table is None else len(self.table if self.rows is None else self.rows)

    def heading(self, column: int) -> str:
        return self.table.columns[column].name if self.table is not None else ""

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return self.filled_rows

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if self.table is None else len(self.table.columns)

    def data(self, index: Index, role: int = 0) -> Any:
        if role in (Role.DisplayRole, Role.EditRole):
            return self.text(index.row(), index.column())
        if role == Role.BackgroundRole and index.row() < self.highlighted:
            return current.theme.tint(current.theme.accent, 0.2)
        if role == Role.ToolTipRole and len(text := self.text(index.row(), index.column())) > 18:
            return tip(text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return f"{self.row_at(section) + 1}" if role == Role.DisplayRole and section < self.rowCount() else None
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ToolTipRole:
            return tip(self.heading(section))
        return (
            "\n".join(shortened(line, 30) for line in self.heading(section).split("\n"))
            if role == Role.DisplayRole
            else None
        )


class _RowNumbers(QHeaderView):
    def sizeHint(self) -> QSize:
        """Qt would ask the model about two hundred rows, again and again."""
        model = self.model()
        rows = len(model.table) if isinstance(model, TableModel) and model.table else 0
        return QSize(self.fontMetrics().horizontalAdvance("0" * len(str(rows + 1))) + 14, 0)


class TableView(CopyingTable):
    # How many rows went to the clipboard.
    copied = Signal(int)

    def __init__(self, name: str, model: TableModel, least_width: int = 56) -> None:
        super().__init__(wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.cells, self._least_width = model, least_width
        model.setParent(self)
        self.setVerticalHeader(_RowNumbers(Qt.Orientation.Vertical, self, sectionsClickable=True))
        self.setModel(model)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        # To paint a heading, Qt asks about every cell of a selected column. So headings never see the selection.
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSelectionModel(QItemSelectionModel(model, header))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self._fitted_to: object = None

    @property
    def block(self) -> tuple[range, range]:
        """The selected rows and columns that the table has."""
        spans = self.selectionModel().selection()
        if spans.isEmpty():
            return range(0), range(0)
        span = spans.at(0)
        return range(span.top(), min(span.bottom() + 1, self.cells.filled_rows)), range(span.left(), span.right() + 1)

    def cells_to_copy(self) -> Iterable[Iterable[str]]:
        """The selection or, if there is none, everything. A whole table comes with its header."""
        rows, columns = (
            self.block if self.block[1] else (range(self.cells.filled_rows), range(self.cells.columnCount()))
        )
        table = self.cells.table
        is_whole = (len(rows), len(columns)) == (self.cells.filled_rows, self.cells.columnCount())
        rows = rows[:_MOST_COPIED]
        self.copied.emit(len(rows))
        cells = zip(*(self.cells.texts(rows, column) for column in columns), strict=True)
        return [table.names, *cells] if is_whole and table is not None else cells

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.fit_columns()

    def fit_columns(self) -> None:
        """Size columns from the first rows, once for each set of columns."""
        table, measure = self.cells.table, self.fontMetrics().horizontalAdvance
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        if table is None or self._fitted_to == (shape := (table.names, self.fontMetrics().height())):
            return
        self._fitted_to = shape
        for index, column in enumerate(table.columns[:100]):
            texts = [
                *shortened(self.cells.heading(index), 30).split("\n"),
                *map(column.text, range(min(len(table), 12))),
            ]
            self.setColumnWidth(index, min(max(self._least_width, *(measure(text) + 22 for text in texts)), 250))
