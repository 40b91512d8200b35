"""The Columns view: explore a table before growing anything."""

import math
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter

from engine.data.bins import MAX_BINS, Binning
from engine.explain.columns import DEFAULT_BINNING, Overview, contingency, overview, pair_working
from engine.export.as_csv import overview_as_csv
from engine.storage.writing import write_file
from engine.wording import figure, percent, shortened, weight_text
from gui.picture.files import png_bytes
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.state.view import View
from gui.widgets.basics import Choice, Count, button, column, holding, label, row, scrolling
from gui.widgets.dialogs import Dialogs
from gui.widgets.formulas import Formulas
from gui.widgets.grid import Bar, Grid
from gui.widgets.heat_map import HeatMap, heat_map_image

_MOST_VALUES = 200


class ColumnsPage(View):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(document, document.changed)
        self.dialogs = dialogs
        self.overview: Overview | None = None
        self._made_from: object = None
        self.unit = Choice("Unit", lambda _: self._show(self.overview), [("bits", 1.0), ("nats", math.log(2))])
        self.bins = Count("Number of bins", 2, MAX_BINS, lambda _: self.refresh())
        self.bins.show_value(DEFAULT_BINNING.count)
        self.bin_kind = Choice(
            "Kind of bins", lambda _: self.refresh(), [("equal count", True), ("equal width", False)]
        )
        self.exports = [button(f"Export {kind.upper()}…", partial(self._export, kind)) for kind in ("png", "csv")]
        self.method = label(role="muted")
        self.ranking, self.values = Grid("Columns by gain about the target"), Grid("Values of the selected column", 8)
        self.ranking.picked.connect(lambda place, _: self._show_pair(place, 0))
        self.map = HeatMap()
        self.map.picked.connect(self._show_pair)
        self.names, self.table, self.formulas = label(), Grid("Contingency table", most_rows=9), Formulas()

        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(
            holding(column(label("What tells most about the target", "heading"), self.ranking, self.values, margin=10))
        )
        splitter.addWidget(
            holding(column(label("What each pair shares: click a cell", "heading"), self.map, margin=10))
        )
        splitter.addWidget(scrolling(self.names, self.table, self.formulas, margin=10))
        splitter.setSizes([380, 590, 390])
        tools = row(
            self.method,
            label("Bins", "muted", wrap=False),
            self.bins,
            self.bin_kind,
            self.unit,
            *self.exports,
            margin=8,
        )
        tools.setStretch(0, 1)
        layout = column(tools, splitter, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        tree, binning = self.document.tree, Binning(self.bins.value(), self.bin_kind.value)
        wanted = tree and tree.dataset, binning
        if wanted == self._made_from:
            return
        self._made_from = None
        self._show(None)

        def show(made: Overview) -> None:
            self._made_from = wanted
            self.map.pair = min(1, len(made.profiles) - 1), 0
            self._show(made)

        if tree:
            self.document.look_up("overview", lambda: overview(tree.dataset, binning), show)

    @property
    def _decimals(self) -> int:
        return self.document.work.settings.decimals

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self.document.drop("overview")

    def _show(self, made: Overview | None) -> None:
        self.overview, unit = made, self.unit.value
        self.method.setText(made.method if made else str(self.document.work.problem or "Working it out…"))
        self.map.show_overview((made, unit, self.unit.currentText()) if made else None)
        for part in (*self.exports, self.values, self.names, self.table, self.formulas):
            part.setVisible(made is not None)
        most = max([*made.gains[1:], 1e-9]) if made else 1
        rows = [
            [
                profile.name,
                figure(profile.entropy * unit, self._decimals),
                Bar(figure(gain * unit, self._decimals), gain / most, strong=True) if place else "target",
            ]
            for place, (profile, gain) in enumerate(zip(made.profiles, made.gains, strict=True) if made else ())
        ]
        self.ranking.show_rows(["Column", "entropy", "gain"], rows)
        if made:
            pair = self.map.pair
            self.ranking.selectRow(pair[0])
            self._show_pair(*pair)

    def _show_pair(self, first: int, second: int) -> None:
        if (made := self.overview) is None:
            return
        self.map.pair = first, second
        self.map.update()
        x, y = made.profiles[first], made.profiles[second]
        counts, total, most = x.counts[:_MOST_VALUES].tolist(), x.counts.sum(), x.counts.max()
        shares = [
            [name, weight_text(n), Bar(percent(n / total), n / most)] for name, n in zip(x.labels, counts, strict=False)
        ]
        heading = [x.name, "rows", "share"]
        if x.weights is not None:
            heading = [x.name, "weight", "share", "rows"]
            shares = [[*line, f"{count:,}"] for line, count in zip(shares, np.bincount(x.codes).tolist(), strict=False)]
        self.values.show_rows(heading, shares)
        in_common = figure(made.shared_between(first, second) * self.unit.value, self._decimals)
        shared = f"They share {in_common} {self.unit.currentText()}."
        self.names.setText(f"X, down: {shortened(x.name, 200)}\nY, across: {shortened(y.name, 200)}\n{shared}")
        heading, *rows = contingency(x, y)
        self.table.show_rows(heading, rows)
        self.formulas.show_lines(pair_working(x, y, self._decimals, nats=self.unit.value != 1))

    def _export(self, kind: str) -> None:
        sources, made, unit = self.document.history.sources, self.overview, (self.unit.value, self.unit.currentText())
        if made and (path := self.dialogs.file_to_save("Export the columns", f"columns.{kind}")):

            def write() -> None:
                data = overview_as_csv(made, *unit) if kind == "csv" else png_bytes(heat_map_image(made, *unit))
                write_file(path, data, sources)

            self.document.run(
                Purpose.WRITE, "Export", write, lambda _: self.document.told.emit(f"Exported {path.name}.")
            )
