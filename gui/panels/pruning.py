"""Pruning, a cut at a time or all at once, with the figures behind each cut."""

from functools import partial

from engine.errors import InputError
from engine.explain.cuts import cut_working
from engine.id3.naming import asked_at
from engine.judge.figures import fit_name, fit_text
from engine.judge.prune import CONFIDENCE, VALIDATION_SHARE, Method, Plan, methods_for
from engine.project.changes import Change
from engine.project.pruning import plan_for, prune, validate_on, with_validation_rows
from engine.project.work import Work
from engine.wording import capitalised, counted, listed
from gui.filing.other_files import load_rows
from gui.state.document import Document
from gui.state.view import View
from gui.widgets.basics import Choice, button, column, form, label, row, say, scrolling
from gui.widgets.dialogs import Dialogs
from gui.widgets.formulas import Formulas
from gui.widgets.grid import Grid

_MOST_LISTED = 500
_ABOUT = {
    Method.ERROR_BASED: "C4.5 expects more errors on new rows than on its own, the more so from few rows "
    f"(confidence {CONFIDENCE}). A split is cut if one leaf is expected to do as well, to within 0.1 errors.",
    Method.REDUCED_ERROR: "A split is cut if one leaf makes no more errors on validation rows: those of your own file, "
    f"or {VALIDATION_SHARE:.0%} of the training rows, kept out of growing. Test rows play no part.",
    Method.COST_COMPLEXITY: "CART cuts the weakest link first: the split that saves the fewest errors for each leaf "
    "that it adds. Cross-validation says where to stop.",
}


class PruningPanel(View):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(document, document.changed)
        self.dialogs = dialogs
        self.plan: Plan | None = None
        self.method = Choice("Method", lambda _: self.refresh())
        self.about, self.summary = label(role="muted"), label()
        self.hold_out = button(
            "Hold out rows",
            lambda: document.do(Change.HOLD_OUT, with_validation_rows),
            primary=True,
        )
        self.load = button("Validation file…", self._load)
        self.give_back = button(
            "Stop using these validation rows",
            lambda: document.do(Change.HOLD_OUT, partial(validate_on, table=None)),
            flat=True,
        )
        self.working = Formulas()
        self.next_cut, self.all_cuts = (
            button("Next cut", lambda: self._prune(1), primary=True),
            button("Prune all", self._prune),
        )
        self.cuts = Grid("Cuts to come", most_rows=6)
        self.cuts.picked.connect(lambda place, _: self._pick(place))
        buttons = row(self.hold_out, self.load, self.next_cut, self.all_cuts, None)
        parts = form(("Method", self.method)), self.about, self.summary, buttons, self.cuts, self.working
        self.setLayout(column(scrolling(*parts, row(self.give_back, None))))

    def refresh(self) -> None:
        work = self.document.work
        self.method.offer(
            (capitalised(each), each) for each in (methods_for(work.tree.target) if work.tree else Method)
        )
        method = self.method.value
        has_rows = bool(work.settings.validation_share) or work.validation_table is not None
        lacks_rows = method == Method.REDUCED_ERROR and not has_rows
        self.about.setText(_ABOUT[method])
        self.hold_out.setVisible(lacks_rows)
        self.load.setVisible(lacks_rows)
        self.give_back.setVisible(has_rows)
        self.all_cuts.setText("Go to best size" if method == Method.COST_COMPLEXITY else "Prune all")
        for each in (self.next_cut, self.all_cuts):
            each.setVisible(not lacks_rows)
        ready = work.tree is not None and not lacks_rows

        def plan() -> tuple[Plan | None, str]:
            try:
                return plan_for(work, method) if ready else None, _on_validation_rows(work) if ready else ""
            except InputError as problem:
                return None, str(problem)

        self.document.look_up("pruning", plan, lambda found: self._show(*found))

    def _load(self) -> None:
        if path := self.dialogs.file_to_open("Open a validation file"):
            load_rows(self.document, self.dialogs, path, Change.VALIDATION_FILE, validate_on)

    def _pick(self, place: int) -> None:
        if plan := self.plan:
            self.document.select(plan.tree.key(plan.cuts[place]))
            self.working.show_lines(cut_working(plan, int(plan.cuts[place])))

    def _show(self, plan: Plan | None, more: str) -> None:
        self.plan, rows, text = plan, [], ""
        if plan:
            for node in plan.cuts[:_MOST_LISTED].tolist():
                errors = plan.leaf_errors[node], plan.subtree_errors[node]
                rows.append([f"#{node} {asked_at(plan.tree, node)}", *map(plan.errors_text, errors)])
            order = "down to the root, weakest first" if plan.links else "to make, from the bottom up"
            text = f"{counted(len(plan.cuts), 'cut')} {order}." if rows else "There is nothing to cut."
            if len(plan.spared) and not rows:
                text += " Only forced splits would go."
            if len(plan.tree.open_nodes):
                text += " The tree is not finished yet."
        say(self.summary, f"{text} {more}".strip())
        self.working.show_lines(cut_working(plan, int(plan.cuts[0])) if plan and rows else [])
        self.cuts.setVisible(bool(rows))
        self.cuts.show_rows(["Cut", "errors as leaf", "as split"], rows)
        for each in (self.next_cut, self.all_cuts):
            each.setEnabled(bool(plan and (rows or len(plan.spared))))

    def _prune(self, count: int | None = None) -> None:
        if (plan := self.plan) is None:
            return
        spare = True
        if len(plan.spared) and not (count and len(plan.cuts)):
            names = listed([f"{asked_at(plan.tree, node, 40)} at node {node}" for node in plan.spared[:5].tolist()])
            answer = self.dialogs.ask(
                f"Pruning would also cut what you forced: {names}.", ["Keep my splits", "Prune them too"]
            )
            if answer is None:
                return
            spare = answer == "Keep my splits"
        self.document.do(Change.PRUNE, lambda work: prune(work, plan.method, count, spare_forced=spare))


def _on_validation_rows(work: Work) -> str:
    if (trial := work.validation_trial) is None:
        return ""
    target = work.grown.target
    rows = counted(len(trial.ends), "validation row")
    return f"On the {rows}, its {fit_name(target)} is {fit_text(target, trial.answers.fit)}."
