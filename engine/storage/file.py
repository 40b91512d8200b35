"""The .treestep file: a zip of one JSON description and the tables as Parquet. See docs/projects.md."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from engine.data.outcome import Outcome
from engine.errors import MAX_FILE_BYTES, InputError, check_limit
from engine.id3.tree import Tree
from engine.progress import report
from engine.project.changes import Change
from engine.project.history import History, Pin, Step
from engine.project.memory import Memory, TreeMemory
from engine.project.work import Work
from engine.reading.files import contents
from engine.storage.stored_settings import (
    Stored,
    outcome_from,
    procedure_from,
    rules_from,
    settings_from,
    stored_outcome,
    stored_procedure,
    stored_rules,
    stored_settings,
)
from engine.storage.stored_table import (
    HISTORY,
    TABLE,
    TEST,
    VALIDATION,
    CellStore,
    Members,
    read_cells,
    stored_table,
    table_from,
    write_cells,
)
from engine.storage.stored_tree import nodes_from, patch_from, stored_nodes, stored_patch
from engine.storage.version_1 import from_version_1
from engine.storage.version_2 import from_version_2
from engine.wording import counted

FORMAT, VERSION = "treestep", 3
_NUMBERS_AT_ONCE = 20_000
_MAX_JSON_BYTES = 1_000_000_000
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, pa.ArrowException),
    *(LookupError, TypeError, ValueError, AttributeError, OverflowError),
)


def write_project(history: History, file: BinaryIO) -> None:
    work, store = history.now, CellStore()
    now, shown_first = Memory.of(work, None), (work, *work.others)
    project = {
        "format": FORMAT,
        "version": VERSION,
        "now": _stored(now, None, store),
        "categories": [_categories(each.tree) if each.tree else None for each in shown_first],
        "lessons": [
            stored_nodes(each.lesson.nodes) if each.lesson and each.steps_ahead else None for each in shown_first
        ],
        "undo": _stored_steps(history.past, now, store),
        "redo": _stored_steps(history.future, now, store),
        "pins": [{"name": name, **_stored(Memory.of(pinned, work), now, store)} for name, pinned in history.pins],
    }
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("project.json", "w") as member:
            for piece in _json(project):
                member.write(piece.encode())
        for name, columns in store.members.items():
            # Parquet is compressed already, and a member made this way is only stored.
            with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                write_cells(columns, member)


def open_project(path: Path) -> History:
    try:
        with zipfile.ZipFile(io.BytesIO(contents(path))) as archive:
            check_limit(sum(entry.file_size for entry in archive.infolist()), MAX_FILE_BYTES, "bytes once unpacked")
            check_limit(archive.getinfo("project.json").file_size, _MAX_JSON_BYTES, "bytes in its description")
            project = json.loads(archive.read("project.json"))
            if project["format"] != FORMAT:
                raise ValueError("another format")
            if project["version"] > VERSION:
                raise InputError("It was saved by a newer TreeStep. Update TreeStep to open it.")
            present = [name for name in (TABLE, TEST, VALIDATION, HISTORY) if name in archive.namelist()]
            members = {name: read_cells(archive.read(name), name) for name in present}
        version = project["version"]
        if version == 1:
            project = from_version_1(project, members)
        if version <= 2:
            project = from_version_2(project)
        return _history(project, members)
    except InputError as error:
        raise InputError(f"Cannot open {path.name}. {error}") from None
    except _DAMAGE as error:
        raise InputError(f"Cannot open {path.name}. It is damaged, or not a TreeStep project ({error}).") from None


def _json(value: Any) -> Iterator[str]:
    """In pieces: a large tree in one call would take much memory, and hold up the window's thread."""
    if isinstance(value, dict):
        yield "{"
        for index, (name, part) in enumerate(value.items()):
            yield f"{',' if index else ''}{json.dumps(name)}:"
            yield from _json(part)
        yield "}"
    elif isinstance(value, list):
        yield "["
        for index, part in enumerate(value):
            yield "," if index else ""
            yield from _json(part)
        yield "]"
    elif isinstance(value, np.ndarray):
        yield "["
        for start in range(0, len(value), _NUMBERS_AT_ONCE):
            report()
            numbers = json.dumps(value[start : start + _NUMBERS_AT_ONCE].tolist(), separators=(",", ":"))
            yield ("," if start else "") + numbers[1:-1]
        yield "]"
    else:
        yield json.dumps(value)


