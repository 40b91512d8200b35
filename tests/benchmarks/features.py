"""Every other feature, on a small and a large table that nothing was tuned to."""

from functools import partial

from PySide6.QtWidgets import QApplication

from engine.data.schema import describe
from engine.data.settings import Settings
from engine.drawing.folding import Folding
from engine.drawing.graph import drawn_tree
from engine.drawing.options import Frames, Handout, HandoutKind, Picture, Versions
from engine.drawing.search import find_nodes
from engine.explain.columns import DEFAULT_BINNING, overview
from engine.export import formats
from engine.export.tables import export_predictions, export_segments
from engine.judge.prune import Method
from engine.judge.scoring import score_table
from engine.judge.stability import stability_at
from engine.project import commands
from engine.project.history import History
from engine.project.pruning import best_size, prune
from engine.project.work import begin
from engine.reading.files import read_table
from engine.storage.file import open_project
from gui.picture.exports import pictures
from gui.picture.fonts import load_fonts
from tests.benchmarks.tables import csv_file, frame, heading, line, timed


def write_arff(table, path):
    kinds = {
        name: "{" + ",".join(cells.cat.categories) + "}" if cells.dtype == "category" else "numeric"
        for name, cells in table.items()
    }
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    path.write_text(f"@relation r\n{header}@data\n{table.to_csv(index=False, header=False, na_rep='?')}")


def tasks(folder, rows):
    table = frame(rows, 14, categorical=6, classes=4, missing=0.03, seed=rows)
    files = {
        "csv": csv_file(folder, "t", table),
        **{kind: folder / f"t.{kind}" for kind in ("xlsx", "arff", "parquet", "json")},
    }
    table.to_excel(files["xlsx"], index=False)
    table.to_parquet(files["parquet"])
    table.to_json(files["json"], orient="records")
    write_arff(table, files["arff"])
    for kind, path in files.items():
        yield f"Read {kind}", lambda path=path: describe(read_table(path), Settings())
    start = begin(read_table(files["csv"]), Settings(validation_share=0.25))
    work = commands.finish(start)
    wide = begin(read_table(csv_file(folder, "wide", frame(rows, 100, categorical=50)))).tree.dataset
    many = read_table(csv_file(folder, "many", frame(10 * rows, 14, categorical=6, classes=4, missing=0.03, seed=rows)))
    yield "Grow", partial(commands.finish, start)
    yield "Heat map of 100 columns", partial(overview, wide, DEFAULT_BINNING)
    yield "Cross-validate, 10 folds, pruned", partial(prune(work, Method.ERROR_BASED).cross_validated, 10)
    yield "Best size", partial(best_size, work)
    yield "Resample the root", partial(stability_at, work.tree, work.tree.dataset.rows, 1)
    for method in Method:
        yield f"Prune, {method}", partial(prune, work, method)
    yield "Predict ten times the rows", partial(score_table, [work.tree], work.settings.conventions, many)
    yield (
        "The same from file to CSV",
        lambda: export_predictions(folder / "out.csv", History(work), read_table(many.source), {}),
    )
    yield "Search the nodes", lambda: find_nodes(drawn_tree(work.tree, Folding()), "x3")
    yield "Export segments to Excel", partial(export_segments, folder / "out.xlsx", History(work))
    small = History(best_size(work))
    for name, suffix, picture in (
        ("PowerPoint slides", ".pptx", Picture(frames=Frames.LEVEL)),
        ("a worked solution", ".pdf", Picture(handout=Handout())),
        ("a worksheet in LaTeX", ".tex", Picture(handout=Handout(HandoutKind.WORKSHEET))),
        ("10 versions", ".pdf", Picture(handout=Handout(HandoutKind.WORKSHEET_AND_KEY, Versions(10, 1, True)))),
    ):
        yield (
            f"Export {name}, at the best size",
            partial(formats.export_picture, folder / f"out{suffix}", small, picture, pictures),
        )
    for suffix in (each for each in formats.SUFFIXES if each not in (".pptx", ".tex", ".xlsx")):
        arguments = folder / f"out{suffix}", History(work)
        if suffix in formats.PICTURE_SUFFIXES:
            yield f"Export {suffix}", partial(formats.export_picture, *arguments, Picture(), pictures)
        else:
            yield f"Export {suffix}", partial(formats.export_data, *arguments)
    yield (
        "Export a PNG for each level",
        partial(formats.export_picture, folder / "out.png", History(work), Picture(frames=Frames.LEVEL), pictures),
    )
    yield "Open .treestep", partial(open_project, folder / "out.treestep")


def run(options):
    QApplication.instance() or QApplication([])
    load_fonts()
    times = {}
    for rows in (1_000, 100_000):
        for name, task in tasks(options.folder, rows):
            times.setdefault(name, []).append(timed(task))
    heading("Seconds", "1,000 rows", "100,000 rows")
    for name, both in times.items():
        line(name, *both)
