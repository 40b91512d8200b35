"""Predicted against actual values of a quantity."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.judge.figures import Answers
from gui.picture.painter import write
from gui.picture.theme import Shade, Theme
from gui.widgets.chart import Chart

_LEFT, _TOP, _BOTTOM = 14, 22, 196
_MOST_POINTS = 3_000


class PredictedAgainstActual(Chart):
    title = "Predicted against actual"

    def __init__(self) -> None:
        super().__init__("Predicted against actual", 232)
        self.answers: Answers | None = None

    def show_answers(self, answers: Answers) -> None:
        self.answers = answers
        self.setAccessibleDescription(str(answers.figures))
        self.update()

    def draw(self, painter: QPainter, theme: Theme) -> None:
        if (answers := self.answers) is None:
            return
        some = slice(None, None, math.ceil(len(answers.rows) / _MOST_POINTS))
        actual, predicted, show = answers.actual[some], answers.predicted[some], answers.target.show
        low, high = min(actual.min(), predicted.min()), max(actual.max(), predicted.max())
        box = QRectF(_LEFT, _TOP, self.span - _LEFT - 10, _BOTTOM - _TOP)
        xs = box.left() + (actual - low) / ((high - low) or 1) * box.width()
        ys = box.bottom() - (predicted - low) / ((high - low) or 1) * box.height()
        painter.setPen(QPen(theme.line, 1))
        painter.drawRect(box)
        painter.setPen(QPen(theme.border, 1, Qt.PenStyle.DashLine))
        painter.drawLine(box.bottomLeft(), box.topRight())
        colour = QColor(theme.colour(Shade.at(1)))
        colour.setAlphaF(0.8 if len(xs) < 100 else 0.4)
        painter.setPen(QPen(colour, 6 if len(xs) < 300 else 3, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints([QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)])
        write(painter, theme, _LEFT, 14, "↑ predicted, on the same scale")
        write(painter, theme, _LEFT, _BOTTOM + 14, show(low))
        write(painter, theme, box.center().x(), _BOTTOM + 14, "actual →", align=0.5)
        write(painter, theme, box.right(), _BOTTOM + 14, show(high), align=1)
        sample = f" {len(xs):,} of the rows are shown." if len(xs) < len(answers.rows) else ""
        write(painter, theme, _LEFT, _BOTTOM + 30, f"On the line is exactly right.{sample}")
