"""The ROC, precision-recall and lift curves, each with a handle for the cut-off."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from engine.arrays import Array
from engine.judge.ranking import Ranking
from engine.wording import figure
from gui.picture.fonts import STRONG
from gui.picture.painter import write
from gui.picture.theme import Theme
from gui.widgets.chart import Chart

_LEFT, _RIGHT, _TOP, _FOOT = 44, 12, 44, 36
_MOST_POINTS = 1_500


class Points(NamedTuple):
    """A point for each cut-off, and the line that a guess would give."""

    heading: str
    across_name: str
    up_name: str
    across: Array
    up: Array
    guess: tuple[float, float]
    highest: float = 1.0


def roc_points(ranking: Ranking) -> Points:
    heading = f"ROC: AUC {figure(ranking.auc)}"
    return Points(heading, "false alarms, of the others", "caught", ranking.false_alarm_rate, ranking.recall, (0, 1))


def precision_points(ranking: Ranking) -> Points:
    heading, average = f"Average precision {figure(ranking.average_precision)}", float(ranking.precision[-1])
    return Points(heading, "recall: caught", "precision", ranking.recall, ranking.precision, (average, average))


def lift_points(ranking: Ranking) -> Points:
    highest = float(np.ceil(ranking.lift.max()))
    return Points(
        "Lift", "rows flagged", "times the average", ranking.share_flagged, ranking.lift, (1, 1), max(highest, 2)
    )


class RankingPlot(Chart):
    # The place among the cut-offs that the handle was moved to, and whether that goes on with a drag.
    moved = Signal(int, bool)

    def __init__(self, title: str, points_of: Callable[[Ranking], Points]) -> None:
        super().__init__(f"{title}; the arrow keys move the cut-off", 290)
        self.title, self._points_of = title, points_of
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.points: Points | None = None
        # None while nothing is flagged.
        self.place: int | None = None
        self._has_moved = False

    def show_ranking(self, ranking: Ranking, place: int | None) -> None:
        self.points, self.place = self._points_of(ranking), place
        self.setAccessibleDescription(self.points.heading)
        self.update()

    @property
    def _box(self) -> QRectF:
        return QRectF(_LEFT, _TOP, self.span - _LEFT - _RIGHT, self._height - _TOP - _FOOT)

    def pixels_of(self, across: Array, up: Array) -> tuple[Array, Array]:
        assert self.points is not None
        box = self._box
        return box.left() + across * box.width(), box.bottom() - up / self.points.highest * box.height()

    def draw(self, painter: QPainter, theme: Theme) -> None:
        if (points := self.points) is None:
            return
        box = self._box
        write(painter, theme, 0, 14, points.heading, face=STRONG, ink="text")
        write(painter, theme, 0, 32, f"↑ {points.up_name}")
        write(painter, theme, box.center().x(), box.bottom() + 31, f"{points.across_name} →", align=0.5)
        for share in (0, 0.5, 1):
            y = box.bottom() - share * box.height()
            painter.fillRect(QRectF(box.left(), y, box.width(), 1), theme.line)
            mark = f"{share:.0%}" if points.highest == 1 else f"{share * points.highest:g}×"
            write(painter, theme, box.left() - 6, y + 4, mark, align=1)
            write(painter, theme, box.left() + share * box.width(), box.bottom() + 15, f"{share:.0%}", align=share)
        painter.setPen(QPen(theme.border, 1, Qt.PenStyle.DashLine))
        painter.drawPolyline(self._line(np.array([0, 1]), np.array(points.guess)))
        # The curve starts where nothing is flagged: at the corner, or level with its first point.
        start = points.up[0] if points.guess[0] else 0
        line = self._line(np.append(0, points.across), np.append(start, points.up))
        painter.setPen(QPen(theme.accent, 1.8))
        painter.drawPolyline(line)
        if len(line) < 40:
            painter.setPen(QPen(theme.accent, 5, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(line[1:])
        handle = line[0] if self.place is None else self._line(points.across[[self.place]], points.up[[self.place]])[0]
        painter.setPen(QPen(theme.text if self.hasFocus() else theme.card, 1.5))
        painter.setBrush(theme.forced)
        painter.drawEllipse(handle, 6.5, 6.5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._has_moved = False
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.points:
            xs, ys = self.pixels_of(self.points.across, self.points.up)
            pointer = self.point(event)
            self._move_to(int(np.hypot(xs - pointer.x(), ys - pointer.y()).argmin()), self._has_moved)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.points and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            step = 1 if event.key() == Qt.Key.Key_Right else -1
            place = 0 if self.place is None else self.place + step
            self._move_to(min(max(place, 0), len(self.points.up) - 1), False)
        else:
            super().keyPressEvent(event)

    def _move_to(self, place: int, continuing: bool) -> None:
        if place != self.place:
            self.place, self._has_moved = place, True
            self.moved.emit(place, continuing)
            self.update()

    def _line(self, across: Array, up: Array) -> list[QPointF]:
        some = np.linspace(0, len(up) - 1, min(len(up), _MOST_POINTS)).round().astype(np.intp)
        xs, ys = self.pixels_of(across[some], up[some])
        return [QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]
