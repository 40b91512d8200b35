"""From typed columns in memory to a grown tree, sorting included."""

from functools import partial
from importlib.util import find_spec

import numpy as np

from engine.data.attribute import Attribute, Kind
from engine.data.dataset import Dataset
from engine.data.target import Classes, Quantity
from engine.data.weights import Weights
from engine.id3.grow import plant
from engine.id3.moves import finish
from engine.id3.rules import Rules
from tests.benchmarks.peers import PEERS
from tests.benchmarks.tables import frame, heading, line, timed_in_turns

TABLES = {
    "100,000 × 20 numbers": (None, partial(frame, 100_000)),
    "100,000 × 20 numbers, 3 classes": (None, partial(frame, 100_000, classes=3)),
    "100,000 × 20 numbers, 30% of labels random": (None, partial(frame, 100_000, noise=0.3)),
    "100,000 × 20 numbers, 3% missing": (None, partial(frame, 100_000, missing=0.03)),
    "100,000 × 20 scales from 1 to 5": (None, partial(frame, 100_000, scales=True)),
    "100,000 × 20 small whole numbers": (None, partial(frame, 100_000, decimals=0)),
    "10,000 × 20 numbers": (None, partial(frame, 10_000)),
    "100,000 × 20 categories": (None, partial(frame, 100_000, categorical=20)),
    "100,000 × 20 mixed": (None, partial(frame, 100_000, categorical=10)),
    "1,000,000 × 20 numbers, 8 levels": (8, partial(frame, 1_000_000)),
    "1,000,000 × 20 categories, 8 levels": (8, partial(frame, 1_000_000, categorical=20)),
    "1,000,000 × 20 mixed, 8 levels": (8, partial(frame, 1_000_000, categorical=10)),
    "5,000 × 2,000 numbers": (None, partial(frame, 5_000, 2_000)),
    "100,000 × 20 numbers, 50 classes": (None, partial(frame, 100_000, classes=50)),
    "100,000 × 20 mixed, a 1,000-value category": (None, partial(frame, 100_000, categorical=10, values=1_000)),
    "100,000 × 20 mixed, 30% missing": (None, partial(frame, 100_000, categorical=10, missing=0.3)),
    "100,000 × 20 numbers, a quantity": (None, partial(frame, 100_000, quantity=True)),
    "100,000 × 20 mixed, a quantity": (None, partial(frame, 100_000, categorical=10, quantity=True)),
    "1,000,000 × 20 numbers, a quantity, 8 levels": (8, partial(frame, 1_000_000, quantity=True)),
    "100,000 × 20 numbers, weighted": (None, partial(frame, 100_000, weighted=True)),
    "100,000 × 20 scales from 1 to 5, weighted": (None, partial(frame, 100_000, scales=True, weighted=True)),
    "100,000 × 20 mixed, weighted": (None, partial(frame, 100_000, categorical=10, weighted=True)),
    "100,000 × 20 numbers, 10 classes, weighted": (None, partial(frame, 100_000, classes=10, weighted=True)),
    "100,000 × 20 numbers, a quantity, weighted": (None, partial(frame, 100_000, quantity=True, weighted=True)),
    "1,000,000 × 20 numbers, weighted, 8 levels": (8, partial(frame, 1_000_000, weighted=True)),
}


def treestep(table, levels):
    def attribute(name, cells):
        if cells.dtype != "category":
            return Attribute(name, Kind.NUMERIC, cells.to_numpy())
        labels = tuple(cells.cat.categories)
        codes = cells.cat.codes.to_numpy(np.intp) % (len(labels) + 1)
        return Attribute(name, Kind.CATEGORICAL, codes.astype(np.min_scalar_type(len(labels) + 2)), labels)

    *attributes, column = (attribute(*pair) for pair in table.items() if pair[0] != "weight")
    weights = Weights(attribute("weight", table["weight"])) if "weight" in table else None
    target = (Quantity if column.numeric else Classes)(column, weights)
    rows = np.arange(len(table))
    return lambda: finish(plant(Dataset(tuple(attributes), target, rows).trained_on(rows), Rules(max_depth=levels)))


def run(options):
    heading("Table", "Nodes", "TreeStep, s", "scikit-learn, s", "YDF, s", "Faster peer ÷ TreeStep")
    for name, (levels, make) in TABLES.items():
        if options.only in name:
            table = make()
            grow = treestep(table, levels)
            peers = [
                peer(table, levels) if find_spec(module) and not options.no_peers else None
                for module, peer in PEERS.items()
            ]
            nodes = len(grow())
            ours, *theirs = timed_in_turns([grow, *peers])
            line(name, f"{nodes:,}", ours, *theirs, min(filter(None, theirs)) / ours if any(theirs) else None)
