"""The groups that a split makes, as bars with their impurities."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.data.target import Quantity
from engine.explain.working import Working
from engine.wording import brief_amount, counted, weight_text
from gui.picture.fonts import BODY, STRONG
from gui.picture.painter import paint_class_bar, write
from gui.picture.theme import Shade, Theme
from gui.widgets.chart import Chart

_MOST_GROUPS, _GROUP = 8, 31


def groups_height(working: Working) -> float:
    return 62 + _GROUP * min(len(working.branches), _MOST_GROUPS) + 16 * (len(working.branches) > _MOST_GROUPS)


def paint_groups(painter: QPainter, theme: Theme, working: Working, rect: QRectF) -> None:
    """Bars are as long as their share of the node's rows; the average is at the foot of `rect`."""
    left, right, y, measure, target = rect.left(), rect.right(), rect.top() + 14, working.measure, working.target
    is_quantity = isinstance(target, Quantity)
    show = partial(brief_amount, decimals=working.decimals) if is_quantity else working.show
    write(painter, theme, left, y, working.title, face=STRONG, ink="text", most=rect.width())
    for group, weight, impurity in zip(working.named[:_MOST_GROUPS], working.weights, working.impurities, strict=False):
        mean = f", mean {target.show(target.prediction(group.statistics))}" if is_quantity else ""
        room = rect.width() - BODY.width(show(impurity)) - 10
        write(
            painter,
            theme,
            left,
            y + 19,
            f"{group.name} ({weight_text(weight)}{mean})",
            face=BODY,
            ink="text",
            most=room,
        )
        write(painter, theme, right, y + 19, show(impurity), face=BODY, align=1)
        painter.fillRect(QRectF(left, y + 23, rect.width(), 8), theme.line)
        bar = QRectF(left, y + 23, rect.width() * weight / working.weights.sum(), 8)
        if is_quantity:
            painter.fillRect(bar, theme.colour(Shade.at(1)))
        else:
            paint_class_bar(painter, bar, list(enumerate(group.statistics.tolist())), theme)
        y += _GROUP
    if others := max(0, len(working.branches) - _MOST_GROUPS):
        write(painter, theme, left, y + 16, f"and {counted(others, 'more branch', 'more branches')}")
    totals = (f"weighted {measure.impurity.name}", working.after, BODY), (measure.score_name, working.score, STRONG)
    for drop, (name, value, face) in zip((21, 4), totals, strict=True):
        write(
            painter,
            theme,
            left,
            rect.bottom() - drop,
            name,
            face=face,
            ink="text",
            most=rect.width() - face.width(show(value)) - 6,
        )
        write(painter, theme, right, rect.bottom() - drop, show(value), face=face, ink="text", align=1)


class SideBySide(Chart):
    title = "Two splits side by side"

    def __init__(self) -> None:
        super().__init__("Two splits side by side", 10)
        self.workings: Sequence[Working] = ()

    def show_splits(self, workings: Sequence[Working]) -> None:
        self.workings = workings
        self.setAccessibleDescription("; ".join(f"{w.title}: weighted {w.show(w.after)}" for w in workings))
        self.set_height(max(map(groups_height, workings), default=10))

    def draw(self, painter: QPainter, theme: Theme) -> None:
        width = (self.span - 24) / 2
        for index, working in enumerate(self.workings):
            paint_groups(painter, theme, working, QRectF(index * (width + 24), 0, width, self._height))
