"""Settings, rules and the user's choices as the parts of a project file. Each key is spelled out both ways."""

from collections.abc import Iterable
from typing import Any

from engine.data.attribute import Kind
from engine.data.bins import Binning
from engine.data.conventions import Conventions
from engine.data.forms import Predicted
from engine.data.outcome import Outcome
from engine.data.recoding import Merge, Recoding, Ticks
from engine.data.settings import Settings
from engine.data.subgroup import Filter, KeptRange, KeptValues
from engine.data.target import Interest
from engine.id3.measures import MEASURES
from engine.id3.picks import Pick, PickedCuts, PickedEachValue, PickedGroups, PickedValue
from engine.id3.replay import Choice
from engine.id3.rules import Categories, Rules
from engine.judge.procedure import Procedure, Pruning
from engine.judge.prune import Method

Stored = dict[str, Any]


def stored_settings(settings: Settings) -> Stored:
    conventions = settings.conventions
    return {
        "target": settings.target,
        "targets": settings.targets,
        "forms": {
            name: _stored_binning(form) if isinstance(form, Binning) else form for name, form in settings.forms.items()
        },
        "weight": settings.weight,
        "kinds": dict(settings.kinds),
        "used": dict(settings.used),
        "orders": dict(settings.orders),
        "interests": {
            name: {"label": each.label, "cutoff": each.cutoff, "costs": each.costs}
            for name, each in settings.interests.items()
        },
        "filters": [_stored_filter(each) for each in settings.filters],
        "recodings": [_stored_recoding(each) for each in settings.recodings],
        "conventions": {
            "missing": conventions.missing,
            "missing_in_numbers": conventions.missing_in_numbers,
            "decimal_mark": conventions.decimal_mark,
            "date_order": conventions.date_order,
            "latest_year": conventions.latest_year,
            "edition": conventions.edition,
        },
        "binning": settings.binning and _stored_binning(settings.binning),
        "test_share": settings.test_share,
        "validation_share": settings.validation_share,
        "seed": settings.seed,
        "decimals": settings.decimals,
    }


def settings_from(stored: Stored) -> Settings:
    conventions = stored["conventions"]
    return Settings(
        target=stored["target"],
        targets=None if stored["targets"] is None else tuple(map(str, stored["targets"])),
        forms={
            name: Predicted(form) if isinstance(form, str) else _binning_from(form)
            for name, form in stored["forms"].items()
        },
        weight=stored["weight"],
        kinds={name: Kind(kind) for name, kind in stored["kinds"].items()},
        used={name: bool(used) for name, used in stored["used"].items()},
        orders={name: tuple(map(str, order)) for name, order in stored["orders"].items()},
        interests={name: _interest_from(each) for name, each in stored["interests"].items()},
        filters=tuple(map(_filter_from, stored["filters"])),
        recodings=tuple(map(_recoding_from, stored["recodings"])),
        conventions=Conventions(
            missing=tuple(map(str, conventions["missing"])),
            missing_in_numbers=tuple(map(str, conventions["missing_in_numbers"])),
            decimal_mark=str(conventions["decimal_mark"]),
            date_order=str(conventions["date_order"]),
            latest_year=int(conventions["latest_year"]),
            edition=int(conventions["edition"]),
        ),
        binning=_binning_from(stored["binning"]) if stored["binning"] else None,
        test_share=float(stored["test_share"]),
        validation_share=float(stored["validation_share"]),
        seed=int(stored["seed"]),
        decimals=min(max(int(stored["decimals"]), 1), 8),
    )


def _interest_from(stored: Stored) -> Interest:
    cutoff, costs = stored["cutoff"], stored["costs"]
    return Interest(
        str(stored["label"]),
        None if cutoff is None else float(cutoff),
        (float(costs[0]), float(costs[1])) if costs else None,
    )


def _stored_filter(kept: Filter) -> Stored:
    if isinstance(kept, KeptValues):
        return {"column": kept.column, "values": kept.values, "kept": kept.kept, "missing": kept.keeps_missing}
    return {"column": kept.column, "kind": kept.kind, "spelling": kept.spelling, "low": kept.low, "high": kept.high}


def _filter_from(stored: Stored) -> Filter:
    column = str(stored["column"])
    if "values" in stored:
        return KeptValues(column, _texts(stored["values"]), _texts(stored["kept"]), bool(stored["missing"]))
    return KeptRange(column, Kind(stored["kind"]), str(stored["spelling"]), float(stored["low"]), float(stored["high"]))


def _stored_recoding(recoding: Recoding) -> Stored:
    common = {"column": recoding.column, "names": recoding.names}
    if isinstance(recoding, Merge):
        return {**common, "values": recoding.values}
    return {**common, "separator": recoding.separator, "options": recoding.options}


