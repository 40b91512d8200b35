"""The choice of the class of interest."""

from functools import partial

from engine.data.target import with_interest
from engine.project.changes import Change
from engine.project.interest import set_interest
from engine.wording import shortened
from gui.state.document import Document
from gui.state.view import View
from gui.widgets.basics import Choice, label, row


class InterestChoice(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.changed, document.reverted)
        self.choice = Choice(
            "Class of interest", lambda name: document.do(Change.INTEREST, partial(set_interest, label=name))
        )
        self.choice.setMinimumContentsLength(14)
        self.setLayout(row(label("Class of interest", "muted", wrap=False), self.choice))

    def refresh(self) -> None:
        tree = self.document.tree
        target = with_interest(tree.target) if tree else None
        self.choice.offer(
            [("None", None), *((shortened(name), name) for name in (tree.dataset.classes if tree else ()))]
        )
        self.choice.show_value(target.show(target.positive) if target else None)
