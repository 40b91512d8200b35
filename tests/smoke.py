"""Try a built or installed TreeStep from outside the checkout: `python tests/smoke.py PROGRAM`.

Given the Windows installer, it installs, tries, upgrades and uninstalls the app.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TABLE = "país;peso;clase\nPerú;1,5;sí\nPerú;2,5;sí\nEspaña;1,5;no\nEspaña;2,5;no\n"
SUFFIXES = ("png", "svg", "pdf", "gif", "html", "json", "treestep", "xlsx", "py", "sql", "graphml", "tex")


def check(program, folder):
    def run(*arguments, **options):
        return subprocess.run([program, *arguments], cwd=folder, capture_output=True, encoding="utf-8", **options)

    (folder / "table.csv").write_bytes(TABLE.encode("utf-16"))
    (folder / "table.json").write_text('[{"a": "x", "b": "y"}, {"a": "z", "b": "n"}]')
    done = run("table.csv", *(word for suffix in SUFFIXES for word in ("--export", f"tree.{suffix}")))
    assert done.returncode == 0, done.stderr
    assert json.loads((folder / "tree.json").read_text("utf-8"))["nodes"][0]["attribute"] == "país"
    assert (folder / "tree.png").read_bytes().startswith(b"\x89PNG")
    assert "país = Perú: sí" in run("tree.treestep", "--export", "-").stdout
    assert "a = x: y" in run("table.json", "--export", "-").stdout
    assert run("table.csv", "--frames", "step", "--export", "deck.pptx").returncode == 0
    assert "Predicting" in run("tree.xlsx", "--export", "-").stdout
    (folder / "cut.sav").write_bytes(b"$FL2@(#) SPSS DATA FILE")
    assert "not a readable SPSS" in run("cut.sav", "--export", "-").stderr
    (folder / "days.arff").write_text(
        '@relation r\n@attribute day date "yy-MM-dd"\n@attribute c {a,b}\n@data\n01-02-03,a\n01-02-09,b'
    )
    assert "2001-02" in run("days.arff", "--export", "-").stdout
    assert "nowhere.csv" in run("nowhere.csv", "--export", "-").stderr
    try:
        ended = run("table.csv", timeout=8)
    except subprocess.TimeoutExpired:
        return
    raise AssertionError(f"the window closed by itself: {ended.stderr}")


def check_installer(installer, folder):
    import winreg

    def opener():
        try:
            return winreg.QueryValue(winreg.HKEY_CURRENT_USER, r"Software\Classes\TreeStep.Project\shell\open\command")
        except FileNotFoundError:
            return None

    home = Path(os.environ["LOCALAPPDATA"], "Programs", "TreeStep")
    entry = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", "TreeStep.lnk")
    subprocess.run([installer, "/S"], check=True)
    assert entry.exists()
    assert opener() == f'"{home / "TreeStep.exe"}" "%1"'
    assert list(home.glob("_internal/resources/licences/numpy*"))
    check(home / "treestep-cli.exe", folder)

    stale, saved = home / "_internal" / "of an older version.dll", home / "mine.treestep"
    stale.touch()
    saved.touch()
    window = subprocess.Popen([home / "TreeStep.exe", folder / "tree.treestep"])
    time.sleep(5)
    assert (subprocess.run([installer, "/S"]).returncode, stale.exists()) == (2, True), "it upgraded a running app"
    window.kill()
    window.wait()
    time.sleep(2)
    subprocess.run([installer, "/S"], check=True)
    assert (stale.exists(), (home / "TreeStep.exe").exists()) == (False, True)

    # The uninstaller hands over to a copy of itself, and returns at once.
    subprocess.run([home / "Uninstall.exe", "/S"], check=True)
    for _ in range(60):
        time.sleep(1 if opener() else 0)
    assert (list(home.iterdir()), entry.exists(), opener()) == ([saved], False, None)
    saved.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (check_installer if sys.argv[1].endswith("setup.exe") else check)(Path(sys.argv[1]).resolve(), Path(scratch))
    print("The app works.")
