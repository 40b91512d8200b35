"""The in-app guide: ID3 in a page, then the keys as the menus declare them."""

from collections.abc import Mapping

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from engine.resources import RESOURCES
from gui.widgets.basics import column, configured


class Guide(QDialog):
    def __init__(self, parent: QWidget, keys: Mapping[str, str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Guide")
        table = "\n".join(f"| {name} | `{key}` |" for name, key in keys.items() if key)
        self.text = configured(QTextBrowser(), accessibleName="Guide")
        self.text.document().setDocumentMargin(20)
        self.text.setMarkdown(f"{(RESOURCES / 'guide.md').read_text('utf-8')}\n| Action | Key |\n|---|---|\n{table}")
        # Qt sets Markdown with no room between paragraphs when the font is sized in pixels.
        block = self.text.document().begin()
        while block.isValid():
            cursor, style = QTextCursor(block), block.blockFormat()
            if not cursor.currentTable():
                style.setTopMargin(18 if style.headingLevel() else 7)
                cursor.setBlockFormat(style)
            block = block.next()
        self.setLayout(column(self.text))
        self.resize(640, 620)
