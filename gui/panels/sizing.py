"""The size of the tree: why the best one was chosen, and any other at a drag."""

from engine.judge.prune import Method
from engine.judge.sizing import Sizing, plain_rules
from engine.project.changes import Change
from engine.project.pruning import back_to_plain_id3, best_size, resize
from engine.wording import counted
from gui.state.document import Document
from gui.state.view import View
from gui.widgets.basics import button, column, label, row, scrolling
from gui.widgets.size_plot import SizePlot


class SizePanel(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.changed, document.reverted)
        self.plot, self.about = SizePlot(), label()
        self.plot.moved.connect(self._resize)
        self.best = button("Best size", lambda: document.do(Change.BEST_SIZE, best_size), primary=True)
        self.plain = button("Back to plain ID3", lambda: document.do(Change.SETTINGS, back_to_plain_id3), flat=True)
        self.method = label(
            "Splits are two-way, with categories in groups and missing cells on the better side. A column that "
            "offers many splits is charged a little for them. "
            "Reset and Step go through this tree, and any split can be forced.",
            "muted",
        )
        self.setLayout(column(scrolling(self.plot, self.about, row(self.best, self.plain, None), self.method)))
        document.replaced.connect(self._forget)

    def refresh(self) -> None:
        work, known = self.document.work, self.plot.sizing
        pruning, is_plain = work.noted.pruning, work.rules == plain_rules(work.rules)
        self.best.setEnabled(
            work.tree is not None
            and not (work.procedure.pruning and work.procedure.pruning.is_best_size and not is_plain)
        )
        self.plain.setVisible(not is_plain)
        self.method.setVisible(not is_plain)
        if work.tree is None or not (pruning and pruning.method == Method.COST_COMPLEXITY):
            self._forget()
            self.about.setText(
                "Best size finds the smallest tree that does as well as any on rows that it has not seen."
            )
            return
        self.about.setText(self.about.text() if self.plot.isVisible() else "Cross-validating…")
        self.document.appraise(
            "sizes", lambda: work.sizes(known), lambda sizing: self._show(sizing, work.grown.leaf_count)
        )

    def _forget(self) -> None:
        self.plot.sizing = None
        self.plot.hide()

    def _show(self, sizing: Sizing, leaves: int) -> None:
        self.plot.show_sizes(sizing, leaves)
        self.plot.show()
        self.about.setText(
            "Every size in the green band is as good as the one with the least error, to within chance. "
            f"The smallest has {counted(int(sizing.leaves[sizing.best]), 'leaf', 'leaves')}. "
            "Drag along the curve to see the others."
        )

    def _resize(self, leaves: int, continuing: bool) -> None:
        known = self.plot.sizing
        self.document.slide(Change.RESIZE, lambda work: resize(work, leaves, known), continuing=continuing)
