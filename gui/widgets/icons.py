"""Icons, drawn from outlines on a 20 by 20 grid in whatever colour the theme asks for."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from engine.resources import RESOURCES
from gui.widgets.appearance import current

_OUTLINES = {
    "open": "M2.5 15.5v-11h5l2 2h8v9z",
    "samples": "M3 4h14v12H3zM3 8h14M8 4v12",
    "reset": "M4.5 4v12M15.5 4.5L8 10l7.5 5.5z",
    "back": "M12.5 4.5L7 10l5.5 5.5",
    "step": "M7.5 4.5L13 10l-5.5 5.5",
    "level": "M4.5 4.5L10 10l-5.5 5.5M10.5 4.5L16 10l-5.5 5.5",
    "finish": "M15.5 4v12M4.5 4.5L12 10l-7.5 5.5z",
    "best-size": "M10 3v4M10 7L5 12v4M10 7l5 5v4",
    "play": "M6 4l10 6-10 6z",
    "pause": "M7 4.5v11M13 4.5v11",
    "fit": "M3 7.5V4h4M13 4h4v3.5M17 12.5V16h-4M7 16H3v-3.5",
    "export": "M10 12.5V3M6.5 6.5L10 3l3.5 3.5M4 11v5.5h12V11",
    "close": "M6 6l8 8M14 6l-8 8",
}


def icon(name: str, colour: QColor) -> QIcon:
    result = QIcon()
    for mode, ink in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, current.theme.border)):
        for pixmap in _drawn(name, ink):
            result.addPixmap(pixmap, mode)
    return result


def _drawn(name: str, colour: QColor) -> Iterator[QPixmap]:
    stroke = f'fill="none" stroke="{colour.name()}" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20"><path {stroke} d="{_OUTLINES[name]}"/></svg>'
    renderer = QSvgRenderer(svg.encode())
    for size in (18, 36, 54):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        yield pixmap


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "treestep.png"))
