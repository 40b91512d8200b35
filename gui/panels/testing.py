"""Does the tree hold on new rows? Accuracy, its plot, the confusion matrix and cross-validation."""

import math

import numpy as np
from PySide6.QtCore import QTimer

from engine.judge.evaluate import Trial, accuracy_by_level, gain_shares, training_accuracy
from engine.judge.folds import CrossValidation, cross_validate
from engine.judge.prune import Method
from engine.project import commands
from engine.project.changes import Change
from engine.project.work import Work
from engine.reading.companion import read_companion
from engine.wording import counted, percent, shortened
from gui.state.document import Document, RowSet
from gui.state.jobs import Purpose
from gui.state.view import View
from gui.widgets.accuracy_plot import AccuracyPlot
from gui.widgets.basics import Choice, Count, button, column, form, holding, label, row, say, scrolling
from gui.widgets.dialogs import Dialogs
from gui.widgets.grid import Bar, Grid

_MOST_CLASSES = 60
_NEW_CLASS = "(new class)"


class TestingPanel(View):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(document, document.changed, document.reverted)
        self.dialogs = dialogs
        self.trial: Trial | None = None
        self.source = Choice("Test rows", self._choose_source)
        self.share = Count("Share held out", 5, 90, lambda _: self._hold_out())
        self.share.setSuffix("%")
        self.share.show_value(30)
        self.seed = Count("Seed", 0, 10**6, lambda _: self._hold_out())
        self.holding_out = holding(row(self.share, label("seed", "muted", wrap=False), self.seed))
        self.sources = form(("Test on", self.source), ("Share", self.holding_out))
        self.accuracy, self.plot = Grid("Accuracy", most_rows=3), AccuracyPlot()
        self.confusion, self.by_class = Grid("Confusion matrix", 10, by_cell=True), Grid("Precision and recall", 10)
        self.confusion.picked.connect(self._show_cell)
        hint = label("Click a cell to see its rows and leaves.", "muted")
        self.results = holding(column(label("Test rows by class", "heading"), self.confusion, hint, self.by_class))
        self.folds = Count("Folds", 2, 1000, lambda _: None)
        self.folds.setSuffix(" folds")
        self.folds.show_value(10)
        methods = [("unpruned", None), *((f"{method} pruning", method) for method in Method)]
        self.pruning = Choice("Pruning in each fold", lambda _: None, methods)
        self.run, self.estimate = button("Run", self._cross_validate), label()
        self.shares = Grid("Share of the total gain", most_rows=12)
        folding = row(self.folds, self.pruning, self.run)
        folding.setStretch(1, 1)
        self.problem = label(role="wrong")
        parts = (
            self.sources,
            self.problem,
            self.accuracy,
            self.plot,
            self.results,
            label("Cross-validation", "heading"),
            folding,
        )
        self.page = scrolling(*parts, self.estimate, self.shares)
        self.setLayout(column(self.page))

    def refresh(self) -> None:
        work = self.document.work
        file = f"The file {shortened(work.test_table.name, 30)}" if work.test_table else "Another file…"
        self.source.offer([("Nothing yet", None), ("Rows held out of this table", "share"), (file, "file")])
        self.source.show_value("file" if work.test_table else "share" if work.settings.test_share else None)
        self.sources.setRowVisible(self.holding_out, self.source.value == "share")
        self.share.show_value(round(100 * work.settings.test_share) or self.share.value())
        self.seed.show_value(work.settings.seed)
        self.setEnabled(work.tree is not None)
        say(self.estimate, "")
        say(self.problem, work.test_problem or "")
        if work.tree:
            self.document.look_up("test", lambda: self._measure(work), lambda _: self._show(work))

    @staticmethod
    def _measure(work: Work) -> None:
        """Trials keep what they have worked out, so showing them is then quick."""
        if trial := work.trial:
            _ = trial.confusion, trial.accuracy_by_level
        _ = work.grown.gain

    def _show(self, work: Work) -> None:
        tree, trial = work.grown, work.trial
        self.trial = trial
        baseline = float(tree.counts[0].max() / tree.sizes[0])
        rows = [[f"Training ({tree.sizes[0]:,} rows)", percent(training_accuracy(tree)), percent(baseline)]]
        if trial:
            rows.insert(0, [f"Test ({len(trial.actual):,} rows)", percent(trial.accuracy), percent(trial.baseline)])
        self.accuracy.show_rows(["", "accuracy", "majority guess"], rows)
        self.plot.show_levels(accuracy_by_level(tree), trial.accuracy_by_level if trial else ())
        shares = [[name, Bar(percent(share), share, strong=True)] for name, share in gain_shares(tree)]
        self.shares.show_rows(["Column", "share of all gain"], shares)
        self.shares.setVisible(bool(shares))
        self.results.setVisible(trial is not None)
        if trial:
            classes = tree.dataset.classes
            names = [*classes, _NEW_CLASS] if trial.confusion[-1].any() else list(classes)
            counts = trial.confusion[: len(names), :_MOST_CLASSES].tolist()
            cells = [[f"is {name}", *map(str, line)] for name, line in zip(names, counts, strict=True)]
            self.confusion.show_rows(["", *(f"said {name}" for name in classes[:_MOST_CLASSES])], cells)
            scores = zip(classes, trial.precision, trial.recall, strict=True)
            rates = [[name, *("–" if math.isnan(rate) else percent(rate) for rate in both)] for name, *both in scores]
            self.by_class.show_rows(["Class", "precision", "recall"], rates)

    def _choose_source(self, source: str | None) -> None:
        if source == "share":
            self._hold_out()
        elif source is None:
            self.document.do(Change.STOP_TESTING, lambda work: commands.test_on(work, None))
        elif path := self.dialogs.file_to_open("Open a test file"):
            self.document.do(Change.TEST_FILE, lambda work: commands.test_on(work, read_companion(path, work.schema)))
        else:
            self.refresh()

    def _hold_out(self) -> None:
        share, seed = self.share.value() / 100, self.seed.value()
        self.document.do(Change.HOLD_OUT, lambda work: commands.test_on(work, None, share, seed))

    def _show_cell(self, actual: int, place: int) -> None:
        if (trial := self.trial) is None or not place:
            return
        chosen = (trial.actual == actual) & (trial.predicted == place - 1)
        names = [*trial.tree.dataset.classes, _NEW_CLASS]
        truth, guess = names[actual], names[place - 1]
        title = f"{counted(int(chosen.sum()), 'test row')} of class {truth}, predicted as {guess}"
        self.document.light(trial.tree.keys[np.unique(trial.ends[chosen])].tolist())
        self.document.show_rows(RowSet(title, trial.examples.table, trial.examples.rows[chosen]))

    def _cross_validate(self) -> None:
        document, folds, method = self.document, self.folds.value(), self.pruning.value

        def show(result: CrossValidation) -> None:
            spread = f"folds from {percent(min(result.by_fold))} to {percent(max(result.by_fold))}"
            text = (
                f"{percent(result.accuracy)} right over {folds} folds ({spread}), for a whole tree with these settings."
            )
            say(self.estimate, f"{text} The majority guess gets {percent(result.baseline)}.")
            # Once the layout has made room for it.
            QTimer.singleShot(30, self, lambda: self.page.ensureWidgetVisible(self.estimate))

        document.run(
            Purpose.ANSWER,
            "Cross-validate",
            lambda: cross_validate(document.work.schema, document.work.grown, folds, method),
            show,
        )
