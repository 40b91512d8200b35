"""A dialog in which to give a column's values new names, and so to merge them."""

from collections.abc import Mapping

from PySide6.QtWidgets import QDialog, QTableView, QWidget

from engine.wording import MISSING
from gui.widgets.basics import button, column, label, line_edit, row
from gui.widgets.grid import Grid


class Renaming(QDialog):
    def __init__(self, parent: QWidget | None, title: str, counts: Mapping[str, int]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.new_names = {value: value for value in counts}
        self.values = Grid("Values")
        self.values.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.name = line_edit("New name for the selected values", "such as Agree")
        self.values.picked.connect(lambda *_: self.name.clear())
        self.name.textEdited.connect(lambda text: self._rename(text, to_missing=False))
        self.to_missing = button("Count as missing", lambda: self._rename("", to_missing=True))
        done = button("OK", self.accept, primary=True)
        done.setDefault(True)
        about = label("Select values, with Ctrl or Shift for several, and type a new name. Those with one name merge.")
        naming = row(label("New name", "muted", wrap=False), self.name, self.to_missing)
        self.setLayout(column(about, self.values, naming, row(None, button("Cancel", self.reject), done), margin=14))
        self.resize(540, 460)
        self._rows = [[value, f"{count:,}", ""] for value, count in counts.items()]
        self.values.show_rows(["Value", "rows", "becomes".rjust(24)], self._rows)
        self.values.selectRow(0)

    def _rename(self, text: str, *, to_missing: bool) -> None:
        for place in self.values.selected_rows:
            value = self._rows[place][0]
            self.new_names[value] = "" if to_missing else text.strip() or value
            self._rows[place][2] = MISSING if to_missing else text.strip()
        self.values.viewport().update()
