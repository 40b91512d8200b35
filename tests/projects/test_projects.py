import json
import os
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace
from random import Random

import pytest

from engine.data import edits
from engine.data.bins import Binning
from engine.data.settings import Settings
from engine.errors import InputError
from engine.export.as_json import as_json
from engine.id3.candidates import candidates_at
from engine.id3.measures import CLASS_MEASURES
from engine.id3.naming import asked_at
from engine.judge.prune import Method
from engine.project import commands
from engine.project.changes import Change
from engine.project.history import History
from engine.project.pruning import prune
from engine.project.work import revise
from engine.storage import file
from engine.storage.file import open_project
from engine.storage.writing import write_file
from tests.helpers import ROOT, VERSION_1, finished, random_rows, reopened, work_on, works_in

GINI = VERSION_1 / "gini.treestep"


def random_move(work, random):
    node = random.randrange(len(work.tree))
    key, candidates = work.tree.key(node), candidates_at(work.tree, node)
    options = [commands.step, commands.step, commands.level, commands.finish, commands.back, commands.reset]
    options += [lambda w: commands.make_leaf(w, key), lambda w: prune(w, Method.ERROR_BASED, 1)]
    options += [lambda w: revise(w, "", rules=replace(w.rules, measure=random.choice(CLASS_MEASURES)))]
    options += [lambda w: commands.force(w, key, random.choice(candidates).question)] * 3 * bool(candidates)
    return random.choice(options)(work)


def states(history):
    return [(as_json(work), work.tree.steps.tolist()) for work in works_in(history)]


def test_undo_is_exact_and_saving_keeps_the_tree_and_its_history(tmp_path):
    for seed in range(20):
        random = Random(seed)
        settings = Settings(test_share=random.choice([0, 0.3]), binning=random.choice([None, None, Binning(3)]))
        history = History(work_on(random_rows(random), settings, yes_no=seed % 4 == 0))
        seen = [history.now]
        for _ in range(12):
            history = history.then(random_move(history.now, random), Change.STEP)
            seen += [history.now] * (history.now is not seen[-1])
        history = history.undone().undone()
        again = reopened(history, tmp_path)
        assert as_json(again.now) == as_json(history.now)
        assert states(again) == states(history) == [(as_json(work), work.tree.steps.tolist()) for work in seen]


def test_a_past_tree_is_kept_as_its_difference():
    work = finished("penguins", Settings(target="Island"))
    history = History(work).then(commands.back(work), Change.BACK)
    assert len(work.tree) > 50
    assert len(history.past[0].memory.trees[0].patch.nodes) <= 4


def test_an_edit_keeps_the_forced_splits_that_still_apply():
    work = work_on("tennis")
    work = commands.finish(commands.force(work, work.tree.key(0), candidates_at(work.tree, 0)[2].question))
    edited = revise(work, "", table=edits.with_cells(work.table, 0, 4, [["Yes"]]))
    assert (asked_at(edited.tree, 0), edited.tree.statistics[0].tolist(), len(edited.tree.open_nodes)) == (
        "Wind",
        [4, 10],
        0,
    )
    assert asked_at(commands.rename_column(work, edits.renamed(work.table, 3, "Breeze")).tree, 0) == "Breeze"
    assert "no longer applies" in revise(work, "", table=edits.without_column(work.table, 3)).said


def test_version_1_opens_whole():
    history = open_project(GINI)
    work, tree = history.now, history.now.tree
    assert [asked_at(tree, node) for node in tree.steps] == ["Age ≤ 33", "Age ≤ 20", "Platform"]
    assert (tree.is_forced[0], tree.statistics[0].tolist(), work.rules.measure.name) == (True, [3, 3, 1], "gini")
    assert ([field.attribute.name for field in work.schema.set_aside], work.trial.figures.accuracy) == (["Id"], 0.5)
    assert [step.change for step in history.past] == [Change.FORCE, Change.FINISH]
    assert len(history.undone().undone().now.tree) == 1


def test_a_saved_tree_is_replayed_and_not_grown_again(tmp_path):
    work = work_on("tennis")
    work = commands.finish(commands.force(work, work.tree.key(0), candidates_at(work.tree, 0)[3].question))
    student = commands.step(commands.reset(reopened(History(work), tmp_path).now))
    assert (asked_at(student.tree, 0), len(student.tree.steps)) == ("Temperature", 1)
    student = reopened(History(student), tmp_path).now
    assert as_json(commands.finish(commands.level(student))) == as_json(work)


