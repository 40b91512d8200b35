"""Entropy and Gini against the share of a class, with a node and its branches marked."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.arrays import Array
from engine.data.target import Classes
from engine.explain.working import Working
from engine.id3.measures import GINI
from engine.id3.scores import entropy, gini, shares
from engine.wording import shortened
from gui.picture.fonts import SMALL
from gui.picture.painter import write
from gui.picture.theme import Theme
from gui.widgets.chart import Chart

_LEFT, _RIGHT, _TOP, _BOTTOM = 28, 10, 26, 150
_MOST_BRANCHES = 12


class ImpurityPlot(Chart):
    title = "Entropy and Gini"

    def __init__(self) -> None:
        super().__init__("Entropy and Gini against the class share", 200)
        self.working: Working | None = None

    def show_working(self, working: Working) -> None:
        self.working = working
        self.setVisible(isinstance(working.target, Classes))
        self.update()

    def draw(self, painter: QPainter, theme: Theme) -> None:
        if (working := self.working) is None or not isinstance(working.target, Classes):
            return
        code, marked = int(working.node.statistics.argmax()), gini if working.measure is GINI else entropy
        for height in (0, 0.5, 1):
            painter.fillRect(QRectF(_LEFT, self._at(0, height).y(), self.span - _LEFT - _RIGHT, 1), theme.line)
            write(painter, theme, _LEFT - 5, self._at(0, height).y() + 4, f"{height:g}", align=1)
            write(painter, theme, self._at(height, 0).x(), _BOTTOM + 16, f"{height:g}", align=height)
        along = np.linspace(0, 1, 101)
        for name, impurity in (("entropy", entropy), ("Gini", gini)):
            painter.setPen(QPen(theme.text if impurity is marked else theme.edge, 1.4))
            painter.drawPolyline([self._on(impurity, share) for share in along.tolist()])
            top = self._on(impurity, 0.5)
            write(painter, theme, top.x(), top.y() + 15, name, align=0.5)
        share = float(shares(working.node.statistics)[code])
        branches = shares(working.statistics)[:, code]
        average = float(marked(np.column_stack([branches, 1 - branches])) @ shares(working.weights))
        painter.setPen(QPen(theme.accent, 2.2))
        painter.drawLine(self._on(marked, share), self._at(share, average))
        taken: list[QRectF] = []
        for place in np.argsort(-working.weights[: len(working.named)], kind="stable")[:_MOST_BRANCHES].tolist():
            point = self._on(marked, float(branches[place]))
            painter.setPen(QPen(theme.border, 1, Qt.PenStyle.DotLine))
            painter.drawLine(point, self._at(share, average))
            self._dot(painter, theme, point, theme.forced, working.named[place].name, taken)
        node = self._on(marked, share)
        self._dot(painter, theme, node, theme.accent, "", taken)
        write(painter, theme, node.x() - 6, min(node.y() + 24, _BOTTOM - 4), "node", align=1, ink="accent")
        rest = ", against all the other classes as one" if np.count_nonzero(working.node.statistics) > 2 else ""
        across = f"share of {shortened(working.target.show(code), 20)}{rest}"
        write(painter, theme, self.span / 2, _BOTTOM + 30, across, align=0.5, most=self.span)
        drop = "The line from the node down to the branches' average is the gain."
        is_the_gain = not rest and working.measure.impurity.of is marked
        write(painter, theme, 0, _BOTTOM + 46, drop if is_the_gain else "", most=self.span)

    def _at(self, share: float, height: float) -> QPointF:
        return QPointF(_LEFT + share * (self.span - _LEFT - _RIGHT), _BOTTOM - height * (_BOTTOM - _TOP))

    def _on(self, impurity: Callable[[Array], Array], share: float) -> QPointF:
        return self._at(share, float(impurity(np.array([share, 1 - share]))))

    def _dot(
        self, painter: QPainter, theme: Theme, point: QPointF, colour: QColor, name: str, taken: list[QRectF]
    ) -> None:
        """Its name goes on the first line above it that is free."""
        painter.setPen(QPen(theme.card, 1))
        painter.setBrush(colour)
        painter.drawEllipse(point, 4.5, 4.5)
        name = shortened(name, 16)
        width = SMALL.width(name)
        rect = QRectF(min(max(point.x() - width / 2, _LEFT), self.span - width), point.y() - 18, width, 11)
        while any(map(rect.intersects, taken)):
            rect.translate(0, -12)
        if rect.top() > -3:
            taken.append(rect)
            write(painter, theme, rect.left(), rect.bottom() - 1, name, ink="text")
