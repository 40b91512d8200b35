"""A handout on A4 pages. Each block becomes bands, and the bands are dealt onto pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen

from engine.drawing.options import Picture, Size
from engine.explain.formula import Line
from engine.id3.tree import Tree
from engine.progress import report
from engine.teaching.blocks import Blanks, Block, Cells, Drawing, Heading, NewPage, Paragraph, Room, Tone
from engine.teaching.handouts import Paper
from engine.wording import shortened
from gui.picture.fonts import BODY, SMALL_STRONG, Face, wrapped
from gui.picture.painter import smooth, write
from gui.picture.sheet import PRESETS, Sheet, paint_inside
from gui.picture.tabular import Tabular, natural_widths
from gui.picture.theme import THEMES, Theme
from gui.picture.typesetting import typeset

_WIDTH, _HEIGHT, _MARGIN = 794, 1123, 62
_TEXT_WIDTH = _WIDTH - 2 * _MARGIN
_PIXELS_A_MILLIMETRE = 96 / 25.4
_TEXT = Face(13)
# By level: the face, and the room above.
_HEADINGS = {1: (Face(22, True), 0), 2: (Face(16, True), 18), 3: (Face(14, True), 14), 4: (SMALL_STRONG, 6)}
_SHORT_TABLE = 8


class Band(NamedTuple):
    """A part that no page break may cut. It is painted from its own top left corner."""

    height: float
    paint: Callable[[QPainter, Theme], object]
    keeps_with_next: bool = False
    # What must come before it on a new page: its table's heading.
    header: "Band | None" = None


@dataclass(frozen=True, eq=False)
class PrintedPage:
    picture: Picture
    bands: list[Band]
    footer: str
    pixels = (_WIDTH * 2, _HEIGHT * 2)
    points = PRESETS[Size.PAGE].points

    def paint(self, painter: QPainter, width: float, height: float, *, with_ground: bool = True) -> None:
        theme = THEMES[self.picture.theme]
        if with_ground:
            painter.fillRect(QRectF(0, 0, width + 1, height + 1), theme.canvas)
        smooth(painter)
        painter.scale(width / _WIDTH, width / _WIDTH)
        write(painter, theme, _WIDTH / 2, _HEIGHT - 30, self.footer, align=0.5, most=_TEXT_WIDTH)
        painter.translate(_MARGIN, _MARGIN)
        for band in self.bands:
            painter.save()
            band.paint(painter, theme)
            painter.restore()
            painter.translate(0, band.height)


def pages_of(paper: Paper, picture: Picture, sheet_of: Callable[[Tree], Sheet]) -> list[PrintedPage]:
    parts: list[tuple[str, list[Band]]] = []
    for block in paper.blocks:
        report()
        if isinstance(block, Heading) and block.level == 1:
            parts.append((block.text, []))
        parts[-1][1].extend(_bands(block, sheet_of))
    pages = []
    for title, bands in parts:
        dealt_out = _dealt(bands)
        for number, own in enumerate(dealt_out, 1):
            pages.append(PrintedPage(picture, own, f"{shortened(title, 80)} · page {number} of {len(dealt_out)}"))
    return pages


def _dealt(bands: Sequence[Band]) -> list[list[Band]]:
    pages: list[list[Band]] = [[]]
    room, together = _HEIGHT - 2 * _MARGIN, list[Band]()
    for band in bands:
        together.append(band)
        height = sum(each.height for each in together)
        if band.keeps_with_next and band is not bands[-1] and height < room / 2:
            continue
        if pages[-1] and sum(each.height for each in pages[-1]) + height > room:
            pages.append([together[0].header] if together[0].header else [])
        pages[-1] += together
        together = []
    return pages


def _bands(block: Block, sheet_of: Callable[[Tree], Sheet]) -> list[Band]:
    match block:
        case Heading(text, level):
            face, above = _HEADINGS[level]
            bands = [_gap(above), *_words(text, face, "muted" if level == 4 else "text"), _gap(0 if level == 4 else 5)]
            return [band._replace(keeps_with_next=True) for band in bands]
        case Paragraph(text, tone):
            face = {Tone.PLAIN: _TEXT, Tone.STRONG: Face(13, True), Tone.QUIET: BODY}[tone]
            return [*_words(text, face, "muted" if tone == Tone.QUIET else "text"), _gap(6)]
        case Cells():
            return [*_table(block), _gap(8)]
        case Blanks(prompts):
            return [Band(38, partial(_paint_blanks, prompts), keeps_with_next=len(prompts) > 1)]
        case Room(millimetres):
            return [Band(millimetres * _PIXELS_A_MILLIMETRE, partial(_paint_frame, millimetres * _PIXELS_A_MILLIMETRE))]
        case Drawing(tree, _):
            sheet = sheet_of(tree)
            scale = min(0.8, _TEXT_WIDTH / sheet.pixels[0], 0.8 * _HEIGHT / sheet.pixels[1])
            frame = QRectF(0, 0, _TEXT_WIDTH, sheet.pixels[1] * scale)
            return [Band(frame.height(), lambda painter, _: paint_inside(painter, sheet, frame))]
        case Line():
            arithmetic = typeset([Line(block.terms)], _TEXT_WIDTH)
            return [Band(arithmetic.height - 2, arithmetic.paint)]
        case NewPage():
            # Each title starts a page.
            return []


def _gap(height: float) -> Band:
    return Band(height, lambda painter, theme: None)


def _words(text: str, face: Face, ink: str) -> list[Band]:
    def paint(line: str, painter: QPainter, theme: Theme) -> None:
        write(painter, theme, 0, 1.1 * face.size, line, face=face, ink=ink)

    return [Band(1.45 * face.size, partial(paint, line)) for line in wrapped(face, text, _TEXT_WIDTH, 40)]


def _table(cells: Cells) -> list[Band]:
    widths = (
        [_TEXT_WIDTH * share for share in cells.form_shares]
        if cells.is_form
        else natural_widths(cells.rows, 12, _TEXT_WIDTH)
    )
    table = Tabular(cells.rows, widths, 12, 44 if cells.is_form else 0)
    scale = min(_TEXT_WIDTH / sum(widths), 1)

    def paint(place: int, painter: QPainter, theme: Theme) -> None:
        painter.scale(scale, scale)
        table.paint_row(painter, theme, place)

    header = Band(table.heights[0] * scale, partial(paint, 0), keeps_with_next=True)
    is_short = len(cells.rows) <= _SHORT_TABLE
    rows = [Band(height * scale, partial(paint, place), is_short, header) for place, height in enumerate(table.heights)]
    return [header, *rows[1:]]


def _paint_blanks(prompts: Sequence[str], painter: QPainter, theme: Theme) -> None:
    x, rule = 0.0, (_TEXT_WIDTH - sum(_TEXT.width(prompt) + 16 for prompt in prompts) + 10) / len(prompts)
    for prompt in prompts:
        write(painter, theme, x, 24, prompt, face=_TEXT, ink="text")
        x += _TEXT.width(prompt) + 6
        painter.fillRect(QRectF(x, 26, rule, 0.7), theme.border)
        x += rule + 10


def _paint_frame(height: float, painter: QPainter, theme: Theme) -> None:
    painter.setPen(QPen(theme.edge, 0.7))
    painter.drawRect(QRectF(0, 0, _TEXT_WIDTH, height))
