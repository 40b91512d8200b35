"""The words on the cards and edges of one tree."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np

from engine.arrays import Array
from engine.data.target import Classes, Quantity, cutoff_of, with_interest
from engine.drawing.graph import DrawnTree
from engine.drawing.options import CardSize, Style
from engine.drawing.spreads import axis_of, histograms
from engine.explain.practice import Practice
from engine.id3.describing import STOP_NAMES, size_text
from engine.id3.measures import SPREAD
from engine.id3.nodes import Status
from engine.id3.scores import TOLERANCE, deviation, shares
from engine.id3.tree import Tree
from engine.judge.evaluate import Trial
from engine.wording import (
    brief_amount,
    counted,
    lift_text,
    rate_percent,
    shortened,
    told_apart,
    weight_text,
    whole_percent,
)
from gui.picture.content import Content, Look, Summary
from gui.picture.theme import Hue, Shade

# In characters.
_LONGEST_IN_FULL, _LONGEST_COMPACT, _LONGEST_CLASS = 140, 80, 36
_DEEPEST_LIFT = 4


@dataclass(frozen=True)
class Marks:
    """What the cards show beside the tree's own figures."""

    trial: Trial | None = None
    practice: Practice | None = None
    names: Mapping[int, str] = field(default_factory=dict)


def captions(drawn: DrawnTree, style: Style, marks: Marks) -> list[Content]:
    """For each node of the graph, in its order."""
    tree, real = drawn.tree, np.array([each.source for _, each in drawn.nodes()])
    measure, is_quantity = tree.measure, isinstance(tree.target, Quantity)
    show: Callable[[float], str] = tree.show
    score_name = measure.score_name
    if is_quantity:
        show, score_name = partial(brief_amount, decimals=tree.dataset.decimals), "fall"
    is_full = style.cards == CardSize.FULL
    impurity_name = measure.impurity.name if is_full else measure.impurity.symbol
    if style.plain:
        style, marks = replace(style, entropy=False, gain=False, numbers=False), Marks(names=marks.names)
    waiting = marks.practice.undecided(tree) if marks.practice else tree.next_to_split
    is_waiting = np.isin(real, waiting) if marks.practice else tree.statuses[real] == Status.OPEN
    arrays = tree.statuses, tree.is_forced, tree.impurity, tree.score
    facts = zip(*(array[real].tolist() for array in arrays), is_waiting.tolist(), strict=True)
    contents, longest = [], _LONGEST_IN_FULL if is_full else _LONGEST_COMPACT

    for (node, this), summary, (status, forced, impurity, score, is_open) in zip(
        drawn.nodes(), summaries(tree, real), facts, strict=True
    ):
        way_in = "" if node == drawn.root else drawn.branch_to[node].label(longest)
        if this.is_empty:
            contents.append(
                Content(
                    Look.EMPTY, Summary(summary.answer, summary.hue), summary.answer, verdict="no rows", way_in=way_in
                )
            )
            continue
        mixed = f"{impurity_name} {show(impurity)}" if style.entropy else ""
        extras: tuple[tuple[str, str], ...] = ((_test_result(marks.trial, node), "muted"),) if marks.trial else ()
        if this.split:
            look, title = Look.SPLIT, this.split.text
            title = title if title.endswith("?") else f"{title}?"
            verdict = f"{score_name} {show(score)}" if style.gain else ""
            if forced and not style.plain:
                cost = f", gave up {show(tree.given_up(node))}" if tree.given_up(node) else ", at no cost"
                look, extras = Look.FORCED, ((f"forced{cost if style.gain and is_full else ''}", "forced"), *extras)
        elif style.plain:
            look, title, verdict = Look.LEAF, summary.answer, ""
        elif is_open:
            look, title, verdict = (Look.NEXT, "next", "") if node == waiting[0] else (Look.OPEN, "open", "")
            if marks.practice:
                mixed, summary = "", summary._replace(spread="")
        else:
            look, title, verdict = Look.LEAF, summary.answer, STOP_NAMES[status] + (", tie" if summary.is_tie else "")
        if measure.impurity is SPREAD and mixed:
            summary = summary._replace(spread="")
        mark = ""
        if below := this.hidden:
            mark = f"+ {counted(below, 'node')}" if is_full else f"+{below:,}"
        digits = len(str(node)) if style.numbers else 0
        contents.append(
            Content(look, summary, title, mixed, verdict, extras, digits, mark, way_in, marks.names.get(node, ""))
        )
    return _shortened(contents, longest)


def summaries(tree: Tree, nodes: Array) -> Iterator[Summary]:
    return _quantity_summaries(tree, nodes) if isinstance(tree.target, Quantity) else _class_summaries(tree, nodes)


