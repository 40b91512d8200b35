"""The formats that have to be painted: PNG, SVG, PDF, GIF and the pictures of a page."""

import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from engine.drawing.options import Picture
from engine.drawing.regions import plane_of, regions_of, usual_columns
from engine.errors import InputError
from engine.export.as_html import MOST_STEPS, as_page
from engine.export.formats import frame_path, suffix_of
from engine.id3.tree import Tree
from engine.progress import in_parallel
from engine.project.work import Work
from gui.picture import files
from gui.picture.captions import Marks
from gui.picture.composing import series, tree_sheet
from gui.picture.fonts import load_fonts
from gui.picture.overview import overview_plot
from gui.picture.plots import Plot, PlotSheet
from gui.picture.regions import regions_plot
from gui.picture.sheet import MOST_PIXELS, Sheet

STILLS = {".png": files.as_png, ".svg": files.as_svg, ".pdf": files.as_pdf}
_GIF_PIXELS, _INSET_PIXELS = 4_000_000, 1_500_000


@cache
def start_painting() -> object:
    """Qt with no display. The cache keeps it alive."""
    # Elsewhere there is always a screen, and only the native platform knows the system's fonts.
    platform = [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
    os.environ.setdefault("QT_LOGGING_RULES", "qt.text.font.db=false")
    application = QGuiApplication.instance() or QGuiApplication(["treestep", *platform])
    load_fonts()
    return application


def sheet_for(suffix: str, work: Work, picture: Picture) -> tuple[Sheet, list[str]]:
    """The picture as it will be written, or the last of its series, with what the user should be told."""

    most_pixels = MOST_PIXELS // 4 if picture.frames and suffix == ".png" else MOST_PIXELS
    if suffix == ".gif":
        picture, most_pixels = replace(picture, transparent=False, frames=picture.frames or "step"), _GIF_PIXELS
    elif suffix == ".html":
        picture, most_pixels = Picture(picture.style, picture.theme, scale=1), _INSET_PIXELS
    elif suffix != ".png":
        picture = replace(picture, frames=None)
    # The cards of a series must be alike from first to last, so they carry no test results.
    marks = Marks(None if picture.frames or suffix == ".html" else work.trial, names=work.node_names)
    return tree_sheet(work.grown, picture, marks, vector=suffix in (".svg", ".pdf"), most_pixels=most_pixels)


def plot_of(work: Work, picture: Picture) -> Plot:
    """The overview or the regions, in the shape of the page that they are for."""
    tree, width, height = work.grown, 780, 560
    if picture.size == "slide":
        width, height = 1_000, 540
    elif picture.view == "overview" and not picture.size:
        width, height = 1_000, 600
    if picture.view == "overview":
        return overview_plot(tree, work.node_names, width, height)
    across, up = (*picture.columns, tree.target.name)[:2] if picture.columns else usual_columns(tree)
    return regions_plot(regions_of(tree, plane_of(tree.dataset, across, up)), width, height)


def pictures(path: Path, work: Work, picture: Picture, told: list[str]) -> Iterator[tuple[Path, bytes]]:
    """Each file, with its contents. What the user should be told is added to `told`."""

    suffix, steps = suffix_of(path), len(work.grown.steps)
    if suffix == ".html":

        def inset(tree: Tree) -> bytes:
            return files.as_svg(sheet_for(suffix, work.with_tree(tree, ""), picture)[0])

        if steps > MOST_STEPS:
            told.append(f"The page has the first {MOST_STEPS} of {steps:,} steps.")
        yield path, as_page(work, picture.title, inset, worksheet=picture.worksheet).encode()
        return

    if picture.view != "cards":
        if suffix not in STILLS or picture.frames:
            raise InputError(f"The {picture.view} can be written only as one .png, .svg or .pdf.")
        yield path, STILLS[suffix](PlotSheet(plot_of(work, picture), picture))
        return

    sheet, notes = sheet_for(suffix, work, picture)
    told += notes
    if suffix != ".gif" and not (suffix == ".png" and picture.frames):
        yield path, STILLS[suffix](sheet)
        return
    sheets, notes = series(sheet, by_level=picture.frames == "level")
    told += notes
    if suffix == ".gif":
        yield path, files.as_gif(sheets)
        return
    names = [frame_path(path, index) for index in range(len(sheets))]
    yield from zip(names, in_parallel(files.as_png, sheets), strict=True)
    told.append(f"Wrote {len(sheets)} pictures, {names[0].name} to {names[-1].name}.")
