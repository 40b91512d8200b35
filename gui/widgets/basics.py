"""Ordinary controls, made the same way everywhere: named for screen readers, and never reading markup."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

# How many parents a change of layout is followed through.
_DEEPEST_NESTING = 8
# Qt would cut a field's text at 32,767 characters.
LONGEST_TEXT = 2**30
# A property of the buttons that are given the focus on purpose. Others get it only by Tab.
TAKES_FOCUS = "takesFocus"
Part = QWidget | QLayout | None
Widget = TypeVar("Widget", bound=QWidget)


def configured(widget: Widget, **properties: object) -> Widget:
    """For the properties that a widget inherits, which PySide's stubs leave out of its constructor."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def literal(text: str) -> str:
    """For a menu, a button or a tab, where & would mark a shortcut."""
    return " ".join(text.split()).replace("&", "&&")


def tip(text: str) -> str:
    """For a tooltip, which is read as HTML."""
    return f"<p style='white-space: pre-wrap'>{escape(text[:1000])}</p>" if text else ""


def label(text: str = "", role: str = "", *, wrap: bool = True) -> QLabel:
    """`role` is one of the style sheet's: heading, muted, right or wrong."""
    made = configured(QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), objectName=role)
    if wrap:
        # A long word of the user's must not widen the panel.
        made.setMinimumWidth(40)
    return made


def say(target: QLabel, text: str) -> None:
    """A label with nothing to say takes no room."""
    target.setText(text)
    target.setHidden(not text)


def button(text: str, clicked: Callable[[], object], *, primary: bool = False, flat: bool = False) -> QPushButton:
    made = configured(QPushButton(text, flat=flat, autoDefault=True), objectName="primary" * primary)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: clicked())
    return made


def check_box(text: str, clicked: Callable[[bool], object], *, checked: bool = False) -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(checked)
    made.clicked.connect(lambda: clicked(made.isChecked()))
    return made


def line_edit(name: str, hint: str = "") -> QLineEdit:
    return configured(QLineEdit(placeholderText=hint, maxLength=LONGEST_TEXT), accessibleName=name)


class Choice(QComboBox):
    """A drop-down of (text, value) pairs. `chosen` hears only of what the user picks."""

    def __init__(self, name: str, chosen: Callable[[Any], object], options: Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__(minimumContentsLength=8, maxVisibleItems=20)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: list[tuple[str, Any]] = []
        self.offer(options)
        self.activated.connect(lambda: chosen(self.value))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][1] if self._options else None

    def offer(self, options: Iterable[tuple[str, Any]]) -> None:
        if (options := list(options)) != self._options:
            kept, self._options = self.value, options
            self.clear()
            self.addItems([text for text, _ in options])
            widest = max((self.fontMetrics().horizontalAdvance(text) for text, _ in options[:200]), default=0)
            self.view().setMinimumWidth(min(widest + 48, 640))
            self.show_value(kept)

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(next((index for index, (_, own) in enumerate(self._options) if own == value), 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A letter opens the list and looks there. In a closed list, Qt would pick what it found at once."""
        if event.text().strip() and event.text().isprintable():
            self.showPopup()
            self.view().keyboardSearch(event.text())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt paints it, but too long a text ends in an ellipsis."""
        painter, option = QStylePainter(self), QStyleOptionComboBox()
        self.initStyleOption(option)
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width() - 2
        option.currentText = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideRight, room)
        painter.drawComplexControl(box, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: Any) -> None:
        """Scrolling a panel must not change its settings."""
        event.ignore()


class Count(QSpinBox):
    """A whole number. `chosen` hears only of what the user enters."""

    def __init__(self, name: str, low: int, high: int, chosen: Callable[[int], object], lowest_means: str = "") -> None:
        super().__init__(minimum=low, maximum=high)
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.setSpecialValueText(lowest_means)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(lambda value: chosen(value))

    def show_value(self, value: int) -> None:
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)

    def wheelEvent(self, event: Any) -> None:
        event.ignore()


class Amount(QDoubleSpinBox):
    """As `Count`, with decimals."""

    def __init__(
        self, name: str, low: float, high: float, chosen: Callable[[float], object], decimals: int = 2, suffix: str = ""
    ) -> None:
        super().__init__(decimals=decimals, minimum=low, maximum=high, suffix=suffix)
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.setMinimumWidth(80)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(lambda value: chosen(value))

    def show_value(self, value: float) -> None:
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)

    def wheelEvent(self, event: Any) -> None:
        event.ignore()


def _filled(layout: QBoxLayout, parts: Sequence[Part], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """None is a stretch."""
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    for name, field in fields:
        layout.addRow(name, field)
    return layout


def holding(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def finish_layouts() -> None:
    """Qt passes a change of layout up one parent at each turn of its event loop, and paints the window after each."""
    for _ in range(_DEEPEST_NESTING):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    # Each widget that has just been shown asks for a paint too, and these must all join the next one.
    QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateLater)


def scrolling(*parts: Part, margin: int = 12) -> QScrollArea:
    area = configured(
        QScrollArea(widgetResizable=True), horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff
    )
    content = holding(column(*parts, None, margin=margin))
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(content)
    area.setAccessibleName("Scrolling panel")
    return area
