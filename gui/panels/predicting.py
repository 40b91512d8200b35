"""Predict one row, from the table or from a form, or a whole file."""

import numpy as np
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit

from engine.data.target import Quantity
from engine.errors import InputError
from engine.id3.describing import prediction_text
from engine.id3.naming import rule
from engine.id3.scores import deviation, shares
from engine.id3.tree import Tree
from engine.judge.predict import asked_attributes, predict_form
from engine.project.work import Work
from engine.wording import counted, percent, shortened
from gui.filing.other_files import predict_file
from gui.state.document import Document, RowSet
from gui.state.view import View
from gui.widgets.basics import Count, button, column, configured, form, label, line_edit, row, say, scrolling
from gui.widgets.dialogs import Dialogs
from gui.widgets.grid import Bar, Grid

_MOST_FIELDS = 8


class PredictingPanel(View):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(document, document.changed)
        self.fields: dict[str, QLineEdit] = {}
        self._built_for: object = None
        self.row = Count("Row to copy into the form", 1, 1, lambda number: self.fill_from(number - 1))
        self.form = form()
        self.answer, self.rule, self.flags = label(role="heading"), label(), label(role="wrong")
        self.shares, self.answers = Grid("The rows at the leaf", most_rows=6), Grid("Every target", most_rows=6)
        self.file_button = button("Predict a whole file…", lambda: predict_file(document, dialogs))
        source = row(label("Fill in from row", "muted", wrap=False), self.row, None)
        entry = scrolling(source, self.form, label("Or type any values. Leave one empty for missing.", "muted"))
        result = column(
            self.answer, self.rule, self.flags, self.shares, self.answers, row(self.file_button, None), margin=12
        )
        layout = column(entry, result, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        document.replaced.connect(lambda: self.fields.clear())

    def refresh(self) -> None:
        work, tree = self.document.work, self.document.tree
        self.setEnabled(tree is not None)
        if tree is None:
            return
        # Where the form would have to be scrolled, only the columns that are asked are offered.
        trees, count = [each.tree for each in (work, *work.others) if each.tree], len(tree.dataset.attributes)
        asked = [index for each in trees for index in asked_attributes(each)]
        shown = list(dict.fromkeys(asked)) if count > _MOST_FIELDS else list(range(count))
        if self._built_for != (wanted := (tree.dataset, shown)):
            self._built_for, typed = wanted, {name: field.text() for name, field in self.fields.items()}
            self._build(tree, shown)
            self.row.blockSignals(True)
            self.row.setMaximum(len(work.table))
            self.row.blockSignals(False)
            self.fill_from(self.row.value() - 1, typed)
        else:
            self._predict()

    def fill_from(self, row: int, typed: dict[str, str] | None = None) -> None:
        """Copy a row of the table into the form, but for what the user has `typed`."""
        self.row.show_value(row + 1)
        for source in self.document.work.table.columns:
            if source.name in self.fields:
                self.fields[source.name].setText((typed or {}).get(source.name, source.text(row)))
        self._predict()

    def showEvent(self, event: QShowEvent) -> None:
        self.document.show_rows(None)
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self.document.drop("prediction")
        self.document.light(())
        self.document.show_rows(None)

    def _build(self, tree: Tree, shown: list[int]) -> None:
        while self.form.rowCount():
            self.form.removeRow(0)
        self.fields = {}
        for attribute in (tree.dataset.attributes[index] for index in shown):
            field = line_edit(attribute.name, "missing")
            widget: QComboBox | QLineEdit = field
            if not attribute.numeric and attribute.source is None:
                widget = configured(
                    QComboBox(insertPolicy=QComboBox.InsertPolicy.NoInsert), accessibleName=attribute.name
                )
                widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
                widget.setLineEdit(field)
                widget.setCompleter(None)  # type: ignore[arg-type]
                widget.addItems(attribute.labels[:300])
                widget.activated.connect(lambda _: self._predict())
            field.textEdited.connect(lambda _: self._predict())
            self.fields[attribute.name] = field
            self.form.addRow(label(shortened(attribute.name, 26), wrap=False), widget)

    def _predict(self) -> None:
        work, cells = self.document.work, {name: field.text() for name, field in self.fields.items()}

        def predict() -> tuple[int | None, str, list[list[str]]]:
            try:
                return *predict_form(work.grown, work.schema, cells), _every_answer(work, cells)
            except InputError as error:
                return None, str(error), []

        self.document.look_up("prediction", predict, lambda found: self._show(work.tree, *found))

    def _show(self, tree: Tree | None, node: int | None, flags: str, answers: list[list[str]]) -> None:
        self.answers.show_rows(["Target", "predicted"], answers)
        self.answers.setVisible(bool(answers))
        say(self.flags, flags if node is None or not flags else f"Note: {flags}.")
        for part in (self.answer, self.rule, self.shares):
            part.setVisible(node is not None)
        if tree is None or node is None:
            self.document.light(())
            return
        self.answer.setText(f"{shortened(tree.dataset.target.name, 40)}: {prediction_text(tree, node)}")
        self.rule.setText(
            shortened(f"Because {rule(tree, node, 40)}." if node else "The tree asks nothing on the way.", 300)
        )
        self.shares.show_rows(*_evidence(tree, node))
        if self.document.row_set is None:
            table = self.document.work.table
            self.document.show_rows(RowSet("Click a row to predict it", table, np.arange(len(table))))
        self.document.select(tree.key(node))
        self.document.light(tree.key(step) for step in tree.path(node))


def _evidence(tree: Tree, node: int) -> tuple[list[str], list[list[str]]]:
    rows, statistics = counted(int(tree.sizes[node]), "training row"), tree.statistics[node]
    if isinstance(tree.target, Quantity):
        spread = tree.target.show(deviation(statistics))
        return [rows, ""], [["mean", prediction_text(tree, node)], ["standard deviation", spread]]
    present = sorted((pair for pair in enumerate(shares(statistics).tolist()) if pair[1]), key=lambda pair: -pair[1])
    bars = [
        [tree.target.show(index), Bar(percent(share), share, strong=index == tree.prediction[node])]
        for index, share in present
    ]
    return [rows, "share"], bars


def _every_answer(work: Work, cells: dict[str, str]) -> list[list[str]]:
    """Where there are several targets."""
    works = [each for each in work.each_target if each.tree] if work.others else []
    return [
        [each.schema.target_name, prediction_text(each.grown, predict_form(each.grown, each.schema, cells)[0])]
        for each in works
    ]
