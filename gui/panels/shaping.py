"""Shaping a question by hand: its threshold on a plot, or its groups on a board."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.data.attribute import Attribute
from engine.explain.curve import Curve, threshold_curve
from engine.explain.grouping import Boxes, boxes_of, question_from
from engine.explain.threshold_table import ThresholdTable, threshold_table
from engine.explain.working import Working, work_out
from engine.id3.candidates import Candidate, candidates_at
from engine.id3.questions import Cuts, EachValue, Question
from engine.id3.rules import Categories
from engine.wording import counted
from gui.state.document import Document, Inspection
from gui.widgets.basics import button, column, holding, label, row
from gui.widgets.grid import Grid
from gui.widgets.group_board import GroupBoard
from gui.widgets.threshold_plot import ThresholdPlot

_MOST_VALUES, _MOST_BOXES, _MOST_THRESHOLDS = 300, 30, 500


class Shaping(QWidget):
    question_moved = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._shown: Inspection | None = None
        self._question: Question = EachValue(0)
        self._curve_of: object = None
        self.plot, self.board = ThresholdPlot(), GroupBoard()
        self.plot.moved.connect(self._move_threshold)
        self.board.rearranged.connect(self._regroup)
        self.score, self.hint = label(role="heading"), label(role="muted")
        self.two = button("Best two groups", self._best_two, flat=True)
        self.each = button(
            "A branch for each",
            lambda: self.question_moved.emit(EachValue(self._question.attribute, chosen=True)),
            flat=True,
        )
        self.groups = holding(column(self.score, self.board, row(self.two, self.each, None), spacing=4))
        self.table, self.table_note = Grid("Every threshold", most_rows=12), label(role="muted")
        self.table.clicked.connect(lambda index: self._move_threshold(self._gaps[index.row()]))
        self._gaps: list[int] = []
        self.thresholds = holding(column(self.table, self.table_note))
        self.setLayout(column(self.plot, self.groups, self.hint, self.thresholds))

    def show_question(self, shown: Inspection, question: Question) -> None:
        self._shown, self._question = shown, question
        tree, rows, attribute = shown.tree, shown.rows, shown.tree.dataset.attributes[question.attribute]
        self.plot.setVisible(attribute.numeric)
        self.thresholds.setVisible(attribute.numeric)
        self.groups.setVisible(not attribute.numeric)
        if not isinstance(question, Cuts):
            self.document.look_up(
                "explanation",
                lambda: (boxes_of(tree, rows, question), work_out(tree, rows, question)),
                lambda found: self._show_groups(attribute, *found),
            )
            return
        self.hint.setText("Drag the handle, then press the button above. For several cuts, type them like 30; 50.")
        joins = question.missing_joins_with(1)
        wanted = shown, question.attribute, joins
        known = self.plot.curve if self._curve_of == wanted else None

        def work() -> tuple[Curve | None, ThresholdTable | None]:
            curve = known or threshold_curve(tree, rows, question.attribute, joins)
            return curve, threshold_table(tree, curve, _MOST_THRESHOLDS) if curve and not known else None

        def show_curve(curve: Curve | None, table: ThresholdTable | None) -> None:
            self._curve_of = wanted
            self.plot.show_curve(curve, attribute, question.thresholds)
            self.thresholds.setVisible(curve is not None)
            if table:
                self._gaps = table.gaps
                self.table.show_rows(table.heading, table.rows)
                self.table_note.setText(table.note)
            if self.plot.gap in self._gaps:
                self.table.selectRow(self._gaps.index(self.plot.gap))

        self.document.look_up("explanation", work, lambda found: show_curve(*found))

    def _show_groups(self, attribute: Attribute, boxes: Boxes, working: Working) -> None:
        branches = counted(len(boxes), "branch", "branches")
        self.score.setText(f"{branches}: {working.measure.score_name} {working.show(working.score)}")
        fits = len(boxes) <= _MOST_BOXES and sum(map(len, boxes)) <= _MOST_VALUES
        self.board.setVisible(fits)
        self.board.show_boxes(boxes if fits else [], attribute)
        self.hint.setText(
            "Drag values between the branches, then press the button above." if fits else "There are too many to drag."
        )

    def _move_threshold(self, gap: int) -> None:
        curve = self.plot.curve
        if (
            curve
            and isinstance(self._curve_of, tuple)
            and self._curve_of[:2] == (self._shown, self._question.attribute)
        ):
            self.question_moved.emit(curve.question(gap))

    def _regroup(self, boxes: Boxes) -> None:
        if self._shown and self.board.attribute is self._shown.tree.dataset.attributes[self._question.attribute]:
            self.question_moved.emit(question_from(boxes, self._question.attribute, self.board.attribute))

    def _best_two(self) -> None:
        if (shown := self._shown) is None:
            return
        index = self._question.attribute

        def take(candidates: list[Candidate]) -> None:
            for candidate in candidates:
                if candidate.question.attribute == index and self._shown is shown:
                    self.question_moved.emit(replace(candidate.question, chosen=True))

        self.document.look_up(
            "explanation",
            lambda: candidates_at(shown.tree, shown.node, shown.rows, categories=Categories.TWO_GROUPS),
            take,
        )
