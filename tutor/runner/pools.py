"""Chooses the kind of worker, and keeps one pool for each back end and device."""

import os
import sys
import threading

from tensor_tutor.tutor.runner.forked import ForkedPool, Unconfinable
from tensor_tutor.tutor.runner.limits import SettingError
from tensor_tutor.tutor.runner.processes import CannotStart, Pool, Worker
from tensor_tutor.tutor.runner.stopping import raise_if_stopped, stop_events

_POLL_SECONDS = 0.05


def _known_obstacle(kind: str) -> str | None:
    if kind == "portable":
        return "TENSOR_TUTOR_WORKER=portable"
    if kind == "auto" and sys.platform == "linux":
        return None
    # Imported late, so that a cold run's worker starts sooner.
    from tensor_tutor.tutor.i18n import _

    if kind == "auto":
        return _("confinement needs Linux")
    problem = _("TENSOR_TUTOR_WORKER must be auto or portable, not “{value}”.")
    raise SettingError(problem.format(value=kind))


class Pools:
    def __init__(self, kind: str | None, *, keep_spare: bool) -> None:
        kind = kind or os.environ.get("TENSOR_TUTOR_WORKER", "").strip().lower() or "auto"
        self._keep_spare = keep_spare
        self._lock = threading.RLock()
        self._pools: dict[tuple[str, str], Pool] = {}
        self._closed = False
        self._proved = False
        self._obstacle = _known_obstacle(kind)

    def start(self, backend: str, device: str = "cpu") -> Pool:
        """The pool, which may still be loading."""
        with self._lock:
            if self._closed:
                raise CannotStart("the runner is closed")
            if (backend, device) not in self._pools:
                self._pools[backend, device] = self._new(backend, device)
            return self._pools[backend, device]

    def _new(self, backend: str, device: str) -> Pool:
        # A GPU driver needs device files, and does not survive a fork.
        if self._obstacle is None and device == "cpu":
            return ForkedPool(backend, once=not self._keep_spare)
        # psutil is slow to import, and only this kind needs it.
        from tensor_tutor.tutor.runner.portable import PortablePool

        # Checking an answer takes two workers, but a spare PyTorch takes much memory.
        spares = 2 if backend == "engine" else 1
        return PortablePool(backend, device, spares=spares if self._keep_spare else 0)

    def take(self, backend: str, device: str, preload: list[str]) -> Worker:
        """A worker that is ready for its job. Raises Stopped if the run is stopped meanwhile."""
        if not stop_events():
            return self._take(backend, device, preload)
        # Slow to import, and a cold run at the command line has no use for it.
        from concurrent.futures import Future, wait

        coming: Future[Worker] = Future()

        def fetch() -> None:
            try:
                coming.set_result(self._take(backend, device, preload))
            except Exception as error:
                coming.set_exception(error)

        def discard(came: "Future[Worker]") -> None:
            if came.exception() is None:
                came.result().close()

        # PyTorch takes seconds to load. That goes on after a stop, for the next run's sake.
        threading.Thread(target=fetch, daemon=True).start()
        try:
            while not wait([coming], _POLL_SECONDS).done:
                raise_if_stopped()
        except BaseException:
            coming.add_done_callback(discard)
            raise
        return coming.result()

    def _take(self, backend: str, device: str, preload: list[str]) -> Worker:
        if device == "cpu":
            # This settles the kind of worker.
            self.obstacle(backend)
        return self.start(backend, device).take(preload)

    def obstacle(self, backend: str = "engine") -> str | None:
        """Why workers are not confined, or None if they are.

        The first self-test decides, once. If a later one fails, its workers are refused:
        someone may already rely on the first answer.
        """
        with self._lock:
            if self._obstacle is None and not self._proved:
                pool = self.start(backend)
                try:
                    assert isinstance(pool, ForkedPool)
                    pool.prove_confinement()
                    self._proved = True
                except Unconfinable as error:
                    self._obstacle = str(error)
                    self._close_pools()
                except CannotStart:
                    self._close_pools()
                    raise
            return self._obstacle

    def _close_pools(self) -> None:
        while self._pools:
            self._pools.popitem()[1].close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._close_pools()
