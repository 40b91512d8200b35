"""Every question that blocks the window, behind one class that tests replace."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QDir, QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from engine.wording import shortened
from gui.widgets.basics import Choice, line_edit
from gui.widgets.checklist import Checklist
from gui.widgets.ordering import Ordering
from gui.widgets.question import Asking
from gui.widgets.renaming import Renaming

TABLES = (
    "*.csv *.tsv *.txt *.data *.dat *.xlsx *.xlsm *.xls *.xlsb *.ods *.arff *.tab *.parquet *.json *.jsonl *.html "
    "*.sav *.zsav *.dta *.sas7bdat *.xpt *.zip *.gz *.bz2 *.xz"
)

_KINDS = {".xlsx": "Excel workbook", ".pptx": "PowerPoint deck"}
_Button = QMessageBox.StandardButton


class Dialogs:
    parent: QWidget | None = None

    def file_to_open(self, title: str, *, projects: bool = False) -> Path | None:
        kinds = f"Tables and projects ({TABLES} *.treestep)" if projects else f"Tables ({TABLES})"
        return self._remembered(
            QFileDialog.getOpenFileName(self.parent, title, self._folder(), f"{kinds};;All files (*)")[0]
        )

    def file_to_save(self, title: str, suggestion: str, other_suffixes: Sequence[str] = ()) -> Path | None:
        """The answer always has the suffix of the suggestion, or one of the others."""
        suffixes = [Path(suggestion).suffix, *other_suffixes]
        kinds = {f"{_KINDS.get(each, each[1:].upper() + ' file')} (*{each})": each for each in suffixes}
        start = str(Path(self._folder(), suggestion))
        name, kind = QFileDialog.getSaveFileName(self.parent, title, start, ";;".join(kinds))
        path = self._remembered(name)
        if path is None or path.suffix.lower() in suffixes:
            return path
        # The dialog could only warn about the name as it was typed.
        path = path.with_name(path.name + kinds.get(kind, suffixes[0]))
        return path if not path.exists() or self.ask(f"{path.name} already exists.", ["Replace"]) else None

    def ask(self, text: str, answers: Sequence[str]) -> str | None:
        """The first answer is the default. None is Cancel."""
        box = self._box(QMessageBox.Icon.Question, text)
        roles = [QMessageBox.ButtonRole.AcceptRole, QMessageBox.ButtonRole.DestructiveRole]
        buttons = [box.addButton(answer, role) for answer, role in zip(answers, roles, strict=False)]
        box.setDefaultButton(buttons[0])
        box.addButton(_Button.Cancel)
        box.exec()
        box.deleteLater()
        return next(
            (answer for answer, button in zip(answers, buttons, strict=True) if box.clickedButton() is button), None
        )

    def choose_several(self, title: str, text: str, options: Sequence[str], chosen: Sequence[str]) -> list[str] | None:
        """None is Cancel."""
        dialog = Checklist(self.parent, title, text, options, chosen)
        answer = dialog.chosen if dialog.exec() else None
        dialog.deleteLater()
        return answer

    def choose_one(self, title: str, text: str, options: Sequence[str]) -> str | None:
        choice = Choice(title, lambda _: None, [(shortened(option, 90), option) for option in options])
        return str(choice.value) if Asking(self.parent, title, text, ("", choice)).is_answered() else None

    def ask_range(self, title: str, text: str, low: str, high: str) -> tuple[str, str] | None:
        first, last = line_edit("From"), line_edit("To")
        first.setText(low)
        last.setText(high)
        is_answered = Asking(self.parent, title, text, ("From", first), ("To", last)).is_answered()
        return (first.text(), last.text()) if is_answered else None

    def rename_values(self, title: str, counts: Mapping[str, int]) -> dict[str, str] | None:
        """The new name of each value; an empty one is missing."""
        dialog = Renaming(self.parent, title, counts)
        answer = dialog.new_names if dialog.exec() else None
        dialog.deleteLater()
        return answer

    def put_in_order(self, title: str, names: Sequence[str]) -> list[str] | None:
        """None is Cancel, and an empty list says that they have no order."""
        dialog = Ordering(self.parent, title, names)
        answer = dialog.order if dialog.exec() else None
        dialog.deleteLater()
        return answer

    def ask_text(self, title: str, question: str, text: str) -> str | None:
        answer, is_given = QInputDialog.getText(self.parent, title, question, text=text)
        return answer if is_given else None

    def tell(self, text: str, *, problem: bool = False, details: str = "") -> None:
        box = self._box(QMessageBox.Icon.Warning if problem else QMessageBox.Icon.Information, text)
        box.setDetailedText(details)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def _box(self, icon: QMessageBox.Icon, text: str) -> QMessageBox:
        box = QMessageBox(icon, "TreeStep", text, parent=self.parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box

    def _folder(self) -> str:
        return str(QSettings().value("folder", QDir.homePath()))

    def _remembered(self, name: str) -> Path | None:
        if not name:
            return None
        QSettings().setValue("folder", str(Path(name).parent))
        return Path(name)
