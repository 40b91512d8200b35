"""The tree as an indented outline, and as if-then rules."""

from collections.abc import Iterator, Sequence

from engine.data.subgroup import subgroup_text
from engine.data.target import Quantity
from engine.id3.describing import STOP_NAMES, prediction_text, rate_text, size_text, statistics_text
from engine.id3.naming import (
    PathConditions,
    asked_at,
    narrowed,
    rule_text,
    text_of,
    values_without_rows,
    way_in,
)
from engine.id3.scores import deviation
from engine.id3.tree import Tree
from engine.judge.evaluate import training_fit
from engine.judge.figures import ClassFigures, fit_name, fit_text
from engine.judge.folds import CrossValidation
from engine.judge.ranking import training_ranking
from engine.progress import report
from engine.project.results import joint_results
from engine.project.work import Work
from engine.wording import counted, figure, listed, percent, weight_text


def depth_first(tree: Tree, root: int = 0) -> Iterator[int]:
    stack = [root]
    while stack:
        report()
        yield (node := stack.pop())
        stack += reversed(tree.children(node))


def as_outline(work: Work, folds: Sequence[CrossValidation] = ()) -> str:
    parts = [_outline(each, folds[index] if folds else None) for index, each in enumerate(work.each_target)]
    where = {"training": "on the training rows", "test": "on the test rows", "evaluation": "over the folds"}
    if joint := [f"All labels {where[name]}: {figures}\n" for name, figures in joint_results(work, folds).items()]:
        parts.append("".join(joint))
    return "\n".join(parts)


def _outline(work: Work, folds: CrossValidation | None) -> str:
    tree = work.grown
    lines = [f"Predicting {tree.target.name} from {size_text(tree, 0)}{_subgroup(tree)}", ""]
    for node in depth_first(tree):
        way = text_of(*way_in(tree, node)) if node else "all rows"
        outcome = f"split on {asked_at(tree, node)}" if tree.is_split[node] else prediction_text(tree, node)
        facts = "; ".join([statistics_text(tree, node), *facts_of(tree, node)])
        lines.append(f"{'|   ' * tree.depth[node]}#{node} {way}: {outcome} ({facts})")
    lines += ["", f"Training {fit_name(tree.target)}: {fit_text(tree.target, training_fit(tree))}"]
    if ranking := training_ranking(tree):
        lines.append(f"Training AUC: {figure(ranking.auc)}")
    if trial := work.trial:
        lines.append(f"Test {trial.figures}")
    if trial := work.validation_trial:
        lines.append(f"Validation {trial.figures}")
    if folds:
        pruning = folds.procedure.pruning
        how = f"{len(folds.by_fold)} folds, {f'with {pruning.method} pruning' if pruning else 'unpruned'}"
        figures = folds.figures
        is_classes = isinstance(figures, ClassFigures)
        lines.append(f"Accuracy over {how}: {percent(figures.headline)}" if is_classes else f"Over {how}, {figures}")
        if ranking := folds.answers.ranking:
            lines.append(f"AUC over the folds: {figure(ranking.auc)}")
    return "\n".join(lines) + "\n"


def as_rules(tree: Tree) -> str:
    lines, fallback = [], "mean" if isinstance(tree.target, Quantity) else "majority"
    by_depth: list[PathConditions] = [{}]
    for node in depth_first(tree):
        if depth := tree.depth[node]:
            by_depth[depth:] = [narrowed(by_depth[depth - 1], tree, node)]
        then = f"{tree.target.name} = {prediction_text(tree, node)}"
        if not tree.is_split[node]:
            start = f"IF {rule_text(tree, by_depth[-1])} THEN" if node else "ALWAYS"
            lines.append(f"{start} {then}  ({_evidence(tree, node)})")
        elif values := values_without_rows(tree, node):
            conditions = rule_text(tree, by_depth[-1]), f"{asked_at(tree, node)} is {listed(values, 20, 'or')}"
            lines.append(f"IF {' and '.join(filter(None, conditions))} THEN {then}  (no rows; the {fallback} above)")
    heading = [f"For the rows{_subgroup(tree)}:"] if tree.dataset.filters else []
    return "\n".join([*heading, *lines]) + "\n"


def _subgroup(tree: Tree) -> str:
    return f" where {subgroup_text(tree.dataset.filters)}" if tree.dataset.filters else ""


def _evidence(tree: Tree, node: int) -> str:
    statistics, rows = tree.statistics[node], counted(int(tree.sizes[node]), "row")
    if isinstance(tree.target, Quantity):
        return f"{size_text(tree, node)}, SD {tree.target.show(deviation(statistics))}"
    right, rate = statistics[tree.prediction[node]], rate_text(tree, node)
    evidence = f"{right:,} of {rows}"
    if tree.target.weights:
        evidence = f"{weight_text(right)} of {weight_text(tree.weights[node])} by weight, in {rows}"
    return f"{evidence}; {rate}" if rate else evidence


def facts_of(tree: Tree, node: int) -> list[str]:
    measure = tree.measure
    facts = [f"{measure.impurity.name} {tree.show(tree.impurity[node])}"]
    if rate := rate_text(tree, node):
        facts.insert(0, rate)
    if not tree.is_split[node]:
        return [*facts, STOP_NAMES.get(tree.status(node), "open")]
    facts.append(f"{measure.score_name} {tree.show(tree.score[node])}")
    return [*facts, f"forced, giving up {tree.show(tree.given_up(node))}"] if tree.is_forced[node] else facts
