"""Settings, rules and the user's choices as the parts of a project file. Each key is spelled out both ways."""

from typing import Any

from engine.data.attribute import Kind
from engine.data.bins import Binning
from engine.data.interpret import Conventions
from engine.data.outcome import Outcome
from engine.data.settings import Settings
from engine.id3.replay import Choice
from engine.id3.rules import Rules
from engine.id3.scores import Criterion
from engine.project.work import Intent

Stored = dict[str, Any]


def stored_settings(settings: Settings) -> Stored:
    conventions = settings.conventions
    return {
        "target": settings.target,
        "kinds": dict(settings.kinds),
        "used": dict(settings.used),
        "conventions": {
            "missing": conventions.missing,
            "missing_in_numbers": conventions.missing_in_numbers,
            "decimal_mark": conventions.decimal_mark,
            "date_order": conventions.date_order,
            "edition": conventions.edition,
        },
        "binning": _stored_binning(settings.binning),
        "target_binning": _stored_binning(settings.target_binning),
        "test_share": settings.test_share,
        "validation_share": settings.validation_share,
        "seed": settings.seed,
    }


def settings_from(stored: Stored) -> Settings:
    conventions = stored["conventions"]
    return Settings(
        target=stored["target"],
        kinds={name: Kind(kind) for name, kind in stored["kinds"].items()},
        used={name: bool(used) for name, used in stored["used"].items()},
        conventions=Conventions(
            missing=tuple(map(str, conventions["missing"])),
            missing_in_numbers=tuple(map(str, conventions["missing_in_numbers"])),
            decimal_mark=str(conventions["decimal_mark"]),
            date_order=str(conventions["date_order"]),
            edition=int(conventions["edition"]),
        ),
        binning=_binning_from(stored["binning"]),
        target_binning=_binning_from(stored["target_binning"]),
        test_share=float(stored["test_share"]),
        validation_share=float(stored["validation_share"]),
        seed=int(stored["seed"]),
    )


def _stored_binning(binning: Binning | None) -> Stored | None:
    return {"count": binning.count, "equal_count": binning.equal_count} if binning else None


def _binning_from(stored: Stored | None) -> Binning | None:
    return Binning(int(stored["count"]), bool(stored["equal_count"])) if stored else None


def stored_outcome(outcome: Outcome) -> Stored:
    return {"target": outcome.target, "kinds": dict(outcome.kinds), "used": outcome.used}


def outcome_from(stored: Stored) -> Outcome:
    kinds = {name: Kind(kind) for name, kind in stored["kinds"].items()}
    return Outcome(str(stored["target"]), kinds, tuple(map(str, stored["used"])))


def stored_rules(rules: Rules) -> Stored:
    return {
        "criterion": rules.criterion,
        "max_depth": rules.max_depth,
        "min_rows": rules.min_rows,
        "min_gain": rules.min_gain,
        "split_at_no_gain": rules.split_at_no_gain,
        "yes_no": rules.yes_no,
    }


def rules_from(stored: Stored) -> Rules:
    return Rules(
        criterion=Criterion(stored["criterion"]),
        max_depth=None if stored["max_depth"] is None else int(stored["max_depth"]),
        min_rows=int(stored["min_rows"]),
        min_gain=float(stored["min_gain"]),
        split_at_no_gain=bool(stored["split_at_no_gain"]),
        yes_no=bool(stored["yes_no"]),
    )


def stored_intent(intent: Intent) -> Stored:
    choices = [{"path": choice.path, "column": choice.column, "detail": choice.detail} for choice in intent.choices]
    return {
        "choices": choices,
        "splits": intent.splits,
        "left_open": [str(route) for route in sorted(intent.left_open)],
    }


def intent_from(stored: Stored) -> Intent:
    choices = [Choice(tuple(map(tuple, each["path"])), each["column"], each["detail"]) for each in stored["choices"]]
    splits = None if stored["splits"] is None else int(stored["splits"])
    return Intent(tuple(choices), splits, frozenset(map(int, stored["left_open"])))
