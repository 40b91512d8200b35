"""A plot that can be exported, as a sheet with a title."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.drawing.options import Picture
from gui.picture.fonts import HEADING
from gui.picture.painter import smooth, write
from gui.picture.sheet import PRESETS
from gui.picture.theme import THEMES, Theme

_MARGIN, _TITLE = 20, 40


class Plot(NamedTuple):
    name: str
    width: float
    height: float
    draw: Callable[[QPainter, Theme], None]


@dataclass(frozen=True)
class PlotSheet:
    plot: Plot
    picture: Picture

    @property
    def _size(self) -> tuple[float, float]:
        return self.plot.width + 2 * _MARGIN, self.plot.height + 2 * _MARGIN + (_TITLE if self.picture.title else 0)

    @property
    def pixels(self) -> tuple[int, int]:
        if self.picture.size:
            return self._lying_down(PRESETS[self.picture.size][0])
        return round(self._size[0] * self.picture.scale), round(self._size[1] * self.picture.scale)

    @property
    def points(self) -> tuple[float, float]:
        return (
            self._lying_down(PRESETS[self.picture.size][1])
            if self.picture.size
            else (self._size[0] * 0.75, self._size[1] * 0.75)
        )

    def paint(self, painter: QPainter, width: float, height: float, *, with_ground: bool = True) -> None:
        theme, (own_width, own_height) = THEMES[self.picture.theme], self._size
        if with_ground and not self.picture.transparent:
            painter.fillRect(QRectF(0, 0, width + 1, height + 1), theme.canvas)
        zoom = min(width / own_width, height / own_height)
        smooth(painter)
        painter.translate((width - own_width * zoom) / 2, (height - own_height * zoom) / 2)
        painter.scale(zoom, zoom)
        painter.translate(_MARGIN, _MARGIN)
        if self.picture.title:
            write(
                painter,
                theme,
                self.plot.width / 2,
                22,
                self.picture.title,
                align=0.5,
                face=HEADING,
                ink="text",
                most=self.plot.width,
            )
            painter.translate(0, _TITLE)
        self.plot.draw(painter, theme)

    @staticmethod
    def _lying_down(sides: tuple[Any, Any]) -> tuple[Any, Any]:
        return max(sides), min(sides)
