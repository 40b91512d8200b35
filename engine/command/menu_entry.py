"""Put TreeStep in the desktop's application menu, for this user only."""

import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from engine.errors import InputError
from engine.resources import RESOURCES

_ICON = RESOURCES / "icons" / "treestep"


def add_to_menu() -> str:
    """Returns what was done."""
    try:
        return {"win32": _start_menu, "darwin": _applications_folder}.get(sys.platform, _desktop_entry)(_command())
    except (OSError, subprocess.CalledProcessError) as error:
        raise InputError(f"Cannot add TreeStep to the menu: {error}") from None


def _command() -> list[str]:
    python = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(python.with_name("TreeStep.exe") if sys.platform == "win32" else python)]
    return [
        str(python.with_name("pythonw.exe") if sys.platform == "win32" else python),
        str(RESOURCES.parent / "main.py"),
    ]


def _desktop_entry(command: list[str]) -> str:
    home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    # The specification's own quoting: a backslash is escaped once as an argument and once as a value.
    escapes = str.maketrans({**{character: "\\\\" + character for character in '"`$'}, "\\": "\\" * 4, "%": "%%"})
    program = " ".join(f'"{word.translate(escapes)}"' for word in command)
    files = {
        "applications/treestep.desktop": (RESOURCES / "desktop" / "treestep.desktop")
        .read_text("utf-8")
        .replace("@PROGRAM@", program),
        "mime/packages/treestep.xml": (RESOURCES / "desktop" / "treestep.xml").read_text("utf-8"),
        "icons/hicolor/scalable/apps/treestep.svg": _ICON.with_suffix(".svg").read_text("utf-8"),
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, "utf-8")
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):
            subprocess.run([tool, str(home / folder)], capture_output=True, check=False)
    return "TreeStep is now in the application menu, and opens .treestep files."


def _start_menu(command: list[str]) -> str:
    link = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", "TreeStep.lnk")
    link.parent.mkdir(parents=True, exist_ok=True)
    # The paths travel as variables, so none of them is ever read as PowerShell.
    values = {
        "LINK": link,
        "PROGRAM": command[0],
        "WORDS": subprocess.list2cmdline(command[1:]),
        "ICON": _ICON.with_suffix(".ico"),
    }
    script = (
        "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); $link.TargetPath = $env:PROGRAM; "
        "$link.Arguments = [string]$env:WORDS; $link.IconLocation = $env:ICON; $link.Save()"
    )
    environment = {**os.environ, **{name: str(value) for name, value in values.items()}}
    subprocess.run(["powershell", "-NoProfile", "-Command", script], env=environment, capture_output=True, check=True)
    return "TreeStep is now in the Start menu."


def _applications_folder(command: list[str]) -> str:
    from PIL import Image

    if getattr(sys, "frozen", False):
        return "Drag TreeStep into the Applications folder."
    contents = Path.home() / "Applications" / "TreeStep Launcher.app" / "Contents"
    for folder in ("MacOS", "Resources"):
        (contents / folder).mkdir(parents=True, exist_ok=True)
    about = {"CFBundleName": "TreeStep", "CFBundleExecutable": "treestep", "CFBundleIconFile": "treestep.icns"}
    (contents / "Info.plist").write_bytes(plistlib.dumps({**about, "CFBundlePackageType": "APPL"}))
    Image.open(_ICON.with_suffix(".png")).save(contents / "Resources" / "treestep.icns")
    launcher = contents / "MacOS" / "treestep"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', "utf-8")
    launcher.chmod(0o755)
    return "TreeStep is now in your Applications folder."
