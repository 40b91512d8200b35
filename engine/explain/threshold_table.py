"""Every candidate threshold of a numeric column at one node, with its counts and its gain."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, RowGroups
from engine.data.target import MEAN, WEIGHT, Quantity, Target
from engine.explain.curve import Curve
from engine.explain.digits import plain_weight
from engine.id3.scores import TOLERANCE
from engine.id3.tree import Tree
from engine.wording import listed, shortened


class ThresholdTable(NamedTuple):
    # The gap of the curve that each row is about.
    gaps: list[int]
    heading: list[str]
    rows: list[list[str]]
    note: str


def threshold_table(tree: Tree, curve: Curve, most: int) -> ThresholdTable:
    """Of more than `most` thresholds, the best."""
    target, attribute = tree.target, tree.dataset.attributes[curve.attribute]
    gaps = np.sort(np.argsort(-curve.scores, kind="stable")[:most])
    sizes = np.diff(curve.below[gaps], prepend=0, append=curve.known)
    pieces = _addable(target, RowGroups(curve.rows[: curve.known], sizes))
    sides = [np.cumsum(pieces, axis=0)[:-1], np.cumsum(pieces[::-1], axis=0)[-2::-1]]
    missing = curve.rows[curve.known :]
    if len(missing) and curve.missing_joins is not None:
        sides[curve.missing_joins] += _addable(target, RowGroups.single(missing))
    present = np.flatnonzero(sides[0][0] + sides[1][0])

    def cell(sums: Array) -> str:
        if isinstance(target, Quantity):
            return f"{plain_weight(sums[0])}, {target.show(sums[1] / sums[0])}"
        return ", ".join(map(plain_weight, sums[present].tolist()))

    is_best = curve.scores >= curve.scores.max() - TOLERANCE * tree.measure.impurity.scale(
        target.statistics_of(curve.rows)
    )
    rows = [
        [
            attribute.show(curve.threshold(gap)),
            cell(below),
            cell(above),
            ("★ " if is_best[gap] else "") + tree.show(float(curve.scores[gap])),
        ]
        for gap, below, above in zip(gaps.tolist(), *sides, strict=True)
    ]
    names = (
        "rows and mean"
        if isinstance(target, Quantity)
        else listed([shortened(target.show(code), 24) for code in present], 8)
    )
    notes = [f"Each side gives its {names}." if isinstance(target, Quantity) else f"Each side counts {names}."]
    if len(missing):
        where = (
            "have a branch of their own" if curve.missing_joins is None else "are counted on the side that they join"
        )
        notes.append(f"Rows with no value ({len(missing):,}) {where}.")
    if len(gaps) < len(curve.scores):
        notes.append(f"These are the best {len(gaps):,} of {len(curve.scores):,} thresholds.")
    return ThresholdTable(gaps.tolist(), ["Threshold", "≤", ">", curve.measure.score_name], rows, " ".join(notes))


def _addable(target: Target, groups: RowGroups) -> Array:
    """Class counts, or a quantity's weight and total."""
    statistics = target.statistics(groups)
    if isinstance(target, Quantity):
        return np.column_stack([statistics[:, WEIGHT], statistics[:, WEIGHT] * statistics[:, MEAN]])
    return statistics
