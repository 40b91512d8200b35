"""A dialog that asks one thing, with a few fields to answer in."""

from PySide6.QtWidgets import QDialog, QWidget

from gui.widgets.basics import button, column, form, label, row


class Asking(QDialog):
    def __init__(self, parent: QWidget | None, title: str, text: str, *fields: tuple[str, QWidget]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        done = button("OK", self.accept, primary=True)
        done.setDefault(True)
        footer = row(None, button("Cancel", self.reject), done)
        self.setLayout(column(label(text), form(*fields), footer, margin=14))
        self.setMinimumWidth(420)

    def is_answered(self) -> bool:
        self.exec()
        self.deleteLater()
        return self.result() == QDialog.DialogCode.Accepted
