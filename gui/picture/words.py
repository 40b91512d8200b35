"""Setting words in lines, for cards and legends."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from gui.picture.fonts import SMALL, Face, in_lines
from gui.picture.theme import Hue

CHIP = 8

Chip = tuple[float, float, Hue]
# Where each part of a phrase starts, and its text, face and ink.
Parts = tuple[tuple[float, str, Face, str], ...]
# A phrase in its place: its left, the middle of its line, its parts and its hue. Few cards of a large tree are
# ever near enough to be read, so runs and chips are made from these only when they are painted.
Placed = tuple[float, float, Parts, Hue | None]


class Run(NamedTuple):
    """Text from a point on its baseline, in the theme's colour called `ink`."""

    x: float
    y: float
    face: Face
    ink: str
    text: str


class Phrase(NamedTuple):
    """Words that stay on one line, behind a chip if there is a hue."""

    parts: Parts
    width: float
    hue: Hue | None

    @staticmethod
    def of(text: str, face: Face = SMALL, ink: str = "muted", hue: Hue | None = None) -> "Phrase":
        return phrase_of(((text, face, ink),), hue)


@lru_cache(maxsize=20_000)
def phrase_of(parts: tuple[tuple[str, Face, str], ...], hue: Hue | None = None) -> Phrase:
    x, placed = 0.0 if hue is None else CHIP + 3, []
    for text, face, ink in parts:
        placed.append((x, text, face, ink))
        x += face.width(text) + 4
    return Phrase(tuple(placed), x - 4, hue)


def runs_of(words: Iterable[Placed]) -> list[Run]:
    return [
        Run(x + start, middle + 0.36 * face.size, face, ink, text)
        for x, middle, parts, _ in words
        for start, text, face, ink in parts
    ]


def chips_of(words: Iterable[Placed]) -> list[Chip]:
    return [(x, middle - CHIP / 2, hue) for x, middle, _, hue in words if hue is not None]


class Page:
    """Sets phrases one after another, and starts a new line where the next would pass `width`."""

    def __init__(self, left: float, top: float, width: float, line: float, gap: float = 9) -> None:
        self.words: list[Placed] = []
        self.left, self.width, self.line, self.gap = left, width, line, gap
        self.x, self.y, self.right = left, top, left

    def add(self, phrases: Iterable[Phrase]) -> None:
        for phrase in phrases:
            if not self.has_room_for(phrase.width):
                self.end_line()
            self._place(phrase.parts, phrase.width, phrase.hue)

    def add_text(self, text: str, face: Face = SMALL, ink: str = "muted", width: float | None = None) -> None:
        if not text:
            return
        for place, line in enumerate(in_lines(face, text, width or self.width)):
            length = face.width(line)
            if place or not self.has_room_for(length):
                self.end_line()
            self._place(((0, line, face, ink),), length, None)

    def has_room_for(self, width: float) -> bool:
        return self.x + width <= self.left + self.width

    def end_line(self) -> None:
        if self.x > self.left:
            self.x, self.y = self.left, self.y + self.line

    def _place(self, parts: Parts, width: float, hue: Hue | None) -> None:
        self.words.append((self.x, self.y + self.line / 2, parts, hue))
        end = self.x + width
        if end > self.right:
            self.right = end
        self.x = end + self.gap
