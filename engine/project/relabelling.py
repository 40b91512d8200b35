"""When a column's values are renamed, the user's forced splits and names follow them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from engine.data.attribute import Attribute
from engine.id3.conditions import AnyBut, OneOf
from engine.id3.naming import way_in
from engine.id3.nodes import Status
from engine.id3.picks import Pick, PickedGroups, PickedValue
from engine.id3.replay import Choice, Turn, Turns, route_of, turn_into, turn_on, turns_to
from engine.project.work import Work


def relabelled(work: Work, new: Attribute, changes: Mapping[str, str]) -> Work:
    """For one target: without its tree, and with what it takes to grow it again on the `new` column."""
    tree = work.tree
    if tree is None or new.numeric or new.name not in tree.dataset.index_of:
        return work
    if (old := tree.dataset.attributes[tree.dataset.index_of[new.name]]).numeric or old.source:
        return work
    code_of = {label: code for code, label in enumerate(new.labels)}
    new_codes = {
        code: code_of[name] for code, label in enumerate(old.labels) if (name := changes.get(label, label)) in code_of
    }

    def turn(node: int) -> Turn:
        attribute, condition = way_in(tree, node)
        if attribute is old and isinstance(condition, OneOf):
            codes = sorted({new_codes[code] for code in condition.codes if code in new_codes})
            return turn_on(new, replace(condition, codes=tuple(codes)))
        if attribute is old and isinstance(condition, AnyBut) and condition.code in new_codes:
            return turn_on(new, replace(condition, code=new_codes[condition.code]))
        return turn_into(tree, node)

    def path(node: int) -> Turns:
        return tuple(map(turn, tree.path(node)[1:]))

    own = np.flatnonzero(tree.is_forced | (tree.statuses == Status.BY_USER)).tolist()
    paths = {turns_to(tree, node): path(node) for node in own}

    def choices(before: Sequence[Choice]) -> tuple[Choice, ...]:
        return tuple(
            Choice(
                paths.get(each.path, each.path),
                each.column,
                _pick(each.pick, changes) if each.column == new.name else each.pick,
            )
            for each in before
        )

    procedure = work.procedure
    noted = replace(procedure, choices=choices(procedure.choices), later_choices=choices(procedure.later_choices))
    names = {route_of(path(node)): name for node, name in work.node_names.items()}
    return replace(work, tree=None, lesson=None, noted=noted, names=names)


def _pick(pick: Pick | None, changes: Mapping[str, str]) -> Pick | None:
    if isinstance(pick, PickedValue):
        return PickedValue(changes.get(pick.label, pick.label))
    if not isinstance(pick, PickedGroups):
        return pick
    groups = tuple(tuple(dict.fromkeys(changes.get(label, label) for label in group)) for group in pick.groups)
    # Once a merge joins two groups, they are no longer the user's.
    return replace(pick, groups=groups) if len(set(chain(*groups))) == sum(map(len, groups)) else None
