"""The values of a column in one box for each branch. Drag a value to another box, or move it with the keys."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from engine.data.attribute import Attribute
from engine.explain.grouping import Boxes, moved
from gui.picture.fonts import BODY, wrapped
from gui.picture.painter import write
from gui.picture.theme import Theme
from gui.widgets.chart import Chart

_PAD, _CHIP, _GAP, _WIDEST = 6, 22, 4, 200
Key = Qt.Key


class GroupBoard(Chart):
    # The boxes as they are, or would be if the value were dropped now.
    rearranged = Signal(object)

    def __init__(self) -> None:
        super().__init__("Groups of values; Left and Right pick a value, and Up and Down move it", 10)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.boxes: Boxes = []
        self.attribute: Attribute | None = None
        # The last box is empty, for a new branch.
        self.box_rects: list[QRectF] = []
        self.chip_rects: dict[int, QRectF] = {}
        self._picked: int | None = None
        self._pointer: QPointF | None = None
        self._over = 0

    def show_boxes(self, boxes: Boxes, attribute: Attribute) -> None:
        """Nothing moves under the pointer in the middle of a drag."""
        if self._pointer is None:
            self.boxes, self.attribute = boxes, attribute
            self.setAccessibleDescription("; ".join(", ".join(map(attribute.show, box)) for box in boxes))
            self._lay_out()

    def resizeEvent(self, event: object) -> None:
        self._lay_out()

    def draw(self, painter: QPainter, theme: Theme) -> None:
        for place, rect in enumerate(self.box_rects):
            is_aimed_at, is_new = self._pointer is not None and place == self._over, place == len(self.boxes)
            painter.setPen(
                QPen(
                    theme.accent if is_aimed_at else theme.edge,
                    1.2,
                    Qt.PenStyle.DashLine if is_new else Qt.PenStyle.SolidLine,
                )
            )
            painter.setBrush(theme.tint(theme.accent) if is_aimed_at else theme.card)
            painter.drawRoundedRect(rect, 6, 6)
            if is_new:
                write(painter, theme, rect.center().x(), rect.center().y() + 4, "Drop here for a new branch", align=0.5)
        for code, rect in sorted(self.chip_rects.items(), key=lambda pair: pair[0] == self._picked):
            is_picked = code == self._picked and (self.hasFocus() or self._pointer is not None)
            if is_picked and self._pointer is not None:
                rect = rect.translated(self._pointer - rect.center())
            painter.setPen(QPen(theme.accent if is_picked else theme.border, 1.8 if is_picked else 1))
            painter.setBrush(theme.panel)
            painter.drawRoundedRect(rect, 10, 10)
            write(
                painter,
                theme,
                rect.center().x(),
                rect.center().y() + 4,
                self._name(code),
                align=0.5,
                face=BODY,
                ink="text",
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.point(event)
        self._picked = next((code for code, rect in self.chip_rects.items() if rect.contains(point)), None)
        if self._picked is not None:
            self._pointer, self._over = point, self._box_of(self._picked)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pointer is None or self._picked is None:
            return
        self._pointer = point = self.point(event)
        over = next((place for place, rect in enumerate(self.box_rects) if point.y() <= rect.bottom()), len(self.boxes))
        if over != self._over:
            self._over = over
            self.rearranged.emit(moved(self.boxes, self._picked, over))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pointer is not None and self._picked is not None:
            self._pointer, self.boxes = None, sorted(moved(self.boxes, self._picked, self._over))
            self._lay_out()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        codes = list(self.chip_rects)
        if event.key() in (Key.Key_Left, Key.Key_Right) and codes:
            place = (
                codes.index(self._picked) + (1 if event.key() == Key.Key_Right else -1) if self._picked in codes else 0
            )
            self._picked = codes[place % len(codes)]
            self.update()
        elif event.key() in (Key.Key_Up, Key.Key_Down) and self._picked in codes:
            to = (self._box_of(self._picked) + (1 if event.key() == Key.Key_Down else -1)) % (len(self.boxes) + 1)
            self.rearranged.emit(moved(self.boxes, self._picked, to))
        else:
            super().keyPressEvent(event)

    def _box_of(self, code: int) -> int:
        return next(place for place, box in enumerate(self.boxes) if code in box)

    def _name(self, code: int) -> str:
        assert self.attribute is not None
        return wrapped(BODY, self.attribute.show(code), _WIDEST, 1)[0]

    def _lay_out(self) -> None:
        self.box_rects, self.chip_rects, top = [], {}, 1.0
        for box in [*self.boxes, []]:
            x, y = float(_PAD), top + _GAP
            for code in box:
                width = BODY.width(self._name(code)) + 18
                if x > _PAD and x + width > self.span - _PAD:
                    x, y = _PAD, y + _CHIP + _GAP
                self.chip_rects[code] = QRectF(x, y, width, _CHIP)
                x += width + _GAP
            self.box_rects.append(QRectF(1, top, self.span - 2, y + _CHIP + _GAP - top))
            top = self.box_rects[-1].bottom() + _GAP
        self.set_height(top)
