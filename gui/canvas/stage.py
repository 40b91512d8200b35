"""Showing a scene: the camera, the slide from one scene to the next, zooming and dragging."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import (
    QFocusEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from engine.arrays import Array
from engine.drawing.options import CardSize, Style
from engine.id3.tree import Tree
from gui.canvas.callouts import paint_callouts
from gui.canvas.camera import Camera, fitting
from gui.canvas.minimap import Minimap
from gui.picture.fitting import READABLE
from gui.picture.legend import legend_of
from gui.picture.painter import SKETCH, paint_tree, smooth
from gui.picture.scene import Scene
from gui.widgets.appearance import current

_CLOSE, _MARGIN = READABLE, 8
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
        # So many pixels at the right of the legend are taken by something else.
        self.corner = 0
        self._pressed: QPointF | None = None
        self._dragged = self._in_minimap = self._shows_focus = False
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
        legend = self._legend_height(self.scene.tree) if self.scene else 0
        return QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN - legend)

    @property
    def _legend_width(self) -> float:
        return max((self.width() - self.corner) / current.zoom - 24, 160)

    def room_for(self, tree: Tree) -> tuple[float, float]:
        """The size of the frame that this tree would have, in the units of a scene that is zoomed as usual."""
        height = self.height() - 2 * _MARGIN - self._legend_height(tree)
        return (self.width() - 2 * _MARGIN) / current.zoom, height / current.zoom

    def _legend_height(self, tree: Tree) -> float:
        """With room for the note that compact cards add."""
        legend = legend_of(
            tree, self._legend_width, Style(cards=CardSize.WIDE if tree.dataset.classes else CardSize.FULL)
        )
        return min((legend.height + 12) * current.zoom, self.height() / 3)

    def selected_rect(self) -> QRectF | None:
        """What nothing may cover."""
        return None

    def lit_items(self) -> Collection[int]:
        return ()

    def show_scene(self, scene: Scene | None, focus: int | None = None, *, whole: bool = False) -> None:
        """A camera that was fitted shows it all if that can be read, or if the `whole` is wanted; else the `focus`."""
        before, self.scene = self.scene, scene
        if scene is None or before is None:
            self._slide.stop()
            self.fit(slide=False)
            if scene and not whole:
                self.keep_readable(focus or 0)
            return
        everything = self._fitting()
        camera = replace(self.camera, least=everything.least)
        if self.fitted and (whole or everything.zoom >= _CLOSE * current.zoom - 1e-6):
            camera = everything
        else:
            focus = focus or 0
            if (old := before.item_of.get(int(scene.keys[focus]))) is not None:
                camera = camera.placing(_top(scene, focus), self.camera.transform.map(_top(before, old)))
            camera = self._on_family(camera, focus, closer=self.fitted)
        # New cards start on top of their parents, so all of them would be painted at once.
        slides = camera.zoom >= SKETCH and len(scene.nodes) <= min(len(before.nodes) + _MOST_NEW, _MOST_SLIDING)
        self._move(camera, _origins(before, scene) if slides else None)

    def keep_readable(self, item: int) -> None:
        """If the text is too small, come close enough to read this card and those below it."""
        if self.camera.zoom < _CLOSE * current.zoom:
            self.camera = self._on_family(self.camera, item, closer=True)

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
        camera = camera.showing(self.scene.bounds_of(np.array([item])), self.frame.adjusted(-1, -1, 1, 1))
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
                if not (self._pressed and self._in_minimap):
                    self.minimap.place(self.frame, self.selected_rect())
                self.minimap.paint(painter, scene, view, self.devicePixelRatioF())
            if self._shows_focus:
                painter.setPen(QPen(theme.accent, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(screen.adjusted(1, 1, -1, -1))
            self.paint_over(painter)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._shows_focus = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._shows_focus = False
        self.update()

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
        if closer:
            camera = replace(camera, zoom=_CLOSE * current.zoom).placing(family.center(), self.frame.center())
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
        """In a strip of its own, below the frame."""
        legend, top = legend_of(scene.tree, self._legend_width, scene.style), self.frame.bottom() + _MARGIN
        painter.fillRect(QRectF(0, top, self.width(), self.height() - top), current.theme.canvas)
        smooth(painter)
        painter.scale(current.zoom, current.zoom)
        legend.paint(painter, 12, top / current.zoom + 5, current.theme)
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
