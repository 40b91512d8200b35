"""Cutting numbers into bins that are then used as categories."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.arrays import Array
from engine.data.attribute import Attribute, Kind, midpoint, tidy
from engine.errors import InputError

MAX_BINS = 100


@dataclass(frozen=True)
class Binning:
    count: int
    equal_count: bool = False
    # Where the user has typed the edges.
    edges: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if not 2 <= self.count <= MAX_BINS:
            raise InputError(f"The number of bins must be from 2 to {MAX_BINS}, not {self.count}.")

    @staticmethod
    def at(edges: Iterable[float]) -> "Binning":
        ordered = tuple(sorted(set(edges)))
        return Binning(len(ordered) + 1, edges=ordered)

    def __str__(self) -> str:
        if self.edges:
            return f"{self.count} bins of your own"
        return f"{self.count} equal-{'count' if self.equal_count else 'width'} bins"


def binned(attribute: Attribute, binning: Binning, rows: Array, weights: Array | None = None) -> Attribute:
    """The attribute as bins, closed on the right. Only `rows`, with their `weights`, decide where the edges fall."""
    cuts = binning.edges or _cuts(attribute, binning, rows, weights)
    shown = [attribute.show(cut) for cut in cuts]
    labels: tuple[str, ...] = ("any value",)
    if shown:
        labels = (f"≤ {shown[0]}", *(f"({a}, {b}]" for a, b in pairwise(shown)), f"> {shown[-1]}")
    codes = bin_codes(attribute.values, cuts)
    return Attribute(attribute.name, Kind.CATEGORICAL, codes, labels, source=attribute, edges=cuts, ranked=len(labels))


def bin_codes(values: Array, edges: tuple[float, ...]) -> Array:
    codes = np.zeros(len(values), np.uint8)
    for edge in edges:
        codes += values > edge
    codes[np.isnan(values)] = len(edges) + 1
    return codes


def _cuts(attribute: Attribute, binning: Binning, rows: Array, weights: Array | None) -> tuple[float, ...]:
    values = attribute.values[rows]
    ordered = np.sort(values)
    ordered = ordered[: np.searchsorted(ordered, np.nan)]
    if not len(ordered) or ordered[0] == ordered[-1]:
        return ()
    weight_so_far = (
        np.arange(1, len(ordered) + 1) if weights is None else np.cumsum(weights[np.argsort(values)[: len(ordered)]])
    )
    edges = _edges(ordered, weight_so_far, binning)
    if attribute.kind == Kind.DATE:
        return tuple(edges.tolist())
    return tuple(map(_rounded, edges.tolist(), _room_around(edges, ordered).tolist()))


def _edges(ordered: Array, weight_so_far: Array, binning: Binning) -> Array:
    shares = np.arange(1, binning.count) / binning.count
    low, high = ordered[0], ordered[-1]
    if not binning.equal_count:
        edges = np.unique(tidy(low + (high - low) * shares, max(abs(low), abs(high))))
        return edges[(low <= edges) & (edges < high)]
    # Equal values cannot be parted, so each edge moves to the nearest gap between values.
    gaps = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    below, wanted = weight_so_far[gaps - 1], shares * weight_so_far[-1]
    after = np.searchsorted(below, wanted).clip(max=len(gaps) - 1)
    before = (after - 1).clip(min=0)
    nearest = np.unique(gaps[np.where(wanted - below[before] <= below[after] - wanted, before, after)])
    return midpoint(ordered[nearest - 1], ordered[nearest])


def _room_around(edges: Array, ordered: Array) -> Array:
    """How far each edge can move and still part the same values."""
    above = np.searchsorted(ordered, edges, "right")
    room = np.minimum(edges - ordered[above - 1], ordered[above] - edges)
    return np.minimum(room, np.diff(edges).min() / 4) if len(edges) > 1 else room


def _rounded(edge: float, room: float) -> float:
    """A long edge with fewer digits, but four at least, if there is room to move it."""
    if float(f"{edge:.5g}") != edge:
        for digits in range(max(4, len(f"{abs(edge):.0f}") + 1), 17):
            rounded = float(f"{edge:.{digits}g}")
            if abs(rounded - edge) < 0.999 * room:
                return rounded
    return edge
