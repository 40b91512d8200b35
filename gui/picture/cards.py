"""Where a node's words go on its card: first the rows that reach it and then, below a line, its question."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from engine.drawing.options import CardSize
from engine.wording import weight_text, whole_percent
from gui.picture.content import Content, Look, Summary
from gui.picture.fonts import BODY, SMALL, SMALL_STRONG, STRONG, TITLE, Face, in_lines
from gui.picture.theme import Hue

PAD, CHIP, BAR_HEIGHT, HISTOGRAM_HEIGHT, MARK_HEIGHT = 9, 8, 7, 20, 18
_TOP, _FULL_WIDTH, _TITLE_WIDTH, _LABEL_WIDTH = 5, 126, 190, 150
_COMPACT_WIDTHS = {CardSize.NARROW: 84, CardSize.WIDE: 214, CardSize.SLIM: 170, CardSize.LINE: 2_000}
_COMPACT_PAD, _COMPACT_LINE = 5, 13
_MOST_CLASSES, _MOST_COMPACT_CLASSES = 12, 4

Chip = tuple[float, float, Hue]


class Run(NamedTuple):
    """Text from a point on its baseline, in the theme's colour called `ink`."""

    x: float
    y: float
    face: Face
    ink: str
    text: str


class Phrase(NamedTuple):
    """Words that stay on one line, behind a chip if there is a hue."""

    # Where each part starts, and its text, face and ink.
    parts: tuple[tuple[float, str, Face, str], ...]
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


class Card(NamedTuple):
    content: Content
    width: float
    height: float
    runs: tuple[Run, ...] = ()
    chips: tuple[Chip, ...] = ()
    # The left, top, width and height of the class bar or the histogram.
    bar: tuple[float, float, float, float] | None = None
    # Where the line above the question is, and where the node's number ends.
    rule_at: float | None = None
    number_at: tuple[float, float] | None = None


class Label(NamedTuple):
    width: float
    height: float
    lines: tuple[str, ...]


NO_LABEL = Label(0, 0, ())


class Page:
    """Sets phrases one after another, and starts a new line where the next would pass `width`."""

    def __init__(self, left: float, top: float, width: float, line: float, gap: float = 9) -> None:
        self.runs: list[Run] = []
        self.chips: list[Chip] = []
        self.left, self.width, self.line, self.gap = left, width, line, gap
        self.x, self.y, self.right = left, top, left

    def add(self, phrases: Iterable[Phrase]) -> None:
        for phrase in phrases:
            if self.x + phrase.width > self.left + self.width:
                self.end_line()
            x, middle = self.x, self.y + self.line / 2
            if phrase.hue is not None:
                self.chips.append((x, middle - CHIP / 2, phrase.hue))
            for start, text, face, ink in phrase.parts:
                self.runs.append(Run(x + start, middle + 0.36 * face.size, face, ink, text))
            self.right, self.x = max(self.right, x + phrase.width), x + phrase.width + self.gap

    def add_text(self, text: str, face: Face = SMALL, ink: str = "muted", width: float | None = None) -> None:
        for place, line in enumerate(in_lines(face, text, width or self.width) if text else ()):
            length = face.width(line)
            if place or self.x + length > self.left + self.width:
                self.end_line()
            self.runs.append(Run(self.x, self.y + self.line / 2 + 0.36 * face.size, face, ink, line))
            self.right, self.x = max(self.right, self.x + length), self.x + length + self.gap

    def end_line(self) -> None:
        if self.x > self.left:
            self.x, self.y = self.left, self.y + self.line


@lru_cache(maxsize=20_000)
def label(text: str) -> Label:
    lines = in_lines(BODY, text, _LABEL_WIDTH)
    return Label(max(map(BODY.width, lines)) + 14, 15 * len(lines) + 4, lines)


def mark_width(mark: str) -> float:
    return SMALL.width(mark) + 14 if mark else 0


@lru_cache(maxsize=40_000)
def card(content: Content, size: CardSize, *, counts: bool, bar: bool) -> Card:
    return _full(content, counts, bar) if size == CardSize.FULL else _compact(content, size, counts, bar)


