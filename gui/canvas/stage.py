"""Showing a scene: the camera, the slide from one scene to the next, zooming and dragging."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from engine.arrays import Array
from gui.canvas.callouts import paint_callouts
from gui.canvas.camera import MOST_ZOOM, Camera, fitting
from gui.canvas.minimap import Minimap
from gui.picture.legend import legend_of
from gui.picture.painter import SKETCH, TITLES_ONLY, paint_tree, smooth
from gui.picture.scene import Scene
from gui.widgets.appearance import current

_CLOSE = 0.9
_SLIDE_MS = 280
_MOST_SLIDING, _MOST_NEW = 2_000, 150


class Stage(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name, minimumWidth=220, minimumHeight=140)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scene: Scene | None = None
        self.camera = Camera()
        # Until the user takes the camera, it keeps the whole tree in view.
        self.fitted = True
        self.minimap = Minimap()
        self._pressed: QPointF | None = None
        self._dragged = self._in_minimap = False
        self._from_camera = self.camera
        self._from_cards: tuple[Array, Array] | None = None
        self._slide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_SLIDE_MS)
        self._slide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._slide.valueChanged.connect(lambda: self.update())

    @property
    def sliding(self) -> bool:
        return self._slide.state() == QVariantAnimation.State.Running

    @property
    def frame(self) -> QRectF:
        """The part of the widget that the tree may fill, above the legend."""
        legend = legend_of(self.scene.tree, self._legend_width).height * current.zoom if self.scene else 0
        return QRectF(self.rect()).adjusted(20, 18, -20, -26 - min(legend, self.height() / 3))

    @property
    def _legend_width(self) -> float:
        # The corner beside it is left for a hint.
        return max(self.width() / current.zoom - (370 if self.width() > 700 else 40), 160)

    def lit_items(self) -> Collection[int]:
        return ()

    def show_scene(self, scene: Scene | None, focus: int | None = None, *, whole: bool = False) -> None:
        """Keep the item `focus` and its children in view, or else the `whole` tree if it was before."""
        before, self.scene = self.scene, scene
        if scene is None or before is None:
            self._slide.stop()
            self.fit(slide=False)
            return
        everything = self._fitting()
        camera = replace(self.camera, least=everything.least)
        if self.fitted and (whole or focus is None or everything.zoom >= TITLES_ONLY):
            camera = everything
        elif focus is not None:
            if (old := before.item_of.get(int(scene.keys[focus]))) is not None:
                camera = camera.placing(_top(scene, focus), self.camera.transform.map(_top(before, old)))
            camera = self._on_family(camera, focus, closer=self.fitted)
        # New cards start on top of their parents, so all of them would be painted at once.
        slides = camera.zoom >= SKETCH and len(scene.nodes) <= min(len(before.nodes) + _MOST_NEW, _MOST_SLIDING)
        self._move(camera, _origins(before, scene) if slides else None)

    def fit(self, *, slide: bool = True) -> None:
        self.fitted = True
        if self.scene and slide:
            self._move(self._fitting())
        elif self.scene:
            self.camera = self._fitting()
        self.update()

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        self._take(self.camera.zoomed(self.camera.zoom * factor, self.frame.center() if around is None else around))

    def pan_by(self, pixels: QPointF) -> None:
        self._take(self.camera.panned(pixels))

    def bring_into_view(self, item: int, *, closer: bool = False) -> None:
        assert self.scene is not None
        camera = self.camera
        if closer and camera.zoom < _CLOSE * current.zoom:
            camera = replace(camera, zoom=_CLOSE * current.zoom).placing(_top(self.scene, item), self.frame.center())
        camera = camera.showing(self.scene.bounds_of(np.array([item])), self.frame)
        if camera != self.camera:
            self.fitted = False
            self._move(camera)

    def item_at(self, point: QPointF) -> int | None:
        slack = QPointF(*(4 / scale for scale in self.camera.scale))
        return self.scene.item_at(self.camera.to_scene(point), slack) if self.scene else None

    def rect_of(self, item: int) -> QRectF:
        assert self.scene is not None
        return self.camera.transform.mapRect(QRectF(*self.scene.boxes[item]))

    def clicked(self, point: QPointF) -> None:
        """A press and release with no drag between."""

    def paint_over(self, painter: QPainter) -> None:
        """Anything that floats above the tree."""

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, scene, screen = current.theme, self.scene, QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.canvas)
            if scene is None:
                return
            camera, corners, opacity = self._shown_camera(), None, None
            if self.sliding and self._from_cards is not None:
                share, (origins, is_new) = self._slide.currentValue(), self._from_cards
                corners = origins + (scene.boxes[:, :2] - origins) * share
                opacity = np.where(is_new, share, 1.0)
            painter.setTransform(camera.transform)
            view, lit = camera.seen(screen), self.lit_items()
            paint_tree(painter, scene, theme, view=view, zoom=camera.zoom, corners=corners, opacity=opacity, lit=lit)
            painter.resetTransform()
            if camera.zoom < SKETCH:
                paint_callouts(painter, scene, camera, screen)
            self._paint_legend(painter, scene)
            if self._has_minimap():
                self.minimap.paint(painter, scene, self.frame, view, self.devicePixelRatioF())
            self.paint_over(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.scene and self.fitted and self._shows_all(event.oldSize().width(), event.oldSize().height()):
            self.camera = self._fitting()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Two fingers on a touchpad scroll; a wheel, or Ctrl, zooms.
        if (
            event.phase() != Qt.ScrollPhase.NoScrollPhase
            and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            self.pan_by(QPointF(event.pixelDelta()))
        else:
            self.zoom_by(1.0017 ** event.angleDelta().y(), event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed, self._dragged = event.position(), False
            self._in_minimap = self._has_minimap() and self.minimap.rect.contains(event.position())
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        moved = event.position() - self._pressed
        if self._in_minimap:
            self._take(self.camera.placing(self.minimap.to_scene(event.position()), self.frame.center()))
        elif self._dragged or moved.manhattanLength() > 4:
            self._pressed, self._dragged = event.position(), True
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.pan_by(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        self.unsetCursor()
        if pressed is not None and not (self._dragged or self._in_minimap):
            self.clicked(event.position())

    def _fitting(self) -> Camera:
        assert self.scene is not None
        return fitting(self.scene.bounds, self.frame, 1.25 * current.zoom)

    def _on_family(self, camera: Camera, item: int, *, closer: bool) -> Camera:
        assert self.scene is not None
        family = self.scene.bounds_of(np.append(np.flatnonzero(self.scene.parents == item), item))
        fits = fitting(family, self.frame, MOST_ZOOM).zoom
        if closer and not TITLES_ONLY <= camera.zoom <= fits:
            # All of the new branches if their titles can be read, or else some of them in full.
            zoom = min(fits if fits >= SKETCH else 0.7, _CLOSE * current.zoom)
            camera = replace(camera, zoom=zoom).placing(family.center(), self.frame.center())
        return camera.showing(family, self.frame).showing(self.scene.bounds_of(np.array([item])), self.frame)

    def _shown_camera(self) -> Camera:
        if not self.sliding:
            return self.camera
        return self._from_camera.towards(self.camera, self._slide.currentValue(), QRectF(self.rect()))

    def _move(self, camera: Camera, cards: tuple[Array, Array] | None = None) -> None:
        self._from_camera, self._from_cards, self.camera = self._shown_camera(), cards, camera
        self._slide.stop()
        self._slide.start()
        self.update()

    def _take(self, camera: Camera) -> None:
        self._slide.stop()
        self.camera, self.fitted = camera, False
        self.update()

    def _shows_all(self, width: float, height: float) -> bool:
        assert self.scene is not None
        return width < 0 or self.camera.seen(QRectF(0, 0, width, height)).contains(self.scene.bounds)

    def _has_minimap(self) -> bool:
        return self.scene is not None and self.width() > 480 and not self._shows_all(self.width(), self.height())

    def _paint_legend(self, painter: QPainter, scene: Scene) -> None:
        legend, theme = legend_of(scene.tree, self._legend_width), current.theme
        top = self.height() / current.zoom - legend.height - 10
        smooth(painter)
        painter.scale(current.zoom, current.zoom)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.canvas)
        painter.drawRoundedRect(QRectF(8, top - 5, legend.width + 16, legend.height + 10), 6, 6)
        legend.paint(painter, 16, top, theme)
        painter.resetTransform()


def _top(scene: Scene, item: int) -> QPointF:
    x, y, width, _ = scene.boxes[item]
    return QPointF(x + width / 2, y)


def _origins(before: Scene, after: Scene) -> tuple[Array, Array]:
    """Where each card slides from, and whether it is new. A new card comes out of its parent."""
    middles = after.boxes[:, :2] + after.boxes[:, 2:] / 2
    is_new = np.zeros(len(middles), bool)
    old_middles = before.boxes[:, :2] + before.boxes[:, 2:] / 2
    for item, (key, parent) in enumerate(zip(after.keys.tolist(), after.parents.tolist(), strict=True)):
        old = before.item_of.get(key)
        is_new[item], middles[item] = old is None, middles[parent] if old is None else old_middles[old]
    return middles - after.boxes[:, 2:] / 2, is_new
