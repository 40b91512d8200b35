"""The whole tree at a glance, each node as wide as its rows. Click a node to go there."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPen, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip

from engine.drawing.icicle import Icicle, icicle_of
from engine.explain.narration import about_in_brief
from gui.picture.legend import Legend, legend_of
from gui.picture.overview import box_of, paint_overview
from gui.picture.theme import Theme
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.widgets.appearance import current
from gui.widgets.basics import tip
from gui.widgets.chart import Chart

_MARGIN = 8
Key = Qt.Key


class OverviewChart(Chart):
    node_chosen = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__("Overview of the whole tree; the arrow keys move, and Enter goes to the node")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.document = document
        self.icicle: Icicle | None = None
        # So many pixels at the right of the legend are taken by something else.
        self.corner = 0
        document.changed.connect(self._refresh)
        document.selection_changed.connect(lambda: self.update())

    @property
    def area(self) -> QRectF:
        assert self.icicle is not None
        height = self.height() / current.zoom - self._legend().height - 12
        return QRectF(0, 0, self.span, height).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def draw(self, painter: QPainter, theme: Theme) -> None:
        if (icicle := self.icicle) is None:
            return
        self.draw_kept(painter, theme, icicle, lambda own: self._draw_all(own, theme, icicle))
        if icicle.tree is self.document.tree:
            painter.setPen(QPen(theme.accent, 3 if self.hasFocus() else 2))
            painter.drawRect(box_of(icicle, icicle.item_for(self.document.node), self.area))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.icicle and (node := self._node_at(self.point(event))) is not None:
            self.node_chosen.emit(self.icicle.tree.key(node))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        tree, node = self.document.tree, self.document.node
        if tree and event.key() in (Key.Key_Return, Key.Key_Enter):
            self.node_chosen.emit(self.document.selected)
        elif tree and event.key() in (Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right):
            beside = node + (1 if event.key() == Key.Key_Right else -1)
            moves = {Key.Key_Up: max(int(tree.parent[node]), 0), Key.Key_Down: next(iter(tree.children(node)), node)}
            is_level = 0 <= beside < len(tree) and tree.depth[beside] == tree.depth[node]
            self.document.select(tree.key(moves.get(Key(event.key()), beside if is_level else node)))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.icicle:
            node = self._node_at(QPointF(event.pos()) / current.zoom)
            QToolTip.showText(
                event.globalPos(), "" if node is None else tip(about_in_brief(self.icicle.tree, node)), self
            )
            return True
        return super().event(event)

    def _legend(self) -> Legend:
        assert self.icicle is not None
        return legend_of(self.icicle.tree, max(self.span - self.corner / current.zoom - 24, 160))

    def _draw_all(self, painter: QPainter, theme: Theme, icicle: Icicle) -> None:
        work = self.document.work
        paint_overview(painter, theme, icicle, work.node_names if work.tree is icicle.tree else {}, self.area)
        self._legend().paint(painter, 12, self.area.bottom() + _MARGIN + 5, theme)

    def _node_at(self, point: QPointF) -> int | None:
        assert self.icicle is not None
        area = self.area
        item = self.icicle.item_at((point.x() - area.x()) / area.width(), (point.y() - area.y()) / area.height())
        return None if item is None else int(self.icicle.nodes[item])

    def _refresh(self) -> None:
        tree = self.document.tree
        if self.isVisible():
            self.document.run(Purpose.DRAW, "", lambda: icicle_of(tree) if tree else None, self._show, "icicle")

    def _show(self, icicle: Icicle | None) -> None:
        self.icicle = icicle
        self.update()
