"""The Regions beside the tree, with the choice of their two columns."""

from collections.abc import Callable
from functools import partial

from engine.drawing.regions import Boundary, Regions, plane_of, regions_of, usual_columns
from engine.id3.tree import Tree
from engine.project import commands
from engine.project.changes import Change
from engine.project.roles import use_only
from engine.wording import shortened
from gui.canvas.regions_chart import RegionsChart
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.state.view import View
from gui.widgets.basics import Choice, button, column, label, row, say

_USUAL = "As the tree asks"


class RegionsView(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.changed, document.secrecy_changed)
        self.across, self.up = (
            Choice("Column across", lambda _: self.refresh()),
            Choice("Column up", lambda _: self.refresh()),
        )
        self.chart, self.note = RegionsChart(), label(role="muted")
        self.just_these = button("Grow on just these two", self._use_only_these, flat=True)
        self.chart.node_picked.connect(self._pick)
        self.chart.boundary_moved.connect(self._move)
        choices = row(label("→", "muted", wrap=False), self.across, label("↑", "muted", wrap=False), self.up)
        for choice in (self.across, self.up):
            choices.setStretchFactor(choice, 1)
        layout = column(choices, self.chart, self.note, row(self.just_these, None), spacing=4)
        # The foot is left for the switch between views.
        layout.setContentsMargins(8, 6, 8, 32)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        document.selection_changed.connect(self._follow_selection)
        document.replaced.connect(self._forget_columns)

    def columns_for(self, tree: Tree) -> Callable[[], tuple[str, str]]:
        """It takes time to find the usual ones, so this gives a function to run later."""
        across = self.across.value if self.across.value in tree.dataset.index_of else None
        up = self.up.value if self.up.value in (*tree.dataset.index_of, tree.target.name) else None

        is_hidden = self.document.keeps_answers_back

        def columns() -> tuple[str, str]:
            if across and up and across != up:
                return across, up
            first, second = usual_columns(tree, discreet=is_hidden)
            if across:
                return across, second if first == across else first
            if up == first and second != tree.target.name:
                return second, first
            return first, up or second

        return columns

    def refresh(self) -> None:
        tree, known = self.document.tree, self.chart.regions
        if tree is None or not tree.dataset.attributes:
            self._show(None)
            return
        names = [(shortened(attribute.name), attribute.name) for attribute in tree.dataset.attributes]
        self.across.offer([(_USUAL, None), *names])
        self.up.offer([(_USUAL, None), *names, (f"{shortened(tree.target.name)} (the target)", tree.target.name)])
        columns = self.columns_for(tree)

        def build() -> Regions:
            wanted = columns()
            is_known = known is not None and (known.plane.dataset, known.plane.names) == (tree.dataset, wanted)
            return regions_of(tree, known.plane if known and is_known else plane_of(tree.dataset, *wanted))

        self.document.run(Purpose.DRAW, "", build, self._show, "regions")

    def _show(self, regions: Regions | None) -> None:
        self.chart.show_regions(regions, 0)
        self._follow_selection()
        say(self.note, regions.note if regions else "There is no column to draw.")
        self.just_these.setVisible(bool(regions and regions.other_columns))
        self.just_these.setText(
            "Grow on just this column" if regions and regions.plane.shows_target else "Grow on just these two"
        )

    def _follow_selection(self) -> None:
        if self.chart.regions and self.chart.regions.tree is self.document.tree:
            self.chart.show_regions(self.chart.regions, self.document.node)

    def _forget_columns(self) -> None:
        for choice in (self.across, self.up):
            choice.show_value(None)

    def _pick(self, node: int) -> None:
        if self.chart.regions:
            self.document.select(self.chart.regions.tree.key(node))

    def _move(self, boundary: Boundary, value: float) -> None:
        if self.chart.regions and not self.document.practising:
            tree = self.chart.regions.tree
            key = tree.key(boundary.region.node)
            self.document.do(Change.FORCE, lambda work: commands.move_cut(work, key, boundary.cut, value, tree.dataset))

    def _use_only_these(self) -> None:
        if self.chart.regions:
            names = self.chart.regions.plane.names
            for choice, name in zip((self.across, self.up), names, strict=True):
                choice.show_value(name)
            self.document.do(Change.ROLE, partial(use_only, names=names))
