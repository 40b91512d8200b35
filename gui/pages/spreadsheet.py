"""A table that types like a spreadsheet. An edit shows at once, and the tree follows in its own time."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.arrays import Array
from engine.data import edits
from engine.data.clipboard import cells_in
from engine.data.recoding import with_ticks_renewed
from engine.data.schema import Field
from engine.data.table import Table
from engine.errors import InputError
from engine.project import commands
from engine.project.changes import Change
from engine.project.work import Work, revise
from engine.wording import counted
from gui.state.document import Document
from gui.widgets.appearance import current
from gui.widgets.basics import LONGEST_TEXT
from gui.widgets.grid import Index, Role
from gui.widgets.table_model import TableModel, TableView

Hint = QAbstractItemDelegate.EndEditHint
Key = Qt.Key
_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class EditableModel(TableModel):
    """One empty row always follows the last, to type the next into."""

    table: Table

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.table = document, document.table
        self._height = len(self.table) + 1
        self._fields: dict[str, Field] = {}
        self._roles: dict[str, str] = {}
        self._is_in_subgroup = document.work.schema.is_in_subgroup
        self._sorted_by: tuple[str, bool] | None = None
        # Whether the table has other rows than those that were sorted or searched.
        self.needs_arranging = False

    def arrange(self, rows: Array | None, sorted_by: tuple[str, bool] | None) -> None:
        """Show just these rows, in this order; or with None, the table as it is."""
        self.beginResetModel()
        self.rows, self._sorted_by, self.needs_arranging = rows, sorted_by, False
        self._height = len(self.table) + 1 if rows is None else len(rows)
        self.endResetModel()

    def rows_at(self, positions: range) -> edits.Rows:
        return positions if self.rows is None else self.rows[positions.start : positions.stop]

    def write(self, change: Change, position: int, column: int, block: Sequence[Sequence[str]], said: str) -> None:
        if (rows := self.rows) is None:
            self.edit(change, lambda table: edits.with_cells(table, position, column, block), said)
        else:
            self.edit(change, lambda table: edits.with_cells_at(table, rows[position:], column, block), said)

    def follow_document(self) -> None:
        """Without a reset where possible, which would lose the selection."""
        table, schema = self.document.table, self.document.work.schema
        self._fields = {field.attribute.name: field for field in schema.fields}
        self._roles = dict.fromkeys(schema.target_names, "target")
        if schema.weight is not None:
            self._roles[schema.table.names[schema.weight]] = "weight"
        self._is_in_subgroup = schema.is_in_subgroup
        if self.rows is not None and len(table) != len(self.table):
            self.arrange(self.rows[:0], self._sorted_by)
            self.needs_arranging = True
        height = len(table) + 1 if self.rows is None else len(self.rows)
        if len(table.columns) != self.columnCount() or height < self._height:
            self.beginResetModel()
            self.table, self._height = table, height
            self.endResetModel()
        elif height > self._height:
            self.beginInsertRows(QModelIndex(), self._height, height - 1)
            self.table, self._height = table, height
            self.endInsertRows()
        self.table = table
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def edit(
        self, change: Change, edit: Callable[[Table], Table], command: Callable[[Work, Table], Work] | str
    ) -> None:
        """Edit the table that is on screen. `command` puts the result into the work, or is just what to say of it."""
        try:
            settings = self.document.work.settings
            edited = with_ticks_renewed(self.table, edit(self.table), settings.recodings, settings.conventions)
        except InputError as error:
            self.document.failed.emit(str(error))
            return

        def adopt(work: Work) -> Work:
            return revise(work, command, edited) if isinstance(command, str) else command(work, edited)

        if edited is not self.table:
            self.document.edit(change, self.table, edited, adopt)

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return self._height

    def text(self, position: int, column: int) -> str:
        return super().text(position, column) if position < self.filled_rows else ""

    def heading(self, column: int) -> str:
        name = self.table.columns[column].name
        field = self._fields.get(name)
        arrow = (" ↓" if self._sorted_by[1] else " ↑") if self._sorted_by and self._sorted_by[0] == name else ""
        if name in self._roles:
            return f"{name}\n{self._roles[name]}{arrow}"
        if field is None or not len(self.table):
            return f"{name}\n"
        return f"{name}\n{'set aside' if field.aside else field.attribute.kind}{arrow}"

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE

    def data(self, index: Index, role: int = 0) -> Any:
        if role in (Role.BackgroundRole, Role.ForegroundRole):
            name, row = self.table.columns[index.column()].name, self.row_at(index.row())
            if role == Role.ForegroundRole and row < len(self._is_in_subgroup) and not self._is_in_subgroup[row]:
                return current.theme.edge
            if name in self._roles:
                return current.theme.tint(current.theme.accent, 0.07) if role == Role.BackgroundRole else None
            is_aside = name in self._fields and self._fields[name].aside
            return current.theme.muted if is_aside and role == Role.ForegroundRole else None
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        row, column = index.row(), index.column()
        if value != self.text(row, column):
            self.write(Change.EDIT_CELL, row, column, [[value]], f"Changed row {self.row_at(row) + 1:,}.")
        return True


class _CellEditor(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        return QLineEdit(parent, maxLength=LONGEST_TEXT, frame=False)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Qt acts on Enter only later, by when a quick typist's next keys have gone into the same cell."""
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in (Key.Key_Return, Key.Key_Enter):
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, Hint.SubmitModelCache)
            return True
        return super().eventFilter(editor, event)


