"""What TreeStep decided about a table by itself. Saved work is held to it, whatever a later release would guess."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.data.attribute import Kind
from engine.data.forms import Predicted
from engine.data.schema import Schema, describe


@dataclass(frozen=True)
class Outcome:
    target: str
    kinds: Mapping[str, Kind]
    used: tuple[str, ...]
    is_quantity: bool

    def renaming(self, old: str, new: str) -> "Outcome":
        def named(name: str) -> str:
            return new if name == old else name

        kinds = {named(name): kind for name, kind in self.kinds.items()}
        return Outcome(named(self.target), kinds, tuple(map(named, self.used)), self.is_quantity)


def outcome_of(schema: Schema) -> Outcome:
    kinds = {field.attribute.name: field.attribute.kind for field in schema.fields}
    used = tuple(field.attribute.name for field in schema.used)
    return Outcome(schema.target_name, kinds, used, schema.form == Predicted.AS_QUANTITY)


def held_to(schema: Schema, wanted: Outcome) -> Schema:
    """The schema, with settings that overrule each guess that differs. One guess depends on the one before."""
    if outcome_of(schema).target != wanted.target:
        schema = describe(schema.table, replace(schema.settings, target=wanted.target), schema)
    found = outcome_of(schema).kinds
    if kinds := {name: kind for name, kind in wanted.kinds.items() if kind != found[name]}:
        schema = describe(schema.table, replace(schema.settings, kinds={**schema.settings.kinds, **kinds}), schema)
    if outcome_of(schema).is_quantity != wanted.is_quantity:
        form = Predicted.AS_QUANTITY if wanted.is_quantity else Predicted.AS_CLASSES
        forms = {**schema.settings.forms, wanted.target: form}
        schema = describe(schema.table, replace(schema.settings, forms=forms), schema)
    differing = set(outcome_of(schema).used) ^ set(wanted.used)
    if used := {name: name in wanted.used for name in sorted(differing)}:
        schema = describe(schema.table, replace(schema.settings, used={**schema.settings.used, **used}), schema)
    return schema
