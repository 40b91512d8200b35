"""The foot of the window: the sentence about the last change, and the progress of a long one."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from engine.wording import counted, shortened, weight_text
from gui.state.document import Document
from gui.widgets.basics import button, configured, holding, label, row, tip

# Work that ends sooner than this never shows a progress bar.
_PATIENCE_MS = 150


class StatusBar(QFrame):
    def __init__(self, document: Document, open_data: Callable[[], object], cancel: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("status")
        self.document = document
        self.sentence, self.task = label(), label(wrap=False)
        self.sentence.setAccessibleName("What just happened")
        self.bar = configured(
            QProgressBar(maximum=1000, textVisible=False), accessibleName="Progress", maximumWidth=180, maximumHeight=10
        )
        self.cancel_button = button("Cancel", cancel)
        self.progress = holding(row(self.task, self.bar, self.cancel_button))
        self.progress.hide()
        self.facts = button("", open_data, flat=True)
        layout = row(self.sentence, self.progress, self.facts)
        layout.setStretch(0, 1)
        layout.setContentsMargins(14, 2, 8, 2)
        self.setLayout(layout)
        self._timer = QTimer(self, interval=_PATIENCE_MS)
        self._timer.timeout.connect(self._show_progress)
        document.told.connect(self.tell)
        document.changed.connect(self._show_facts)
        document.busy_changed.connect(self._watch)
        self.tell(document.work.said)
        self._show_facts()
        self._fit()

    def tell(self, text: str) -> None:
        self.sentence.setText(shortened(text, 330))
        self.sentence.setToolTip(tip(text) if len(text) > 150 else "")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def _fit(self) -> None:
        """Room for two lines, so that the canvas does not jump as sentences come and go."""
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 12)

    def _show_facts(self) -> None:
        work = self.document.work
        facts = [counted(len(work.table), "row")]
        parts = work.schema.parts
        if left_out := len(work.table) - len(parts.training) - len(parts.test) - len(parts.validation):
            facts.append(f"{left_out:,} left out")
        if work.tree and (held := len(work.tree.dataset.test_rows) + len(work.tree.dataset.validation_rows)):
            facts.append(f"{held:,} held out")
        if work.tree and work.tree.target.weights:
            facts.append(f"weight {weight_text(work.tree.weights[0])}")
        if work.tree and work.schema.set_aside:
            facts.append(f"{counted(len(work.schema.set_aside), 'column')} set aside")
        self.facts.setText(" · ".join(facts))

    def _watch(self) -> None:
        if self.document.awaited is None:
            self._timer.stop()
            self.progress.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _show_progress(self) -> None:
        if job := self.document.awaited:
            self.task.setText(f"{job.title}…")
            self.bar.setValue(round(1000 * job.monitor.done))
            self.progress.show()
