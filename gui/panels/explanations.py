"""Four looks at one candidate: its working, a rival beside it, its shape, and whether it would win again."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTabWidget

from engine.explain.formula import as_text
from engine.explain.narration import candidate_name
from engine.explain.working import Working, work_out
from engine.id3.naming import text_of
from engine.id3.partition import branch_of
from engine.id3.questions import EachValue, Question
from engine.wording import counted
from gui.panels.rivals import Rivals
from gui.panels.shaping import Shaping
from gui.state.document import Document, Inspection, RowSet
from gui.widgets.basics import Choice, button, label, row, say, scrolling
from gui.widgets.groups import SideBySide
from gui.widgets.impurity_plot import ImpurityPlot
from gui.widgets.working_view import WorkingView

WORKING, RIVAL, SHAPING = range(3)


class Explanations(QTabWidget):
    question_moved = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__(usesScrollButtons=True)
        self.setAccessibleName("Explanations")
        self.tabBar().setAccessibleName("Explanations")
        self.document = document
        self.shown: Inspection | None = None
        self.working: Working | None = None
        self._question: Question = EachValue(0)

        self.sums = WorkingView(most_rows=14)
        self.sums.counts.picked.connect(lambda branch, _: self._highlight(branch))
        self.sums.formulas.branch_clicked.connect(self.sums.counts.selectRow)
        self.copy_text = button("Copy as text", lambda: self._copy(latex=False), flat=True)
        self.copy_latex = button("Copy as LaTeX", lambda: self._copy(latex=True), flat=True)
        # The working is long, so its last line is also given first.
        self.result, self.remark = label(role="heading"), label(role="muted")
        self.curves = ImpurityPlot()
        self.rival, self.pair = Choice("Compare with", lambda _: self._fill()), SideBySide()
        self.shaping, self.rivals = Shaping(document), Rivals(document)
        self.shaping.question_moved.connect(self.question_moved)
        against = row(label("Compare with", "muted", wrap=False), self.rival)
        against.setStretch(1, 1)
        for title, parts in (
            ("Working", (self.result, self.remark, self.sums, row(self.copy_text, self.copy_latex, None), self.curves)),
            ("Side by side", (against, self.pair)),
            ("Thresholds", (self.shaping,)),
            ("How sure", (self.rivals,)),
        ):
            page = scrolling(*parts)
            page.widget().layout().setContentsMargins(0, 8, 4, 0)  # type: ignore[union-attr]
            self.addTab(page, title)
        self.currentChanged.connect(lambda _: self._fill())

    def explain(self, shown: Inspection, question: Question) -> None:
        self.shown, self._question = shown, question
        others = [c for c in shown.candidates[:200] if c.question.attribute != question.attribute]
        self.rival.offer((candidate_name(shown.tree, c), c.question.attribute) for c in others)
        numeric = shown.tree.dataset.attributes[question.attribute].numeric
        self.setTabText(SHAPING, "Thresholds" if numeric else "Groups")
        self._fill()

    def _fill(self) -> None:
        """Only the tab in front is worked out."""
        if (shown := self.shown) is None:
            return
        tree, rows, question, look_up = shown.tree, shown.rows, self._question, self.document.look_up
        if self.currentIndex() == WORKING:
            look_up("explanation", lambda: work_out(tree, rows, question), self._show_working)
        elif self.currentIndex() == RIVAL:
            pair = [question, *(c.question for c in shown.candidates if c.question.attribute == self.rival.value)]
            look_up("explanation", lambda: [work_out(tree, rows, each) for each in pair], self.pair.show_splits)
        elif self.currentIndex() == SHAPING:
            self.shaping.show_question(shown, question)
        else:
            self.rivals.show_node(shown)

    def _show_working(self, working: Working) -> None:
        self.working = working
        self.sums.show_working(working)
        self.result.setText(as_text(working.lines[-1]))
        name = working.measure.impurity.name
        meaning = "" if working.measure.is_ratio else f"The {name} of the node, less that of its branches."
        say(self.remark, f"{meaning} {working.lines[-1].remark}".strip())
        self.curves.show_working(working)

    def _highlight(self, place: int) -> None:
        shown, working = self.shown, self.working
        self.sums.formulas.highlight(place)
        if shown is None or working is None or place >= len(working.named) or shown.tree is not self.document.tree:
            self.document.show_rows(None)
            return
        question, branch = working.question, int(working.branches[place])
        attribute = shown.tree.dataset.attributes[question.attribute]
        taken = branch_of(shown.tree.dataset.attributes, question, shown.rows) == branch
        where = text_of(attribute, question.condition(attribute, branch), 40)
        title = f"{taken.sum():,} of {counted(len(taken), 'row')} where {where}"
        rows = np.concatenate([shown.rows[taken], shown.rows[~taken]])
        self.document.show_rows(RowSet(title, self.document.work.table, rows, int(taken.sum())))

    def _copy(self, *, latex: bool) -> None:
        from engine.export.as_latex import latex_of
        from engine.teaching.blocks import working_blocks

        if self.working:
            QGuiApplication.clipboard().setText(
                latex_of(working_blocks(self.working)) if latex else self.working.text()
            )
            self.document.told.emit(f"Copied the working as {'LaTeX' if latex else 'text'}.")
