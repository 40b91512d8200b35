"""How a tree was made, in a form that can be followed again: after an edit, or in each fold."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.data.dataset import Dataset
from engine.data.table import Table
from engine.id3.nodes import Status
from engine.id3.replay import (
    Choice,
    Regrowth,
    choices_in,
    passed_over,
    regrow,
    regrowths_in,
    with_choices,
    with_regrowths,
)
from engine.id3.rules import Rules
from engine.id3.tree import Tree
from engine.judge.examples import Examples
from engine.judge.prune import Method, plan_pruning
from engine.judge.sizing import Sizing, sizing_of
from engine.wording import counted


@dataclass(frozen=True)
class Pruning:
    method: Method
    # How many it left.
    leaves: int
    # Whether the method chose that size. If not, the user stopped early or went on.
    by_itself: bool = True
    # Splits with a higher step came afterwards.
    last_step: int = 0

    @property
    def is_best_size(self) -> bool:
        return self.method == Method.COST_COMPLEXITY and self.by_itself


@dataclass(frozen=True)
class Procedure:
    """How far the user grew a tree, by which choices of their own, and how they pruned it."""

    choices: tuple[Choice, ...] = ()
    # None for a finished tree.
    splits: int | None = 0
    # The routes of the nodes that were passed over.
    left_open: frozenset[int] = frozenset()
    pruning: Pruning | None = None
    # What the user did to the tree once it was pruned.
    later_choices: tuple[Choice, ...] = ()
    regrowths: tuple[Regrowth, ...] = ()

    @property
    def is_steered_since(self) -> bool:
        return bool(self.later_choices or self.regrowths)

    def __str__(self) -> str:
        own = " and your choices" if self.choices else ""
        if self.pruning is None:
            size = "a whole tree" if self.splits is None else f"a tree of {counted(self.splits, 'split')}"
        elif self.pruning.is_best_size:
            size = "a tree whose best size is found again in each fold,"
        else:
            leaves = "" if self.pruning.by_itself else f" to {counted(self.pruning.leaves, 'leaf', 'leaves')}"
            size = f"a tree after {self.pruning.method} pruning{leaves},"
        later = ", and then your changes to it" if self.is_steered_since else ""
        return f"{size} with these settings{own}{later}"


class Followed(NamedTuple):
    tree: Tree
    # As it was before the user's later changes.
    pruned: Tree
    # The number of choices that no longer apply.
    lost: int
    sizing: Sizing | None = None


def procedure_of(tree: Tree, earlier: Procedure) -> Procedure:
    """`earlier` is what was noted when the tree was last grown again or pruned."""
    choices, pruning = tuple(choices_in(tree, earlier.choices)), earlier.pruning
    is_finished, is_pruned = not len(tree.open_nodes), (tree.statuses == Status.PRUNED).any()
    if pruning and is_pruned:
        later = tuple(each for each in choices if each not in earlier.choices)
        regrowths = regrowths_in(tree, pruning.last_step)
        if later or regrowths:
            kept = tuple(each for each in choices if each not in later)
            return replace(earlier, choices=kept, later_choices=later, regrowths=tuple(regrowths))
    if pruning and (choices, tree.leaf_count) == (earlier.choices, pruning.leaves) and (is_finished or earlier.splits):
        return replace(earlier, later_choices=(), regrowths=())
    if is_pruned:
        # Some splits have been taken back, and the nearest thing is the same pruning to the same size.
        method = pruning.method if pruning else Method.COST_COMPLEXITY
        return Procedure(choices, None, pruning=Pruning(method, tree.leaf_count, by_itself=False))
    return Procedure(choices, None if is_finished and len(tree) > 1 else len(tree.steps), passed_over(tree))


def follow(
    procedure: Procedure, dataset: Dataset, rules: Rules, table: Table, seed: int, validation: Examples | None
) -> Followed:
    pruning, sizing = procedure.pruning, None
    if pruning and pruning.is_best_size:
        sizing = sizing_of(dataset, rules, procedure.choices, table, seed)
        pruned, lost = sizing.tree(sizing.best), sizing.lost
    else:
        pruned, lost = regrow(dataset, rules, procedure.choices, procedure.splits, procedure.left_open)
        if pruning:
            plan = plan_pruning(pruned, pruning.method, validation)
            pruned = plan.apply() if pruning.by_itself else plan.down_to(pruning.leaves)
    tree, lost_later = with_choices(pruned, procedure.later_choices)
    tree, lost_branches = with_regrowths(tree, procedure.regrowths)
    return Followed(tree, pruned, lost + lost_later + lost_branches, sizing)
