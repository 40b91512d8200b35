"""Finding a class: its curves, and the cut-off at which a leaf flags its rows."""

from functools import partial
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.target import Interest, cutoff_of, with_interest
from engine.judge.evaluate import training_confusion
from engine.judge.ranking import Ranking, round_cutoff, training_ranking
from engine.project.changes import Change
from engine.project.interest import set_costs, set_cutoff
from engine.project.work import Work
from engine.wording import percent, shortened, weight_text
from gui.pages.interest import InterestChoice
from gui.state.document import Document
from gui.state.view import View
from gui.widgets.basics import Amount, button, column, form, holding, label, row, scrolling
from gui.widgets.grid import Grid
from gui.widgets.ranking_plot import RankingPlot, lift_points, precision_points, roc_points


class _Found(NamedTuple):
    work: Work
    ranking: Ranking | None
    # By whether a row is positive (first) or not, and then by whether it is flagged.
    counts: Array


class CutoffPage(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.changed, document.reverted)
        self.found: _Found | None = None
        self.interest, self.about = InterestChoice(document), label(role="muted")
        self.plots = [
            RankingPlot("ROC curve", roc_points),
            RankingPlot("Precision and recall", precision_points),
            RankingPlot("Lift curve", lift_points),
        ]
        for plot in self.plots:
            plot.moved.connect(self._drag)
        self.cutoff = Amount(
            "Cut-off", -0.01, 100, lambda value: self._set(None if value < 0 else value / 100), suffix="%"
        )
        self.cutoff.setSpecialValueText("By majority")
        self.miss = Amount("Cost of a miss", 0.01, 1e9, lambda _: self._set_from_costs())
        self.false_alarm = Amount("Cost of a false alarm", 0.01, 1e9, lambda _: self._set_from_costs())
        self.majority = button("By majority", lambda: self._set(None), flat=True)
        self.average = button("At the average rate", self._set_to_average, flat=True)
        self.confusion, self.verdict = Grid("Confusion matrix", most_rows=2), label()
        fields = form(
            ("Flag a leaf from a rate of", self.cutoff),
            ("Or: a miss costs", self.miss),
            ("and a false alarm costs", self.false_alarm),
        )
        below = row(
            column(fields, row(self.majority, self.average, None), None),
            column(self.confusion, self.verdict, None),
            spacing=28,
        )
        below.setStretch(1, 1)
        self.body = holding(column(row(*self.plots, spacing=20), below, spacing=14))
        self.setLayout(column(scrolling(row(self.interest, None), self.about, self.body)))

    def refresh(self) -> None:
        work, tree = self.document.work, self.document.tree
        self.interest.setVisible(bool(tree and tree.dataset.classes))
        if tree and with_interest(tree.target):
            self.document.look_up("cut-off", partial(_found, work), self._show)
            return
        self.body.hide()
        if tree and tree.dataset.classes:
            self.about.setText("Choose the class that you are looking for, to see how well the tree finds it.")
        else:
            self.about.setText("These curves are for a target of classes.")

    def _show(self, found: _Found) -> None:
        self.found, tree, ranking = found, found.work.grown, found.ranking
        target = with_interest(tree.target)
        assert target is not None and target.interest is not None
        name, rows = shortened(target.positive_name, 30), "test" if found.work.trial else "training"
        self.body.setVisible(ranking is not None)
        if ranking is None:
            self.about.setText(f"The curves need {rows} rows that are {name}, and some that are not.")
            return
        advice = "" if found.work.trial else " They flatter the tree: hold some rows out under Test."
        self.about.setText(f"On the {rows} rows.{advice} Drag the handle on any curve; a dashed line is a guess.")
        cutoff = cutoff_of(target)
        for plot in self.plots:
            plot.show_ranking(ranking, _place_flagging(ranking, float(found.counts[:, 0].sum())))
        self._show_cutoff(target.interest)
        self.majority.setEnabled(cutoff is not None)
        lines = zip((name, f"not {name}"), found.counts.tolist(), strict=True)
        self.confusion.show_rows(
            ["", "flagged", "not flagged"], [[title, *map(weight_text, counts)] for title, counts in lines]
        )
        self.verdict.setText(self._verdict(found.counts, name))

    def _show_cutoff(self, interest: Interest) -> None:
        """Where no costs were typed, those that the cut-off implies."""
        cutoff = interest.cutoff
        self.cutoff.show_value(self.cutoff.minimum() if cutoff is None else 100 * cutoff)
        miss, false_alarm = interest.costs or ((1 - cutoff) / cutoff if cutoff else 1, 1)
        self.miss.show_value(miss)
        self.false_alarm.show_value(false_alarm)

    def _verdict(self, counts: Array, name: str) -> str:
        (caught, missed), (false_alarms, _) = counts.tolist()
        if not caught + false_alarms:
            return "No leaf reaches the cut-off, so no row is flagged. Lower it to catch some."
        flagged = percent((caught + false_alarms) / counts.sum())
        return (
            f"Flagging {flagged} of the rows catches {percent(caught / (caught + missed))} of {name}. "
            f"Of those flagged, {percent(caught / (caught + false_alarms))} are right."
        )

    def _set(self, cutoff: float | None) -> None:
        self.document.do(Change.CUTOFF, partial(set_cutoff, cutoff=cutoff))

    def _set_from_costs(self) -> None:
        self.document.do(
            Change.CUTOFF, partial(set_costs, miss=self.miss.value(), false_alarm=self.false_alarm.value())
        )

    def _set_to_average(self) -> None:
        tree = self.document.tree
        if tree and (target := with_interest(tree.target)):
            self._set(float(target.rate(tree.statistics[0])))

    def _drag(self, place: int, continuing: bool) -> None:
        if self.found and self.found.ranking:
            cutoffs = self.found.ranking.cutoffs
            cutoff = round_cutoff(float(cutoffs[place]), cutoffs)
            self.document.slide(Change.CUTOFF, partial(set_cutoff, cutoff=cutoff), continuing=continuing)


def _place_flagging(ranking: Ranking, weight: float) -> int | None:
    """The cut-off that flags so much. The majority among three classes is no cut-off, and gets the nearest."""
    return int(abs(ranking.caught + ranking.false_alarms - weight).argmin()) if weight else None


def _found(work: Work) -> _Found:
    tree, target = work.grown, with_interest(work.grown.target)
    assert target is not None
    confusion = work.trial.confusion if work.trial else training_confusion(tree)
    is_other = np.arange(len(confusion)) != target.positive
    counts = np.zeros((2, 2))
    np.add.at(counts, np.ix_(is_other.astype(int), is_other[: confusion.shape[1]].astype(int)), confusion)
    return _Found(work, work.trial.answers.ranking if work.trial else training_ranking(tree), counts)
