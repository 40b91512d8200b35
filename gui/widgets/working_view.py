"""The working of one split: its table of counts above its arithmetic."""

from PySide6.QtWidgets import QWidget

from engine.explain.working import Working
from gui.widgets.basics import column
from gui.widgets.formulas import Formulas
from gui.widgets.grid import Grid


class WorkingView(QWidget):
    def __init__(self, most_rows: int) -> None:
        super().__init__()
        self.counts, self.formulas = Grid("The rows of each branch", most_rows), Formulas()
        self.setLayout(column(self.counts, self.formulas))

    def show_working(self, working: Working) -> None:
        heading, *rows = working.table()
        self.counts.show_rows([working.title, *heading[1:]], rows)
        self.formulas.show_lines(working.lines)
