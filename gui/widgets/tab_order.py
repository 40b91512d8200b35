"""Tab goes through the controls in the order that they are laid out, whenever each was made."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QTabBar, QTabWidget, QWidget


class _Placed(NamedTuple):
    widget: QWidget
    top: int
    bottom: int
    left: int
    right: int


def controls_in(widget: QWidget) -> Iterator[QWidget]:
    """Those that can be used now, in reading order."""
    if not (widget.isVisible() and widget.isEnabled()):
        return
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not isinstance(widget, QTabWidget | QScrollArea):
        yield widget
        if not isinstance(widget, QTabBar):
            return
    children = [
        _Placed(child, child.y(), child.y() + child.height(), child.x(), child.x() + child.width())
        for child in widget.children()
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow()
    ]
    for child in _in_reading_order(children):
        yield from controls_in(child.widget)


def _in_reading_order(widgets: list[_Placed]) -> list[_Placed]:
    """Cut the layout along its gaps: into rows where it can be, and else into columns."""
    for start, end in ((attrgetter("top"), attrgetter("bottom")), (attrgetter("left"), attrgetter("right"))):
        ordered = sorted(widgets, key=start)
        for place in range(1, len(ordered)):
            if max(map(end, ordered[:place])) <= start(ordered[place]):
                return _in_reading_order(ordered[:place]) + _in_reading_order(ordered[place:])
    return widgets
