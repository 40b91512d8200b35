"""Each column's kind and role, with the reason for any that is set aside."""

from dataclasses import replace
from enum import StrEnum
from functools import partial

from engine.data.attribute import Kind
from engine.data.schema import Schema
from engine.project.changes import Change
from engine.project.roles import set_order, set_target, set_targets, set_used, set_weight
from engine.project.work import Work, revise
from engine.wording import quoted, shortened
from gui.state.document import Document
from gui.state.view import View
from gui.widgets.basics import Choice, button, column, label, row, say
from gui.widgets.dialogs import Dialogs
from gui.widgets.grid import Grid

_MOST_TO_ORDER = 500


class Role(StrEnum):
    USED = "used"
    ASIDE = "set aside"
    TARGET = "target"
    ANOTHER_TARGET = "one of several targets"
    WEIGHT = "weight"


def _role(schema: Schema, index: int) -> Role:
    if index in schema.targets:
        return Role.ANOTHER_TARGET if len(schema.targets) > 1 else Role.TARGET
    if index == schema.weight:
        return Role.WEIGHT
    return Role.ASIDE if schema.fields[index].aside else Role.USED


class FieldsTab(View):
    def __init__(self, document: Document, dialogs: Dialogs) -> None:
        super().__init__(document, document.changed, document.reverted)
        self._schema: Schema = document.work.schema
        self.dialogs, self._place = dialogs, 0
        self.order = button("Order…", self._set_order)
        self.list = Grid("Columns")
        self.list.picked.connect(lambda place, _: self._show_field(place))
        self.name, self.reason = label(role="heading"), label()
        self.kind = Choice("Kind", self._set_kind, [(str(kind), kind) for kind in Kind])
        self.role = Choice("Role", self._set_role, [(str(role), role) for role in Role])
        self.role.setMinimumContentsLength(16)
        controls = row(
            label("Kind", "muted", wrap=False),
            self.kind,
            label("Role", "muted", wrap=False),
            self.role,
            self.order,
            None,
        )
        self.setLayout(column(self.list, self.name, controls, self.reason, margin=8))

    def refresh(self) -> None:
        schema = self.document.work.schema

        def rows() -> list[list[str]]:
            return [
                [
                    a.name,
                    "ordered" if a.ranked else a.kind,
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
        field = schema.fields[place]
        self.name.setText(shortened(field.attribute.name, 240))
        self.kind.show_value(field.attribute.kind)
        self.role.show_value(_role(schema, place))
        labels, ranked = field.attribute.labels, field.attribute.ranked
        self.order.setVisible(2 <= len(labels) <= _MOST_TO_ORDER)
        order = f"In order: {', '.join(labels[:ranked])}." if ranked else ""
        self.role.setEnabled(schema.targets != (place,))
        self.kind.setEnabled(place != schema.weight)
        why = field.aside.sentence if field.aside and schema.may_be_asked(place) else ""
        if field.doubt:
            why = f"{field.doubt} Say which under “How it was read”."
        say(self.reason, " ".join(filter(None, (why, field.note, shortened(order, 300)))))

    def _set_kind(self, kind: Kind) -> None:
        name = self._schema.table.names[self._place]

        def change(work: Work) -> Work:
            settings = replace(work.settings, kinds={**work.settings.kinds, name: kind})
            return revise(work, f"{quoted(name)} is now {kind}.", settings=settings)

        self.document.do(Change.KIND, change)

    def _set_order(self) -> None:
        column = self._schema.fields[self._place].attribute
        if (order := self.dialogs.put_in_order(f"The order of {shortened(column.name)}", column.labels)) is not None:
            self.document.do(Change.ORDER, partial(set_order, name=column.name, order=order))

    def _set_role(self, role: Role) -> None:
        name = self._schema.table.names[self._place]

        def change(work: Work) -> Work:
            match role:
                case Role.TARGET:
                    return set_target(work, name)
                case Role.ANOTHER_TARGET:
                    wanted = {name, *work.schema.target_names}
                    return set_targets(work, [each for each in work.table.names if each in wanted])
                case Role.WEIGHT:
                    return set_weight(work, name)
            return set_used(work, name, used=role == Role.USED)

        self.document.do(Change.ROLE, change)
