"""The arithmetic of one split, as a textbook sets it out. Every result comes from its measure."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.data.target import Quantity, Target
from engine.explain.digits import Figure, plain_weight, value_of, weight_figure, with_enough_digits
from engine.explain.formula import Fraction, Line, Term, as_text
from engine.explain.terms import (
    MOST_VALUES,
    Group,
    divided,
    entropy_terms,
    figures_of,
    impurity_lines,
    mean_text,
    result_of,
    subtracted,
    sum_of,
    sum_to,
)
from engine.id3.candidates import branches_of
from engine.id3.measures import GINI, Measure
from engine.id3.naming import label_of, question_text
from engine.id3.questions import OneValue, Question
from engine.id3.scores import entropy
from engine.id3.tree import Tree
from engine.wording import capitalised, counted

MOST_BRANCHES = 40


@dataclass(frozen=True, eq=False)
class Working:
    question: Question
    title: str
    measure: Measure
    target: Target
    node: Group
    # For each branch: its number, its statistics and its rows.
    branches: Array
    statistics: Array
    sizes: Array
    # Only the first MOST_BRANCHES are named and worked one by one.
    named: list[Group]
    decimals: int

    def show(self, value: float) -> str:
        return self.measure.show(value, self.decimals)

    @cached_property
    def weights(self) -> Array:
        return self.target.weight(self.statistics)

    @cached_property
    def before(self) -> float:
        return float(self.measure.impurity.of(self.node.statistics))

    @cached_property
    def impurities(self) -> Array:
        return self.measure.impurity.of(self.statistics)

    @cached_property
    def after(self) -> float:
        """The weighted average impurity of the branches."""
        return float(self.impurities @ self.weights / self.weights.sum())

    @cached_property
    def score(self) -> float:
        return self.score_by(self.measure)

    @property
    def split_information(self) -> float:
        return float(entropy(self.weights))

    def score_by(self, measure: Measure) -> float:
        return float(
            measure.scores(self.target, self.node.statistics[np.newaxis], self.statistics, np.zeros(1, np.intp))[0]
        )

    @cached_property
    def lines(self) -> list[Line]:
        name, show, plain = self.measure.impurity.name, self.show, self.measure.without_ratio
        lines = self._impurity_lines(self.node, f"The {name} of the node", None)
        for index, group in enumerate(self.named):
            lines += self._impurity_lines(group, "" if index else f"The {name} of each branch", index)
        heading = f"Their average, weighted by {'weight' if self.target.weights else 'rows'}"
        lines.append(Line(self._weighted_terms(), f"{heading}: the lowest wins" if self.measure is GINI else heading))
        gain = self.score_by(plain)
        difference = subtracted(figures_of([self.before, self.after], show), result_of(gain, show))
        rounded_after = self._rounded(float(self.weights @ [*map(self._rounded, self.impurities)] / self.weights.sum()))
        in_a_book = self._rounded(self.before) - rounded_after
        terms = [(capitalised(plain.score_name),), *difference]
        lines.append(Line(terms, f"The {plain.score_name}", remark=self._remark(in_a_book, gain)))
        if self.measure.is_ratio:
            information = self.split_information
            lines.append(
                Line([("Split information",), *entropy_terms(self.weights, show)], "The entropy of the branch sizes")
            )
            if information:
                top, bottom = figures_of([gain, information], show)
                ratio = [("Gain ratio",), *divided(top, bottom, result_of(self.score, show))]
                remark = self._remark(in_a_book / self._rounded(information), self.score)
                lines.append(Line(ratio, "The gain ratio", remark=remark))
        return lines

    def _rounded(self, value: float) -> float:
        return value_of(self.show(value))

    def _remark(self, in_a_book: float, exact: float) -> str:
        shown = self.show(max(round(in_a_book, 11), 0))
        is_the_same = shown == self.show(exact) or "e" in shown + self.show(exact)
        return "" if is_the_same else f"A book that rounds at each step gets {shown}."

    def table(self) -> list[list[str]]:
        """A row for each branch, between a heading and the totals."""
        is_quantity, present = isinstance(self.target, Quantity), np.flatnonzero(self.node.statistics)

        def cells(group: Group, rows: int) -> list[str]:
            weight = [plain_weight(float(self.target.weight(group.statistics)))] if self.target.weights else []
            if is_quantity:
                own = [mean_text(group, self.show), self.show(float(self.measure.impurity.of(group.statistics)))]
            else:
                own = [plain_weight(count) for count in group.statistics[present].tolist()]
            return [group.name, *own, *weight, str(rows)]

        own = ["mean", self.measure.impurity.name] if is_quantity else [self.target.show(index) for index in present]
        heading = ["", *own, *(["weight"] if self.target.weights else []), "rows"]
        rows = [cells(group, size) for group, size in zip(self.named, self.sizes.tolist(), strict=False)]
        if unnamed := len(self.branches) - len(self.named):
            name, rest = counted(unnamed, "other branch", "other branches"), slice(len(self.named), None)
            rows.append(cells(Group(name, self.statistics[rest].sum(0)), self.sizes[rest].sum()))
            if is_quantity:
                rows[-1][1:3] = "", ""
        return [heading, *rows, cells(self.node._replace(name="all"), self.sizes.sum())]

    def text(self) -> str:
        table = self.table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        rows = ["  ".join(map(str.rjust, row, widths)) for row in table]
        lines: list[str] = []
        for line in self.lines:
            lines += filter(None, [line.heading and f"\n{line.heading}", as_text(line), line.remark])
        return "\n".join([f"Splitting on {self.title}", "", *rows, *lines]) + "\n"

    def _impurity_lines(self, group: Group, heading: str, branch: int | None) -> list[Line]:
        first, *rest = impurity_lines(group, self.measure.impurity, self.show)
        return [Line(first, heading, branch), *(Line(terms, "", branch) for terms in rest)]

    def _weighted_terms(self) -> list[Term]:
        shown, total, result = len(self.named), float(self.weights.sum()), result_of(self.after, self.show)
        parts = (self.impurities * self.weights / total).tolist()
        rest = [sum(parts[shown:])] if shown < len(parts) else []
        values = with_enough_digits(figures_of([*parts[:shown], *rest], self.show), np.sum, result)
        values = [Figure(part, text).as_result for part, text in zip([*parts[:shown], *rest], values, strict=True)]

        def work_out(printed: Array) -> list[float]:
            """Each product must give its own value, and together they must give the result."""
            products = [*(printed[1 : shown + 1] * printed[shown + 1 :] / printed[0]), *rest]
            return [*products, sum(products)]

        weights = map(weight_figure, [total, *self.weights[:shown].tolist()])
        whole, *texts = with_enough_digits(
            [*weights, *figures_of(self.impurities[:shown], self.show)], work_out, *values, result
        )
        pairs = zip(texts[:shown], texts[shown:], strict=True)
        products: list[Term] = [(Fraction(weight, whole), f" × {impurity}") for weight, impurity in pairs]
        if rest:
            products.append((f"{len(parts) - shown} more terms",))
        return [("Weighted",), *sum_of("= ", "+ ", products), *sum_to(values, result)]


def work_out(tree: Tree, rows: Array, question: Question) -> Working:
    target, attribute = tree.target, tree.dataset.attributes[question.attribute]
    branches, groups = branches_of(tree, rows, question)
    statistics, named = target.statistics(groups), []
    for place, branch in enumerate(branches[:MOST_BRANCHES].tolist()):
        own_rows = groups.rows[groups.starts[place] :][: groups.sizes[place]]
        name = label_of(attribute, question.condition(attribute, branch))
        named.append(_group(name, statistics[place], target, own_rows))
    node = _group("node", target.statistics_of(rows), target, rows)
    title = question_text(attribute, question)
    return Working(
        question, title, tree.measure, target, node, branches, statistics, groups.sizes, named, tree.dataset.decimals
    )


def each_value_alone(tree: Tree, rows: Array, question: OneValue) -> list[Working]:
    """The same yes/no question about each value that the rows have; none, if there are very many."""
    attribute = tree.dataset.attributes[question.attribute]
    codes = [code for code in np.unique(attribute.values[rows]).tolist() if code < len(attribute.labels)]
    return [work_out(tree, rows, replace(question, code=code)) for code in codes] if len(codes) <= MOST_BRANCHES else []


def _group(name: str, statistics: Array, target: Target, rows: Array) -> Group:
    values = []
    if isinstance(target, Quantity) and len(rows) <= MOST_VALUES:
        weights = target.weights.values[rows] if target.weights else np.ones(len(rows))
        values = list(zip(target.values[rows].tolist(), weights.tolist(), strict=True))
    return Group(name, statistics, values, is_weighted=target.weights is not None)
