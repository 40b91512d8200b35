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
from engine.data.schema import Schema
from engine.data.target import Quantity, Target, cutoff_of, with_interest
from engine.id3.conditions import Missing
from engine.id3.naming import label_of
from engine.id3.nodes import Status
from engine.id3.question_list import Shape
from engine.id3.questions import Cuts, Groups, OneValue, Question
from engine.id3.scores import deviation, entropy
from engine.id3.tree import Tree
from engine.judge.evaluate import training_fit, training_loss
from engine.judge.figures import Figures
from engine.judge.folds import CrossValidation
from engine.judge.importance import importances
from engine.judge.ranking import training_ranking
from engine.progress import report
from engine.project.results import joint_results
from engine.project.work import Work

_NODES_AT_ONCE, _COUNTS_AT_ONCE = 20_000, 1_000_000


def as_json(work: Work, folds: Sequence[CrossValidation] = ()) -> str:
    return "".join(json_pieces(work, folds))


def json_pieces(work: Work, folds: Sequence[CrossValidation] = ()) -> Iterator[str]:
    """`folds` has the cross-validation of each target, if there is any."""
    if work.others:
        head: dict[str, Any] = {"targets": work.schema.target_names}
        head |= {name: vars(joint) for name, joint in joint_results(work, folds).items()}
        yield f'{_dump(head)[:-1]},\n "trees": [\n'
    for index, each in enumerate(work.each_target):
        yield ",\n" if index else ""
        yield f'{_dump(_head(each, folds[index] if folds else None))[:-1]},\n "nodes": [\n'
        yield from _nodes(each.grown)
        yield "\n]}"
    yield "\n]}\n" if work.others else "\n"


def _head(work: Work, folds: CrossValidation | None) -> dict[str, Any]:
    tree, schema = work.grown, work.schema
    head: dict[str, Any] = {
        "target": tree.target.name,
        "rows": len(tree.dataset.rows),
        "classes": tree.dataset.classes,
        "criterion": tree.measure.name,
        "columns": [_column(tree, schema, index) for index in range(len(schema.fields)) if index != schema.target],
        "notes": [*work.notes, work.giveaway.sentence] if work.giveaway else work.notes,
        "importance": dict(importances(tree)),
    }
    if tree.target.weights:
        head["weight"] = tree.target.weights.name
    if isinstance(tree.target, Quantity):
        head |= {"training_rmse": math.sqrt(training_loss(tree) / tree.weights[0]), "training_r2": training_fit(tree)}
    else:
        head["training_accuracy"] = training_fit(tree)
    if target := with_interest(tree.target):
        ranking = training_ranking(tree)
        head |= {"positive": target.show(target.positive), "cutoff": cutoff_of(target)}
        head["training_auc"] = ranking and ranking.auc
    if trial := work.trial:
        head["test"] = {"rows": len(trial.ends), **_figures(trial.figures)}
    if trial := work.validation_trial:
        head["validation"] = {"rows": len(trial.ends), **_figures(trial.figures)}
    if (sizing := work.sizing) and work.procedure.pruning and work.procedure.pruning.is_best_size:
        head["sizes"] = {
            "leaves": sizing.leaves.tolist(),
            "errors": sizing.errors.tolist(),
            "standard_error": sizing.standard_error,
        }
    if folds:
        head["evaluation"] = {
            "folds": len(folds.by_fold),
            **_figures(folds.figures),
            "by_fold": folds.by_fold,
            "pruning": folds.procedure.pruning and folds.procedure.pruning.method,
        }
    return head


def _figures(figures: Figures) -> dict[str, float]:
    return {name: value for name, value in vars(figures).items() if value is not None}


def _column(tree: Tree, schema: Schema, index: int) -> dict[str, Any]:
    field = schema.fields[index]
    place = tree.dataset.index_of.get(field.attribute.name)
    attribute = field.attribute if place is None else tree.dataset.attributes[place]
    reason = field.aside.sentence if field.aside else None
    if not schema.may_be_asked(index):
        reason = "It is the weight of each row." if index == schema.weight else "It is another target."
    kind = "numeric" if attribute.numeric else "categorical"
    return {"name": attribute.name, "kind": kind, "used": place is not None, "reason": reason}


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _nodes(tree: Tree) -> Iterator[str]:
    """Written a column at a time: a dict for each node would take longer than growing them did."""
    attributes, questions, is_split = tree.dataset.attributes, tree.questions, tree.is_split
    has_threshold = is_split & questions.is_one_threshold
    # Every plain threshold has the same branches, so one of each kind is enough to name.
    ways = np.where(has_threshold[tree.parent], tree.branch.astype(np.uint64), tree.ways_in)
    _, examples, way_of = np.unique(ways[1:], return_index=True, return_inverse=True)
    branches = pa.array([_dump(None), *(_dump(_branch(tree, node + 1)) for node in examples.tolist())]).take(
        np.append(0, way_of + 1)
    )
    extras = _extras(tree)
    names = [None, *(attribute.name for attribute in attributes)]
    statuses = [status.name.lower().replace("_", "-") for status in Status]

    at_once = min(_NODES_AT_ONCE, _COUNTS_AT_ONCE // tree.statistics.shape[1])
    for start in range(0, len(tree), at_once):
        report(start / len(tree))
        some = slice(start, start + at_once)
        ids = np.arange(len(tree))[some]
        fields = {
            "parent": _numbers(tree.parent[some], ids == 0),
            "branch": branches[some],
            "rows": _numbers(tree.sizes[some]),
            **_statistics(tree.target, tree.statistics[some]),
            "attribute": _chosen(names, np.where(is_split[some], questions.attributes[some] + 1, 0)),
            "threshold": _numbers(questions.first_values[some], ~has_threshold[some]),
            "gain": _numbers(tree.gain[some], ~is_split[some]),
            "forced": _chosen([False, True], tree.is_forced[some].astype(int)),
            "status": _chosen(statuses, tree.statuses[some]),
        }
        members = chain(*((f', "{name}": ', texts) for name, texts in fields.items()))
        lines = pc.binary_join_element_wise('  {"id": ', _numbers(ids), *members, extras[some], "}", "")
        yield ",\n" if start else ""
        yield pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), ",\n")[0].as_py()


