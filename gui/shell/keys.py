"""Which keys go to the control that has the focus, and which to the window's shortcuts."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPushButton,
    QToolButton,
    QWidget,
)

from gui.widgets.basics import TAKES_FOCUS

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_CLIPBOARD_AND_SELECTION = (Key.Key_A, Key.Key_C, Key.Key_V, Key.Key_X)


class Keys(QObject):
    def __init__(self, window: QWidget, return_focus: Callable[[], object]) -> None:
        super().__init__(window)
        self._window, self._return_focus = window, return_focus
        self._tab_pressed = False
        self._last_focused: QWidget | None = None
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _follow(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused is None or focused.window() is not self._window:
            self._watch(focused)
            return
        # When a control is hidden, Qt passes the focus to the next one. On a button, Space would then press it.
        is_wanted = self._tab_pressed or focused is self._last_focused or focused.property(TAKES_FOCUS)
        if isinstance(focused, QPushButton | QToolButton) and not is_wanted:
            QTimer.singleShot(0, focused, lambda: self._return_focus() if focused.hasFocus() else None)
        self._last_focused = focused
        self._watch(focused)

    def _watch(self, focused: QWidget | None) -> None:
        if focused is not None:
            focused.installEventFilter(self)
            self._tab_pressed = False

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        self._tab_pressed = event.type() != QEvent.Type.KeyRelease and event.key() in (Key.Key_Tab, Key.Key_Backtab)
        if event.type() != QEvent.Type.ShortcutOverride:
            return False
        if isinstance(control, QLineEdit | QAbstractSpinBox) and _is_the_windows(control, event):
            # Left unaccepted, it goes on to the menus.
            return True
        if isinstance(control, QAbstractItemView | QComboBox | QAbstractSpinBox) and _is_for_a_list(event):
            event.accept()
            return True
        return False


def _is_the_windows(field: QWidget, event: QKeyEvent) -> bool:
    """Qt gives a field its own Undo and, on Linux, Emacs keys such as Ctrl+E.

    Someone who has just entered a limit and presses Ctrl+Z means the limit, not the digits.
    """
    if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
        return not (isinstance(field, QLineEdit) and field.isModified())
    is_letter = Key.Key_A <= event.key() <= Key.Key_Z and event.key() not in _CLIPBOARD_AND_SELECTION
    return is_letter and event.modifiers() == Modifier.ControlModifier


def _is_for_a_list(event: QKeyEvent) -> bool:
    """In a list, a letter looks for an item and Page Down turns the page. Neither may step the tree."""
    if event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier):
        return False
    is_character = bool(event.text()) and event.text().isprintable()
    return is_character or event.key() in (Key.Key_PageUp, Key.Key_PageDown)
