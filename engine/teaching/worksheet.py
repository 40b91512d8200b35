"""A worksheet: the task, the table and room to work. Nothing on it depends on the answer."""

import numpy as np

from engine.data.target import Quantity
from engine.explain.narration import ranked_by
from engine.id3.measures import ENTROPY
from engine.id3.naming import asked_at
from engine.id3.nodes import Status
from engine.id3.rules import Categories
from engine.id3.tree import Tree
from engine.project.work import Work
from engine.teaching.blocks import Blanks, Block, Cells, Heading, Paragraph, Room, note
from engine.teaching.solution import MOST_COLUMNS, table_blocks
from engine.wording import capitalised, counted, listed, number

# However many the tree needs: their number would be a hint.
_FURTHER_NODES = 3


def worksheet(work: Work) -> list[Block]:
    tree = work.grown
    blocks: list[Block] = [Blanks(["Name", "Date"]), Heading("The task"), *map(Paragraph, _task(tree))]
    blocks += [*table_blocks(tree.dataset), Heading("The root"), *_form(tree, [])]
    blocks += [Heading("The other nodes"), note("Use as many of these as you need, and more paper if they run out.")]
    for _ in range(_FURTHER_NODES):
        blocks += _form(tree, ["The rows where"])
    return [*blocks, Heading("Your tree"), Room(85)]


def _form(tree: Tree, prompts: list[str]) -> list[Block]:
    measure, summary = tree.measure, "Rows and mean" if isinstance(tree.target, Quantity) else "Class counts"
    heading = ["Split on", f"{summary} and {measure.impurity.name} of each branch", f"Weighted {measure.impurity.name}"]
    names = [f"{each.name} ≤" if each.numeric else each.name for each in tree.dataset.attributes[:MOST_COLUMNS]]
    heading += ["Gain", "Split information"] if measure.is_ratio else []
    heading.append(capitalised(measure.score_name))
    return [
        Blanks([*prompts, summary, capitalised(measure.impurity.name)]),
        Cells([heading, *([name, *[""] * (len(heading) - 1)] for name in names)], is_form=True),
        Blanks(["The split to make, or the leaf's answer"]),
    ]


def _task(tree: Tree) -> list[str]:
    dataset, rules, measure = tree.dataset, tree.rules, tree.measure
    logarithms = " Use logarithms to base 2." if measure.impurity is ENTROPY else ""
    first = (
        f"Grow a decision tree that predicts {tree.target.name} from the table below, as ID3 does. At each node, "
        f"take the split with the highest {ranked_by(tree)}.{logarithms} Show your working, "
        f"give results to {counted(dataset.decimals, 'decimal')}, and draw the tree."
    )
    how = []
    if tree.target.weights:
        how.append(f"Each row counts as much as its {tree.target.weights.name}.")
    if measure.impurity.for_quantity:
        how.append("Divide by n, not by n − 1. A leaf predicts its mean.")
    if not all(attribute.numeric for attribute in dataset.attributes):
        how.append(_ABOUT_CATEGORIES[rules.categories])
    if any(attribute.numeric for attribute in dataset.attributes):
        by_gain = ", and keep the one with the highest gain" if measure.is_ratio else ""
        how.append(f"For a number, try every threshold halfway between two neighbouring values{by_gain}.")
    if any(attribute.missing[dataset.rows].any() for attribute in dataset.attributes):
        how.append(
            "Missing numbers join the better side."
            if rules.join_missing
            else "Missing cells take a branch of their own."
        )
    how.append("Of columns that tie, take the first.")
    how.append(f"A node is a leaf when {listed(_stops(tree), 10, 'or')}.")
    if rules.max_leaves:
        how.append(f"Make the most useful splits first, and stop at {counted(rules.max_leaves, 'leaf', 'leaves')}.")
    return [first, " ".join(how), *_instructions(tree)]


_ABOUT_CATEGORIES = {
    Categories.EACH_VALUE: "A category gives a branch for each of its values.",
    Categories.YES_NO: "For a category, ask about one value against the rest.",
    Categories.TWO_GROUPS: "For a category, split its values into the best two groups.",
}


def _stops(tree: Tree) -> list[str]:
    rules = tree.rules
    stops = ["its rows agree", "no column separates them" if rules.split_at_no_gain else "no split gains anything"]
    if rules.max_depth is not None:
        stops.append(f"it is {counted(rules.max_depth, 'level')} below the root")
    if rules.min_rows > 2:
        stops.append(f"it has fewer than {rules.min_rows:,} rows")
    if rules.min_leaf > 1:
        stops.append(f"every split leaves a branch with fewer than {rules.min_leaf:,} rows")
    if rules.min_gain:
        stops.append(f"its best {tree.measure.score_name} is below {number(rules.min_gain)}")
    return stops


def _instructions(tree: Tree) -> list[str]:
    """The teacher's own choices. Nodes go by number, since a rule would tell the splits above them."""
    nodes, sentences = np.flatnonzero(tree.is_forced | (tree.statuses == Status.BY_USER)).tolist(), []
    for node in nodes:
        where = f"node {node}" if node else "the root"
        action = f"split {where} on {asked_at(tree, node)}" if tree.is_split[node] else f"make {where} a leaf"
        sentences.append(f"Whatever you find there, {action}.")
    if any(nodes):
        orders = [", ".join(each.labels[:12]) for each in tree.dataset.attributes[:MOST_COLUMNS] if each.labels]
        order = "; ".join([*orders, "≤ before >; missing last"])
        sentences.append(f"Nodes are numbered level by level from 0 at the root. Branches go in this order: {order}.")
    return [" ".join(sentences)] if sentences else []
