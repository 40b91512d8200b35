"""The blanks in which a student works out one column at a node."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from engine.explain.marking import Asked, Blank, Exercise
from engine.id3.questions import Cuts, OneValue
from engine.wording import capitalised, told_apart
from gui.widgets.basics import column, holding, label, line_edit

_MOST_BRANCHES, _MOST_CLASSES = 12, 5


class AnswerSheet(QWidget):
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        # What has been typed at this node, for every column.
        self.entries: dict[Blank, str] = {}
        self.fields: dict[Blank, QLineEdit] = {}
        self._body = QWidget()
        self.setLayout(column(self._body))

    def field(self, blank: Blank, name: str, hint: str = "") -> QLineEdit:
        made = line_edit(name, hint)
        made.setMinimumWidth(34)
        made.setText(self.entries.get(blank, ""))
        made.textChanged.connect(lambda text: self.entries.__setitem__(blank, text))
        made.returnPressed.connect(self.entered)
        self.fields[blank] = made
        return made

    def show_column(self, exercise: Exercise | None, index: int | None) -> None:
        self.fields = {blank: made for blank, made in self.fields.items() if blank.part == Asked.NODE_IMPURITY}
        body = QWidget() if exercise is None or index is None else holding(self._blanks(exercise, index))
        self.layout().replaceWidget(self._body, body)  # type: ignore[union-attr]
        self._body.hide()
        self._body.deleteLater()
        self._body = body
        body.show()

    def _blanks(self, exercise: Exercise, index: int) -> QGridLayout:
        tree, question = exercise.tree, exercise.candidate(index).question
        impurity, present = tree.measure.impurity.name, np.flatnonzero(tree.statistics[exercise.node]).tolist()
        codes = present if tree.dataset.classes and len(present) <= _MOST_CLASSES else []
        grid, last = QGridLayout(), len(codes) + 1
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)

        def add_line(name: str, blank: Blank, first_column: int) -> None:
            line = grid.rowCount()
            grid.addWidget(label(name, wrap=False), line, 0, 1, first_column)
            grid.addWidget(self.field(blank, name), line, first_column, 1, last + 1 - first_column)

        if isinstance(question, Cuts | OneValue):
            add_line("Your threshold" if isinstance(question, Cuts) else "Your value", Blank(Asked.DETAIL, index), 1)
        line = grid.rowCount()
        branches = exercise.branch_names(index)
        short = told_apart([*tree.dataset.classes, *branches.values()], 24)
        for place, name in enumerate([*(short[tree.dataset.classes[code]] for code in codes), impurity], 1):
            grid.addWidget(label(name, "muted"), line, place)
        for branch, name in list(branches.items())[:_MOST_BRANCHES]:
            line = grid.rowCount()
            grid.addWidget(label(short[name], wrap=" " in name), line, 0)
            for place, code in enumerate(codes, 1):
                blank = Blank(Asked.COUNT, index, branch, code)
                grid.addWidget(self.field(blank, f"Count of {tree.dataset.classes[code]} in {name}"), line, place)
            grid.addWidget(self.field(Blank(Asked.IMPURITY, index, branch), f"The {impurity} of {name}"), line, last)
        add_line(f"Weighted {impurity}", Blank(Asked.WEIGHTED, index), last)
        if tree.measure.is_ratio:
            add_line("Gain", Blank(Asked.GAIN, index), last)
            add_line("Split information", Blank(Asked.SPLIT_INFORMATION, index), last)
        add_line(capitalised(tree.measure.score_name), Blank(Asked.SCORE, index), last)
        return grid
