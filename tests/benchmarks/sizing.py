"""How good and how small Best size is on the public tables, and how long it takes beside R's rpart."""

import json
import shutil
import subprocess
from dataclasses import replace
from functools import partial

import numpy as np

from engine.data.forms import Predicted
from engine.data.settings import Settings
from engine.judge.prune import methods_for
from engine.project import commands
from engine.project.pruning import best_size, prune
from engine.project.work import begin
from engine.reading.files import read_table
from tests.benchmarks.tables import csv_file, frame, heading, line, timed
from tests.helpers import ROOT

TABLES = ROOT.parent / "shared" / "data" / "bench"
FOLDS = 5
_RPART = """
library(rpart)
rows <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE, na.strings = c("", " ", "?"))
names(rows)[ncol(rows)] <- "label"
cat(median(replicate(if (nrow(rows) < 50000) 5 else 1, system.time(rpart(label ~ ., rows, xval = 10))[["elapsed"]])))
"""


def scored(path, make, seed=1):
    """The mean accuracy or R², and the mean leaves, with row i in fold i mod 5."""
    table = read_table(path)
    forms = {table.names[-1]: Predicted.AS_QUANTITY if path.stem.startswith("r-") else Predicted.AS_CLASSES}
    results = []
    for fold in range(FOLDS):
        is_test = np.arange(len(table)) % FOLDS == fold
        training, test = (
            replace(
                table, lines=None, columns=tuple(replace(each, cells=each.cells.filter(rows)) for each in table.columns)
            )
            for rows in (~is_test, is_test)
        )
        work = commands.test_on(make(begin(training, Settings(forms=forms, seed=seed))), test)
        results.append((work.trial.answers.fit, work.tree.leaf_count))
    return np.mean(results, axis=0)


def summary(results):
    fits, leaves = np.array(list(results)).T
    return fits.mean(), np.exp(np.log(leaves).mean())


def run(options):
    peers = json.loads((TABLES / "peers.json").read_text("utf-8"))
    ours = {
        "TreeStep, `--prune`": lambda work: prune(commands.finish(work), methods_for(work.tree.target)[0]),
        **{f"TreeStep, `--best --seed {seed}`": best_size for seed in range(1, 5)},
    }
    found = {peer: {name: figures[peer] for name, figures in peers.items()} for peer in peers["telco"]}
    for place, (method, make) in enumerate(ours.items()):
        found[method] = {name: scored(TABLES / f"{name}.csv", make, max(place, 1)) for name in peers}
    heading("Method", "Accuracy", "Leaves", "R²", "Leaves")
    for method, results in found.items():
        accuracy, leaves = summary(each for name, each in results.items() if not name.startswith("r-"))
        r2, more_leaves = summary(each for name, each in results.items() if name.startswith("r-"))
        line(method, f"{accuracy:.1%}", f"{leaves:.1f}", f"{r2:.3f}", f"{more_leaves:.1f}")

    print()
    heading("Table", "Best size, s", "rpart, s", "rpart ÷ TreeStep")
    for name, path in {
        "Telco, 7,043 rows": TABLES / "telco.csv",
        "100,000 × 20 numbers": csv_file(options.folder, "numbers", frame(100_000)),
        "100,000 × 20 mixed": csv_file(options.folder, "mixed", frame(100_000, categorical=10)),
        "100,000 × 20 mixed, a quantity": csv_file(
            options.folder, "quantity", frame(100_000, categorical=10, quantity=True)
        ),
    }.items():
        seconds, theirs = timed(partial(best_size, begin(read_table(path))), 5), None
        if shutil.which("Rscript") and not options.no_peers:
            theirs = float(
                subprocess.run(
                    ["Rscript", "-e", _RPART.strip().replace("\n", ";"), path], capture_output=True, check=True
                ).stdout
            )
        line(name, seconds, theirs, theirs and theirs / seconds)
