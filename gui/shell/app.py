"""Start the application: Qt, the window, recovery and the error hook."""

import gc
import signal
import sys
import threading
from argparse import Namespace
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QEvent, QStandardPaths, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from engine.command import recipe
from engine.project.history import History
from engine.project.work import begin
from engine.resources import SAMPLES
from gui.desktop.errors import catch_errors
from gui.filing.recovery import Recovery
from gui.shell.window import Window
from gui.state.document import Document
from gui.widgets.dialogs import Dialogs
from gui.widgets.icons import app_icon

_QUIET_MS = 500


class Application(QApplication):
    window: Window | None = None

    def event(self, event: QEvent) -> bool:
        # macOS sends a double-clicked file as an event, not as an argument.
        if isinstance(event, QFileOpenEvent) and self.window and event.file() not in sys.argv:
            self.window.filing.open(Path(event.file()))
        return super().event(event)


def tune_interpreter() -> None:
    # The GUI thread gets the interpreter back this soon while a worker runs Python.
    sys.setswitchinterval(0.0005)
    # What exists by now lasts as long as the app: the collector, which stops every thread, need not walk it.
    gc.freeze()


def run(options: Namespace) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = Application(["TreeStep"])
    application.setOrganizationName("TreeStep")
    application.setApplicationName("TreeStep")
    application.setDesktopFileName("treestep")
    application.setWindowIcon(app_icon())
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)

    window = application.window = Window(Document(History(begin(SAMPLES["tennis"].table()))), Dialogs())
    recovery = Recovery(window.document, folder)
    catch_errors(folder / "treestep.log", window.dialogs, recovery.keep)
    window.show()
    if sys.argv[1:]:
        window.filing.load(lambda: recipe.grown(options, recipe.opened(options)), options.file)
    QTimer.singleShot(0, window, lambda: recovery.offer(window.filing))
    # Results needs it, and importing it then would hold the window.
    QTimer.singleShot(_QUIET_MS, window, threading.Thread(target=import_module, args=["pandas"]).start)
    tune_interpreter()
    status = application.exec()
    recovery.close()
    return status
