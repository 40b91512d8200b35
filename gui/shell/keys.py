"""Which keys go to the control that has the focus, and which to the window's shortcuts."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QWidget,
)

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_CLIPBOARD_AND_SELECTION = (Key.Key_A, Key.Key_C, Key.Key_V, Key.Key_X)
_BY_TAB = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


class Keys(QObject):
    def __init__(self, window: QWidget, return_focus: Callable[[], object]) -> None:
        super().__init__(window)
        self._window, self._return_focus = window, return_focus
        self._tab_pressed = False
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _follow(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused is None:
            return
        focused.installEventFilter(self)
        self._tab_pressed = False

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.type() == QEvent.Type.FocusOut:
            self._check_next_focus(event.reason())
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

    def _check_next_focus(self, reason: Qt.FocusReason) -> None:
        """When a control is hidden, Qt passes the focus on as if by Tab. On a button, Space would then press it."""
        arriving = QApplication.focusWidget()
        is_stray = reason in _BY_TAB and not self._tab_pressed
        if is_stray and isinstance(arriving, QAbstractButton) and arriving.window() is self._window:
            QTimer.singleShot(0, self, lambda: self._return_focus() if arriving.hasFocus() else None)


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
