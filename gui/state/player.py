"""Play: one step after another, at the pace that the user chose."""

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from engine.project import commands
from engine.project.changes import Change
from gui.state.document import Document

# Milliseconds between steps.
SPEEDS = {"Slow": 3000, "Normal": 1400, "Fast": 500, "Very fast": 100}


class Player(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._step)
        self.set_speed(str(QSettings().value("speed", "Normal")))
        document.replaced.connect(self.stop)
        document.changed.connect(lambda: None if commands.can_grow(document.work) else self.stop())
        document.reverted.connect(self.stop)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_speed(self, name: str) -> None:
        self.speed = name if name in SPEEDS else "Normal"
        self._timer.setInterval(SPEEDS[self.speed])
        QSettings().setValue("speed", self.speed)

    def toggle(self) -> None:
        if self.playing:
            self.stop()
        else:
            self._timer.start()
            self._step()
            self.changed.emit()

    def stop(self) -> None:
        if self.playing:
            self._timer.stop()
            self.changed.emit()

    def _step(self) -> None:
        if self.document.awaited is None:
            self.document.do(Change.STEP, commands.step)
