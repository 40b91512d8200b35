"""The description in a version 1 project, rewritten as version 2."""

import numpy as np
import pyarrow as pa

from engine.project.changes import Change
from engine.storage.stored_settings import Stored
from engine.storage.stored_table import TABLE, TEST, Members


def from_version_1(old: Stored, members: Members) -> Stored:
    now = {
        "table": _table(old["table"], TABLE, members),
        "test_table": _table(old["test_table"], TEST, members) if "test_table" in old else None,
        "settings": _settings(old),
        "outcomes": [{**old["outcome"], "is_quantity": False}],
        "rules": _rules(old["rules"]),
        "validation_table": None,
        "said": "",
    }
    if "tree" not in old:
        now["trees"] = [{"patch": None, "names": {}, "procedure": _procedure(old["intent"])}]
        return {"now": now, "lessons": [None], "categories": [None], "undo": [], "redo": [], "pins": []}
    categories, unknown = old["categories"], _procedure({"choices": [], "splits": 0})
    now["trees"] = [
        {
            "patch": {"removed": [], "added": [], "nodes": _nodes(old["tree"], categories)},
            "names": {},
            "procedure": unknown,
        }
    ]

    def step(stored: Stored) -> Stored:
        patch = {"removed": stored["removed"], "added": stored["added"], "nodes": _nodes(stored["nodes"], categories)}
        return {
            "change": Change(stored["title"]).name,
            "said": stored["said"],
            "rules": _rules(stored["rules"]),
            "trees": [{"patch": patch, "names": {}, "procedure": unknown}],
            "validation_table": None,
            "table": "same",
            "test_table": "same" if "test_table" in old else None,
        }

    return {
        "now": now,
        "lessons": [_nodes(old["lesson"], categories) if "lesson" in old else None],
        "categories": [categories],
        "undo": [step(stored) for stored in old["undo"]],
        "redo": [step(stored) for stored in old["redo"]],
        "pins": [],
    }


def _settings(old: Stored) -> Stored:
    """Version 1 has one target, never a quantity. It is named, in case the table declares several."""
    settings, target = old["settings"], old["outcome"]["target"]
    binning, bands = (
        {**settings[name], "edges": []} if settings[name] else None for name in ("binning", "target_binning")
    )
    return {
        **settings,
        "target": target,
        "targets": [],
        "forms": {target: bands or "classes"} if bands or "tree" in old else {},
        "weight": None,
        "orders": {},
        "binning": binning,
        "conventions": {**settings["conventions"], "edition": 1},
    }


def _rules(old: Stored) -> Stored:
    added = {"min_leaf": 1, "max_leaves": None, "best_first": False, "join_missing": False, "charge": False}
    return {**old, **added, "measure": old["criterion"], "categories": "yes-no" if old["yes_no"] else "each-value"}


def _procedure(old: Stored) -> Stored:
    def pick(detail: float | str | None) -> Stored | None:
        if detail is None:
            return None
        return {"value": detail} if isinstance(detail, str) else {"thresholds": [detail], "missing": None}

    choices = [{**choice, "pick": pick(choice["detail"])} for choice in old["choices"]]
    return {"choices": choices, "splits": old["splits"], "left_open": [], "pruning": None}


def _table(old: Stored, member: str, members: Members) -> Stored:
    columns = []
    for index, (column, cells) in enumerate(zip(old["columns"], members[member], strict=True)):
        place = {
            "member": member,
            "column": index,
            "start": 0,
            "count": len(cells),
            "floats": cells.type == pa.float64(),
        }
        columns.append(
            {**column, "order": [], "aside": _reason(column["aside"]), "cells": place, "base": None, "rows": [0, 0]}
        )
    return {**old, "sheet": None, "encoding": None, "header": None, "columns": columns}


def _reason(sentence: str) -> Stored | None:
    brief = sentence.partition(":")[0].partition(",")[0].removesuffix(".")
    return {"brief": brief[0].lower() + brief[1:], "sentence": sentence} if sentence else None


def _nodes(old: Stored, categories: Stored) -> Stored:
    counts = np.array(old["counts"], np.int32).reshape(-1, len(categories["classes"]))
    attributes, thresholds = np.array(old["attribute"], np.intp), np.array(old["threshold"], float)
    asks = np.array(old["status"]) <= 1
    has_value = asks & ~np.isnan(thresholds)
    has_labels = np.array([bool(attribute["labels"]) for attribute in categories["attributes"]] + [False])[attributes]
    no_question, cuts, each_value, one_value = range(4)
    shapes = np.select([~asks, ~has_value, has_labels], [no_question, each_value, one_value], cuts)
    questions = {
        "shape": shapes,
        "column": np.where(asks, attributes, 0),
        "sides": 2 * has_value,
        "missing": 2 * has_value,
        # Version 1 does not tell a dragged threshold from ID3's own, so every forced one is kept where it is.
        "chosen": np.array(old["forced"], bool) & has_value,
        "size": has_value,
        "values": thresholds[has_value],
        "value_sides": np.zeros(np.count_nonzero(has_value)),
    }
    statistics = {"width": counts.shape[1], "are_counts": True, "values": counts}
    return {**old, "children": old["branches"], "rows": counts.sum(1), "statistics": statistics, "questions": questions}
