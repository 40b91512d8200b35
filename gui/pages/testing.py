"""Does the tree hold on new rows? The choice of test rows, the results, and cross-validation."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from engine.judge.figures import ClassFigures, joint_figures, r2_text
from engine.judge.folds import CrossValidation
from engine.progress import part
from engine.project import commands
from engine.project.changes import Change
from engine.wording import amount, figure, percent, shortened
from gui.canvas.rows import RowsPanel
from gui.filing.other_files import load_rows
from gui.pages.figures import Measured, Results, measured
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.state.view import View
from gui.widgets.basics import Choice, Count, button, column, form, holding, label, row, say, scrolling
from gui.widgets.dialogs import Dialogs
from gui.widgets.grid import Bar, Grid


class TestingPage(View):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(document, document.changed, document.reverted)
        self.dialogs = dialogs
        self.source = Choice("Test rows", self._choose_source)
        self.share = Count("Share held out", 5, 90, lambda _: self._hold_out())
        self.share.setSuffix("%")
        self.share.show_value(30)
        self.seed = Count("Seed", 0, 10**6, lambda _: self._hold_out())
        self.holding_out = holding(row(self.share, label("seed", "muted", wrap=False), self.seed, None))
        self.sources = form(("Test on", self.source), ("Share", self.holding_out))
        self.results = Results(document)
        self.folds = Count("Folds", 2, 1000, lambda _: None)
        self.folds.setSuffix(" folds")
        self.folds.show_value(10)
        self.run, self.estimate = button("Run", self._cross_validate), label()
        self.shares = Grid("Importance", most_rows=12)
        self.about_shares = label(role="muted")
        folding = row(self.folds, self.run, None)
        self.problem = label(role="wrong")
        self.rows = RowsPanel(document, lambda: document.show_rows(None))
        document.rows_changed.connect(lambda: self.rows.setVisible(document.row_set is not None))
        self.rows.hide()
        results, heading = self.results, label("Cross-validation", "heading")
        columns = (
            column(
                self.sources,
                self.problem,
                results.summary,
                heading,
                folding,
                self.estimate,
                self.shares,
                self.about_shares,
                None,
            ),
            column(results.details, results.plot, None),
        )
        page = row(*columns, spacing=24)
        for each in columns:
            page.setStretchFactor(each, 1)
        self.page = scrolling(page)
        layout = column(self.page, self.rows, spacing=0)
        layout.setStretch(0, 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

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
            self.document.look_up("test", lambda: measured(work), self._show)

    def _show(self, found: Measured) -> None:
        self.results.show_results(found)
        shares = [[name, Bar(percent(share), share, strong=True)] for name, share in found.importances]
        self.shares.show_rows(["Column", "importance"], shares)
        self.shares.setVisible(bool(shares))
        about = "Importance is a column's share of the gain, less what luck alone would have found."
        if not shares:
            about = "No split gains more than luck could on so few rows." if len(found.work.grown) > 1 else ""
        say(self.about_shares, about)

    def _choose_source(self, source: str | None) -> None:
        if source == "share":
            self._hold_out()
        elif source is None:
            self.document.do(Change.STOP_TESTING, lambda work: commands.test_on(work, None))
        elif path := self.dialogs.file_to_open("Open a test file"):
            load_rows(self.document, self.dialogs, path, Change.TEST_FILE, commands.test_on)
        else:
            self.refresh()

    def _hold_out(self) -> None:
        share, seed = self.share.value() / 100, self.seed.value()
        self.document.do(Change.HOLD_OUT, lambda work: commands.test_on(work, None, share, seed))

    def _cross_validate(self) -> None:
        document, folds = self.document, self.folds.value()

        def work_out() -> str:
            work, results = document.work, {}
            for index, each in enumerate(work.each_target):
                with part(index / (len(work.others) + 1), (index + 1) / (len(work.others) + 1)):
                    results[each.schema.target_name] = each.cross_validated(folds)
            joint = joint_figures([result.answers for result in results.values()])
            return _verdict(results[work.schema.target_name]) + (f" All labels together: {joint}." if joint else "")

        def show(text: str) -> None:
            say(self.estimate, text)
            # Once the layout has made room for it.
            QTimer.singleShot(30, self, lambda: self.page.ensureWidgetVisible(self.estimate))

        document.run(Purpose.ANSWER, "Cross-validate", work_out, show)


def _verdict(result: CrossValidation) -> str:
    figures = result.figures
    if isinstance(figures, ClassFigures):
        show: Callable[[float], str] = percent
        score = f"{percent(figures.accuracy)} right"
        guess = f"The majority guess gets {percent(figures.baseline)}."
        if figures.auc is not None:
            guess += f" AUC {figure(figures.auc)}, where a guess gets 0.5."
    else:
        show, score = amount, f"RMSE {amount(figures.rmse)}"
        guess = (
            f"MAE {amount(figures.mae)}, R² {r2_text(figures.r2)}. The mean gets RMSE {amount(figures.baseline_rmse)}."
        )
    spread = f"folds from {show(min(result.by_fold))} to {show(max(result.by_fold))}"
    return f"{score} over {len(result.by_fold)} folds ({spread}), for {result.procedure}. {guess}"
