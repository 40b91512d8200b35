"""The leaves as a table of segments: who, how many and how sure."""

import math
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication

from engine.data.target import with_interest
from engine.export.segment_table import figure_text, headings
from engine.id3.describing import prediction_text
from engine.id3.shortest import Paths
from engine.id3.tree import ROOT_KEY, Tree
from engine.judge.order import Order
from engine.project.changes import Change
from engine.project.preparing import grow_on
from engine.project.work import Work
from engine.wording import counted, percent, shortened
from gui.canvas.naming import ask_for_name
from gui.pages.interest import InterestChoice
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.state.view import View
from gui.widgets.basics import button, column, label, literal, row
from gui.widgets.dialogs import Dialogs
from gui.widgets.grid import Bar, Grid

if TYPE_CHECKING:
    from engine.judge.segments import Segments

_MOST_SHOWN = 300


class _Shown(NamedTuple):
    segments: "Segments"
    # The figure that each column is sorted by, and its title.
    figures: list[str]
    titles: list[str]
    rows: list[list[str]]
    rules: list[str]


class SegmentsPage(View):
    node_chosen = Signal(object)

    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(document, document.changed)
        self.dialogs = dialogs
        self.shown: _Shown | None = None
        self._order = Order()
        self.interest, self.about, self.rule = InterestChoice(document), label(role="muted"), label()
        self.table = Grid("Segments; click a heading to sort", lines=2)
        self.table.horizontalHeader().sectionClicked.connect(self._sort)
        self.table.picked.connect(lambda place, _: self._pick(place))
        self.table.activated.connect(lambda _: self._go_to_node())
        self.copy_button = button("Copy table", self._copy)
        self.export_button = button("Export table…", self._export)
        self.grow_again = button("", self._grow_again, flat=True)
        self.name_button = button("Name…", self._name)
        self.node_button = button("Show in the tree", self._go_to_node)
        self.rows_button = button("Export its rows…", self._export_rows)
        tools = row(self.interest, None, self.grow_again, self.copy_button, self.export_button)
        chosen = row(self.rule, self.name_button, self.node_button, self.rows_button)
        chosen.setStretch(0, 1)
        layout = column(tools, self.about, self.table, chosen, margin=12)
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)
        self._key = ROOT_KEY

    def refresh(self) -> None:
        work = self.document.work
        self.setEnabled(work.tree is not None)
        self.interest.setVisible(bool(work.tree and work.tree.dataset.classes))
        self.grow_again.setVisible(work.test_table is not None)
        if work.test_table is not None:
            self.grow_again.setText(literal(f"Grow again on {shortened(work.test_table.name, 30)}"))
        if work.tree:
            self.document.look_up("segments", partial(_worked_out, work, self._order), self._show)
        else:
            self.table.show_rows([], [])

    @property
    def _node(self) -> int:
        assert self.shown is not None
        return self.shown.segments.tree.find(self._key) or 0

    def _show(self, shown: _Shown) -> None:
        self.shown, key = shown, self._key
        arrow = "↓ " if self._order.descending else "↑ "
        sorted_by = self._order.figure if self._order.figure in shown.figures else Order().figure
        titles = list(shown.titles)
        titles[shown.figures.index(sorted_by)] = arrow + titles[shown.figures.index(sorted_by)]
        self.table.show_rows(titles, shown.rows)
        self.about.setText(_about(shown.segments))
        keys = shown.segments.tree.keys[shown.segments.frame.index[:_MOST_SHOWN]].tolist()
        self.table.selectRow(keys.index(key) if key in keys else 0)

    def _sort(self, section: int) -> None:
        if self.shown:
            figure = self.shown.figures[section]
            is_descending = not self._order.descending if figure == self._order.figure else bool(section)
            self._order = Order(figure, is_descending)
            self.refresh()

    def _pick(self, place: int) -> None:
        if self.shown:
            node = int(self.shown.segments.frame.index[place])
            self._key = self.shown.segments.tree.key(node)
            self.rule.setText(f"Node {node}: {shortened(self.shown.rules[place], 400)}")

    def _go_to_node(self) -> None:
        self.node_chosen.emit(self._key)

    def _name(self) -> None:
        if self.shown:
            ask_for_name(self.document, self.dialogs, self._key)

    def _grow_again(self) -> None:
        if (table := self.document.work.test_table) is not None:
            self.document.do(Change.NEW_DATA, partial(grow_on, table=table))

    def _copy(self) -> None:
        from engine.export.segment_table import segments_as_text

        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self.document.told.emit("Copied the table of segments.")

        if self.shown:
            self.document.run(Purpose.ANSWER, "Copy", partial(segments_as_text, self.shown.segments), copy)

    def _export(self) -> None:
        from engine.export.tables import export_segments

        document, order = self.document, self._order
        if path := self.dialogs.file_to_save("Export the segments", "segments.xlsx", [".csv"]):
            document.run(
                Purpose.WRITE,
                "Export",
                lambda: export_segments(path, document.history, order),
                lambda _: document.told.emit(f"Exported {path.name}."),
            )

    def _export_rows(self) -> None:
        from engine.export.tables import export_rows

        document, history = self.document, self.document.history
        if not self.shown or self.shown.segments.tree is not document.tree:
            return
        node, work, name = self._node, history.now, history.now.table.name
        if work.test_table is not None:
            files = [f"Those of {shortened(table.name, 40)}" for table in (work.test_table, work.table)]
            if (answer := self.dialogs.ask("Export which file's rows?", files)) is None:
                return
            name = work.test_table.name if answer == files[0] else name
        of_test_file = work.test_table is not None and name == work.test_table.name
        held = " Held-out rows are among them." if work.schema.parts.holds_out and not of_test_file else ""
        if path := self.dialogs.file_to_save("Export the segment's rows", f"segment {node}.xlsx", [".csv"]):
            document.run(
                Purpose.WRITE,
                "Export",
                lambda: export_rows(path, history, node, of_test_file=of_test_file),
                lambda count: document.told.emit(f"Exported {counted(count, 'row')} of {name} to {path.name}.{held}"),
            )


