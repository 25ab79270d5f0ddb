"""A fair queue for a fixed number of workers.

Nearly every run takes a few milliseconds, and an endless loop takes the whole time limit. So a
learner's run that has lasted a while gives way to later ones: it goes on at a low priority, and
gives up its place if that is needed. Nor can one learner take every place.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from tensor_tutor.tutor.runner.stopping import raise_if_stopped

_LONG_AFTER = 0.5
"""Seconds after which a run may be overtaken."""
_RUNNING_EACH = 2
"""A learner who has mended an endless loop need not wait for it to be stopped."""
_WAITING_EACH = 4
_POLL_SECONDS = 0.08
_POLLS_PER_REPORT = 3


class QueueFull(Exception):
    """Too many runs are waiting already."""


class _Caller(NamedTuple):
    learner: str | None = None
    on_wait: Callable[[int], None] | None = None


_NOBODY = _Caller()
_caller = ContextVar("caller", default=_NOBODY)


@contextmanager
def on_behalf_of(learner: str, on_wait: Callable[[int], None] | None = None) -> Iterator[None]:
    """Count this thread's runs as the learner's. Runs that are nobody's are never overtaken.

    While a run waits, `on_wait` is told its place in the queue, from 1, again and again; and then
    0. If it raises, the run leaves the queue.
    """
    token = _caller.set(_Caller(learner, on_wait))
    try:
        yield
    finally:
        _caller.reset(token)


class Turn:
    def __init__(self, learner: str | None) -> None:
        self.learner = learner
        self.started = 0.0
        self.called = threading.Event()
        self.overtaken = threading.Event()


def _is_called_soon(turn: Turn) -> bool:
    for _poll in range(_POLLS_PER_REPORT):
        if turn.called.wait(_POLL_SECONDS):
            return True
        raise_if_stopped()
    return False


class Turns:
    def __init__(self, workers: int, long_runs: int, longest_queue: int) -> None:
        self._workers = workers
        self._long_runs = long_runs
        self._longest_queue = longest_queue
        self._queue: list[Turn] = []
        self._running: list[Turn] = []
        self._background: list[Turn] = []
        self._lock = threading.Lock()

    @property
    def waiting(self) -> int:
        return len(self._queue)

    @contextmanager
    def turn(self) -> Iterator[Turn]:
        learner, on_wait = _caller.get()
        turn = Turn(learner)
        try:
            self._join(turn)
            self._wait(turn, on_wait or (lambda _place: None))
            yield turn
        finally:
            with self._lock:
                for turns in (self._queue, self._running, self._background):
                    if turn in turns:
                        turns.remove(turn)
                self._call_next()

    def _join(self, turn: Turn) -> None:
        with self._lock:
            self._queue.append(turn)
            self._call_next()
            if turn.called.is_set():
                return
            theirs = sum(other.learner == turn.learner for other in self._queue)
            if len(self._queue) > self._longest_queue or (turn.learner and theirs > _WAITING_EACH):
                self._queue.remove(turn)
                raise QueueFull

    def _wait(self, turn: Turn, on_wait: Callable[[int], None]) -> None:
        place = None
        while place != 0 and not _is_called_soon(turn):
            with self._lock:
                # A run may have grown long meanwhile.
                self._call_next()
                place = 0 if turn.called.is_set() else self._queue.index(turn) + 1
            on_wait(place)
        if place:
            on_wait(0)

    def _call_next(self) -> None:
        """In order of arrival, but learners with nothing running go first."""
        while self._queue:
            is_full = len(self._running) >= self._workers
            cutoff = time.monotonic() - _LONG_AFTER
            long_runs = [run for run in self._running if run.learner and run.started < cutoff]
            if is_full and (not long_runs or len(self._background) >= self._long_runs):
                return
            held = Counter(t.learner for t in (*self._running, *self._background) if t.learner)
            turn = min(self._queue, key=lambda turn: held[turn.learner or ""])
            if held[turn.learner or ""] >= _RUNNING_EACH:
                return
            # Even with workers to spare, two endless loops could take both cores of a small server.
            for run in long_runs:
                run.overtaken.set()
            if is_full:
                self._running.remove(long_runs[0])
                self._background.append(long_runs[0])
            self._queue.remove(turn)
            self._running.append(turn)
            turn.started = time.monotonic()
            turn.called.set()