def hues_of(tree: Tree, nodes: Array) -> tuple[list[Hue], list[float]]:
    """What each node is coloured by, and how strongly: by its rate, or by how far its majority is from a tie."""
    if isinstance(tree.target, Quantity):
        return [*map(Shade.at, axis_of(tree.dataset).share_along(tree.prediction[nodes]).tolist())], [1.0] * len(nodes)
    if target := with_interest(tree.target):
        # A rare class would leave every card white, so the deepest shade comes at a few times the average.
        deepest = min(_DEEPEST_LIFT * float(target.rate(tree.statistics[0])), 1) or 1
        strengths = (target.rate(tree.statistics[nodes]) / deepest).clip(0, 1) ** 0.75
        return [target.positive] * len(nodes), strengths.round(2).tolist()
    even = 1 / max(len(tree.dataset.classes), 2)
    strengths = (shares(tree.statistics[nodes]).max(1) - even) / (1 - even)
    return tree.prediction[nodes].tolist(), strengths.clip(0, 1).round(2).tolist()


def class_names(tree: Tree) -> list[str]:
    return list(map(_short_names(tree.dataset.classes).__getitem__, tree.dataset.classes))


@lru_cache(maxsize=8)
def _short_names(classes: tuple[str, ...]) -> dict[str, str]:
    return told_apart(classes, _LONGEST_CLASS)


def _shortened(contents: list[Content], most: int) -> list[Content]:
    texts = [text for content in contents for text in (content.title, content.way_in, content.name)]
    if max(map(len, texts)) <= most:
        return contents
    short = told_apart(texts, most)
    return [
        each._replace(title=short[each.title], way_in=short[each.way_in], name=short[each.name]) for each in contents
    ]


def _share_of_all(weight: float, tree: Tree) -> str:
    return f"{whole_percent(weight / tree.weights[0])} of all"


def _class_summaries(tree: Tree, nodes: Array) -> Iterator[Summary]:
    classes, target = class_names(tree), tree.target
    assert isinstance(target, Classes)
    # A leaf that says only "1" tells nothing on a slide.
    is_numbered = all(map(str.isdecimal, classes))
    answers = [f"{shortened(target.name, 20)} = {name}" for name in classes] if is_numbered else classes
    statistics, known = tree.statistics[nodes], dict[tuple[float, ...], Summary]()
    ties = ((target.is_commonest(statistics).sum(1) > 1) & (cutoff_of(target) is None)).tolist()
    rows, majorities, strengths = tree.sizes[nodes].tolist(), tree.prediction[nodes].tolist(), hues_of(tree, nodes)[1]
    for node, counts, size, majority, strength, is_tie in zip(
        nodes.tolist(), statistics.tolist(), rows, majorities, strengths, ties, strict=True
    ):
        key = size, *counts
        if key not in known:
            present = tuple((index, classes[index], count) for index, count in enumerate(counts) if count)
            known[key] = Summary(
                answers[majority],
                majority,
                size_text(tree, node),
                _share_of_all(sum(counts), tree),
                present,
                strength,
                is_tie,
                target.weights is not None,
            )
            if target.interest:
                known[key] = _with_rate(known[key], tree, node, target)
        yield known[key]


def _with_rate(summary: Summary, tree: Tree, node: int, target: Classes) -> Summary:
    rate, average = target.rate(tree.statistics[[node, 0]]).tolist()
    return summary._replace(
        positive=target.positive,
        rate=f"{rate_percent(rate)} {shortened(target.positive_name, _LONGEST_CLASS)}",
        lift=lift_text(rate / average) if node and rate else "",
    )


def _quantity_summaries(tree: Tree, nodes: Array) -> Iterator[Summary]:
    show, means = tree.target.show, tree.prediction[nodes]
    places, spreads = axis_of(tree.dataset).share_along(means).tolist(), deviation(tree.statistics[nodes]).tolist()
    for node, mean, place, spread, bars in zip(
        nodes.tolist(), means.tolist(), places, spreads, histograms(tree, nodes), strict=True
    ):
        yield Summary(
            show(mean),
            Shade.at(place),
            size_text(tree, node),
            _share_of_all(tree.weights[node], tree),
            spread=show(spread),
            histogram=bars,
            mean_at=place,
        )


def _test_result(trial: Trial, node: int) -> str:
    target, reached, loss = trial.tree.target, float(trial.reached[node]), float(trial.loss[node])
    if not reached:
        return "no test rows"
    if isinstance(target, Quantity):
        return f"test: RMSE {target.show(math.sqrt(loss / reached))}"
    right = reached - loss if reached - loss > TOLERANCE * reached else 0
    return f"test: {weight_text(right)} of {weight_text(reached)} right"
