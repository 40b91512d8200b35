"""Nodes as the lists of a project file. Every name and code here is part of the format; see docs/projects.md."""

from typing import Any

import numpy as np

from engine.arrays import Array
from engine.id3.nodes import RECORD, Nodes, Status
from engine.id3.question_list import HEAD, PARAMETER, QuestionList, Shape
from engine.project.patches import TreePatch
from engine.storage.stored_settings import Stored

# A code in the file is a place in one of these.
_STATUSES = np.array(
    [
        Status.OPEN,
        Status.SPLIT,
        Status.PURE,
        Status.NO_COLUMN,
        Status.NO_GAIN,
        Status.MAX_DEPTH,
        Status.FEW_ROWS,
        Status.LOW_GAIN,
        Status.BY_USER,
        Status.PRUNED,
        Status.MAX_LEAVES,
    ]
)
_SHAPES = np.array([Shape.NO_QUESTION, Shape.CUTS, Shape.EACH_VALUE, Shape.ONE_VALUE, Shape.GROUPS])


def stored_nodes(nodes: Nodes) -> Stored:
    records, heads, parameters = nodes.records, nodes.questions.heads, nodes.questions.parameters
    return {
        "status": np.argsort(_STATUSES)[records["status"]],
        "children": records["branches"],
        "branch": records["branch"],
        "rows": records["rows"],
        "best": records["best"],
        "forced": records["forced"].astype(np.int8),
        "step": records["step"],
        "statistics": {
            "width": nodes.statistics.shape[1],
            "are_counts": nodes.statistics.dtype != float,
            "values": nodes.statistics.ravel(),
        },
        "questions": {
            "shape": np.argsort(_SHAPES)[heads["shape"]],
            "column": heads["attribute"],
            "sides": heads["sides"],
            "missing": heads["missing_branch"],
            "chosen": heads["chosen"].astype(np.int8),
            "size": heads["parameter_count"],
            "values": parameters["value"],
            "value_sides": parameters["branch"],
        },
    }


def nodes_from(stored: Stored) -> Nodes:
    asked, kept = stored["questions"], stored["statistics"]
    records = _records(
        RECORD,
        status=_STATUSES[np.array(stored["status"], np.uint8)],
        branches=stored["children"],
        branch=stored["branch"],
        rows=stored["rows"],
        best=stored["best"],
        forced=stored["forced"],
        step=stored["step"],
    )
    heads = _records(
        HEAD,
        shape=_SHAPES[np.array(asked["shape"], np.uint8)],
        attribute=asked["column"],
        sides=asked["sides"],
        missing_branch=asked["missing"],
        chosen=asked["chosen"],
        parameter_count=asked["size"],
    )
    parameters = _records(PARAMETER, value=asked["values"], branch=asked["value_sides"])
    if (heads["parameter_count"] < 0).any() or heads["parameter_count"].sum() != len(parameters):
        raise ValueError("some of its questions are gone")
    statistics = np.array(kept["values"], np.int32 if kept["are_counts"] else float).reshape(
        len(records), kept["width"]
    )
    return Nodes(records, statistics, QuestionList(heads, parameters))


def stored_patch(patch: TreePatch) -> Stored:
    return {"removed": patch.removed, "added": patch.added, "nodes": stored_nodes(patch.nodes)}


def patch_from(stored: Stored) -> TreePatch:
    return TreePatch(
        np.array(stored["removed"], np.intp), np.array(stored["added"], np.intp), nodes_from(stored["nodes"])
    )


def _records(kind: np.dtype[Any], **fields: Any) -> Array:
    records = np.zeros(len(next(iter(fields.values()))), kind)
    for name, values in fields.items():
        records[name] = np.array(values, kind[name]).reshape(len(records))
    return records
