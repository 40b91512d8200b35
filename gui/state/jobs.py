"""Work off the GUI thread. Results come back on the GUI thread, and every failure takes one path."""

import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from engine.errors import InputError
from engine.progress import Monitor, watched_by

_REST_SECONDS = 0.2


class Purpose(Enum):
    # The user waits for these, in the order that they asked, with progress and Cancel.
    CHANGE = auto()
    EDIT = auto()
    WRITE = auto()
    ANSWER = auto()
    # Each of these has a thread of its own, so that none waits behind a long job.
    DRAW = auto()
    LOOK_UP = auto()
    # A look-up that grows trees of its own, and so is slow.
    APPRAISE = auto()
    BACK_UP = auto()

    @property
    def is_awaited(self) -> bool:
        return self not in (Purpose.DRAW, Purpose.LOOK_UP, Purpose.APPRAISE, Purpose.BACK_UP)


@dataclass(eq=False)
class Job:
    purpose: Purpose
    # For the user to read beside the progress bar.
    title: str
    work: Callable[[], Any]
    done: Callable[[Any], object]
    # A newer job on the same topic replaces this one.
    topic: str | None = None
    monitor: Monitor = field(default_factory=Monitor)


@dataclass(eq=False)
class _Lane:
    """One thread, and the jobs that it runs in order. The first may be running."""

    thread: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1, thread_name_prefix="worker"))
    jobs: deque[Job] = field(default_factory=deque)
    running: bool = False


class Jobs(QObject):
    # What the user is waiting for has changed.
    changed = Signal()
    # The job, and what to tell the user; nothing if the error was unexpected and has been told already.
    failed = Signal(object, str)
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._awaited = _Lane()
        self._lanes = {purpose: self._awaited if purpose.is_awaited else _Lane() for purpose in Purpose}
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def awaited(self) -> Job | None:
        """What the user is waiting for."""
        return next((job for job in self._awaited.jobs if not job.monitor.cancelled), None)

    @property
    def idle(self) -> bool:
        return not any(lane.jobs for lane in self._lanes.values())

    def has_pending(self, *purposes: Purpose) -> bool:
        return any(job.purpose in purposes for job in self._live())

    def run(self, job: Job) -> None:
        """Its work starts only when every earlier job of its lane has been delivered."""
        if self._closed:
            return
        if job.topic is not None:
            self.cancel(lambda other: other.topic == job.topic)
        self._lanes[job.purpose].jobs.append(job)
        self._start_next(self._lanes[job.purpose])

    def cancel(self, which: Callable[[Job], bool]) -> list[Job]:
        """Returns the jobs that will never be delivered. One whose files are already landing is not among them."""
        cancelled = [job for job in self._live() if which(job) and job.monitor.cancel()]
        if any(job.purpose.is_awaited for job in cancelled):
            self.changed.emit()
        return cancelled

    def make_way(self) -> None:
        """Threads take turns at Python, so an appraisal rests while the GUI thread builds and paints something."""
        for job in self._lanes[Purpose.APPRAISE].jobs:
            job.monitor.rest(_REST_SECONDS)

    def close(self) -> None:
        self._closed = True
        self.cancel(lambda job: True)
        for lane in self._lanes.values():
            lane.thread.shutdown()
            lane.jobs.clear()

    def _live(self) -> list[Job]:
        lanes = dict.fromkeys(self._lanes.values())
        return [job for lane in lanes for job in lane.jobs if not job.monitor.cancelled]

    def _start_next(self, lane: _Lane) -> None:
        while lane.jobs and not lane.running and lane.jobs[0].monitor.cancelled:
            lane.jobs.popleft()
        # Threads take turns at Python, so an appraisal lets the picture go first.
        gives_way = lane is self._lanes[Purpose.APPRAISE] and self._lanes[Purpose.DRAW].running
        if lane.jobs and not (lane.running or self._closed or gives_way):
            lane.running = True
            future = lane.thread.submit(_perform, lane.jobs[0])
            future.add_done_callback(lambda outcome: self._finished.emit(lane, outcome))
        if lane is self._lanes[Purpose.DRAW]:
            self._start_next(self._lanes[Purpose.APPRAISE])
        if lane is self._awaited:
            self.changed.emit()

    def _deliver(self, lane: _Lane, outcome: Future[Any]) -> None:
        if self._closed:
            return
        job, error = lane.jobs.popleft(), outcome.exception()
        try:
            if job.monitor.cancelled:
                return
            if error is None:
                job.done(outcome.result())
            elif isinstance(error, InputError):
                self.failed.emit(job, str(error))
            elif isinstance(error, MemoryError):
                self.failed.emit(job, "There is not enough memory for that.")
            else:
                self.failed.emit(job, "")
                sys.excepthook(type(error), error, error.__traceback__)
        finally:
            # Only now: `done` may ask a question, and the next job must not start while it waits.
            lane.running = False
            self._start_next(lane)


def _perform(job: Job) -> Any:
    with watched_by(job.monitor):
        return job.work()
