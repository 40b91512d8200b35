"""Painting the Regions: the rows over two columns, on the tree's answers."""

import math
from collections import defaultdict

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from engine.data.target import Quantity
from engine.drawing.regions import Boundary, Plane, Region, Regions
from engine.drawing.spreads import axis_of
from engine.id3.describing import prediction_text
from gui.picture.captions import hues_of
from gui.picture.fonts import SMALL, SMALL_STRONG, STRONG, in_lines
from gui.picture.legend import legend_of
from gui.picture.painter import write
from gui.picture.plots import Plot
from gui.picture.theme import Hue, Shade, Theme

_FOOT, _HEAD, _MOST_LABEL, _HATCH = 36, 20, 96, 12


def plot_area(regions: Regions, width: float, height: float) -> QRectF:
    """Inside the axes."""
    ticks = regions.plane.scales[1].ticks(max(round(height / 50), 2))
    left = min(max((SMALL.width(text) for _, text in ticks), default=0), _MOST_LABEL) + 12
    return QRectF(left, _HEAD, max(width - left - 10, 10), max(height - _HEAD - _FOOT, 10))


def rects_of(region: Region, area: QRectF) -> list[QRectF]:
    return [
        QRectF(point_at(area, left, top), point_at(area, right, bottom))
        for left, right in region.spans[0]
        for bottom, top in region.spans[1]
    ]


def point_at(area: QRectF, across: float, up: float) -> QPointF:
    return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())


def lines_of(boundary: Boundary, area: QRectF, place: float) -> list[QLineF]:
    """A boundary as it would be at `place`."""
    spans = boundary.region.spans[1 - boundary.axis]
    if boundary.axis:
        return [QLineF(point_at(area, start, place), point_at(area, end, place)) for start, end in spans]
    return [QLineF(point_at(area, place, start), point_at(area, place, end)) for start, end in spans]


def paint_regions(painter: QPainter, theme: Theme, regions: Regions, width: float, height: float) -> None:
    tree, plane, area = regions.tree, regions.plane, plot_area(regions, width, height)
    nodes = np.array([region.node for region in regions.regions])
    for region, hue, strength in zip(regions.regions, *hues_of(tree, nodes), strict=True):
        rects = rects_of(region, area)
        painter.setPen(QPen(theme.border, 0.6))
        painter.setBrush(theme.fill(hue, strength))
        painter.drawRects(rects)
        if region.asks_another:
            painter.setPen(QPen(theme.border, 0.5))
            painter.drawLines([line for rect in rects for line in _hatching(rect)])
    _points(painter, theme, plane, area)
    for boundary in regions.boundaries:
        painter.setPen(QPen(theme.text, max(1.8 - 0.3 * tree.depth[boundary.region.node], 0.6)))
        painter.drawLines(lines_of(boundary, area, boundary.place))
    _answers(painter, theme, regions, area)
    if plane.shows_target and isinstance(tree.target, Quantity):
        painter.setPen(QPen(theme.forced, 2.5, c=Qt.PenCapStyle.FlatCap))
        for region in (each for each in regions.regions if not each.is_divided):
            mean = float(plane.scales[1].place(tree.prediction[region.node]))
            painter.drawLines(
                [QLineF(point_at(area, start, mean), point_at(area, end, mean)) for start, end in region.spans[0]]
            )
    _axes(painter, theme, plane, area, height)


def regions_plot(regions: Regions, width: float = 760, height: float = 560) -> Plot:
    legend, note = legend_of(regions.tree, width), in_lines(SMALL, regions.note, width) if regions.note else ()

    def draw(painter: QPainter, theme: Theme) -> None:
        foot = height - legend.height - 14 * len(note)
        paint_regions(painter, theme, regions, width, foot - 4)
        legend.paint(painter, 0, foot, theme)
        for place, line in enumerate(note):
            write(painter, theme, 0, foot + legend.height + 12 + 14 * place, line)

    return Plot("Regions", width, height, draw)


