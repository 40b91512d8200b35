"""From afar, cards have no room for text. The largest nodes are then named on the screen itself."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gui.canvas.camera import Camera
from gui.picture.content import Look
from gui.picture.fonts import SMALL, STRONG, wrapped
from gui.picture.painter import smooth, write
from gui.picture.scene import Scene
from gui.widgets.appearance import current

_MOST_TRIED, _MOST_SHOWN, _WIDTH = 60, 24, 150


def paint_callouts(painter: QPainter, scene: Scene, camera: Camera, screen: QRectF) -> None:
    theme, zoom = current.theme, current.zoom
    room = np.array([screen.width(), screen.height()]) / zoom
    middles = ((scene.boxes[:, :2] + scene.boxes[:, 2:] / 2) * camera.scale + camera.offset.toTuple()) / zoom
    on_screen = np.flatnonzero(((middles > 0) & (middles < room)).all(1))
    largest = on_screen[np.argsort(-scene.shares[on_screen], kind="stable")[:_MOST_TRIED]]
    taken: list[QRectF] = []
    named: set[int] = set()
    painter.save()
    smooth(painter)
    painter.scale(zoom, zoom)
    for item, (x, y) in zip(largest.tolist(), middles[largest].tolist(), strict=True):
        content, parent = scene.cards[item].content, int(scene.parents[item])
        # A branch's label means nothing under a nameless node.
        makes_sense = not item or parent in named or parent not in on_screen
        if len(taken) == _MOST_SHOWN or not makes_sense:
            continue
        title, way_in = wrapped(STRONG, content.title, _WIDTH, 1)[0], " ".join(scene.labels[item].lines)
        way_in = wrapped(SMALL, way_in, _WIDTH, 1)[0]
        width, height = max(STRONG.width(title), SMALL.width(way_in)) + 12, 31 if way_in else 19
        rect = QRectF(min(max(x - width / 2, 2), room[0] - width - 2), y - height / 2, width, height)
        is_split = content.asks
        # A leaf's name must not seem to be its neighbour's.
        fits = is_split or (content.look == Look.LEAF and width * zoom < scene.boxes[item, 2] * camera.scale[0] + 12)
        if fits and not any(map(rect.intersects, taken)):
            named.add(item)
            taken.append(rect.adjusted(-2, 4, 2, -4))
            colour = theme.colour(content.hue)
            painter.setPen(theme.forced if content.look == Look.FORCED else theme.border if is_split else colour)
            painter.setBrush(theme.card if is_split else theme.fill(content.hue))
            painter.drawRoundedRect(rect, *(3, 3) if is_split else (9, 9))
            write(painter, theme, rect.center().x(), rect.top() + 12, way_in, align=0.5)
            write(painter, theme, rect.center().x(), rect.bottom() - 5, title, align=0.5, face=STRONG, ink="text")
    painter.restore()
