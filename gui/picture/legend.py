"""The legend: the column that is predicted, and what the colours mean."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QPainter

from engine.data.target import Quantity
from engine.drawing.spreads import axis_of
from engine.id3.tree import Tree
from gui.picture.cards import Chip, Listed, Run, flow
from gui.picture.fonts import STRONG, wrapped
from gui.picture.painter import paint_chips, paint_runs
from gui.picture.theme import Shade, Theme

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


def legend_of(tree: Tree, width: float) -> Legend:
    target, classes = tree.target, tree.dataset.classes
    entries: list[Listed] = [(index, text, "") for index, text in enumerate(classes[:_MOST_CLASSES])]
    if len(classes) > _MOST_CLASSES:
        entries.append((None, f"and {len(classes) - _MOST_CLASSES} more", ""))
    if isinstance(target, Quantity):
        axis = axis_of(tree.dataset)
        low = target.show(axis.low) + (" or less" if axis.has_lower else "")
        high = target.show(axis.high) + (" or more" if axis.has_higher else "")
        entries = [
            (Shade.at(0), low, ""),
            (Shade.at(1), high, ""),
            (None, "bars span this range; ▲ and shade show the mean", ""),
        ]
    if target.weights:
        entries.append((None, f"weighted by {target.weights.name}", ""))
    return _legend(target.name, tuple(entries), round(width))


@lru_cache(maxsize=16)
def _legend(target: str, entries: tuple[Listed, ...], width: int) -> Legend:
    name = wrapped(STRONG, target, width * 0.45, 1)[0]
    left = STRONG.width(name) + 14
    runs, chips, right, bottom = flow(entries, width - left, left, 0)
    return Legend([Run(0, 12, STRONG, "text", name), *runs], chips, right, bottom)
