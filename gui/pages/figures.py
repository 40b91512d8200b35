"""How a tree does on its test rows and its own: the figures, their plots, and the confusion matrix."""

import math
from dataclasses import dataclass

import numpy as np

from engine.data.target import Quantity, with_interest
from engine.explain.digits import plain_weight
from engine.judge.evaluate import Trial, training_fit, training_fit_by_level
from engine.judge.figures import ClassFigures, QuantityFigures, fit_name, fit_text, r2_text
from engine.judge.importance import importances
from engine.judge.ranking import training_ranking
from engine.project.results import joint_results
from engine.project.work import Work
from engine.wording import counted, figure, percent, weight_text
from gui.state.document import Document, RowSet
from gui.widgets.accuracy_plot import AccuracyPlot
from gui.widgets.basics import column, holding, label, say
from gui.widgets.grid import Grid
from gui.widgets.scatter import PredictedAgainstActual

_MOST_CLASSES = 60
_NEW_CLASS = "(new class)"


@dataclass(frozen=True)
class Measured:
    """The tables that take time to work out."""

    work: Work
    figures: list[list[str]]
    by_target: list[list[str]]
    importances: list[tuple[str, float]]


def measured(work: Work) -> Measured:
    if trial := work.trial:
        # Trials keep what they have worked out, so showing them is then quick.
        _ = trial.fit_by_level, trial.confusion if work.grown.dataset.classes else None
    figures = _quantity_figures(work) if isinstance(work.grown.target, Quantity) else _class_figures(work)
    return Measured(work, figures, _by_target(work) if work.others else [], importances(work.grown))


class Results:
    """Its three parts are for the page to place: the `summary`, the `details` and the `plot`."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.trial: Trial | None = None
        self.figures, self.plot, self.scatter = Grid("Results", most_rows=4), AccuracyPlot(), PredictedAgainstActual()
        self.confusion, self.by_class = Grid("Confusion matrix", 14, by_cell=True), Grid("Precision and recall", 10)
        self.confusion.picked.connect(self._show_cell)
        self.class_heading, hint = (
            label(role="heading"),
            label("Click a cell to see its rows, and to light its leaves on the tree.", "muted"),
        )
        self.classes = holding(column(self.class_heading, self.confusion, hint, self.by_class))
        self.by_target, self.scatter_heading = Grid("Every target", most_rows=12), label(role="heading")
        self.values = holding(column(self.scatter_heading, self.scatter))
        self.weighting = label(role="muted")
        self.waiting = label("Choose some test rows to see which classes are mistaken for which.", "muted")
        self.summary = holding(column(self.figures, self.weighting, self.by_target))
        self.details = holding(column(self.classes, self.values, self.waiting))

    def show_results(self, found: Measured) -> None:
        tree, trial = found.work.grown, found.work.trial
        self.trial, is_quantity = trial, isinstance(tree.target, Quantity)
        self.figures.show_rows(found.figures[0], found.figures[1:])
        weights = [f"test {weight_text(trial.reached[0])}"] if trial else []
        weights.append(f"training {weight_text(tree.weights[0])}")
        say(self.weighting, f"The figures are weighted: {', '.join(weights)}." if tree.target.weights else "")
        self.by_target.setVisible(bool(found.by_target))
        if found.by_target:
            self.by_target.show_rows(found.by_target[0], found.by_target[1:])
        self.plot.show_levels(training_fit_by_level(tree), trial.fit_by_level if trial else (), fit_name(tree.target))
        self.values.setVisible(is_quantity)
        self.waiting.setVisible(trial is None and not is_quantity)
        self.classes.setVisible(trial is not None and not is_quantity)
        if is_quantity:
            self.scatter_heading.setText("Test rows" if trial else "Training rows")
            self.scatter.show_answers((trial or found.work.training_trial).answers)
        elif trial:
            self._show_classes(trial)

    def _show_classes(self, trial: Trial) -> None:
        classes, is_weighted = trial.tree.dataset.classes, trial.examples.weights is not None
        self.class_heading.setText("Test rows by class, weighted" if is_weighted else "Test rows by class")
        names = [*classes, _NEW_CLASS] if trial.confusion[-1].any() else list(classes)
        counts = trial.confusion[: len(names), :_MOST_CLASSES].tolist()
        cells = [[f"is {name}", *map(plain_weight, line)] for name, line in zip(names, counts, strict=True)]
        self.confusion.show_rows(["", *(f"said {name}" for name in classes[:_MOST_CLASSES])], cells)
        scores = zip(classes, trial.precision, trial.recall, strict=True)
        rates = [[name, *("–" if math.isnan(rate) else percent(rate) for rate in pair)] for name, *pair in scores]
        self.by_class.show_rows(["Class", "precision", "recall"], rates)

    def _show_cell(self, actual: int, place: int) -> None:
        if (trial := self.trial) is None or not place:
            return
        chosen = (trial.answers.actual == actual) & (trial.answers.predicted == place - 1)
        names = [*trial.tree.dataset.classes, _NEW_CLASS]
        title = f"{counted(int(chosen.sum()), 'test row')} of class {names[actual]}, predicted as {names[place - 1]}"
        self.document.light(trial.tree.keys[np.unique(trial.ends[chosen])].tolist())
        self.document.show_rows(RowSet(title, trial.examples.table, trial.examples.rows[chosen]))


def _class_figures(work: Work) -> list[list[str]]:
    tree, trial = work.grown, work.trial
    baseline = float(tree.statistics[0].max() / tree.weights[0])
    rows = [[f"Training ({counted(int(tree.sizes[0]), 'row')})", percent(training_fit(tree)), percent(baseline)]]
    if trial and isinstance(trial.figures, ClassFigures):
        rows.insert(0, [f"Test ({_size(trial)})", percent(trial.figures.accuracy), percent(trial.figures.baseline)])
    if with_interest(tree.target):
        rankings = [trial.answers.ranking] if trial else []
        for line, ranking in zip(rows, [*rankings, training_ranking(tree)], strict=True):
            line.append(figure(ranking.auc) if ranking else "–")
        return [["", "accuracy", "majority guess", "AUC"], *rows]
    return [["", "accuracy", "majority guess"], *rows]


def _quantity_figures(work: Work) -> list[list[str]]:
    rows, show = [["", "RMSE", "MAE", "R²"]], work.grown.target.show
    for name, trial in (("Test", work.trial), ("Training", work.training_trial)):
        if trial and isinstance(figures := trial.figures, QuantityFigures):
            rows.append([f"{name} ({_size(trial)})", show(figures.rmse), show(figures.mae), r2_text(figures.r2)])
            rows.append(
                [
                    "    guessing the mean",
                    show(figures.baseline_rmse),
                    show(figures.baseline_mae),
                    r2_text(figures.baseline_r2),
                ]
            )
    return rows


def _size(trial: Trial) -> str:
    return counted(len(trial.ends), "row")


def _by_target(work: Work) -> list[list[str]]:
    rows, joint = [["Every target", "leaves", "training", "test"]], joint_results(work)
    for each in work.each_target:
        if tree := each.tree:
            test = fit_text(tree.target, each.trial.answers.fit) if each.trial else "–"
            name = tree.target.name + (" (R²)" if isinstance(tree.target, Quantity) else "")
            rows.append([name, f"{tree.leaf_count:,}", fit_text(tree.target, training_fit(tree)), test])
    if joint:
        pair = joint.get("training"), joint.get("test")
        rows.append(["Exact match", "", *(percent(each.exact_match) if each else "–" for each in pair)])
        rows.append(["Hamming loss", "", *(figure(each.hamming_loss) if each else "–" for each in pair)])
    return rows
