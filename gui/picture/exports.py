"""The formats that have to be painted: pictures, decks and handouts."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from engine.drawing.options import Frames, Handout, Picture, Size, Subject
from engine.drawing.regions import plane_for, regions_of
from engine.errors import InputError
from engine.export.formats import frame_path, key_path, suffix_of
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
from gui.picture.sheet import MOST_PIXELS, Printable, Sheet

if TYPE_CHECKING:
    from engine.teaching.handouts import Paper

STILLS: dict[str, Callable[[Printable], bytes]] = {".png": files.as_png, ".svg": files.as_svg, ".pdf": files.as_pdf}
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
        picture, most_pixels = replace(picture, transparent=False, frames=picture.frames or Frames.STEP), _GIF_PIXELS
    elif suffix != ".png":
        picture = replace(picture, frames=None)
    # The cards of a series must be alike from first to last, so they carry no test results.
    marks = Marks(None if picture.frames else work.trial, names=work.node_names)
    return tree_sheet(work.grown, picture, marks, vector=suffix in (".svg", ".pdf"), most_pixels=most_pixels)


def plot_of(work: Work, picture: Picture) -> Plot:
    """The overview or the regions, in the shape of the page that they are for."""
    tree, width, height = work.grown, 780, 560
    if picture.size == Size.SLIDE:
        width, height = 1_000, 540
    elif picture.view == Subject.OVERVIEW and not picture.size:
        width, height = 1_000, 600
    if picture.view == Subject.OVERVIEW:
        return overview_plot(tree, work.node_names, width, height)
    return regions_plot(regions_of(tree, plane_for(tree, picture.columns)), width, height)


def pictures(path: Path, work: Work, picture: Picture, told: list[str]) -> Iterator[tuple[Path, bytes]]:
    """Each file, with its contents. What the user should be told is added to `told`."""

    suffix = suffix_of(path)
    if handout := picture.handout_for(suffix):
        yield from _handouts(path, work, picture, handout, told)
        return
    if picture.is_a_deck(suffix):
        yield path, _deck(suffix, work, picture, told)
        return
    if picture.view != Subject.CARDS:
        if suffix not in STILLS or picture.frames:
            raise InputError(f"The {picture.view} can be written only as one .png, .svg or .pdf.")
        yield path, STILLS[suffix](PlotSheet(plot_of(work, picture), picture))
        return

    sheet, notes = sheet_for(suffix, work, picture)
    told += notes
    if suffix != ".gif" and not (suffix == ".png" and picture.frames):
        yield path, STILLS[suffix](sheet)
        return
    sheets, notes = series(sheet, by_level=picture.frames == Frames.LEVEL)
    told += notes
    if suffix == ".gif":
        yield path, files.as_gif(sheets)
        return
    names = [frame_path(path, index) for index in range(len(sheets))]
    yield from zip(names, in_parallel(files.as_png, sheets), strict=True)
    told.append(f"Wrote {len(sheets)} pictures, {names[0].name} to {names[-1].name}.")


def pages_for(suffix: str, work: Work, picture: Picture) -> tuple[Sequence[Printable], list[str]]:
    """Every page of a handout or a deck, as its PDF has them; or else the one sheet."""
    from engine.teaching.handouts import papers_for
    from gui.picture.deck import slides_of

    if handout := picture.handout_for(suffix):
        return [page for paper in papers_for(work, handout, picture.title) for page in _pages(paper, picture)], []
    if picture.is_a_deck(suffix):
        return slides_of(work, picture)
    sheet, told = sheet_for(suffix, work, picture)
    return [sheet], told


def _inset(picture: Picture, tree: Tree) -> Sheet:
    return tree_sheet(tree, Picture(picture.style, picture.theme, scale=1), most_pixels=_INSET_PIXELS)[0]


def _pages(paper: "Paper", picture: Picture) -> Sequence[Printable]:
    from gui.picture.pages import pages_of

    return pages_of(paper, replace(picture, title=paper.title, transparent=False), partial(_inset, picture))


def _handouts(
    path: Path, work: Work, picture: Picture, handout: Handout, told: list[str]
) -> Iterator[tuple[Path, bytes]]:
    from engine.export.as_html import as_html
    from engine.export.as_latex import as_latex
    from engine.teaching.handouts import papers_for, shortcomings

    told += shortcomings(work, handout)
    for own_path, paper in zip((path, key_path(path)), papers_for(work, handout, picture.title), strict=False):
        if suffix_of(path) == ".html":
            yield own_path, as_html(paper, lambda tree: files.as_svg(_inset(picture, tree))).encode()
        elif suffix_of(path) == ".tex":
            yield own_path, as_latex(paper).encode()
        else:
            yield own_path, files.as_pdf(*_pages(paper, picture))
        if own_path != path:
            told.append(f"The key is in {own_path.name}.")


def _deck(suffix: str, work: Work, picture: Picture, told: list[str]) -> bytes:
    from gui.picture.deck import slides_of

    slides, notes = slides_of(work, picture)
    told += notes
    if suffix == ".pdf":
        return files.as_pdf(*slides)
    from gui.picture.powerpoint import as_powerpoint

    return as_powerpoint(slides)