def _worked_out(work: Work, order: Order) -> _Shown:
    from engine.judge.segments import segments_of

    segments = segments_of(work.grown, work.trial, work.node_names).sorted_by(order)
    tree, top = segments.tree, segments.frame.head(_MOST_SHOWN)
    rules = [*map(Paths(tree).rule, top.index.tolist())]
    named = zip(top["name"].fillna("").tolist(), rules, strict=True)
    columns = [("node", "Segment", [f"{name}: {rule}" if name else rule for name, rule in named])]
    by_figure = {heading.figure: heading for heading in headings(segments)}

    def texts(figure: str) -> list[str]:
        return [figure_text(tree, by_figure[figure], value) or "–" for value in top[figure].tolist()]

    for prefix in segments.prefixes:
        values = texts(f"{prefix}value")
        if not prefix:
            highest = abs(top["value"]).max() or 1
            values = [Bar(text, value / highest, strong=True) for text, value in zip(values, top["value"], strict=True)]
        ends = zip(texts(f"{prefix}low"), texts(f"{prefix}high"), strict=True)
        intervals = ["–" if low == "–" else f"{low.removesuffix('%')} to {high}" for low, high in ends]
        columns += [
            (f"{prefix}rows", f"{prefix}rows", texts(f"{prefix}rows")),
            *([] if prefix else [("share", "of all", texts("share"))]),
            (f"{prefix}value", prefix + segments.value_name, values),
            (f"{prefix}low", "95% interval", intervals),
            (f"{prefix}lift", "lift", texts(f"{prefix}lift")),
        ]
        if f"{prefix}part" in top:
            columns.append((f"{prefix}part", "running", texts(f"{prefix}running part")))
    if segments.trial:
        columns.append(("change", "change", [_change(tree, row) for _, row in top.iterrows()]))
    if tree.dataset.classes:
        columns.append(("prediction", "predicts", [shortened(prediction_text(tree, node), 20) for node in top.index]))
    figures, titles, cells = zip(*columns, strict=True)
    return _Shown(segments, list(figures), list(titles), [list(line) for line in zip(*cells, strict=True)], rules)


def _change(tree: Tree, figures: Mapping[str, float]) -> str:
    """It is starred where the two intervals do not meet."""
    change = figures["change"]
    if math.isnan(change):
        return "–"
    size = f"{100 * abs(change):.1f}" if tree.dataset.classes else tree.target.show(abs(change))
    is_clear = figures["test low"] > figures["high"] or figures["test high"] < figures["low"]
    return f"{'★ ' if is_clear else ''}{'−' if change < 0 else '+'}{size}"


def _about(segments: "Segments") -> str:
    tree, sentences = segments.tree, []
    if len(tree) == 1:
        sentences.append("The tree has no splits yet, so all the rows are one segment.")
    if target := with_interest(tree.target):
        average = percent(float(target.rate(tree.statistics[0])))
        sentences.append(
            f"Lift is the rate of {shortened(target.positive_name)} over its average of {average}, "
            "and running is the share of all such rows down to that line."
        )
    elif tree.dataset.classes:
        sentences.append("Each rate is that of the leaf's own class. Choose a class of interest to rank them by one.")
    else:
        running = ", and running is the share of the total down to that line" if "part" in segments.frame else ""
        sentences.append(f"Lift is the mean over the average of {prediction_text(tree, 0)}{running}.")
    if tree.target.weights:
        sentences.append("All but the rows are weighted.")
    if segments.trial:
        sentences.append(f"The test rows are from {segments.trial.examples.table.name}.")
        sentences.append("★ marks a change so large that the two intervals do not meet.")
    elif len(tree) > 1:
        sentences.append("The tree chose these segments on these rows, which flatters them: check them under Test.")
    if lost := segments.test_rows_without_a_leaf:
        sentences.append(f"{counted(lost, 'test row finds', 'test rows find')} no branch, and so no segment.")
    if len(segments.frame) > _MOST_SHOWN:
        sentences.append(
            f"The first {_MOST_SHOWN} of {len(segments.frame):,} are shown; Copy and Export give them all."
        )
    return " ".join(sentences)