def _answers(painter: QPainter, theme: Theme, regions: Regions, area: QRectF) -> None:
    """In the top corner of each undivided region that has room for it."""
    for region in regions.regions:
        rects = [] if region.is_divided else rects_of(region, area)
        rect = max(rects, key=QRectF.width, default=QRectF())
        if rect.height() >= 15 and rect.width() >= 20:
            text = prediction_text(regions.tree, region.node)
            if SMALL_STRONG.width(text) <= rect.width() - 8:
                write(painter, theme, rect.left() + 4, rect.top() + 12, text, face=SMALL_STRONG, ink="text")


def _hatching(rect: QRectF) -> list[QLineF]:
    """Drawn line by line: a pattern would be in the pixels of the device, and vanish in a large picture."""
    lines = []
    for total in range(
        math.ceil((rect.left() + rect.top()) / _HATCH) * _HATCH, math.floor(rect.right() + rect.bottom()), _HATCH
    ):
        start, end = max(rect.left(), total - rect.bottom()), min(rect.right(), total - rect.top())
        lines.append(QLineF(start, total - start, end, total - end))
    return lines


def _points(painter: QPainter, theme: Theme, plane: Plane, area: QRectF) -> None:
    values = plane.dataset.target.values[plane.rows]
    hues = (
        values.tolist() if plane.dataset.classes else map(Shade.at, axis_of(plane.dataset).share_along(values).tolist())
    )
    by_hue: dict[Hue, list[QPointF]] = defaultdict(list)
    for hue, (across, up) in zip(hues, plane.points.tolist(), strict=True):
        by_hue[hue].append(point_at(area, across, up))
    size = 9 if len(values) < 60 else 6 if len(values) < 700 else 3.2
    # The rarer ones go on top, where they can be seen.
    for hue, points in sorted(by_hue.items(), key=lambda pair: -len(pair[1])):
        if size > 4 or theme.is_print or isinstance(hue, Shade):
            painter.setPen(
                QPen(
                    theme.border if theme.is_print or isinstance(hue, Shade) else theme.card,
                    size + 1.4,
                    c=Qt.PenCapStyle.RoundCap,
                )
            )
            painter.drawPoints(points)
        # Where a point's height tells its value, its shade need not.
        colour = theme.muted if plane.shows_target and isinstance(hue, Shade) else theme.colour(hue)
        painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(points)


def _axes(painter: QPainter, theme: Theme, plane: Plane, area: QRectF, height: float) -> None:
    across, up = plane.scales
    ticks = across.ticks(max(round(area.width() / 75), 2))
    room = area.width() / max(len(ticks), 1) - 4
    # A label that would run into the one before it, or off the plot, is left out.
    free_from, most = 0.0, 200 if across.attribute.numeric else room
    for place, text in ticks:
        middle, half = point_at(area, place, 0).x(), min(SMALL.width(text), most) / 2
        if free_from <= middle - half and middle + half <= area.right() + 10:
            write(painter, theme, middle, area.bottom() + 14, text, align=0.5, most=most)
            free_from = middle + half + 3
    free_above = math.inf
    for place, text in up.ticks(max(round(height / 50), 2)):
        if (baseline := point_at(area, 0, place).y() + 4) <= free_above:
            write(painter, theme, area.left() - 5, baseline, text, align=1, most=_MOST_LABEL)
            free_above = baseline - 12
    painter.setPen(QPen(theme.muted, 0.8, Qt.PenStyle.DotLine))
    if across.has_missing:
        painter.drawLine(point_at(area, across.start, 0), point_at(area, across.start, 1))
    if up.has_missing:
        painter.drawLine(point_at(area, 0, up.start), point_at(area, 1, up.start))
    write(
        painter,
        theme,
        area.center().x(),
        area.bottom() + 31,
        f"{across.attribute.name} →",
        align=0.5,
        face=STRONG,
        ink="text",
        most=area.width(),
    )
    write(painter, theme, 2, 13, f"↑ {up.attribute.name}", face=STRONG, ink="text", most=area.width())