def _recoding_from(stored: Stored) -> Recoding:
    column, names = str(stored["column"]), _texts(stored["names"])
    if len(stored["values" if "values" in stored else "options"]) != len(names):
        raise ValueError("some of its new names are gone")
    if "values" in stored:
        return Merge(column, _texts(stored["values"]), names)
    return Ticks(column, str(stored["separator"]), _texts(stored["options"]), names)


def _texts(stored: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(str, stored))


def _stored_binning(binning: Binning) -> Stored:
    return {"count": binning.count, "equal_count": binning.equal_count, "edges": binning.edges}


def _binning_from(stored: Stored) -> Binning:
    if stored["edges"]:
        return Binning.at(map(float, stored["edges"]))
    return Binning(int(stored["count"]), bool(stored["equal_count"]))


def stored_outcome(outcome: Outcome) -> Stored:
    return {
        "target": outcome.target,
        "kinds": dict(outcome.kinds),
        "used": outcome.used,
        "is_quantity": outcome.is_quantity,
    }


def outcome_from(stored: Stored) -> Outcome:
    kinds = {name: Kind(kind) for name, kind in stored["kinds"].items()}
    return Outcome(str(stored["target"]), kinds, tuple(map(str, stored["used"])), bool(stored["is_quantity"]))


def stored_rules(rules: Rules) -> Stored:
    return {
        "measure": rules.measure.name,
        "max_depth": rules.max_depth,
        "min_rows": rules.min_rows,
        "min_leaf": rules.min_leaf,
        "max_leaves": rules.max_leaves,
        "best_first": rules.best_first,
        "join_missing": rules.join_missing,
        "charge": rules.charge,
        "min_gain": rules.min_gain,
        "split_at_no_gain": rules.split_at_no_gain,
        "categories": rules.categories,
    }


def rules_from(stored: Stored) -> Rules:
    return Rules(
        measure=MEASURES[stored["measure"]],
        max_depth=None if stored["max_depth"] is None else int(stored["max_depth"]),
        min_rows=int(stored["min_rows"]),
        min_leaf=int(stored["min_leaf"]),
        max_leaves=None if stored["max_leaves"] is None else int(stored["max_leaves"]),
        best_first=bool(stored["best_first"]),
        join_missing=bool(stored["join_missing"]),
        charge=bool(stored["charge"]),
        min_gain=float(stored["min_gain"]),
        split_at_no_gain=bool(stored["split_at_no_gain"]),
        categories=Categories(stored["categories"]),
    )


def stored_procedure(procedure: Procedure) -> Stored:
    pruning = procedure.pruning
    choices = [
        {"path": choice.path, "column": choice.column, "pick": _stored_pick(choice.pick)}
        for choice in procedure.choices
    ]
    return {
        "choices": choices,
        "splits": procedure.splits,
        "left_open": [str(route) for route in sorted(procedure.left_open)],
        "pruning": pruning
        and {
            "method": pruning.method,
            "leaves": pruning.leaves,
            "by_itself": pruning.by_itself,
            "last_step": pruning.last_step,
        },
    }


def procedure_from(stored: Stored) -> Procedure:
    choices = [
        Choice(tuple(map(tuple, each["path"])), each["column"], _pick_from(each["pick"])) for each in stored["choices"]
    ]
    how = stored["pruning"]
    pruning = (
        Pruning(Method(how["method"]), int(how["leaves"]), bool(how["by_itself"]), int(how["last_step"]))
        if how
        else None
    )
    splits = None if stored["splits"] is None else int(stored["splits"])
    return Procedure(tuple(choices), splits, frozenset(map(int, stored["left_open"])), pruning)


def _stored_pick(pick: Pick | None) -> Stored | None:
    match pick:
        case PickedCuts(thresholds, missing_joins):
            return {"thresholds": thresholds, "missing": missing_joins}
        case PickedEachValue():
            return {"each_value": True}
        case PickedValue(label):
            return {"value": label}
        case PickedGroups(groups, missing_joins):
            return {"groups": groups, "missing": missing_joins}
    return None


def _pick_from(stored: Stored | None) -> Pick | None:
    if stored is None:
        return None
    if "each_value" in stored:
        return PickedEachValue()
    if "value" in stored:
        return PickedValue(str(stored["value"]))
    missing_joins = None if stored["missing"] is None else int(stored["missing"])
    if "groups" in stored:
        return PickedGroups(tuple(tuple(map(str, group)) for group in stored["groups"]), missing_joins)
    return PickedCuts(tuple(map(float, stored["thresholds"])), missing_joins)
