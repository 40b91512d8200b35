"""Mark a student's answers at one node, and name the slip behind a wrong one."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.explain.narration import amount, candidate_name
from engine.explain.working import Working
from engine.id3.candidates import Candidate
from engine.id3.naming import stop_reason
from engine.id3.scores import TOLERANCE, Criterion, gain, impurity
from engine.id3.tree import Status, Tree
from engine.wording import figure, listed

_TYPED = re.compile(r"([-+]?\d*)(?:[.,](\d*))?")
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
        return np.flatnonzero(~tree.is_split & (tree.nodes["status"] < Status.BY_USER) & ~found)


def mark_choice(tree: Tree, node: int, candidates: Sequence[Candidate], attribute: int | None) -> Mark:
    """`attribute` is the column that the student would split on, or None for a leaf."""
    measure = tree.rules.criterion.score_name
    if tree.status(node) != Status.OPEN:
        reason = f"this node is a leaf, because {stop_reason(tree, node)}."
        return Mark(attribute is None, f"{'Right:' if attribute is None else 'No split is needed:'} {reason}")
    top = [candidate for candidate in candidates if candidate.top]
    names, best = listed([candidate_name(tree, c) for c in top]), amount(tree, top[0].score)
    answer = f"{names} {'tie for' if top[1:] else 'has'} the highest {measure}, {best}."
    chosen = next((c for c in candidates if c.question.attribute == attribute), None)
    if chosen is None:
        return Mark(False, f"Not a leaf yet: its classes are still mixed, and {answer}")
    if chosen.top:
        return Mark(True, f"Right: {answer}")
    if chosen.score <= candidates[-1].score + TOLERANCE:
        return Mark(False, f"You chose the lowest {measure}, {figure(chosen.score)}. ID3 takes the highest: {answer}")
    return Mark(False, f"{candidate_name(tree, chosen)} scores {figure(chosen.score)}, but {answer}")


def mark_impurity(typed: str, counts: Array, criterion: Criterion) -> Mark:
    right = float(impurity(counts, criterion))
    slips = [*_logarithm_slips(right, criterion), (-right, "the minus sign before the sum is missing")]
    return _mark(typed, criterion.impurity_name, right, slips)


def mark_score(typed: str, working: Working) -> Mark:
    criterion, name = working.criterion, working.criterion.impurity_name
    plain_average = float(working.impurities.mean())
    unweighted = "you took a plain average of the branches; each must be weighted by its share of the rows"
    slips = [
        (working.after, f"that is the weighted {name} of the branches; subtract it from the node's {name}"),
        (working.before - plain_average, unweighted),
        *_logarithm_slips(working.score, criterion),
        (plain_average, f"{unweighted}, and the result subtracted from the node's {name}"),
        (-working.score, "the subtraction is the wrong way round"),
    ]
    if criterion == Criterion.GAIN_RATIO:
        slips.append((gain(working.counts), "that is the gain; divide it by the split information"))
    return _mark(typed, criterion.score_name, working.score, slips)


def _logarithm_slips(right: float, criterion: Criterion) -> list[tuple[float, str]]:
    if not criterion.uses_entropy:
        return []
    return [
        (right * math.log(2), "you used the natural log (ln) for log₂; divide by ln 2"),
        (right * math.log10(2), "you used log₁₀ for log₂; divide by log₁₀ 2"),
    ]


def _mark(typed: str, what: str, right: float, slips: Sequence[tuple[float, str]]) -> Mark:
    found = _TYPED.fullmatch(typed.replace("−", "-").removesuffix("bits").strip())
    if not found or not any(map(str.isdigit, typed)):
        return Mark(False, f"The {what} should be a number; it is {figure(right)}.")
    value, decimals = float(found[0].replace(",", ".")), len(found[2] or "")
    # Allow for cutting off as well as for rounding, but hold 0.9 to the standard of 0.90.
    allowed = max(0.999 * 10.0 ** -max(decimals, 2), _CARRIED_ROUNDING)
    error = abs(value - right)
    explained = [(abs(value - wrong), slip) for wrong, slip in slips if abs(value - wrong) <= allowed]
    # A small gain and its slip can both be near: then only correct rounding is right.
    if error <= allowed and (error <= 0.5 * 10.0**-decimals or all(error <= off + 1e-9 for off, _ in explained)):
        return Mark(True, f"The {what} is right: {figure(right)}.")
    if explained:
        return Mark(False, f"The {what} is {figure(right)}, not {typed}: {min(explained, key=lambda e: e[0])[1]}.")
    hint = " Give at least two decimals." if decimals < 2 and round(right, decimals) == value else ""
    return Mark(False, f"The {what} is {figure(right)}, not {typed}.{hint}")
