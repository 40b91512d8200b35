"""The one owner of state. Views redraw from it, and ask it for every change."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from engine.arrays import Array
from engine.data.table import Table
from engine.drawing.folding import Folding
from engine.drawing.options import Style
from engine.errors import InputError
from engine.explain.narration import standing
from engine.explain.practice import Practice
from engine.explain.working import Working
from engine.id3.candidates import Candidate, candidates_at
from engine.id3.nodes import Status
from engine.id3.partition import rows_at
from engine.id3.tree import ROOT_KEY, Tree
from engine.project import commands
from engine.project.changes import Change
from engine.project.history import History
from engine.project.work import Work, revise
from engine.wording import listed, quoted
from gui.state.jobs import Job, Jobs, Purpose

Result = TypeVar("Result")
_AFTER_WRITES = "after writes"


@dataclass(frozen=True, eq=False)
class Inspection:
    """The selected node, with what takes time to find out about it."""

    tree: Tree
    node: int
    rows: Array
    candidates: list[Candidate]

    @property
    def key(self) -> int:
        return self.tree.key(self.node)


@dataclass(frozen=True, eq=False)
class RowSet:
    """Rows to show below the canvas. The first `highlighted` of them stand out."""

    title: str
    table: Table
    rows: Array
    highlighted: int = 0


class Document(QObject):
    replaced = Signal()
    changed = Signal()
    selection_changed = Signal()
    inspected = Signal()
    # The folding or the style: the tree is the same, but must be laid out again.
    view_changed = Signal()
    # What is lit or previewed: the canvas need only be painted again.
    marks_changed = Signal()
    rows_changed = Signal()
    told = Signal(str)
    # Something that was asked for could not be done, and why.
    failed = Signal(str)
    # A change has failed or been cancelled: controls that already show it must go back.
    reverted = Signal()
    # `table` is another: it changes as soon as it is edited, ahead of the tree.
    table_changed = Signal()
    saved = Signal()
    # Practice, or asking the class first, has begun or ended.
    secrecy_changed = Signal()

    def __init__(self, history: History) -> None:
        super().__init__()
        self._jobs = Jobs(self)
        self._jobs.failed.connect(self._fail)
        self.busy_changed = self._jobs.changed
        self._last_failure = ""
        self._slid_to: History | None = None
        self.practice: Practice | None = None
        # Whether an open node's gains are hidden until the class has been asked, and the one whose gains are out.
        self.asks_first = False
        self._revealed: int | None = None
        self.style = Style()
        self.preview: Working | None = None
        self.replace(history, None)

    def replace(self, history: History, path: Path | None, *, unsaved: bool = False) -> None:
        self._jobs.cancel(lambda job: job.purpose.is_awaited)
        self.path = path
        self._saved = None if unsaved else _state_of(history)
        self.folding = Folding()
        self._edited: Table | None = None
        self.practice = Practice() if self.practice else None
        self.inspection: Inspection | None = None
        self.row_set: RowSet | None = None
        self.lit: frozenset[int] = frozenset()
        self.history = history
        self.selected = ROOT_KEY
        self.replaced.emit()
        self._show(history)

    @property
    def work(self) -> Work:
        return self.history.now

    @property
    def table(self) -> Table:
        """The table with every edit that has been asked for, though the tree may not have caught up."""
        return self.work.table if self._edited is None else self._edited

    @property
    def awaited(self) -> Job | None:
        return self._jobs.awaited

    @property
    def tree(self) -> Tree | None:
        return self.work.tree

    @property
    def node(self) -> int:
        return (self.tree.find(self.selected) if self.tree else 0) or 0

    @property
    def modified(self) -> bool:
        return _state_of(self.history) != self._saved

    @property
    def changing(self) -> bool:
        """Whether a change has been asked for and has yet to arrive."""
        return self._jobs.has_pending(Purpose.CHANGE, Purpose.EDIT)

    @property
    def has_own_work(self) -> bool:
        """Whether the user has done more than step through the tree that ID3 gives."""
        return self._saved is None or self.changing or self.history.has_own_work

    @property
    def practising(self) -> bool:
        return self.practice is not None

    @property
    def keeps_answers_back(self) -> bool:
        return self.practising or self.asks_first

    @property
    def idle(self) -> bool:
        return self._jobs.idle

    def run(
        self,
        purpose: Purpose,
        title: str,
        work: Callable[[], Result],
        done: Callable[[Result], object],
        topic: str | None = None,
    ) -> None:
        """The one way to work off the GUI thread. If the work fails, the user is told."""
        self._jobs.run(Job(purpose, title, work, done, topic))

    def drop(self, topic: str) -> None:
        self._jobs.cancel(lambda job: job.topic == topic)

    def cancel(self) -> None:
        """Stop whatever the user is waiting for."""
        if cancelled := self._jobs.cancel(lambda job: job.purpose.is_awaited):
            self._revert()
            titles = list(dict.fromkeys(f"“{job.title}”" for job in cancelled))
            self.told.emit(f"Cancelled {listed(titles)}, with nothing changed or written by it.")

    def after_writes(self, proceed: Callable[[], object]) -> None:
        """Go on once every file that was asked for has been written, and not at all if one cannot be."""
        if self._jobs.has_pending(Purpose.WRITE):
            self.told.emit("Waiting for a file to be written. Esc cancels it.")
            self.run(Purpose.ANSWER, "Waiting", lambda: None, lambda _: self.after_writes(proceed), _AFTER_WRITES)
        else:
            proceed()

    def do(self, change: Change, command: Callable[[Work], Work]) -> None:
        """Make an undoable change. The command gets the work as it is when its turn comes."""
        self.run(Purpose.CHANGE, change.title, lambda: self.history.then(command(self.work), change), self._adopt)

    def slide(self, change: Change, command: Callable[[Work], Work], *, continuing: bool) -> None:
        """A change that follows the pointer: a newer one replaces any that waits, and a drag is undone as one."""

        def changed() -> History:
            record = self.history.amended if continuing and self._slid_to is self.history else self.history.then
            return record(command(self.work), change)

        def arrive(history: History) -> None:
            self._slid_to = history
            self._adopt(history)

        self._slid_to = self._slid_to if continuing else None
        self.run(Purpose.CHANGE, change.title, changed, arrive, "slide")

    def edit(self, change: Change, seen: Table, edited: Table, command: Callable[[Work], Work]) -> None:
        """Turn the table that the user has `seen` into `edited`, by `command`. It never touches another version."""

        def checked() -> History:
            if self.work.table is not seen:
                raise InputError(f"The table changed before “{change.title}” could be done. Please do it again.")
            return self.history.then(command(self.work), change)

        if seen is self.table:
            self._edited = edited
        self.run(Purpose.EDIT, change.title, checked, self._adopt)
        self.table_changed.emit()

    def do_at(self, change: Change, command: Callable[[Work, int], Work]) -> None:
        """Make an undoable change at the node that is selected now."""
        key = self.selected
        self.do(change, lambda work: command(work, key))

    def set(self, said: str, **changes: Any) -> None:
        """Change settings or rules by name, and grow the tree again."""

        def command(work: Work) -> Work:
            for_rules = {name: value for name, value in changes.items() if hasattr(work.rules, name)}
            rules = replace(work.rules, **for_rules)
            settings = replace(work.settings, **{name: changes[name] for name in changes.keys() - for_rules})
            if (settings, rules) == (work.settings, work.rules):
                return work
            return revise(work, said, settings=settings, rules=rules)

        self.do(Change.SETTINGS, command)

    def undo(self) -> None:
        self._travel("Undo", "Undid", History.undone, lambda: self.history.future[-1].change.title)

    def redo(self) -> None:
        self._travel("Redo", "Redid", History.redone, lambda: self.history.past[-1].change.title)

    def show_target(self, name: str) -> None:
        """Turn to the tree of another of the targets."""

        def arrive(history: History) -> None:
            self.folding, self.practice = Folding(), Practice() if self.practice else None
            self._show(history)
            self.told.emit(f"The tree for {quoted(name)}. {standing(self.tree) if self.tree else ''}")
            if self.practice and self.tree and len(self.tree) > 1:
                self.do(Change.RESET, commands.reset)

        self.run(Purpose.CHANGE, "Switch target", lambda: self.history.showing(name), arrive)

    def pin(self) -> None:
        said = "Pinned this tree. Change it, then open Compare to see the two side by side."
        self._rewrite("Pin", History.pinned, said)

    def forget_history(self) -> None:
        said = "Forgot the undo history and the pins. A project that is saved now holds only what you see."
        # With its history gone, nothing else tells that the work is the user's own.
        self._saved = None
        self._rewrite("Forget history", History.forgotten, said)

    def practise(self, practice: Practice | None) -> None:
        self.practice = practice
        self.secrecy_changed.emit()
        self.view_changed.emit()

    def ask_first(self, asks: bool) -> None:
        self.asks_first, self._revealed = asks, None
        self.secrecy_changed.emit()
        self.inspected.emit()

    def hides_gains(self, tree: Tree, node: int) -> bool:
        return self.asks_first and tree.status(node) == Status.OPEN and tree.key(node) != self._revealed

    def reveal(self) -> bool:
        """Show the hidden gains of the next node. False if there are none."""
        node = commands.next_to_split(self.work)
        if self.tree is None or node is None or not self.hides_gains(self.tree, node):
            return self.asks_first and self.changing
        self._revealed = self.tree.key(node)
        self.select(self._revealed)
        return True

    def mark_saved(self, history: History, path: Path) -> None:
        self._saved, self.path = _state_of(history), path
        self.saved.emit()

    def select(self, key: int) -> None:
        self.selected, self.preview = key, None
        if self.tree:
            # The canvas lays the tree out again only if the node was out of sight.
            self.folding = self.folding.revealing(self.tree, self.node)
        self.selection_changed.emit()
        self._inspect()

    def look(self, folding: Folding | None = None, style: Style | None = None) -> None:
        self.folding, self.style = folding or self.folding, style or self.style
        self.view_changed.emit()

    def light(self, keys: Iterable[int]) -> None:
        self.lit = frozenset(keys)
        self.marks_changed.emit()

    def show_preview(self, working: Working | None) -> None:
        self.preview = working
        self.marks_changed.emit()

    def show_rows(self, row_set: RowSet | None) -> None:
        """None goes back to the rows of the selected node."""
        self.row_set = row_set
        self.rows_changed.emit()

    def look_up(self, topic: str, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """Work something out for a view. A newer request on the same topic replaces this one."""
        self.run(Purpose.LOOK_UP, "", work, done, topic)

    def appraise(self, topic: str, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """As `look_up`, for what is slow."""
        self.run(Purpose.APPRAISE, "", work, done, topic)

    def make_way(self) -> None:
        self._jobs.make_way()

    def close(self) -> None:
        self._jobs.close()

    def _fail(self, job: Job, message: str) -> None:
        if job.purpose.is_awaited:
            self.drop(_AFTER_WRITES)
            self._revert()
        # Work in the background is tried again with every change, and once is enough to hear of it.
        if message and (job.purpose.is_awaited or message != self._last_failure):
            self._last_failure = message
            self.failed.emit(message)

    def _revert(self) -> None:
        self._follow_table()
        self.reverted.emit()

    def _follow_table(self) -> None:
        if not self._jobs.has_pending(Purpose.EDIT):
            self._edited = None
        self.table_changed.emit()

    def _rewrite(self, title: str, change: Callable[[History], History], said: str) -> None:
        """Change what is kept beside the work, and leave the work and the selection as they are."""

        def arrive(history: History) -> None:
            self.history = history
            self.changed.emit()
            self.told.emit(said)

        self.run(Purpose.CHANGE, title, lambda: change(self.history), arrive)

    def _travel(self, title: str, verb: str, move: Callable[[History], History], name: Callable[[], str]) -> None:
        def arrive(history: History) -> None:
            if self._adopt(history):
                self.told.emit(f"{verb} “{name()}”. {self.work.said}")

        self.run(Purpose.CHANGE, title, lambda: move(self.history), arrive)

    def _adopt(self, history: History) -> bool:
        is_new = history is not self.history
        if is_new:
            self._show(history)
        return is_new

    def _show(self, history: History) -> None:
        self.history, self.preview, self.lit, self.row_set = history, None, frozenset(), None
        self._revealed = None
        tree, focus = self.tree, self.work.focus
        self.selected = focus if tree and tree.find(focus) is not None else ROOT_KEY
        if tree:
            self.folding = self.folding.revealing(tree, self.node)
        self.folding = replace(self.folding, folded=self.folding.folded - {self.selected})
        self._jobs.cancel(lambda job: job.purpose in (Purpose.LOOK_UP, Purpose.APPRAISE))
        self._follow_table()
        self._inspect()
        self.changed.emit()
        self.told.emit(self.work.said)

    def _inspect(self) -> None:
        tree, node, known = self.tree, self.node, self.inspection

        def inspect() -> Inspection | None:
            if tree is None:
                return None
            if known and (known.tree.dataset, known.tree.rules, known.key) == (
                tree.dataset,
                tree.rules,
                tree.key(node),
            ):
                return replace(known, tree=tree, node=node)
            rows = rows_at(tree, node)
            return Inspection(tree, node, rows, candidates_at(tree, node, rows))

        def show(inspection: Inspection | None) -> None:
            self.inspection = inspection
            # Rows that belong to a lit path stay while the selection follows that path.
            if not (self.lit and self.row_set):
                self.show_rows(None)
            self.inspected.emit()

        self.look_up("inspection", inspect, show)


def _state_of(history: History) -> tuple[object, int]:
    """The same for whatever would be saved the same."""
    return history.now.stamp, len(history.pins)
