"""What a handout is made of. HTML, LaTeX and PDF are each written from these."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from engine.explain.formula import Line
from engine.explain.working import Working
from engine.id3.tree import Tree


class Heading(NamedTuple):
    text: str
    # 1 is the title.
    level: int = 2


class Tone(Enum):
    PLAIN = auto()
    STRONG = auto()
    QUIET = auto()


class Paragraph(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN


class Cells(NamedTuple):
    """A table, whose first row is its heading."""

    rows: Sequence[Sequence[str]]
    # Whether it is to be filled in by hand, and so needs room.
    is_form: bool = False

    @property
    def form_shares(self) -> list[float]:
        """Of the width: the second column takes most of the writing."""
        others = len(self.rows[0]) - 2
        return [0.2, 0.8 - 0.14 * others, *[0.14] * others]


class Blanks(NamedTuple):
    """Some prompts on one line, each with a rule to write on."""

    prompts: Sequence[str]


class Room(NamedTuple):
    """An empty frame."""

    millimetres: int


class Drawing(NamedTuple):
    tree: Tree
    description: str


class NewPage:
    pass


Block = Heading | Paragraph | Cells | Blanks | Room | Drawing | NewPage | Line


def note(text: str) -> Paragraph:
    return Paragraph(text, Tone.QUIET)


def working_blocks(working: Working) -> list[Block]:
    blocks: list[Block] = [Heading(f"Splitting on {working.title}", 3), Cells(working.table())]
    for line in working.lines:
        blocks += [Heading(line.heading, 4), line] if line.heading else [line]
        if line.remark:
            blocks.append(note(line.remark))
    return blocks
