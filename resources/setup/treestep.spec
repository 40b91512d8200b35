# PyInstaller's recipe for the self-contained app: `python resources/setup/run.py build`.
import os
import re
import runpy
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

ROOT = os.path.abspath(os.path.join(SPECPATH, "..", ".."))
RESOURCES = os.path.join(ROOT, "resources")
VERSION = runpy.run_path(os.path.join(ROOT, "engine", "version.py"))["VERSION"]
ICON = os.path.join(RESOURCES, "icons", "treestep.ico" if sys.platform == "win32" else "treestep.png")

# Libraries offer to use these when they are installed; TreeStep never asks them to. readline is also under the GPL.
UNUSED_MODULES = """
    scipy sklearn matplotlib openpyxl pytest hypothesis mypy setuptools pkg_resources tkinter sqlite3 ydf rich pygments
    readline
    PySide6.QtNetwork PySide6.QtDBus PySide6.QtOpenGL PySide6.QtQml PySide6.QtTest PIL._avif PIL._webp PIL._imagingft
    PIL._imagingcms PIL._imagingtk pyarrow.flight pyarrow._flight pyarrow.substrait pyarrow._substrait pyarrow.dataset
    pyarrow._dataset pyarrow.acero pyarrow._acero pyarrow.orc pyarrow._orc pyarrow.tests pyarrow.cuda
    pyarrow._s3fs pyarrow._gcsfs pyarrow._azurefs pyarrow._hdfs
""".split()
UNUSED_FILES = re.compile(
    r"Qt[/\\]translations|PySide6[/\\]translations|opengl32sw|Qt6?(Quick|Qml|Pdf|VirtualKeyboard|Egl)|plugins[/\\]"
    r"(egl|generic|tls|networkinformation|platforms[/\\](lib)?q(egl|linuxfb|vnc|vk|minimal)"
    r"|imageformats[/\\](lib)?q(?!svg|ico))|qgtk3|arrow_(python_)?(flight|s3|gcs|azure)|pyarrow[/\\](include|src|tests|includes)"
    r"|^lib(gtk|gdk|cairo|pango|atk|atspi|epoxy|gio-|pixman|harfbuzz\.so|thai|datrie|fribidi|graphite)"
    r"|\.(pyx|pxd|pxi|h|pyi)$"
)

analysis = Analysis(
    [os.path.join(ROOT, "main.py")],
    pathex=[ROOT],
    datas=[(os.path.join(RESOURCES, name), f"resources/{name}") for name in ("samples", "fonts", "icons", "desktop", "export", "licences")]
    + [(os.path.join(RESOURCES, name), "resources") for name in ("guide.md", "CREDITS.md")],
    # Imported by compiled code, where PyInstaller cannot see.
    hiddenimports=collect_submodules("pyreadstat"),
    excludes=UNUSED_MODULES,
)
binaries, data = ([entry for entry in part if not UNUSED_FILES.search(entry[0])] for part in (analysis.binaries, analysis.datas))
gathered = Path(workpath, "licences")
write_licences = runpy.run_path(os.path.join(SPECPATH, "licences.py"))["write_licences"]
write_licences([entry[1] for entry in (*analysis.pure, *analysis.scripts, *binaries, *data) if entry[1]], gathered)
data += [(f"resources/licences/{path.name}", str(path), "DATA") for path in gathered.iterdir()]
modules = PYZ(analysis.pure)
programs = [EXE(modules, analysis.scripts, exclude_binaries=True, name="TreeStep", console=False, icon=ICON if sys.platform != "linux" else None)]
if sys.platform == "win32":
    # A windowed program cannot print on Windows, so the command line gets a twin that can.
    programs.append(EXE(modules, analysis.scripts, exclude_binaries=True, name="treestep-cli", console=True, icon=ICON))
folder = COLLECT(*programs, binaries, data, name="TreeStep")
if sys.platform == "darwin":
    project = {"CFBundleTypeName": "TreeStep project", "CFBundleTypeExtensions": ["treestep"], "CFBundleTypeRole": "Editor"}
    about = {"CFBundleVersion": VERSION, "NSHighResolutionCapable": True, "CFBundleDocumentTypes": [project]}
    BUNDLE(folder, name="TreeStep.app", icon=ICON, bundle_identifier="treestep", version=VERSION, info_plist=about)
