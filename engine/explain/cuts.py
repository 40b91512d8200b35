"""The arithmetic behind one cut in pruning."""

import math
from functools import partial

import numpy as np

from engine.data.target import Quantity
from engine.explain.digits import Figure, weight_figure, with_enough_digits
from engine.explain.formula import Answer, Fraction, Line, Term
from engine.explain.terms import added_up, equals, figures_of, result_of
from engine.id3.tree import Tree
from engine.judge.intervals import rate_interval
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
        as_leaf = _pessimistic(tree, node, result_of(plan.leaf_errors[node], show))
    # By its turn, the cuts below a node have been made.
    children, is_cut = np.array(tree.children(node)), np.isin(tree.children(node), plan.cuts)
    parts = np.where(
        tree.is_split[children] & ~is_cut, plan.subtree_errors[children], plan.leaf_errors[children]
    ).tolist()
    total = float(plan.subtree_errors[node])
    if not math.isclose(sum(parts), total):
        # The rows that find no branch.
        parts.append(total - sum(parts))
    listed_parts = figures_of(parts, show) if len(parts) <= _MOST_LEAVES else []
    allowance = [(f"+ {plan.allowance}",)] if plan.allowance else []
    return [
        *as_leaf,
        Line([("Branches",), *added_up(listed_parts, result_of(total, show))], "As a split: the same for each branch"),
        Line([(show(plan.leaf_errors[node]),), (f"≤ {show(total)}",), *allowance], "So the leaf does as well"),
    ]


def _pessimistic(tree: Tree, node: int, result: str) -> list[Line]:
    rows = float(in_rows(tree, tree.weights[node]))
    errors = float(in_rows(tree, tree.target.by_majority.own_loss(tree.statistics[node])))
    upper, heading = float(pessimistic_errors(np.array(rows), np.array(errors))) / rows, "As a leaf"
    limit = result_of(upper, partial(figure, decimals=4))
    factors = with_enough_digits([weight_figure(rows), Figure(upper, limit)], np.prod, result)
    expected: list[Term] = [("Expected errors",), (f"= {factors[0]} × {factors[1]}",), equals(result)]
    rate = (errors + 0.5) / rows
    if not errors or rate > 1:
        return [Line(expected, heading)]
    figures = [Figure(rate, result_of(rate, figure)), Figure(CONFIDENCE_Z, figure(CONFIDENCE_Z)), weight_figure(rows)]
    f, z, n = with_enough_digits(figures, lambda each: float(rate_interval(each[0], each[2], each[1])[1]), limit)
    wrong, whole = with_enough_digits([*map(weight_figure, (errors, rows))], lambda each: (each[0] + 0.5) / each[1], f)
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
            [(f"n = {n},",), (f"errors = {wrong},",), (f"z = {z}",)],
            f"{heading}: C4.5's upper limit U on the error rate",
        ),
        Line([("f",), ("= ", Fraction(f"{wrong} + 0.5", whole)), (f"= {f}",)]),
        Line([*formula, (f"= {limit}",)]),
        Line(expected),
    ]


def _weakest_link(plan: Plan, links: Links, node: int) -> list[Line]:
    added, what = int(links.added[node]), capitalised(plan.loss_name or "training errors")
    result = result_of(links.prices[node], amount)
    errors = figures_of([plan.leaf_errors[node], plan.subtree_errors[node]], plan.errors_text)
    leaf, subtree = with_enough_digits(errors, lambda pair: (pair[0] - pair[1]) / added, result)
    price: list[Term] = [("α",), ("= ", Fraction(f"{leaf} − {subtree}", f"{added + 1} − 1")), equals(result)]
    return [
        Line([(what,), (f"= {leaf}",)], "As a leaf"),
        Line([(what,), (f"= {subtree}",)], f"As a split, with {added + 1:,} leaves"),
        Line(price, "Saved for each added leaf; the lowest is cut first"),
    ]