def _full(content: Content, counts: bool, bar: bool) -> Card:
    number_width = 7 * content.number_digits + 15 if content.number_digits else 0
    head = _head(content.summary, content.name, content.impurity, content.extras, number_width, counts, bar)
    rule_at = head.bottom + 3 if head.bottom > _TOP else None
    titles, ink = in_lines(TITLE, content.title, _TITLE_WIDTH), _title_ink(content)
    page = Page(
        PAD, head.bottom + (6 if rule_at else 0), max(head.right - PAD, _FULL_WIDTH, *map(TITLE.width, titles)), 18
    )
    page.add_text(content.title, TITLE, ink, _TITLE_WIDTH)
    if content.asks:
        page.end_line()
        page.line = 15
    page.add_text(content.verdict, *_verdict_style(content, STRONG))
    page.end_line()
    width = round(max(page.right, head.right, 64) + PAD)
    bar_box = None if head.bar is None else (PAD, head.bar[0], width - 2 * PAD, head.bar[1])
    number_at = (width - PAD + 1, head.number_top + 11.5) if number_width else None
    return Card(content, width, page.y + 4, (*head.runs, *page.runs), head.chips, bar_box, rule_at, number_at)


class _Head(NamedTuple):
    """The part of a full card above its line. The small nodes of a large tree share a few of these."""

    runs: tuple[Run, ...]
    chips: tuple[Chip, ...]
    right: float
    bottom: float
    number_top: float
    # The top and the height of the class bar or the histogram.
    bar: tuple[float, float] | None


@lru_cache(maxsize=20_000)
def _head(
    summary: Summary,
    name: str,
    impurity: str,
    extras: tuple[tuple[str, str], ...],
    number_width: int,
    counts: bool,
    bar: bool,
) -> _Head:
    page = Page(PAD, _TOP, _FULL_WIDTH, 15)
    page.add_text(name, STRONG, "accent")
    page.end_line()
    number_top = page.y
    if counts and summary.size:
        page.add([phrase_of(((summary.size, SMALL, "text"), (f"· {summary.share}", SMALL, "muted")))])
    first_line_right = page.x - page.gap + number_width if page.x > PAD else PAD + number_width
    page.x += 1 if number_width else 0
    page.end_line()
    page.width = max(page.width, first_line_right - PAD) if summary.histogram else page.width
    bar_place = None
    if bar and (summary.counts or summary.histogram):
        bar_place = page.y + 2, HISTOGRAM_HEIGHT if summary.histogram else BAR_HEIGHT
        page.y += bar_place[1] + 6
    if summary.rate:
        page.add_text(summary.rate, STRONG, "text", _TITLE_WIDTH)
        page.end_line()
        page.add_text(summary.lift and f"{summary.lift} times the average", SMALL, "text")
        page.end_line()
    if counts:
        page.add(_named_figures(summary))
        page.end_line()
    page.add_text(impurity)
    for text, ink in extras:
        page.end_line()
        page.add_text(text, SMALL, ink, _TITLE_WIDTH)
    page.end_line()
    return _Head(tuple(page.runs), tuple(page.chips), max(page.right, first_line_right), page.y, number_top, bar_place)