def _statistics(target: Target, statistics: Array) -> dict[str, pa.Array]:
    def weights(values: Array) -> pa.Array:
        return _numbers(values.astype(np.int64) if target.has_counts and values.max() < 2**53 else values)

    if isinstance(target, Quantity):
        weight = {"weight": weights(target.weight(statistics))} if target.weights else {}
        return {
            **weight,
            "prediction": _numbers(target.prediction(statistics)),
            "deviation": _numbers(deviation(statistics)),
        }
    classes, pieces = target.attribute.labels, []
    for index, name in enumerate(classes):
        pieces += [f"{', ' if index else ''}{_dump(name)}: ", weights(statistics[:, index])]
    return {
        "counts": pc.binary_join_element_wise("{", *pieces, "}", ""),
        "entropy": _numbers(entropy(statistics)),
        "prediction": _chosen(classes, target.prediction(statistics)),
    }


def _extras(tree: Tree) -> pa.Array:
    """For each node, the keys that only some kinds of split have."""
    questions, attributes = tree.questions, tree.dataset.attributes
    is_date = np.array([attribute.kind == Kind.DATE for attribute in attributes] or [False])[questions.attributes]
    is_plain = (questions.shapes == Shape.EACH_VALUE) | (
        questions.is_one_threshold & ~is_date & ~questions.joins_missing
    )
    nodes = np.flatnonzero(tree.is_split & ~is_plain)
    _, examples, kind_of = np.unique(questions.fingerprints[nodes], return_index=True, return_inverse=True)
    texts, codes = [""], np.zeros(len(tree), np.intp)
    codes[nodes] = kind_of + 1
    for node in nodes[examples].tolist():
        question = tree.question(node)
        attribute, keys = attributes[question.attribute], dict[str, Any]()
        match question:
            case OneValue(code=code):
                keys["value"] = attribute.labels[code]
            case Groups(groups=groups):
                keys["groups"] = [[attribute.labels[code] for code in group] for group in groups]
            case Cuts(thresholds=(threshold,)):
                keys |= {"value": attribute.show(threshold)} if attribute.kind == Kind.DATE else {}
            case Cuts(thresholds=thresholds):
                keys["thresholds"] = thresholds
        if question.missing_joins is not None:
            keys["missing"] = _branch_name(attribute, question, question.missing_joins)
        texts.append(", " + _dump(keys)[1:-1])
    return pa.array(texts).take(codes)


def _numbers(values: Array, null: Array | None = None) -> pa.Array:
    texts = pa.array(np.ascontiguousarray(values), mask=null).cast(pa.string())
    if values.dtype == float:
        # A reader should get floats for all of them, and Arrow writes 1.0 as 1.
        is_whole = pc.ascii_is_decimal(pc.ascii_ltrim(texts, "-"))
        texts = pc.if_else(is_whole, pc.binary_join_element_wise(texts, ".0", ""), texts)
    return texts.fill_null("null")


def _chosen(options: Sequence[Any], codes: Array) -> pa.Array:
    return pa.array([_dump(option) for option in options]).take(np.ascontiguousarray(codes))


def _branch(tree: Tree, node: int) -> str | None:
    question = tree.question(int(tree.parent[node]))
    return _branch_name(tree.dataset.attributes[question.attribute], question, int(tree.branch[node]))


def _branch_name(attribute: Attribute, question: Question, branch: int) -> str | None:
    condition = question.condition_of_values(attribute, branch)
    if isinstance(condition, Missing):
        return None
    if isinstance(question, OneValue):
        return ("=", "!=")[branch]
    if isinstance(question, Cuts) and len(question.thresholds) == 1:
        return ("<=", ">")[branch]
    return label_of(attribute, condition)
