"""Strips that say when a tree is not as good as it looks, and offer the cure."""

from collections.abc import Callable
from functools import partial

from engine.data.dataset import Dataset
from engine.judge.giveaway import Giveaway
from engine.project.changes import Change
from engine.project.overfitting import overfitting
from engine.project.roles import set_used
from gui.canvas.bars import Strip
from gui.state.document import Document
from gui.widgets.basics import button, label, row


class _Warning(Strip):
    def __init__(self, document: Document, cure_title: str, cure: Callable[[], object], dismiss_title: str) -> None:
        super().__init__(document)
        self.text = label()
        self.offer = button(cure_title, cure, primary=True)
        self.dismiss = button(dismiss_title, self._dismiss, flat=True)
        layout = row(self.text, self.offer, self.dismiss)
        layout.setContentsMargins(12, 5, 8, 5)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def _say(self, sentence: str | None) -> None:
        self.text.setText(sentence or "")
        self.setVisible(sentence is not None)

    def _dismiss(self) -> None:
        raise NotImplementedError


class OverfitNotice(_Warning):
    """A finished tree is far better on its own rows than on others."""

    def __init__(self, document: Document, find_best_size: Callable[[], object]) -> None:
        super().__init__(document, "Find best size", find_best_size, "Not now")
        self._is_dismissed = False
        document.replaced.connect(self._forget)
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        work = self.document.work
        self.hide()
        if not (self._is_dismissed or self.document.practising):
            self.document.appraise("overfitting", lambda: overfitting(work), self._say)

    def _dismiss(self) -> None:
        self._is_dismissed = True
        self.hide()

    def _forget(self) -> None:
        self._is_dismissed = False


class GiveawayNotice(_Warning):
    """One column all but gives the target away."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Set it aside", self._set_aside, "It is fair")
        self._found: Giveaway | None = None
        self._checked: Dataset | None = None
        self._fair: set[str] = set()
        document.replaced.connect(self._fair.clear)
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        work = self.document.work
        dataset = work.tree.dataset if work.tree else None
        if dataset is not self._checked:
            self.hide()
            self._checked = None
            self.document.appraise("giveaway", lambda: work.giveaway, partial(self._show, dataset))

    def _show(self, dataset: Dataset | None, found: Giveaway | None) -> None:
        self._checked, self._found = dataset, found
        self._say(found.sentence if found and found.column not in self._fair else None)

    def _set_aside(self) -> None:
        if self._found:
            self.document.do(Change.ROLE, partial(set_used, names=[self._found.column], used=False))

    def _dismiss(self) -> None:
        if self._found:
            self._fair.add(self._found.column)
        self.hide()
