"""Set up what a checkout needs, in its own .venv, and then run it. Only Python 3.11+ is assumed.

run.py [app] [OPTIONS]   open TreeStep
run.py test [OPTIONS]    run the tests
run.py floors [OPTIONS]  run the tests with the oldest libraries that pyproject.toml allows
run.py lint              run ruff, mypy and import-linter
run.py build             build the self-contained app in dist/, and pack it for download
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Task(NamedTuple):
    # The group of optional dependencies that it needs.
    extra: str
    # What Python is given, one run after another.
    commands: list[list[str]]
    has_oldest_libraries: bool = False

    @property
    def environment(self) -> Path:
        return ROOT / ".venv" / "floors" if self.has_oldest_libraries else ROOT / ".venv"

    @property
    def python(self) -> Path:
        return self.environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


TASKS = {
    "app": Task("", [[str(ROOT / "main.py")]]),
    "test": Task("test", [["-m", "pytest"]]),
    "floors": Task("test", [["-m", "pytest"]], has_oldest_libraries=True),
    "lint": Task(
        "lint",
        [
            ["-m", "ruff", "check", "."],
            ["-m", "ruff", "format", "--check", "."],
            ["-m", "mypy"],
            ["-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"],
        ],
    ),
    "build": Task(
        "app", [["-m", "PyInstaller", "--noconfirm", "resources/setup/treestep.spec"], ["resources/setup/package.py"]]
    ),
}


def install_system_libraries(*, for_a_window: bool) -> None:
    """Qt's wheels count on a few libraries that a bare Linux lacks."""
    sys.path.insert(0, str(ROOT))
    from gui.desktop.system import PAINTING_LIBRARIES, X11_LIBRARIES, missing_packages

    missing = missing_packages(PAINTING_LIBRARIES | (X11_LIBRARIES if for_a_window else {}))
    sudo = ["sudo"] if missing and os.geteuid() else []
    if missing and all(map(shutil.which, [*sudo, "apt-get"])):
        print("Installing system libraries for Qt:", *missing, flush=True)
        subprocess.run([*sudo, "apt-get", "update", "-qq"], check=False)
        subprocess.run([*sudo, "apt-get", "install", "-y", "-qq", *missing], check=False)


def requirements(task: Task) -> list[str]:
    """TreeStep itself is not among them. Python 3.11 on Windows cannot read an editable install's accented path."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = [each.replace(">=", "==") if task.has_oldest_libraries else each for each in project["dependencies"]]
    return needed + project["optional-dependencies"].get(task.extra, [])


def install_packages(task: Task) -> None:
    wanted = requirements(task)
    stamp = task.environment / f"installed-{hashlib.sha256(' '.join(wanted).encode()).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Installing libraries in .venv; this is needed only once.", flush=True)
    if not shutil.which("pip", path=task.python.parent):
        venv.create(task.environment, with_pip=True, symlinks=os.name != "nt")
    subprocess.run([task.python, "-m", "pip", "install", "-q", "--disable-pip-version-check", *wanted], check=True)
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("TreeStep needs Python 3.11 or later.")
    name = arguments.pop(0) if arguments and arguments[0] in TASKS else "app"
    task = TASKS[name]
    try:
        install_system_libraries(for_a_window=name in ("app", "build"))
        install_packages(task)
        for command in task.commands:
            # The app runs where the user is, so that their relative paths hold.
            subprocess.run([task.python, *command, *arguments], cwd=None if name == "app" else ROOT, check=True)
    except subprocess.CalledProcessError as failure:
        return failure.returncode
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
