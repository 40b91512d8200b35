"""A sheet: one or two scenes with a title and a legend, at the size that was asked for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from engine.drawing.options import Picture
from gui.picture.fonts import BODY, HEADING, STRONG, TITLE, wrapped
from gui.picture.legend import Legend, legend_of
from gui.picture.painter import paint_runs, paint_tree, smooth
from gui.picture.scene import Scene
from gui.picture.theme import THEMES
from gui.picture.words import Run

MOST_PIXELS, LONGEST_SIDE = 64_000_000, 32_000
# Unless the whole tree is asked for, a picture has a shape that a page can hold.
LONGEST_PAGE_SIDE, MOST_RATIO = 12_000, 3
_MARGIN, _GAP = 28, 56
# Width and height in pixels, the same in points, and the least zoom at which text can be read there.
PRESETS = {
    "slide": ((3840, 2160), (960, 540), 2.5),
    "slide-4-3": ((2880, 2160), (720, 540), 2.5),
    # The tree's part of a slide in a deck, alone and beside the regions.
    "in-deck": ((2640, 1728), (660, 432), 2.5),
    "in-deck-narrow": ((2200, 1728), (550, 432), 2.5),
    "page": ((2480, 3508), (595.28, 841.89), 2.1),
}


class Printable(Protocol):
    """Whatever can be written as a picture file."""

    @property
    def picture(self) -> Picture: ...
    @property
    def pixels(self) -> tuple[int, int]: ...
    @property
    def points(self) -> tuple[float, float]: ...
    def paint(self, painter: QPainter, width: float, height: float, *, with_ground: bool = True) -> None: ...


def fitted_inside(sheet: Printable, frame: QRectF) -> QRectF:
    rect = QRectF(QPointF(), QSizeF(*sheet.pixels).scaled(frame.size(), Qt.AspectRatioMode.KeepAspectRatio))
    rect.moveCenter(frame.center())
    return rect


def paint_inside(painter: QPainter, sheet: Printable, frame: QRectF) -> None:
    rect = fitted_inside(sheet, frame)
    painter.save()
    painter.translate(rect.topLeft())
    sheet.paint(painter, rect.width(), rect.height(), with_ground=False)
    painter.restore()


@dataclass(frozen=True, eq=False)
class Sheet:
    picture: Picture
    scenes: Sequence[Scene]
    # The room that each scene is given; more than it needs in the early frames of a series.
    rooms: Sequence[QRectF]
    captions: Sequence[Sequence[str]] = ()
    footnote: str = ""
    most_pixels: int = MOST_PIXELS
    any_shape: bool = True

    @cached_property
    def _width(self) -> float:
        named = min(2.3 * STRONG.width(self.scenes[0].tree.dataset.target.name), 700)
        title = min(HEADING.width(self.picture.title), 900)
        return max(sum(room.width() for room in self.rooms) + _GAP * (len(self.rooms) - 1), title, named, 340)

    @cached_property
    def _heading(self) -> list[Run]:
        lines = wrapped(HEADING, self.picture.title, self._width + 1, 3) if self.picture.title else ()
        return [Run((self._width - HEADING.width(t)) / 2, 22 + 28 * i, HEADING, "text", t) for i, t in enumerate(lines)]

    @cached_property
    def _legends(self) -> list[Legend]:
        trees = {(scene.tree.dataset.target.name, scene.tree.dataset.classes): scene.tree for scene in self.scenes}
        return [legend_of(tree, min(self._width, 1400), self.scenes[0].style) for tree in trees.values()]

    @cached_property
    def _footnote(self) -> tuple[str, ...]:
        return wrapped(BODY, self.footnote, self._width, 4) if self.footnote else ()

    @property
    def _top(self) -> float:
        return (28 * len(self._heading) + 14) * bool(self._heading) + 19 * max(map(len, self.captions), default=0)

    @cached_property
    def content(self) -> QSizeF:
        below = 22 + sum(legend.height for legend in self._legends) + 18 * len(self._footnote)
        height = self._top + max(room.height() for room in self.rooms) + below
        return QSizeF(self._width + 2 * _MARGIN, height + 2 * _MARGIN)

    @cached_property
    def _padded(self) -> QSizeF:
        longest = 0 if self.any_shape else max(self.content.width(), self.content.height())
        # With a little to spare for whole pixels.
        return self.content.expandedTo(QSizeF(1, 1) * (longest / MOST_RATIO + 2))

    @property
    def needs_padding(self) -> bool:
        return self._padded != self.content

    @cached_property
    def zoom(self) -> float:
        """Pixels for each unit of the scenes."""
        width, height = self._padded.width(), self._padded.height()
        if self.picture.size:
            across, down = self._preset(0)
            return min(across / width, down / height, 8.0)
        longest = LONGEST_SIDE if self.any_shape else LONGEST_PAGE_SIDE
        return min(self.picture.scale, math.sqrt(self.most_pixels / width / height), longest / max(width, height))

    @property
    def legible(self) -> bool:
        return self.zoom >= (PRESETS[self.picture.size][2] if self.picture.size else 1.0)

    @property
    def pixels(self) -> tuple[int, int]:
        size = self._preset(0) if self.picture.size else (self._padded * self.zoom).toTuple()
        return int(size[0]), int(size[1])

    @property
    def points(self) -> tuple[float, float]:
        return self._preset(1) if self.picture.size else (self._padded.width() * 0.75, self._padded.height() * 0.75)

    @property
    def spare(self) -> QSizeF:
        """The room on a slide or a page that the content leaves, in the scenes' units."""
        return QSizeF(*self.pixels) / self.zoom - self.content

    def _preset(self, unit: int) -> tuple[float, float]:
        width, height = PRESETS[self.picture.size or ""][:2][unit]
        lies_down = self.picture.size == "page" and self.content.width() > self.content.height()
        return (height, width) if lies_down else (width, height)

    def paint(self, painter: QPainter, width: float, height: float, *, with_ground: bool = True) -> None:
        """Fill a surface of this size, which has the sheet's proportions."""
        theme, zoom = THEMES[self.picture.theme], self.zoom * width / self.pixels[0]
        if with_ground and not self.picture.transparent:
            painter.fillRect(QRectF(0, 0, width + 1, height + 1), theme.canvas)
        smooth(painter)
        painter.translate((width - self.content.width() * zoom) / 2, (height - self.content.height() * zoom) / 2)
        painter.scale(zoom, zoom)
        painter.translate(_MARGIN, _MARGIN)
        paint_runs(painter, self._heading, theme)
        x = (self._width - sum(room.width() + _GAP for room in self.rooms) + _GAP) / 2
        for index, (scene, room) in enumerate(zip(self.scenes, self.rooms, strict=True)):
            lines = self.captions[index] if self.captions else ()
            for row, text in enumerate(lines):
                face, y = BODY if row else TITLE, self._top - 19 * (len(lines) - row) + 8
                paint_runs(painter, [Run(x + (room.width() - face.width(text)) / 2, y, face, "text", text)], theme)
            painter.save()
            painter.translate(x - room.x(), self._top - room.y())
            paint_tree(painter, scene, theme, zoom=1.0 if zoom > 0.08 else zoom)
            painter.restore()
            x += room.width() + _GAP
        y = self._top + max(room.height() for room in self.rooms) + 22
        for legend in self._legends:
            legend.paint(painter, (self._width - legend.width) / 2, y, theme)
            y += legend.height
        lines_below = enumerate(self._footnote)
        runs = [Run((self._width - BODY.width(t)) / 2, y + 16 + 18 * i, BODY, "muted", t) for i, t in lines_below]
        paint_runs(painter, runs, theme)
