"""About TreeStep: its version, its credits, and the licences of what it is built on."""

from PySide6.QtWidgets import QDialog, QListWidget, QPlainTextEdit, QWidget

from engine.resources import RESOURCES, SAMPLES
from engine.version import VERSION
from gui.widgets.basics import column, configured, label, row


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About TreeStep")
        files = sorted((RESOURCES / "licences").glob("*.txt"), key=lambda path: path.stem.casefold())
        texts = {"Sample tables": "\n\n".join(f"{sample.title}: {sample.credit}" for sample in SAMPLES.values())}
        texts |= {path.stem: path.read_text("utf-8") for path in files}

        self.names = configured(QListWidget(), accessibleName="Credits and licences", maximumWidth=210)
        self.text = configured(QPlainTextEdit(), accessibleName="Text", readOnly=True)
        self.names.addItems(list(texts))
        self.names.currentTextChanged.connect(lambda name: self.text.setPlainText(texts[name]))
        self.names.setCurrentRow(0)
        heading = label(f"TreeStep {VERSION}: ID3, step by step", "heading")
        thanks = label("Built on Qt, under the LGPL, and on the other works listed here.", "muted")
        self.setLayout(column(heading, thanks, row(self.names, self.text), margin=14))
        self.resize(900, 540)
