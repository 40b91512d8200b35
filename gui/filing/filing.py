"""Opening, saving and exporting: every way that work enters or leaves the window."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSettings
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QLineEdit

from engine.command.recipe import PROJECT_SUFFIX, is_project
from engine.data.edits import blank_table
from engine.data.table import Table
from engine.drawing.options import HandoutKind, Picture
from engine.export import formats
from engine.progress import part
from engine.project.history import History
from engine.project.work import begin
from engine.reading.files import read_table
from engine.resources import RESOURCES, Sample
from engine.storage.writing import FileStamp, stamp_of, write_file
from engine.wording import listed, quoted
from gui.picture.composing import MOST_FRAMES
from gui.picture.exports import STILLS, pictures, sheet_for
from gui.picture.files import as_image, png_bytes
from gui.picture.plots import PlotSheet
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.widgets.dialogs import Dialogs

_MOST_RECENT = 10


def recent_files() -> list[Path]:
    stored = QSettings().value("recent", [], list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


def _remember(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    QSettings().setValue("recent", [str(each) for each in paths][:_MOST_RECENT])


def _finish_typing() -> None:
    """A cell that is still being typed in is part of the work: losing the focus commits it."""
    for widget in QApplication.topLevelWidgets():
        if isinstance(field := widget.focusWidget(), QLineEdit):
            field.clearFocus()


def _begun(read: Callable[[], Table]) -> History:
    with part(0, 0.6):
        table = read()
    with part(0.6, 1):
        work = begin(table)
    if work.tree and len(table.columns) > 2:
        work = replace(work, said=f"Predicting {quoted(work.schema.target_name)}; Target changes that. {work.said}")
    return History(work)


def _opened(path: Path) -> History:
    if not is_project(path):
        return _begun(partial(read_table, path))
    from engine.storage.file import open_project

    return open_project(path)


def _ending(suffix: str, picture: Picture) -> str:
    if picture.handout:
        return " solution" if picture.handout.kind == HandoutKind.SOLUTION else " worksheet"
    return " slides" if picture.is_a_deck(suffix) else " tree"


class Filing:
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        self.document, self.dialogs = document, dialogs
        # The project's file as this window last read or wrote it.
        self._stamp: FileStamp | None = None

    def open(self, path: Path | None = None) -> None:
        if path := path or self.dialogs.file_to_open("Open a table or a project", projects=True):
            self.load(partial(_opened, path), path)

    def open_sample(self, sample: Sample) -> None:
        self.load(partial(_begun, sample.table))

    def new_table(self, then: Callable[[], object]) -> None:
        self.load(partial(_begun, blank_table), then=then)

    def paste(self) -> None:
        self.open_dropped(QGuiApplication.clipboard().mimeData() or QMimeData())

    def open_dropped(self, data: QMimeData) -> None:
        """A file, or a table as text, from the clipboard or a drag."""
        if files := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
            self.open(Path(files[0]))
            return
        # A spreadsheet's plain text is exact; a web page's loses its cells unless it has tabs.
        lines = data.text().strip("\r\n").splitlines()[:50]
        is_grid = len({line.count("\t") for line in lines}) == 1 and "\t" in lines[0]
        text = f"<html>{data.html()}" if "<td" in data.html().lower() and not is_grid else data.text()
        if text.strip():
            self.load(partial(_begun, partial(read_table, text.encode(errors="replace"))), unsaved=True)
        else:
            self.dialogs.tell("There is no table on the clipboard. Copy one from a spreadsheet or a web page.")

    def load(
        self,
        read: Callable[[], History],
        path: Path | None = None,
        *,
        unsaved: bool = False,
        then: Callable[[], object] | None = None,
    ) -> None:
        """The present work goes only once the new has been read, and the user has agreed."""
        document = self.document

        def stamped() -> tuple[FileStamp | None, History]:
            return stamp_of(path) if path else None, read()

        def adopt(stamp: FileStamp | None, history: History) -> None:
            self._stamp = stamp
            document.replace(history, path if is_project(path) else None, unsaved=unsaved)
            if path:
                _remember(path)
            if then:
                then()

        def arrive(found: tuple[FileStamp | None, History]) -> None:
            _finish_typing()
            source = document.work.table.source
            is_sample = isinstance(source, Path) and source.is_relative_to(RESOURCES) and document.path is None
            # A few steps through a sample are not work to lose.
            if is_sample and not document.has_own_work:
                document.after_writes(partial(adopt, *found))
            else:
                self.when_safe(partial(adopt, *found))

        document.run(Purpose.ANSWER, "Open", stamped, arrive, "open")

    def when_safe(self, proceed: Callable[[], object]) -> None:
        """Go on only when every export is written, and unsaved work is saved or given up."""
        _finish_typing()
        self.document.after_writes(partial(self._ask_to_save, proceed))

    def _ask_to_save(self, proceed: Callable[[], object]) -> None:
        if not (self.document.modified or self.document.changing):
            proceed()
            return
        answer = self.dialogs.ask(f"Save your work on {self.name} first?", ["Save", "Don't save"])
        if answer == "Save":
            self.save(then=partial(self.document.after_writes, proceed))
        elif answer:
            proceed()

    @property
    def name(self) -> str:
        return self.document.path.name if self.document.path else self.document.work.table.name

    def save(self, *, ask_where: bool = False, then: Callable[[], object] | None = None) -> None:
        _finish_typing()
        if self.document.path and not ask_where:
            self._save_to(self.document.path, then, replace=False)
        elif path := self._where("Save the project, which holds the whole table and any test file", PROJECT_SUFFIX):
            # If a file is there, the dialog has asked about it.
            self._save_to(path, then, replace=True)

    def _save_to(self, path: Path, then: Callable[[], object] | None, *, replace: bool) -> None:
        document = self.document

        def write() -> tuple[History, FileStamp | None] | None:
            if not replace and stamp_of(path) not in (None, self._stamp):
                return None
            history = document.history
            formats.export_data(path, history)
            return history, stamp_of(path)

        def written(result: tuple[History, FileStamp | None] | None) -> None:
            if result is None:
                self._settle_clash(path, then)
                return
            history, self._stamp = result
            document.mark_saved(history, path)
            document.told.emit(f"Saved {path.name}. It holds {formats.project_contents(history)}.")
            _remember(path)
            if then:
                then()

        document.run(Purpose.WRITE, "Save", write, written)

    def _settle_clash(self, path: Path, then: Callable[[], object] | None) -> None:
        keep_both, replace = "Save under another name", "Replace it"
        text = f"Another window or program has changed {path.name} since you opened or saved it here."
        answer = self.dialogs.ask(text, [keep_both, replace])
        if answer == keep_both:
            self.save(ask_where=True, then=then)
        elif answer == replace:
            self._save_to(path, then, replace=True)

    def save_table(self) -> None:
        from engine.export.as_csv import as_csv

        _finish_typing()
        document, ending = self.document, " edited" if self.document.table.source else ""
        if path := self._where("Save the table", ".csv", ending):
            document.run(
                Purpose.WRITE,
                "Save the table",
                lambda: write_file(path, as_csv(document.work.table.columns), document.history.sources),
                lambda _: document.told.emit(f"Saved the table as {path.name}."),
            )

    def export(self, suffix: str, picture: Picture) -> bool:
        """False if the user backed out."""
        path, document = self._where("Export", suffix, _ending(suffix, picture)), self.document
        if path is None:
            return False
        is_series = suffix == ".png" and picture.frames is not None
        others = [formats.frame_path(path, index) for index in range(MOST_FRAMES if is_series else 0)]
        if picture.handout and picture.handout.kind == HandoutKind.WORKSHEET_AND_KEY:
            others.append(formats.key_path(path))
        taken = [other.name for other in others if other.exists()]
        if taken and not self.dialogs.ask(f"That would also replace {listed(taken, 3)}.", ["Replace"]):
            return False

        def write() -> list[str]:
            if suffix in formats.PICTURE_SUFFIXES:
                return formats.export_picture(path, document.history, picture, pictures)
            formats.export_data(path, document.history)
            return []

        said = "Exported." if is_series else f"Exported {path.name}."
        document.run(Purpose.WRITE, "Export", write, partial(self._done, said))
        return True

    def export_plot(self, suffix: str, sheet: PlotSheet) -> bool:
        """It is painted here, since a chart belongs to the window's thread, and only packed and written elsewhere."""
        path, sources = self._where("Export", suffix, f" {sheet.plot.name.lower()}"), self.document.history.sources
        if path is None:
            return False
        made = as_image(sheet) if suffix == ".png" else STILLS[suffix](sheet)

        def write() -> list[str]:
            write_file(path, made if isinstance(made, bytes) else png_bytes(made), sources)
            return []

        self.document.run(Purpose.WRITE, "Export", write, partial(self._done, f"Exported {path.name}."))
        return True

    def forget_history(self) -> None:
        text = "Forget every undo step and pin? A project that you then save holds nothing that you have deleted."
        if self.dialogs.ask(text, ["Forget them"]):
            self.document.forget_history()

    def copy_picture(self, picture: Picture) -> None:
        def draw() -> tuple[QImage, list[str]]:
            sheet, told = sheet_for(".png", self.document.work, picture)
            return as_image(sheet), told

        def copy(drawing: tuple[QImage, list[str]]) -> None:
            QGuiApplication.clipboard().setImage(drawing[0])
            self._done("Copied the picture.", drawing[1])

        self.document.run(Purpose.ANSWER, "Copy picture", draw, copy)

    def _done(self, said: str, told: list[str]) -> None:
        self.document.told.emit(" ".join([said, *told]))

    def _where(self, title: str, suffix: str, ending: str = "") -> Path | None:
        stem = re.sub(r'[<>:"/\\|?*]', "", Path(self.name).stem)
        return self.dialogs.file_to_save(title, f"{stem}{ending}{suffix}")
