"""The strips above the canvas, each there only when it has something to say."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from engine.data.forms import USUAL_BANDS
from engine.data.prepare import EmptySubgroup, NeedsBands
from engine.data.weights import BadWeights
from engine.drawing.folding import MOST_NODES, Folding
from engine.drawing.graph import drawn_tree
from engine.drawing.search import find_nodes
from engine.id3.naming import text_of, way_in
from engine.id3.tree import ROOT_KEY
from engine.project.changes import Change
from engine.project.offers import Offer, offers_for
from engine.project.roles import set_form
from engine.wording import shortened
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

    target_wanted = Signal()

    def __init__(self, document: Document, open_data: Callable[[], object]) -> None:
        super().__init__(document)
        self.text, self._dismissed, self._showing = label(), set[str](), list[str]()
        self.cut = button(
            "Cut into bands",
            lambda: document.do(Change.TARGET, partial(set_form, form=USUAL_BANDS)),
            primary=True,
        )
        self._offer: Offer | None = None
        self._is_brief = False
        self.take = button("", self._take_offer)
        self.other_target = button("Another target…", self.target_wanted.emit, flat=True)
        self.dismiss = button("Got it", self._dismiss, flat=True)
        self.review = button("See the data", open_data, flat=True)
        layout = row(self.text, self.cut, self.take, self.other_target, self.review, self.dismiss)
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
        offer = self._offer = next((each for each in offers_for(work) if each.sentence not in self._dismissed), None)
        notes = [note for note in work.notes if note not in self._dismissed]
        notes = self._showing = list(dict.fromkeys([offer.sentence, *notes])) if offer else notes
        most = 1 if self._is_brief else 2
        text = " ".join(notes[:most]) + (f" And {len(notes) - most} more." if len(notes) > most else "")
        needs_bands = isinstance(work.problem, NeedsBands)
        if work.problem:
            advice = "Choose another target, or cut it into bands." if needs_bands else "Choose another target."
            advice = "Correct it under Data." if isinstance(work.problem, BadWeights | EmptySubgroup) else advice
            text = f"{work.problem} {advice}" if len(work.table) else "Type your table in, and the tree appears here."
        self.text.setText(shortened(text, 330))
        self.cut.setVisible(needs_bands)
        self.other_target.setVisible(bool(work.schema.passed_over or needs_bands))
        self.take.setText(offer.button if offer else "")
        self.take.setVisible(offer is not None and not work.problem)
        self.dismiss.setVisible(not work.problem)
        self.review.setVisible(not (needs_bands or self._is_brief) and bool(len(work.table)))
        self.setVisible(bool(text))

    def make_brief(self, is_brief: bool) -> None:
        """Beside the Data page, which says it all."""
        if is_brief != self._is_brief:
            self._is_brief = is_brief
            self.refresh()

    def _dismiss(self) -> None:
        self._dismissed.update(self._showing)
        self.refresh()

    def _take_offer(self) -> None:
        if self._offer:
            self.document.do(self._offer.change, self._offer.command)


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
        self._graph_of = lru_cache(maxsize=1)(lambda tree: drawn_tree(tree, Folding()))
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
        self._graph_of.cache_clear()
        self.document.light(())
        self.canvas.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close_search()

    def _search(self) -> None:
        tree, text = self.document.tree, self.field.text()

        def show(keys: list[int]) -> None:
            self._found, self._place = keys, -1
            among = f" in the {MOST_NODES:,} largest nodes" if tree and len(tree) > MOST_NODES else ""
            self.count.setText(f"{len(keys):,} found{among}" if text else "")
            self.document.light(keys[:_MOST_LIT])

        if tree and self.isVisible():
            self.document.look_up(
                "search", lambda: tree.keys[find_nodes(self._graph_of(tree), text)].tolist() if text else [], show
            )

    def _advance(self, by: int) -> None:
        if self._found:
            self._place = (max(self._place, 0) if by < 0 else self._place) + by
            self._place %= len(self._found)
            self.count.setText(f"{self._place + 1:,} of {len(self._found):,}")
            self.document.light([*self._found[:_MOST_LIT], self._found[self._place]])
            self.canvas.go_to(self._found[self._place])
