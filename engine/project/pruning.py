"""Commands that make a tree smaller."""

from dataclasses import replace

from engine.data.table import Table
from engine.id3.replay import choices_in, exact_choices_in
from engine.judge.examples import to_test
from engine.judge.figures import error_name, error_text
from engine.judge.procedure import Procedure, Pruning
from engine.judge.prune import VALIDATION_SHARE, Method, Plan, plan_pruning
from engine.judge.sizing import Sizing, plain_rules, rules_for_best_size
from engine.project.work import Work, rebuilt, revise
from engine.wording import counted


def with_validation_rows(work: Work) -> Work:
    if work.settings.validation_share:
        return work
    said = f"Held out {VALIDATION_SHARE:.0%} of the training rows for pruning, and grew the tree again without them."
    return revise(work, said, settings=replace(work.settings, validation_share=VALIDATION_SHARE))


def validate_on(work: Work, table: Table | None) -> Work:
    """Prune against the rows of another table, so that none need be held out of this one."""
    if table is not None:
        table = work.prepared(table)
        for each in work.each_target:
            to_test(table, each.grown.dataset, each.settings.conventions)
    said = f"Pruning against the rows of {table.name}." if table is not None else "There are no rows to prune against."
    return revise(replace(work, validation_table=table), said, settings=replace(work.settings, validation_share=0.0))


def plan_for(work: Work, method: Method, *, spare_forced: bool = True) -> Plan:
    validation = work.validation_for(work.grown.dataset) if method == Method.REDUCED_ERROR else None
    return plan_pruning(work.grown, method, validation, spare_forced=spare_forced)


def prune(work: Work, method: Method, count: int | None = None, *, spare_forced: bool = True) -> Work:
    """Make the first `count` cuts, or all that the method would."""
    if method == Method.COST_COMPLEXITY and count is None:
        return resize(work)
    before, plan = work.grown, plan_for(work, method, spare_forced=spare_forced)
    cuts = plan.cuts[:count]
    if count and not len(cuts):
        return work
    if len(cuts) == 1:
        pruned = work.with_tree(
            plan.apply(1), f"Pruned node {cuts[0]}: {plan.reason(int(cuts[0]))}.", before.key(int(cuts[0]))
        )
    elif len(cuts):
        tree = plan.apply(count)
        leaves = f"from {before.leaf_count:,} leaves to {tree.leaf_count:,}"
        pruned = work.with_tree(tree, f"Made {counted(len(cuts), 'cut')} by {method} pruning, {leaves}.")
    else:
        # Another sample of the rows may need cuts, so folds must still know of the method.
        pruned = replace(work, said="There is nothing to cut.")
    by_itself = len(cuts) == len(plan.cuts) and method != Method.COST_COMPLEXITY
    return pruned.noting(method, by_itself=by_itself, grown_by=work.procedure)


def best_size(work: Work) -> Work:
    """Grow with two-way splits, and keep the smallest tree that cross-validates as well as any."""
    rules = rules_for_best_size(work.rules)

    def for_one(each: Work) -> Work:
        if each.tree is None:
            return replace(each, rules=rules)
        choices = tuple(choices_in(each.tree) if rules == each.rules else exact_choices_in(each.tree))
        wanted = Procedure(choices, None, pruning=Pruning(Method.COST_COMPLEXITY, 1))
        best = resize(rebuilt(each, "", each.schema, rules, wanted))
        if best.sizing and best.sizing.lost:
            return replace(
                best, said=f"{best.said} It has no place for {counted(best.sizing.lost, 'choice')} of yours."
            )
        if best.grown.is_forced.sum() > each.tree.is_forced.sum():
            return replace(best, said=f"{best.said} The splits that lead to yours are held as forced too.")
        return best

    return work.for_each_target(for_one)


def resize(work: Work, leaves: int | None = None, known: Sizing | None = None) -> Work:
    """The size that is nearest to so many leaves, or else the best."""
    if work.procedure.later_choices:
        work = replace(work, noted=replace(work.noted, choices=tuple(choices_in(work.grown))))
    sizing = work.sizes(known)
    size = sizing.best if leaves is None else sizing.nearest(leaves)
    tree = sizing.tree(size)
    score = f"{error_name(sizing.target)} of {error_text(sizing.target, sizing.errors[size])}"
    said = f"{counted(tree.leaf_count, 'leaf', 'leaves')}, with a cross-validated {score}."
    if size == sizing.best:
        if len(tree) == 1:
            why = "No split holds up on new rows."
        else:
            unsplit = error_text(sizing.target, sizing.errors[-1])
            why = f"No larger tree is clearly better. With no split at all, it is {unsplit}."
        said = f"Best size: {said} {why}"
    resized = replace(work.with_tree(tree, said), sizing=sizing)
    return resized.noting(
        Method.COST_COMPLEXITY, by_itself=size == sizing.best, grown_by=Procedure(sizing.choices, None)
    )


def back_to_plain_id3(work: Work) -> Work:
    """The textbook's questions again, with only the user's own choices made."""

    def for_one(each: Work) -> Work:
        choices = tuple(choices_in(each.tree)) if each.tree else each.noted.choices
        kept = ", with your own choices" if choices else ""
        whose = " for every target" if work.others else ""
        return rebuilt(
            each, f"Back to plain ID3{whose}{kept}.", each.schema, plain_rules(each.rules), Procedure(choices)
        )

    return work.for_each_target(for_one)
