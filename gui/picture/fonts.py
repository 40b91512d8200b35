"""The bundled typeface, and measuring and wrapping text in it."""

import re
import threading
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QGlyphRun, QTextLayout

from engine.resources import RESOURCES

FAMILY = "Inter"
_per_thread = threading.local()


@cache
def load_fonts() -> None:
    for path in (RESOURCES / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))


class Face(NamedTuple):
    size: int
    bold: bool = False

    @property
    def font(self) -> QFont:
        return _loaded(self)[0]

    @lru_cache(maxsize=100_000)  # noqa: B019 - there are only a few faces, and they live as long as the program
    def width(self, text: str) -> float:
        return float(_loaded(self)[1].horizontalAdvance(text))


SMALL_STRONG = Face(11, True)
TITLE, BODY, STRONG, SMALL, HEADING = Face(14, True), Face(12), Face(12, True), Face(11), Face(22, True)


def _loaded(face: Face) -> tuple[QFont, QFontMetricsF]:
    """Qt's fonts belong to the thread that uses them."""
    faces = _per_thread.__dict__.setdefault("faces", {})
    if face not in faces:
        font = QFont(FAMILY)
        font.setPixelSize(face.size)
        font.setWeight(QFont.Weight.DemiBold if face.bold else QFont.Weight.Normal)
        # Unhinted text is as wide at every zoom as it was measured to be.
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        # Inter would turn the user's "->" into an arrow and "3x4" into a product.
        font.setFeature(QFont.Tag("calt"), 0)
        faces[face] = font, QFontMetricsF(font)
    return faces[face]


@lru_cache(maxsize=5_000)
def glyphs_of(face: Face, text: str) -> list[QGlyphRun]:
    """The text ready shaped, from a point on its baseline. For the GUI thread alone."""
    layout = QTextLayout(text, face.font)
    layout.beginLayout()
    line = layout.createLine()
    line.setNumColumns(len(text))
    line.setPosition(QPointF(0, -line.ascent()))
    layout.endLayout()
    return layout.glyphRuns()


@lru_cache(maxsize=20_000)
def wrapped(face: Face, text: str, width: float, most_lines: int) -> tuple[str, ...]:
    """Too long a text loses its middle: survey questions often differ only at the end."""
    if len(text) < 200 and face.width(text) <= width:
        return (text,)
    lines, rest, metrics = list[str](), text if len(text) < 1000 else text[:500] + text[-500:], _loaded(face)[1]
    while metrics.horizontalAdvance(rest) > width and len(lines) < most_lines - 1:
        end = _fitting(metrics, rest, width)
        end = space if (space := rest.rfind(" ", 0, end + 1)) > end // 3 else end
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    if metrics.horizontalAdvance(rest) > width:
        keep = _fitting(metrics, rest[::-1], (width - face.size) / (1 if lines else 2))
        if lines and (space := rest.find(" ", len(rest) - keep - 1, len(rest) - keep // 2)) >= 0:
            keep = len(rest) - space - 1
        rest = f"{'' if lines else rest[: _fitting(metrics, rest, (width - face.size) / 2)]}…{rest[-keep:]}"
    return (*lines, rest)


def in_lines(face: Face, text: str, width: float) -> tuple[str, ...]:
    """All of the text, broken between words. A word may run over `width`, and is broken only past twice that."""
    return (text,) if len(text) < 200 and face.width(text) <= width else _broken(face, text, width)


@lru_cache(maxsize=20_000)
def _broken(face: Face, text: str, width: float) -> tuple[str, ...]:
    lines = [""]
    # A sign stays with its number.
    for word in re.split(r"(?<![≤>=→]) ", text):
        pieces = [word] if face.width(word) <= 2 * width else _pieces_of(face, word, width)
        for place, piece in enumerate(pieces):
            longer = f"{lines[-1]}{' ' if lines[-1] and not place else ''}{piece}"
            if lines[-1] and face.width(longer) > width:
                lines.append(piece)
            else:
                lines[-1] = longer
    return tuple(lines)


def _pieces_of(face: Face, word: str, width: float) -> list[str]:
    """A long word parts best after an underscore or a dash, or before a capital."""
    pieces = []
    for part in re.split(r"(?<=[-_/.,…])|(?<=[a-z])(?=[A-Z])", word):
        pieces += [part] if face.width(part) <= width else list(part)
    return pieces


def _fitting(metrics: QFontMetricsF, text: str, width: float) -> int:
    """How many characters of the text fit."""
    low, high = 1, min(len(text), 400)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if metrics.horizontalAdvance(text[:middle]) <= width else (low, middle - 1)
    return low
