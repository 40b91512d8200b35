"""The rows of the selected node, of a branch, or of a cell of the confusion matrix."""

from collections.abc import Callable
from dataclasses import replace

from engine.data.table import Table
from engine.id3.naming import rule
from engine.wording import counted, shortened
from gui.state.document import Document, RowSet
from gui.state.view import View
from gui.widgets.basics import button, column, label, row
from gui.widgets.table_model import TableModel, TableView

_NARROW = 7


class RowsPanel(View):
    def __init__(self, document: Document, close: Callable[[], object]) -> None:
        super().__init__(document, document.rows_changed)
        self.shown: RowSet | None = None
        self.title = label(role="heading")
        self.table = TableView("Rows", TableModel())
        self.table.copied.connect(lambda count: document.told.emit(f"Copied {counted(count, 'row')}."))
        heading = row(self.title, button("Hide", close, flat=True))
        heading.setStretch(0, 1)
        heading.setContentsMargins(10, 1, 4, 1)
        self.setLayout(column(heading, self.table, spacing=0))

    def refresh(self) -> None:
        shown, inspection = self.document.row_set, self.document.inspection
        if shown is None and inspection and inspection.tree is self.document.tree:
            where = f" where {rule(inspection.tree, inspection.node, 30)}" if inspection.node else " at the root"
            shown = RowSet(counted(len(inspection.rows), "row") + where, self.document.work.table, inspection.rows)
        self.title.setText(shortened(shown.title, 120) if shown else "No rows")
        self.shown = shown
        self.table.cells.show_table(
            *((self._arranged(shown.table), shown.rows, shown.highlighted) if shown else (None,))
        )
        self.table.fit_columns()

    def _arranged(self, table: Table) -> Table:
        """In a wide table the target could be out of sight: it goes first, and what is set aside goes last."""
        if len(table.columns) <= _NARROW:
            return table
        schema = self.document.work.schema
        places = {field.attribute.name: 2 for field in schema.set_aside} | {schema.target_name: -1}
        places |= {
            schema.table.names[index]: 0
            for index in (*schema.targets, schema.weight)
            if index is not None and index != schema.target
        }
        return replace(table, columns=tuple(sorted(table.columns, key=lambda column: places.get(column.name, 1))))
