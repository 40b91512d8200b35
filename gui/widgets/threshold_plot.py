"""A histogram of the target above gain against threshold, with a handle to drag."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from engine.arrays import Array
from engine.data.attribute import Attribute
from engine.explain.curve import Curve
from engine.wording import figure
from gui.picture.fonts import STRONG
from gui.picture.painter import write
from gui.picture.theme import Shade, Theme
from gui.widgets.chart import Chart

_LEFT, _RIGHT = 42, 8
_BARS_TOP, _BARS_BOTTOM, _CURVE_TOP, _CURVE_BOTTOM = 22, 88, 102, 176


class ThresholdPlot(Chart):
    title = "Gain against threshold"
    # The handle came to rest in this gap between values.
    moved = Signal(int)

    def __init__(self) -> None:
        super().__init__("Gain against threshold; the arrow keys move the threshold", 196)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.curve: Curve | None = None
        self.gap = 0
        self._typed: float | None = None

    def show_curve(self, curve: Curve | None, attribute: Attribute, thresholds: Sequence[float]) -> None:
        """The handle is at the first threshold, and any others are marked."""
        threshold, *self._others = thresholds
        self.curve, self._attribute, self._typed = curve, attribute, threshold
        self.gap = curve.gap_at(threshold) if curve else 0
        self.update()

    def x_of(self, values: Array) -> Array:
        assert self.curve is not None
        low, high = self.curve.values[[0, -1]] / 2
        return _LEFT + (values / 2 - low) / (high - low) * (self.span - _LEFT - _RIGHT)

    def draw(self, painter: QPainter, theme: Theme) -> None:
        if (curve := self.curve) is None:
            return
        right, show = self.span - _RIGHT, self._attribute.show
        width, tallest = (right - _LEFT) / len(curve.histogram), curve.histogram.sum(1).max()
        heights = curve.histogram * (_BARS_BOTTOM - _BARS_TOP) / tallest
        tops = _BARS_BOTTOM - heights.cumsum(1)
        for bar, index in np.argwhere(heights).tolist():
            colour = theme.colour(index) if curve.means is None else theme.line
            painter.fillRect(QRectF(_LEFT + bar * width, tops[bar, index], width - 1, heights[bar, index]), colour)
        if curve.means is not None:
            _draw_means(painter, theme, curve.means, np.flatnonzero(curve.histogram[:, 0]), width)

        bars = "weight" if curve.is_weighted else "rows"
        highest = float(curve.scores.max()) or 1.0
        # Several gaps share a pixel in a large node: draw the best of them.
        xs = self.x_of(curve.values)
        firsts = np.flatnonzero(np.diff(np.floor(xs[:-1] * 2), prepend=-1))
        ys = _CURVE_BOTTOM - np.maximum.reduceat(curve.scores, firsts) / highest * (_CURVE_BOTTOM - _CURVE_TOP)
        ends = np.append(xs[firsts], right).tolist()
        painter.setPen(QPen(theme.text, 1.3))
        painter.drawPolyline([QPointF(x, y) for step, y in enumerate(ys.tolist()) for x in ends[step : step + 2]])
        for y in (_BARS_BOTTOM, _CURVE_BOTTOM):
            painter.fillRect(QRectF(_LEFT, y, right - _LEFT, 1), theme.edge)
        axis = [
            (_BARS_TOP + 8, f"{tallest:,.0f}"),
            (_BARS_BOTTOM - 22, bars),
            (_CURVE_TOP + 5, figure(highest)),
            (_CURVE_BOTTOM - 30, "gain"),
        ]
        if curve.means is not None:
            # A quantity's figures are too long for the margin; the handle gives its own.
            axis = [(_BARS_BOTTOM - 38, "mean"), (_BARS_BOTTOM - 4, bars), (_CURVE_BOTTOM - 30, "fall")]
        for y, text in (*axis, (_CURVE_BOTTOM, "0")):
            write(painter, theme, _LEFT - 5, y, text, align=1)
        write(painter, theme, _LEFT, 191, show(curve.values[0]), most=140)
        write(painter, theme, right, 191, show(curve.values[-1]), align=1, most=140)

        threshold = curve.threshold(self.gap) if self._typed is None else self._typed
        x, score = float(self.x_of(np.array(threshold)).clip(_LEFT, right)), curve.scores[self.gap]
        for other in self.x_of(np.array(self._others)).clip(_LEFT, right).tolist():
            painter.fillRect(QRectF(other - 0.5, 18, 1, _CURVE_BOTTOM - 18), theme.accent)
        painter.fillRect(QRectF(x - 0.8, 18, 1.6, _CURVE_BOTTOM - 18), theme.accent)
        painter.setPen(QPen(theme.text if self.hasFocus() else theme.card, 1.5))
        painter.setBrush(theme.accent)
        painter.drawEllipse(QPointF(x, _CURVE_BOTTOM - score / highest * (_CURVE_BOTTOM - _CURVE_TOP)), 6, 6)
        alone = " alone" if self._others else ""
        gain = f"{curve.measure.score_name} {curve.measure.show(score, curve.decimals)}"
        text = f"≤ {self._attribute.show(threshold)}{alone}: {gain}"
        write(painter, theme, x, 12, text, align=x / self.span, face=STRONG, ink="accent")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.curve:
            share = (self.point(event).x() - _LEFT) / (self.span - _LEFT - _RIGHT)
            self._move_to(self.curve.gap_at(self.curve.values[0] * (1 - share) + self.curve.values[-1] * share))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.curve:
            self.moved.emit(self.gap)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.curve and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._move_to(
                min(max(self.gap + (1 if event.key() == Qt.Key.Key_Right else -1), 0), len(self.curve.scores) - 1)
            )
            self.moved.emit(self.gap)
        else:
            super().keyPressEvent(event)

    def _move_to(self, gap: int) -> None:
        self.gap, self._typed, self._others = gap, None, []
        self.update()


def _draw_means(painter: QPainter, theme: Theme, means: Array, bars: Array, width: float) -> None:
    shown = means[bars]
    shares = (shown - shown.min()) / (np.ptp(shown) or 1)
    xs, ys = _LEFT + (bars + 0.5) * width, _BARS_BOTTOM - 5 - shares * (_BARS_BOTTOM - _BARS_TOP - 8)
    painter.setPen(QPen(theme.colour(Shade.at(1)), 5, c=Qt.PenCapStyle.RoundCap))
    painter.drawPoints([QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)])
