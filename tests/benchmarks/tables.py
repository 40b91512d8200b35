"""Seeded tables to time on, and the stopwatch."""

import statistics
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from sklearn.datasets import make_classification

from tests.helpers import ROOT

WORDS = np.array([f"{word}{n or ''}" for n in range(200) for word in ("north", "south", "east", "west", "centre")])


def frame(
    rows,
    columns=20,
    categorical=0,
    classes=2,
    values=5,
    missing=0.0,
    noise=0.05,
    seed=7,
    quantity=False,
    weighted=False,
    decimals=5,
    scales=False,
):
    """Ten columns tell about the class. Categories are equal-count slices of numbers, in shuffled order."""
    numbers, labels = make_classification(
        rows, columns, n_informative=10, n_classes=classes, flip_y=noise, random_state=seed
    )
    random, made = np.random.default_rng(seed), {}
    for index, column in enumerate(numbers.T):
        gaps = random.random(rows) < missing
        if index < categorical:
            count = values if index == 0 else 5
            codes = random.permutation(count)[column.argsort().argsort() * count // rows]
            made[f"c{index}"] = pd.Categorical.from_codes(np.where(gaps, -1, codes), WORDS[:count])
        elif scales:
            made[f"c{index}"] = np.where(gaps, np.nan, (column / column.std()).round().clip(-2, 2) + 3)
        else:
            made[f"c{index}"] = np.where(gaps, np.nan, column.round(decimals))
    if weighted:
        made["weight"] = random.lognormal(0, 0.5, rows)
    target = pd.Categorical.from_codes(labels, [f"k{n}" for n in range(classes)])
    if quantity:
        target = (numbers @ random.normal(size=columns) + 5 * labels + random.normal(size=rows)).round(5)
    return pd.DataFrame({**made, "label": target})


def csv_file(folder, name, table):
    path = folder / f"{name}.csv"
    pyarrow.csv.write_csv(pa.Table.from_pandas(table), path, pyarrow.csv.WriteOptions(quoting_style="none"))
    return path


def timed(work, repeats=3):
    """The median in seconds; what is slow is run once."""
    times = []
    while len(times) < repeats and sum(times) < 4:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def timed_in_turns(works, turns=7):
    """The median of each, taken in turns so that the machine's drift falls on all alike. What is slow drops out."""
    times = [[] for _ in works]
    for _ in range(turns):
        for work, own in zip(works, times, strict=True):
            if work and sum(own) < 6:
                own.append(timed(work, repeats=1))
    return [statistics.median(own) if own else None for own in times]


def python(*arguments, program=sys.executable, **options):
    return subprocess.run(
        [program, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True, check=True, **options
    ).stdout


def heading(*cells):
    line(*cells)
    line(*["---"] * len(cells))


def line(*cells):
    print(
        "|",
        " | ".join("–" if cell is None else f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )
