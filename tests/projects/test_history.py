"""Changes keep what they should of the tree, and the whole history is saved."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from engine.data import edits
from engine.data.settings import Settings
from engine.errors import InputError
from engine.export.as_json import as_json
from engine.id3.naming import asked_at
from engine.judge.prune import Method
from engine.project import commands, history
from engine.project.changes import Change
from engine.project.history import History
from engine.project.pruning import prune
from engine.project.roles import set_target
from engine.project.work import revise
from tests.helpers import bytes_of, cells_of, finished, random_rows, reopened, table_of, work_on, works_in


def renamed(work, index, name):
    return commands.rename_column(work, edits.renamed(work.table, index, name))


def part_grown():
    work = commands.step(work_on("titanic"))
    return commands.finish_below(work, work.tree.key(2))


@pytest.mark.parametrize("make", [part_grown, lambda: prune(finished("titanic"), Method.ERROR_BASED)])
def test_a_change_that_leaves_the_values_alone_leaves_the_tree_alone(make):
    work = make()
    for changed in (
        renamed(work, 1, "Gender"),
        renamed(work, 3, "Lived"),
        revise(work, "", edits.with_column(work.table, 0)),
    ):
        assert bytes_of(changed.tree) == bytes_of(work.tree)
    assert asked_at(renamed(work, 1, "Gender").tree, 0) == "Gender"


def test_a_new_name_does_not_set_a_column_aside_from_under_the_tree():
    work = finished([["x", "class"], *([n, "ab"[n > 3]] for n in range(2, 8))], Settings())
    assert asked_at(renamed(work, 0, "id").tree, 0) == "id ≤ 3.5"


def test_an_edit_grows_a_part_grown_tree_where_it_was_grown():
    work = part_grown()
    edited = revise(work, "", edits.without_rows(work.table, range(1)))
    assert edited.tree.statuses.tolist() == work.tree.statuses.tolist()


def random_change(work, random):
    table = work.table
    row, column = random.randrange(len(table)), random.randrange(len(table.columns))
    changes = [
        lambda: commands.step(work) if work.tree else work,
        lambda: commands.finish(work) if work.tree else work,
        lambda: revise(work, "", edits.with_cells(table, row + 1, column, [[random.choice(["", "7", "k0", "é"])]] * 2)),
        lambda: revise(work, "", edits.without_rows(table, range(row, row + 1))) if len(table) > 3 else work,
        lambda: revise(work, "", edits.with_column(table, column)),
        lambda: revise(work, "", edits.without_column(table, column)) if len(table.columns) > 2 else work,
        lambda: renamed(work, column, f"n{random.random()}"),
        lambda: set_target(work, table.names[column]),
        lambda: revise(work, "", settings=replace(work.settings, test_share=random.choice([0, 0.3]))),
        lambda: commands.test_on(work, table_of([table.names, *cells_of(table)[::2]])) if work.tree else work,
    ]
    try:
        return random.choice(changes)()
    except InputError:
        return work


def described(work):
    test = work.test_table and cells_of(work.test_table)
    return (
        work.table.names,
        cells_of(work.table),
        test,
        work.settings,
        as_json(work) if work.tree else str(work.problem),
    )


@pytest.mark.parametrize("seed", range(25))
def test_every_step_and_pin_is_saved_across_edits_and_settings(seed, tmp_path):
    random = Random(seed)
    saved = History(work_on(random_rows(random, 25)))
    seen = [saved.now]
    for _ in range(14):
        saved = saved.then(random_change(saved.now, random), Change.EDIT_CELL)
        seen += [saved.now] if saved.now is not seen[-1] else []
        saved = saved.pinned() if saved.now.tree and random.random() < 0.15 else saved
    saved = saved.undone().undone().undone()
    again = reopened(saved, tmp_path)
    assert [*map(described, works_in(again))] == [*map(described, works_in(saved))] == [*map(described, seen)]
    assert [(name, described(work)) for name, work in again.pins] == [
        (name, described(work)) for name, work in saved.pins
    ]


def test_an_edit_is_remembered_as_its_cells_alone():
    work = work_on("titanic")
    step = (
        History(work)
        .then(revise(work, "", edits.without_rows(work.table, range(900, 902))), Change.DELETE_ROWS)
        .past[0]
    )
    assert step.memory.table.size < 200


@pytest.mark.parametrize("grows", ["tree", "table"])
def test_the_oldest_steps_go_when_the_history_is_too_large(grows, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 40_000)
    kept = History(work_on("penguins", Settings(target="Sex")))
    for turn in range(30):
        if grows == "tree":
            kept = kept.then((commands.reset if turn % 2 else commands.finish)(kept.now), Change.FINISH)
        else:
            kept = kept.then(
                revise(kept.now, "", edits.with_cells(kept.now.table, 0, 0, [[f"island {turn}"]] * 344)), Change.PASTE
            )
    assert 1 < len(kept.past) < 30
    assert sum(step.memory.size for step in kept.past) <= 40_000


def test_a_damaged_step_is_refused_and_loses_nothing(tmp_path):
    work = work_on("tennis")
    opened = reopened(History(work).then(commands.finish(work), Change.FINISH), tmp_path)
    opened.past[0].memory.trees[0].patch.nodes.statistics[:] += np.int32(1)
    with pytest.raises(InputError, match="damaged"):
        opened.undone()
