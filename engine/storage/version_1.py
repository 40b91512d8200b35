"""The description in a version 1 project, rewritten as version 2."""

from typing import Any

import pyarrow as pa

from engine.project.changes import Change
from engine.storage.stored_table import TABLE, TEST, Members

Stored = dict[str, Any]


def from_version_1(old: Stored, members: Members) -> Stored:
    conventions = {**old["settings"]["conventions"], "edition": 1}
    now = {
        "table": _table(old["table"], TABLE, members),
        "test_table": _table(old["test_table"], TEST, members) if "test_table" in old else None,
        "settings": {**old["settings"], "conventions": conventions},
        "outcome": old["outcome"],
        "rules": old["rules"],
        "said": "",
    }
    if "tree" not in old:
        now |= {"tree": None, "intent": {**old["intent"], "left_open": []}}
        return {"now": now, "lesson": None, "categories": None, "undo": [], "redo": [], "pins": []}
    classes = len(old["categories"]["classes"])
    now["tree"] = {"removed": [], "added": [], "nodes": _nodes(old["tree"], classes)}

    def step(stored: Stored) -> Stored:
        tree = {"removed": stored["removed"], "added": stored["added"], "nodes": _nodes(stored["nodes"], classes)}
        tables = {"table": "same", "test_table": "same" if "test_table" in old else None}
        return {
            "change": Change(stored["title"]).name,
            "said": stored["said"],
            "rules": stored["rules"],
            "tree": tree,
            **tables,
        }

    return {
        "now": now,
        "lesson": _nodes(old["lesson"], classes) if "lesson" in old else None,
        "categories": old["categories"],
        "undo": [step(stored) for stored in old["undo"]],
        "redo": [step(stored) for stored in old["redo"]],
        "pins": [],
    }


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
        columns.append({**column, "aside": _reason(column["aside"]), "cells": place, "base": None, "rows": [0, 0]})
    return {**old, "sheet": None, "encoding": None, "header": None, "columns": columns}


def _reason(sentence: str) -> Stored | None:
    brief = sentence.partition(":")[0].partition(",")[0].removesuffix(".")
    return {"brief": brief[0].lower() + brief[1:], "sentence": sentence} if sentence else None


def _nodes(old: Stored, classes: int) -> Stored:
    # Version 1 does not tell a dragged threshold from ID3's own, so every forced one is kept where it is.
    return {**old, "classes": classes, "chosen": old["forced"]}
