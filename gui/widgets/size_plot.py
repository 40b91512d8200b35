"""Cross-validated error against the number of leaves, with a handle to drag along it."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from engine.arrays import Array
from engine.judge.figures import error_name, error_text
from engine.judge.sizing import Sizing
from engine.wording import counted
from gui.picture.fonts import STRONG
from gui.picture.painter import write
from gui.picture.theme import Theme
from gui.widgets.chart import Chart

_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 12, 44, 200


class SizePlot(Chart):
    title = "Error against leaves"
    # The number of leaves that the handle was moved to, and whether that goes on with a drag.
    moved = Signal(int, bool)

    def __init__(self) -> None:
        super().__init__("Error against leaves; the arrow keys change the size", 236)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.sizing: Sizing | None = None
        self.place = 0
        self._has_moved = self._is_held = False

    def show_sizes(self, sizing: Sizing, leaves: int) -> None:
        if not (self._is_held and sizing is self.sizing):
            self.sizing, self.place = sizing, sizing.nearest(leaves)
        self.setAccessibleDescription(self._caption())
        self.update()

    def x_of(self, leaves: Array) -> Array:
        """On a scale of ratios, where the first few leaves have room."""
        assert self.sizing is not None
        return _LEFT + np.log(leaves) / math.log(max(self.sizing.leaves[0], 2)) * (self.span - _LEFT - _RIGHT)

    def draw(self, painter: QPainter, theme: Theme) -> None:
        if (sizing := self.sizing) is None:
            return
        target, right = sizing.target, self.span - _RIGHT
        # The cross-validated curve fills the plot, and the training curve may leave it at the foot.
        high = float(max(sizing.errors.max(), sizing.bar))
        spread = float(high - sizing.errors.min()) or high or 1.0
        low = max(float(sizing.errors.min()) - 0.35 * spread, 0.0)

        def y_of(errors: Array) -> Array:
            return _BOTTOM - (errors - low) / ((high - low) or 1) * (_BOTTOM - _TOP)

        band = y_of(np.array([sizing.bar, sizing.errors.min()]))
        painter.fillRect(
            QRectF(_LEFT, band[0], right - _LEFT, max(band[1] - band[0], 1)), theme.tint(theme.right, 0.25)
        )
        for error in (low, high):
            y = float(y_of(np.array(error)))
            painter.fillRect(QRectF(_LEFT, y, right - _LEFT, 1), theme.line)
            write(painter, theme, _LEFT - 5, y + 4, error_text(target, error), align=1, most=_LEFT - 5)
        self._draw_leaves_axis(painter, theme, int(sizing.leaves[0]))
        xs = self.x_of(sizing.leaves)
        curves = (
            ("on its own rows", sizing.training_errors, "muted", Qt.PenStyle.DashLine),
            ("cross-validated", sizing.errors, "accent", Qt.PenStyle.SolidLine),
        )
        for index, (name, errors, ink, dashes) in enumerate(curves):
            painter.setPen(QPen(getattr(theme, ink), 1.7, dashes))
            painter.drawLine(_LEFT + 140 * index, 30, _LEFT + 140 * index + 22, 30)
            painter.setClipRect(QRectF(0, _TOP - 4, self.span, _BOTTOM - _TOP + 5))
            painter.drawPolyline([QPointF(x, y) for x, y in zip(xs.tolist(), y_of(errors).tolist(), strict=True)])
            painter.setClipping(False)
            write(painter, theme, _LEFT + 140 * index + 28, 34, name, ink=ink)
        ys = y_of(sizing.errors)
        painter.fillRect(QRectF(xs[self.place] - 0.6, _TOP, 1.2, _BOTTOM - _TOP), theme.accent)
        for place, radius, colour in ((sizing.best, 4, theme.right), (self.place, 6, theme.accent)):
            painter.setPen(QPen(theme.text if self.hasFocus() and radius > 4 else theme.card, 1.5))
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(xs[place], ys[place]), radius, radius)
        write(painter, theme, 0, 13, self._caption(), face=STRONG, ink="accent", most=self.span)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_held, self._has_moved = True, False
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.sizing:
            self._move_to(int(abs(self.x_of(self.sizing.leaves) - self.point(event).x()).argmin()), self._has_moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._is_held = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.sizing and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            place = self.place + (1 if event.key() == Qt.Key.Key_Left else -1)
            self._move_to(min(max(place, 0), len(self.sizing.leaves) - 1), False)
        else:
            super().keyPressEvent(event)

    def _move_to(self, place: int, continuing: bool) -> None:
        if self.sizing and place != self.place:
            self.place, self._has_moved = place, True
            self.moved.emit(int(self.sizing.leaves[place]), continuing)
            self.update()

    def _caption(self) -> str:
        assert self.sizing is not None
        sizing, target = self.sizing, self.sizing.target
        leaves, best = (
            counted(int(sizing.leaves[self.place]), "leaf", "leaves"),
            ", the best size" if self.place == sizing.best else "",
        )
        return f"{leaves}{best}: {error_name(target)} {error_text(target, sizing.errors[self.place])}"

    def _draw_leaves_axis(self, painter: QPainter, theme: Theme, most: int) -> None:
        multiples = (1, 2, 5) if most < 300 else (1, 3) if most < 5_000 else (1,)
        for tick in (multiple * 10**power for power in range(8) for multiple in multiples):
            if tick <= most:
                write(painter, theme, float(self.x_of(np.array(tick))), _BOTTOM + 15, f"{tick:,}", align=0.5)
        write(painter, theme, (self.span + _LEFT) / 2, _BOTTOM + 30, "leaves", align=0.5)
