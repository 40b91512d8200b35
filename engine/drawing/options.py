"""What a picture shows and how large it is."""

from dataclasses import dataclass
from enum import Enum, auto

from engine.id3.tree import ROOT_KEY


class CardSize(Enum):
    FULL = auto()
    # The rest have the way in on the card, and no class names.
    NARROW = auto()
    WIDE = auto()
    # Leaves take one line.
    SLIM = auto()
    # One line for each node, indented under its parent.
    LINE = auto()


@dataclass(frozen=True)
class Style:
    sideways: bool = False
    # Whether a tree that is top down may be turned, if it fits better so.
    may_turn: bool = True
    cards: CardSize = CardSize.FULL
    # For an audience: shares, rows and names, and nothing about how the tree was grown.
    plain: bool = False
    counts: bool = True
    bar: bool = True
    entropy: bool = True
    gain: bool = True
    numbers: bool = True


@dataclass(frozen=True)
class Picture:
    style: Style = Style()
    theme: str = "light"
    transparent: bool = False
    title: str = ""
    scale: float = 2.0
    # As much of the tree as can be drawn, whatever shape that gives.
    whole: bool = False
    # "slide", "slide-4-3" or "page", in place of a scale.
    size: str | None = None
    root: int = ROOT_KEY
    levels: int | None = None
    # "step" or "level", for a series of pictures.
    frames: str | None = None
    worksheet: bool = False
    # "overview" or "regions", in place of the cards; and the two columns of the regions.
    view: str = "cards"
    columns: tuple[str, ...] = ()
