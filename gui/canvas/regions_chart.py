"""The plot of the regions: click one to select its node, or drag a boundary."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from engine.data.attribute import Kind
from engine.drawing.regions import Boundary, Region, Regions
from gui.picture.fonts import STRONG
from gui.picture.painter import write
from gui.picture.regions import lines_of, paint_regions, plot_area, rects_of
from gui.picture.theme import Theme
from gui.widgets.appearance import current
from gui.widgets.chart import Chart

# In pixels: how near a boundary can be gripped, and how far a click may move and still be a click.
_GRIP, _WOBBLE = 5, 6


class RegionsChart(Chart):
    node_picked = Signal(int)
    # A boundary, and the value that it was dropped at.
    boundary_moved = Signal(object, float)

    def __init__(self) -> None:
        super().__init__("The rows and the tree's regions over two columns")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        self.setMinimumSize(200, 160)
        self.regions: Regions | None = None
        self.selected: Region | None = None
        self._pressed = QPointF()
        self._held: Boundary | None = None
        self._dragged_to: float | None = None

    @property
    def area(self) -> QRectF:
        assert self.regions is not None
        return plot_area(self.regions, self.span, self.height() / current.zoom)

    def show_regions(self, regions: Regions | None, node: int) -> None:
        if regions is not self.regions:
            self._held = self._dragged_to = None
        self.regions, self.selected = regions, regions.region_for(node) if regions else None
        self.update()

    def draw(self, painter: QPainter, theme: Theme) -> None:
        if (regions := self.regions) is None:
            return
        height, area = self.height() / current.zoom, self.area
        self.draw_kept(painter, theme, regions, lambda own: paint_regions(own, theme, regions, self.span, height))
        painter.setPen(QPen(theme.accent, 2.5))
        painter.drawRects(rects_of(self.selected, area) if self.selected else [])
        if self._held and self._dragged_to is not None:
            scale = regions.plane.scales[self._held.axis]
            painter.setPen(QPen(theme.forced, 2.5))
            painter.drawLines(lines_of(self._held, area, self._dragged_to))
            value = scale.attribute.show(
                float(f"{scale.value_at(self._dragged_to):.{4 if scale.attribute.kind == Kind.NUMERIC else 10}g}")
            )
            write(painter, theme, area.right(), 13, f"about {value}", align=1, face=STRONG, ink="forced")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self.point(event)
        self._held = self._boundary_at(self._pressed) if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held and self.regions:
            axis, point = self._held.axis, self.point(event)
            spans, start = self._held.region.spans[axis], self.regions.plane.scales[axis].start
            if self._dragged_to is not None or abs((point - self._pressed).toTuple()[axis]) > _WOBBLE:
                self._dragged_to = min(max(self._place_of(point)[axis], spans[0][0], start), spans[-1][1])
                self.update()
        elif near := self._boundary_at(self.point(event)):
            self.setCursor(Qt.CursorShape.SplitVCursor if near.axis else Qt.CursorShape.SplitHCursor)
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, place, self._held, self._dragged_to = self._held, self._dragged_to, None, None
        if self.regions and held and place is not None:
            self.boundary_moved.emit(held, float(self.regions.plane.scales[held.axis].value_at(place)))
        elif self.regions and (
            under := [each for each in self.regions.regions if each.holds(self._place_of(self.point(event)))]
        ):
            self.node_picked.emit(under[-1].node)
        self.update()

    def _place_of(self, point: QPointF) -> tuple[float, float]:
        area = self.area
        return (point.x() - area.left()) / area.width(), (area.bottom() - point.y()) / area.height()

    def _boundary_at(self, point: QPointF) -> Boundary | None:
        if self.regions is None:
            return None
        place, sides = self._place_of(point), self.area.size().toTuple()
        near = [
            (distance, index)
            for index, each in enumerate(self.regions.boundaries)
            if (distance := abs(place[each.axis] - each.place) * sides[each.axis]) <= _GRIP and each.region.holds(place)
        ]
        return self.regions.boundaries[min(near)[1]] if near else None
