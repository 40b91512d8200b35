"""Where a node's words go on its card: first the rows that reach it and then, below a line, its question."""

from functools import lru_cache
from typing import NamedTuple

from engine.drawing.options import CardSize
from engine.wording import weight_text, whole_percent
from gui.picture.content import Content, Look, Summary
from gui.picture.fonts import BODY, SMALL, SMALL_STRONG, STRONG, TITLE, Face, in_lines
from gui.picture.words import Page, Phrase, Placed, Run, phrase_of, runs_of

PAD, BAR_HEIGHT, HISTOGRAM_HEIGHT, MARK_HEIGHT = 9, 7, 20, 18
_TOP, _FULL_WIDTH, _TITLE_WIDTH, _LABEL_WIDTH = 5, 126, 190, 150
_COMPACT_WIDTHS = {CardSize.NARROW: 84, CardSize.WIDE: 214, CardSize.SLIM: 170, CardSize.LINE: 2_000}
_COMPACT_PAD, _COMPACT_LINE = 5, 13
_MOST_CLASSES, _MOST_COMPACT_CLASSES = 12, 4


class Card(NamedTuple):
    content: Content
    width: float
    height: float
    words: tuple[Placed, ...] = ()
    # The left, top, width and height of the class bar or the histogram.
    bar: tuple[float, float, float, float] | None = None
    # Where the line above the question is, and where the node's number ends.
    rule_at: float | None = None
    number_at: tuple[float, float] | None = None

    @property
    def runs(self) -> list[Run]:
        return runs_of(self.words)


class Label(NamedTuple):
    width: float
    height: float
    lines: tuple[str, ...]


NO_LABEL = Label(0, 0, ())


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
    top, room = head.bottom + (6 if rule_at else 0), max(head.right - PAD, _FULL_WIDTH)
    words, right, bottom = _foot(content.title, _title_ink(content), content.verdict, content.asks, top, room)
    width = round(max(right, head.right, 64) + PAD)
    bar_box = None if head.bar is None else (PAD, head.bar[0], width - 2 * PAD, head.bar[1])
    number_at = (width - PAD + 1, head.number_top + 11.5) if number_width else None
    return Card(content, width, bottom + 4, head.words + words, bar_box, rule_at, number_at)


@lru_cache(maxsize=20_000)
def _foot(
    title: str, ink: str, verdict: str, asks: bool, top: float, room: float
) -> tuple[tuple[Placed, ...], float, float]:
    """The part of a full card below its line, with its right and its bottom. Most leaves share a few of these."""
    page = Page(PAD, top, max(room, *map(TITLE.width, in_lines(TITLE, title, _TITLE_WIDTH))), 18)
    page.add_text(title, TITLE, ink, _TITLE_WIDTH)
    if asks:
        page.end_line()
        page.line = 15
    page.add_text(verdict, *_verdict_style(asks, STRONG))
    page.end_line()
    return tuple(page.words), page.right, page.y


class _Head(NamedTuple):
    """The part of a full card above its line. The small nodes of a large tree share a few of these."""

    words: tuple[Placed, ...]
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
    return _Head(tuple(page.words), max(page.right, first_line_right), page.y, number_top, bar_place)


def _compact(content: Content, size: CardSize, counts: bool, bar: bool) -> Card:
    if size == CardSize.SLIM and not content.asks:
        size = CardSize.LINE
    summary, page = content.summary, Page(_COMPACT_PAD, 2, _COMPACT_WIDTHS[size], _COMPACT_LINE, gap=6)
    in_one_line, is_narrow = size == CardSize.LINE, size == CardSize.NARROW
    way_in, title = content.way_in, content.title
    if way_in and content.look in (Look.LEAF, Look.EMPTY):
        # Both may be Yes or No, so a leaf reads as a sentence: "if No → Yes".
        way_in, title = f"if {way_in}", f"→ {title}"
    # On a wide card it is quickest read in one line.
    answers_first = not content.asks and not is_narrow
    page.add_text(way_in, SMALL, "accent")
    page.add_text(content.name and f"“{content.name}”", SMALL_STRONG, "text")
    if answers_first:
        page.add_text(title, SMALL_STRONG, _title_ink(content))
    if counts and summary.share and page.x > _COMPACT_PAD and not is_narrow:
        _add_share(page, summary.share)
    if not in_one_line:
        page.end_line()
    page.add_text(summary.rate, SMALL_STRONG, "text")
    page.add_text(summary.lift and f"{summary.lift}×", SMALL, "text")
    if counts:
        page.add(_bare_figures(summary))
        if is_narrow or not (content.way_in or answers_first):
            _add_share(page, summary.share)
    page.add_text(content.impurity, width=_TITLE_WIDTH)
    for text, ink in content.extras:
        page.add_text(text, SMALL, ink, _TITLE_WIDTH)
    rule_at = None
    if not answers_first:
        if not in_one_line:
            page.end_line()
            rule_at, page.y = page.y + 1, page.y + 2
        page.add_text(title, SMALL_STRONG, _title_ink(content))
        page.add_text(content.verdict if content.asks else "", *_verdict_style(content.asks, SMALL), _TITLE_WIDTH)
    page.end_line()
    width, height = round(max(page.right, 40) + _COMPACT_PAD), page.y + 2
    bar_box = (_COMPACT_PAD, rule_at - 1, width - 2 * _COMPACT_PAD, 2) if bar and rule_at and summary.counts else None
    return Card(content, width, height, tuple(page.words), bar_box, None if bar_box else rule_at)


def _add_share(page: Page, share: str) -> None:
    """Set apart from what is before it, or it would seem to be the share of that class."""
    if share and page.x > page.left and page.has_room_for(SMALL.width(f"· {share}")):
        page.add_text(f"· {share}")
    elif share:
        page.end_line()
        page.add_text(share)


def _title_ink(content: Content) -> str:
    if content.look in (Look.OPEN, Look.EMPTY):
        return "muted"
    return "accent" if content.look == Look.NEXT else "text"


def _verdict_style(asks: bool, face_for_gain: Face) -> tuple[Face, str]:
    return (face_for_gain, "text") if asks else (SMALL, "muted")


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
