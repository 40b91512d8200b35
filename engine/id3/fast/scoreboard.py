"""What a search has found, and the questions that it amounts to."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, RowGroups
from engine.data.attribute import midpoint, values_in
from engine.data.dataset import Dataset
from engine.data.packing import Pack
from engine.id3.fast.batch import OWN_BRANCH, BestSplits
from engine.id3.question_list import QuestionList, Shape
from engine.id3.rules import Categories, Rules
from engine.id3.scores import TOLERANCE


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """The best split of each attribute (axis 0) at each node (axis 1)."""

    dataset: Dataset
    rules: Rules
    splits: BestSplits
    # Minus infinity where the attribute does not separate the rows. They are in units of their node's scale.
    scores: Array
    scales: Array
    # Taken off the scores before they are compared.
    charges: Array

    def is_top(self) -> Array:
        net = self.scores - self.charges if self.rules.charge else self.scores
        return net >= net.max(0) - TOLERANCE

    def winners(self) -> tuple[QuestionList, Array]:
        """The question that wins at each node, the first of those that tie, and its score."""
        attributes, nodes = self.is_top().argmax(0), np.arange(len(self.scales))
        scores = self.scores[attributes, nodes]
        np.multiply(scores, self.scales, out=scores, where=scores > -np.inf)
        return self.questions(attributes, nodes), scores

    def questions(self, attributes: Array, nodes: Array) -> QuestionList:
        """The question that each attribute asks at each node."""
        low, high = self.splits.low[attributes, nodes], self.splits.high[attributes, nodes]
        usable = self.scores[attributes, nodes] > -np.inf
        shapes = np.where(usable, _SHAPES[self.rules.categories].value, Shape.NO_QUESTION.value)
        values = low.astype(float)
        for pack in self.dataset.packs:
            if pack.numeric and len(asking := np.flatnonzero(usable & pack.holds(attributes))):
                shapes[asking] = Shape.CUTS
                values[asking] = midpoint(*self._numbers(pack, attributes[asking], np.array([low, high])[:, asking]))
        missing_sides = np.where(usable, self.splits.missing_side[attributes, nodes], OWN_BRANCH)
        questions = QuestionList.simple(shapes, attributes, values, missing_sides)
        grouped = np.flatnonzero(shapes == Shape.GROUPS.value)
        if not len(grouped):
            return questions
        return questions.replacing(grouped, self._groups(attributes[grouped], nodes[grouped], missing_sides[grouped]))

    def _numbers(self, pack: Pack, attributes: Array, ranks: Array) -> Array:
        """The two numbers (axis 0) that have these ranks in each of these attributes."""
        order = np.argsort(attributes.astype(np.uint16), kind="stable")
        rows = pack.examples[pack.attributes.searchsorted(attributes), ranks].T[order]
        found = values_in(self.dataset.attributes, attributes[order], RowGroups(rows.ravel(), np.full(len(rows), 2)))
        numbers = np.empty(rows.shape)
        numbers[order] = np.concatenate([values for _, values in found]).reshape(rows.shape)
        return numbers.T

    def _groups(self, attributes: Array, nodes: Array, missing_sides: Array) -> QuestionList:
        question_at = np.full(self.scores.shape, len(nodes))
        question_at[attributes, nodes] = np.arange(len(nodes))
        columns, their_nodes, codes, sides = np.hstack(self.splits.members)
        owners = question_at[columns, their_nodes]
        wanted = np.flatnonzero(owners < len(nodes))
        wanted = wanted[np.argsort(owners[wanted], kind="stable")]
        return QuestionList.grouped(
            attributes, np.bincount(owners[wanted]), codes[wanted], sides[wanted], missing_sides
        )


_SHAPES = {
    Categories.EACH_VALUE: Shape.EACH_VALUE,
    Categories.YES_NO: Shape.ONE_VALUE,
    Categories.TWO_GROUPS: Shape.GROUPS,
}
