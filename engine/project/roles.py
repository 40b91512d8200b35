"""Commands that choose what is predicted, and what part each column plays."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.data.attribute import Kind
from engine.data.bins import Binning
from engine.data.forms import Form, Predicted
from engine.data.schema import Schema
from engine.data.typed import read_typed_list
from engine.errors import InputError
from engine.judge.procedure import Procedure
from engine.judge.sizing import plain_rules
from engine.project.work import Work, revise
from engine.wording import listed, quoted, shortened


def set_target(work: Work, name: str) -> Work:
    """Predict this column alone."""
    if work.schema.target_names == [name]:
        return work
    if name in work.schema.target_names:
        return set_targets(work, [name])
    weight = None if work.settings.weight == name else work.settings.weight
    settings = replace(work.settings, target=name, targets=(), weight=weight)
    return revise(
        work, f"Predicting {quoted(name)}.", settings=settings, rules=plain_rules(work.rules), procedure=Procedure()
    )


def set_targets(work: Work, names: Sequence[str]) -> Work:
    """A tree for each. Those that were targets already keep their steps."""
    if list(names) == work.schema.target_names:
        return work
    if len(names) == 1 and names[0] not in work.schema.target_names:
        return set_target(work, names[0])
    shown = work.schema.target_name if work.schema.target_name in names else names[0]
    weight = None if work.settings.weight in names else work.settings.weight
    settings = replace(work.settings, target=shown, targets=tuple(names), weight=weight)
    how = ", with a tree for each. The Target box switches between them" if len(names) > 1 else ""
    return revise(work, f"Predicting {listed([*map(quoted, names)])}{how}.", settings=settings)


def set_form(work: Work, form: Form) -> Work:
    """Predict a target of numbers as a quantity, as classes or in bands."""
    if form == work.schema.form:
        return work
    name = work.schema.target_name
    if isinstance(form, Binning):
        how = f"in {form}"
    elif form == Predicted.AS_QUANTITY:
        how = "as a quantity"
    else:
        how = "as classes"
    settings = replace(work.settings, forms={**work.settings.forms, name: form})
    return revise(work, f"Predicting {quoted(name)} {how}.", settings=settings)


def set_band_edges(work: Work, text: str) -> Work:
    return set_form(work, bands_at(text, work.schema))


def bands_at(text: str, schema: Schema) -> Binning:
    """The target, cut where the user has typed."""
    column = schema.fields[schema.target].attribute
    if not column.numeric or column.missing.all():
        raise InputError(f"{quoted(column.name)} holds no numbers or dates to cut into bands.")
    edges, low, high = read_typed_list(text, column, schema), np.nanmin(column.values), np.nanmax(column.values)
    if outside := [edge for edge in edges if not low <= edge < high]:
        span = f"{quoted(column.name)} runs from {column.show(low)} to {column.show(high)}"
        raise InputError(f"An edge at {column.show(outside[0])} would leave a band empty: {span}.")
    return Binning.at(edges)


def set_weight(work: Work, name: str | None) -> Work:
    """Refused, with the reason, if the column cannot be the weight."""
    if name == work.settings.weight:
        return work
    if name in work.schema.target_names:
        raise InputError(f"{quoted(name or '')} is a column to predict, so it cannot be the weight.")
    said = f"Each row counts as much as its {quoted(name)}." if name else "Every row counts the same."
    weighted = revise(work, said, settings=replace(work.settings, target=work.schema.target_name, weight=name))
    if name and weighted.problem and not work.problem:
        raise weighted.problem
    return weighted


def set_used(work: Work, names: Sequence[str], *, used: bool) -> Work:
    """Let the trees ask about some columns, or set them aside; whatever their roles were."""
    settings = replace(work.settings, used={**work.settings.used, **dict.fromkeys(names, used)})
    if settings.weight in names:
        settings = replace(settings, weight=None)
    targets = tuple(name for name in work.schema.target_names if name not in names)
    if targets and list(targets) != work.schema.target_names:
        shown = work.schema.target_name if work.schema.target_name in targets else targets[0]
        settings = replace(settings, target=shown, targets=targets)
    return revise(work, _are_now(names, "used" if used else "set aside"), settings=settings)


def set_kind(work: Work, names: Sequence[str], kind: Kind) -> Work:
    settings = replace(work.settings, kinds={**work.settings.kinds, **dict.fromkeys(names, kind)})
    return revise(work, _are_now(names, kind), settings=settings)


def _are_now(names: Sequence[str], what: str) -> str:
    return f"{listed([*map(quoted, names)])} {'are' if len(names) > 1 else 'is'} now {what}."


def set_order(work: Work, name: str, order: Sequence[str]) -> Work:
    """The order of a column's categories; with none given, they have no order."""
    said = (
        f"{quoted(name)} now runs {listed([*map(shortened, order)], 8, 'then')}."
        if order
        else f"{quoted(name)} has no order."
    )
    return revise(work, said, settings=replace(work.settings, orders={**work.settings.orders, name: tuple(order)}))


def use_only(work: Work, names: Sequence[str]) -> Work:
    """Set every other column aside."""
    kept = [field.attribute.name for field in work.schema.used if field.attribute.name in names]
    aside = {field.attribute.name: False for field in work.schema.used if field.attribute.name not in names}
    said = f"Growing on {listed([*map(quoted, kept)])} alone. Undo, or Data, brings the others back."
    return revise(work, said, settings=replace(work.settings, used={**work.settings.used, **aside}))
