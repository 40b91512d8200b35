"""A column that all but gives the target away. It is often filled in only once the outcome is known."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.data.attribute import Attribute, Kind
from engine.data.dataset import Dataset
from engine.data.weights import Weights
from engine.id3 import moves
from engine.id3.candidates import candidates_at
from engine.id3.grow import plant
from engine.id3.measures import GINI
from engine.id3.rules import Rules
from engine.judge.evaluate import training_fit
from engine.judge.figures import fit_name, fit_text
from engine.wording import quoted

# A textbook's table is meant to be easy, and a few rows prove nothing.
_FEWEST_ROWS = 200
_MOST_ROWS, _MOST_CELLS = 4_000, 2_000_000
_COLUMNS_TRIED, _LEVELS, _ROWS_TO_A_LEAF = 3, 4, 10
# The share of the Gini index, or of the variance, that the column must remove by itself.
_NEARLY_ALL = 0.9


class Giveaway(NamedTuple):
    column: str
    sentence: str


def giveaway_in(dataset: Dataset) -> Giveaway | None:
    """Grow a small tree on each of the best columns alone."""
    if len(dataset.rows) < _FEWEST_ROWS or not dataset.attributes:
        return None
    sample = _sample_of(dataset)
    rules = Rules(GINI, max_depth=_LEVELS)
    for candidate in candidates_at(plant(sample, rules), 0)[:_COLUMNS_TRIED]:
        column = sample.attributes[candidate.question.attribute]
        tree = moves.finish(plant(Dataset((column,), sample.target, sample.rows).trained_on(sample.rows), rules))
        left = (tree.impurity * tree.weights)[~tree.is_split].sum() / tree.weights[0]
        is_small = tree.leaf_count * _ROWS_TO_A_LEAF <= len(sample.rows)
        if is_small and left < (1 - _NEARLY_ALL) * tree.impurity[0]:
            score = f"{fit_name(tree.target)} {fit_text(tree.target, training_fit(tree))}"
            found = f"{quoted(column.name)} alone all but gives {quoted(tree.target.name)} away ({score})."
            return Giveaway(column.name, f"{found} If it is known only afterwards, set it aside.")
    return None


def _sample_of(dataset: Dataset) -> Dataset:
    most = max(min(_MOST_ROWS, _MOST_CELLS // len(dataset.attributes)), _FEWEST_ROWS)
    strata = dataset.strata[dataset.rows]
    # As many of a rare class as of a common one, each weighted back to its true share.
    counts = np.bincount(strata)
    chances = np.minimum(most / np.count_nonzero(counts) / counts[strata], 1) if len(strata) > most else 1.0
    is_drawn = np.random.RandomState(0).random_sample(len(strata)) < chances
    rows = dataset.rows[is_drawn]

    weights = Weights(Attribute("weight", Kind.NUMERIC, (np.ones(len(strata)) / chances)[is_drawn]))
    target = replace(dataset.target.by_majority, attribute=dataset.target.attribute.of_rows(rows), weights=weights)
    places = np.arange(len(rows))
    return Dataset(tuple(each.of_rows(rows) for each in dataset.attributes), target, places).trained_on(places)
