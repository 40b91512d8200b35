"""The user's tree beside plain ID3's, or beside one that they pinned."""

from enum import Enum

from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent

from engine.drawing.options import Picture
from engine.project import commands
from engine.project.work import Work
from engine.storage.writing import write_file
from gui.canvas.stage import Stage
from gui.picture.files import as_png
from gui.picture.pair import marked_scenes, pair_sheet, summary
from gui.picture.scene import Scene
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.state.view import View
from gui.widgets.basics import Choice, button, column, label, row
from gui.widgets.dialogs import Dialogs


class Plain(Enum):
    FINISHED = "Plain ID3 on your settings, finished"
    AS_FAR = "Plain ID3 on your settings, as many splits"


class ComparePage(View):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(document, document.changed)
        self.dialogs = dialogs
        self.pair: list[Work] = []
        self._pins = 0
        self.rival = Choice("Compare with", lambda _: self.refresh())
        self.rival.setMinimumContentsLength(28)
        self.export_button = button("Export the pair…", self._export)
        self.stages = [Stage("Your tree"), Stage("The tree to compare with")]
        self.summaries, self.verdict = [label(), label()], label(role="muted", wrap=False)
        headings = (
            row(label("Your tree", "heading", wrap=False), self.verdict, None),
            row(self.rival, None, self.export_button),
        )
        sides = []
        for heading, text, stage in zip(headings, self.summaries, self.stages, strict=True):
            heading.addStrut(self.export_button.sizeHint().height())
            sides.append(column(column(heading, text, margin=10, spacing=4), stage, spacing=0))
            sides[-1].setStretch(1, 1)
        layout = row(*sides, spacing=3)
        for index in (0, 1):
            layout.setStretch(index, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        work, pinned = self.document.work, self.document.history.pins
        self.rival.offer([*((plain.value, plain) for plain in Plain), *((pin.name, pin) for pin in pinned)])
        if len(pinned) > self._pins:
            self.rival.setCurrentIndex(self.rival.count() - 1)
        self._pins, rival, style = len(pinned), self.rival.value, self.document.style

        room = self.stages[0].room_for(work.tree) if work.tree else (0.0, 0.0)

        def build() -> tuple[list[Work], list[Scene]]:
            if work.tree is None:
                return [], []
            splits = None if rival == Plain.FINISHED else len(work.tree.steps)
            pair = [work, commands.plain_id3(work, splits) if isinstance(rival, Plain) else rival.work]
            return pair, marked_scenes(pair, *room, style)

        self.verdict.setText("Working it out…")
        self.document.look_up("comparison", build, lambda built: self._show(*built))

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self.document.drop("comparison")

    def _show(self, pair: list[Work], scenes: list[Scene]) -> None:
        self.pair = pair
        self.export_button.setEnabled(bool(pair))
        differ = any(scene.marked for scene in scenes)
        self.verdict.setText("≠ marks the nodes that differ" if differ else "The two are the same" if pair else "")
        for index, (stage, text) in enumerate(zip(self.stages, self.summaries, strict=True)):
            stage.show_scene(None)
            stage.show_scene(scenes[index] if scenes else None)
            text.setText(summary(pair[index]) if pair else "")

    def _export(self) -> None:
        pair, names = self.pair, ["Your tree", self.rival.currentText()]
        picture, sources = Picture(self.document.style), self.document.history.sources
        if pair and (path := self.dialogs.file_to_save("Export the pair", "comparison.png")):

            def write() -> str:
                sheet = pair_sheet(pair, names, picture)
                write_file(path, as_png(sheet), sources)
                return " The levels that do not fit are marked as folded." * any(scene.folded for scene in sheet.scenes)

            self.document.run(
                Purpose.WRITE, "Export", write, lambda more: self.document.told.emit(f"Exported {path.name}.{more}")
            )
