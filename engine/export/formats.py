"""Every format that work can be written in, by suffix: for the window and the command line alike."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from engine.data.table import unique_names
from engine.drawing.options import Picture
from engine.errors import InputError
from engine.export.as_json import as_json, json_pieces
from engine.export.as_text import as_rules
from engine.id3.moves import as_of_level
from engine.judge.folds import CrossValidation
from engine.project.history import History
from engine.project.work import Work
from engine.storage.writing import Source, write_file, write_files
from engine.wording import listed, quoted

PICTURE_SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".html", ".tex", ".pptx")
TABLE_SUFFIXES = (".csv", ".xlsx")
SUFFIXES = (*PICTURE_SUFFIXES, ".json", ".txt", ".dot", ".graphml", ".py", ".sql", *TABLE_SUFFIXES, ".treestep")
_MOST_PREVIEWED = 2_000
# Pictures are painted with Qt, so whoever exports one brings the painter.
Painter = Callable[[Path, Work, Picture, list[str]], Iterable[tuple[Path, bytes]]]


def suffix_of(path: Path) -> str:
    suffix = {".htm": ".html", ".gv": ".dot"}.get(path.suffix.lower(), path.suffix.lower())
    if suffix not in SUFFIXES:
        raise InputError(f"Cannot tell a format from {quoted(path.name)}. End it with {listed(SUFFIXES, 20, 'or')}.")
    return suffix


def export_picture(
    path: Path, history: History, picture: Picture, paint: Painter, sources: Sequence[Source] = ()
) -> list[str]:
    """Write the file, or a numbered series of them. Returns what the user should be told."""
    told: list[str] = []
    write_files(dict(paint(path, history.now, picture, told)), [*history.sources, *sources])
    return told


def export_picture_of_each(
    path: Path, history: History, picture: Picture, paint: Painter, sources: Sequence[Source] = ()
) -> list[str]:
    """With several targets, each one's picture has its name added to that of the file."""
    works = history.now.each_target
    if len(works) == 1:
        return export_picture(path, history, picture, paint, sources)
    plain_names = [re.sub(r"\W+", "-", work.schema.target_name).strip("-").lower()[:40] for work in works]
    paths = [path.with_stem(f"{path.stem}-{name}") for name in unique_names(plain_names)]
    files, told = dict[Path, bytes](), list[str]()
    for own_path, work in zip(paths, works, strict=True):
        files.update(paint(own_path, work, picture, told))
    write_files(dict(files), [*history.sources, *sources])
    return [*told, f"Wrote a file for each target: {listed([each.name for each in paths])}."]


def export_data(path: Path, history: History, folds: Sequence[CrossValidation] = ()) -> None:
    """Write any format that has no picture in it."""
    if suffix_of(path) == ".treestep":
        from engine.storage.file import write_project

        write_file(path, partial(write_project, history), history.sources)
    elif suffix_of(path) == ".json":
        # With many classes it is far larger than the tree, and so is never held whole.
        write_file(
            path, lambda file: file.writelines(map(str.encode, json_pieces(history.now, folds))), history.sources
        )
    else:
        write_file(path, _data(suffix_of(path), history.now, folds), history.sources)


def _data(suffix: str, work: Work, folds: Sequence[CrossValidation]) -> bytes:
    trees = [each.grown for each in work.each_target]
    match suffix:
        case ".csv":
            from engine.explain.columns import DEFAULT_BINNING, overview
            from engine.export.as_csv import overview_as_csv

            return overview_as_csv(overview(work.grown.dataset, work.settings.binning or DEFAULT_BINNING), 1, "bits")
        case ".py":
            from engine.export.as_python import as_python

            return as_python(trees, work.settings.conventions, work.settings.recodings).encode()
        case ".sql":
            from engine.export.as_sql import as_sql

            return as_sql(trees, work.schema).encode()
        case ".json":
            return as_json(work, folds).encode()
        case ".graphml":
            from engine.export.as_graph import as_graphml

            return as_graphml(trees)
        case ".dot":
            from engine.export.as_graph import as_dot

            return "".join(as_dot(tree, titled=len(trees) > 1) for tree in trees).encode()
    return "\n".join(map(as_rules, trees)).encode()


def preview_text(suffix: str, work: Work) -> str:
    """The start of a text export. A huge tree is cut first, since only its top would be seen."""

    def top_of(each: Work) -> Work:
        if len(each.grown) <= _MOST_PREVIEWED:
            return each
        return each.with_tree(as_of_level(each.grown, int(each.grown.depth[_MOST_PREVIEWED]) - 1), "")

    return _data(suffix, work.for_each_target(top_of), ())[:40_000].decode(errors="ignore")


def key_path(path: Path) -> Path:
    return path.with_stem(f"{path.stem} key")


def frame_path(path: Path, index: int) -> Path:
    return path.with_stem(f"{path.stem}-{index:02}")


def project_contents(history: History) -> str:
    """What whoever is given a project is given with it."""
    parts = ["the whole table"]
    if history.now.test_table is not None:
        parts.append("the whole test file")
    if history.now.validation_table is not None:
        parts.append("the whole validation file")
    if any(patch.size for _, memory in history.past + history.future for patch in memory.tables):
        parts.append("the changed and deleted cells that Undo can bring back")
    if any(pin.work.table is not history.now.table for pin in history.pins):
        parts.append("the tables of pinned trees")
    return listed(parts, 5)
