"""The rows over two columns, and the regions that the tree cuts that plane into."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.attribute import midpoint
from engine.data.dataset import Dataset
from engine.data.target import Quantity
from engine.drawing.scales import Scale, Spans, overlap
from engine.errors import InputError
from engine.id3.candidates import candidates_at
from engine.id3.nodes import Status
from engine.id3.partition import rows_at
from engine.id3.questions import Cuts
from engine.id3.tree import Tree
from engine.wording import listed, quoted

MOST_POINTS = 3_000
# Regions are cut no further once there are so many, or once they are too small to see.
_MOST_REGIONS, _LEAST_AREA = 1_500, 0.00005


class Region(NamedTuple):
    node: int
    # Its stretches across the plot, and up it.
    spans: tuple[Spans, Spans]
    # Whether its branches are drawn, or else it goes on to ask about another column.
    is_divided: bool
    asks_another: bool

    @property
    def area(self) -> float:
        return math.prod(sum(end - start for start, end in spans) for spans in self.spans)

    def holds(self, point: tuple[float, float]) -> bool:
        return all(
            any(start <= place <= end for start, end in spans) for place, spans in zip(point, self.spans, strict=True)
        )


class Boundary(NamedTuple):
    """One threshold of a region's question."""

    region: Region
    axis: int
    cut: int
    place: float


@dataclass(frozen=True, eq=False)
class Plane:
    """What does not change as the tree grows. Up the plot there may be the target itself."""

    dataset: Dataset
    scales: tuple[Scale, Scale]
    rows: Array
    points: Array

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(scale.attribute.name for scale in self.scales)

    @property
    def shows_target(self) -> bool:
        return self.scales[1].attribute is self.dataset.target.attribute


@dataclass(frozen=True, eq=False)
class Regions:
    tree: Tree
    plane: Plane
    # Parents come first, and their branches cover them.
    regions: list[Region]
    boundaries: list[Boundary]

    @property
    def other_columns(self) -> list[str]:
        asked = (self.tree.questions.attributes[each.node] for each in self.regions if each.asks_another)
        return [self.tree.dataset.attributes[index].name for index in dict.fromkeys(asked)]

    @property
    def note(self) -> str:
        """What is not plain from the picture."""
        sentences, rows = [], len(self.tree.dataset.rows)
        if others := self.other_columns:
            names = listed([*map(quoted, others)], 3)
            answer = "mean" if isinstance(self.tree.target, Quantity) else "majority"
            sentences.append(
                f"In hatched regions the tree goes on to ask about {names}; they show the {answer} before that."
            )
        if rows > len(self.plane.rows):
            sentences.append(f"The points are {len(self.plane.rows):,} of the {rows:,} rows.")
        return " ".join(sentences)

    def region_for(self, node: int) -> Region:
        """The node's own, or that of the nearest above it that has one."""
        path = set(self.tree.path(node))
        return [each for each in self.regions if each.node in path][-1]


def usual_columns(tree: Tree, *, discreet: bool = False) -> tuple[str, str]:
    """The first two that the tree asks about, then the best at the root. A lone column is set against the target.

    While a class is to find the best one, the `discreet` choice goes by the splits made and the table's order.
    """
    dataset, first = tree.dataset, slice(0, 200)
    asked = tree.questions.attributes[first][tree.statuses[first] <= Status.SPLIT].tolist()
    if discreet:
        asked = [*tree.questions.attributes[first][tree.is_split[first]].tolist(), *range(len(dataset.attributes))]
    elif len(set(asked)) < 2:
        asked += [candidate.question.attribute for candidate in candidates_at(tree, 0)] + [
            *range(len(dataset.attributes))
        ]
    names = [*(dataset.attributes[index].name for index in dict.fromkeys(asked)), dataset.target.name]
    if len(names) < 2:
        raise InputError("There is no column to draw regions over.")
    return names[0], names[1]


def plane_of(dataset: Dataset, across: str, up: str) -> Plane:
    if across == up:
        raise InputError(f"Regions need two different columns, and both are {quoted(up)}.")
    columns = {attribute.name: attribute for attribute in dataset.attributes}
    for name in (across, up) if up != dataset.target.name else (across,):
        if name not in columns:
            raise InputError(f"Regions cannot be drawn over {quoted(name)}: the tree does not use that column.")
    scales = Scale.of(columns[across], dataset.rows), Scale.of(columns.get(up, dataset.target.attribute), dataset.rows)
    random = np.random.default_rng(1)
    rows = random.choice(dataset.rows, min(MOST_POINTS, len(dataset.rows)), replace=False)
    return Plane(
        dataset, scales, rows, np.column_stack([scale.places_of(rows, random.random(len(rows))) for scale in scales])
    )


def plane_for(tree: Tree, columns: Sequence[str]) -> Plane:
    """Over two columns, over one and the target, or with none given over the usual two."""
    across, up = (*columns, tree.target.name)[:2] if columns else usual_columns(tree)
    return plane_of(tree.dataset, across, up)


def regions_of(tree: Tree, plane: Plane) -> Regions:
    axis_of_column = {tree.dataset.index_of.get(name): axis for axis, name in reversed([*enumerate(plane.names)])}
    regions, boundaries = [Region(0, ([(0.0, 1.0)], [(0.0, 1.0)]), False, False)], []
    for place, region in enumerate(regions):
        if not tree.is_split[region.node]:
            continue
        question = tree.question(region.node)
        axis = axis_of_column.get(question.attribute)
        if axis is None:
            regions[place] = region._replace(asks_another=True)
        elif len(regions) < _MOST_REGIONS and region.area > _LEAST_AREA:
            regions[place], scale = region._replace(is_divided=True), plane.scales[axis]
            for child in tree.children(region.node):
                own = overlap(
                    region.spans[axis], scale.spans_of(question.condition(scale.attribute, int(tree.branch[child])))
                )
                regions.append(Region(child, (region.spans[0], own) if axis else (own, region.spans[1]), False, False))
            for cut, threshold in enumerate(question.thresholds if isinstance(question, Cuts) else ()):
                boundaries.append(Boundary(region, axis, cut, float(scale.place(threshold))))
    return Regions(tree, plane, regions, boundaries)


def with_cut_moved(tree: Tree, node: int, cut: int, value: float) -> Cuts:
    """The node's question with one threshold halfway between the two values that are around `value`."""
    question = tree.question(node)
    assert isinstance(question, Cuts)
    values = tree.dataset.attributes[question.attribute].values[rows_at(tree, node)]
    values = values[~np.isnan(values)]
    low = values[values <= max(value, values.min())].max()
    low = low if low < values.max() else values[values < low].max(initial=-np.finfo(float).max)
    threshold = float(midpoint(np.array([low]), np.array([values[values > low].min()]))[0])
    thresholds = tuple(sorted({*question.thresholds[:cut], threshold, *question.thresholds[cut + 1 :]}))
    joins = question.missing_joins_with(len(thresholds))
    return replace(question, thresholds=thresholds, missing_joins=joins, chosen=True)
