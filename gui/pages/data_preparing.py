"""The buttons that prepare one column: keep some of its rows, merge its values, or split its ticks."""

from functools import partial

import numpy as np

from engine.data.attribute import Attribute, Kind
from engine.data.schema import Schema
from engine.data.subgroup import Filter, KeptRange, KeptValues
from engine.data.ticks import tick_separator
from engine.data.typed import as_typed
from engine.project.changes import Change
from engine.project.preparing import (
    keeping_range,
    keeping_values,
    merge_values,
    remove_filters,
    set_filter,
    split_ticks,
    values_of,
)
from engine.wording import MISSING, quoted, shortened
from gui.state.document import Document
from gui.state.jobs import Purpose
from gui.state.view import View
from gui.widgets.basics import button, row
from gui.widgets.dialogs import Dialogs

# A column of numbers with more values than this is filtered by a range.
_MOST_LISTED_NUMBERS = 25
_AS_PREDICTORS, _AS_TARGETS = "Use them to predict", "Predict them"


class Preparing(View):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(document, document.changed)
        self.dialogs, self._name = dialogs, ""
        self.keep = button("Keep only…", lambda: self._keep(document.work.schema, self._name))
        self.keep.setToolTip("Grow the tree on a subgroup of the rows")
        self.merge = button("Merge values…", lambda: self._merge(document.work.schema, self._name))
        self.merge.setToolTip("Merge or rename the column's values")
        self.split = button("Split ticks…", self._split)
        self.split.setToolTip("A yes/no column for each option")
        self.keep_all = button("Keep all rows", lambda: document.do(Change.FILTER, remove_filters), flat=True)
        self.setLayout(row(self.keep, self.merge, self.split, self.keep_all))

    def show_column(self, name: str) -> None:
        if name != self._name:
            self._name = name
            self.invalidate()

    def refresh(self) -> None:
        schema = self.document.work.schema
        attribute = schema.attribute(self._name) if self._name in schema.table.names else None
        self.keep.setEnabled(attribute is not None and not attribute.missing.all())
        self.merge.setEnabled(attribute is not None and self.keep.isEnabled() and attribute.kind != Kind.DATE)
        self.split.setVisible(attribute is not None and tick_separator(attribute) is not None)
        self.keep_all.setVisible(bool(schema.filters))

    def _keep(self, schema: Schema, name: str) -> None:
        attribute = schema.attribute(name)
        present = next((each for each in schema.filters if each.column == name), None)

        def find() -> dict[str, int] | None:
            is_listed = attribute.kind != Kind.DATE and attribute.distinct_count <= _MOST_LISTED_NUMBERS
            return values_of(schema, name) if is_listed or not attribute.numeric else None

        def ask(counts: dict[str, int] | None) -> None:
            if counts is None:
                self._keep_range(schema, attribute, present)
            else:
                self._keep_values(attribute, list(counts), present)

        self.document.run(Purpose.ANSWER, "List the values", find, ask)

    def _keep_values(self, attribute: Attribute, values: list[str], present: Filter | None) -> None:
        name, options = attribute.name, [*values, MISSING] if attribute.missing_count else values
        chosen = (
            [*present.kept, *([MISSING] if present.keeps_missing else [])] if isinstance(present, KeptValues) else []
        )
        text = f"Keep only the rows where {quoted(name)} is:"
        if kept := self.dialogs.choose_several(
            "Keep only", text, options, [each for each in chosen if each in options]
        ):
            is_all = len(kept) == len(options)
            self.document.do(
                Change.FILTER,
                lambda work: set_filter(work, name, None if is_all else keeping_values(work.schema, name, kept)),
            )

    def _keep_range(self, schema: Schema, attribute: Attribute, present: Filter | None) -> None:
        name, ends = attribute.name, [np.nanmin(attribute.values), np.nanmax(attribute.values)]
        if isinstance(present, KeptRange):
            ends = [present.low, present.high]
        text = f"Keep only the rows where {quoted(name)} is in this range, with both ends:"
        if typed := self.dialogs.ask_range("Keep only", text, *(as_typed(end, attribute, schema) for end in ends)):
            self.document.do(
                Change.FILTER, lambda work: set_filter(work, name, keeping_range(work.schema, name, *typed))
            )

    def _merge(self, schema: Schema, name: str) -> None:
        def ask(counts: dict[str, int]) -> None:
            if new_names := self.dialogs.rename_values(f"The values of {shortened(name)}", counts):
                self.document.do(Change.MERGE, partial(merge_values, name=name, new_names=new_names))

        self.document.run(Purpose.ANSWER, "List the values", partial(values_of, schema, name), ask)

    def _split(self) -> None:
        name = self._name
        text = f"Each option of {quoted(name)} becomes a column of yes and no."
        if answer := self.dialogs.ask(text, [_AS_PREDICTORS, _AS_TARGETS]):
            self.document.do(Change.SPLIT_TICKS, partial(split_ticks, name=name, as_targets=answer == _AS_TARGETS))
