"""A plot that can be exported, as a sheet with a title."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QPainter

from engine.drawing.options import Picture
from gui.picture.fonts import HEADING
from gui.picture.painter import write
from gui.picture.sheet import PRESETS, begin_sheet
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
            return PRESETS[self.picture.size].lying_down.pixels
        return round(self._size[0] * self.picture.scale), round(self._size[1] * self.picture.scale)

    @property
    def points(self) -> tuple[float, float]:
        if self.picture.size:
            return PRESETS[self.picture.size].lying_down.points
        return self._size[0] * 0.75, self._size[1] * 0.75

    def paint(self, painter: QPainter, width: float, height: float, *, with_ground: bool = True) -> None:
        theme, (own_width, own_height) = THEMES[self.picture.theme], self._size
        zoom = min(width / own_width, height / own_height)
        begin_sheet(painter, self.picture, QSizeF(width, height), QSizeF(*self._size), zoom, with_ground=with_ground)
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
