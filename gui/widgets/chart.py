"""The base of the small charts: painted in the theme's colours, and enlarged for a projector."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF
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
        self._kept = QPixmap()
        self._kept_for: object = None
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

    def draw_kept(self, painter: QPainter, theme: Theme, subject: object, draw: Callable[[QPainter], object]) -> None:
        """For what is slow to paint: its picture is kept until the `subject`, the theme or the size changes."""
        wanted = subject, theme, self.size(), current.zoom
        if self._kept_for != wanted:
            self._kept_for = wanted
            self._kept = QPixmap(self.size() * self.devicePixelRatioF())
            self._kept.fill(current.theme.canvas)
            scale = current.zoom * self.devicePixelRatioF()
            with QPainter(self._kept) as own_painter:
                smooth(own_painter)
                own_painter.scale(scale, scale)
                draw(own_painter)
        whole = QRectF(0, 0, self.span, self.height() / current.zoom)
        painter.drawPixmap(whole, self._kept, QRectF(self._kept.rect()))
