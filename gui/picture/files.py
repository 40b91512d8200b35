"""Sheets as PNG, SVG, PDF and GIF."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import shiboken6
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPagedPaintDevice, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from engine.progress import THREADS, in_parallel, report
from engine.wording import NOT_IN_XML
from gui.picture.fonts import FAMILY
from gui.picture.sheet import Printable, Sheet
from gui.picture.theme import THEMES

_FRAME_MS, _LAST_FRAME_MS = 1100, 3500
_GIF_WIDTH = 1920
_STRIP = 128
_SVG_PIECE = 1 << 20
# Qt names the font on every group, and again on each text, which is where it counts.
_FONT_OF_GROUP = re.compile(rf'\nfont-family="{FAMILY}" [^<>\n]*(?=\n>)')


def as_image(sheet: Printable, width: int | None = None) -> QImage:
    """`width` scales the sheet, as for a preview."""
    across, down = sheet.pixels
    across, down = (width, max(1, round(down * width / across))) if width else (across, down)
    clear = sheet.picture.transparent
    image = QImage(across, down, QImage.Format.Format_ARGB32_Premultiplied if clear else QImage.Format.Format_RGB32)
    ground = QColor(Qt.GlobalColor.transparent) if clear else THEMES[sheet.picture.theme].canvas
    with QPainter(image) as painter:
        # In strips: filling a large image in one call would hold up the window's thread.
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        for top in range(0, down, _STRIP):
            report()
            painter.fillRect(0, top, across, _STRIP, ground)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        sheet.paint(painter, across, down, with_ground=False)
    # So that a slide or a document places it at a sensible size.
    dots_per_metre = round(across / sheet.points[0] * 72 / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def png_bytes(image: QImage) -> bytes:
    report()
    buffer = QBuffer()
    # For PNG, a higher quality only means lighter compression, which is much quicker.
    image.save(buffer, "PNG", 70)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def as_png(sheet: Printable) -> bytes:
    return png_bytes(as_image(sheet))


@contextmanager
def _painting_on(device: QPaintDevice) -> Iterator[QPainter]:
    """A large drawing takes a second to end. `QPainter.end` would hold up the window's thread; deleting does not."""
    painter = QPainter(device)
    try:
        yield painter
    finally:
        shiboken6.delete(painter)


def as_svg(sheet: Printable) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator()
    width, height = (round(side / 0.75) for side in sheet.points)
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(QSize(width, height))
    generator.setViewBox(QRect(0, 0, width, height))
    generator.setTitle(sheet.picture.title or "Decision tree")
    generator.setDescription("Drawn with TreeStep")
    with _painting_on(generator) as painter:
        sheet.paint(painter, width, height)
    # In pieces: a large tree makes 100 MB, and one pass over that would hold up the window's thread.
    buffer.open(QBuffer.OpenModeFlag.ReadOnly)
    svg = io.BytesIO()
    while not buffer.atEnd():
        report()
        svg.write(_tidied_svg(bytes((buffer.read(_SVG_PIECE) + buffer.readLine()).data())))
    return svg.getvalue()


def _tidied_svg(lines: bytes) -> bytes:
    # Helvetica and Arial are a little narrower than Inter, so text still fits where Inter is lacking.
    families = f'font-family="{FAMILY}, Helvetica, Arial, sans-serif"'
    text = _FONT_OF_GROUP.sub("", lines.decode(errors="replace")).replace(f'font-family="{FAMILY}"', families)
    return re.sub(NOT_IN_XML, "", text).encode()


def as_pdf(sheet: Printable, *more: Printable) -> bytes:
    """All the pages have the size of the first."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    # Older versions stop at pages of 14,400 points.
    writer.setPdfVersion(QPagedPaintDevice.PdfVersion.PdfVersion_1_6)
    writer.setTitle(sheet.picture.title)
    writer.setCreator("TreeStep")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QSizeF(*sheet.points), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with _painting_on(writer) as painter:
        for number, page in enumerate((sheet, *more)):
            report(number / (len(more) + 1))
            if number:
                writer.newPage()
            painter.save()
            page.paint(painter, writer.width(), writer.height())
            painter.restore()
    return bytes(buffer.data().data())


def as_gif(sheets: Sequence[Sheet]) -> bytes:
    from PIL import Image

    def with_few_colours(frame: Image.Image) -> Image.Image:
        return frame.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)

    def drawn(sheet: Sheet) -> Image.Image:
        image = as_image(sheet, _GIF_WIDTH if sheet.picture.size else None)
        return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "BGRX")

    frames = []
    for first in range(0, len(sheets), THREADS):
        report(first / len(sheets))
        frames += in_parallel(with_few_colours, map(drawn, sheets[first : first + THREADS]))
    buffer, durations = io.BytesIO(), [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    frames[0].save(buffer, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return buffer.getvalue()
