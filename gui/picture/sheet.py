"""A sheet: one or two scenes with a title and a legend, at the size that was asked for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from engine.drawing.options import Picture, Size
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


class Preset(NamedTuple):
    """A width and a height."""

    pixels: tuple[int, int]
    points: tuple[float, float]
    # The least at which text can be read there.
    zoom: float

    @property
    def lying_down(self) -> "Preset":
        return Preset((max(self.pixels), min(self.pixels)), (max(self.points), min(self.points)), self.zoom)


PRESETS = {
    Size.SLIDE: Preset((3840, 2160), (960, 540), 2.5),
    Size.SLIDE_4_3: Preset((2880, 2160), (720, 540), 2.5),
    Size.IN_DECK: Preset((2640, 1728), (660, 432), 2.5),
    Size.IN_DECK_NARROW: Preset((2200, 1728), (550, 432), 2.5),
    Size.PAGE: Preset((2480, 3508), (595.28, 841.89), 2.1),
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


def begin_sheet(
    painter: QPainter, picture: Picture, surface: QSizeF, content: QSizeF, zoom: float, *, with_ground: bool
) -> None:
    """Paint the ground, and leave the painter at the corner of the content, which is centred."""
    if with_ground and not picture.transparent:
        painter.fillRect(QRectF(0, 0, surface.width() + 1, surface.height() + 1), THEMES[picture.theme].canvas)
    smooth(painter)
    margin = (surface - content * zoom) / 2
    painter.translate(margin.width(), margin.height())
    painter.scale(zoom, zoom)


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
        if self._preset:
            across, down = self._preset.pixels
            return min(across / width, down / height, 8.0)
        longest = LONGEST_SIDE if self.any_shape else LONGEST_PAGE_SIDE
        return min(self.picture.scale, math.sqrt(self.most_pixels / width / height), longest / max(width, height))

    @property
    def legible(self) -> bool:
        return self.zoom >= (self._preset.zoom if self._preset else 1.0)

    @property
    def pixels(self) -> tuple[int, int]:
        size = self._preset.pixels if self._preset else (self._padded * self.zoom).toTuple()
        return int(size[0]), int(size[1])

    @property
    def points(self) -> tuple[float, float]:
        return self._preset.points if self._preset else (self._padded.width() * 0.75, self._padded.height() * 0.75)

    @property
    def spare(self) -> QSizeF:
        """The room on a slide or a page that the content leaves, in the scenes' units."""
        return QSizeF(*self.pixels) / self.zoom - self.content

    @cached_property
    def _preset(self) -> Preset | None:
        if self.picture.size is None:
            return None
        preset = PRESETS[self.picture.size]
        return preset.lying_down if self.content.width() > self.content.height() else preset

    def paint(self, painter: QPainter, width: float, height: float, *, with_ground: bool = True) -> None:
        """Fill a surface of this size, which has the sheet's proportions."""
        theme, zoom = THEMES[self.picture.theme], self.zoom * width / self.pixels[0]
        begin_sheet(painter, self.picture, QSizeF(width, height), self.content, zoom, with_ground=with_ground)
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
