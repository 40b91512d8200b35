"""A table of words, measured and painted: for pages and slides."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen

from gui.picture.fonts import Face, wrapped
from gui.picture.painter import paint_runs
from gui.picture.theme import Theme
from gui.picture.words import Run

_PAD = 7


class Tabular:
    def __init__(
        self, rows: Sequence[Sequence[str]], widths: Sequence[float], size: int, least_height: float = 0
    ) -> None:
        """The first row is the heading. The others are `least_height` tall at least."""
        self.widths, self._size, self._step = widths, size, 1.3 * size
        self._lines = [
            [
                wrapped(Face(size, not place), text, width - 2 * _PAD + 1, 8)
                for text, width in zip(row, widths, strict=True)
            ]
            for place, row in enumerate(rows)
        ]
        self.heights = [
            max(max(map(len, row)) * self._step + _PAD, least_height if place else 0)
            for place, row in enumerate(self._lines)
        ]

    def paint_row(self, painter: QPainter, theme: Theme, place: int) -> None:
        x, face = 0.0, Face(self._size, not place)
        for lines, width in zip(self._lines[place], self.widths, strict=True):
            painter.setPen(QPen(theme.edge, 0.7))
            painter.setBrush(theme.card if place else theme.panel)
            painter.drawRect(QRectF(x, 0, width, self.heights[place]))
            first = _PAD / 2 + self._size
            paint_runs(
                painter,
                [Run(x + _PAD, first + self._step * row, face, "text", text) for row, text in enumerate(lines)],
                theme,
            )
            x += width


def natural_widths(rows: Sequence[Sequence[str]], size: int, room: float) -> list[float]:
    """The widest columns give way, and wrap, until all fit or none can be narrower."""
    wanted = [
        max(Face(size, not place).width(text[:300]) for place, text in enumerate(column)) + 2 * _PAD
        for column in zip(*rows, strict=True)
    ]
    widest = room
    while sum(min(width, widest) for width in wanted) > room and widest > 8 * size:
        widest -= 2
    return [min(width, widest) for width in wanted]
