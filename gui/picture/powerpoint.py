"""Slides as a PowerPoint file, whose titles, tables and sentences can be edited."""

import io
import re
from collections.abc import Sequence
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Length, Pt
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from engine.progress import in_parallel
from engine.wording import NOT_IN_XML
from gui.picture.deck import (
    SENTENCE_FRAME,
    SENTENCE_SIZE,
    SLIDE_HEIGHT,
    SLIDE_WIDTH,
    TABLE_SIZE,
    TITLE_FRAME,
    TITLE_SIZE,
    Slide,
)
from gui.picture.files import as_image, png_bytes
from gui.picture.fonts import Face, wrapped
from gui.picture.sheet import fitted_inside
from gui.picture.theme import THEMES, Theme

# The deck may be shown in a wider typeface than it was measured in.
_ROOM_FOR_TITLE = 0.8 * TITLE_FRAME.width()
_TITLE_ONLY, _ROW_HEIGHT, _PIXELS_A_POINT = 5, 24, 3


def as_powerpoint(slides: Sequence[Slide]) -> bytes:
    deck, theme = Presentation(), THEMES[slides[0].picture.theme]
    deck.slide_width, deck.slide_height = Pt(SLIDE_WIDTH), Pt(SLIDE_HEIGHT)
    about = deck.core_properties
    about.title, about.last_modified_by, about.comments = _printable(slides[0].words.title)[:250], "TreeStep", ""
    for slide, images in zip(slides, in_parallel(_images, slides), strict=True):
        made = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY])
        _fill(made.background, theme.canvas)
        title = made.shapes.title
        title.left, title.top, title.width, title.height = _place(TITLE_FRAME)
        _write(
            title.text_frame,
            wrapped(Face(TITLE_SIZE, True), slide.words.title, _ROOM_FOR_TITLE, 1)[0],
            TITLE_SIZE,
            theme,
            bold=True,
        )
        for image, (sheet, frame) in zip(images, slide.pictures, strict=True):
            made.shapes.add_picture(io.BytesIO(image), *_place(fitted_inside(sheet, frame)))
        if slide.words.table:
            _add_table(made.shapes, slide, theme)
        _write(made.shapes.add_textbox(*_place(SENTENCE_FRAME)).text_frame, slide.words.sentence, SENTENCE_SIZE, theme)
    file = io.BytesIO()
    deck.save(file)
    return file.getvalue()


def _images(slide: Slide) -> list[bytes]:
    return [png_bytes(as_image(sheet, round(frame.width() * _PIXELS_A_POINT))) for sheet, frame in slide.pictures]


def _add_table(shapes: Any, slide: Slide, theme: Theme) -> None:
    frame = QRectF(slide.table_corner.x(), slide.table_corner.y(), sum(slide.widths), _ROW_HEIGHT * len(slide.cells))
    table = shapes.add_table(len(slide.cells), len(slide.widths), *_place(frame)).table
    for column, width in zip(table.columns, slide.widths, strict=True):
        column.width = Pt(width)
    for place, texts in enumerate(slide.cells):
        for cell, text in zip(table.rows[place].cells, texts, strict=True):
            _fill(cell, theme.panel if place else theme.line)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            _write(cell.text_frame, text, TABLE_SIZE, theme, bold=not place)


def _write(frame: Any, text: str, size: int, theme: Theme, *, bold: bool = False) -> None:
    frame.word_wrap = True
    frame.paragraphs[0].alignment = PP_ALIGN.LEFT
    run = frame.paragraphs[0].add_run()
    run.text = _printable(text)
    run.font.size, run.font.bold, run.font.color.rgb = Pt(size), bold, _colour(theme.text)


def _fill(shape: Any, colour: QColor) -> None:
    shape.fill.solid()
    shape.fill.fore_color.rgb = _colour(colour)


def _colour(colour: QColor) -> RGBColor:
    return RGBColor(colour.red(), colour.green(), colour.blue())  # type: ignore[no-untyped-call]


def _place(rect: QRectF) -> tuple[Length, Length, Length, Length]:
    return Pt(rect.x()), Pt(rect.y()), Pt(rect.width()), Pt(rect.height())


def _printable(text: str) -> str:
    return re.sub(NOT_IN_XML, "", text)
