"""What a card says, before it has a place or a colour."""

from enum import IntEnum, auto
from typing import NamedTuple

from gui.picture.theme import Hue


class Look(IntEnum):
    """Integers, because they are the quickest to look up by."""

    OPEN = auto()
    NEXT = auto()
    SPLIT = auto()
    FORCED = auto()
    LEAF = auto()
    EMPTY = auto()


class Summary(NamedTuple):
    """The rows that reach a node."""

    answer: str
    hue: Hue
    size: str = ""
    # Their share of all the rows, in words.
    share: str = ""
    # For classes: the index, name and count of each one that is present, and how far the majority is from a tie.
    counts: tuple[tuple[int, str, float], ...] = ()
    strength: float = 1.0
    is_tie: bool = False
    is_weighted: bool = False
    # For a quantity: its standard deviation, the heights of its bars, and how far along them its mean is.
    spread: str = ""
    histogram: tuple[float, ...] = ()
    mean_at: float = 0.0
    # With a class of interest: the card is shaded in its colour, and gives its rate and lift.
    positive: int | None = None
    rate: str = ""
    lift: str = ""

    @property
    def shade(self) -> Hue:
        return self.hue if self.positive is None else self.positive


class Content(NamedTuple):
    look: Look
    summary: Summary
    # The question, or a leaf's answer.
    title: str
    impurity: str = ""
    # A gain, or the reason for a leaf.
    verdict: str = ""
    # Further lines, with their inks.
    extras: tuple[tuple[str, str], ...] = ()
    number_digits: int = 0
    # What a fold hides.
    mark: str = ""
    # The label of the edge that leads to it, and the user's name for it.
    way_in: str = ""
    name: str = ""

    @property
    def hue(self) -> Hue:
        return self.summary.hue

    @property
    def asks(self) -> bool:
        return self.look in (Look.SPLIT, Look.FORCED)
