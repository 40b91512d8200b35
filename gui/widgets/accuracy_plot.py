"""Training and test accuracy, or R², level by level."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from engine.wording import percent
from gui.picture.painter import write
from gui.picture.theme import Theme
from gui.widgets.chart import Chart

_LEFT, _TOP, _BOTTOM = 36, 26, 122


class AccuracyPlot(Chart):
    title = "Fit by level"

    def __init__(self) -> None:
        super().__init__("Accuracy by level", 154)
        self.show_levels((), ())

    def show_levels(self, training: Sequence[float], test: Sequence[float], name: str = "accuracy") -> None:
        self.training, self.test, self._name = training, test, name
        named = ("training", training), ("test", test)
        self.setAccessibleDescription("; ".join(f"{name}: {', '.join(map(percent, values))}" for name, values in named))
        self.update()

    def draw(self, painter: QPainter, theme: Theme) -> None:
        if not self.training:
            return
        lowest, levels = min([*self.training, *self.test]), max(len(self.training) - 1, 4)
        low = min(max(math.floor(lowest * 10) / 10, -1), 0.8)

        def at(level: float, accuracy: float) -> QPointF:
            x = _LEFT + level / levels * (self.span - _LEFT - 10)
            return QPointF(x, _BOTTOM - (max(accuracy, low) - low) / (1 - low) * (_BOTTOM - _TOP))

        for accuracy in (low, (low + 1) / 2, 1):
            painter.fillRect(QRectF(_LEFT, at(0, accuracy).y(), self.span - _LEFT - 10, 1), theme.line)
            text = f"{accuracy:.0%}" if self._name == "accuracy" else f"{accuracy:z.2f}"
            write(painter, theme, _LEFT - 6, at(0, accuracy).y() + 4, text, align=1)
        for level in range(0, levels + 1, math.ceil(levels / 10)):
            write(painter, theme, at(level, low).x(), _BOTTOM + 15, str(level), align=0.5)
        write(painter, theme, at(levels / 2, low).x(), _BOTTOM + 29, "levels of splits", align=0.5)
        series = (
            ("training", self.training, "muted", Qt.PenStyle.DashLine),
            ("test", self.test, "accent", Qt.PenStyle.SolidLine),
        )
        for index, (name, values, ink, dashes) in enumerate(series[: 1 + bool(self.test)]):
            points, x = [at(*pair) for pair in enumerate(values)], _LEFT + 140 * index
            painter.setPen(QPen(getattr(theme, ink), 1.7, dashes))
            painter.drawPolyline(points)
            painter.drawLine(x, 9, x + 22, 9)
            painter.setPen(QPen(getattr(theme, ink), 6, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(points if levels < 40 else points[-1:])
            write(painter, theme, x + 28, 13, f"{name} {self._name}", ink=ink)