def test_a_table_with_no_tree_yet_is_saved_too(tmp_path):
    history = reopened(History(work_on([["a", "class"], ["x", ""]])), tmp_path)
    assert (history.now.tree, history.now.table.columns[0].text(0)) == (None, "x")


def altered(folder, change):
    with zipfile.ZipFile(GINI) as old, zipfile.ZipFile(folder / "altered.treestep", "w") as new:
        project = json.loads(old.read("project.json"))
        change(project)
        for name in old.namelist():
            new.writestr(name, json.dumps(project) if name == "project.json" else old.read(name))
    return folder / "altered.treestep"


@pytest.mark.parametrize("field", ["attribute", "branch", "branches", "counts", "status", "threshold"])
def test_a_tree_that_does_not_fit_its_table_is_refused(field, tmp_path):
    with pytest.raises(InputError, match="damaged"):
        open_project(altered(tmp_path, lambda project: project["tree"][field].__setitem__(field == "branch", 99)))


def test_newer_cut_off_and_oversized_files_get_a_clear_message(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="newer TreeStep"):
        open_project(altered(tmp_path, lambda project: project.update(version=file.VERSION + 1)))
    whole = GINI.read_bytes()
    for data in (b"", whole[:-40], whole[:300] + bytes(50) + whole[350:]):
        (tmp_path / "bad.treestep").write_bytes(data)
        with pytest.raises(InputError, match="damaged"):
            open_project(tmp_path / "bad.treestep")
    monkeypatch.setattr(file, "MAX_FILE_BYTES", 1_000)
    with pytest.raises(InputError, match="limit"):
        open_project(GINI)


@pytest.mark.skipif(os.name != "posix", reason="needs resource limits")
@pytest.mark.parametrize(("disposition", "status"), [("SIG_DFL", "killed"), ("SIG_IGN", 2)])
def test_a_save_that_is_killed_or_runs_out_of_room_leaves_the_earlier_file(disposition, status, tmp_path):
    """Past its file size limit a process is killed mid-write or, if it ignores the signal, gets an error."""
    path = tmp_path / "work.treestep"
    write_file(path, GINI.read_bytes())
    script = f"""
import resource, signal, sys, main
sys.dont_write_bytecode = True
signal.signal(signal.SIGXFSZ, signal.{disposition})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
sys.exit(main.main(["--sample", "penguins", "--export", sys.argv[1]]))
"""
    done = subprocess.run([sys.executable, "-c", script, path], cwd=ROOT, capture_output=True)
    assert done.returncode == (-signal.SIGXFSZ if status == "killed" else status)
    assert path.read_bytes() == GINI.read_bytes()
    assert [part.stat().st_size for part in tmp_path.glob(".*.part")] == [1000] * (status == "killed")


def test_leaving_a_replay_is_told_and_finish_goes_past_the_saved_steps(tmp_path):
    history = reopened(History(commands.step(work_on("tennis"))), tmp_path)
    history = history.then(commands.reset(history.now), Change.RESET)
    assert (
        "no longer replay"
        in history.then(commands.make_leaf(history.now, history.now.tree.key(0)), Change.MAKE_LEAF).now.said
    )
    done = history.then(commands.finish(history.now), Change.FINISH).now
    assert (len(done.tree), "no longer" in done.said) == (8, False)


def test_forced_splits_wait_in_a_project_that_has_no_tree(tmp_path):
    work = work_on("tennis")
    work = commands.force(work, work.tree.key(0), candidates_at(work.tree, 0)[2].question)
    work = reopened(History(revise(work, "", table=edits.with_cells(work.table, 0, 4, [[""]] * 14))), tmp_path).now
    assert work.tree is None
    assert asked_at(revise(work, "", table=work_on("tennis").table).tree, 0) == "Wind"


def test_a_column_pasted_past_the_target_does_not_become_the_target():
    work = work_on("tennis")
    assert (
        revise(work, "", table=edits.with_cells(work.table, 0, 4, [["No", "note"]])).tree.dataset.target.name == "Play"
    )


def test_options_leave_a_projects_tree_alone_or_say_that_they_did_not(cli, exported, tmp_path):
    path = tmp_path / "pruned.treestep"
    nodes = exported("--sample", "titanic", "--prune", "--export", path)["nodes"]
    assert exported(path, "--seed", 2, "--folds", 3)["nodes"] == nodes
    assert "pruned again" in cli(path, "--ignore", "Age", "--export", "-")[2]
