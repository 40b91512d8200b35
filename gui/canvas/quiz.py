"""A strip for a lecture: the candidates at the next node, whose gains are hidden until the next key."""

from functools import partial
from itertools import zip_longest

from engine.explain.narration import candidate_name, ranked_by
from engine.id3.candidates import Candidate, candidates_at
from engine.id3.naming import rule
from engine.id3.tree import Tree
from engine.project import commands
from engine.wording import shortened
from gui.canvas.bars import Strip
from gui.state.document import Document
from gui.widgets.basics import column, label, row

_MOST_SHOWN = 6


class QuizBar(Strip):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.question = label(role="heading")
        self.options = [label() for _ in range(_MOST_SHOWN)]
        layout = column(self.question, row(*self.options, spacing=18), spacing=4)
        layout.setContentsMargins(12, 6, 12, 6)
        self.setLayout(layout)
        document.inspected.connect(self.refresh)

    def refresh(self) -> None:
        tree, node = (
            self.document.tree,
            commands.next_to_split(self.document.work) if self.document.asks_first else None,
        )
        if tree is None or node is None or self.document.practising:
            self.document.drop("quiz")
            self.hide()
        else:
            self.document.look_up("quiz", lambda: candidates_at(tree, node), partial(self._show, tree, node))

    def _show(self, tree: Tree, node: int, candidates: list[Candidate]) -> None:
        is_hidden, measure = self.document.hides_gains(tree, node), ranked_by(tree)
        where = f"Where {shortened(rule(tree, node, 30), 90)}" if node else "At the root"
        self.question.setText(f"{where}, which column has the highest {measure}?")
        # In the order of the columns: the order of the ranking would give the answer away.
        shown = sorted(candidates[:_MOST_SHOWN], key=lambda each: each.question.attribute)
        for option, candidate in zip_longest(self.options, shown):
            option.setVisible(candidate is not None)
            if candidate and is_hidden:
                option.setText(f"{shortened(tree.dataset.attributes[candidate.question.attribute].name, 44)}\n?")
            elif candidate:
                option.setText(
                    f"{candidate_name(tree, candidate)}\n{tree.show(candidate.score)}{' ★' if candidate.top else ''}"
                )
        self.show()
