import os
import subprocess
import sys

import pytest

from tests.helpers import ROOT, XOR, write_csv

TENNIS = ROOT / "resources" / "samples" / "tennis.csv"


def test_the_json_of_the_design(exported):
    tree = exported(TENNIS, "--folds", 7)
    assert (tree["target"], tree["rows"], tree["evaluation"]["folds"]) == ("Play", 14, 7)
    assert tree["columns"][0].items() >= {"name": "Outlook", "kind": "categorical", "used": True}.items()
    root = {
        "id": 0,
        "parent": None,
        "branch": None,
        "counts": {"No": 5, "Yes": 9},
        "prediction": "Yes",
        "attribute": "Outlook",
    }
    assert tree["nodes"][0].items() >= {**root, "threshold": None, "forced": False}.items()
    assert tree["nodes"][0]["gain"] == pytest.approx(0.2467498197744391, abs=1e-13)
    assert [tree["nodes"][1][key] for key in ("attribute", "threshold", "gain")] == [None] * 3


def test_levels_force_threshold_and_criterion(exported, tmp_path):
    assert len(exported(TENNIS, "--levels", 1)["nodes"]) == 4
    nodes = exported(TENNIS, "--force", 4, "Temperature", "--force", 0, "wind", "--force", 1, "Humidity")["nodes"]
    assert [(n["id"], n["attribute"]) for n in nodes if n["forced"]] == [
        (0, "Wind"),
        (1, "Humidity"),
        (4, "Temperature"),
    ]
    assert exported("--sample", "iris", "--force", 0, "Sepal width", "--threshold", 0, 3)["nodes"][0]["threshold"] == 3
    assert len(exported(write_csv(tmp_path / "xor.csv", XOR), "--split-at-no-gain")["nodes"]) == 7
    assert exported(TENNIS, "--criterion", "gini")["nodes"][0]["gain"] == pytest.approx(0.2467, abs=1e-4)
    assert exported("--sample", "iris", "--target", "Sepal width", "--target-bins", 3)["classes"] == [
        "≤ 2.8",
        "(2.8, 3.6]",
        "> 3.6",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere.csv"], "nowhere.csv"),
        ([], "FILE"),
        ([TENNIS, "--target", "Ply"], 'Did you mean "Play"'),
        ([TENNIS, "--levels", "-1"], "--levels"),
        ([TENNIS, "--criterion", "luck"], "luck"),
        ([TENNIS, "--force", "99", "Wind"], "no node 99"),
        ([TENNIS, "--force", "x", "Wind"], "not a node number"),
        ([TENNIS, "--force", "2", "Outlook"], "does not separate"),
        ([TENNIS, "--force", "0", "Play"], "column to predict"),
        ([TENNIS, "--folds", "15"], "folds"),
        ([TENNIS, "--export", "tree.bmp"], "tree.bmp"),
        ([TENNIS, "--export", "no/such/folder/tree.json"], "Cannot write"),
        (["--sample", "iris", "--target", "Sepal width", "--criterion", "gain"], "--target-bins"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(arguments, cause, cli):
    status, output, messages = cli(*arguments, "--export", "-")
    assert (status, output, messages.count("\n")) == (2, "", 1)
    assert cause in messages


def run_without_display(*arguments):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    return subprocess.run(
        [sys.executable, ROOT / "main.py", *arguments], env=environment, capture_output=True, encoding="utf-8"
    )


def test_export_needs_no_display(tmp_path):
    done = run_without_display(TENNIS, "--export", tmp_path / "tree.png", "--export", "-")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Outlook = Overcast: Yes" in done.stdout
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_a_window_with_no_display_is_a_message_not_an_abort():
    done = run_without_display()
    assert (done.returncode, "no display" in done.stderr) == (2, True)


def test_printing_into_a_closed_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, ROOT / "main.py", TENNIS, "--export", "-"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows lets a program hold a file")
def test_a_file_that_another_program_holds_is_to_be_closed(cli, tmp_path):
    import _winapi

    held = tmp_path / "held.txt"
    held.write_text("a,b\nx,y\n")
    handle = _winapi.CreateFile(str(held), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    results = cli(held, "--export", "-"), cli(TENNIS, "--export", held)
    _winapi.CloseHandle(handle)
    assert [(status, "Close it there" in messages) for status, _, messages in results] == [(2, True)] * 2
    assert held.read_text("utf-8") == "a,b\nx,y\n"


def test_a_plain_table_loads_no_library_that_it_does_not_need():
    script = (
        f"import main, sys; main.main([{str(TENNIS)!r}, '--export', '-']); import gui.shell.app; print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert not {"pandas", "pptx", "xlsxwriter", "pyreadstat", "python_calamine", "PIL"}.intersection(
        done.stdout.split()
    )
