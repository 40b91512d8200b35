"""Progress, cancelling and threads for long work.

The monitor belongs to the running thread, so that no function has to pass it along.
"""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Lock
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Cancelled(Exception):
    """The user no longer wants the result."""


@dataclass
class Monitor:
    """Written by the work, and read (or cancelled) by whoever waits for it."""

    done: float = 0.0
    cancelled: bool = False
    start: float = 0.0
    span: float = 1.0
    committed: bool = False
    _rests_until: float = 0.0
    _lock: Lock = field(default_factory=Lock)

    def cancel(self) -> bool:
        """False if it is too late."""
        with self._lock:
            self.cancelled = not self.committed
            return self.cancelled

    def commit(self) -> None:
        """The last chance to stop: what comes next cannot be taken back."""
        with self._lock:
            self.report()
            self.committed = True

    def rest(self, seconds: float) -> None:
        """Have the work wait at its next report, until so long from now."""
        self._rests_until = time.monotonic() + seconds

    def report(self, share: float | None = None) -> None:
        seconds_left = self._rests_until - time.monotonic()
        if seconds_left > 0:
            time.sleep(seconds_left)
        if self.cancelled:
            raise Cancelled
        if share is not None:
            self.done = max(self.done, self.start + self.span * share)


_monitor: ContextVar[Monitor | None] = ContextVar("monitor", default=None)
THREADS = min(8, os.cpu_count() or 1)
# The thread that asks for the work takes its share too.
_pool = ThreadPoolExecutor(max(THREADS - 1, 1), thread_name_prefix="engine")


def monitor() -> Monitor:
    return _monitor.get() or Monitor()


def report(share: float | None = None) -> None:
    """Say how much of the current part is done. Raises `Cancelled` when asked to stop."""
    monitor().report(share)


@contextmanager
def watched_by(watcher: Monitor) -> Iterator[None]:
    token = _monitor.set(watcher)
    try:
        yield
    finally:
        _monitor.reset(token)


@contextmanager
def part(start: float, end: float) -> Iterator[None]:
    """Let the work inside fill only this stretch of the progress bar."""
    watcher = monitor()
    outer = watcher.start, watcher.span
    watcher.start, watcher.span = outer[0] + outer[1] * start, outer[1] * (end - start)
    try:
        yield
        watcher.report(1.0)
    finally:
        watcher.start, watcher.span = outer


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], *, worthwhile: bool = True) -> list[Result]:
    """`work` on each item, on threads: NumPy and Arrow let go of the interpreter lock."""
    watcher = monitor()
    queue = list(enumerate(items))
    results: dict[int, Result] = {}
    remaining = iter(queue)

    def drain() -> None:
        with watched_by(watcher):
            for index, item in remaining:
                watcher.report()
                results[index] = work(item)

    helpers = [_pool.submit(drain) for _ in range(min(THREADS, len(queue)) - 1 if worthwhile else 0)]
    try:
        drain()
    finally:
        # A helper that never started may be queued behind other work: do not wait for it.
        helpers = [helper for helper in helpers if not helper.cancel()]
        wait(helpers)
    for helper in helpers:
        helper.result()
    return [results[index] for index in range(len(queue))]
