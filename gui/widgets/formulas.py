"""Lines of arithmetic, typeset with stacked fractions and wrapped between terms."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.explain.formula import Answer, Fraction, Line, Piece, as_text
from gui.picture.cards import Run
from gui.picture.fonts import BODY, Face
from gui.picture.painter import paint_runs, smooth
from gui.widgets.appearance import current

_TEXT, _RESULT, _HEADING = Face(13), Face(13, True), Face(11, True)
_INDENT = 18


class _Typeset(NamedTuple):
    runs: list[Run]
    rules: list[QRectF]
    # The top and bottom of each line that is about a branch.
    bands: dict[int, tuple[float, float]]
    height: float


def _width(piece: Piece) -> float:
    if isinstance(piece, Fraction):
        return max(map(BODY.width, piece)) + 4
    return (_RESULT if isinstance(piece, Answer) else _TEXT).width(piece)


def _rows(line: Line, width: float) -> list[list[tuple[float, Piece]]]:
    """Break at an equals sign where that keeps what follows it on one row."""
    sizes = [sum(map(_width, term)) + 4 for term in line.terms]
    equals = [index for index, term in enumerate(line.terms) if str(term[0]).startswith("=")]
    rows: list[list[tuple[float, Piece]]] = [[]]
    x = 0.0
    for index, term in enumerate(line.terms):
        needed = sizes[index]
        if index in equals[1:]:
            needed = sum(sizes[index : next((later for later in equals if later > index), None)])
        if rows[-1] and x + needed > width:
            rows.append([])
            x = _INDENT
        for piece in term:
            rows[-1].append((x, piece))
            x += _width(piece)
        x += 4
    return rows


def _typeset(lines: Sequence[Line], width: float) -> _Typeset:
    runs, rules, bands, y = [], [], dict[int, tuple[float, float]](), 0.0
    for line in lines:
        if line.heading:
            y += 22 if y else 14
            runs.append(Run(0, y - 3, _HEADING, "muted", line.heading))
        top = y
        for row in _rows(line, width):
            height = 34 if any(isinstance(piece, Fraction) for _, piece in row) else 21
            middle, y = y + height / 2, y + height
            for x, piece in row:
                if isinstance(piece, Fraction):
                    size = _width(piece)
                    rules.append(QRectF(x + 0.5, middle - 0.4, size - 1, 0.9))
                    for text, drop in zip(piece, (-3.5, 12), strict=True):
                        runs.append(Run(x + (size - BODY.width(text)) / 2, middle + drop, BODY, "text", text))
                else:
                    runs.append(
                        Run(x, middle + 4.3, _RESULT if isinstance(piece, Answer) else _TEXT, "text", str(piece))
                    )
        if line.branch is not None:
            bands[line.branch] = bands.get(line.branch, (top, y))[0], y
    return _Typeset(runs, rules, bands, y + 4)


class Formulas(QWidget):
    branch_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(accessibleName="The arithmetic")
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.show_lines([])

    def show_lines(self, lines: Sequence[Line]) -> None:
        self.lines, self._typesets = lines, dict[float, _Typeset]()
        self.setAccessibleDescription("\n".join(map(as_text, lines)))
        self.highlight(None)
        self.updateGeometry()

    def highlight(self, branch: int | None) -> None:
        self._highlighted = branch
        self.update()

    def _at_width(self, pixels: int) -> _Typeset:
        if (width := pixels / current.zoom) not in self._typesets:
            self._typesets = {width: _typeset(self.lines, width), **dict(list(self._typesets.items())[:3])}
        return self._typesets[width]

    def heightForWidth(self, width: int) -> int:
        return round(self._at_width(width).height * current.zoom)

    def sizeHint(self) -> QSize:
        return QSize(200, 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        typeset, theme, zoom = self._at_width(self.width()), current.theme, current.zoom
        top, bottom = event.rect().top() / zoom - 20, event.rect().bottom() / zoom + 20
        with QPainter(self) as painter:
            smooth(painter)
            painter.scale(zoom, zoom)
            if self._highlighted in typeset.bands:
                start, end = typeset.bands[self._highlighted]
                painter.fillRect(QRectF(0, start, self.width(), end - start), theme.tint(theme.accent, 0.2))
            for rule in typeset.rules:
                painter.fillRect(rule, theme.text)
            paint_runs(painter, (run for run in typeset.runs if top < run.y < bottom), theme)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for branch, (top, bottom) in self._at_width(self.width()).bands.items():
            if top <= event.position().y() / current.zoom < bottom:
                self.branch_clicked.emit(branch)
