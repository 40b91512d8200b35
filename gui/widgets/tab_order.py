"""Tab goes through the controls in the order that they are laid out, whenever each was made."""

from collections.abc import Iterator

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QScrollArea, QTabBar, QTabWidget, QWidget


def controls_in(widget: QWidget) -> Iterator[QWidget]:
    """Those that can be used now, in reading order."""
    if not (widget.isVisible() and widget.isEnabled()):
        return
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not isinstance(widget, QTabWidget | QScrollArea):
        yield widget
        if not isinstance(widget, QTabBar):
            return
    children = [
        child
        for child in widget.children()
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow()
    ]
    for child in _in_reading_order(children):
        yield from controls_in(child)


def _in_reading_order(widgets: list[QWidget]) -> list[QWidget]:
    """Cut the layout along its gaps: into rows where it can be, and else into columns."""
    for start, end in ((QRect.top, QRect.bottom), (QRect.left, QRect.right)):
        ordered = sorted(widgets, key=lambda widget: start(widget.geometry()))
        for place in range(1, len(ordered)):
            if max(end(widget.geometry()) for widget in ordered[:place]) < start(ordered[place].geometry()):
                return _in_reading_order(ordered[:place]) + _in_reading_order(ordered[place:])
    return widgets
