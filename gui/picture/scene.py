"""A scene: the visible nodes of a tree, each with its card, its label and its place."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from engine.arrays import Array
from engine.drawing.folding import MOST_NODES, Folding
from engine.drawing.graph import DrawnTree, drawn_tree
from engine.drawing.layout import Box, indented, lay_out
from engine.drawing.options import CardSize, Style
from engine.id3.tree import Tree
from engine.progress import report
from gui.picture.captions import Marks, captions
from gui.picture.cards import MARK_HEIGHT, NO_LABEL, Card, Label, card, label, mark_width
from gui.picture.theme import Hue

# Between a label and its card.
STUB = 6


@dataclass(frozen=True, eq=False)
class Scene:
    """An item is an index into these lists and arrays. Parents come before their children."""

    drawn: DrawnTree
    style: Style
    # Those of the graph.
    nodes: list[int]
    keys: Array
    parents: Array
    cards: list[Card]
    labels: list[Label]
    # Each card's left, top, width and height; and the same with its label and fold mark.
    boxes: Array
    outlines: Array
    # How far beyond the parent's corner, and short of its own, each edge makes its turn.
    turns: Array
    shares: Array
    # Nodes that are marked as differing from another tree.
    marked: frozenset[int] = frozenset()

    @property
    def tree(self) -> Tree:
        return self.drawn.tree

    @property
    def folded(self) -> set[int]:
        return self.drawn.folded

    @cached_property
    def item_of(self) -> dict[int, int]:
        return {key: item for item, key in enumerate(self.keys.tolist())}

    @cached_property
    def bounds(self) -> QRectF:
        return self.bounds_of(np.arange(len(self.nodes)))

    @property
    def folding(self) -> Folding:
        """One that shows just these nodes."""
        return Folding(int(self.keys[0]), frozenset(map(self.tree.key, self.folded)), budget=MOST_NODES)

    def is_whole_under(self, folding: Folding) -> bool:
        """Whether nothing is folded but what the user has asked to be."""
        deepest = math.inf if folding.levels is None else self.tree.depth[self.nodes[0]] + folding.levels
        return all(self.tree.key(node) in folding.folded or self.tree.depth[node] >= deepest for node in self.folded)

    def bounds_of(self, items: Array) -> QRectF:
        outlines = self.outlines[items]
        return QRectF(QPointF(*outlines[:, :2].min(0)), QPointF(*(outlines[:, :2] + outlines[:, 2:]).max(0)))

    def item_at(self, point: QPointF, slack: QPointF) -> int | None:
        """The nearest card, if the point is within `slack` of it."""
        offsets = abs(self.boxes[:, :2] + self.boxes[:, 2:] / 2 - (point.x(), point.y())) - self.boxes[:, 2:] / 2
        distances = (offsets / (slack.x(), slack.y())).max(1)
        return int(distances.argmin()) if distances.min() <= 1 else None

    def mark_rect(self, item: int, x: float, y: float) -> QRectF:
        """Where the fold mark of a card at this corner goes."""
        this = self.cards[item]
        width = mark_width(this.content.mark)
        if self.style.sideways:
            return QRectF(x + this.width + 4, y + (this.height - MARK_HEIGHT) / 2, width, MARK_HEIGHT)
        return QRectF(x + (this.width - width) / 2, y + this.height + 4, width, MARK_HEIGHT)

    @cached_property
    def sketch(self) -> tuple[Array, Array, list[Hue], Array]:
        """For drawing from afar in a few calls: each item's rectangle and edge, the hues, and which each item has."""
        rects, lines = np.empty((2, len(self.nodes)), object)
        rects[:] = [QRectF(*box) for box in self.boxes.tolist()]
        to_entry = self.boxes[:, 2:] * ((0, 0.5) if self.style.sideways else (0.5, 0))
        to_exit = self.boxes[:, 2:] * ((1, 0.5) if self.style.sideways else (0.5, 1))
        ends = np.hstack([(self.boxes[:, :2] + to_exit)[self.parents], self.boxes[:, :2] + to_entry])
        lines[:] = [QLineF(*end) for end in ends.tolist()]
        places: dict[Hue, int] = {}
        hue_of_item = np.array([places.setdefault(this.content.hue, len(places)) for this in self.cards])
        return rects, lines, list(places), hue_of_item

    def placed_as_in(self, other: "Scene") -> "Scene":
        """These cards where a scene of the same tree, further grown, has them."""
        items = [other.item_of[key] for key in self.keys.tolist()]
        boxes, theirs = self.boxes.copy(), other.boxes[items]
        boxes[:, :2] = theirs[:, :2] + (theirs[:, 2:] - boxes[:, 2:]) * ((0, 0.5) if self.style.sideways else (0.5, 0))
        return replace(self, boxes=boxes, outlines=other.outlines[items], turns=other.turns[items])


def build_scene(
    tree: Tree, folding: Folding, style: Style, marks: Marks = Marks(), spread: tuple[float, float] = (0, 0)
) -> Scene:
    """`spread` is more room between neighbours, and between levels."""
    drawn = drawn_tree(tree, folding)
    graph, nodes = drawn.graph, list(drawn.graph)
    sideways, is_full, cards, labels, boxes = style.sideways, style.cards == CardSize.FULL, [], [], {}
    for node, content in zip(nodes, captions(drawn, style, marks), strict=True):
        this = card(content, style.cards, counts=style.counts, bar=style.bar)
        tag, mark = label(content.way_in) if content.way_in and is_full else NO_LABEL, mark_width(content.mark)
        stub = STUB if is_full else 0
        if sideways:
            boxes[node] = Box(max(this.height, tag.height), this.width + (mark + 4 if mark else 0), tag.width + stub)
        else:
            boxes[node] = Box(
                max(this.width, tag.width, mark), this.height + (MARK_HEIGHT + 4 if mark else 0), tag.height + stub
            )
        cards.append(this)
        labels.append(tag)
    report()
    if style.cards == CardSize.LINE:
        places = indented(graph, boxes, gap=2 + spread[0], indent=20 + spread[1])
    else:
        gap, turn = ((10, 32) if sideways else (14, 26)) if is_full else ((3, 14) if sideways else (6, 11))
        places = lay_out(
            graph, boxes, gap + spread[0], turn + spread[1], most_turn=(3 if is_full else 1.6) * turn + spread[1]
        )

    across, along, turn_start, turn_end = _columns(map(places.__getitem__, nodes))
    breadth, length, lead = _columns(boxes.values())
    width, height = _columns((this.width, this.height) for this in cards)
    outlines = np.column_stack([across - breadth / 2, along - lead, breadth, lead + length])
    corners = [along, across - height / 2] if sideways else [across - width / 2, along]
    item_of = {node: item for item, node in enumerate(nodes)}
    parents = np.array([0, *(item_of[drawn.branch_to[node].split.node] for node in nodes[1:])])
    sources, is_empty = np.array([(each.source, each.is_empty) for _, each in drawn.nodes()]).T
    return Scene(
        drawn,
        style,
        nodes,
        np.where(is_empty, ~tree.keys[sources], tree.keys[sources]),
        parents,
        cards,
        labels,
        np.column_stack([*corners, width, height]),
        outlines[:, [1, 0, 3, 2]] if sideways else outlines,
        np.column_stack([turn_start - along[parents], along - turn_end]),
        np.where(is_empty, 0, tree.weights[sources] / tree.weights[drawn.root]),
    )


def _columns(rows: Iterable[tuple[float, ...]]) -> Array:
    """NumPy takes a few long tuples much more quickly than many short ones."""
    return np.array(list(zip(*rows, strict=True)), float)
