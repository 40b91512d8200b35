"""The look of the whole window: light or dark, ordinary or large for a projector."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QApplication

from gui.picture.fonts import FAMILY, load_fonts
from gui.picture.theme import THEMES, Theme

_PRESENTING_ZOOM = 1.35

# Windows and macOS give tables and menus their own fonts, unless the style sheet names one.
_STYLE_SHEET = """
* {{ font-family: {family}; font-size: {size}px }}
QToolBar {{ border: none; border-bottom: 1px solid {line}; padding: 3px 6px; spacing: 1px; background: {panel} }}
QToolBar::separator {{ background: {line}; width: 1px; margin: 6px }}
QToolButton {{ border: 1px solid transparent; border-radius: 6px; padding: 4px 5px }}
QToolButton#small {{ padding: 1px 6px; color: {muted} }}
QToolButton#small:checked {{ color: {text} }}
QToolButton:hover {{ background: {line} }}
QToolButton:checked {{ background: {chosen} }}
QToolButton[popupMode="MenuButtonPopup"] {{ padding-right: 16px }}
QToolButton::menu-button {{ border: none; width: 14px }}
QToolButton[popupMode="InstantPopup"]::menu-indicator {{ image: none }}
QPushButton {{ border: 1px solid {edge}; border-radius: 6px; padding: 4px 11px; background: {card} }}
QPushButton:hover {{ border-color: {accent} }}
QPushButton:flat {{ border-color: transparent; background: transparent; color: {accent}; padding: 3px 6px }}
QPushButton:disabled {{ color: {border} }}
QPushButton:focus, QToolButton:focus {{ border: 1px solid {accent}; background: {chosen} }}
QAbstractButton#primary {{ background: {accent}; color: {canvas}; border-color: {accent}; font-weight: 600 }}
QToolButton#primary {{ padding: 4px 10px }}
QAbstractButton#primary:focus {{ border-color: {text} }}
QAbstractButton#primary:disabled {{ background: {line}; color: {border}; border-color: {line} }}
QCheckBox::indicator:unchecked {{ border: 1px solid {border}; border-radius: 2px; background: {card} }}
QLineEdit {{ border: 1px solid {edge}; border-radius: 3px; padding: 2px; background: {card} }}
QLineEdit:focus {{ border-color: {accent} }}
QLabel#heading {{ font-weight: 600 }}
QLabel#muted {{ color: {muted} }}
QLabel#right {{ color: {right} }}
QLabel#wrong {{ color: {wrong} }}
QFrame#banner {{ background: {notice}; border-bottom: 1px solid {line} }}
QFrame#status {{ border-top: 1px solid {line} }}
QSplitter::handle {{ background: {line} }}
QScrollArea {{ border: none }}
QScrollBar {{ background: transparent; width: 11px; height: 11px }}
QScrollBar::handle {{ background: {edge}; border-radius: 3px; margin: 2px }}
QScrollBar::handle:vertical {{ min-height: 28px }}
QScrollBar::handle:horizontal {{ min-width: 28px }}
QScrollBar::handle:hover {{ background: {border} }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0 }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none }}
QTableView {{ border: 1px solid {line}; gridline-color: {line}; outline: none }}
QTableView:focus {{ border-color: {accent} }}
QHeaderView::section, QTableCornerButton::section {{
    background: {panel}; color: {muted}; border: none; border-bottom: 1px solid {line}; padding: 2px 5px }}
QTabWidget::pane {{ border: none }}
QTabBar::tab {{ padding: 5px 8px; color: {muted}; border-bottom: 2px solid {line} }}
QTabBar::tab:selected {{ color: {text}; border-color: {accent} }}
QTabBar::tab:disabled {{ color: {edge} }}
QTabBar::tab:focus {{ background: {chosen} }}
"""


@dataclass
class _Current:
    theme: Theme = THEMES["light"]
    zoom: float = 1.0


# Widgets that paint themselves read these each time.
current = _Current()


def apply(choice: str = "system", *, presenting: bool = False) -> None:
    with applying(choice, presenting=presenting):
        pass


@contextmanager
def applying(choice: str, *, presenting: bool = False) -> Iterator[None]:
    """Widgets made inside get the style sheet once, at the end, and not anew each time that they join a layout."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if choice not in ("light", "dark"):
        choice = "dark" if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    theme = current.theme = THEMES[choice]
    current.zoom = _PRESENTING_ZOOM if presenting else 1.0
    load_fonts()
    font = QFont(FAMILY)
    font.setPixelSize(round(13 * current.zoom))
    font.setFeature(QFont.Tag("calt"), 0)
    chosen, role = theme.tint(theme.accent, 0.2), QPalette.ColorRole
    palette = QPalette(theme.card, theme.panel)
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)),
        (theme.card, (role.Base, role.ToolTipBase)),
        (chosen, (role.Highlight,)),
        (theme.accent, (role.Link, role.Accent)),
        (theme.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, theme.border)
    colours = {name: value.name() for name, value in vars(theme).items() if name != "is_print"}
    sheet = _STYLE_SHEET.format(
        **colours,
        family=FAMILY,
        size=font.pixelSize(),
        chosen=chosen.name(),
        notice=theme.tint(theme.accent, 0.08).name(),
    )
    application.setStyleSheet("")
    application.setStyle("Fusion")
    application.setFont(font)
    application.setPalette(palette)
    yield
    application.setStyleSheet(sheet)
