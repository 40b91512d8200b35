import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMenuBar,
    QTableView,
)

from engine.errors import InputError
from engine.project.changes import Change
from gui.desktop import system
from gui.desktop.errors import catch_errors
from gui.filing.export_kinds import FORMATS, Product
from gui.filing.recovery import Recovery
from gui.shell.about import About
from gui.widgets import appearance
from tests.driver import Driver

EVERY_VIEW = (
    "Finish",
    "Settings",
    "Test",
    "Prune",
    "Predict",
    "Data",
    "Columns",
    "Compare",
    "Export",
    "Guide",
)


def test_a_teacher_saves_and_a_student_steps_through(app, tmp_path):
    app.force("Wind")
    app.press("Finish")
    whole = app.titles()
    app.dialogs.files.append(tmp_path / "lesson.treestep")
    app.press("Save")
    assert not app.window.isWindowModified()
    app.sample("Iris")
    app.open(tmp_path / "lesson.treestep")
    assert app.titles() == whole
    app.press("Reset", "Step")
    assert ("you forced Wind" in app.sentence, app.document.modified) == (True, False)
    app.press("Finish")
    assert app.titles() == whole


def test_replacing_or_closing_unsaved_work_asks_first(app, tmp_path, qtbot):
    app.force("Wind")
    app.dialogs.answers += [None, None, "Save", "Save"]
    app.sample("Iris")
    assert (app.window.close(), app.titles()[0]) == (False, "Wind?")
    app.dialogs.files += [tmp_path / "no such folder" / "work.treestep", tmp_path / "work.treestep"]
    app.window.close()
    app.settle()
    assert ("Cannot write" in app.dialogs.told[0], app.window.isVisible()) == (True, True)
    app.window.close()
    qtbot.waitUntil(lambda: not app.window.isVisible())
    assert (tmp_path / "work.treestep").exists()


def test_after_a_crash_the_work_is_offered_back(app, tmp_path, qtbot):
    first, second = Recovery(app.document, tmp_path), Recovery(app.document, tmp_path)
    app.force("Wind")
    first.keep()
    app.settle()
    second.offer(app.window.filing)
    assert not app.dialogs.asked, "the copy of a window that is still running"
    first._timer.timeout.disconnect()
    first._lock.unlock()
    app.press("Undo")
    app.dialogs.answers.append("Restore it")
    second.offer(app.window.filing)
    app.settle()
    assert (app.titles()[0], app.document.modified) == ("Wind?", True)
    second.close()
    assert not list(tmp_path.glob("*.treestep"))


def test_an_unexpected_error_is_shown_and_logged_and_the_work_is_kept(app, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    kept = []
    catch_errors(tmp_path / "log", app.dialogs, lambda: kept.append(len(app.tree)))
    app.press("Step")
    app.document.do(Change.STEP, lambda work: 1 / 0)
    app.press("Step")
    assert ("went wrong" in app.dialogs.told[0], kept, len(app.tree)) == (True, [4], 6)
    assert "ZeroDivisionError" in (tmp_path / "log").read_text("utf-8")


@pytest.mark.parametrize(("product", "format"), [(product, name) for product in Product for name in FORMATS[product]])
def test_every_format_has_a_preview_and_is_written(product, format, app):
    app.press("Finish")
    path = app.export(f"out{FORMATS[product][format]}", format, subject=product.value)
    dialog = app.window.export_dialog
    assert (
        "Outlook" in dialog.text.toPlainText() if product == Product.CODE else not dialog.preview.picture.image.isNull()
    )
    assert min(written.stat().st_size for written in path.parent.glob("out*")) > 100


def test_the_export_dialog_takes_a_subtree_and_leaves_details_out(app):
    app.press("Finish")
    app.click_node(3)
    app.press("Export")
    app.click(app.window.export_dialog.shows["entropy"])
    svg = app.export("part.svg", "SVG", part="From node 3").read_text("utf-8")
    assert [text in svg for text in ("Humidity?", "Outlook = Sunny", "Wind?", "entropy")] == [True, True, False, False]


def test_panels_and_theme_are_remembered(app, qtbot, tmp_path):
    app.press("Rows of the node")
    app.window.set_theme("dark")
    app.window.close()
    again = Driver(qtbot, tmp_path)
    assert (again.workspace.rows.isVisible(), again.window.theme) == (
        True,
        "dark",
    )
    again.window.close()


def test_every_view_fits_a_small_screen_and_every_control_has_a_name_and_takes_focus(app):
    for name in EVERY_VIEW:
        app.press(name)
        assert app.window.minimumSizeHint().width() <= 1366 and app.window.minimumSizeHint().height() <= 700
    for kind in (QAbstractButton, QComboBox, QLineEdit, QAbstractSpinBox, QAbstractItemView):
        for control in app.window.findChildren(kind):
            inner = control.objectName().startswith(("qt_", "Scroll")) or isinstance(control, QHeaderView)
            if not (
                inner
                or control.window().windowType() == Qt.WindowType.Popup
                or isinstance(control.parent(), QAbstractItemView | QComboBox)
            ):
                assert (
                    not control.isVisibleTo(control.parent().parent()) or control.accessibleName() or control.text()
                ), control
                assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, control
    assert "Ctrl+E" in app.window.guide.text.toPlainText() or sys.platform == "darwin"


@pytest.mark.parametrize("width", [1366, 1280, 1024])
def test_no_button_drops_off_the_toolbar(width, app):
    app.window.resize(width, 700)
    app.settle()
    assert app.window.menus.button("export").isVisible()


def test_no_two_actions_share_a_key(app):
    keys = [key.toString() for action in app.window.menus.actions.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_presentation_mode_enlarges_the_type(app):
    usual = app.window.status.sentence.fontMetrics().height()
    app.key(Qt.Key.Key_F5)
    assert app.window.status.sentence.fontMetrics().height() > 1.25 * usual
    app.key(Qt.Key.Key_Escape)
    assert app.window.status.sentence.fontMetrics().height() == usual


@pytest.mark.skipif(sys.platform != "linux", reason="the Linux desktop")
def test_the_menu_entry_starts_the_app(cli, tmp_path, monkeypatch):
    import shlex

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert cli("--add-to-menu")[0] == 0
    entry = dict(
        line.split("=", 1)
        for line in (tmp_path / "applications" / "treestep.desktop").read_text("utf-8").splitlines()[1:]
    )
    assert subprocess.run([*shlex.split(entry["Exec"])[:-1], "--version"], capture_output=True).stdout.startswith(
        b"TreeStep"
    )
    assert entry["MimeType"].rstrip(";") in (tmp_path / "mime" / "packages" / "treestep.xml").read_text("utf-8")
    with pytest.raises(InputError, match="apt install some-package"):
        system.check_qt({"libnot-there.so.1": "some-package"})


def test_tables_and_menus_have_the_font_of_the_app_whatever_the_system_gives_them(app, qapp):
    for presenting, size in ((True, 18), (False, 13)):
        appearance.apply(presenting=presenting)
        for kind in (QTableView, QHeaderView, QMenu, QMenuBar):
            qapp.setFont(QFont("Courier", 7), kind.__name__)
            widget = app.window.findChild(kind)
            widget.ensurePolished()
            assert (widget.font().family(), widget.font().pixelSize()) == ("Inter", size)
    appearance.apply()


def test_about_shows_the_licences(app):
    app.window.show_about()
    about = app.window.findChild(About)
    assert "Quinlan" in about.text.toPlainText()
    about.names.setCurrentItem(about.names.findItems("LGPL", Qt.MatchFlag.MatchStartsWith)[0])
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in about.text.toPlainText()
    about.close()
