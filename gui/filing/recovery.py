"""Keep a copy of unsaved work, and offer it back after a crash."""

import os
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from engine.errors import InputError
from engine.export.formats import export_data
from engine.project.history import History
from gui.filing.filing import Filing
from gui.state.document import Document
from gui.state.jobs import Purpose

_LEAST_WAIT_MS = 1_000


class Recovery(QObject):
    """Each running window has one copy and holds its lock. A copy whose lock is free was left by a crash."""

    def __init__(self, document: Document, folder: Path) -> None:
        super().__init__(document)
        self.document = document
        self.path = folder / f"{os.urandom(6).hex()}.treestep"
        self._lock = _lock_for(self.path)
        self._lock.tryLock(0)
        self._timer = QTimer(self, singleShot=True, interval=_LEAST_WAIT_MS)
        self._timer.timeout.connect(self.keep)
        for signal in (document.changed, document.saved):
            signal.connect(lambda: self._timer.isActive() or self._timer.start())

    def keep(self) -> None:
        history, modified = self.document.history, self.document.modified

        def write() -> float:
            started = time.monotonic()
            try:
                if modified:
                    export_data(self.path, history)
                elif os.path.exists(self.path):
                    self.path.unlink()
            except (InputError, OSError) as error:
                advice = "Your work is still here, but could not be offered back after a crash: save it yourself."
                raise InputError(f"TreeStep cannot keep its spare copy. {advice}\n\n{error}") from None
            return time.monotonic() - started

        def written(seconds: float) -> None:
            # A large table takes long to write, so it is written less often.
            self._timer.setInterval(max(_LEAST_WAIT_MS, round(20_000 * seconds)))

        self.document.run(Purpose.BACK_UP, "", write, written)

    def offer(self, filing: Filing) -> None:
        for path in sorted(self.path.parent.glob("*.treestep"), key=os.path.getmtime, reverse=True):
            if path != self.path and (lock := _lock_for(path)).tryLock(0):
                lock.unlock()
                when = time.strftime("%d %B at %H:%M", time.localtime(path.stat().st_mtime))
                answer = filing.dialogs.ask(
                    f"TreeStep closed on {when} with work that was not saved.", ["Restore it", "Discard it"]
                )
                if answer == "Restore it":
                    filing.load(partial(_reopened, path), unsaved=True, then=partial(path.replace, self.path))
                elif answer:
                    path.unlink(missing_ok=True)
                return

    def close(self) -> None:
        self._timer.stop()
        # No copy may still be on its way.
        self.document.close()
        with suppress(OSError):
            self.path.unlink()
        self._lock.unlock()


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    # A lock is stale when its process is gone, never because it is old.
    lock.setStaleLockTime(0)
    return lock


def _reopened(path: Path) -> History:
    from engine.storage.file import open_project

    try:
        return open_project(path)
    except InputError:
        # Kept, but not offered at every start.
        path.replace(path.with_suffix(".unreadable"))
        raise
