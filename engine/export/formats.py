"""Every format that work can be written in, by suffix: for the window and the command line alike."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from engine.drawing.options import Picture
from engine.errors import InputError
from engine.export.as_json import as_json
from engine.export.as_text import as_dot, as_rules
from engine.id3.moves import as_of_level
from engine.judge.folds import CrossValidation
from engine.judge.predict import predict_table
from engine.project.history import History
from engine.project.work import Work
from engine.reading.companion import read_companion
from engine.storage.writing import Source, write_file, write_files
from engine.wording import counted, listed, quoted

PICTURE_SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".html")
SUFFIXES = (*PICTURE_SUFFIXES, ".json", ".txt", ".dot", ".py", ".csv", ".treestep")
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


def export_data(path: Path, history: History, folds: CrossValidation | None = None) -> None:
    """Write any format that has no picture in it."""
    if suffix_of(path) == ".treestep":
        from engine.storage.file import write_project

        write_file(path, partial(write_project, history), history.sources)
    else:
        write_file(path, _data(suffix_of(path), history.now, folds), history.sources)


def _data(suffix: str, work: Work, folds: CrossValidation | None) -> bytes:
    match suffix:
        case ".csv":
            from engine.explain.columns import DEFAULT_BINNING, overview
            from engine.export.as_csv import overview_as_csv

            return overview_as_csv(overview(work.grown.dataset, work.settings.binning or DEFAULT_BINNING), 1, "bits")
        case ".py":
            from engine.export.as_python import as_python

            return as_python(work.grown, work.settings.conventions).encode()
        case ".json":
            return as_json(work, folds).encode()
    return (as_dot if suffix == ".dot" else as_rules)(work.grown).encode()


def preview_text(suffix: str, work: Work) -> str:
    """The start of a text export. A huge tree is cut first, since only its top would be seen."""
    if len(work.grown) > _MOST_PREVIEWED:
        work = work.with_tree(as_of_level(work.grown, int(work.grown.depth[_MOST_PREVIEWED]) - 1), "")
    return _data(suffix, work, None)[:40_000].decode(errors="ignore")


def frame_path(path: Path, index: int) -> Path:
    return path.with_stem(f"{path.stem}-{index:02}")


def export_predictions(path: Path, history: History, rows: Path) -> list[str]:
    """Write the file `rows` again as CSV, with the tree's prediction beside each row."""
    from engine.export.as_csv import as_csv

    work = history.now
    table = read_companion(rows, work.schema, verbatim=True)
    data = as_csv(predict_table(work.grown, work.settings.conventions, table))
    write_file(path, data, [*history.sources, table])
    return [*(f"{table.name}: {note}" for note in table.notes), f"Predicted {counted(len(table), 'row')}."]


def project_contents(history: History) -> str:
    """What whoever is given a project is given with it."""
    parts = ["the whole table"]
    if history.now.test_table is not None:
        parts.append("the whole test file")
    if any(
        memory.table.size or (memory.test_table and memory.test_table.size)
        for _, memory in history.past + history.future
    ):
        parts.append("the changed and deleted cells that Undo can bring back")
    if any(pin.work.table is not history.now.table for pin in history.pins):
        parts.append("the tables of pinned trees")
    return listed(parts)
