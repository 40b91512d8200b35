"""The one painter of trees: for the screen, the clipboard, PNG, SVG, PDF and GIF."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QWidget

from engine.arrays import Array
from engine.drawing.options import CardSize
from gui.picture.cards import Card, Label
from gui.picture.content import Look, Summary
from gui.picture.fonts import BODY, SMALL, Face, glyphs_of, wrapped
from gui.picture.scene import STUB, Scene
from gui.picture.theme import SHADES, Hue, Shade, Theme
from gui.picture.words import CHIP, Chip, Run, chips_of

# Below these zooms a card shows only its title, and then only its colour.
TITLES_ONLY, SKETCH = 0.58, 0.36

_NO_PEN, _NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
_DOTTED, _DASHED, _SOLID = Qt.PenStyle.DotLine, Qt.PenStyle.DashLine, Qt.PenStyle.SolidLine
_OUTLINES = {
    Look.OPEN: ("border", 1.4, _DOTTED),
    Look.NEXT: ("accent", 2.4, _SOLID),
    Look.SPLIT: ("border", 1.1, _SOLID),
    Look.FORCED: ("forced", 1.3, _SOLID),
    Look.LEAF: ("border", 1.4, _SOLID),
    Look.EMPTY: ("border", 1.1, _DASHED),
}
_LARGE, _LARGE_LABEL = Face(23, True), Face(21)


def smooth(painter: QPainter) -> None:
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)


def paint_tree(
    painter: QPainter,
    scene: Scene,
    theme: Theme,
    *,
    view: QRectF | None = None,
    zoom: float = 1.0,
    corners: Array | None = None,
    opacity: Array | None = None,
    lit: Collection[int] = (),
) -> None:
    """Paint what falls in `view`. An animation gives other `corners`; `lit` items glow, with their edges."""
    corners = scene.boxes[:, :2] if corners is None else corners
    low = corners + scene.outlines[:, :2] - scene.boxes[:, :2]
    high = low + scene.outlines[:, 2:]
    items = _within(low, high, view)
    edges = _within(np.minimum(low, low[scene.parents]), np.maximum(high, high[scene.parents]), view)
    edges = edges[edges > 0]
    if zoom < SKETCH:
        _sketch(painter, scene, theme, items, edges, lit)
        return

    smooth(painter)
    is_full = scene.style.cards == CardSize.FULL
    edges = edges[np.argsort(np.isin(edges, list(lit)), kind="stable")]
    for item, ends in zip(edges.tolist(), _edge_ends(scene, corners, edges), strict=True):
        if opacity is not None:
            painter.setOpacity(opacity[item])
        colour = theme.accent if item in lit else theme.edge
        if scene.style.cards == CardSize.LINE:
            _elbow(painter, scene, item, corners, colour)
        else:
            _edge(painter, scene, item, ends, colour)
    for item, (x, y) in zip(items.tolist(), corners[items].tolist(), strict=True):
        if opacity is not None:
            painter.setOpacity(opacity[item])
        this, node = scene.cards[item], scene.nodes[item]
        painter.translate(x, y)
        if item in lit:
            paint_halo(painter, QRectF(0, 0, this.width, this.height), theme, 5.5 if is_full else 3)
        _body(painter, this, theme, is_full=is_full)
        if zoom < TITLES_ONLY and is_full:
            _title_only(painter, this, theme)
        else:
            _details(painter, this, node, theme)
        _label(painter, scene, item, theme, large=zoom < TITLES_ONLY)
        if this.content.mark:
            _fold_mark(painter, scene.mark_rect(item, 0, 0), this.content.mark, theme)
        if node in scene.marked:
            _differs(painter, theme)
        painter.translate(-x, -y)
    painter.setOpacity(1)


def paint_halo(painter: QPainter, rect: QRectF, theme: Theme, reach: float) -> None:
    painter.setPen(_NO_PEN)
    painter.setBrush(theme.tint(theme.accent, 0.45))
    painter.drawRoundedRect(rect.adjusted(-reach, -reach, reach, reach), 2 * reach, 2 * reach)


def paint_runs(painter: QPainter, runs: Iterable[Run], theme: Theme) -> None:
    """A file needs real text. The screen shows the same words in frame after frame, and so keeps their glyphs."""
    is_on_screen, ink, face = isinstance(painter.device(), QWidget), None, None
    for run in runs:
        if run.ink != ink:
            painter.setPen(getattr(theme, run.ink))
            ink = run.ink
        if is_on_screen:
            for glyphs in glyphs_of(run.face, run.text):
                painter.drawGlyphRun(QPointF(run.x, run.y), glyphs)
        else:
            if run.face != face:
                painter.setFont(run.face.font)
                face = run.face
            painter.drawText(QPointF(run.x, run.y), run.text)


def write(
    painter: QPainter,
    theme: Theme,
    x: float,
    y: float,
    text: str,
    *,
    align: float = 0.0,
    face: Face = SMALL,
    ink: str = "muted",
    most: float = 2000,
) -> None:
    """One line on baseline `y`, cut to `most` wide. `align` is 0 for left, 0.5 for centre and 1 for right."""
    text = wrapped(face, text, max(most, 20), 1)[0]
    paint_runs(painter, [Run(x - align * face.width(text), y, face, ink, text)], theme)


def paint_chips(painter: QPainter, chips: Iterable[Chip], theme: Theme) -> None:
    for x, y, hue in chips:
        _patch(painter, QRectF(x, y, CHIP, CHIP), hue, theme)


def _patch(painter: QPainter, rect: QRectF, hue: Hue, theme: Theme) -> None:
    painter.fillRect(rect, theme.colour(hue))
    if theme.is_print:
        painter.setPen(QPen(theme.border, 0.7))
        painter.setBrush(_NO_BRUSH)
        painter.drawRect(rect)


def paint_class_bar(painter: QPainter, rect: QRectF, counts: Sequence[tuple[int, float]], theme: Theme) -> None:
    """A stacked bar of (class, count) pairs."""
    x, unit = rect.x(), rect.width() / (sum(count for _, count in counts) or 1)
    for index, count in counts:
        part = QRectF(x, rect.y(), count * unit, rect.height())
        _patch(painter, part, index, theme)
        x += part.width()


def _within(low: Array, high: Array, view: QRectF | None) -> Array:
    if view is None:
        return np.arange(len(low))
    across = (high[:, 0] > view.left() - 8) & (low[:, 0] < view.right() + 8)
    return np.flatnonzero(across & (high[:, 1] > view.top() - 8) & (low[:, 1] < view.bottom() + 8))


def _edge_ends(scene: Scene, corners: Array, items: Array) -> list[list[float]]:
    """For each edge: across at both ends, then along where it leaves, turns, straightens and arrives."""
    across, along = (1, 0) if scene.style.sideways else (0, 1)
    parents, sizes = scene.parents[items], scene.boxes[:, 2:]
    middles = [corners[some, across] + sizes[some, across] / 2 for some in (parents, items)]
    leaves, arrives = corners[parents, along] + sizes[parents, along], corners[items, along]
    straightens = np.maximum(arrives - scene.turns[items, 1], leaves)
    turns = np.minimum(corners[parents, along] + scene.turns[items, 0], straightens)
    return np.column_stack([*middles, leaves - 2, turns, straightens, np.maximum(arrives, leaves)]).tolist()


def _edge(painter: QPainter, scene: Scene, item: int, ends: list[float], colour: QColor) -> None:
    start, end, leaves, turns, straightens, arrives = ends
    middle = (turns + straightens) / 2
    points = [(start, leaves), (start, turns), (start, middle), (end, middle), (end, straightens), (end, arrives)]
    a, b, c, d, e, f = (QPointF(y, x) if scene.style.sideways else QPointF(x, y) for x, y in points)
    path = QPainterPath(a)
    path.lineTo(b)
    path.cubicTo(c, d, e)
    path.lineTo(f)
    share = float(scene.shares[item])
    painter.strokePath(
        path,
        QPen(
            colour,
            max(1.2, (13 if scene.style.cards == CardSize.FULL else 8) * share),
            _SOLID if share else _DASHED,
            Qt.PenCapStyle.FlatCap,
        ),
    )


def _elbow(painter: QPainter, scene: Scene, item: int, corners: Array, colour: QColor) -> None:
    (left, top), (x, y) = corners[[scene.parents[item], item]].tolist()
    middle = y + scene.cards[item].height / 2
    painter.setPen(QPen(colour, 1.3))
    painter.drawPolyline([QPointF(left + 8, top + 4), QPointF(left + 8, middle), QPointF(x, middle)])


def _body(painter: QPainter, this: Card, theme: Theme, *, is_full: bool) -> None:
    look, summary, rect = this.content.look, this.content.summary, QRectF(0, 0, this.width, this.height)
    ink, thickness, dashes = _OUTLINES[look]
    outline, radius = getattr(theme, ink), 3
    if look in (Look.LEAF, Look.EMPTY):
        radius = 12 if is_full else 7
    if look == Look.LEAF and not theme.is_print:
        outline = theme.colour(Shade(SHADES) if summary.histogram else summary.hue)
    painter.setPen(QPen(outline, thickness if is_full else 0.8 * thickness, dashes))
    painter.setBrush(theme.card if look == Look.EMPTY else theme.fill(summary.shade, summary.strength))
    painter.drawRoundedRect(rect, radius, radius)
    if look == Look.FORCED:
        inset = 3 if is_full else 1.8
        painter.setBrush(_NO_BRUSH)
        painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), 2, 2)


def _bar(painter: QPainter, summary: Summary, rect: QRectF, theme: Theme) -> None:
    if summary.histogram:
        _histogram(painter, rect, summary, theme)
    else:
        paint_class_bar(painter, rect, [(index, count) for index, _, count in summary.counts], theme)


def _histogram(painter: QPainter, rect: QRectF, summary: Summary, theme: Theme) -> None:
    """Bars on the axis that every card shares, and a mark below them at the mean."""
    floor, step = rect.bottom() - 4, rect.width() / len(summary.histogram)
    heights = [(place, max(share * (rect.height() - 4), 1)) for place, share in enumerate(summary.histogram) if share]
    painter.setPen(_NO_PEN)
    painter.setBrush(theme.border if theme.is_print else theme.colour(Shade(SHADES)))
    painter.drawRects(
        [QRectF(rect.x() + place * step, floor - height, step - 0.7, height) for place, height in heights]
    )
    painter.fillRect(QRectF(rect.x(), floor, rect.width(), 0.8), theme.border)
    x = rect.x() + summary.mean_at * rect.width()
    painter.setBrush(theme.text)
    painter.drawConvexPolygon([QPointF(x, floor), QPointF(x + 3, floor + 5), QPointF(x - 3, floor + 5)])


def _details(painter: QPainter, this: Card, node: int, theme: Theme) -> None:
    if this.bar:
        _bar(painter, this.content.summary, QRectF(*this.bar), theme)
    if this.rule_at:
        painter.fillRect(QRectF(1, this.rule_at, this.width - 2, 0.7), theme.edge)
    paint_chips(painter, chips_of(this.words), theme)
    runs = this.runs
    if this.number_at:
        x, y = this.number_at
        runs.append(Run(x - SMALL.width(f"#{node}"), y, SMALL, "muted", f"#{node}"))
    paint_runs(painter, runs, theme)


def _title_only(painter: QPainter, this: Card, theme: Theme) -> None:
    top = 0.0
    if this.bar:
        left, _, width, height = this.bar
        _bar(painter, this.content.summary, QRectF(left, 8, width, height), theme)
        top = height + 8
    lines = wrapped(_LARGE, this.content.title, this.width - 10, max(1, int((this.height - top) // 25)))
    _centred(painter, lines, QPointF(this.width / 2, (top + this.height) / 2), _LARGE, "text", theme)


def _label(painter: QPainter, scene: Scene, item: int, theme: Theme, *, large: bool) -> None:
    tag, this, face = scene.labels[item], scene.cards[item], BODY
    if not tag.lines:
        return
    if large:
        # It may take the room of the edge's turn, but not that of a neighbour.
        room = scene.turns[item, 1] + 24 if scene.style.sideways else scene.outlines[item, 2]
        face, lines = _LARGE_LABEL, wrapped(_LARGE_LABEL, " ".join(tag.lines), float(room), 1)
        tag = Label(face.width(lines[0]) + 12, 24, lines)
    rect = QRectF((this.width - tag.width) / 2, -STUB - tag.height, tag.width, tag.height)
    if scene.style.sideways:
        rect.moveTo(-STUB - tag.width, (this.height - tag.height) / 2)
    painter.setPen(QPen(theme.edge, 0.8))
    painter.setBrush(theme.canvas)
    painter.drawRoundedRect(rect, 9, 9)
    _centred(painter, tag.lines, rect.center(), face, "muted" if this.content.look == Look.EMPTY else "text", theme)


def _centred(painter: QPainter, lines: Sequence[str], middle: QPointF, face: Face, ink: str, theme: Theme) -> None:
    step = face.size + 3
    first = middle.y() - step * (len(lines) - 1) / 2 + 0.36 * face.size
    runs = (
        Run(middle.x() - face.width(text) / 2, first + step * row, face, ink, text) for row, text in enumerate(lines)
    )
    paint_runs(painter, runs, theme)


def _fold_mark(painter: QPainter, rect: QRectF, text: str, theme: Theme) -> None:
    painter.setPen(QPen(theme.accent, 0.9))
    painter.setBrush(theme.tint(theme.accent, 0.08))
    painter.drawRoundedRect(rect, 9, 9)
    paint_runs(painter, [Run(rect.x() + 7, rect.y() + 13, SMALL, "accent", text)], theme)


def _differs(painter: QPainter, theme: Theme) -> None:
    painter.setPen(_NO_PEN)
    painter.setBrush(theme.wrong)
    painter.drawEllipse(QPointF(1, 1), 8, 8)
    paint_runs(painter, [Run(1 - Face(13, True).width("≠") / 2, 5, Face(13, True), "card", "≠")], theme)


def _sketch(painter: QPainter, scene: Scene, theme: Theme, items: Array, edges: Array, lit: Collection[int]) -> None:
    rects, lines, hues, hue_of_item = scene.sketch
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(items) < 1_000)
    painter.setPen(QPen(theme.edge, 0))
    painter.drawLines(lines[edges].tolist())
    # Fade the rest when a path or a set of nodes is lit.
    painter.setOpacity(0.3 if len(lit) > 1 else 0.6)
    for index in np.unique(hue_of_item[items]).tolist():
        colour = theme.colour(hues[index])
        # The hairline keeps a card in sight when it is narrower than a pixel.
        painter.setPen(QPen(theme.border if theme.is_print else colour, 0))
        painter.setBrush(colour)
        painter.drawRects(rects[items[hue_of_item[items] == index]].tolist())
    painter.setOpacity(1)
    glow = QPen(theme.accent, 2.5)
    glow.setCosmetic(True)
    painter.setPen(glow)
    painter.setBrush(_NO_BRUSH)
    painter.drawRects(rects[list(lit)].tolist())
    painter.drawLines(lines[[item for item in lit if item and scene.parents[item] in lit]].tolist())
