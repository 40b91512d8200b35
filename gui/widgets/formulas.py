"""Lines of arithmetic on screen. Click one to pick its branch."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.explain.formula import Line, as_text
from gui.picture.painter import smooth
from gui.picture.typesetting import Typeset, typeset
from gui.widgets.appearance import current


class Formulas(QWidget):
    branch_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(accessibleName="The arithmetic")
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.show_lines([])

    def show_lines(self, lines: Sequence[Line]) -> None:
        self.lines, self._typesets = lines, dict[float, Typeset]()
        self.setAccessibleDescription("\n".join(map(as_text, lines)))
        self.highlight(None)
        self.updateGeometry()

    def highlight(self, branch: int | None) -> None:
        self._highlighted = branch
        self.update()

    def _at_width(self, pixels: int) -> Typeset:
        if (width := pixels / current.zoom) not in self._typesets:
            self._typesets = {width: typeset(self.lines, width), **dict(list(self._typesets.items())[:3])}
        return self._typesets[width]

    def heightForWidth(self, width: int) -> int:
        return round(self._at_width(width).height * current.zoom)

    def sizeHint(self) -> QSize:
        return QSize(200, 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown, theme, zoom = self._at_width(self.width()), current.theme, current.zoom
        top, bottom = event.rect().top() / zoom - 20, event.rect().bottom() / zoom + 20
        with QPainter(self) as painter:
            smooth(painter)
            painter.scale(zoom, zoom)
            if self._highlighted in shown.bands:
                start, end = shown.bands[self._highlighted]
                painter.fillRect(QRectF(0, start, self.width(), end - start), theme.tint(theme.accent, 0.2))
            shown.paint(painter, theme, top, bottom)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for branch, (top, bottom) in self._at_width(self.width()).bands.items():
            if top <= event.position().y() / current.zoom < bottom:
                self.branch_clicked.emit(branch)
