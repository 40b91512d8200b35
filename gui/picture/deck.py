"""A deck: a slide for each step or level, with the tree on one steady frame."""

from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from engine.drawing.options import Frames, Picture, Size, Subject
from engine.drawing.regions import plane_for, regions_of
from engine.progress import report
from engine.project.work import Work
from engine.teaching.handouts import with_steps
from engine.teaching.slide_words import SlideWords, opening_words, words_for
from gui.picture.captions import Marks
from gui.picture.composing import series, splits_by_frame, tree_sheet
from gui.picture.fonts import Face, wrapped
from gui.picture.painter import smooth, write
from gui.picture.plots import PlotSheet
from gui.picture.regions import regions_plot
from gui.picture.sheet import PRESETS, Printable, Sheet, paint_inside
from gui.picture.tabular import Tabular, natural_widths
from gui.picture.theme import THEMES

# Places on a slide are in points.
SLIDE_WIDTH, SLIDE_HEIGHT = PRESETS[Size.SLIDE].points
TITLE_FRAME, SENTENCE_FRAME = QRectF(24, 10, 912, 46), QRectF(24, 486, 912, 48)
TITLE_SIZE, SENTENCE_SIZE, TABLE_SIZE = 26, 16, 13
_TOP, _RIGHT, _FOOT = 54, 936, 486


@dataclass(frozen=True, eq=False)
class Slide:
    picture: Picture
    words: SlideWords
    tree: Sheet
    regions: PlotSheet | None
    pixels = (1920, 1080)
    points = (SLIDE_WIDTH, SLIDE_HEIGHT)

    @property
    def _tree_frame(self) -> QRectF:
        return QRectF(12, _TOP, *self.tree.points)

    @property
    def table_corner(self) -> QPointF:
        return QPointF(self._tree_frame.right() + 8, _TOP + 14)

    @cached_property
    def cells(self) -> list[list[str]]:
        """The names are cut to one line, so that the table's height is known."""
        room = self.widths[0] - 14
        return [[wrapped(Face(TABLE_SIZE, True), name, room, 1)[0], *rest] for name, *rest in self.words.table]

    @cached_property
    def widths(self) -> list[float]:
        figures = natural_widths([line[1:] for line in self.words.table], TABLE_SIZE, 200)
        figures = [width + 6 for width in figures]
        return [max(_RIGHT - self.table_corner.x() - sum(figures), 50), *figures]

    @property
    def pictures(self) -> list[tuple[Printable, QRectF]]:
        left, top = self.table_corner.x(), _TOP + 186
        regions = [(self.regions, QRectF(left, top, _RIGHT - left, _FOOT - top))] if self.regions else []
        return [(self.tree, self._tree_frame), *regions]

    def paint(self, painter: QPainter, width: float, height: float, *, with_ground: bool = True) -> None:
        theme = THEMES[self.picture.theme]
        painter.fillRect(QRectF(0, 0, width + 1, height + 1), theme.canvas)
        smooth(painter)
        painter.scale(width / SLIDE_WIDTH, width / SLIDE_WIDTH)
        for sheet, frame in self.pictures:
            paint_inside(painter, sheet, frame)
        face, frame = Face(TITLE_SIZE, True), TITLE_FRAME
        write(
            painter, theme, frame.left(), frame.top() + 32, self.words.title, face=face, ink="text", most=frame.width()
        )
        face, frame = Face(SENTENCE_SIZE), SENTENCE_FRAME
        for place, line in enumerate(wrapped(face, self.words.sentence, frame.width(), 2)):
            write(painter, theme, frame.left(), frame.top() + 18 + 21 * place, line, face=face, ink="text")
        if self.words.table:
            table = Tabular(self.cells, self.widths, TABLE_SIZE)
            painter.translate(self.table_corner)
            for place, row_height in enumerate(table.heights):
                table.paint_row(painter, theme, place)
                painter.translate(0, row_height)


def slides_of(work: Work, picture: Picture) -> tuple[list[Slide], list[str]]:
    """With what the user should be told."""
    work, by_level = with_steps(work), picture.frames == Frames.LEVEL
    tree, has_regions = work.grown, picture.view == Subject.REGIONS
    inner = replace(picture, title="", frames=None, transparent=False, size=None)
    framed = replace(inner, size=Size.IN_DECK_NARROW if has_regions else Size.IN_DECK)
    last, told = tree_sheet(tree, framed, Marks(names=work.node_names))
    sheets, more = series(last, by_level)
    stages = splits_by_frame(last, by_level)
    words = [opening_words(tree, picture.title)]
    for nodes in [*stages[: len(sheets) - 2], *stages[-1:]]:
        report(len(words) / len(sheets) / 2)
        words.append(words_for(tree, nodes, int(tree.depth[nodes[0]]) + 1 if by_level else None))
    plane = plane_for(tree, picture.columns) if has_regions else None
    slides = []
    for said, sheet in zip(words, sheets, strict=True):
        plot = PlotSheet(regions_plot(regions_of(sheet.scenes[0].tree, plane), 340, 220), inner) if plane else None
        slides.append(Slide(replace(picture, transparent=False), said, sheet, plot))
    return slides, [*told, *more]
