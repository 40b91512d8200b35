"""The base of the small charts: painted in the theme's colours, and enlarged for a projector."""

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui.picture.cards import Run
from gui.picture.fonts import SMALL, Face, wrapped
from gui.picture.painter import paint_runs, smooth
from gui.picture.theme import Theme
from gui.widgets.appearance import current


def write(
    painter: QPainter,
    theme: Theme,
    x: float,
    y: float,
    text: str,
    *,
    align: float = 0.0,
    face: Face = SMALL,
    ink: str = "muted",
    most: float = 2000,
) -> None:
    """One line on baseline `y`, cut to `most` wide. `align` is 0 for left, 0.5 for centre and 1 for right."""
    text = wrapped(face, text, max(most, 20), 1)[0]
    paint_runs(painter, [Run(x - align * face.width(text), y, face, ink, text)], theme)


class Chart(QWidget):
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

    def draw(self, painter: QPainter, theme: Theme) -> None:
        raise NotImplementedError
