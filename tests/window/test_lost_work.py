"""Nothing is lost, or left half done, without a word."""

import os
import subprocess
import sys
import time

import pytest

from engine import progress
from engine.errors import InputError
from engine.storage import writing
from engine.storage.file import open_project
from gui.filing.recovery import Recovery
from tests.driver import Driver
from tests.helpers import ROOT, XOR, write_csv


def start_export(app, path, format="PNG picture"):
    app.action("Export").trigger()
    dialog = app.window.export_dialog
    app.choose_format(format)
    app.dialogs.files.append(path)
    dialog.save_button.click()


@pytest.mark.parametrize(("answer", "roots"), [(None, [1]), ("Save under another name", [3, 1]), ("Replace it", [3])])
def test_a_second_windows_save_asks_before_it_erases_the_firsts(answer, roots, app, qtbot, tmp_path):
    path = tmp_path / "work.treestep"
    app.dialogs.files.append(path)
    app.press("Save")
    second = Driver(qtbot, tmp_path)
    second.open(path)
    second.force("Wind")
    app.force("Temperature")
    app.press("Save", "Save")
    second.dialogs.answers += [answer, "Don't save"]
    second.dialogs.files.append(tmp_path / "copy.treestep")
    second.press("Save")
    assert (app.dialogs.asked, "has changed work.treestep" in second.dialogs.asked[0]) == ([], True)
    assert [open_project(each).now.tree.question(0).attribute for each in sorted(tmp_path.glob("*.treestep"))] == roots
    assert second.window.close()


def test_quitting_waits_for_an_export(app, qtbot, tmp_path):
    with app.held_up():
        start_export(app, tmp_path / "tree.png")
        assert not app.window.close()
    qtbot.waitUntil(lambda: not app.window.isVisible())
    assert (tmp_path / "tree.png").stat().st_size > 1_000


def test_the_window_stays_to_tell_of_an_export_that_fails_as_it_quits(app, tmp_path):
    with app.held_up():
        start_export(app, tmp_path / "nowhere" / "tree.png")
        app.window.close()
    assert (app.window.isVisible(), "Cannot write" in app.dialogs.told[0]) == (True, True)


def test_opening_another_table_does_not_drop_an_export(app, tmp_path):
    with app.held_up():
        app.window.filing.open(write_csv(tmp_path / "xor.csv", XOR))
        start_export(app, tmp_path / "tree.json", "JSON")
    assert ('"target": "Play"' in (tmp_path / "tree.json").read_text("utf-8"), len(app.document.work.table)) == (
        True,
        4,
    )


def test_a_cancelled_series_writes_no_file(tmp_path):
    (tmp_path / "a").write_text("old")
    watcher = progress.Monitor()
    files = {tmp_path / "a": b"new", tmp_path / "b": lambda file: watcher.cancel(), tmp_path / "c": b"new"}
    with progress.watched_by(watcher), pytest.raises(progress.Cancelled):
        writing.write_files(files)
    assert [(path.name, path.read_text("utf-8")) for path in tmp_path.iterdir()] == [("a", "old")]


def test_cancel_does_not_claim_an_export_that_has_landed(app, tmp_path):
    app.press("Finish")
    start_export(app, tmp_path / "step.png", "A PNG for each")
    # The result cannot be delivered while this waits.
    for _ in range(6_000):
        if (tmp_path / "step-03.png").exists():
            break
        time.sleep(0.005)
    app.window.cancel()
    app.settle()
    assert app.sentence.startswith("Exported. Wrote 4 pictures")


@pytest.mark.qt_log_ignore("locking error", extend=True)
def test_a_failed_spare_copy_is_told_once(app, tmp_path):
    recovery = Recovery(app.document, tmp_path / "no such folder")
    app.force("Wind")
    for _ in range(2):
        recovery.keep()
        app.settle()
    assert ["cannot keep its spare copy" in message for message in app.dialogs.told] == [True]


def test_a_failure_in_the_background_is_told(app):
    def fail():
        raise InputError("Too large.")

    app.document.look_up("anything", fail, print)
    app.settle()
    assert app.dialogs.told == ["Too large."]


def test_pins_and_edits_are_saved_and_the_user_hears_what_a_project_holds(app, tmp_path):
    app.press("Finish", "Pin this tree to compare later")
    assert app.document.has_own_work
    tab = app.data_tab("cells")
    app.click_cell(tab.sheet, 0, 0)
    app.click(tab.buttons["Delete rows"])
    app.dialogs.files.append(tmp_path / "work.treestep")
    app.press("Save")
    assert "the whole table, the changed and deleted cells" in app.sentence
    app.open(tmp_path / "work.treestep")
    app.press("Compare")
    page = app.workspace.view("Compare")
    assert (page.rival.currentText(), [len(work.table) for work in page.pair]) == ("Pin 1: 5 leaves, by gain", [13, 14])
    app.dialogs.answers.append("Forget them")
    app.press("Forget history and pins")
    assert app.document.modified
    app.press("Save")
    assert app.sentence.endswith("It holds the whole table.")


def test_a_title_does_not_head_the_next_table(app):
    app.press("Export")
    app.type(app.window.export_dialog.title, "Tennis")
    app.window.export_dialog.reject()
    app.sample("Iris")
    assert "Tennis" not in app.export("iris.svg", "SVG").read_text("utf-8")


def test_no_export_replaces_the_file_being_predicted_or_a_projects_source(cli, tmp_path):
    table, project = write_csv(tmp_path / "xor.csv", XOR), tmp_path / "xor.treestep"
    (rows := tmp_path / "new.json").write_text('[{"a": "f", "b": "t"}]')
    assert "holds the whole table" in cli(table, "--export", project)[2]
    before = table.read_bytes(), rows.read_bytes()
    assert "read from it" in cli(project, "--export", table)[2]
    assert "read from it" in cli(table, "--predict", rows, "--export", tmp_path / "out.csv", "--export", rows)[2]
    assert (table.read_bytes(), rows.read_bytes(), (tmp_path / "out.csv").exists()) == (*before, False)


def test_frames_survive_threads_that_switch_all_the_time(tmp_path):
    script = "import main, sys; sys.setswitchinterval(5e-6); sys.exit(main.main(sys.argv[1:]))"
    arguments = ["--sample", "titanic", "--frames", "step", "--scale", "1", "--export", tmp_path / "step.png"]
    environment = {name: value for name, value in os.environ.items() if name != "PYSIDE6_OPTION_LAZY"}
    subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=ROOT, env=environment, capture_output=True, check=True
    )
    assert len(list(tmp_path.glob("step-*.png"))) > 5


def test_work_on_a_sample_is_still_asked_about_once_its_history_is_forgotten(app):
    app.force("Wind")
    app.dialogs.answers += ["Forget them", None]
    app.press("Forget history and pins")
    app.sample("Iris")
    assert app.titles()[0] == "Wind?"
