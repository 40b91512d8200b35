"""What a picture shows and how large it is."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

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


class HandoutKind(Enum):
    SOLUTION = auto()
    WORKSHEET = auto()
    KEY = auto()
    # As two files.
    WORKSHEET_AND_KEY = auto()


@dataclass(frozen=True)
class Versions:
    """Different small tables, in place of the user's own."""

    count: int
    seed: int = 1
    allows_ties: bool = False


@dataclass(frozen=True)
class Handout:
    kind: HandoutKind = HandoutKind.SOLUTION
    versions: Versions | None = None


class Subject(StrEnum):
    CARDS = "cards"
    OVERVIEW = "overview"
    REGIONS = "regions"


class Size(StrEnum):
    SLIDE = "slide"
    SLIDE_4_3 = "slide-4-3"
    PAGE = "page"
    # The tree's part of a slide in a deck, alone and beside the regions.
    IN_DECK = auto()
    IN_DECK_NARROW = auto()


class Frames(StrEnum):
    """What a series of pictures has one for."""

    STEP = "step"
    LEVEL = "level"


@dataclass(frozen=True)
class Picture:
    style: Style = Style()
    theme: str = "light"
    transparent: bool = False
    title: str = ""
    scale: float = 2.0
    # As much of the tree as can be drawn, whatever shape that gives.
    whole: bool = False
    # In place of a scale.
    size: Size | None = None
    root: int = ROOT_KEY
    levels: int | None = None
    frames: Frames | None = None
    handout: Handout | None = None
    # In a deck, the regions go beside the cards.
    view: Subject = Subject.CARDS
    # Those of the regions.
    columns: tuple[str, ...] = ()

    def is_a_deck(self, suffix: str) -> bool:
        return suffix == ".pptx" or (suffix == ".pdf" and self.frames is not None and self.handout is None)

    def handout_for(self, suffix: str) -> Handout | None:
        if suffix in (".html", ".tex"):
            return self.handout or Handout()
        return self.handout if suffix == ".pdf" else None
