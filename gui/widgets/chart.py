"""The base of the small charts: painted in the theme's colours, and enlarged for a projector."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from gui.picture.painter import smooth
from gui.picture.plots import Plot
from gui.picture.theme import Theme
from gui.widgets.appearance import current


class Chart(QWidget):
    # Its name in the export dialog; with none, it is not offered there.
    title = ""

    def __init__(self, name: str, height: float = 0) -> None:
        super().__init__(accessibleName=name)
        self.set_height(height)

    def set_height(self, height: float) -> None:
        self._height = height
        if height:
            self.setFixedHeight(round(height * current.zoom))
        self.update()

    @property
    def span(self) -> float:
        return self.width() / current.zoom

    def point(self, event: QMouseEvent) -> QPointF:
        return event.position() / current.zoom

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.set_height(self._height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            smooth(painter)
            painter.scale(current.zoom, current.zoom)
            self.draw(painter, current.theme)

    def plot(self) -> Plot | None:
        """What there is to export, as it is on screen."""
        if not (self.title and self.isVisible()):
            return None
        return Plot(self.title, self.span, self.height() / current.zoom, self.draw)

    def draw(self, painter: QPainter, theme: Theme) -> None:
        raise NotImplementedError


def painted(chart: Chart, draw: Callable[[QPainter], object]) -> QPixmap:
    """A picture of the chart's size, for what is slow to paint and seldom changes."""
    picture = QPixmap(chart.size() * chart.devicePixelRatioF())
    picture.fill(current.theme.canvas)
    with QPainter(picture) as painter:
        smooth(painter)
        painter.scale(current.zoom * chart.devicePixelRatioF(), current.zoom * chart.devicePixelRatioF())
        draw(painter)
    return picture
