"""Mark a student's answers at one node, and name the slip behind a wrong one."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.target import WEIGHT, Quantity
from engine.explain.narration import candidate_name, score_text
from engine.explain.working import Working
from engine.id3.candidates import Candidate
from engine.id3.describing import stop_reason
from engine.id3.measures import ENTROPY, SPREAD, Impurity, Measure
from engine.id3.nodes import Status
from engine.id3.scores import variance
from engine.id3.tree import Tree
from engine.wording import listed

_TYPED = re.compile(r"([-+]?\d*)(?:[.,](\d*))?(?:[eE]([-+]?\d{1,2}))?")
_POWERS = {"million": "e6", "billion": "e9", "trillion": "e12"}
_WITH_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
# Rounding each step to three decimals can move the result this far.
_CARRIED_ROUNDING = 0.0021


class Mark(NamedTuple):
    right: bool
    comment: str


@dataclass(frozen=True)
class Practice:
    """How far a student has got. The tree holds their splits, and this their leaves."""

    found_leaves: frozenset[int] = frozenset()

    def with_leaf(self, key: int) -> "Practice":
        return Practice(self.found_leaves | {key})

    def undecided(self, tree: Tree) -> Array:
        """The nodes still to be worked out. A leaf looks open until the student has found it."""
        found = np.isin(tree.keys, np.array(list(self.found_leaves), np.uint64))
        return np.flatnonzero(~tree.is_split & (tree.statuses < Status.BY_USER) & ~found)


def mark_choice(tree: Tree, node: int, candidates: Sequence[Candidate], attribute: int | None) -> Mark:
    """`attribute` is the column that the student would split on, or None for a leaf."""
    measure = tree.measure.score_name
    if tree.status(node) != Status.OPEN:
        reason = f"this node is a leaf, because {stop_reason(tree, node)}."
        return Mark(attribute is None, f"{'Right:' if attribute is None else 'No split is needed:'} {reason}")
    top = [candidate for candidate in candidates if candidate.top]
    names, best = listed([candidate_name(tree, c) for c in top]), score_text(tree, top[0].score)
    answer = f"{names} {'tie for' if top[1:] else 'has'} the highest {measure}, {best}."
    chosen = next((c for c in candidates if c.question.attribute == attribute), None)
    if chosen is None:
        state = "values still differ" if isinstance(tree.target, Quantity) else "classes are still mixed"
        return Mark(False, f"Not a leaf yet: its {state}, and {answer}")
    if chosen.top:
        return Mark(True, f"Right: {answer}")
    if tree.rules.charge:
        return Mark(False, f"Once each column is charged for the splits that it offers, {answer}")
    if chosen.score <= candidates[-1].score + tree.tolerance(node):
        return Mark(
            False, f"You chose the lowest {measure}, {tree.measure.show(chosen.score)}. ID3 takes the highest: {answer}"
        )
    return Mark(False, f"{candidate_name(tree, chosen)} scores {tree.measure.show(chosen.score)}, but {answer}")


def mark_impurity(typed: str, tree: Tree, node: int) -> Mark:
    impurity, right = tree.measure.impurity, float(tree.impurity[node])
    slips = [*_logarithm_slips(right, impurity), (-right, "the minus sign before the sum is missing")]
    if impurity.for_quantity:
        slips = _spread_slips(tree.statistics[node], impurity)
    return _mark(typed, impurity.name, right, slips, tree.measure, right)


def _spread_slips(statistics: Array, impurity: Impurity) -> list[tuple[float, str]]:
    rows, spread = float(statistics[WEIGHT]), float(variance(statistics))
    power = 0.5 if impurity is SPREAD else 1
    slips = [((spread * rows) ** power, "the sum of the squares must be divided by the number of rows")]
    if rows > 1:
        slips.append(((spread * rows / (rows - 1)) ** power, "you divided by n − 1, and a tree divides by n"))
    if impurity is SPREAD:
        return [*slips, (spread, "that is the variance; take its square root")]
    return [*slips, (spread**0.5, "that is the standard deviation; the variance is its square")]


def mark_score(typed: str, working: Working) -> Mark:
    measure, name = working.measure, working.measure.impurity.name
    plain_average = float(working.impurities.mean())
    unweighted = "you took a plain average of the branches; each must be weighted by its share of the rows"
    slips = [
        (working.after, f"that is the weighted {name} of the branches; subtract it from the node's {name}"),
        (working.before - plain_average, unweighted),
        *_logarithm_slips(working.score, measure.impurity),
        (plain_average, f"{unweighted}, and the result subtracted from the node's {name}"),
        (-working.score, "the subtraction is the wrong way round"),
    ]
    if measure.is_ratio:
        slips.append((working.score_by(measure.without_ratio), "that is the gain; divide it by the split information"))
    return _mark(typed, measure.score_name, working.score, slips, measure, working.before)


def _logarithm_slips(right: float, impurity: Impurity) -> list[tuple[float, str]]:
    if impurity is not ENTROPY:
        return []
    return [
        (right * math.log(2), "you used the natural log (ln) for log₂; divide by ln 2"),
        (right * math.log10(2), "you used log₁₀ for log₂; divide by log₁₀ 2"),
    ]


def _mark(
    typed: str, what: str, right: float, slips: Sequence[tuple[float, str]], measure: Measure, before: float
) -> Mark:
    """`before` is the node's impurity: a quantity's figures may be of any size, and are judged against it."""
    text, shown = typed.replace("−", "-").removesuffix("bits").strip(), measure.show(right)
    if before >= 1_000 and _WITH_THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    number, _, word = text.partition(" ")
    found = _TYPED.fullmatch(f"{number}{_POWERS.get(word.lower(), word)}")
    if not found or not (found[2] or found[1].strip("-+")):
        return Mark(False, f"The {what} should be a number; it is {shown}.")
    value, decimals = float(found[0].replace(",", ".")), len(found[2] or "") - int(found[3] or 0)
    scale = 10.0 ** math.floor(math.log10(before)) if measure.impurity.for_quantity and before else 1.0
    # Allow for cutting off as well as for rounding, but hold 0.9 to the standard of 0.90.
    allowed = max(0.999 * min(10.0**-decimals, 0.01 * scale), _CARRIED_ROUNDING * scale)
    error = abs(value - right)
    explained = [(abs(value - wrong), slip) for wrong, slip in slips if abs(value - wrong) <= allowed]
    # A small gain and its slip can both be near: then only correct rounding is right.
    if error <= allowed and (error <= 0.5 * 10.0**-decimals or all(error <= off + 1e-9 for off, _ in explained)):
        return Mark(True, f"The {what} is right: {shown}.")
    if explained:
        return Mark(False, f"The {what} is {shown}, not {typed}: {min(explained, key=lambda pair: pair[0])[1]}.")
    hint = " Give at least two decimals." if decimals < 2 and round(right, decimals) == value else ""
    return Mark(False, f"The {what} is {shown}, not {typed}.{hint}")
