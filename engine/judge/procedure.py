"""How a tree was made, in a form that can be followed again: after an edit, or in each fold."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.data.dataset import Dataset
from engine.data.table import Table
from engine.id3.nodes import Status
from engine.id3.replay import Choice, choices_in, passed_over, regrow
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

    def __str__(self) -> str:
        own = " and your choices" if self.choices else ""
        if self.pruning is None:
            size = "a whole tree" if self.splits is None else f"a tree of {counted(self.splits, 'split')}"
        elif self.pruning.is_best_size:
            size = "a tree whose best size is found again in each fold,"
        else:
            leaves = "" if self.pruning.by_itself else f" to {counted(self.pruning.leaves, 'leaf', 'leaves')}"
            size = f"a tree after {self.pruning.method} pruning{leaves},"
        return f"{size} with these settings{own}"


class Followed(NamedTuple):
    tree: Tree
    # The number of choices that no longer apply.
    lost: int
    sizing: Sizing | None = None


def procedure_of(tree: Tree, earlier: Procedure) -> Procedure:
    """`earlier` is what was noted when the tree was last grown again or pruned."""
    choices, pruning = tuple(choices_in(tree, earlier.choices)), earlier.pruning
    is_finished = not len(tree.open_nodes)
    if pruning and (choices, tree.leaf_count) == (earlier.choices, pruning.leaves) and (is_finished or earlier.splits):
        return earlier
    if (tree.statuses == Status.PRUNED).any():
        # It has been changed since it was pruned, and the nearest thing is the same pruning to the same size.
        method = pruning.method if pruning else Method.COST_COMPLEXITY
        return Procedure(choices, None, pruning=Pruning(method, tree.leaf_count, by_itself=False))
    return Procedure(choices, None if is_finished and len(tree) > 1 else len(tree.steps), passed_over(tree))


def follow(
    procedure: Procedure, dataset: Dataset, rules: Rules, table: Table, seed: int, validation: Examples | None
) -> Followed:
    pruning = procedure.pruning
    if pruning and pruning.is_best_size:
        sizing = sizing_of(dataset, rules, procedure.choices, table, seed)
        return Followed(sizing.tree(sizing.best), sizing.lost, sizing)
    tree, lost = regrow(dataset, rules, procedure.choices, procedure.splits, procedure.left_open)
    if pruning is None:
        return Followed(tree, lost)
    plan = plan_pruning(tree, pruning.method, validation)
    return Followed(plan.apply() if pruning.by_itself else plan.down_to(pruning.leaves), lost)