def _compact(content: Content, size: CardSize, counts: bool, bar: bool) -> Card:
    if size == CardSize.SLIM and not content.asks:
        size = CardSize.LINE
    summary, page = content.summary, Page(_COMPACT_PAD, 2, _COMPACT_WIDTHS[size], _COMPACT_LINE, gap=6)
    in_one_line, is_narrow = size == CardSize.LINE, size == CardSize.NARROW
    page.add_text(content.way_in, SMALL, "accent")
    page.add_text(content.name and f"“{content.name}”", SMALL_STRONG, "text")
    # A leaf of a wide card is quickest read with its answer beside the way in.
    answers_first = not content.asks and not is_narrow
    if answers_first:
        page.add_text(f"→ {content.title}" if content.way_in else content.title, SMALL_STRONG, _title_ink(content))
    if counts and summary.share and page.x > _COMPACT_PAD and not is_narrow:
        page.add_text(summary.share)
    if not in_one_line:
        page.end_line()
    page.add_text(summary.rate, SMALL_STRONG, "text")
    page.add_text(summary.lift and f"{summary.lift}×", SMALL, "text")
    if counts:
        page.add(_bare_figures(summary))
        if is_narrow or not (content.way_in or answers_first):
            page.add_text(summary.share)
    page.add_text(content.impurity, width=_TITLE_WIDTH)
    for text, ink in content.extras:
        page.add_text(text, SMALL, ink, _TITLE_WIDTH)
    rule_at = None
    if not answers_first:
        if not in_one_line:
            page.end_line()
            rule_at, page.y = page.y + 1, page.y + 2
        page.add_text(content.title, SMALL_STRONG, _title_ink(content))
        page.add_text(content.verdict if content.asks else "", *_verdict_style(content, SMALL), _TITLE_WIDTH)
    page.end_line()
    width, height = round(max(page.right, 40) + _COMPACT_PAD), page.y + 2
    bar_box = (_COMPACT_PAD, rule_at - 1, width - 2 * _COMPACT_PAD, 2) if bar and rule_at and summary.counts else None
    return Card(content, width, height, tuple(page.runs), tuple(page.chips), bar_box, None if bar_box else rule_at)


def _title_ink(content: Content) -> str:
    if content.look in (Look.OPEN, Look.EMPTY):
        return "muted"
    return "accent" if content.look == Look.NEXT else "text"


def _verdict_style(content: Content, face_for_gain: Face) -> tuple[Face, str]:
    return (face_for_gain, "text") if content.asks else (SMALL, "muted")


def _named_figures(summary: Summary) -> list[Phrase]:
    if summary.histogram:
        named = ("mean:", summary.answer), ("SD:", summary.spread)
        return [phrase_of(((name, BODY, "muted"), (figure, STRONG, "text"))) for name, figure in named if figure]
    total = sum(count for _, _, count in summary.counts)
    if summary.rate and len(summary.counts) <= 2:
        # The rate has given their shares.
        return [
            phrase_of(((f"{name}:", BODY, "text"), (weight_text(count), BODY, "text")), index)
            for index, name, count in summary.counts
        ]
    return [
        # Without the colon, class 1 with 23 rows would read as "1 23".
        phrase_of(
            (
                (f"{name}:", BODY, "text"),
                (weight_text(count), STRONG, "text"),
                (f"({whole_percent(count / total)})", SMALL, "muted"),
            ),
            index,
        )
        for index, name, count in _commonest(summary, _MOST_CLASSES)
    ]


def _bare_figures(summary: Summary) -> list[Phrase]:
    """The chips stand for the classes' names, and only the majority has its share."""
    if summary.histogram:
        spread = [Phrase.of(f"SD {summary.spread}")] if summary.spread else []
        return [
            phrase_of((("mean", SMALL, "muted"), (summary.answer, SMALL_STRONG, "text"))),
            *spread,
            Phrase.of(summary.size),
        ]
    if summary.rate and len(summary.counts) <= 2:
        return [Phrase.of(summary.size)]
    total, phrases = sum(count for _, _, count in summary.counts), []
    for index, name, count in _commonest(summary, _MOST_COMPACT_CLASSES):
        parts = [(weight_text(count) if index is not None else f"{name}: {weight_text(count)}", SMALL_STRONG, "text")]
        if index == summary.hue and not summary.rate:
            parts.append((f"({whole_percent(count / total)})", SMALL, "muted"))
        phrases.append(phrase_of(tuple(parts), index))
    return [*phrases, Phrase.of(summary.size)] if summary.is_weighted else phrases


def _commonest(summary: Summary, most: int) -> list[tuple[int | None, str, float]]:
    """Any others are added up, and have no index."""
    if len(summary.counts) <= most:
        return list(summary.counts)
    by_count = sorted(summary.counts, key=lambda entry: -entry[2])
    shown, others = sorted(by_count[: most - 1]), by_count[most - 1 :]
    return [*shown, (None, f"{len(others)} others", sum(count for _, _, count in others))]
