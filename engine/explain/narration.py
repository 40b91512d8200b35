"""What happened and why, in a plain sentence."""

from collections.abc import Sequence

from engine.data.target import Quantity, cutoff_of, with_interest
from engine.id3.candidates import Candidate, candidates_at
from engine.id3.describing import prediction_text, rate_text, statistics_text, stop_reason, tied_classes
from engine.id3.measures import GINI
from engine.id3.naming import asked_at, label_of, question_text, rule, way_in
from engine.id3.nodes import Status
from engine.id3.tree import Tree
from engine.wording import counted, cutoff_text, listed, shortened, weight_text

_NAME = 44

# From here on, a finished tree is too large to read, and Best size is put forward.
ROWS_OF_A_REAL_TABLE = 100


def score_text(tree: Tree, value: float) -> str:
    return tree.show(value) + tree.measure.unit


def ranked_by(tree: Tree) -> str:
    return f"{tree.measure.score_name} after the charge" if tree.rules.charge else tree.measure.score_name


def candidate_name(tree: Tree, candidate: Candidate) -> str:
    return question_text(tree.dataset.attributes[candidate.question.attribute], candidate.question, _NAME)


def why_split(tree: Tree, node: int, candidates: Sequence[Candidate] | None = None, who: str = "you") -> str:
    """Why a split node asks what it does, or why an open one is about to."""
    candidates = candidates_at(tree, node) if candidates is None else candidates
    measure, asked, question = tree.measure.score_name, asked_at(tree, node, _NAME), tree.question(node)
    best = score_text(tree, float(tree.best_score[node]))
    if tree.is_forced[node]:
        forced = f"{who} forced {asked}, whose {measure} is {score_text(tree, float(tree.score[node]))}"
        if tree.given_up(node) and candidates:
            cost = tree.show(tree.given_up(node))
            return f"{forced}, giving up {cost} against {candidate_name(tree, candidates[0])}"
        return forced if tree.rules.charge else f"{forced}, which no other column beats"
    rivals = [candidate_name(tree, c) for c in candidates if c.top and c.question.attribute != question.attribute]
    if rivals:
        is_first = candidates[0].question.attribute == question.attribute
        how = "wins as the first column" if is_first else "was picked"
        return f"{asked} ties with {listed(rivals, 3)} at {best} and {how}"
    if (
        tree.rules.charge
        and candidates
        and max(c.score for c in candidates) > candidates[0].score + tree.tolerance(node)
    ):
        return f"{asked} has a {measure} of {best}: the highest, once columns are charged for offering many splits"
    if tree.measure is GINI:
        weighted = tree.show(max(float(tree.impurity[node] - tree.best_score[node]), 0))
        return f"{asked} has the lowest weighted Gini, {weighted}, and so the highest {measure}, {best}"
    return f"{asked} has the highest {measure}, {best}"


def after_split(tree: Tree, node: int, who: str = "you") -> str:
    pure = [child for child in tree.children(node) if tree.status(child) == Status.PURE]
    names = [shortened(label_of(*way_in(tree, child)), 24) for child in pure[:3]]
    outcome = ""
    if len(pure) == len(tree.children(node)):
        outcome = "; every branch is pure"
    elif len(pure) > 3:
        outcome = f"; {len(pure):,} branches are pure, so they are leaves"
    elif pure:
        outcome = f"; {listed(names)} {'are pure, so they are leaves' if pure[1:] else 'is pure, so it is a leaf'}"
    where = f"at node {node}, " if node else ""
    done = "" if len(tree.open_nodes) else " The tree is finished."
    return f"Step {len(tree.steps):,}: {where}{why_split(tree, node, who=who)}{outcome}.{done}"


def after_growth(before: Tree, after: Tree) -> str:
    added = len(after.steps) - len(before.steps)
    if added == 1:
        return after_split(after, int(after.steps[-1]))
    measure = ranked_by(after)
    how = "some of them forced" if after.is_forced[after.steps[-added:]].any() else f"each by the highest {measure}"
    return f"Split {counted(added, 'node')}, {how}. {standing(after)}" if added > 0 else standing(after)


def standing(tree: Tree) -> str:
    if len(tree) == 1 and not len(tree.open_nodes):
        return f"The root is a leaf, because {stop_reason(tree, 0)}."
    if len(tree) == 1:
        weight = f", with a weight of {weight_text(tree.weights[0])}" if tree.target.weights else ""
        shortcut = ", or Best size for a whole small tree" if tree.sizes[0] >= ROWS_OF_A_REAL_TABLE else ""
        return (
            f"{counted(int(tree.sizes[0]), 'row')} at the root{weight}. Press Step to make the first split{shortcut}."
        )
    if len(tree.open_nodes):
        return f"{counted(len(tree.open_nodes), 'node is', 'nodes are')} still open."
    leaves, levels = counted(tree.leaf_count, "leaf", "leaves"), counted(len(tree.levels) - 1, "level")
    return f"The tree is finished, with {leaves} and {levels} of splits."


def about_node(tree: Tree, node: int, candidates: Sequence[Candidate]) -> str:
    if tree.status(node) in (Status.OPEN, Status.SPLIT):
        return why_split(tree, node, candidates, who="You") + "."
    first, tied = (
        shortened(prediction_text(tree, node), _NAME),
        [shortened(name, _NAME) for name in tied_classes(tree, node)],
    )
    first = f"the mean of its rows, {first}" if isinstance(tree.target, Quantity) else first
    tie = f", which ties with {listed(tied, 3)} and comes first in sorted order" if tied else ""
    cutoff = cutoff_of(tree.target)
    how = "" if cutoff is None else f", by your cut-off of {cutoff_text(cutoff)}"
    rate = f" It has {rate_text(tree, node)}." if with_interest(tree.target) else ""
    return f"A leaf, because {stop_reason(tree, node)}.{rate} It predicts {first}{tie}{how}."


def about_in_brief(tree: Tree, node: int) -> str:
    """For a tooltip or a screen reader."""
    asks = f"\nSplit on {asked_at(tree, node)}" if tree.is_split[node] else ""
    return f"Node {node}: {rule(tree, node) or 'all rows'}\n{statistics_text(tree, node)}{asks}"
