"""Each column's kind and role, with the reason for any that is set aside."""

from dataclasses import replace

from engine.data.attribute import Kind
from engine.data.bins import MAX_BINS, Binning
from engine.data.schema import Schema
from engine.project import commands
from engine.project.changes import Change
from engine.project.work import Work, revise
from engine.wording import quoted, shortened
from gui.state.document import Document
from gui.state.view import View
from gui.widgets.basics import Choice, Count, column, holding, label, row, say
from gui.widgets.grid import Grid

TARGET, USED, ASIDE = "target", "used", "set aside"


def _role(schema: Schema, index: int) -> str:
    return TARGET if index == schema.target else ASIDE if schema.fields[index].aside else USED


class FieldsTab(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.changed, document.reverted)
        self._schema: Schema = document.work.schema
        self._place = 0
        self.list = Grid("Columns")
        self.list.picked.connect(lambda place, _: self._show_field(place))
        self.name, self.reason = label(role="heading"), label()
        self.kind = Choice("Kind", self._set_kind, [(str(kind), kind) for kind in Kind])
        self.role = Choice("Role", self._set_role, [(role, role) for role in (USED, ASIDE, TARGET)])
        self.bins = Count("Bins of the target", 1, MAX_BINS, lambda _: self._set_bins(), "no bins")
        self.bin_kind = Choice(
            "Kind of bins", lambda _: self._set_bins(), [("equal width", False), ("equal count", True)]
        )
        self.binning = holding(row(label("Cut into", "muted", wrap=False), self.bins, self.bin_kind))
        controls = row(
            label("Kind", "muted", wrap=False),
            self.kind,
            label("Role", "muted", wrap=False),
            self.role,
            self.binning,
            None,
        )
        self.setLayout(column(self.list, self.name, controls, self.reason, margin=8))

    def refresh(self) -> None:
        schema = self.document.work.schema

        def rows() -> list[list[str]]:
            return [
                [
                    a.name,
                    a.kind,
                    f"{a.distinct_count:,}",
                    f"{a.missing_count:,}",
                    _role(schema, index),
                    shortened(why, 46),
                ]
                for index, (a, why) in enumerate(
                    (f.attribute, f.aside.sentence if f.aside else f.note) for f in schema.fields
                )
            ]

        def show(rows: list[list[str]]) -> None:
            self._schema = schema
            self.list.show_rows(["Column", "kind", "distinct", "missing", "role", "why"], rows)
            self.list.selectRow(min(self._place, len(rows) - 1))

        self.document.look_up("fields", rows, show)

    def _show_field(self, place: int) -> None:
        self._place, schema = place, self._schema
        field, binning = schema.fields[place], schema.settings.target_binning
        self.name.setText(shortened(field.attribute.name, 240))
        self.kind.show_value(field.attribute.kind)
        self.role.show_value(_role(schema, place))
        self.role.setEnabled(place != schema.target)
        self.binning.setVisible(place == schema.target and field.attribute.numeric)
        self.bins.show_value(binning.count if binning else 1)
        self.bin_kind.show_value(bool(binning and binning.equal_count))
        why = field.aside.sentence if field.aside and place != schema.target else ""
        if field.doubt:
            why = f"{field.doubt} Say which under “How it was read”."
        say(self.reason, f"{why} {field.note}".strip())

    def _set_kind(self, kind: Kind) -> None:
        name = self._schema.table.names[self._place]

        def change(work: Work) -> Work:
            settings = replace(work.settings, kinds={**work.settings.kinds, name: kind})
            return revise(work, f"{quoted(name)} is now {kind}.", settings=settings)

        self.document.do(Change.KIND, change)

    def _set_role(self, role: str) -> None:
        name = self._schema.table.names[self._place]

        def change(work: Work) -> Work:
            settings = replace(work.settings, used={**work.settings.used, name: role == USED})
            return revise(work, f"{quoted(name)} is now {role}.", settings=settings)

        self.document.do(Change.ROLE, (lambda work: commands.set_target(work, name)) if role == TARGET else change)

    def _set_bins(self) -> None:
        binning = Binning(self.bins.value(), self.bin_kind.value) if self.bins.value() > 1 else None
        self.document.set(f"The target is now in {binning or 'no bins'}.", target_binning=binning)
