"""Starting, and showing 3,001 nodes, beside Orange's tree viewer. Needs a display."""

import os
import statistics
import time

from tests.benchmarks.tables import csv_file, frame, heading, line, python

# Each script prints the moment that its first picture of a tree is painted.
OUR_START = """
import os, sys, time, main
def watch(event, arguments):
    if event == "import" and arguments[0] == "gui.shell.status":
        stage = sys.modules["gui.canvas.stage"].Stage
        def painted(self, event, paint=stage.paintEvent):
            paint(self, event); print(time.time(), flush=True); os._exit(0)
        stage.paintEvent = painted
sys.addaudithook(watch)
main.main([])
"""
ORANGE = """
import os, sys, time
from AnyQt.QtWidgets import QApplication
from Orange.widgets.visualize.owtreeviewer import OWTreeGraph
from Orange.classification import TreeLearner
from Orange.data import Table
application = QApplication([])
viewer = OWTreeGraph(); viewer.resize(1366, 740)
def show(model):
    viewer.ctree(model); viewer.show(); application.processEvents(); viewer.grab()
show(TreeLearner()(Table("iris")))
started = time.time()
if sys.argv[1:]:
    table = Table(sys.argv[1]); columns = table.domain.attributes
    table = table.transform(type(table.domain)(columns[:-1], columns[-1]))
    model = TreeLearner(binarize=True, sufficient_majority=1.0, min_samples_leaf=1)(table)
    nodes = [model.root]
    for node in nodes:
        node.children = [child for child in node.children if child] if len(nodes) < 3001 else []
        nodes += node.children
    started = time.time()
    show(model)
    assert len(list(viewer.scene.nodes())) == 3001
print(time.time() - started if sys.argv[1:] else started, flush=True); os._exit(0)
"""
OUR_NODES = """
import os, sys, time
from pathlib import Path
from PySide6.QtWidgets import QApplication
from engine.drawing.folding import Folding
from engine.project import commands, history, work
from engine.reading.files import read_table
from tests.driver import Driver
from gui.state.jobs import Purpose
SHOWN = set(Purpose) - {Purpose.APPRAISE}
application = QApplication([])
app = Driver(None, None)
import main; main.tune_collector()
grown = commands.plain_id3(work.begin(read_table(Path(sys.argv[1]))), 1500)
started = time.time()
app.document.replace(history.History(grown), None); app.document.look(Folding(budget=20_000))
while app.document._jobs.has_pending(*SHOWN):
    application.processEvents(); time.sleep(0.0005)
app.canvas.grab()
assert len(app.canvas.scene.nodes) == 3001
print(time.time() - started, flush=True); os._exit(0)
"""


def run(options):
    environment = {**os.environ, "XDG_CONFIG_HOME": str(options.folder), "XDG_DATA_HOME": str(options.folder)}
    path = csv_file(options.folder, "nodes", frame(60_000))

    def seconds(script, *arguments, **program):
        started = time.time()
        return float(python("-c", script, *arguments, env=environment, **program)) - started * (not arguments)

    heading("Task", "TreeStep, s", "Orange, s", "Orange ÷ TreeStep")
    for name, script, arguments in (
        ("Process start to a tree on screen", OUR_START, ()),
        ("3,001 nodes laid out and shown", OUR_NODES, (path,)),
    ):
        # In turns, so that both meet the same machine. The first turn fills the caches, and is not counted.
        turns = [
            (seconds(script, *arguments), seconds(ORANGE, *arguments, program=options.orange) if options.orange else 0)
            for _ in range(22)
        ]
        ours, theirs = map(statistics.median, zip(*turns[1:], strict=True))
        line(name, ours, theirs or None, theirs / ours or None)
