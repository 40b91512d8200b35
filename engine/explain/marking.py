"""Mark what a student has entered at one node, line by line, in the order that it is worked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.alike import codes_of
from engine.data.attribute import Kind
from engine.data.conventions import Conventions
from engine.data.schema import Schema
from engine.data.target import Quantity
from engine.data.typed import read_typed
from engine.errors import InputError
from engine.explain.answers import COUNTING, NOT_A_NUMBER, Slip, Suspect, read_answer, slip_in
from engine.explain.digits import plain_weight
from engine.explain.narration import candidate_name, ranked_by, score_text
from engine.explain.suspects import for_impurity, for_score, for_weighted
from engine.explain.terms import Group
from engine.explain.working import work_out
from engine.id3.candidates import Candidate, branches_of
from engine.id3.describing import stop_reason
from engine.id3.measures import ENTROPY, GAIN
from engine.id3.naming import label_of, question_text
from engine.id3.nodes import Status
from engine.id3.partition import branch_of
from engine.id3.questions import Cuts, OneValue, Question
from engine.id3.tree import Tree
from engine.wording import MISSING, listed, shortened


class Asked(Enum):
    NODE_IMPURITY = auto()
    # A threshold, or the value of a yes/no question.
    DETAIL = auto()
    COUNT = auto()
    IMPURITY = auto()
    WEIGHTED = auto()
    # On the way to a gain ratio.
    GAIN = auto()
    SPLIT_INFORMATION = auto()
    SCORE = auto()
    DECISION = auto()


class Blank(NamedTuple):
    """A place for an answer: the column that it is about, then the branch and the class."""

    part: Asked
    attribute: int = 0
    branch: int = 0
    code: int = 0


class Mark(NamedTuple):
    blank: Blank
    # None if it is right.
    slip: Slip | None
    what: str
    answer: str


@dataclass(frozen=True)
class Exercise:
    schema: Schema
    tree: Tree
    node: int
    rows: Array
    candidates: Sequence[Candidate]

    def candidate(self, attribute: int) -> Candidate:
        return next(each for each in self.candidates if each.question.attribute == attribute)

    def branch_names(self, index: int) -> dict[int, str]:
        """By number, in words that do not give the best threshold or value away."""
        question, attribute = self.candidate(index).question, self.tree.dataset.attributes[index]
        branches = branches_of(self.tree, self.rows, question)[0].tolist()
        if isinstance(question, Cuts | OneValue):
            names = (
                ["at or below", "above", MISSING] if isinstance(question, Cuts) else ["that value", "the rest", MISSING]
            )
            return {branch: names[branch] for branch in sorted({0, 1, *branches})}
        return {branch: label_of(attribute, question.condition(attribute, branch)) for branch in branches}

    def question(self, index: int, entries: Mapping[Blank, str]) -> Question:
        """With the student's own threshold or value, if they have given one. Raises InputError if it will not do."""
        best, attribute = self.candidate(index).question, self.tree.dataset.attributes[index]
        if not (text := entries.get(Blank(Asked.DETAIL, index), "").strip()):
            return best
        own: Question
        if isinstance(best, Cuts):
            typed = read_answer(text) if attribute.kind == Kind.NUMERIC and not re.search(r",\d{3}", text) else None
            own = replace(best, thresholds=(typed.value if typed else read_typed(text, attribute, self.schema),))
        else:
            own = OneValue(index, codes_of(attribute.labels, [text], Conventions())[0])
        branches = branch_of(self.tree.dataset.attributes, own, self.rows)
        if np.array_equal(branches, branch_of(self.tree.dataset.attributes, best, self.rows)):
            return best
        if not (branches == 0).any() or not branches.any():
            raise InputError("it must leave some rows on each side")
        return own

    def marks(self, entries: Mapping[Blank, str], decision: int | None) -> Iterator[Mark]:
        """Empty blanks are passed over. `decision` is the column to split on, or None for a leaf."""
        tree, impurity = self.tree, self.tree.measure.impurity
        node_suspects = for_impurity(tree.statistics[self.node], impurity)
        what = f"The node's {impurity.name}"
        yield from self._figure(entries, Blank(Asked.NODE_IMPURITY), what, tree.impurity[self.node], node_suspects)
        for index in sorted(
            {blank.attribute for blank, text in entries.items() if text.strip() and blank.part != Asked.NODE_IMPURITY}
        ):
            yield from self._column(entries, index, is_decided=index == decision)
        yield self._decision(decision)

    def _column(self, entries: Mapping[Blank, str], index: int, *, is_decided: bool) -> Iterator[Mark]:
        attribute, best, measure = self.tree.dataset.attributes[index], self.candidate(index), self.tree.measure
        name, detail, noun = (
            shortened(attribute.name, 40),
            Blank(Asked.DETAIL, index),
            "threshold" if attribute.numeric else "value",
        )
        detail_mark = Mark(detail, None, f"Your {noun} for {name}", question_text(attribute, best.question, 40))
        topic = f"Trying every {noun} of a column, and keeping the best"
        try:
            working = work_out(self.tree, self.rows, self.question(index, entries))
        except InputError as error:
            yield detail_mark._replace(slip=Slip(topic, str(error).removesuffix(".")))
            return
        for branch, group in zip(working.branches.tolist(), working.named, strict=False):
            where = f"{name}, {self.branch_names(index).get(branch, group.name)}"
            yield from self._counts(entries, index, branch, group, where)
            right, suspects = measure.impurity.of(group.statistics), for_impurity(group.statistics, measure.impurity)
            what = f"The {measure.impurity.name} of {where}"
            yield from self._figure(entries, Blank(Asked.IMPURITY, index, branch), what, right, suspects)
        what = f"The weighted {measure.impurity.name} of {name}"
        yield from self._figure(entries, Blank(Asked.WEIGHTED, index), what, working.after, for_weighted(working))
        if measure.is_ratio:
            plain = replace(working, measure=GAIN)
            yield from self._figure(
                entries, Blank(Asked.GAIN, index), f"The gain of {name}", plain.score, for_score(plain)
            )
            what, suspects = f"The split information of {name}", for_impurity(working.weights, ENTROPY)
            yield from self._figure(
                entries, Blank(Asked.SPLIT_INFORMATION, index), what, working.split_information, suspects
            )
        what = f"The {measure.score_name} of {name}"
        yield from self._figure(entries, Blank(Asked.SCORE, index), what, working.score, for_score(working))
        # Any threshold may be tried out, but the one to split on must be the best.
        if is_decided and entries.get(detail, "").strip():
            by_gain = measure.without_ratio
            shortfall = work_out(self.tree, self.rows, best.question).score_by(by_gain) - working.score_by(by_gain)
            is_best = shortfall <= self.tree.tolerance(self.node)
            yield detail_mark if is_best else detail_mark._replace(slip=Slip(topic, f"another {noun} does better"))

    def _counts(
        self, entries: Mapping[Blank, str], index: int, branch: int, group: Group, where: str
    ) -> Iterator[Mark]:
        for code, name in enumerate(self.tree.dataset.classes):
            blank, right = Blank(Asked.COUNT, index, branch, code), float(group.statistics[code])
            if text := entries.get(blank, "").strip():
                typed, slip = read_answer(text, may_have_thousands=right >= 1_000), None
                if typed is None:
                    slip = NOT_A_NUMBER
                elif abs(typed.value - right) > (0.0501 if right % 1 else 0):
                    slip = Slip(COUNTING, "a miscount; go through its rows again")
                yield Mark(blank, slip, f"The count of {shortened(name, 24)} in {where}", plain_weight(right))

    def _figure(
        self, entries: Mapping[Blank, str], blank: Blank, what: str, right: Any, suspects: Sequence[Suspect]
    ) -> Iterator[Mark]:
        if text := entries.get(blank, "").strip():
            size = float(self.tree.measure.impurity.scale(self.tree.statistics[self.node]))
            yield Mark(blank, slip_in(text, float(right), suspects, size), what, self.tree.show(float(right)))

    def _decision(self, decision: int | None) -> Mark:
        tree, node, measure = self.tree, self.node, ranked_by(self.tree)
        stopping, choosing = "When a node is a leaf", f"Choosing the split with the highest {measure}"
        slip = None
        if tree.status(node) != Status.OPEN:
            if decision is not None:
                slip = Slip(stopping, "look at the node's own rows again, and at when ID3 stops")
            return Mark(Blank(Asked.DECISION), slip, "Your decision", f"a leaf, because {stop_reason(tree, node)}")
        top = [candidate for candidate in self.candidates if candidate.top]
        names = listed([candidate_name(tree, each) for each in top], joiner="or")
        answer = f"{names}, with the highest {measure}, {score_text(tree, top[0].score)}"
        if decision is None:
            state = "values still differ" if isinstance(tree.target, Quantity) else "classes are still mixed"
            slip = Slip(stopping, f"it is not a leaf yet, since its {state}")
        elif not self.candidate(decision).top:
            is_lowest = self.candidate(decision).score <= self.candidates[-1].score + tree.tolerance(node)
            hint = f"you chose the lowest {measure}, and ID3 takes the highest"
            slip = Slip(
                choosing, hint if is_lowest and not tree.rules.charge else f"another column has a higher {measure}"
            )
        return Mark(Blank(Asked.DECISION), slip, "Your decision", answer)
