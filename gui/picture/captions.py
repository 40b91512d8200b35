"""The words on the cards and edges of one tree."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from engine.arrays import Array
from engine.data.target import Classes, Quantity
from engine.drawing.graph import empty_leaf_of
from engine.drawing.options import Style
from engine.drawing.spreads import axis_of, histograms
from engine.explain.practice import Practice
from engine.id3.describing import STOP_NAMES, size_text
from engine.id3.measures import SPREAD
from engine.id3.naming import label_of, question_text, values_without_rows
from engine.id3.nodes import Status
from engine.id3.questions import Question
from engine.id3.scores import TOLERANCE, deviation
from engine.id3.tree import Tree
from engine.judge.evaluate import Trial
from engine.wording import brief_amount, counted, listed, shortened, weight_text
from gui.picture.cards import Content, Look, Summary
from gui.picture.theme import Shade


def captions(
    tree: Tree, nodes: Sequence[int], folded: set[int], style: Style, trial: Trial | None, practice: Practice | None
) -> Iterator[tuple[Content, str]]:
    """For each node, parents first: its card's content, and the label of the edge into it."""
    real = np.array([node if node >= 0 else empty_leaf_of(node) for node in nodes])
    attributes, measure, is_quantity = tree.dataset.attributes, tree.measure, isinstance(tree.target, Quantity)
    show, score_name = (brief_amount, "fall") if is_quantity else (measure.show, measure.score_name)
    waiting = practice.undecided(tree) if practice else tree.open_nodes
    next_node = next(iter(waiting if practice else tree.next_to_split), None)
    below = tree.total_below(np.ones(len(tree), np.intp)) - 1 if folded else None
    arrays = tree.statuses, tree.is_forced, tree.branch, tree.parent, tree.impurity, tree.score
    facts = zip(*(array[real].tolist() for array in arrays), np.isin(real, waiting).tolist(), strict=True)
    summaries = _quantity_summaries(tree, real) if is_quantity else _class_summaries(tree, real)
    questions: dict[int, Question] = {}

    for node, summary, (status, forced, branch, parent, impurity, score, is_open) in zip(
        nodes, summaries, facts, strict=True
    ):
        if node < 0:
            empty = listed(values_without_rows(tree, empty_leaf_of(node)), 4, "or")
            yield Content(Look.EMPTY, Summary(summary.answer, summary.hue), summary.answer, verdict="no rows"), empty
            continue
        mixed = f"{measure.impurity.name} {show(impurity)}" if style.entropy else ""
        extras: tuple[tuple[str, str], ...] = ()
        if status == Status.SPLIT:
            question = questions[node] = tree.question(node)
            look, title = Look.FORCED if forced else Look.SPLIT, question_text(attributes[question.attribute], question)
            title = title if title.endswith("?") else f"{title}?"
            verdict = f"{score_name} {show(score)}" if style.gain else ""
            if forced:
                cost = f", gave up {show(tree.given_up(node))}" if tree.given_up(node) else ", at no cost"
                extras = ((f"forced{cost if style.gain else ''}", "forced"),)
        elif is_open:
            look, title, verdict = (Look.NEXT, "next", "") if node == next_node else (Look.OPEN, "open", "")
            if practice:
                mixed, summary = "", summary._replace(spread="")
        else:
            look, title, verdict = Look.LEAF, summary.answer, STOP_NAMES[status] + (", tie" if summary.is_tie else "")
        if measure.impurity is SPREAD:
            # The line of the impurity says it already.
            summary = summary._replace(spread="" if mixed else summary.spread)
        if trial:
            extras += ((_test_result(trial, node), "muted"),)
        mark = ""
        if below is not None and node in folded:
            mark = f"+ {counted(int(below[node]), 'node')}, {counted(int(tree.sizes[node]), 'row')}"
        edge = ""
        if asked := questions.get(parent):
            edge = label_of(attributes[asked.attribute], asked.condition(attributes[asked.attribute], branch))
        digits = len(str(node)) if style.numbers else 0
        yield Content(look, summary, title, mixed, verdict, extras, digits, mark), edge


def _class_summaries(tree: Tree, nodes: Array) -> Iterator[Summary]:
    classes, target = tree.dataset.classes, tree.target
    assert isinstance(target, Classes)
    # A leaf that says only "1" tells nothing on a slide.
    is_numbered = all(map(str.isdecimal, classes))
    answers = [f"{shortened(target.name, 20)} = {name}" for name in classes] if is_numbered else classes
    statistics, known = tree.statistics[nodes], dict[tuple[float, ...], Summary]()
    ties = (target.is_commonest(statistics).sum(1) > 1).tolist()
    rows, majorities = tree.sizes[nodes].tolist(), tree.prediction[nodes].tolist()
    for node, counts, size, majority, is_tie in zip(
        nodes.tolist(), statistics.tolist(), rows, majorities, ties, strict=True
    ):
        key = size, *counts
        if key not in known:
            present = tuple((index, classes[index], count) for index, count in enumerate(counts) if count)
            known[key] = Summary(
                answers[majority], majority, size_text(tree, node), present, is_tie, target.weights is not None
            )
        yield known[key]


def _quantity_summaries(tree: Tree, nodes: Array) -> Iterator[Summary]:
    show, means = tree.target.show, tree.prediction[nodes]
    places, spreads = axis_of(tree.dataset).share_along(means).tolist(), deviation(tree.statistics[nodes]).tolist()
    for node, mean, place, spread, bars in zip(
        nodes.tolist(), means.tolist(), places, spreads, histograms(tree, nodes), strict=True
    ):
        yield Summary(
            show(mean), Shade.at(place), size_text(tree, node), spread=show(spread), histogram=bars, mean_at=place
        )


def _test_result(trial: Trial, node: int) -> str:
    target, reached, loss = trial.tree.target, float(trial.reached[node]), float(trial.loss[node])
    if not reached:
        return "no test rows"
    if isinstance(target, Quantity):
        return f"test: RMSE {target.show(math.sqrt(loss / reached))}"
    right = reached - loss if reached - loss > TOLERANCE * reached else 0
    return f"test: {weight_text(right)} of {weight_text(reached)} right"
