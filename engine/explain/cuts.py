"""The arithmetic behind one cut in pruning."""

import math

import numpy as np

from engine.data.target import Quantity
from engine.explain.formula import Answer, Fraction, Line, Term
from engine.explain.terms import added_up, plain_weight
from engine.id3.tree import Tree
from engine.judge.prune import CONFIDENCE_Z, Method, Plan, in_rows, pessimistic_errors
from engine.judge.weakest_link import Links
from engine.wording import amount, capitalised, figure

_MOST_LEAVES = 12


def cut_working(plan: Plan, node: int) -> list[Line]:
    if plan.links:
        return _weakest_link(plan, plan.links, node)
    tree, show = plan.tree, plan.errors_text
    if plan.method == Method.REDUCED_ERROR:
        what = "Squared error" if isinstance(tree.target, Quantity) else "Errors"
        as_leaf = [Line([(what,), ("= ", Answer(show(plan.leaf_errors[node])))], "As a leaf, on the validation rows")]
    else:
        as_leaf = _pessimistic(tree, node, show(plan.leaf_errors[node]))
    # By its turn, the cuts below a node have been made.
    children, is_cut = np.array(tree.children(node)), np.isin(tree.children(node), plan.cuts)
    parts = np.where(
        tree.is_split[children] & ~is_cut, plan.subtree_errors[children], plan.leaf_errors[children]
    ).tolist()
    total = float(plan.subtree_errors[node])
    if not math.isclose(sum(parts), total):
        # The rows that find no branch.
        parts.append(total - sum(parts))
    listed_parts = [*map(show, parts)] if len(parts) <= _MOST_LEAVES else []
    allowance = [(f"+ {plan.allowance}",)] if plan.allowance else []
    return [
        *as_leaf,
        Line([("Branches",), *added_up(listed_parts, show(total))], "As a split: the same for each branch"),
        Line([(show(plan.leaf_errors[node]),), (f"≤ {show(total)}",), *allowance], "So the leaf does as well"),
    ]


def _pessimistic(tree: Tree, node: int, result: str) -> list[Line]:
    rows = float(in_rows(tree, tree.weights[node]))
    errors = float(in_rows(tree, tree.target.by_majority.own_loss(tree.statistics[node])))
    upper, n = float(pessimistic_errors(np.array(rows), np.array(errors))) / rows, plain_weight(rows)
    rate: list[Term] = [
        ("f",),
        ("= ", Fraction(f"{plain_weight(errors)} + 0.5", n)),
        (f"= {figure(min((errors + 0.5) / rows, 1))}",),
    ]
    formula: list[Term] = [
        ("U",),
        ("= (f",),
        ("+ ", Fraction("z²", "2n")),
        ("+ z √(", Fraction("f (1 − f)", "n")),
        ("+ ", Fraction("z²", "4n²"), "))"),
        ("÷ (1",),
        ("+ ", Fraction("z²", "n"), ")"),
    ]
    return [
        Line(
            [(f"n = {n},",), (f"errors = {plain_weight(errors)},",), (f"z = {figure(CONFIDENCE_Z)}",)],
            "As a leaf: C4.5's upper limit U on the error rate",
        ),
        Line(rate),
        Line([*formula, (f"= {upper:.4f}",)]),
        Line([("Expected errors",), (f"= {n} × {upper:.4f}",), ("= ", Answer(result))]),
    ]


def _weakest_link(plan: Plan, links: Links, node: int) -> list[Line]:
    leaf, subtree, added = (
        plan.errors_text(plan.leaf_errors[node]),
        plan.errors_text(plan.subtree_errors[node]),
        int(links.added[node]),
    )
    what = capitalised(plan.loss_name or "training errors")
    price: list[Term] = [
        ("α",),
        ("= ", Fraction(f"{leaf} − {subtree}", f"{added + 1} − 1")),
        ("= ", Answer(amount(float(links.prices[node])))),
    ]
    return [
        Line([(what,), (f"= {leaf}",)], "As a leaf"),
        Line([(what,), (f"= {subtree}",)], f"As a split, with {added + 1:,} leaves"),
        Line(price, "Saved for each added leaf; the lowest is cut first"),
    ]
