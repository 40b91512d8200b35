"""What the user can do to the tree. Each command gives new work, with a sentence about it.

Nodes are given by key: the tree may have changed since the user pointed at one.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.data.dataset import Dataset
from engine.data.outcome import held_to, outcome_of
from engine.data.schema import describe
from engine.data.table import ReadOptions, Table
from engine.drawing.regions import with_cut_moved
from engine.errors import InputError
from engine.explain import narration
from engine.id3 import moves
from engine.id3.describing import prediction_text
from engine.id3.naming import asked_at
from engine.id3.nodes import Status
from engine.id3.questions import Cuts, Question
from engine.id3.replay import regrow, routes
from engine.id3.tree import Tree
from engine.judge.procedure import Procedure
from engine.judge.sizing import plain_rules
from engine.project.work import Work, rebuilt, revise, with_test_rows
from engine.reading.files import read_table
from engine.wording import counted, quoted, shortened


def can_grow(work: Work) -> bool:
    return work.tree is not None and bool(len(work.tree.open_nodes) or work.steps_ahead)


def next_to_split(work: Work) -> int | None:
    """The node that Step will take."""
    if work.tree and work.lesson and work.steps_ahead:
        return work.tree.find(work.lesson.key(int(work.lesson.steps[len(work.tree.steps)])))
    return int(work.tree.next_to_split[0]) if work.tree and len(work.tree.open_nodes) else None


def can_grow_below(tree: Tree, node: int) -> bool:
    if tree.status(node) in (Status.OPEN, Status.BY_USER, Status.PRUNED):
        return True
    return bool(len(tree.open_nodes)) and bool((tree.statuses[tree.subtree(node)] == Status.OPEN).any())


def step(work: Work) -> Work:
    return _forward(work, moves.step, lambda depths: 1)


def level(work: Work) -> Work:
    return _forward(work, moves.level, lambda depths: int(np.append(depths != depths[0], True).argmax()))


def finish(work: Work) -> Work:
    replayed = _forward(work, moves.finish, len)
    if not (work.steps_ahead and len(replayed.grown.open_nodes)):
        return replayed
    tree = moves.finish(replayed.grown)
    return replace(replayed, tree=tree, said=narration.after_growth(work.grown, tree), lesson=tree, stamp=object())


def finish_all(work: Work) -> Work:
    count = sum(each.tree is not None for each in work.each_target)
    finished = work.for_each_target(lambda each: finish(each) if each.tree else each)
    return work if finished is work else replace(finished, said=f"Finished the trees of {counted(count, 'target')}.")


def back(work: Work) -> Work:
    tree = work.grown
    if not len(tree.steps):
        return work
    node = int(tree.steps[-1])
    said = f"Took back step {len(tree.steps):,}, the split on {asked_at(tree, node, 44)} at node {node}."
    return work.with_tree(moves.back(tree), said, tree.key(node), work.lesson)


def reset(work: Work) -> Work:
    tree = moves.reset(work.grown)
    saved = len(work.lesson.steps) if work.lesson else 0
    said = f"Back at the root. Step replays the {counted(saved, 'saved step')}." if saved else narration.standing(tree)
    return work.with_tree(tree, said, lesson=work.lesson)


def force(work: Work, key: int, question: Question, asked_of: Dataset | None = None) -> Work:
    """`asked_of` is the dataset that the user was looking at: on another, the question's numbers mean nothing."""
    if asked_of is not None and asked_of is not work.grown.dataset:
        raise InputError("The table or its settings changed before that split could be forced. Choose it again.")
    if (node := work.grown.find(key)) is None:
        return work
    tree = moves.force(work.grown, node, question)
    return work.with_tree(tree, narration.after_split(tree, node), key)


def split(work: Work, key: int) -> Work:
    if (node := work.grown.find(key)) is None:
        return work
    tree = moves.split(work.grown, node)
    said = narration.after_split(tree, node) if tree.is_split[node] else narration.about_node(tree, node, [])
    return work.with_tree(tree, said, key)


def split_in_practice(work: Work, key: int, question: Question, asked_of: Dataset) -> Work:
    """On ID3's choice, or on one that ties with it; and without telling what comes next."""
    node = work.grown.find(key)
    if node is None or work.grown.dataset is not asked_of or work.grown.status(node) != Status.OPEN:
        return work
    is_usual = question == work.grown.question(node)
    tree = moves.split(work.grown, node) if is_usual else moves.split_on_tie(work.grown, node, question)
    return work.with_tree(tree, f"Split node {node} on {asked_at(tree, node, 44)}.", key)


def finish_below(work: Work, key: int) -> Work:
    if (node := work.grown.find(key)) is None:
        return work
    tree = moves.finish_below(work.grown, node)
    return work if tree is work.tree else work.with_tree(tree, narration.after_growth(work.grown, tree), key)


def make_leaf(work: Work, key: int) -> Work:
    if (node := work.grown.find(key)) is None:
        return work
    tree = moves.cut(work.grown, np.array([node]))
    return work.with_tree(
        tree, f"Node {node} is now a leaf that predicts {shortened(prediction_text(tree, node))}.", key
    )


