import gc
import json
import os
import threading

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Off screen on Windows, Qt knows no system fonts, and warns unless it is given a folder of some.
os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(os.path.dirname(__file__), "..", "resources", "fonts"))

import gui  # noqa: F401  It must come before PySide.

# isort: split
import pytest
from PySide6.QtCore import QEvent, QSettings

from main import main
from tests.driver import Driver


@pytest.fixture
def cli(capsys, qapp):
    """Run the command line in this process; gives the status, the output and the messages."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture
def exported(cli, tmp_path):
    """The JSON that the command line exports for these arguments."""

    def run(*arguments):
        status, _, messages = cli(*arguments, "--export", tmp_path / "exported.json")
        assert status == 0, messages
        return json.loads((tmp_path / "exported.json").read_text("utf-8"))

    return run


@pytest.fixture
def app(qapp, qtbot, tmp_path):
    """A real window with fresh settings. The test fails if it leaves a thread behind."""
    qapp.setOrganizationName("TreeStep tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    driver = Driver(qtbot, tmp_path)
    yield driver
    driver.dialogs.answers[:] = ["Don't save"]
    assert driver.window.close()
    qapp.clipboard().clear()
    driver.window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("worker")]
