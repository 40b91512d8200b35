"""The selected node: why it is as it is, its candidates by rank, and forcing one of them."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from engine.data.attribute import Attribute
from engine.data.typed import as_typed_list, read_typed_list
from engine.errors import InputError
from engine.explain.narration import about_node, candidate_name
from engine.explain.working import work_out
from engine.id3.candidates import Candidate, with_question_in_use
from engine.id3.describing import statistics_text
from engine.id3.measures import GINI
from engine.id3.naming import label_of, question_text, rule
from engine.id3.nodes import Status
from engine.id3.questions import Cuts, OneValue, Question
from engine.id3.stopping import would_split
from engine.project import commands
from engine.project.changes import Change
from engine.wording import counted, shortened
from gui.panels.explanations import Explanations
from gui.state.document import Document, Inspection
from gui.state.view import View
from gui.widgets.basics import Choice, button, column, label, line_edit, literal, row, say, tip
from gui.widgets.grid import Bar, Grid


class Inspector(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.inspected)
        self.shown: Inspection | None = None
        self.question: Question | None = None
        self.listed: list[Candidate] = []
        self.title, self.facts = label(role="heading", wrap=False), label(role="muted", wrap=False)
        self.rule, self.about, self.problem = label(role="muted"), label(), label(role="wrong")
        self.other_tie = button("", self._take_other_tie, flat=True)
        self.ranking = Grid("Candidate splits, best first", most_rows=5)
        self.ranking.picked.connect(lambda place, _: self._pick(place))
        self.ranking.pointed.connect(self._point_at)
        self.ranking.activated.connect(lambda _: self.force())
        self.at_most, self.threshold = label("≤", wrap=False), line_edit("Threshold")
        self.threshold.setMaximumWidth(150)
        self.threshold.textEdited.connect(self._typed)
        self.threshold.returnPressed.connect(self.force)
        self.value = Choice("Value to ask about", self._value_chosen)
        self.missing = Choice("Where missing cells go", self._missing_chosen)
        self.missing.setMinimumContentsLength(16)
        self.force_button = button("Force", self.force)
        self.leaf_button = button("Make leaf", lambda: document.do_at(Change.MAKE_LEAF, commands.make_leaf))
        self.grow_button = button("Grow subtree", lambda: document.do_at(Change.GROW_SUBTREE, commands.finish_below))
        self.explanations = Explanations(document)
        self.explanations.question_moved.connect(self._ask)
        forcing = row(self.force_button, self.at_most, self.threshold, self.value, None)
        heading = row(self.title, self.facts, None, self.grow_button, self.leaf_button, spacing=8)
        for small in (self.grow_button, self.leaf_button):
            small.setFlat(True)
        heading.setSpacing(2)
        heading.insertSpacing(1, 6)
        parts = (
            heading,
            self.rule,
            self.about,
            row(self.other_tie, None),
            self.ranking,
            forcing,
            row(self.missing, None),
            self.problem,
        )
        layout = column(*parts, self.explanations, None, margin=10, spacing=6)
        layout.setStretch(len(parts), 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        shown = self.shown = self.document.inspection
        # Each part is shown or hidden once: hiding and showing it again would lay the panel out twice.
        is_hidden = shown is not None and self.document.hides_gains(shown.tree, shown.node)
        self.question, has_candidates = None, bool(shown and shown.candidates) and not is_hidden
        part: QWidget
        for part in (self.ranking, self.force_button, self.explanations):
            part.setVisible(has_candidates)
        for part in () if has_candidates else (self.at_most, self.threshold, self.value, self.missing, self.problem):
            part.hide()
        if shown is None:
            for part in (self.other_tie, self.grow_button, self.leaf_button):
                part.hide()
            for text in (self.title, self.facts, self.rule, self.about):
                text.clear()
            return
        tree, node = shown.tree, shown.node
        self.title.setText(f"Node {node}")
        self.facts.setText(counted(len(shown.rows), "row"))
        self.facts.setToolTip(tip(statistics_text(tree, node)))
        say(self.rule, shortened(f"Where {rule(tree, node, 40)}", 170) if node else "")
        self.rule.setToolTip(tip(rule(tree, node)))
        self.about.setText("Its gains are hidden for now." if is_hidden else about_node(tree, node, shown.candidates))
        self.leaf_button.setVisible(tree.status(node) in (Status.OPEN, Status.SPLIT))
        self.grow_button.setVisible(commands.can_grow_below(tree, node))
        if tied := None if is_hidden else self._other_tie():
            self.other_tie.setText(literal(f"Take {shortened(candidate_name(tree, tied), 32)} instead"))
        self.other_tie.setVisible(tied is not None)

        if has_candidates:
            self._rank(shown)

    def _rank(self, shown: Inspection) -> None:
        tree, node, measure = shown.tree, shown.node, shown.tree.measure
        in_use = tree.question(node) if tree.is_split[node] else None
        self.listed = with_question_in_use(tree, node, shown.candidates)
        best = max((candidate.score for candidate in shown.candidates), default=0) or 1
        ties = sum(candidate.top for candidate in shown.candidates) > 1
        rows = [
            [
                question_text(tree.dataset.attributes[c.question.attribute], c.question),
                _standing(c, in_use, ties=ties),
                Bar(tree.show(c.score), c.score / best, strong=c.top),
            ]
            for c in self.listed
        ]
        heading = ["Split on", "", measure.score_name]
        if measure is GINI:
            # Books print this, and take the lowest.
            heading.insert(2, "weighted Gini")
            for line, candidate in zip(rows, self.listed, strict=True):
                line.insert(2, tree.show(max(float(tree.impurity[node]) - candidate.score, 0)))
        if tree.rules.charge:
            heading.append("charge")
            rows = [
                [*line, tree.show(c.charge) if c in shown.candidates else ""]
                for line, c in zip(rows, self.listed, strict=True)
            ]
        self.ranking.show_rows(heading, rows)
        if rows:
            place = next((p for p, c in enumerate(self.listed) if c.question == in_use), 0)
            self.ranking.selectRow(place)

    def force(self) -> None:
        if self.shown and self.question and self.force_button.isEnabled():
            self._apply(self.question)

    def _apply(self, question: Question) -> None:
        assert self.shown is not None
        key, dataset = self.shown.key, self.shown.tree.dataset
        if self._is_id3s_choice(question):
            self.document.do(Change.SPLIT, lambda work: commands.split(work, key))
        else:
            self.document.do(Change.FORCE, lambda work: commands.force(work, key, question, dataset))

    def _is_id3s_choice(self, question: Question) -> bool:
        assert self.shown is not None
        tree, node, best = self.shown.tree, self.shown.node, self.shown.candidates[0]
        return question == best.question and would_split(tree, node, best.score)

    def _other_tie(self) -> Candidate | None:
        assert self.shown is not None
        tree, node = self.shown.tree, self.shown.node
        tied = [candidate for candidate in self.shown.candidates if candidate.top]
        if len(tied) < 2 or tree.status(node) not in (Status.OPEN, Status.SPLIT):
            return None
        asked = [candidate.question.attribute for candidate in tied]
        here = tree.question(node).attribute
        return tied[(asked.index(here) + 1) % len(tied)] if here in asked else None

    def _take_other_tie(self) -> None:
        if tied := self._other_tie():
            self._apply(tied.question)

    def _pick(self, place: int) -> None:
        assert self.shown is not None
        tree, question = self.shown.tree, self.listed[place].question
        attribute = tree.dataset.attributes[question.attribute]
        asks_value = isinstance(question, OneValue) and len(attribute.labels) > 2
        for part, wanted in (
            (self.at_most, attribute.numeric),
            (self.threshold, attribute.numeric),
            (self.value, asks_value),
        ):
            part.setVisible(wanted)
        if asks_value and isinstance(question, OneValue):
            self.value.offer(
                (f"= {attribute.labels[code]}", code) for code in tree.dataset.seen(question.attribute).tolist()
            )
            self.value.show_value(question.code)
        self._ask(question)

    def _ask(self, question: Question, *, typed: bool = False) -> None:
        assert self.shown is not None
        tree, node = self.shown.tree, self.shown.node
        attribute, self.question = tree.dataset.attributes[question.attribute], question
        if isinstance(question, Cuts) and not typed:
            self.threshold.setText(as_typed_list(question.thresholds, attribute, self.document.work.schema))
        self._offer_missing(attribute, question)
        verb = "Split on" if self._is_id3s_choice(question) else "Force"
        in_use = bool(tree.is_split[node]) and question == tree.question(node)
        self.force_button.setText(literal(f"{'Already on' if in_use else verb} {shortened(attribute.name, 22)}"))
        self.force_button.setEnabled(not in_use)
        self.problem.hide()
        self.explanations.explain(self.shown, question)

    def _typed(self, text: str) -> None:
        if self.shown and self.question:
            attribute = self.shown.tree.dataset.attributes[self.question.attribute]
            try:
                thresholds = read_typed_list(text, attribute, self.document.work.schema)
                joins = self.question.missing_joins_with(len(thresholds))
                self._ask(Cuts(self.question.attribute, thresholds, missing_joins=joins, chosen=True), typed=True)
            except InputError as error:
                self.force_button.setEnabled(False)
                say(self.problem, str(error) if text.strip("-. ") else "")

    def _offer_missing(self, attribute: Attribute, question: Question) -> None:
        """Missing categories are dragged like any other value; this is for numbers."""
        self.missing.setVisible(isinstance(question, Cuts) and attribute.missing_count > 0)
        if isinstance(question, Cuts):
            sides = range(len(question.thresholds) + 1)
            joins = [
                (f"Missing joins {label_of(attribute, question.condition_of_values(attribute, side))}", side)
                for side in sides
            ]
            self.missing.offer([("Missing on its own", None), *joins])
            self.missing.show_value(question.missing_joins)

    def _missing_chosen(self, side: int | None) -> None:
        if self.question:
            self._ask(replace(self.question, missing_joins=side, chosen=True))

    def _value_chosen(self, code: int) -> None:
        if self.question:
            self._ask(OneValue(self.question.attribute, code, chosen=True))

    def _point_at(self, place: int) -> None:
        document, shown = self.document, self.shown
        if shown is None or not 0 <= place < len(self.listed):
            document.drop("preview")
            document.show_preview(None)
            return
        question = self.listed[place].question
        document.look_up("preview", lambda: work_out(shown.tree, shown.rows, question), document.show_preview)


def _standing(candidate: Candidate, in_use: Question | None, *, ties: bool) -> str:
    if candidate.top:
        return "tie" if ties else "best"
    return "in use" if candidate.question == in_use else ""
