"""What a node says, and where on its card. Cards are cached by content, and have no colours yet."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from engine.wording import weight_text
from gui.picture.fonts import BODY, SMALL, STRONG, TITLE, Face, wrapped
from gui.picture.theme import Hue

PAD, CHIP, BAR_HEIGHT, LINE, MARK_HEIGHT = 10, 8, 7, 16, 20
HISTOGRAM_HEIGHT = 20
_TEXT_WIDTH, _LABEL_WIDTH, _SIDEWAYS_LABEL_WIDTH = 216, 150, 260
_MOST_CLASSES = 16


class Look(Enum):
    OPEN = auto()
    NEXT = auto()
    SPLIT = auto()
    FORCED = auto()
    LEAF = auto()
    EMPTY = auto()


Chip = tuple[float, float, Hue]
# A name and a figure, behind a chip if they have a hue.
Listed = tuple[Hue | None, str, str]


class Run(NamedTuple):
    """Text from a point on its baseline, in the theme's colour called `ink`."""

    x: float
    y: float
    face: Face
    ink: str
    text: str


class Summary(NamedTuple):
    """What a card tells of the rows that reach its node."""

    answer: str
    hue: Hue
    size: str = ""
    # For classes: the index, name and count of each one that is present.
    counts: tuple[tuple[int, str, float], ...] = ()
    is_tie: bool = False
    is_weighted: bool = False
    # For a quantity: its standard deviation, the heights of its bars, and how far along them its mean is.
    spread: str = ""
    histogram: tuple[float, ...] = ()
    mean_at: float = 0.0


class Content(NamedTuple):
    look: Look
    summary: Summary
    title: str
    impurity: str = ""
    # A gain, or the reason for a leaf.
    verdict: str = ""
    # Further lines, with their inks.
    extras: tuple[tuple[str, str], ...] = ()
    number_digits: int = 0
    # What a fold hides.
    mark: str = ""

    @property
    def hue(self) -> Hue:
        return self.summary.hue


class Card(NamedTuple):
    content: Content
    width: float
    height: float
    runs: tuple[Run, ...] = ()
    chips: tuple[Chip, ...] = ()
    bar_top: float | None = None
    # Where the node's number ends.
    number_at: tuple[float, float] = (0, 0)


class Label(NamedTuple):
    width: float
    height: float
    lines: tuple[str, ...]


NO_LABEL = Label(0, 0, ())


@lru_cache(maxsize=20_000)
def label(text: str, sideways: bool) -> Label:
    lines = wrapped(BODY, text, _SIDEWAYS_LABEL_WIDTH if sideways else _LABEL_WIDTH, 2 if sideways else 3)
    return Label(max(map(BODY.width, lines)) + 14, 15 * len(lines) + 4, lines)


def mark_width(mark: str) -> float:
    return SMALL.width(mark) + 18 if mark else 0


def flow(
    entries: Iterable[Listed], width: float, left: float, top: float, face: Face = BODY
) -> tuple[list[Run], list[Chip], float, float]:
    """Wrap (hue, name, count) entries, each behind a chip of its hue. Also gives the right and bottom."""
    runs, chips, x, y, right, line = [], [], left, top, left, face.size + 4
    for hue, whole_name, count in entries:
        count_width = STRONG.width(count) + 5 if count else 0
        indent = 0 if hue is None else CHIP + 5
        # Without the colon, class 1 with 23 rows would read as "1 23".
        name = wrapped(face, whole_name, width - indent - count_width - 4, 1)[0] + (":" if count else "")
        size = indent + face.width(name) + count_width
        if x > left and x + size > left + width:
            x, y = left, y + line
        if hue is not None:
            chips.append((x, y + (line - CHIP) / 2 - 0.3, hue))
        runs.append(Run(x + indent, y + face.size, face, "muted" if hue is None else "text", name))
        if count:
            runs.append(Run(x + size - count_width + 5, y + face.size, STRONG, "text", count))
        right, x = max(right, x + size), x + size + 12
    return runs, chips, right, y + line


