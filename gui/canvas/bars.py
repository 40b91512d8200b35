"""The strips above the canvas, each there only when it has something to say."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from engine.data.forms import USUAL_BANDS
from engine.data.prepare import NeedsBands
from engine.data.weights import BadWeights
from engine.drawing.search import find_nodes
from engine.id3.naming import text_of, way_in
from engine.id3.tree import ROOT_KEY
from engine.project.changes import Change
from engine.project.overfitting import overfitting
from engine.project.roles import set_form, set_weight
from engine.wording import quoted, shortened
from gui.canvas.canvas import Canvas
from gui.state.document import Document
from gui.widgets.basics import button, label, line_edit, literal, row

_MOST_LIT = 2_000


class Strip(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.document = document
        self.hide()


class Notice(Strip):
    """What was left out on the way in, or why there is no tree."""

    def __init__(self, document: Document, open_data: Callable[[], object]) -> None:
        super().__init__(document)
        self.text, self._dismissed, self._showing = label(), set[str](), list[str]()
        self.cut = button(
            "Cut into bands",
            lambda: document.do(Change.TARGET, partial(set_form, form=USUAL_BANDS)),
            primary=True,
        )
        self.weigh = button("Use as weight", self._weigh)
        self.dismiss = button("Got it", self._dismiss, flat=True)
        self.review = button("See the data", open_data, flat=True)
        layout = row(self.text, self.cut, self.weigh, self.review, self.dismiss)
        layout.setContentsMargins(12, 5, 8, 5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        document.replaced.connect(self._dismissed.clear)
        document.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        work = self.document.work
        if (
            len(self.document.history.past) > 1
            and work.tree
            and len(work.tree) > 1
            and not any(f.doubt for f in work.schema.fields)
        ):
            # The user has read it and moved on; the status bar keeps the counts.
            self._dismissed.update(self._showing)
        notes = self._showing = [
            note for note in (self._weight_offer, *work.notes) if note and note not in self._dismissed
        ]
        text = " ".join(notes[:2]) + (f" And {len(notes) - 2} more." if len(notes) > 2 else "")
        needs_bands = isinstance(work.problem, NeedsBands)
        if work.problem:
            advice = "Choose another target, or cut it into bands." if needs_bands else "Choose another target."
            advice = "Correct it under Data." if isinstance(work.problem, BadWeights) else advice
            text = f"{work.problem} {advice}" if len(work.table) else "Type your table in, and the tree appears here."
        self.text.setText(shortened(text, 330))
        self.cut.setVisible(needs_bands)
        self.weigh.setVisible(not work.problem and self._weight_offer in notes)
        self.dismiss.setVisible(not work.problem)
        self.review.setVisible(not needs_bands and bool(len(work.table)))
        self.setVisible(bool(text))

    def _dismiss(self) -> None:
        self._dismissed.update(self._showing)
        self.refresh()

    @property
    def _weight_offer(self) -> str:
        name = self.document.work.possible_weight
        return f"Does {quoted(name)} say how much each row counts? For now it is an ordinary column." if name else ""

    def _weigh(self) -> None:
        self.document.do(Change.ROLE, partial(set_weight, name=self.document.work.possible_weight))


class Breadcrumb(Strip):
    """The way back up from a subtree that is in focus."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.crumbs = [button("", partial(self._go_up, place), flat=True) for place in range(5)]
        self._keys: list[int] = []
        self.setLayout(row(*self.crumbs, None, margin=3, spacing=0))
        for signal in (document.changed, document.view_changed, document.selection_changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        tree, key = self.document.tree, self.document.folding.root
        root = tree.find(key) if tree and key != ROOT_KEY else None
        self.setVisible(bool(root))
        if tree and root:
            path = tree.path(root)
            shown = [0, *path[1:][-4:]]
            self._keys = [tree.key(node) for node in shown]
            names = [
                "Whole tree" + "  ›  …" * (len(path) > 5),
                *(f"›  {text_of(*way_in(tree, n), 20)}" for n in shown[1:]),
            ]
            for place, crumb in enumerate(self.crumbs):
                crumb.setVisible(place < len(names))
                crumb.setText(literal(names[place]) if place < len(names) else "")

    def _go_up(self, place: int) -> None:
        self.document.look(replace(self.document.folding, root=self._keys[place]))


class SearchBar(Strip):
    def __init__(self, document: Document, canvas: Canvas) -> None:
        super().__init__(document)
        self.canvas, self._found, self._place = canvas, list[int](), -1
        self.field, self.count = line_edit("Find nodes", "A column, a value, a class or #number"), label(wrap=False)
        self.field.textChanged.connect(self._search)
        self.field.returnPressed.connect(lambda: self._advance(1))
        moves = (
            button("Previous", lambda: self._advance(-1), flat=True),
            button("Next", lambda: self._advance(1), flat=True),
        )
        self.setLayout(row(self.field, self.count, *moves, button("Done", self.close_search, flat=True), margin=5))
        document.changed.connect(self._search)

    def open_search(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()
        self._search()

    def close_search(self) -> None:
        self.hide()
        self.document.light(())
        self.canvas.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close_search()

    def _search(self) -> None:
        tree, text = self.document.tree, self.field.text()

        def show(keys: list[int]) -> None:
            self._found, self._place = keys, -1
            self.count.setText(f"{len(keys):,} found" if text else "")
            self.document.light(keys[:_MOST_LIT])

        if tree and self.isVisible():
            self.document.look_up("search", lambda: tree.keys[find_nodes(tree, text)].tolist(), show)

    def _advance(self, by: int) -> None:
        if self._found:
            self._place = (max(self._place, 0) if by < 0 else self._place) + by
            self._place %= len(self._found)
            self.count.setText(f"{self._place + 1:,} of {len(self._found):,}")
            self.document.light([*self._found[:_MOST_LIT], self._found[self._place]])
            self.canvas.go_to(self._found[self._place])


class OverfitNotice(Strip):
    """Says when a finished tree is far better on its own rows than on others, and offers the cure."""

    def __init__(self, document: Document, find_best_size: Callable[[], object]) -> None:
        super().__init__(document)
        self.text, self._is_dismissed = label(), False
        self.offer = button("Find best size", find_best_size, primary=True)
        self.dismiss = button("Not now", self._dismiss, flat=True)
        layout = row(self.text, self.offer, self.dismiss)
        layout.setContentsMargins(12, 5, 8, 5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        document.replaced.connect(self._forget)
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        work = self.document.work
        self.hide()
        if not (self._is_dismissed or self.document.practising):
            self.document.appraise("overfitting", lambda: overfitting(work), self._show)

    def _show(self, sentence: str | None) -> None:
        self.text.setText(sentence or "")
        self.setVisible(sentence is not None)

    def _dismiss(self) -> None:
        self._is_dismissed = True
        self.hide()

    def _forget(self) -> None:
        self._is_dismissed = False
