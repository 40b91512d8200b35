"""Lines of arithmetic, and how they are written as text, LaTeX and HTML."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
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


def _written(line: Line, write: Callable[[Piece], str], gap: str = " ") -> str:
    return gap.join("".join(map(write, term)) for term in line.terms)


def as_text(line: Line) -> str:
    return _written(line, lambda piece: "/".join(map(_as_one, piece)) if isinstance(piece, Fraction) else piece)


def _as_one(text: str) -> str:
    """On one line, half of a fraction needs brackets unless it is a single figure."""
    return f"({text})" if " " in text or re.match(r"\d+n", text) else text


_LATEX_MATH = {
    "−": "-",
    "×": r"\times ",
    "log₂": r"\log_2",
    "²": "^2",
    "ln": r"\ln",
    "Σ": r"\sum ",
    "√": r"\surd ",
    "·": r"\cdot ",
}
_LATEX_TEXT = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "≤": r"$\le$",
    "…": r"\dots{}",
    "[": "{[}",
    "]": "{]}",
}


def latex_text(text: str) -> str:
    return "".join(_LATEX_TEXT.get(character, character) for character in text)


def as_latex(line: Line) -> str:
    """Inline mathematics, which LaTeX breaks over lines when it is long."""

    def write(piece: Piece) -> str:
        if isinstance(piece, Fraction):
            return rf"\frac{{{write(piece.top)}}}{{{write(piece.bottom)}}}"
        if isinstance(piece, Name):
            return rf"\mbox{{{latex_text(piece)}}}"
        pattern = "|".join([*_LATEX_MATH, "[A-Za-z]{2,}(?: [a-z]+)*"])
        written = re.sub(pattern, lambda found: _LATEX_MATH.get(found[0]) or rf"\mbox{{{found[0]}}}", piece)
        # A bare comma would be followed by a space.
        return re.sub(r"(?<=\d),(?=\d)", "{,}", written)

    return f"${_written(line, write)}$"


def as_html(line: Line) -> str:
    def write(piece: Piece) -> str:
        if isinstance(piece, Fraction):
            return f'<span class="fraction"><span>{piece.top}</span><span>{piece.bottom}</span></span>'
        return f"<b>{piece}</b>" if isinstance(piece, Answer) else escape(piece)

    return '<span class="term">' + _written(line, write, '</span> <span class="term">') + "</span>"
