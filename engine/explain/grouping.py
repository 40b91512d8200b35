"""A question about categories as boxes of values, which the user can rearrange."""

import numpy as np

from engine.arrays import Array, runs_in
from engine.data.attribute import Attribute
from engine.id3.candidates import branches_of
from engine.id3.questions import EachValue, Groups, Question
from engine.id3.tree import Tree

# A list of category codes for each branch. Missing cells have the code after the last category.
Boxes = list[list[int]]


def boxes_of(tree: Tree, rows: Array, question: Question) -> Boxes:
    values = tree.dataset.attributes[question.attribute].values
    _, groups = branches_of(tree, rows, question)
    width = int(values.max()) + 1
    owners, codes = np.divmod(np.unique(groups.owners * width + values[groups.rows]), width)
    return [box.tolist() for box in np.split(codes, runs_in(owners)[0][1:])]


def moved(boxes: Boxes, code: int, to: int) -> Boxes:
    """With a value in another box, or in a new one after the last. A box that is left empty goes."""
    without = [[each for each in box if each != code] for box in [*boxes, []]]
    without[to] = sorted([*without[to], code])
    return [box for box in without if box]


def question_from(boxes: Boxes, index: int, attribute: Attribute) -> Question:
    missing = len(attribute.labels)
    if all(len(box) == 1 for box in boxes):
        return EachValue(index, chosen=True)
    ordered = sorted(boxes)
    groups = tuple(tuple(code for code in box if code != missing) for box in ordered if box != [missing])
    joins = next((place for place, box in enumerate(ordered) if missing in box and box != [missing]), None)
    return Groups(index, groups, missing_joins=joins, chosen=True)
