"""What a slide says about a step or a level: its title, the candidates' gains, and a sentence."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from engine.explain.narration import after_split, candidate_name, ranked_by
from engine.id3.candidates import Candidate, candidates_at, with_question_in_use
from engine.id3.moves import as_of_step
from engine.id3.naming import asked_at, rule
from engine.id3.tree import Tree
from engine.wording import capitalised, counted, listed, shortened

_MOST_LINES, _MOST_SIDE_BY_SIDE = 6, 3


class SlideWords(NamedTuple):
    title: str
    # With its heading; empty before the first step.
    table: list[list[str]]
    sentence: str


def opening_words(tree: Tree, title: str) -> SlideWords:
    sentence = f"All {counted(int(tree.sizes[0]), 'row')} start at the root."
    return SlideWords(title or f"Predicting {shortened(tree.target.name)}", [], sentence)


def words_for(tree: Tree, nodes: Sequence[int], level: int | None) -> SlideWords:
    """For a slide that adds the splits at `nodes`: one step, or a `level`."""
    measure, first = capitalised(tree.measure.score_name), nodes[0]
    if len(nodes) == 1:
        number = tree.steps.tolist().index(first) + 1
        so_far = as_of_step(tree, number)
        sentence = after_split(so_far, so_far.find(tree.key(first)) or 0, who="we").partition(": ")[2]
        if first:
            sentence = sentence.replace(
                f"at node {so_far.find(tree.key(first))}", f"Where {shortened(rule(tree, first, 24), 70)}", 1
            )
        candidates = with_question_in_use(tree, first, candidates_at(tree, first))[:_MOST_LINES]
        table = [["Split on", measure], *([candidate_name(tree, each), _score(tree, each)] for each in candidates)]
        title = f"Level {level}" if level else f"Step {number}"
        return SlideWords(
            f"{title}: split on {asked_at(tree, first, 44)}",
            table,
            re.sub("^we ", "We ", sentence),
        )
    splits = [f"node {node} on {asked_at(tree, node, 30)}" for node in nodes]
    how = "Some splits were forced" if tree.is_forced[nodes].any() else f"Each takes its highest {ranked_by(tree)}"
    sentence = f"We split {listed(splits, 4)}. {how}."
    return SlideWords(f"Level {level}: {counted(len(nodes), 'split')}", _level_table(tree, nodes), sentence)


def _score(tree: Tree, candidate: Candidate) -> str:
    return ("★ " if candidate.top else "") + tree.show(candidate.score)


def _level_table(tree: Tree, nodes: Sequence[int]) -> list[list[str]]:
    measure = capitalised(tree.measure.score_name)
    if len(nodes) > _MOST_SIDE_BY_SIDE:
        largest = sorted(sorted(nodes, key=lambda node: -tree.weights[node])[:_MOST_LINES])
        return [
            ["Split", measure],
            *([f"#{node} {asked_at(tree, node, 40)}", tree.show(tree.score[node])] for node in largest),
        ]
    by_node = [{each.question.attribute: each for each in candidates_at(tree, node)} for node in nodes]
    # Every node's best comes before any node's second.
    ranked = dict.fromkeys(index for rank in zip_longest(*by_node) for index in rank if index is not None)
    lines = [
        [
            tree.dataset.attributes[index].name,
            *(_score(tree, each[index]) if index in each else "–" for each in by_node),
        ]
        for index in list(ranked)[:_MOST_LINES]
    ]
    return [[measure, *(f"#{node}" for node in nodes)], *lines]
