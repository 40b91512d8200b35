"""Where rows end up in a tree, and what it says of them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, RowGroups, starts_of
from engine.data.attribute import Attribute
from engine.data.interpret import spellings_of
from engine.data.numbers import NUMBER_LIKE
from engine.data.schema import Schema
from engine.data.table import Column, Table, text_cells
from engine.data.target import Quantity
from engine.data.typed import read_typed
from engine.errors import InputError
from engine.id3.partition import descend_each
from engine.id3.tree import Tree
from engine.judge.examples import Examples, to_predict
from engine.wording import quoted


@dataclass(frozen=True, eq=False)
class Predictions:
    """For each example, in order."""

    # The node that answers: a leaf, or a split that has no branch for the row's value.
    nodes: Array
    # The first attribute asked on the way that was missing or never seen, or -1.
    missing: Array
    unseen: Array

    def flag(self, tree: Tree, index: int) -> str:
        names, node = [attribute.name for attribute in tree.dataset.attributes], self.nodes[index]
        flags = [f"{names[self.missing[index]]} is missing"] if self.missing[index] >= 0 else []
        if self.unseen[index] >= 0:
            flags.append(f"{names[self.unseen[index]]} has a value never seen in training")
        if tree.is_split[node]:
            answer = "mean" if isinstance(tree.target, Quantity) else "majority"
            flags.append(f"node {node} has no branch for this row, so its {answer} is used")
        return "; ".join(flags)


def asked_attributes(tree: Tree) -> list[int]:
    """The attributes that the tree asks about, from the root down."""
    return list(dict.fromkeys(tree.questions.attributes[tree.is_split].tolist()))


def end_nodes(tree: Tree, examples: Examples) -> Array:
    return end_nodes_of_each([tree], [examples])[0]


def end_nodes_of_each(trees: Sequence[Tree], examples: Sequence[Examples]) -> list[Array]:
    """For trees on the same columns, each with other rows of the same table."""
    ends = np.zeros(len(examples[0].table), np.int32)
    rows = RowGroups.joined([RowGroups.single(each.rows) for each in examples])
    for nodes, groups in descend_each(trees, examples[0].attributes, rows):
        ends[groups.rows] = np.repeat(nodes, groups.sizes)
    firsts = starts_of(np.array([len(tree) for tree in trees])).tolist()
    return [ends[each.rows] - first for each, first in zip(examples, firsts, strict=True)]


def predict(tree: Tree, examples: Examples) -> Predictions:
    ends = end_nodes(tree, examples)
    missing, unseen = np.full((2, len(ends)), -1, np.int32)
    for index in reversed(asked_attributes(tree)):
        attribute = examples.attributes[index]
        is_missing = attribute.missing[examples.rows]
        is_unseen = np.zeros(len(ends), bool)
        if not attribute.numeric and attribute.edges is None:
            known = np.zeros(len(attribute.labels) + 2, bool)
            known[tree.dataset.seen(index)] = True
            is_unseen = ~known[attribute.values[examples.rows]] & ~is_missing
        if is_missing.any() or is_unseen.any():
            asked = tree.is_split & (tree.questions.attributes == index)
            for level in tree.levels[1:]:
                asked[level] |= asked[tree.parent[level]]
            missing[is_missing & asked[ends]], unseen[is_unseen & asked[ends]] = index, index
    return Predictions(ends, missing, unseen)


def predict_form(tree: Tree, schema: Schema, cells: Mapping[str, str]) -> tuple[int, str]:
    """The node that answers for one row of text, and what was unusual on the way."""
    if len(tree) == 1:
        return 0, ""
    asked, conventions = asked_attributes(tree), schema.settings.conventions
    missing = spellings_of(("", *conventions.missing, *conventions.missing_in_numbers))
    for index in asked:
        attribute = tree.dataset.attributes[index]
        written, text = attribute.source or attribute, cells.get(attribute.name, "")
        is_word = written.lenient and not re.fullmatch(NUMBER_LIKE, text.strip())
        if written.numeric and not is_word and text.strip().lower() not in missing:
            _check_typed(text, written, schema)
    form = Table("The form", tuple(Column(name, text_cells([text])) for name, text in cells.items()))
    predictions = predict(tree, to_predict(form, tree.dataset, conventions, asked))
    return int(predictions.nodes[0]), predictions.flag(tree, 0)


def _check_typed(text: str, attribute: Attribute, schema: Schema) -> None:
    try:
        read_typed(text, attribute, schema)
    except InputError as error:
        raise InputError(f"{quoted(attribute.name)}: {error}") from None
