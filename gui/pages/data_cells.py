"""The table itself, to type in and edit. The file that it came from is never touched."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit, QMenu

from engine.arrays import Array
from engine.data import edits
from engine.data.arranging import rows_holding, sorted_rows
from engine.project import commands
from engine.project.changes import Change
from engine.wording import counted, quoted
from gui.pages.data_preparing import Preparing
from gui.pages.spreadsheet import Spreadsheet
from gui.state.document import Document
from gui.state.view import View
from gui.widgets.basics import button, column, label, line_edit, row
from gui.widgets.dialogs import Dialogs


class CellsTab(View):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(document, document.table_changed, document.changed)
        self.sheet = Spreadsheet(document)
        self.sheet.selectionModel().currentColumnChanged.connect(lambda *_: self._show_name())
        self.sheet.horizontalHeader().sectionDoubleClicked.connect(lambda _: self._start_renaming())
        self.sheet.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.sheet.customContextMenuRequested.connect(self._show_menu)
        self.name: QLineEdit = line_edit("Name of the selected column")
        self.name.editingFinished.connect(self._rename)
        self.name.returnPressed.connect(self.sheet.setFocus)
        self._named = 0
        self.changes = {
            "Add column": self._add_column,
            "Delete column": self._delete_column,
            "Delete rows": self._delete_rows,
        }
        self.buttons = {title: button(title, change) for title, change in self.changes.items()}
        tools = row(label("Column name", "muted", wrap=False), self.name, *self.buttons.values())
        self.search = line_edit("Search the cells", "Search")
        self.search.textChanged.connect(lambda _: self._arrange())
        self.sort_button = button("Sort", self._sort)
        self.sort_button.setToolTip("By the selected column: up, then down, then as in the file")
        self._sorted_by: tuple[str, bool] | None = None
        self.preparing, self.count = Preparing(document, dialogs), label(role="muted", wrap=False)
        looking = row(self.search, self.count, self.sort_button, self.preparing)
        self.setLayout(column(tools, looking, self.sheet, margin=8))
        self.setFocusProxy(self.sheet)
        document.replaced.connect(self._forget_arrangement)

    def refresh(self) -> None:
        self.sheet.follow_document()
        self._show_name()
        if self.sheet.cells.needs_arranging:
            self._arrange()

    def _sort(self) -> None:
        name = self.sheet.cells.table.names[self._named]
        if self._sorted_by is None or self._sorted_by[0] != name:
            self._sorted_by = name, False
        else:
            self._sorted_by = None if self._sorted_by[1] else (name, True)
        self._arrange()

    def _forget_arrangement(self) -> None:
        self._sorted_by = None
        self.search.clear()
        self._arrange()

    def _arrange(self) -> None:
        schema, text, sorted_by = self.document.work.schema, self.search.text().strip(), self._sorted_by
        table = schema.table
        sorted_by = sorted_by if sorted_by and sorted_by[0] in table.names else None

        def find() -> Array:
            rows = sorted_rows(schema.attribute(sorted_by[0]), descending=sorted_by[1]) if sorted_by else None
            rows = np.arange(len(table)) if rows is None else rows
            return rows[rows_holding(table, text)[rows]] if text else rows

        def show(rows: Array | None) -> None:
            if rows is None or table is self.document.table:
                self.sheet.arrange(rows, sorted_by)
                self.count.setText(counted(len(rows), "row") if text and rows is not None else "")

        if (text or sorted_by) and len(table):
            self.document.look_up("arrangement", find, show)
        else:
            self.document.drop("arrangement")
            show(None)

    def _show_name(self) -> None:
        names = self.sheet.cells.table.names
        if not self.name.isModified():
            self._named = min(max(self.sheet.currentIndex().column(), 0), len(names) - 1)
            self.name.setText(names[self._named])
            self.name.setCursorPosition(0)
            self.preparing.show_column(names[self._named])

    def _start_renaming(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self) -> None:
        place, name, names = self._named, " ".join(self.name.text().split()), self.sheet.cells.table.names
        if self.name.isModified():
            self.name.setModified(False)
            if place < len(names) and name != names[place]:
                self.sheet.cells.edit(
                    Change.RENAME_COLUMN, lambda table: edits.renamed(table, place, name), commands.rename_column
                )
            self._show_name()

    def _add_column(self) -> None:
        model, schema = self.sheet.cells, self.document.work.schema
        # A target that is the last column stays last.
        place = len(model.table.columns)
        if schema.target == len(schema.fields) - 1:
            place -= 1
        model.edit(Change.ADD_COLUMN, lambda table: edits.with_column(table, place), "Added a column.")
        self.sheet.setCurrentIndex(model.index(0, place))
        self._start_renaming()

    def _delete_column(self) -> None:
        place, model = self._named, self.sheet.cells
        said = f"Deleted {quoted(model.table.names[place])}."
        model.edit(Change.DELETE_COLUMN, lambda table: edits.without_column(table, place), said)

    def _delete_rows(self) -> None:
        if rows := self.sheet.block[0]:
            said = f"Deleted {counted(len(rows), 'row')}."
            places = self.sheet.cells.rows_at(rows)
            self.sheet.cells.edit(Change.DELETE_ROWS, lambda table: edits.without_rows(table, places), said)

    def _show_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for title, change in {"Paste": self.sheet.paste, "Rename column": self._start_renaming, **self.changes}.items():
            menu.addAction(title, change)
        menu.popup(self.sheet.viewport().mapToGlobal(point))
