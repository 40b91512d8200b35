"""Lines of arithmetic, typeset with stacked fractions and wrapped between terms."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.explain.formula import Answer, Fraction, Line, Piece
from gui.picture.fonts import BODY, SMALL, Face, in_lines
from gui.picture.painter import paint_runs
from gui.picture.theme import Theme
from gui.picture.words import Run

_TEXT, _RESULT, _HEADING = Face(13), Face(13, True), Face(11, True)
_INDENT = 18


class Typeset(NamedTuple):
    runs: list[Run]
    rules: list[QRectF]
    # The top and bottom of each line that is about a branch.
    bands: dict[int, tuple[float, float]]
    height: float

    def paint(self, painter: QPainter, theme: Theme, top: float = -math.inf, bottom: float = math.inf) -> None:
        for rule in self.rules:
            painter.fillRect(rule, theme.text)
        paint_runs(painter, (run for run in self.runs if top < run.y < bottom), theme)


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


def typeset(lines: Sequence[Line], width: float) -> Typeset:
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
        for text in in_lines(SMALL, line.remark, width) if line.remark else ():
            y += 15
            runs.append(Run(0, y - 3, SMALL, "muted", text))
        if line.branch is not None:
            bands[line.branch] = bands.get(line.branch, (top, y))[0], y
    return Typeset(runs, rules, bands, y + 4)
