"""The document's tree on a stage: selecting, folding, arrow keys and the preview of a split."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QToolTip

from engine.explain.narration import about_in_brief
from gui.canvas.stage import Stage
from gui.picture.captions import Marks
from gui.picture.fitting import fitted_to
from gui.picture.painter import TITLES_ONLY, smooth, write
from gui.picture.scene import Scene, build_scene
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.widgets.appearance import current
from gui.widgets.basics import tip
from gui.widgets.groups import groups_height, paint_groups

Key = Qt.Key
# A bar that comes or goes above the canvas is no reason to arrange the tree afresh.
_BAR_HEIGHT = 60


class Canvas(Stage):
    node_picked = Signal()
    menu_wanted = Signal(QPoint)
    step_wanted = Signal()
    arranged = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__("Decision tree; the arrow keys move between nodes")
        self.document = document
        self._come_closer = self._has_picked = False
        # The arrangement on show is kept while the tree has more than so many nodes.
        self._steady_above: float = 0
        # With no interval, a timer fires once the events that are waiting, such as a paint, are done.
        self._after_paint = QTimer(self, singleShot=True)
        self._after_paint.timeout.connect(self.choose_again)
        document.replaced.connect(lambda: self.show_scene(None))
        document.changed.connect(self.lay_out)
        document.view_changed.connect(self.lay_out)
        document.selection_changed.connect(self._follow_selection)
        document.marks_changed.connect(lambda: self.update())
        self.show_scene(build_scene(document.tree, document.folding, document.style) if document.tree else None)

    @property
    def selected_item(self) -> int | None:
        return self.scene.item_of.get(self.document.selected) if self.scene else None

    @property
    def is_sideways(self) -> bool:
        return (self.scene or self.document).style.sideways

    def lay_out(self) -> None:
        document = self.document
        work, folding, style, practice = document.work, document.folding, document.style, document.practice
        room = self.room_for(work.tree) if work.tree else (0.0, 0.0)
        is_steady = self.scene is not None and work.tree is not None and len(work.tree) > self._steady_above
        so_far = self.scene.style if self.scene and is_steady else None

        def build() -> Scene | None:
            if work.tree is None:
                return None
            scene = fitted_to(*room, work.tree, folding, style, Marks(work.trial, practice, work.node_names), so_far)
            if len(scene.nodes) > 300:
                # Wanted at the first paint, and too slow to make then.
                _ = scene.sketch, scene.item_of
            return scene

        document.run(Purpose.DRAW, "", build, self._arrive, "scene")

    def choose_again(self) -> None:
        """Fit the tree afresh, with no regard to how it is arranged now."""
        self._steady_above = math.inf
        self.lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self.fitted or self.document.folding.budget is not None:
            return
        old, new = event.oldSize(), event.size()
        lost_height = old.height() - new.height() if new.width() == old.width() else 0
        if self.scene and self._has_picked and lost_height > 0:
            # The rows have opened below a node that the user is looking at, so the cards stay as they are.
            self.keep_readable(self.selected_item or 0)
        elif 0 < abs(lost_height) < _BAR_HEIGHT:
            self.lay_out()
        else:
            # Begun now, the layout would take turns at Python with the painting of the whole window.
            self._after_paint.start()

    def selected_rect(self) -> QRectF | None:
        return None if self.selected_item is None else self.rect_of(self.selected_item)

    def go_to(self, key: int) -> None:
        """Select a node and zoom in on it."""
        self._come_closer = True
        self.document.select(key)

    def turn(self) -> None:
        self.document.look(style=replace(self.document.style, sideways=not self.is_sideways, may_turn=False))
        self.setFocus()

    def toggle_fold(self) -> None:
        document, tree = self.document, self.document.tree
        if tree and self.scene and tree.is_split[document.node]:
            folding, key = document.folding, document.selected
            # Only the latest is held open, so that the rest can fold to make room for it.
            unfolding = (
                replace(folding, unfolded=frozenset()).unfolding(key)
                if folding.budget is None
                else folding.unfolding(key)
            )
            document.look(unfolding if document.node in self.scene.folded else folding.folding(key))

    def lit_items(self) -> Collection[int]:
        item_of = self.scene.item_of if self.scene else {}
        return {item_of[key] for key in (self.document.lit or (self.document.selected,)) if key in item_of}

    def clicked(self, point: QPointF) -> None:
        if (scene := self.scene) is None:
            return
        for item in np.flatnonzero(np.isin(scene.nodes, list(scene.folded))).tolist():
            if scene.mark_rect(item, *scene.boxes[item, :2]).contains(self.camera.to_scene(point)):
                self._pick(item)
                self.toggle_fold()
                return
        if (hit := self.item_at(point)) is not None:
            self._pick(hit)

    def paint_over(self, painter: QPainter) -> None:
        theme, zoom, working, item = current.theme, current.zoom, self.document.preview, self.selected_item
        smooth(painter)
        painter.scale(zoom, zoom)
        if working is None or item is None:
            return
        node = self.rect_of(item)
        anchor = QPointF(node.center().x(), node.bottom()) / zoom
        box = QRectF(anchor.x() - 120, anchor.y() + 22, 240, groups_height(working) + 34)
        if box.bottom() > self.height() / zoom:
            # With no room below, go beside the node and not over it.
            on_right = node.center().x() <= self.width() / 2 + 1
            box.moveLeft(node.right() / zoom + 22 if on_right else node.left() / zoom - 22 - box.width())
            anchor = QPointF(node.right() if on_right else node.left(), node.center().y()) / zoom
        box.moveLeft(max(6, min(box.left(), self.width() / zoom - box.width() - 6)))
        box.moveTop(max(6, min(box.top(), self.height() / zoom - box.height() - 6)))
        painter.setPen(QPen(theme.accent, 1.5, Qt.PenStyle.DashLine))
        painter.drawLine(anchor, box.center())
        painter.setBrush(theme.card)
        painter.drawRoundedRect(box, 8, 8)
        write(painter, theme, box.left() + 12, box.top() + 18, "If you split here on", ink="accent")
        paint_groups(painter, theme, working, box.adjusted(12, 22, -12, -8))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        item = self.item_at(event.position())
        if item is not None and self.camera.zoom < TITLES_ONLY:
            self.bring_into_view(item, closer=True)
        elif item is not None:
            self.toggle_fold()
        elif self.camera.zoom < TITLES_ONLY:
            self.zoom_by(3, event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if by_mouse and (item := self.item_at(QPointF(event.pos()))) is not None:
            self._pick(item)
        self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        scene, item = self.scene, self.selected_item or 0
        down, sideways = (Key.Key_Up, Key.Key_Down), (Key.Key_Left, Key.Key_Right)
        (to_parent, to_child), siblings = (sideways, down) if self.is_sideways else (down, sideways)
        if event.key() == Key.Key_Space:
            self.step_wanted.emit()
        elif scene is None or event.key() not in (*down, *sideways, Key.Key_Home):
            super().keyPressEvent(event)
        elif event.key() in siblings:
            beside, tree = item + (1 if event.key() == siblings[1] else -1), scene.tree
            is_real = 0 <= beside < len(scene.nodes) and not scene.drawn[scene.nodes[beside]].is_empty
            if is_real and tree.depth[scene.nodes[beside]] == tree.depth[scene.nodes[item]]:
                self._pick(beside)
        elif event.key() != to_child:
            self._pick(int(scene.parents[item]) if event.key() == to_parent else 0)
        elif children := scene.tree.children(scene.nodes[item]):
            self.document.select(scene.tree.key(children[0]))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            item = self.item_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), "" if item is None else tip(self.describe(item)), self)
            return True
        return super().event(event)

    def describe(self, item: int) -> str:
        assert self.scene is not None
        drawn, node = self.scene.drawn, self.scene.nodes[item]
        if drawn[node].is_empty:
            return f"No row here has {drawn.branch_to[node].label(300)}, so it gets the answer of the node above."
        return about_in_brief(drawn.tree, node)

    def _pick(self, item: int) -> None:
        assert self.scene is not None
        item = int(self.scene.parents[item]) if self.scene.drawn[self.scene.nodes[item]].is_empty else item
        self._has_picked = True
        self.document.light(())
        self.document.select(int(self.scene.keys[item]))
        self.node_picked.emit()

    def _arrive(self, scene: Scene | None) -> None:
        before, self._has_picked = self.scene, False
        focus = scene.item_of.get(self.document.selected) if scene else None
        is_rearranged = before is None or scene is None or before.style != scene.style
        if scene and (is_rearranged or len(scene.tree) <= self._steady_above):
            self._steady_above = len(scene.tree) // 2
        if before and scene and (before.style.sideways, before.keys[0]) != (scene.style.sideways, scene.keys[0]):
            self.fitted = True
        self.show_scene(scene, focus, whole=self.document.folding.budget is not None)
        if self._come_closer and focus is not None:
            self._follow_selection()
        self._announce()
        self.arranged.emit()

    def _follow_selection(self) -> None:
        if (item := self.selected_item) is None:
            self.lay_out()
            return
        self.bring_into_view(item, closer=self._come_closer)
        self._come_closer = False
        self._announce()
        self.update()

    def _announce(self) -> None:
        self.setAccessibleDescription("" if self.selected_item is None else self.describe(self.selected_item))
