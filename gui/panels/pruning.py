"""Pruning, a cut at a time or all at once, with the figures behind each cut."""

from engine.data.forms import Predicted
from engine.id3.naming import asked_at
from engine.judge.prune import CONFIDENCE, VALIDATION_SHARE, Method, Plan, plan_pruning
from engine.project import commands
from engine.project.changes import Change
from engine.wording import counted, listed
from gui.state.document import Document
from gui.state.view import View
from gui.widgets.basics import Choice, button, column, form, label, row, say
from gui.widgets.dialogs import Dialogs
from gui.widgets.grid import Grid

_MOST_LISTED = 500
_ABOUT = {
    Method.ERROR_BASED: "C4.5 expects more errors on new rows than on its own, the more so from few rows "
    f"(confidence {CONFIDENCE}). A split is cut if one leaf is expected to do as well, to within 0.1 errors.",
    Method.REDUCED_ERROR: f"{VALIDATION_SHARE:.0%} of the training rows are kept out of growing. "
    "A split is cut if one leaf makes no more errors on them. Test rows play no part.",
}
_ABOUT_QUANTITY = (
    "A tree fits noise as well as pattern, so each leaf is charged 2 ln n times the variance that the pruned tree "
    "leaves (BIC). A split is cut if it does not save that much squared error."
)


class PruningPanel(View):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(document, document.changed)
        self.dialogs = dialogs
        self.plan: Plan | None = None
        methods = [("Error-based", Method.ERROR_BASED), ("Reduced-error", Method.REDUCED_ERROR)]
        self.method = Choice("Method", lambda _: self.refresh(), methods)
        self.about, self.summary = label(role="muted"), label()
        self.hold_out = button(
            "Hold out validation rows",
            lambda: document.do(Change.HOLD_OUT, commands.with_validation_rows),
            primary=True,
        )
        self.give_back = button(
            "Grow on the validation rows again",
            lambda: document.set("No rows are held out for pruning.", validation_share=0.0),
            flat=True,
        )
        self.next_cut, self.all_cuts = (
            button("Next cut", lambda: self._prune(1), primary=True),
            button("Prune all", self._prune),
        )
        self.cuts = Grid("Cuts to come")
        self.cuts.picked.connect(
            lambda place, _: self.plan and document.select(self.plan.tree.key(self.plan.cuts[place]))
        )
        buttons = row(self.hold_out, self.next_cut, self.all_cuts, None)
        self.setLayout(
            column(
                form(("Method", self.method)),
                self.about,
                self.summary,
                buttons,
                self.cuts,
                row(self.give_back, None),
                margin=12,
            )
        )

    def refresh(self) -> None:
        work, method = self.document.work, self.method.value
        lacks_rows = method == Method.REDUCED_ERROR and not work.settings.validation_share
        is_quantity = work.schema.form == Predicted.AS_QUANTITY
        self.about.setText(_ABOUT_QUANTITY if is_quantity and method == Method.ERROR_BASED else _ABOUT[method])
        self.hold_out.setVisible(lacks_rows)
        self.give_back.setVisible(bool(work.settings.validation_share))
        for each in (self.next_cut, self.all_cuts):
            each.setVisible(not lacks_rows)
        ready = work.tree is not None and not lacks_rows
        self.document.look_up(
            "pruning", lambda: plan_pruning(work.grown, method, work.table) if ready else None, self._show
        )

    def _show(self, plan: Plan | None) -> None:
        self.plan, rows, text = plan, [], ""
        if plan:
            for node in plan.cuts[:_MOST_LISTED].tolist():
                errors = plan.leaf_errors[node], plan.subtree_errors[node]
                rows.append([f"#{node} {asked_at(plan.tree, node)}", *map(plan.errors_text, errors)])
            text = (
                f"{counted(len(plan.cuts), 'cut')} to make, from the bottom up." if rows else "There is nothing to cut."
            )
            text += " Only forced splits would go." * bool(len(plan.spared) and not rows)
            text += " The tree is not finished yet." * bool(len(plan.tree.open_nodes))
        say(self.summary, text)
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
        self.document.do(Change.PRUNE, lambda work: commands.prune(work, plan.method, count, spare_forced=spare))
