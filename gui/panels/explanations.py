"""Four looks at one candidate: its working, a rival beside it, its thresholds, and the other measures."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTabWidget

from engine.explain.curve import Curve, threshold_curve
from engine.explain.formula import as_text
from engine.explain.narration import candidate_name
from engine.explain.working import Working, work_out
from engine.id3.candidates import Candidate, candidates_at
from engine.id3.measures import ACCURACY, GAIN_RATIO, GINI, measures_for
from engine.id3.naming import text_of
from engine.id3.partition import branch_of
from engine.id3.questions import Cuts, EachValue, Question
from engine.wording import counted, listed
from gui.state.document import Document, Inspection, RowSet
from gui.widgets.basics import Choice, button, label, row, scrolling
from gui.widgets.grid import Grid
from gui.widgets.groups import SideBySide
from gui.widgets.threshold_plot import ThresholdPlot
from gui.widgets.working_view import WorkingView

WORKING, RIVAL, THRESHOLDS = range(3)
_SHORT_NAMES = {GAIN_RATIO: "ratio", GINI: "Gini", ACCURACY: "accuracy"}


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
        self._curve_of: object = None
        self._measures_of: Inspection | None = None

        self.sums = WorkingView(most_rows=14)
        self.sums.counts.picked.connect(lambda branch, _: self._highlight(branch))
        self.sums.formulas.branch_clicked.connect(self.sums.counts.selectRow)
        self.copy_text = button("Copy as text", lambda: self._copy(latex=False), flat=True)
        self.copy_latex = button("Copy as LaTeX", lambda: self._copy(latex=True), flat=True)
        # The working is long, so its last line is also given first.
        self.result = label(role="heading")
        self.rival, self.pair = Choice("Compare with", lambda _: self._fill()), SideBySide()
        self.plot = ThresholdPlot()
        self.plot.moved.connect(self._move_threshold)
        self.verdict, self.measures = label(), Grid("Candidates under each measure", most_rows=12)
        against = row(label("Compare with", "muted", wrap=False), self.rival)
        against.setStretch(1, 1)
        for title, parts in (
            ("Working", (self.result, self.sums, row(self.copy_text, self.copy_latex, None))),
            ("Side by side", (against, self.pair)),
            ("Thresholds", (self.plot, label("Drag the handle, then press Force.", "muted"))),
            ("Measures", (self.verdict, self.measures)),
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
        if not numeric and self.currentIndex() == THRESHOLDS:
            self.setCurrentIndex(WORKING)
        self.setTabEnabled(THRESHOLDS, numeric)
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
        elif self.currentIndex() == THRESHOLDS:
            wanted = shown, question.attribute
            known = self.plot.curve if self._curve_of == wanted else None

            def show_curve(curve: Curve | None) -> None:
                self._curve_of = wanted
                assert isinstance(question, Cuts)
                self.plot.show_curve(curve, tree.dataset.attributes[question.attribute], question.thresholds[0])

            look_up("explanation", lambda: known or threshold_curve(tree, rows, question.attribute), show_curve)
        elif self._measures_of is not shown:
            look_up(
                "explanation",
                lambda: [candidates_at(tree, shown.node, rows, measure) for measure in measures_for(tree.target)],
                self._show_measures,
            )

    def _move_threshold(self, gap: int) -> None:
        if self.plot.curve and self._curve_of == (self.shown, self._question.attribute):
            self.question_moved.emit(self.plot.curve.question(gap))

    def _show_working(self, working: Working) -> None:
        self.working = working
        self.sums.show_working(working)
        self.result.setText(as_text(working.lines[-1]))

    def _show_measures(self, rankings: list[list[Candidate]]) -> None:
        shown = self._measures_of = self.shown
        assert shown is not None
        measures = measures_for(shown.tree.target)
        by_column = [{candidate.question.attribute: candidate for candidate in ranking} for ranking in rankings]
        rows = [
            [
                shown.tree.dataset.attributes[index].name,
                *(
                    ("★ " if found[index].top else "") + measure.show(found[index].score)
                    for measure, found in zip(measures, by_column, strict=True)
                ),
            ]
            for index in by_column[0]
        ]
        self.measures.show_rows(
            ["★ is best", *(_SHORT_NAMES.get(measure, measure.score_name) for measure in measures)], rows
        )
        picks: dict[str, list[str]] = {}
        for measure, ranking in zip(measures, rankings, strict=True):
            name = measure.title if measure is GINI else measure.title.lower()
            picks.setdefault(candidate_name(shown.tree, ranking[0]), []).append(name)
        sides = [f"{listed(names)} {'pick' if names[1:] else 'picks'} {pick}" for pick, names in picks.items()]
        self.verdict.setText(
            f"{'All four' if len(measures) == 4 else 'Both'} measures pick {min(picks)}."
            if len(picks) == 1
            else f"They differ: {'; '.join(sides)}."
        )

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
        if self.working:
            QGuiApplication.clipboard().setText(self.working.latex() if latex else self.working.text())
            self.document.told.emit(f"Copied the working as {'LaTeX' if latex else 'text'}.")
