"""A whole handout: a solution, or a worksheet or its key in each of its versions."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from engine.drawing.options import Handout, HandoutKind
from engine.id3 import moves
from engine.id3.replay import regrow
from engine.project import commands
from engine.project.work import Work
from engine.teaching.blocks import Block, Heading, NewPage
from engine.teaching.solution import MOST_ROWS, MOST_STEPS, solution
from engine.teaching.versions import versions_of
from engine.teaching.worksheet import worksheet


class Paper(NamedTuple):
    title: str
    blocks: list[Block]


def papers_for(work: Work, handout: Handout, title: str) -> list[Paper]:
    """One, or a worksheet and then its key."""
    title = title or f"Predicting {work.grown.target.name} with ID3"
    if handout.kind == HandoutKind.SOLUTION:
        return [Paper(title, [Heading(title, 1), *solution(with_steps(work))])]
    if handout.versions:
        versions, seed = _versions(work, handout.versions), handout.versions.seed
        named = [(f": version {seed}-{number}", each) for number, each in enumerate(versions, 1)]
    else:
        named = [("", _as_a_student_grows_it(work))]

    def paper(name: str, blocks_of: Callable[[Work], list[Block]]) -> Paper:
        blocks: list[Block] = []
        for label, each in named:
            blocks += [NewPage(), Heading(name + label, 1), *blocks_of(each)]
        return Paper(name, blocks[1:])

    papers = [] if handout.kind == HandoutKind.KEY else [paper(title, worksheet)]
    return papers if handout.kind == HandoutKind.WORKSHEET else [*papers, paper(f"Key to {title}", solution)]


def _as_a_student_grows_it(work: Work) -> Work:
    """Finished, with the teacher's own choices, and not pruned."""
    tree = work.grown
    if work.procedure.pruning:
        return work.with_tree(regrow(tree.dataset, tree.rules, work.procedure.choices, None)[0], "")
    return work.with_tree(moves.finish(commands.finish(work).grown), "")


def with_steps(work: Work) -> Work:
    """A tree that has not been stepped has nothing to show, so it is finished."""
    return work if len(work.grown.steps) else commands.finish(work)


def shortcomings(work: Work, handout: Handout) -> list[str]:
    """What the user should know of a table that is too large for paper."""
    told, steps = [], len(work.grown.steps)
    if handout.versions:
        return []
    if steps > MOST_STEPS and handout.kind != HandoutKind.WORKSHEET:
        told.append(f"The page has the first {MOST_STEPS} of {steps:,} steps.")
    if work.grown.sizes[0] > MOST_ROWS and handout.kind != HandoutKind.SOLUTION:
        told.append(
            f"Only {MOST_ROWS} of the rows are printed. Ask for versions to get tables that can be done by hand."
        )
    if work.procedure.pruning and handout.kind != HandoutKind.SOLUTION:
        told.append("The worksheet and its key are for the tree before pruning.")
    return told


# A preview asks for the same ones with every page that is turned.
_versions = lru_cache(maxsize=1)(versions_of)