def _categories(tree: Tree) -> dict[str, Any]:
    """What the codes in the nodes stand for."""
    attributes = [{"name": a.name, "labels": a.labels} for a in tree.dataset.attributes]
    return {"classes": tree.dataset.classes, "attributes": attributes}


def _stored(memory: Memory, neighbour: Memory | None, store: CellStore) -> Stored:
    """One state of the work. Its settings, outcomes and rules are left out where they are its neighbour's."""
    stored = {
        "said": memory.said,
        "table": stored_table(memory.table, store, HISTORY if neighbour else TABLE),
        "test_table": memory.test_table and stored_table(memory.test_table, store, HISTORY if neighbour else TEST),
        "validation_table": memory.validation_table
        and stored_table(memory.validation_table, store, HISTORY if neighbour else VALIDATION),
        "trees": [
            {
                "patch": tree.patch and stored_patch(tree.patch),
                "procedure": stored_procedure(tree.procedure),
                "names": {str(route): name for route, name in tree.names.items()},
            }
            for tree in memory.trees
        ],
    }
    if neighbour is None or memory.settings != neighbour.settings:
        stored["settings"] = stored_settings(memory.settings)
    if neighbour is None or _outcomes(memory) != _outcomes(neighbour):
        stored["outcomes"] = [stored_outcome(outcome) for outcome in _outcomes(memory)]
    if neighbour is None or memory.rules != neighbour.rules:
        stored["rules"] = stored_rules(memory.rules)
    return stored


def _outcomes(memory: Memory) -> list[Outcome]:
    return [tree.outcome for tree in memory.trees]


def _memory_from(stored: Stored, neighbour: Memory | None, members: Members) -> Memory:
    outcomes = _outcomes(neighbour) if neighbour and "outcomes" not in stored else map(outcome_from, stored["outcomes"])
    trees = [
        TreeMemory(
            outcome,
            patch_from(tree["patch"]) if tree["patch"] else None,
            procedure_from(tree["procedure"]),
            {int(route): str(name) for route, name in tree["names"].items()},
        )
        for outcome, tree in zip(outcomes, stored["trees"], strict=True)
    ]
    return Memory(
        table_from(stored["table"], members),
        table_from(stored["test_table"], members) if stored["test_table"] else None,
        table_from(stored["validation_table"], members) if stored["validation_table"] else None,
        neighbour.settings if neighbour and "settings" not in stored else settings_from(stored["settings"]),
        neighbour.rules if neighbour and "rules" not in stored else rules_from(stored["rules"]),
        tuple(trees),
        str(stored["said"]),
    )


def _stored_steps(steps: Sequence[Step], neighbour: Memory, store: CellStore) -> list[Stored]:
    """Nearest first, each as its difference from the one before."""
    stored = []
    for change, memory in reversed(steps):
        stored.append({"change": change.name, **_stored(memory, neighbour, store)})
        neighbour = memory
    return stored


def _steps_from(stored: list[Stored], neighbour: Memory, members: Members) -> tuple[Step, ...]:
    steps = []
    for step in stored:
        neighbour = _memory_from(step, neighbour, members)
        steps.append(Step(Change[step["change"]], neighbour))
    return tuple(reversed(steps))


def _history(project: Stored, members: Members) -> History:
    now = _memory_from(project["now"], None, members)
    lessons = zip(now.trees, project["lessons"], strict=True)
    trees = tuple(replace(tree, lesson=nodes_from(lesson) if lesson else None) for tree, lesson in lessons)
    work = replace(now, trees=trees).restored(None)
    shown, *others = map(_as_opened, (work, *work.others), project["categories"])
    work = replace(shown, others=tuple(others))
    pins = tuple(Pin(str(pin["name"]), _memory_from(pin, now, members).restored(work)) for pin in project["pins"])
    return History(work, _steps_from(project["undo"], now, members), _steps_from(project["redo"], now, members), pins)


def _as_opened(work: Work, categories: Stored | None) -> Work:
    """The work on one target, with its saved steps ready to replay."""
    if work.tree is None:
        return replace(work, said=str(work.problem))
    if categories is None:
        return work
    if json.dumps(categories) != json.dumps(_categories(work.tree)):
        raise ValueError("its categories are not those of its table")
    lesson, how = (work.lesson, "Press Step") if work.lesson else (work.tree, "Press Reset, then Step,")
    said = f"This project has {counted(len(lesson.steps), 'saved step')}. {how} to go through them."
    return replace(work, lesson=lesson, said=said if len(lesson.steps) else "Press Step to begin.")
