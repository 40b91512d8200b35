"""Each column's kind and role, with the reason for any that is set aside."""

from enum import StrEnum
from functools import partial

from PySide6.QtWidgets import QTableView

from engine.data.attribute import Kind
from engine.data.schema import Schema
from engine.errors import InputError
from engine.project.changes import Change
from engine.project.roles import set_kind, set_order, set_targets, set_used, set_weight
from engine.project.work import Work
from engine.wording import shortened
from gui.pages.data_preparing import Preparing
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
        self.dialogs, self._places = dialogs, [0]
        self.order = button("Order…", self._set_order)
        self.list = Grid("Columns")
        self.list.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.list.picked.connect(lambda *_: self._show_selection())
        self.preparing = Preparing(document, dialogs)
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
        self.setLayout(column(self.list, self.name, controls, row(self.preparing, None), self.reason, margin=8))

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
            places = [place for place in self._places if place < len(rows)] or [len(rows) - 1]
            self.list.show_rows(["Column", "kind", "distinct", "missing", "role", "why"], rows)
            self.list.select_rows(places)

        self.document.look_up("fields", rows, show)

    @property
    def _names(self) -> list[str]:
        return [self._schema.table.columns[place].name for place in self._places]

    def _show_selection(self) -> None:
        self._places = self.list.selected_rows or self._places
        self._show_field(self._places[0])
        self.preparing.show_column(self._names[0])
        self.preparing.setVisible(len(self._places) == 1)
        if len(self._places) > 1:
            self.name.setText(f"{len(self._places):,} columns")
            self.order.hide()
            self.role.setEnabled(True)
            self.kind.setEnabled(True)
            say(self.reason, "A kind or a role that you choose goes to them all.")

    def _show_field(self, place: int) -> None:
        schema = self._schema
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
        about = " ".join(filter(None, (why, field.note, shortened(order, 300))))
        say(self.reason, about or "Select several columns, with Ctrl or Shift, to change them at once.")

    def _set_kind(self, kind: Kind) -> None:
        self.document.do(Change.KIND, partial(set_kind, names=self._names, kind=kind))

    def _set_order(self) -> None:
        column = self._schema.fields[self._places[0]].attribute
        if (order := self.dialogs.put_in_order(f"The order of {shortened(column.name)}", column.labels)) is not None:
            self.document.do(Change.ORDER, partial(set_order, name=column.name, order=order))

    def _set_role(self, role: Role) -> None:
        names = self._names

        def change(work: Work) -> Work:
            match role:
                case Role.TARGET:
                    return set_targets(work, names)
                case Role.ANOTHER_TARGET:
                    wanted = {*names, *work.schema.target_names}
                    return set_targets(work, [each for each in work.table.names if each in wanted])
                case Role.WEIGHT if len(names) > 1:
                    raise InputError("Only one column can be the weight.")
                case Role.WEIGHT:
                    return set_weight(work, names[0])
            return set_used(work, names, used=role == Role.USED)

        self.document.do(Change.ROLE, change)
