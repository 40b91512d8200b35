"""The real window: how long actions take, how long the GUI thread is held, and frames a second."""

import statistics
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, QSettings
from PySide6.QtWidgets import QApplication

import main
from engine.project import commands
from engine.project.changes import Change
from engine.project.interest import set_interest
from gui.shell.app import tune_interpreter
from gui.state.jobs import Purpose
from tests.benchmarks.tables import csv_file, frame, heading, line
from tests.driver import Driver

# The check for overfitting goes on behind a finished tree, and nothing waits for it.
SHOWN = [purpose for purpose in Purpose if purpose != Purpose.APPRAISE]


def watch(app, action):
    """Milliseconds until the result is painted, and the longest that the GUI thread went unanswered."""
    started = last = time.perf_counter()
    action()
    held = 0.0
    while True:
        was_idle = not app.document._jobs.has_pending(*SHOWN)
        QApplication.processEvents()
        held, last = max(held, time.perf_counter() - last), time.perf_counter()
        if was_idle and not app.document._jobs.has_pending(*SHOWN):
            return 1000 * (last - started), 1000 * held
        time.sleep(0.0005)


def actions(app):
    def press(name):
        return app.action(name).trigger

    # The candidate is clicked, and its working shown, before Force is.
    force = [("A candidate's working", lambda: app.inspector.ranking.selectRow(2)), ("Force", app.inspector.force)]

    def select(node):
        return lambda: app.document.select(app.tree.key(node))

    moves = [("Step", press("Step"))] * 3 + [
        ("Select", select(1)),
        ("Select", select(0)),
        *force,
        ("Undo", press("Undo")),
    ]
    moves += [("Finish", press("Finish"))]
    finished = [
        ("Select", select(5)),
        *force,
        ("Undo", press("Undo")),
        ("Back", press("Back")),
        ("Step", press("Step")),
    ]
    views = [("Overview", press("Overview")), ("Regions", press("Regions"))]
    views += [("Back, with Regions", press("Back")), ("Step, with Regions", press("Step")), ("Cards", press("Cards"))]

    def search():
        app.window.find_node()
        app.workspace.search.field.setText("x3")

    def results(name):
        return name, lambda: app.workspace.show_results(name)

    interest = partial(app.document.do, Change.INTEREST, lambda work: set_interest(work, work.tree.dataset.classes[1]))
    views += [("Find nodes", search), ("Close the search", app.workspace.search.close_search)]
    views += [("Export's preview", press("Export")), ("Close Export", lambda: app.window.export_dialog.reject())]
    views += [results("Segments"), ("A class of interest", interest), results("Cut-off"), results("Test")]
    views += [("Columns", press("Columns")), ("Data", press("Data")), ("Tree", press("Tree"))]
    return moves + [(f"{name}, finished tree", action) for name, action in finished * 3] + views


def frames_a_second(canvas, move):
    started = time.perf_counter()
    for index in range(60):
        move(index)
        canvas.repaint()
    return 60 / (time.perf_counter() - started)


def memory(field):
    return int(Path("/proc/self/status").read_text("utf-8").split(f"{field}:")[1].split()[0]) // 1024


def run(options):
    QApplication.instance() or QApplication([])
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(options.folder))
    app = Driver(None, options.folder)
    app.dialogs.ask = lambda *_: "Don't save"
    app.workspace.show_rows(True)
    main.tune_collector()
    tune_interpreter()
    sizes = {"10,000": (10_000, 2, 0.05), "100,000": (100_000, 2, 0.05), "1,000,000": (1_000_000, 3, 0.7)}
    results = {}
    for name, (rows, classes, noise) in sizes.items():
        path = csv_file(options.folder, "window", frame(rows, classes=classes, noise=noise))
        for title, action in [("Open", lambda path=path: app.window.filing.open(path)), *actions(app)]:
            results.setdefault(title, {}).setdefault(name, []).append(watch(app, action))
        app.dialogs.files.append(options.folder / "saved.treestep")
        results.setdefault("Save", {})[name] = [watch(app, app.action("Save as").trigger)]
        results.setdefault("Nodes when finished", {})[name] = f"{len(app.tree):,}"
    heading("Milliseconds: to the result (longest hold)", *(f"{name} rows" for name in sizes))
    for title, by_size in results.items():
        line(
            title,
            *(
                t if isinstance(t, str) else f"{statistics.median(a for a, _ in t):.0f} ({max(b for _, b in t):.0f})"
                for t in by_size.values()
            ),
        )

    app.settle()
    before = memory("VmRSS")
    for _ in range(30):
        watch(app, app.action("Back").trigger)
    print(f"\n30 more steps of history on the largest tree: {memory('VmRSS') - before:+} MB")
    watch(app, app.action("Reset").trigger)
    for title, start in (
        ("Finish", app.action("Finish").trigger),
        ("Open", lambda: app.window.filing.open(path)),
    ):
        waits = []
        for delay in (0.05, 0.15, 0.3, 0.5):
            start()
            time.sleep(delay)
            started = time.perf_counter()
            app.window.cancel()
            while not app.document.idle:
                QApplication.processEvents()
                time.sleep(0.0005)
            waits.append(1000 * (time.perf_counter() - started))
        print(f"Cancel during {title}, until the work has stopped: {max(waits):.0f} ms at worst")

    app.document.do(Change.FINISH, lambda work: commands.plain_id3(work, 5_000))
    app.settle()
    app.press("Unfold all")
    canvas, rates = app.canvas, []
    for zoom in (None, 0.02, 0.1, 0.37, 0.59, 1.0):
        canvas.fit(slide=False)
        deep = canvas.rect_of(len(canvas.scene.nodes) * 3 // 4).center()
        canvas.zoom_by(zoom / canvas.camera.zoom if zoom else 1, deep)
        pan = frames_a_second(canvas, lambda index: canvas.pan_by(QPointF(6 if index < 30 else -6, 0)))
        rates.append(
            (
                f"{canvas.camera.zoom:.3f}",
                pan,
                frames_a_second(
                    canvas, lambda index, deep=deep: canvas.zoom_by(1.01 ** (1 if index < 30 else -1), deep)
                ),
            )
        )
    print()
    heading(f"Zoom, with {len(canvas.scene.nodes):,} nodes", "Panning, frames a second", "Zooming")
    for rate in rates:
        line(*rate)
    app.window.close()