class Spreadsheet(TableView):
    """Tab goes across and on to the next row, and Enter goes down, to the column where the tabs began."""

    cells: EditableModel

    def __init__(self, document: Document) -> None:
        super().__init__("The table; type to edit a cell, Ctrl+Tab to leave", EditableModel(document), 100)
        self.document = document
        self.setTabKeyNavigation(True)
        self.setItemDelegate(_CellEditor(self))
        self.copied.connect(lambda count: document.told.emit(f"Copied {counted(count, 'row')}."))
        self._committing = False
        # The columns that have been filled and left by Tab, one after another.
        self._tabbed = range(0)

    def follow_document(self) -> None:
        editor, here = self.indexWidget(self.currentIndex()), self.currentIndex()
        if editor is not None and not self._committing and self.cells.table is not self.document.table:
            # Undo, say, has brought another table, in which this may be another row.
            self.commitData(editor)
            self.closeEditor(editor, Hint.NoHint)
        row, column = max(here.row(), 0), max(here.column(), 0)
        self.cells.follow_document()
        if not self.currentIndex().isValid():
            last_row, last_column = self.cells.rowCount() - 1, self.cells.columnCount() - 1
            self.setCurrentIndex(self.cells.index(min(row, last_row), min(column, last_column)))
        self.fit_columns()
        # Left to Qt's timer, this would have every cell painted a second time.
        self.executeDelayedItemsLayout()
        self.viewport().update()

    def arrange(self, rows: Array | None, sorted_by: tuple[str, bool] | None) -> None:
        if rows is not None or self.cells.rows is not None:
            column = max(self.currentIndex().column(), 0)
            self.cells.arrange(rows, sorted_by)
            self.setCurrentIndex(self.cells.index(0, column))

    def commitData(self, editor: QWidget) -> None:
        if not self._committing:
            self._committing = True
            super().commitData(editor)
            self._committing = False

    def event(self, event: QEvent) -> bool:
        is_offered = event.type() == QEvent.Type.ShortcutOverride
        if is_offered and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows, columns = self.block
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace) and rows:
            self.cells.edit(
                Change.CLEAR_CELLS,
                lambda table: edits.with_cleared(table, self.cells.rows_at(rows), columns),
                "Cleared cells.",
            )
        else:
            super().keyPressEvent(event)

    def paste(self) -> None:
        text, corner, table = QGuiApplication.clipboard().text(), self.currentIndex(), self.cells.table
        rows, columns = self.block
        top, left = (rows.start, columns.start) if columns else (max(corner.row(), 0), max(corner.column(), 0))
        # Half a character, which a clipboard can hold, is no text.
        text = text.encode(errors="replace").decode()
        if edits.is_blank(table) and "\n" in text.strip():
            self.document.edit(Change.PASTE, table, table, lambda work: commands.paste_table(work, text))
        elif block := cells_in(text):
            said = f"Pasted {counted(len(block), 'row')}."
            if len(table):
                self.cells.write(Change.PASTE, top, left, block, said)
            else:
                self.cells.edit(Change.PASTE, lambda table: edits.refilled(table, left, block), "Pasted the rows.")

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        left = self.currentIndex().column()
        super().closeEditor(editor, hint)
        if hint == Hint.EditNextItem:
            self._tabbed = range(self._tabbed.start if self._tabbed.stop == left else left, left + 1)
        if hint == Hint.SubmitModelCache:
            here = self.currentIndex()
            # Enter at the end of the last row starts the next one.
            wraps = here.column() == self.cells.columnCount() - 1 and here.row() + 2 >= self.cells.rowCount()
            below = min(here.row() + 1, self.cells.rowCount() - 1)
            start = self._tabbed.start if self._tabbed.stop == here.column() else here.column()
            self.setCurrentIndex(self.cells.index(below, 0 if wraps else start))
            self._tabbed = range(0)
