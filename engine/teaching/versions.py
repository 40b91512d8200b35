"""Different small tables from the user's one, all about as hard as each other."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.attribute import Attribute
from engine.data.conventions import Conventions
from engine.data.dataset import Dataset
from engine.data.forms import Predicted
from engine.data.settings import Settings
from engine.data.table import Column, Table, text_cells
from engine.data.target import Quantity
from engine.data.weights import Weights
from engine.drawing.options import Versions
from engine.errors import InputError
from engine.explain.curve import threshold_curve
from engine.explain.working import each_value_alone
from engine.id3 import moves
from engine.id3.candidates import candidates_at
from engine.id3.describing import tied_classes
from engine.id3.grow import plant
from engine.id3.partition import descend, rows_at
from engine.id3.questions import Cuts, OneValue
from engine.id3.tree import Tree
from engine.judge.sizing import plain_rules
from engine.progress import report
from engine.project import commands
from engine.project.work import Work, begin
from engine.wording import MISSING, counted

_MOST_ROWS, _FEWEST_ROWS, _MOST_COLUMNS, _MOST_VALUES = 14, 8, 4, 5
# The first tables that are drawn show which sizes of tree are to be had.
_TRIAL_DRAWS, _DRAWS_FOR_EACH, _OFTEN = 200, 300, 3
# Scores that agree in their first two decimals are too close to tell apart by hand.
_CLEAR_LEAD = 0.005


class Difficulty(NamedTuple):
    splits: int
    levels: int


def versions_of(work: Work, wanted: Versions) -> list[Work]:
    """Each with its finished tree. Asking for more versions leaves the first ones as they were."""
    # Two columns that say the same, as iris's petals do, tie in nearly every table. Then the runners-up stay out.
    sources = [_Source(work, left_out) for left_out in range(_MOST_COLUMNS)]
    source = next((each for each in sources if wanted.allows_ties or _often_has_no_ties(each)), sources[0])
    random = np.random.RandomState(wanted.seed)
    by_difficulty: dict[Difficulty, list[Tree]] = defaultdict(list)
    seen, goal = set[tuple[tuple[str, ...], ...]](), None
    for draw in range(_TRIAL_DRAWS + _DRAWS_FOR_EACH * wanted.count):
        report(len(by_difficulty[goal]) / wanted.count if goal else 0)
        tree = moves.finish(plant(source.drawn(random), source.rules))
        difficulty = Difficulty(len(tree.steps), len(tree.levels) - 1)
        if difficulty.splits and goal in (None, difficulty) and (wanted.allows_ties or not has_ties(tree)):
            cells = tuple(sorted(zip(*_cells(tree.dataset).values(), strict=True)))
            if cells not in seen:
                seen.add(cells)
                by_difficulty[difficulty].append(tree)
        if goal is None and draw >= _TRIAL_DRAWS and by_difficulty:
            goal = _goal(by_difficulty)
        if goal and len(by_difficulty[goal]) >= wanted.count:
            return [source.as_work(tree.dataset) for tree in by_difficulty[goal][: wanted.count]]
    found = len(by_difficulty[goal]) if goal else 0
    advice = "Use a larger table" if wanted.allows_ties else "Allow ties, or use a larger table"
    raise InputError(f"This table gave only {counted(found, 'version')} of like difficulty. {advice}.")


def has_ties(tree: Tree) -> bool:
    """Between two columns, two thresholds or values of the winning column, or two classes at a leaf."""
    if any(tied_classes(tree, node) for node in np.flatnonzero(~tree.is_split).tolist()):
        return True
    for node in tree.steps[::-1].tolist():
        rows, question = rows_at(tree, node), tree.question(node)
        lead = _CLEAR_LEAD * float(tree.measure.impurity.scale(tree.statistics[node]))
        if _is_close([candidate.score for candidate in candidates_at(tree, node, rows)], lead):
            return True
        curve = threshold_curve(tree, rows, question.attribute) if isinstance(question, Cuts) else None
        if curve and _is_close(curve.scores.tolist(), lead):
            return True
        rivals = each_value_alone(tree, rows, question) if isinstance(question, OneValue) else []
        if len(rivals) > 2 and _is_close([each.score_by(tree.measure.without_ratio) for each in rivals], lead):
            return True
    return False


def _often_has_no_ties(source: "_Source") -> bool:
    random = np.random.RandomState(0)
    trees = (moves.finish(plant(source.drawn(random), source.rules)) for _ in range(_TRIAL_DRAWS // 2))
    clear = (tree for tree in trees if len(tree) > 1 and not has_ties(tree))
    return len(list(islice(clear, _OFTEN))) == _OFTEN


def _is_close(scores: list[float], lead: float) -> bool:
    return len(scores) > 1 and max(scores) - sorted(scores)[-2] < lead


def _goal(found: Mapping[Difficulty, list[Tree]]) -> Difficulty:
    """Of the sizes that are common enough, the nearest to three splits."""
    most = max(map(len, found.values()))
    common = [each for each, trees in found.items() if 4 * len(trees) >= most]
    return min(common, key=lambda each: (abs(each.splits - 3), -len(found[each])))


def _cells(dataset: Dataset) -> dict[str, list[str]]:
    weights = [dataset.target.weights.attribute] if dataset.target.weights else []
    columns = [*dataset.attributes, *weights, dataset.target.attribute]
    return {each.name: [each.show(value).replace(MISSING, "") for value in each.values.tolist()] for each in columns}


class _Source:
    """A large table lends its own rows. A small one has too few, so its cells are dealt into new rows."""

    def __init__(self, work: Work, runners_up_left_out: int) -> None:
        self.work, dataset = work, work.grown.dataset
        self.rules = replace(plain_rules(work.grown.rules), max_leaves=None, min_leaf=1, min_rows=2)
        ranked = [dataset.attributes[each.question.attribute] for each in candidates_at(work.grown, 0)]
        del ranked[1 : 1 + runners_up_left_out]
        chosen = sorted(ranked, key=lambda each: len(each.labels) > _MOST_VALUES)[:_MOST_COLUMNS]
        self.attributes = tuple(each for each in dataset.attributes if each in chosen)
        if not self.attributes:
            raise InputError("No column separates the rows, so there is nothing to make versions of.")
        complete = dataset.rows[~np.any([each.missing[dataset.rows] for each in self.attributes], axis=0)]
        self.rows = complete if len(complete) >= _FEWEST_ROWS else dataset.rows
        self.size = min(max(len(self.rows), _FEWEST_ROWS), _MOST_ROWS)

    def drawn(self, random: np.random.RandomState) -> Dataset:
        dataset, places = self.work.grown.dataset, np.arange(self.size)
        if len(self.rows) >= 2 * self.size:
            rows = self.rows[
                random.permutation(np.unique(random.randint(len(self.rows), size=20 * self.size)))[: self.size]
            ]
            columns = tuple(each.of_rows(rows) for each in self.attributes)
        else:
            columns, rows = self._dealt(random)
        weights = dataset.target.weights and Weights(dataset.target.weights.attribute.of_rows(rows))
        target = replace(dataset.target.by_majority, attribute=dataset.target.attribute.of_rows(rows), weights=weights)
        return Dataset(columns, target, places).trained_on(places)

    @cached_property
    def _teacher(self) -> Tree:
        dataset = Dataset(self.attributes, self.work.grown.target, self.rows).trained_on(self.rows)
        return moves.finish(plant(dataset, self.rules))

    def _dealt(self, random: np.random.RandomState) -> tuple[tuple[Attribute, ...], Array]:
        """New rows, as unlike each other as can be, and for each a real one from the same leaf to give its target."""
        columns = [each.of_rows(random.choice(self.rows, 4 * self.size)) for each in self.attributes]
        is_repeat = np.ones(4 * self.size, bool)
        is_repeat[np.unique(np.column_stack([each.values for each in columns]), axis=0, return_index=True)[1]] = False
        kept = tuple(each.of_rows(np.argsort(is_repeat, kind="stable")[: self.size]) for each in columns)
        ends = np.zeros(self.size, np.intp)
        for nodes, groups in descend(self._teacher, kept, np.arange(self.size)):
            ends[groups.rows] = np.repeat(nodes, groups.sizes)
        return kept, np.array([random.choice(rows_at(self._teacher, node)) for node in ends.tolist()])

    def as_work(self, dataset: Dataset) -> Work:
        """Read back from its text, so that the key is that of the table as it is printed."""
        cells, target = _cells(dataset), dataset.target
        table = Table("Version", tuple(Column(name, text_cells(texts)) for name, texts in cells.items()))
        columns = [*dataset.attributes, target.attribute]
        settings = Settings(
            target=target.name,
            forms={target.name: Predicted.AS_QUANTITY} if isinstance(target, Quantity) else {},
            weight=target.weights.name if target.weights else None,
            kinds={each.name: each.kind for each in columns},
            used=dict.fromkeys(cells, True),
            orders={each.name: each.labels[: each.ranked] for each in columns},
            conventions=Conventions(missing=(), decimal_mark="."),
            decimals=self.work.settings.decimals,
        )
        return commands.finish(begin(table, settings, self.rules))
