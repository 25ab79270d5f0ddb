"""A runner for grading, on which a busy machine costs no marks."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import Limits, PoolRunner, Reply, Runner, Task

_SLACK = 3
_MAYBE_NOT_THEIR_FAULT = ("TimeLimit", "Crash", "NoWorker", "Busy")


class RetryingRunner(PoolRunner):
    """Its limit counts processor time, and a run that is stopped is tried again, alone."""

    def __init__(self, seconds: float | None = None) -> None:
        limits = Limits.from_environment()
        seconds, slack = seconds or limits.seconds, max(limits.slack, _SLACK)
        super().__init__(limits._replace(seconds=seconds, slack=slack))
        self._door = threading.Lock()
        self._room = threading.Condition()
        self._inside = 0

    @property
    def threads(self) -> int:
        """Enough to keep every core busy while some threads compare results."""
        return min(self.limits.workers, (os.cpu_count() or 1) + 1)

    def call(
        self, task: Task, payload: object, *, backend: str = "auto", device: str = "cpu"
    ) -> Reply:
        with self._among_others():
            reply = super().call(task, payload, backend=backend, device=device)
        failure = reply.failure
        if failure and failure.kind != "exception" and failure.type in _MAYBE_NOT_THEIR_FAULT:
            with self._alone():
                return super().call(task, payload, backend=backend, device=device)
        return reply

    @contextmanager
    def _among_others(self) -> Iterator[None]:
        with self._door, self._room:
            self._inside += 1
        try:
            yield
        finally:
            with self._room:
                self._inside -= 1
                self._room.notify_all()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with self._door:
            with self._room:
                self._room.wait_for(lambda: not self._inside)
            yield


def require_confinement(runner: Runner, trust: bool) -> None:
    if runner.confined:
        return
    risk = _(
        "Students' code cannot be confined on this computer ({reason}). It runs with your rights, "
        "so it can read the solutions and other students' work, change grades, and read or delete "
        "your files."
    ).format(reason=runner.why_unconfined)
    if not trust:
        remedy = _("Use WSL, a Linux machine or Gradescope; or add --trust to accept that.")
        raise HomeworkError(f"{risk} {remedy}")
    print(risk, file=sys.stderr)
