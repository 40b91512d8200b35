"""Gather the licence of everything that goes into the self-contained app."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

_LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice")
# Their wheels hold no licence, so resources/licences does.
_QT = re.compile(r"(?i)pyside6|shiboken6")


def write_licences(bundled: Iterable[str], folder: Path) -> None:
    """A text file for each package that one of the `bundled` files came from."""
    files = {Path(name).resolve() for name in bundled}
    texts = {"Python": _of_python()}
    for package in metadata.distributions():
        own = {Path(str(file.locate())).resolve(): str(file) for file in package.files or ()}
        if files.isdisjoint(own):
            continue
        files -= own.keys()
        licences = [path for path, name in own.items() if _LICENCE_FILE.search(name) and "-info" in name]
        if licences:
            texts[f"{package.name} {package.version}"] = _joined(licences)
        elif not _QT.match(package.name):
            sys.exit(f"{package.name} comes with no licence text, so it cannot be bundled.")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in (texts | _of_system_libraries(files)).items():
        (folder / f"{name}.txt").write_text(text, "utf-8")


def _of_python() -> str:
    folders = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    return _joined(path for folder in folders for path in folder.glob("LICENSE*.txt")) or sys.exit(
        "This Python comes with no licence text, so it cannot be bundled."
    )


def _of_system_libraries(files: Iterable[Path]) -> dict[str, str]:
    """On Debian and Ubuntu, whose libraries go into the Linux build."""
    patterns = [f"*/{path.name}" for path in files if path.is_relative_to("/usr/lib") and ".so" in path.name]
    if not patterns or not shutil.which("dpkg-query"):
        return {}
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True, check=False).stdout
    packages = set(re.findall(r"(?m)^[\w.+-]+(?=:)", owners))
    texts = {name: _joined([Path("/usr/share/doc", name, "copyright")]) for name in packages}
    # They refer to the common licences, and do not repeat them.
    for common in Path("/usr/share/common-licenses").iterdir():
        if not common.is_symlink() and any(str(common) in text for text in texts.values()):
            texts[common.name] = _joined([common])
    return texts


def _joined(paths: Iterable[Path]) -> str:
    return "\n\n".join(f"{path.name}\n\n{path.read_text('utf-8', 'replace')}" for path in sorted(paths))
