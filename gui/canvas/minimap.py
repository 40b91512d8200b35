"""The whole tree in a corner, with a frame around the part that is on screen."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap, QTransform

from gui.picture.painter import paint_tree
from gui.picture.scene import Scene
from gui.widgets.appearance import current

_WIDTH, _HEIGHT, _PAD = 190, 96, 5


class Minimap:
    def __init__(self) -> None:
        self.rect = QRectF()
        self._transform = QTransform()
        self._picture = QPixmap()
        self._drawn: object = None

    def to_scene(self, point: QPointF) -> QPointF:
        return self._transform.inverted()[0].map(point - self.rect.topLeft())

    def place(self, frame: QRectF, keep_clear: QRectF | None) -> None:
        """In the first corner where it is out of the way."""
        lefts, tops = (frame.right() - _WIDTH, frame.left()), (frame.bottom() - _HEIGHT, frame.top())
        corners = [QRectF(left, top, _WIDTH, _HEIGHT) for top in tops for left in lefts]
        self.rect = next((corner for corner in corners if not (keep_clear and corner.intersects(keep_clear))), QRectF())

    def paint(self, painter: QPainter, scene: Scene, view: QRectF, density: float) -> None:
        theme = current.theme
        if self.rect.isNull():
            return
        if self._drawn != (scene, theme, density):
            self._drawn = scene, theme, density
            self._draw(scene, density)
        painter.drawPixmap(self.rect.topLeft(), self._picture)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(theme.edge)
        painter.drawRect(self.rect)
        painter.setPen(QPen(theme.accent, 1.5))
        seen = self._transform.mapRect(view).translated(self.rect.topLeft())
        painter.drawRect(seen.adjusted(-1, -1, 1, 1).intersected(self.rect))

    def _draw(self, scene: Scene, density: float) -> None:
        bounds = scene.bounds
        across, down = (_WIDTH - 2 * _PAD) / bounds.width(), (_HEIGHT - 2 * _PAD) / bounds.height()
        self._transform = QTransform(across, 0, 0, down, _PAD - bounds.x() * across, _PAD - bounds.y() * down)
        self._picture = QPixmap(QSize(_WIDTH, _HEIGHT) * density)
        self._picture.setDevicePixelRatio(density)
        self._picture.fill(current.theme.panel)
        with QPainter(self._picture) as painter:
            painter.setTransform(self._transform)
            paint_tree(painter, scene, current.theme, zoom=0)
