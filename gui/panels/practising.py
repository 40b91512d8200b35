"""Practice mode: the gains are hidden, and the student makes each decision."""

from dataclasses import replace

from engine.explain.answers import Slip
from engine.explain.marking import Asked, Blank, Exercise, Mark
from engine.explain.narration import standing
from engine.explain.practice import Attempt, Practice
from engine.explain.working import Working, work_out
from engine.id3.naming import rule
from engine.id3.nodes import Status
from engine.id3.questions import Question
from engine.project import commands
from engine.project.changes import Change
from engine.wording import counted, quoted, shortened
from gui.panels.answer_sheet import AnswerSheet
from gui.state.document import Document
from gui.state.view import View
from gui.widgets.appearance import current
from gui.widgets.basics import TAKES_FOCUS, Choice, button, column, form, holding, label, row, say, scrolling
from gui.widgets.working_view import WorkingView

LEAF = "leaf"
_WELCOME = "Practice: work out each node from its rows, and decide what ID3 would do."


class PractisingPanel(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.inspected)
        self.exercise: Exercise | None = None
        self._attempt = Attempt()
        self.title, self.prompt = label(role="heading"), label()
        self.tally = label(role="muted", wrap=False)
        self.sheet = AnswerSheet()
        self.sheet.entered.connect(self._check)
        self.impurity = self.sheet.field(Blank(Asked.NODE_IMPURITY), "The node's impurity", "optional")
        self.impurity_name = label(wrap=False)
        self.column = Choice("Column to work out", lambda index: self.sheet.show_column(self.exercise, index))
        self.choice = Choice("Your decision", self._decided)
        self.check, self.go_on = button("Check", self._check, primary=True), button("Next", self._go_on, primary=True)
        self.go_on.setProperty(TAKES_FOCUS, True)
        self.again = button("Start again", self.start)
        fields = form()
        fields.addRow(self.impurity_name, self.impurity)
        fields.addRow("Work out", self.column)
        fields.addRow(self.sheet)
        fields.addRow("Your decision", self.choice)
        self.answers = holding(fields)
        self.right, self.wrong = label(role="right"), label(role="wrong")
        self.working = WorkingView(most_rows=9)
        buttons = row(self.check, self.go_on, self.again, None, self.tally)
        parts = self.title, self.prompt, self.answers, buttons, self.wrong, self.right, self.working
        self.setLayout(column(scrolling(*parts)))

    def start(self) -> None:
        self.exercise = None
        self.document.practise(Practice())
        if self.document.tree and len(self.document.tree) > 1:
            self.document.do(Change.RESET, lambda work: replace(commands.reset(work), said=_WELCOME))
        self.invalidate()
        self.document.told.emit(_WELCOME)

    def stop(self) -> None:
        self.document.practise(None)
        self.document.told.emit(standing(self.document.tree) if self.document.tree else "")

    def refresh(self) -> None:
        document, shown, tree = self.document, self.document.inspection, self.document.tree
        if document.practice is None or (shown and shown.tree is not tree):
            return
        waiting = document.practice.undecided(tree).tolist() if tree else []
        if tree and waiting and not (shown and shown.node in waiting):
            document.select(tree.key(waiting[0]))
        elif not (shown and waiting):
            self._finish(document.practice)
        elif not (self.exercise and (shown.tree, shown.node) == (self.exercise.tree, self.exercise.node)):
            self._attempt = document.practice.attempts.get(shown.key, Attempt())
            self._ask(Exercise(document.work.schema, shown.tree, shown.node, shown.rows, shown.candidates))

    def _finish(self, practice: Practice) -> None:
        self.exercise = None
        self._show_verdict("", "", None)
        if self.document.tree is None:
            self.title.setText("There is no tree to practise on")
            self.prompt.clear()
            return
        self.title.setText("Finished")
        topics = "".join(f"\n• {topic}" for topic in practice.to_revise)
        self.prompt.setText(f"What to revise:{topics}" if topics else "Every node is decided, with nothing to revise.")
        self.document.told.emit("Practice is finished. Close its tab to see all the figures.")

    def _ask(self, exercise: Exercise) -> None:
        self.exercise, tree, node = exercise, exercise.tree, exercise.node
        where = f" where {shortened(rule(tree, node, 40), 200)}" if node else ""
        sentences = [f"Take the {counted(len(exercise.rows), 'row')}{where}, shown below the tree."]
        if tree.target.weights:
            sentences.append(f"Each counts as much as its {quoted(tree.target.weights.name)}.")
        if tree.rules.charge:
            sentences.append("These settings charge a column for offering many splits; plain ID3 is easier.")
        self.title.setText(f"Node {node}: what does ID3 do here?")
        self.prompt.setText(" ".join([*sentences, "Enter as much of your working as you like."]))
        self.impurity_name.setText(f"The node's {tree.measure.impurity.name}")
        # In the order of the columns: the order of the ranking would give the answer away.
        indices = sorted(candidate.question.attribute for candidate in exercise.candidates)
        names = [(shortened(tree.dataset.attributes[index].name, 50), index) for index in indices]
        self.column.offer([("A column… (optional)", None), *names])
        self.choice.offer(
            [("Choose…", None), *((f"Split on {name}", index) for name, index in names), ("It is a leaf", LEAF)]
        )
        self.column.show_value(None)
        self.choice.show_value(None)
        self.impurity.clear()
        self.sheet.entries.clear()
        self.sheet.show_column(None, None)
        self._show_verdict("", "", None)
        self.impurity.setFocus()

    def _decided(self, decision: int | str | None) -> None:
        """A split on a number needs a threshold, so its blanks are brought out."""
        if isinstance(decision, int) and self.exercise and self.exercise.tree.dataset.attributes[decision].numeric:
            self._work_out(decision)

    def _work_out(self, index: int) -> None:
        if self.column.value != index:
            self.column.show_value(index)
            self.sheet.show_column(self.exercise, index)

    def _check(self) -> None:
        exercise, chosen, practice = self.exercise, self.choice.value, self.document.practice
        if exercise is None or practice is None:
            return
        marks = list(exercise.marks(self.sheet.entries, None if chosen == LEAF else chosen))
        self._attempt, wrong = self._attempt.checked(marks if chosen is not None else marks[:-1])
        self.document.practise(practice.with_attempt(exercise.tree.key(exercise.node), self._attempt))
        decision = marks[-1]
        if wrong and wrong.slip and not (wrong is decision and wrong.blank in self._attempt.told):
            self._point_at(wrong, wrong.slip)
        elif chosen is None:
            so_far = "✓ Right so far. " if marks[:-1] and not any(mark.slip for mark in marks[:-1]) else ""
            self._show_verdict(f"{so_far}Go on, or make your decision.", "", None)
        elif decision.slip:
            self._show_verdict("", f"✗ The answer is {decision.answer}.", self._answer_working(exercise), is_done=True)
        else:
            self._show_verdict(f"✓ Right: {decision.answer}.", "", self._answer_working(exercise), is_done=True)

    def _point_at(self, mark: Mark, slip: Slip) -> None:
        is_told = mark.blank in self._attempt.told
        ending = f"It is {mark.answer}. Press Check to go on." if is_told else "Try once more."
        self._show_verdict("", f"✗ {mark.what}: {slip.hint}. {ending}", None)
        if mark.blank.part not in (Asked.NODE_IMPURITY, Asked.DECISION):
            self._work_out(mark.blank.attribute)
        if wrong_field := self.sheet.fields.get(mark.blank):
            wrong_field.setStyleSheet(f"border: 2px solid {current.theme.wrong.name()}")
            wrong_field.setFocus()
            wrong_field.selectAll()

    def _question(self, exercise: Exercise) -> Question:
        """The student's, if it is as good as ID3's."""
        chosen = self.choice.value
        if not isinstance(chosen, int) or not exercise.candidate(chosen).top:
            return exercise.candidates[0].question
        is_own = not any(
            mark.slip
            for mark in exercise.marks(self.sheet.entries, chosen)
            if mark.blank == Blank(Asked.DETAIL, chosen)
        )
        return exercise.question(chosen, self.sheet.entries if is_own else {})

    def _answer_working(self, exercise: Exercise) -> Working | None:
        is_split = exercise.tree.status(exercise.node) == Status.OPEN
        return work_out(exercise.tree, exercise.rows, self._question(exercise)) if is_split else None

    def _show_verdict(self, right: str, wrong: str, working: Working | None, *, is_done: bool = False) -> None:
        say(self.right, right)
        say(self.wrong, wrong)
        for each in self.sheet.fields.values():
            each.setStyleSheet("")
        self.tally.setText(self.document.practice.score if self.document.practice else "")
        self.answers.setVisible(self.exercise is not None)
        self.answers.setEnabled(not is_done)
        self.check.setVisible(self.exercise is not None and not is_done)
        self.go_on.setVisible(is_done)
        self.again.setVisible(self.exercise is None)
        self.working.setVisible(working is not None)
        if working:
            self.working.show_working(working)
        if is_done:
            self.go_on.setFocus()

    def _go_on(self) -> None:
        if (exercise := self.exercise) is None:
            return
        tree, key = exercise.tree, exercise.tree.key(exercise.node)
        self.exercise = None
        self.answers.setEnabled(True)
        self.impurity.setFocus()
        self.go_on.hide()
        if tree.status(exercise.node) != Status.OPEN:
            self.document.practise((self.document.practice or Practice()).with_leaf(key))
            self.refresh()
        else:
            question = self._question(exercise)
            self.document.do(Change.SPLIT, lambda work: commands.split_in_practice(work, key, question, tree.dataset))
