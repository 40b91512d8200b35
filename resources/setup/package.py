"""Pack the built app for download: `python resources/setup/package.py [FOLDER]`, where FOLDER is dist by default.

It goes by what was built, so a Windows build can be packed on Linux.
"""

import os
import platform
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

RESOURCES = Path(__file__).resolve().parents[1]
VERSION = runpy.run_path(str(RESOURCES.parent / "engine" / "version.py"))["VERSION"]


def windows_installer(app: Path) -> Path:
    nsis = shutil.which("makensis") or shutil.which("makensis", path=Path(os.getenv("PROGRAMFILES(X86)", ""), "NSIS"))
    if not nsis:
        sys.exit(f"The app is in {app}. To make its installer, install NSIS and build again.")
    installer = app.with_name(f"TreeStep-{VERSION}-Windows-setup.exe")
    values = {"VERSION": VERSION, "APP": app, "ICON": RESOURCES / "icons" / "treestep.ico", "INSTALLER": installer}
    definitions = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([nsis, "-V2", *definitions, RESOURCES / "setup" / "installer.nsi"], check=True)
    return installer


def disk_image(app: Path) -> Path:
    image = app.with_name(f"TreeStep-{VERSION}-macOS-{platform.machine()}.dmg")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["ditto", app, Path(folder, app.name)], check=True)
        Path(folder, "Applications").symlink_to("/Applications")
        options = ["-volname", "TreeStep", "-srcfolder", folder, "-format", "ULFO", "-ov"]
        subprocess.run(["hdiutil", "create", *options, image], check=True)
    return image


def archive(app: Path) -> Path:
    name = app.with_name(f"TreeStep-{VERSION}-Linux-{platform.machine()}")
    return Path(shutil.make_archive(str(name), "gztar", app.parent, app.name))


def packed(folder: Path) -> Path:
    if (folder / "TreeStep.app").exists():
        return disk_image(folder / "TreeStep.app")
    app = folder / "TreeStep"
    return windows_installer(app) if (app / "TreeStep.exe").exists() else archive(app)


if __name__ == "__main__":
    print("Made", packed(Path(sys.argv[1]).resolve() if sys.argv[1:] else RESOURCES.parent / "dist").name)
