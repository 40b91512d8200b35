"""The mutual information of every pair of columns, as a map to click on or to export."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from engine.explain.columns import Overview
from engine.wording import figure
from gui.picture.fonts import BODY, SMALL
from gui.picture.painter import smooth, write
from gui.picture.theme import THEMES, Theme
from gui.widgets.appearance import current
from gui.widgets.basics import tip
from gui.widgets.chart import Chart

_MOST_LABEL, _FOOT = 170, 30


@dataclass(frozen=True)
class MapLayout:
    overview: Overview
    unit: float
    unit_name: str
    width: float
    height: float

    @property
    def count(self) -> int:
        return len(self.overview.shared)

    @property
    def left(self) -> float:
        return (
            min(max(SMALL.width(p.name) for p in self.overview.profiles[: self.count]), _MOST_LABEL, self.width / 3)
            + 12
        )

    @property
    def top(self) -> float:
        return self.left * 0.8 + 10

    @property
    def cell(self) -> float:
        return max(
            min((self.width - self.left * 1.5) / self.count, (self.height - self.top - _FOOT) / self.count, 64), 0.5
        )

    def paint(self, painter: QPainter, theme: Theme) -> None:
        count, cell, left, top = self.count, self.cell, self.left, self.top
        values = self.overview.shared * self.unit
        # A column shares all its entropy with itself, which would wash out the rest.
        pairs = values - np.diag(np.diag(values))
        most = max(float(pairs.max()), 1e-9)
        low, high = (np.array(colour.getRgb(), float) for colour in (theme.card, theme.accent))
        pixels = (low + (high - low) * (pairs / most)[..., np.newaxis]).astype(np.uint8)
        pixels[np.arange(count), np.arange(count)] = theme.line.getRgb()
        area = QRectF(left, top, cell * count, cell * count)
        painter.drawImage(area, QImage(pixels.tobytes(), count, count, 4 * count, QImage.Format.Format_RGBA8888).copy())
        painter.setPen(theme.edge)
        painter.drawRect(area)
        for index in range(0, count, int(np.ceil(13 / cell))):
            name, middle = self.overview.profiles[index].name, (index + 0.5) * cell
            write(painter, theme, left - 6, top + middle + 4, name, align=1, ink="text", most=left - 10)
            painter.save()
            painter.translate(left + middle + 2, top - 5)
            painter.rotate(-52)
            write(painter, theme, 0, 0, name, ink="text", most=left - 10)
            painter.restore()
        for (y, x), value in np.ndenumerate(values) if cell >= 29 else ():
            text = figure(value) if cell >= 38 else f"{value:.2f}"
            ink = "card" if pairs[y, x] > 0.6 * most else "muted" if x == y else "text"
            write(painter, theme, left + (x + 0.5) * cell, top + (y + 0.5) * cell + 4, text, align=0.5, ink=ink)
        y = area.bottom() + 12
        for step in range(20):
            painter.fillRect(QRectF(left + 10 + 4 * step, y, 4.5, 9), theme.tint(theme.accent, step / 19))
        write(painter, theme, left, y + 9, "0")
        write(painter, theme, left + 96, y + 9, f"{figure(most)} {self.unit_name} shared; grey is a column's entropy")


def heat_map_image(overview: Overview, unit: float, unit_name: str) -> QImage:
    theme, count = THEMES["light"], len(overview.shared)
    side = count * (46 if count <= 30 else 14)
    roomy = MapLayout(overview, unit, unit_name, 10_000, 10_000)
    width, height = max(side + 1.5 * roomy.left, 3 * roomy.left, 760), side + roomy.top + _FOOT
    image = QImage(round(2 * width + 80), round(2 * height + 130), QImage.Format.Format_RGB32)
    image.fill(theme.canvas)
    with QPainter(image) as painter:
        smooth(painter)
        painter.scale(2, 2)
        painter.translate(20, 20)
        MapLayout(overview, unit, unit_name, width, height).paint(painter, theme)
        write(painter, theme, 0, height + 22, overview.method, face=BODY)
    return image


class HeatMap(Chart):
    title = "What each pair shares"
    picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__("Mutual information between columns; the arrow keys choose a pair")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        self.setMinimumSize(240, 200)
        self._shown: tuple[Overview, float, str] | None = None
        self.pair = 0, 0

    @property
    def plan(self) -> MapLayout | None:
        return MapLayout(*self._shown, self.span, self.height() / current.zoom) if self._shown else None

    def show_overview(self, shown: tuple[Overview, float, str] | None) -> None:
        self._shown = shown
        self.update()

    def draw(self, painter: QPainter, theme: Theme) -> None:
        if plan := self.plan:
            plan.paint(painter, theme)
            if max(self.pair) < plan.count:
                painter.setPen(QPen(theme.forced, 3 if self.hasFocus() else 2))
                painter.drawRect(
                    QRectF(
                        plan.left + self.pair[1] * plan.cell, plan.top + self.pair[0] * plan.cell, plan.cell, plan.cell
                    )
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if pair := self._pair_at(self.point(event)):
            self.picked.emit(*pair)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        text = ""
        if (pair := self._pair_at(self.point(event))) and (plan := self.plan):
            names = "\n".join(plan.overview.profiles[index].name for index in pair)
            text = f"{names}\n{figure(plan.overview.shared[pair] * plan.unit)} {plan.unit_name}"
        self.setToolTip(tip(text))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
        if (plan := self.plan) and event.key() in moves:
            self.picked.emit(*np.clip(np.add(self.pair, moves[Qt.Key(event.key())]), 0, plan.count - 1).tolist())
        else:
            super().keyPressEvent(event)

    def _pair_at(self, point: QPointF) -> tuple[int, int] | None:
        if (plan := self.plan) is None:
            return None
        pair = int((point.y() - plan.top) // plan.cell), int((point.x() - plan.left) // plan.cell)
        return pair if min(pair) >= 0 and max(pair) < plan.count else None
