"""Painting the Overview: the whole tree, each node as wide as its rows."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from engine.data.target import with_interest
from engine.drawing.icicle import Icicle, icicle_of
from engine.id3.describing import prediction_text, size_text
from engine.id3.naming import asked_at, label_of, way_in
from engine.id3.tree import Tree
from engine.wording import rate_percent, whole_percent
from gui.picture.captions import hues_of
from gui.picture.fonts import SMALL, SMALL_STRONG
from gui.picture.legend import legend_of
from gui.picture.painter import paint_class_bar, smooth, write
from gui.picture.plots import Plot
from gui.picture.theme import Theme

_LEAST_WITH_WORDS, _LINE = 46, 13


def box_of(icicle: Icicle, item: int, area: QRectF) -> QRectF:
    left, top, width, height = icicle.box(item)
    return QRectF(
        area.x() + left * area.width(), area.y() + top * area.height(), width * area.width(), height * area.height()
    )


def paint_overview(painter: QPainter, theme: Theme, icicle: Icicle, names: Mapping[int, str], area: QRectF) -> None:
    """`names` are the user's own, by node."""
    tree, nodes = icicle.tree, icicle.nodes
    lefts, widths = area.x() + icicle.lefts * area.width(), icicle.widths * area.width()
    tops, heights = (
        (area.y() + icicle.tops * area.height())[tree.depth[nodes]],
        (np.diff(icicle.tops) * area.height())[tree.depth[nodes]],
    )
    # A gap parts neighbours, where they can spare one.
    boxes = np.column_stack(
        [lefts, tops, np.where(widths > 4, widths - 1, widths), np.where(heights > 5, heights - 1.5, heights)]
    )
    by_colour, (hues, strengths) = defaultdict(list), hues_of(tree, nodes)
    for box, hue, strength in zip(boxes.tolist(), hues, strengths, strict=True):
        by_colour[hue, round(strength * 12)].append(QRectF(*box))
    painter.setPen(QPen(theme.border, 0.3) if theme.is_print else Qt.PenStyle.NoPen)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for (hue, strength), rects in by_colour.items():
        painter.setBrush(theme.area(hue, strength / 12))
        painter.drawRects(rects)
    smooth(painter)
    for item in np.flatnonzero((widths >= _LEAST_WITH_WORDS) & (heights >= _LINE + 6)).tolist():
        node = int(nodes[item])
        _words(painter, theme, tree, node, names.get(node), QRectF(*boxes[item]))


def overview_plot(tree: Tree, names: Mapping[int, str], width: float = 1_000, height: float = 560) -> Plot:
    icicle, legend = icicle_of(tree), legend_of(tree, width)

    def draw(painter: QPainter, theme: Theme) -> None:
        paint_overview(painter, theme, icicle, names, QRectF(0, 0, width, height - legend.height - 8))
        legend.paint(painter, 0, height - legend.height, theme)

    return Plot("Overview", width, height, draw)


def _words(painter: QPainter, theme: Theme, tree: Tree, node: int, name: str | None, rect: QRectF) -> None:
    """As many of the lines as fit whole: a word that is cut could be taken for another."""
    answer = prediction_text(tree, node)
    if tree.dataset.classes:
        statistics = tree.statistics[node]
        answer = f"{whole_percent(statistics.max() / statistics.sum())} {answer}"
        if target := with_interest(tree.target):
            answer = f"{rate_percent(float(target.rate(statistics)))} {target.positive_name}"
        paint_class_bar(
            painter, QRectF(rect.x(), rect.bottom() - 4, rect.width(), 4), list(enumerate(statistics.tolist())), theme
        )
    lines = [
        (label_of(*way_in(tree, node)) if node else "all rows", SMALL_STRONG),
        (answer, SMALL),
        (size_text(tree, node), SMALL),
    ]
    if tree.is_split[node]:
        lines.insert(2 if rect.height() < 4 * _LINE + 6 else 3, (f"{asked_at(tree, node)}?", SMALL_STRONG))
    if name:
        lines.insert(1, (name, SMALL_STRONG))
    y = rect.top() + _LINE
    for text, face in lines:
        if y <= rect.bottom() - 6 and face.width(text) <= rect.width() - 6:
            write(painter, theme, rect.center().x(), y, text, align=0.5, face=face, ink="text")
        y += _LINE
