"""A whole file, with what the trees say of each of its rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array
from engine.data.conventions import Conventions
from engine.data.subgroup import in_subgroup
from engine.data.table import Column, Table, unique_names
from engine.data.target import Quantity, cutoff_of, with_interest
from engine.errors import MAX_CELLS, check_limit
from engine.id3.scores import deviation, shares
from engine.id3.tree import Tree
from engine.judge.examples import to_predict
from engine.judge.predict import Predictions, asked_attributes, predict
from engine.wording import counted, cutoff_text, quoted


class Scored(NamedTuple):
    added: list[Column]
    # What the user should be told of them.
    sentences: list[str]


def score_table(trees: Sequence[Tree], conventions: Conventions, table: Table) -> Scored:
    """Each tree's answer, certainty, node and flags; and after those of all the trees, the share of every class."""
    answers: list[Column] = []
    class_shares: list[Column] = []
    sentences = [f"Predicted {counted(len(table), 'row')}."]
    check_limit(len(table) * sum(len(tree.dataset.classes) for tree in trees), MAX_CELLS, "class shares to write")
    for tree in trees:
        predictions = predict(tree, to_predict(table, tree.dataset, conventions, asked_attributes(tree)))
        nodes = predictions.nodes
        prefix = f"{tree.target.name} " if len(trees) > 1 else ""
        flags = _flags(tree, predictions, in_subgroup(table, tree.dataset.filters, conventions))
        if isinstance(tree.target, Quantity):
            answer = pa.array(tree.prediction[nodes])
            certainty = _column(f"{prefix}deviation", deviation(tree.statistics)[nodes])
        else:
            answer = pa.array(tree.dataset.classes).take(tree.prediction[nodes])
            rates = shares(tree.statistics)
            certainty = _column(f"{prefix}class share", np.round(rates[nodes, tree.prediction[nodes]], 4))
            for code, name in enumerate(tree.dataset.classes):
                class_shares.append(_column(f"{prefix}share of {name}", np.round(rates[:, code], 10)[nodes]))
        answers += [
            _column(f"predicted {tree.target.name}", answer),
            certainty,
            _column(f"{prefix}node", nodes.astype(float)),
            _column(f"{prefix}flags", flags),
        ]
        sentences += _summary(tree, nodes, int(np.count_nonzero(pc.binary_length(flags))), f"{prefix}flags")
    added = [*answers, *class_shares]
    names = unique_names([*table.names, *(column.name for column in added)])[len(table.columns) :]
    return Scored([replace(column, name=name) for column, name in zip(added, names, strict=True)], sentences)


def _column(name: str, cells: Array | pa.Array) -> Column:
    return Column(name, pa.chunked_array([cells]))


def _flags(tree: Tree, predictions: Predictions, is_in_subgroup: Array) -> pa.Array:
    # Rows with the same flags share one text.
    width = len(tree.dataset.attributes) + 1
    stopped_at = np.where(tree.is_split[predictions.nodes], predictions.nodes + 1, 0).astype(np.int64)
    cases = (stopped_at * width + predictions.missing + 1) * width + predictions.unseen + 1
    _, firsts, case_of_row = np.unique(2 * cases + is_in_subgroup, return_index=True, return_inverse=True)

    def text(row: int) -> str:
        outside = "" if is_in_subgroup[row] else "outside the subgroup that the tree was grown on"
        return "; ".join(filter(None, (outside, predictions.flag(tree, row))))

    return pa.array(map(text, firsts.tolist()), pa.string()).take(case_of_row)


def _summary(tree: Tree, nodes: Array, unusual: int, flags_name: str) -> list[str]:
    sentences = []
    if target := with_interest(tree.target):
        count = int(np.count_nonzero(tree.prediction[nodes] == target.positive))
        found = f"{counted(count, 'row is', 'rows are')} flagged as {quoted(target.positive_name)}"
        cutoff = cutoff_of(target)
        how = "by majority; a cut-off can flag more" if cutoff is None else f"at a cut-off of {cutoff_text(cutoff)}"
        sentences.append(f"{found}, {how}.")
    if unusual:
        why = "a missing or unseen value" + (", or as outside the subgroup" if tree.dataset.filters else "")
        sentences.append(f"{counted(unusual, 'row is', 'rows are')} flagged for {why}: see {quoted(flags_name)}.")
    return sentences
