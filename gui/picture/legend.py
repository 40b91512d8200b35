"""The legend: the column that is predicted, and what the colours mean."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QPainter

from engine.data.subgroup import subgroup_text
from engine.data.target import Quantity, cutoff_of, with_interest
from engine.drawing.options import CardSize, Style
from engine.drawing.spreads import axis_of
from engine.id3.tree import Tree
from engine.wording import cutoff_text, shortened
from gui.picture.captions import class_names
from gui.picture.fonts import BODY, STRONG, wrapped
from gui.picture.painter import paint_chips, paint_runs
from gui.picture.theme import Hue, Shade, Theme
from gui.picture.words import Chip, Page, Phrase, Run, chips_of, runs_of

_MOST_CLASSES = 40


class Legend(NamedTuple):
    runs: list[Run]
    chips: list[Chip]
    width: float
    height: float

    def paint(self, painter: QPainter, x: float, y: float, theme: Theme) -> None:
        painter.translate(x, y)
        paint_chips(painter, self.chips, theme)
        paint_runs(painter, self.runs, theme)
        painter.translate(-x, -y)


def legend_of(tree: Tree, width: float, style: Style | None = None) -> Legend:
    """`style` is that of the cards, if there are any."""
    target, classes, notes = tree.target, class_names(tree), []
    named: list[tuple[Hue, str]] = list(enumerate(classes[:_MOST_CLASSES]))
    if len(classes) > _MOST_CLASSES:
        notes.append(f"and {len(classes) - _MOST_CLASSES} more")
    if isinstance(target, Quantity):
        axis = axis_of(tree.dataset)
        low = target.show(axis.low) + (" or less" if axis.has_lower else "")
        high = target.show(axis.high) + (" or more" if axis.has_higher else "")
        named = [(Shade.at(0), low), (Shade.at(1), high)]
        has_bars = style is not None and style.cards == CardSize.FULL
        notes.append("bars span this range; ▲ and shade show the mean" if has_bars else "shade shows the mean")
    if style and style.cards != CardSize.FULL and style.entropy and not style.plain:
        impurity = tree.measure.impurity
        notes += [f"{impurity.symbol} is {impurity.name}"] if impurity.symbol.lower() != impurity.name.lower() else []
    if interest := with_interest(target):
        has_lifts = style is not None and style.cards != CardSize.FULL
        notes.append(
            f"shade shows the rate of {classes[interest.positive]}{'; × is times the average' if has_lifts else ''}"
        )
        if (cutoff := cutoff_of(target)) is not None:
            notes.append(f"cut-off {cutoff_text(cutoff)}")
    if tree.dataset.filters:
        notes.append(f"only where {subgroup_text(tree.dataset.filters)}")
    if target.weights:
        notes.append(f"weighted by {shortened(target.weights.name, 30)}")
    return _legend(target.name, tuple(named), tuple(notes), round(width))


@lru_cache(maxsize=16)
def _legend(target: str, named: tuple[tuple[Hue, str], ...], notes: tuple[str, ...], width: int) -> Legend:
    page = Page(0, 0, width, 16, gap=12)
    page.add([Phrase.of(wrapped(STRONG, target, width, 1)[0], STRONG, "text")])
    page.add(Phrase.of(text, BODY, "text", hue) for hue, text in named)
    for note in notes:
        page.add_text(note, BODY)
    page.end_line()
    return Legend(runs_of(page.words), chips_of(page.words), page.right, page.y)
