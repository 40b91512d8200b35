"""The document's tree on a stage: selecting, folding, arrow keys and the preview of a split."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QToolTip

from engine.drawing.graph import empty_leaf_of
from engine.id3.describing import statistics_text
from engine.id3.naming import asked_at, rule, values_without_rows
from engine.wording import listed
from gui.canvas.stage import Stage
from gui.picture.painter import TITLES_ONLY, smooth
from gui.picture.scene import Scene, build_scene
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.widgets.appearance import current
from gui.widgets.basics import button, column, row, tip
from gui.widgets.chart import write
from gui.widgets.groups import groups_height, paint_groups

Key = Qt.Key


class Canvas(Stage):
    node_picked = Signal()
    menu_wanted = Signal(QPoint)
    step_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__("Decision tree; the arrow keys move between nodes")
        self.document = document
        self._come_closer = False
        self.turn_button = button("Easier to read left to right", self.turn)
        self.setLayout(column(row(None, self.turn_button), None, margin=8))
        self.turn_button.hide()
        document.replaced.connect(lambda: self.show_scene(None))
        document.changed.connect(self.lay_out)
        document.view_changed.connect(self.lay_out)
        document.selection_changed.connect(self._follow_selection)
        document.marks_changed.connect(lambda: self.update())
        work = document.work
        self.show_scene(build_scene(work.tree, document.folding, document.style, work.trial) if work.tree else None)

    @property
    def selected_item(self) -> int | None:
        return self.scene.item_of.get(self.document.selected) if self.scene else None

    def lay_out(self) -> None:
        document = self.document
        work, folding, style, practice = document.work, document.folding, document.style, document.practice

        def build() -> Scene | None:
            if work.tree is None:
                return None
            scene = build_scene(work.tree, folding, style, work.trial, practice)
            if len(scene.nodes) > 300:
                # Wanted at the first paint, and too slow to make then.
                _ = scene.sketch, scene.item_of
            return scene

        document.run(Purpose.DRAW, "", build, self._arrive, "scene")

    def go_to(self, key: int) -> None:
        """Select a node and zoom in on it."""
        self._come_closer = True
        self.document.select(key)

    def turn(self) -> None:
        self.document.look(style=replace(self.document.style, sideways=not self.document.style.sideways))
        self.setFocus()

    def toggle_fold(self) -> None:
        document, tree = self.document, self.document.tree
        if tree and self.scene and tree.is_split[document.node]:
            folding, key = document.folding, document.selected
            document.look(folding.unfolding(key) if document.node in self.scene.folded else folding.folding(key))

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
        if self.camera.zoom < TITLES_ONLY and self.width() > 700:
            hint = "Scroll, or double-click a node, to zoom in"
            write(painter, theme, self.width() / zoom - 12, self.height() / zoom - 13, hint, align=1)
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
        (to_parent, to_child), siblings = (sideways, down) if self.document.style.sideways else (down, sideways)
        if event.key() == Key.Key_Space:
            self.step_wanted.emit()
        elif scene is None or event.key() not in (*down, *sideways, Key.Key_Home):
            super().keyPressEvent(event)
        elif event.key() in siblings:
            beside, tree = item + (1 if event.key() == siblings[1] else -1), scene.tree
            is_real = 0 <= beside < len(scene.nodes) and scene.nodes[beside] >= 0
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
        tree, node = self.scene.tree, self.scene.nodes[item]
        if node < 0:
            values = listed(values_without_rows(tree, empty_leaf_of(node)), 20, "or")
            return f"No row here has {values}, so it gets the answer of the node above."
        asks = f"\nSplit on {asked_at(tree, node)}" if tree.is_split[node] else ""
        return f"Node {node}: {rule(tree, node) or 'all rows'}\n{statistics_text(tree, node)}{asks}"

    def _pick(self, item: int) -> None:
        assert self.scene is not None
        item = item if self.scene.nodes[item] >= 0 else int(self.scene.parents[item])
        self.document.light(())
        self.document.select(int(self.scene.keys[item]))
        self.node_picked.emit()

    def _arrive(self, scene: Scene | None) -> None:
        before, whole = self.scene, True
        focus = scene.item_of.get(self.document.selected) if scene else None
        if before and scene and (before.style.sideways, before.keys[0]) != (scene.style.sideways, scene.keys[0]):
            self.fitted = True
        elif before and scene:
            # One split is followed closely; after anything larger, the user wants to see what became of the tree.
            whole = abs(len(scene.tree.steps) - len(before.tree.steps)) > 1 or len(scene.nodes) > len(before.nodes) + 60
        self.show_scene(scene, focus, whole=whole)
        # Leaves take far less room sideways, which rescues a shallow tree that is too wide.
        wide = bool(scene and len(scene.nodes) <= 150 and scene.bounds.width() > 2.5 * scene.bounds.height())
        self.turn_button.setVisible(wide and self.camera.zoom < TITLES_ONLY and not self.document.style.sideways)
        if self._come_closer and focus is not None:
            self._follow_selection()
        self._announce()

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
