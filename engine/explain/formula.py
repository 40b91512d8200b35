"""Lines of arithmetic, and how they are written as text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Fraction(NamedTuple):
    top: str
    bottom: str


class Name(str):
    """The user's own words, which are never read as markup."""


class Answer(str):
    """The figure that a line arrives at, which is set in bold."""


Piece = str | Fraction
# A line may break between terms, but not inside one.
Term = tuple[Piece, ...]


@dataclass(frozen=True)
class Line:
    terms: list[Term]
    # A heading for this line and those after it.
    heading: str = ""
    # The position of the branch that the line is about.
    branch: int | None = None
    # A sentence to go below it.
    remark: str = ""


def written(line: Line, write: Callable[[Piece], str], gap: str = " ") -> str:
    return gap.join("".join(map(write, term)) for term in line.terms)


def as_text(line: Line) -> str:
    return written(line, lambda piece: "/".join(map(_as_one, piece)) if isinstance(piece, Fraction) else piece)


def _as_one(text: str) -> str:
    """On one line, half of a fraction needs brackets unless it is a single figure."""
    return f"({text})" if " " in text or re.match(r"\d+n", text) else text