def move_cut(work: Work, key: int, cut: int, value: float, asked_of: Dataset) -> Work:
    """Force a node's question with one of its thresholds somewhere else."""
    node = work.grown.find(key)
    if node is None or not work.grown.is_split[node] or work.grown.dataset is not asked_of:
        return work
    question = work.grown.question(node)
    if not isinstance(question, Cuts) or cut >= len(question.thresholds):
        return work
    moved = with_cut_moved(work.grown, node, cut, value)
    return work if moved == question else force(work, key, moved)


def name_node(work: Work, key: int, name: str) -> Work:
    """With no name, it has none."""
    if (node := work.grown.find(key)) is None:
        return work
    route, name = int(routes(work.grown)[node]), " ".join(name.split())
    names = {each: text for each, text in {**work.names, route: name}.items() if text}
    said = f"Node {node} is now called {quoted(name)}." if name else f"Node {node} has no name now."
    return replace(work, names=names, said=said, focus=key, stamp=object())


def test_on(work: Work, table: Table | None, share: float = 0.0, seed: int | None = None) -> Work:
    """Test on the rows of another table, on a share of this one, or on nothing."""
    table = table and work.prepared(table)
    said = f"Testing on {table.name}." if table else f"Holding out {share:.0%} of the rows to test on."
    said = said if table or share else "No rows are held out."
    settings = replace(work.settings, test_share=share, seed=work.settings.seed if seed is None else seed)
    if settings != work.settings:
        tested = revise(replace(work, test_table=table), said, settings=settings)
    else:
        tested = work.for_each_target(
            lambda each: with_test_rows(replace(each, said=said, test_table=table, stamp=object()))
        )
    if tested.test_problem:
        raise InputError(tested.test_problem)
    return tested


def plain_id3(work: Work, splits: int | None) -> Work:
    """The tree that ID3 grows by itself on the same rows and rules, but for those that Best size has set."""
    return work.with_tree(regrow(work.grown.dataset, plain_rules(work.rules), (), splits)[0], "")


def rename_column(work: Work, table: Table) -> Work:
    """`table` is the work's own, with one column renamed. Nothing else about the work changes."""
    return work.for_each_target(lambda each: _with_renamed_column(each, table))


def _with_renamed_column(work: Work, table: Table) -> Work:
    old, new = next(pair for pair in zip(work.table.names, table.names, strict=True) if pair[0] != pair[1])
    work = replace(
        work, test_table=_renamed(work.test_table, old, new), validation_table=_renamed(work.validation_table, old, new)
    )
    schema = describe(table, work.settings.renaming(old, new), work.schema)
    if work.tree is None or len(work.tree) > 1:
        # A name such as "Id" would set the column aside, from under the tree.
        schema = held_to(schema, outcome_of(work.schema).renaming(old, new))
    renamed = rebuilt(work, f"Renamed {quoted(old)} to {quoted(new)}.", schema, work.rules)
    # A route is made of the columns' names, so the nodes' names need new ones.
    ways = (
        routes(renamed.tree)
        if renamed.tree and work.tree and len(renamed.tree) == len(work.tree) and work.names
        else None
    )
    names = work.names if ways is None else {int(ways[node]): name for node, name in work.node_names.items()}
    return replace(
        renamed,
        names=names,
        noted=replace(renamed.noted, choices=tuple(each.renaming(old, new) for each in renamed.noted.choices)),
    )


def _renamed(table: Table | None, old: str, new: str) -> Table | None:
    """Another file's column follows the table's."""
    if table is None or not (twin := table.match(old)):
        return table
    return table.with_names({new: twin, twin: new})


def read_again(work: Work, options: ReadOptions) -> Work:
    if work.table.source is None:
        return work
    table = work.prepared(replace(read_table(work.table.source, options), name=work.table.name))
    said = "Read the file again."
    if work.table.edited:
        said += " Your edits are not in it; Undo brings them back."
    return revise(work, said, table, procedure=None if table.names == work.table.names else Procedure())


def paste_table(work: Work, text: str) -> Work:
    """Fill an empty table: the text brings its own column names, if it has any."""
    table = read_table(text.encode(errors="replace"))
    if len(table.columns) == 1:
        # Its empty lines are empty cells, and the next column to be pasted must line up with it.
        table = read_table(text.encode(errors="replace"), ReadOptions(verbatim=True))
    return revise(work, f"Pasted {counted(len(table), 'row')}.", table, procedure=Procedure())


def _forward(work: Work, move: Callable[[Tree], Tree], replayed: Callable[[np.ndarray], int]) -> Work:
    """`replayed` says how many steps of a lesson to take, given the depths of those ahead."""
    before, lesson = work.grown, work.lesson if work.steps_ahead else None
    if lesson:
        ahead = lesson.steps[len(before.steps) :]
        tree = moves.reopen(lesson, ahead[replayed(lesson.depth[ahead]) :])
    elif (tree := move(before)) is before:
        return work
    new = tree.steps[len(before.steps) :]
    focus = tree.key(int(new[0]) if len(new) == 1 or len(tree.open_nodes) else 0)
    return work.with_tree(tree, narration.after_growth(before, tree), focus, lesson)