@lru_cache(maxsize=40_000)
def card(content: Content, *, counts: bool, bar: bool, compact: bool) -> Card:
    if compact:
        return _one_line(content, counts=counts)
    number_width = 7 * content.number_digits + 17 if content.number_digits else 0
    ink = {Look.OPEN: "muted", Look.EMPTY: "muted", Look.NEXT: "accent"}.get(content.look, "text")
    lines = wrapped(TITLE, content.title, _TEXT_WIDTH, 4)
    runs = [Run(PAD, 21 + 17 * index, TITLE, ink, line) for index, line in enumerate(lines)]
    widths = [TITLE.width(lines[0]) + number_width, *map(TITLE.width, lines[1:])]
    y, bar_top, chips = 11.0 + 17 * len(lines), None, list[Chip]()
    summary = content.summary
    if bar and (summary.counts or summary.histogram):
        bar_top, y = y, y + (HISTOGRAM_HEIGHT if summary.histogram else BAR_HEIGHT) + 5
    for entries in _entries(summary, is_leaf=content.look == Look.LEAF) if counts else ():
        listed, more_chips, right, y = flow(entries, _TEXT_WIDTH, PAD, y)
        runs += listed
        chips += more_chips
        widths.append(right - PAD)

    verdict_face = SMALL if content.look in (Look.LEAF, Look.EMPTY) else STRONG
    gap = 10 if content.impurity and content.verdict else 0
    widths.append(SMALL.width(content.impurity) + gap + verdict_face.width(content.verdict))
    width = round(max(64, *widths, *(SMALL.width(text) for text, _ in content.extras))) + 2 * PAD
    if content.impurity:
        runs.append(Run(PAD, y + 13, SMALL, "muted", content.impurity))
    if content.verdict:
        x = width - PAD - verdict_face.width(content.verdict) if content.impurity else PAD
        runs.append(Run(x, y + 13, verdict_face, "muted" if verdict_face == SMALL else "text", content.verdict))
    y += LINE * bool(content.impurity or content.verdict)
    for text, extra_ink in content.extras:
        runs.append(Run(PAD, y + 13, SMALL, extra_ink, text))
        y += LINE
    return Card(content, width, y + 8, tuple(runs), tuple(chips), bar_top, (width - PAD + 1, 20))


def _entries(summary: Summary, *, is_leaf: bool) -> list[list[Listed]]:
    """Each list starts on a line of its own."""
    size: list[Listed] = [(None, summary.size, "")]
    if summary.histogram:
        spread: list[Listed] = [(None, "SD", summary.spread)] if summary.spread else []
        # A leaf has its mean for a title.
        return [spread + size] if is_leaf else [[(None, "mean", summary.answer), *spread], size]
    if not summary.counts:
        return []
    shown = summary.counts
    if len(shown) > _MOST_CLASSES:
        shown = tuple(sorted(sorted(shown, key=lambda entry: -entry[2])[: _MOST_CLASSES - 4]))
    entries: list[Listed] = [(index, name, weight_text(count)) for index, name, count in shown]
    if others := len(summary.counts) - len(shown):
        rest = sum(entry[2] for entry in summary.counts) - sum(entry[2] for entry in shown)
        entries.append((None, f"{others} other classes", weight_text(rest)))
    return [entries, size] if summary.is_weighted else [entries]


def _one_line(content: Content, *, counts: bool) -> Card:
    """A leaf of a sideways tree."""
    title = wrapped(STRONG, content.title, _TEXT_WIDTH, 1)[0]
    summary = content.summary
    if summary.histogram:
        sizes, figures = [summary.size], [f"SD {summary.spread}" if summary.spread else content.impurity]
    elif len(summary.counts) == 1:
        sizes, figures = [summary.size], []
    else:
        largest = sorted(summary.counts, key=lambda entry: -entry[2])
        parts = [f"{wrapped(SMALL, name, 110, 1)[0]}: {weight_text(count)}" for _, name, count in largest[:3]]
        rest = [f"others: {weight_text(sum(entry[2] for entry in largest[3:]))}"] if largest[3:] else []
        sizes = [", ".join(parts + rest), summary.size if summary.is_weighted else ""]
        figures = [content.impurity, content.verdict]
    text = " · ".join(filter(None, [*(sizes if counts else []), *figures, *(text for text, _ in content.extras)]))
    x = PAD + CHIP + 5 + STRONG.width(title) + 7
    width = round(x + SMALL.width(text) + PAD + (7 * content.number_digits + 15 if content.number_digits else 0))
    ink = "muted" if content.look == Look.EMPTY else "text"
    runs = Run(PAD + CHIP + 5, 15, STRONG, ink, title), Run(x, 15, SMALL, "muted", text)
    return Card(content, width, 21, runs, ((PAD, 6.5, content.hue),), None, (width - PAD + 1, 15))
