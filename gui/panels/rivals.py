"""Would another candidate win: under another measure, or on another sample of the rows?"""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.explain.narration import candidate_name
from engine.id3.candidates import Candidate, candidates_at
from engine.id3.measures import ACCURACY, GAIN_RATIO, GINI, measures_for
from engine.judge.stability import Stability, stability_at
from engine.wording import listed, percent, shortened
from gui.state.document import Document, Inspection
from gui.widgets.basics import column, label
from gui.widgets.grid import Bar, Grid

_SHORT_NAMES = {GAIN_RATIO: "ratio", GINI: "Gini", ACCURACY: "accuracy"}
# A winner with less than this share of the draws is no finding.
_CLEAR_WIN = 0.8


class Rivals(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._shown: Inspection | None = None
        self.verdict, self.measures = label(), Grid("Candidates under each measure", most_rows=12)
        self.steadiness, self.wins = label(), Grid("Wins when the rows are resampled", most_rows=6)
        self.setLayout(column(self.steadiness, self.wins, self.verdict, self.measures))

    def show_node(self, shown: Inspection) -> None:
        if shown is self._shown:
            return
        tree, seed = shown.tree, self.document.work.settings.seed
        gains_something = shown.candidates[0].score > 0
        self.verdict.setVisible(gains_something)
        self._shown = None
        self.steadiness.setText("Resampling the rows…" if gains_something else "No column gains anything here.")
        self.wins.hide()
        self.document.drop("stability")
        if gains_something:
            self.document.appraise(
                "stability", lambda: stability_at(tree, shown.rows, seed), partial(self._show_wins, shown)
            )
        self.document.look_up(
            "measures",
            lambda: [candidates_at(tree, shown.node, shown.rows, measure=each) for each in measures_for(tree.target)],
            partial(self._show_measures, shown),
        )

    def _show_wins(self, shown: Inspection, stability: Stability) -> None:
        self._shown, names = shown, [attribute.name for attribute in shown.tree.dataset.attributes]
        best = shown.candidates[0].question.attribute
        ranked = sorted((pair for pair in stability.shares.items() if pair[1]), key=lambda pair: -pair[1])
        self.wins.show_rows(
            ["Column", "wins"],
            [[names[index], Bar(percent(share), share, strong=index == best)] for index, share in ranked],
        )
        self.wins.setVisible(bool(ranked))
        share = stability.shares[best]
        verdict = "It is a clear winner." if share >= _CLEAR_WIN else "Other rows could well give another split."
        self.steadiness.setText(
            f"In {stability.draws} resamples of the rows, {shortened(names[best], 44)} wins {percent(share)}. {verdict}"
        )

    def _show_measures(self, shown: Inspection, rankings: list[list[Candidate]]) -> None:
        tree, measures = shown.tree, measures_for(shown.tree.target)
        by_column = [{candidate.question.attribute: candidate for candidate in ranking} for ranking in rankings]
        rows = []
        for index in by_column[0]:
            scores = [
                ("★ " if found[index].top else "") + measure.show(found[index].score, tree.dataset.decimals)
                for measure, found in zip(measures, by_column, strict=True)
            ]
            rows.append([tree.dataset.attributes[index].name, *scores])
        self.measures.show_rows(["★ is best", *(_SHORT_NAMES.get(each, each.score_name) for each in measures)], rows)
        picks: dict[str, list[str]] = {}
        for measure, ranking in zip(measures, rankings, strict=True):
            picks.setdefault(candidate_name(tree, ranking[0]), []).append(
                measure.title if measure is GINI else measure.title.lower()
            )
        sides = [f"{listed(names)} {'pick' if names[1:] else 'picks'} {pick}" for pick, names in picks.items()]
        agreement = f"{'All four' if len(measures) == 4 else 'Both'} measures pick {min(picks)}."
        charge = " That is after each column's charge." if tree.rules.charge else ""
        self.verdict.setText((agreement if len(picks) == 1 else f"They differ: {'; '.join(sides)}.") + charge)
