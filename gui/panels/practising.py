"""Practice mode: the gains are hidden, and the student makes each decision."""

from dataclasses import replace

from engine.explain.practice import Mark, Practice, mark_choice, mark_impurity, mark_score
from engine.explain.working import Working, work_out
from engine.id3.naming import question_text, rule
from engine.id3.nodes import Status
from engine.project import commands
from engine.project.changes import Change
from engine.wording import counted, quoted, shortened
from gui.state.document import Document, Inspection
from gui.state.view import View
from gui.widgets.basics import TAKES_FOCUS, Choice, button, column, form, holding, label, line_edit, row, say, scrolling
from gui.widgets.working_view import WorkingView

LEAF = "leaf"
_WELCOME = "Practice: work out each node from its rows, and decide what ID3 would do."


class PractisingPanel(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.inspected)
        self.asked: Inspection | None = None
        self._right = self._total = 0
        self.title, self.prompt, self.tally = label(role="heading"), label(), label(role="muted")
        self.choice = Choice("Your decision", lambda _: None)
        self.impurity, self.score = line_edit("Your entropy", "optional"), line_edit("Your gain", "optional")
        self.impurity_name, self.score_name = label(wrap=False), label(wrap=False)
        self.check, self.go_on = button("Check", self._check, primary=True), button("Next", self._go_on, primary=True)
        self.go_on.setProperty(TAKES_FOCUS, True)
        self.again = button("Start again", self.start)
        for field in (self.impurity, self.score):
            field.returnPressed.connect(lambda: self._check() if self.go_on.isHidden() else self._go_on())
        fields = form()
        fields.addRow(self.impurity_name, self.impurity)
        fields.addRow("Your decision", self.choice)
        fields.addRow(self.score_name, self.score)
        self.answers = holding(fields)
        self.right, self.wrong = label(role="right"), label(role="wrong")
        self.working = WorkingView(most_rows=9)
        buttons = row(self.check, self.go_on, self.again, None, self.tally)
        self.tally.setWordWrap(False)
        self.setLayout(
            column(scrolling(self.title, self.prompt, self.answers, buttons, self.right, self.wrong, self.working))
        )

    def start(self) -> None:
        self._right = self._total = 0
        self.asked = None
        self.document.practise(Practice())
        if self.document.tree and len(self.document.tree) > 1:
            self.document.do(Change.RESET, lambda work: replace(commands.reset(work), said=_WELCOME))
        self.invalidate()
        self.document.told.emit(_WELCOME)

    def stop(self) -> None:
        self.document.practise(None)

    def refresh(self) -> None:
        document, shown, tree = self.document, self.document.inspection, self.document.tree
        if document.practice is None or (shown and shown.tree is not tree):
            return
        waiting = document.practice.undecided(tree).tolist() if tree else []
        if tree and len(waiting) and not (shown and shown.node in waiting):
            document.select(tree.key(waiting[0]))
            return
        shown = shown if len(waiting) else None
        if shown and self.asked and (shown.tree, shown.node) == (self.asked.tree, self.asked.node):
            return
        self.asked = shown
        self._show_marks([], None)
        if shown is None:
            self.title.setText("Finished" if tree else "There is no tree to practise on")
            self.prompt.setText("Every node is decided." * bool(tree))
            self.document.told.emit("Practice is finished. Close its tab to see all the figures." * bool(tree))
            return
        measure, attributes = shown.tree.measure, shown.tree.dataset.attributes
        where = f" where {shortened(rule(shown.tree, shown.node, 40), 200)}" if shown.node else ""
        weights = shown.tree.target.weights
        weighted = f" Each counts as much as its {quoted(weights.name)}." if weights else ""
        if shown.tree.rules.charge:
            weighted += " These settings charge a column for offering many splits; plain ID3 is easier to practise on."
        self.title.setText(f"Node {shown.node}: what does ID3 do here?")
        self.prompt.setText(f"Take the {counted(len(shown.rows), 'row')}{where}, shown below the tree.{weighted}")
        self.impurity_name.setText(f"The node's {measure.impurity.name}")
        self.score_name.setText(f"Its {measure.score_name}")
        # In the order of the columns: the order of the ranking would give the answer away.
        questions = sorted((candidate.question for candidate in shown.candidates), key=lambda each: each.attribute)
        splits = [(f"Split on {question_text(attributes[q.attribute], q, 50)}", q.attribute) for q in questions]
        self.choice.offer([("Choose…", None), *splits, ("It is a leaf", LEAF)])
        self.choice.show_value(None)
        self.impurity.clear()
        self.score.clear()
        self.impurity.setFocus()

    def _check(self) -> None:
        asked, chosen = self.asked, self.choice.value
        if asked is None or chosen is None:
            say(self.wrong, "Choose a split, or call the node a leaf.")
            return
        tree, node, impurity, score = asked.tree, asked.node, self.impurity.text().strip(), self.score.text().strip()
        marks = [mark_impurity(impurity, tree, node)] if impurity else []
        marks.append(mark_choice(tree, node, asked.candidates, None if chosen == LEAF else chosen))
        picked = [candidate for candidate in asked.candidates if candidate.question.attribute == chosen]
        worked = picked or (asked.candidates if tree.status(node) == Status.OPEN else [])
        working = work_out(tree, asked.rows, worked[0].question) if worked else None
        if score and picked and working:
            marks.append(mark_score(score, working))
        self._right, self._total = self._right + sum(mark.right for mark in marks), self._total + len(marks)
        self._show_marks(marks, working)
        self.go_on.setFocus()

    def _show_marks(self, marks: list[Mark], working: Working | None) -> None:
        say(self.right, "\n".join(f"✓ {mark.comment}" for mark in marks if mark.right))
        say(self.wrong, "\n".join(f"✗ {mark.comment}" for mark in marks if not mark.right))
        self.tally.setText(f"{self._right} of {self._total} right" * bool(self._total))
        self.answers.setVisible(self.asked is not None)
        self.choice.setEnabled(not marks)
        self.check.setVisible(self.asked is not None and not marks)
        self.go_on.setVisible(bool(marks))
        self.again.setVisible(self.asked is None)
        self.working.setVisible(working is not None)
        if working:
            self.working.show_working(working)

    def _go_on(self) -> None:
        if (asked := self.asked) is None:
            return
        self.asked, key = None, asked.key
        self.impurity.setFocus()
        self.go_on.hide()
        tied = [c.question for c in asked.candidates[1:] if c.top and c.question.attribute == self.choice.value]
        if asked.tree.status(asked.node) != Status.OPEN:
            self.document.practise((self.document.practice or Practice()).with_leaf(key))
            self.refresh()
        else:
            self.document.do(
                Change.SPLIT,
                lambda work: commands.split_in_practice(work, key, tied[0] if tied else None, asked.tree.dataset),
            )
