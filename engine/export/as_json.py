"""The tree as flat JSON, one node to a line."""

import json
import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Array
from engine.data.attribute import Attribute, Kind
from engine.id3.naming import is_missing_branch, way_in
from engine.id3.tree import NO, Question, Status, Tree
from engine.judge.evaluate import training_accuracy
from engine.judge.folds import CrossValidation
from engine.progress import report
from engine.project.work import Work

_NODES_AT_ONCE = 20_000


def as_json(work: Work, folds: CrossValidation | None = None) -> str:
    tree, schema = work.grown, work.schema
    used = {attribute.name: attribute for attribute in tree.dataset.attributes}
    columns = []
    for index, field in enumerate(schema.fields):
        if index != schema.target:
            attribute = used.get(field.attribute.name, field.attribute)
            kind = "numeric" if attribute.numeric else "categorical"
            reason = field.aside.sentence if field.aside else None
            columns.append({"name": attribute.name, "kind": kind, "used": not field.aside, "reason": reason})
    head: dict[str, Any] = {
        "target": tree.dataset.target.name,
        "rows": len(tree.dataset.rows),
        "classes": tree.dataset.classes,
        "criterion": tree.rules.criterion,
        "columns": columns,
        "notes": work.notes,
        "training_accuracy": training_accuracy(tree),
    }
    if trial := work.trial:
        head["test"] = {"rows": len(trial.actual), "accuracy": trial.accuracy, "baseline": trial.baseline}
    if folds:
        head["evaluation"] = {"folds": len(folds.by_fold), **vars(folds)}
    return f'{_dump(head)[:-1]},\n "nodes": [\n' + ",\n".join(_nodes(tree)) + "\n]}\n"


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _nodes(tree: Tree) -> Iterator[str]:
    """Written a column at a time: a dict for each node would take longer than growing them did."""
    attributes, nodes, is_split = tree.dataset.attributes, tree.nodes, tree.is_split
    asked, is_numeric = np.where(is_split, nodes["attribute"], -1), np.array([*(a.numeric for a in attributes), False])
    parents = nodes.take(tree.parent)
    ways = (parents["attribute"].astype(np.int64) << 32 | nodes["branch"]) << 1 | np.isnan(parents["threshold"])
    _, examples, way_of = np.unique(ways[1:], return_index=True, return_inverse=True)
    branches = [None, *(_branch(*way_in(tree, node + 1)) for node in examples.tolist())]
    extras = [""] * len(tree)
    is_date = np.array([*(a.kind == Kind.DATE for a in attributes), False])
    for node in np.flatnonzero(is_split & ~np.isnan(nodes["threshold"]) & (is_date | ~is_numeric)[asked]).tolist():
        extras[node] = f', "value": {_dump(attributes[asked[node]].show(nodes["threshold"][node]))}'

    for start in range(0, len(tree), _NODES_AT_ONCE):
        report(start / len(tree))
        some = slice(start, start + _NODES_AT_ONCE)
        ids = np.arange(len(tree))[some]
        counts = [
            (f"{', ' * bool(i)}{_dump(name)}: ", _numbers(tree.counts[some, i]))
            for i, name in enumerate(tree.dataset.classes)
        ]
        fields = {
            "parent": _numbers(tree.parent[some], ids == 0),
            "branch": _chosen(branches, np.append(0, way_of + 1)[some]),
            "counts": pc.binary_join_element_wise("{", *chain(*counts), "}", ""),
            "entropy": _numbers(tree.entropy[some]),
            "prediction": _chosen(tree.dataset.classes, tree.prediction[some]),
            "attribute": _chosen([None, *(a.name for a in attributes)], asked[some] + 1),
            "threshold": _numbers(nodes["threshold"][some], ~is_numeric[asked[some]]),
            "gain": _numbers(tree.gain[some], ~is_split[some]),
            "forced": _chosen([False, True], nodes["forced"][some].astype(int)),
            "status": _chosen([status.name.lower().replace("_", "-") for status in Status], nodes["status"][some]),
        }
        members = chain(*((f', "{name}": ', texts) for name, texts in fields.items()))
        lines = pc.binary_join_element_wise('  {"id": ', _numbers(ids), *members, pa.array(extras[some]), "}", "")
        yield pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), ",\n")[0].as_py()


def _numbers(values: Array, null: Array | None = None) -> pa.Array:
    texts = pa.array(np.ascontiguousarray(values), mask=null).cast(pa.string())
    if values.dtype == float:
        # A reader should get floats for all of them, and Arrow writes 1.0 as 1.
        texts = pc.if_else(
            pc.ascii_is_decimal(pc.ascii_ltrim(texts, "-")), pc.binary_join_element_wise(texts, ".0", ""), texts
        )
    return texts.fill_null("null")


def _chosen(options: Sequence[Any], codes: Array) -> pa.Array:
    return pa.array([_dump(option) for option in options]).take(np.ascontiguousarray(codes))


def _branch(attribute: Attribute, question: Question, branch: int) -> str | None:
    if is_missing_branch(attribute, question, branch):
        return None
    if math.isnan(question.threshold):
        return attribute.labels[branch]
    return (">" if branch == NO else "<=") if attribute.numeric else ("!=" if branch == NO else "=")
