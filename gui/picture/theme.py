"""Colours. A class has the same colour in every view and every theme but print."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from PySide6.QtGui import QColor

# Okabe and Ito's colours, then Tol's muted ones: both sets suit colour-blind readers.
_CLASS_COLOURS = (
    *("#E69F00", "#0A7BC0", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#E3D234", "#6B5BC7"),
    *("#882255", "#44AA99", "#999933", "#CC6677", "#117733", "#AA4499", "#8C6D46", "#8A94A3"),
)
_QUANTITY_COLOUR, _QUANTITY_ON_DARK = 0x0E8FA8, 0x5FE0F5
_GREYS = ("#FFFFFF", "#222222", "#A8A8A8", "#666666", "#DADADA")


SHADES = 16


@dataclass(frozen=True)
class Shade:
    """How high a mean is, from 0 to SHADES."""

    level: int

    @staticmethod
    def at(share: float) -> "Shade":
        return Shade(round(share * SHADES))


# What something is coloured by: its class, or its mean.
Hue = int | Shade


@dataclass(frozen=True, eq=False)
class Theme:
    canvas: QColor
    card: QColor
    panel: QColor
    line: QColor
    edge: QColor
    border: QColor
    text: QColor
    muted: QColor
    accent: QColor
    forced: QColor
    wrong: QColor
    right: QColor
    is_print: bool = False

    def colour(self, hue: Hue) -> QColor:
        if isinstance(hue, Shade):
            highest = _QUANTITY_ON_DARK if self.card.lightness() < 128 else self._deepest
            return _mixed(self.card.rgb(), highest, 0.2 + 0.8 * hue.level / SHADES)
        return _class_colour(hue, self.is_print)

    def fill(self, hue: Hue, strength: float = 1.0) -> QColor:
        """Light enough for text to be read on it. `strength` is how far a majority is from a tie, from 0 to 1."""
        if isinstance(hue, Shade):
            return _mixed(self.card.rgb(), self._deepest, 0.02 + (0.25 if self.is_print else 0.42) * hue.level / SHADES)
        return self.tint(self.colour(hue), round(0.02 + 0.3 * strength**1.5, 2))

    def area(self, hue: Hue, strength: float = 1.0) -> QColor:
        """Bolder than a card's fill, for what is told by its colour alone."""
        if isinstance(hue, Shade):
            return _mixed(self.card.rgb(), self._deepest, 0.08 + (0.4 if self.is_print else 0.62) * hue.level / SHADES)
        return _mixed(self.card.rgb(), self.colour(hue).rgb(), round(0.12 + 0.42 * strength, 2))

    @property
    def _deepest(self) -> int:
        return 0 if self.is_print else _QUANTITY_COLOUR

    def tint(self, colour: QColor, share: float = 0.13) -> QColor:
        """The colour of a card with a little of `colour` mixed in."""
        return self.card if self.is_print else _mixed(self.card.rgb(), colour.rgb(), share)


@cache
def _class_colour(index: int, grey: bool) -> QColor:
    if grey:
        return QColor(_GREYS[index % len(_GREYS)])
    if index < len(_CLASS_COLOURS):
        return QColor(_CLASS_COLOURS[index])
    return QColor.fromHslF(index * 0.618034 % 1, 0.55, 0.4 + 0.12 * (index % 3))


@cache
def _mixed(base: int, added: int, share: float) -> QColor:
    channels = ((base >> shift & 255) * (1 - share) + (added >> shift & 255) * share for shift in (16, 8, 0))
    return QColor(*map(round, channels))


def _theme(colours: str, *, is_print: bool = False) -> Theme:
    values: list[Any] = [QColor(f"#{colour}") for colour in colours.split()]
    return replace(Theme(*values), is_print=is_print)


THEMES = {
    #               canvas card   panel  line   edge   border text   muted  accent forced wrong  right
    "light": _theme("FFFFFF FFFFFF F5F7FA DDE2EA C3CBD8 8F9AAC 1B2330 5A6577 2F5FE0 B4480B C0293B 137547"),
    "dark": _theme("14181F 212833 1A1F28 333C4A 465163 6B778B E8ECF2 A3AEBF 7BA2FF FFA25E FF8793 5FD39A"),
    "print": _theme(
        "FFFFFF FFFFFF FFFFFF 999999 8C8C8C 000000 000000 222222 000000 000000 000000 000000", is_print=True
    ),
}
