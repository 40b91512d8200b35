"""What a search has found, and the questions that it amounts to."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, starts_of
from engine.data.attribute import midpoint
from engine.data.dataset import Dataset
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
        shapes, sides = (
            np.where(usable, _SHAPES[self.rules.categories], Shape.NO_QUESTION),
            np.full((2, len(nodes)), np.nan),
        )
        order = np.flatnonzero(usable)[np.argsort(attributes[usable].astype(np.uint16), kind="stable")]
        counts = np.bincount(attributes[usable], minlength=len(self.scores))
        starts = starts_of(counts)
        for pack in self.dataset.packs:
            for column in np.flatnonzero(counts[pack.attributes]) if pack.numeric else ():
                index = pack.attributes[column]
                asking, values = order[starts[index] :][: counts[index]], self.dataset.attributes[index].values
                shapes[asking] = Shape.CUTS
                for side, ranks in zip(sides, (low, high), strict=True):
                    side[asking] = values.take(pack.examples[column].take(ranks[asking]))
        missing_sides = np.where(usable, self.splits.missing_side[attributes, nodes], OWN_BRANCH)
        values = np.where(shapes == Shape.CUTS, midpoint(*sides), low)
        questions = QuestionList.simple(shapes, attributes, values, missing_sides)
        grouped = np.flatnonzero(shapes == Shape.GROUPS)
        if not len(grouped):
            return questions
        return questions.replacing(grouped, self._groups(attributes[grouped], nodes[grouped], missing_sides[grouped]))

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
