"""Confined workers, forked from a warm process. Linux only."""

import json
import os
import selectors
import socket
import subprocess
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from tensor_tutor.tutor.runner import scratch
from tensor_tutor.tutor.runner.processes import (
    LOWEST_PRIORITY,
    CannotStart,
    load_error,
    start_python,
)
from tensor_tutor.tutor.runner.wire import encode

_MOST_THREADS = 64
_EXIT_SECONDS = 2
_IDLE_SECONDS = 0.2
"""After a run, so long is left for drawing its picture. Then a spare worker is made."""
_ANSWER_SECONDS = 180
"""How long the warm process may take to answer: PyTorch loads slowly from a cold disk."""


class Unconfinable(CannotStart):
    """The self-test found that this system does not confine a worker."""


class _WarmProcess:
    """One warm process. It forks workers, and it alone kills and reaps them."""

    def __init__(self, backend: str, once: bool) -> None:
        self.folder = tempfile.mkdtemp(prefix="tensor-tutor-")
        self._lock = threading.Lock()
        self._ready: dict[str, Any] | None = None
        self.workers = 0
        self._may_be_reaping = False
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._control.settimeout(_ANSWER_SECONDS)
        with theirs:
            self.process = start_python(
                "warm",
                {"backend": backend, "once": once},
                self.folder,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
            )

    def wait_until_ready(self) -> None:
        with self._lock:
            if self._ready is None:
                self._ready = self._receive()
        if self._ready["holes"]:
            raise Unconfinable("; ".join(self._ready["holes"]))

    def ask(self, request: dict[str, Any], descriptors: tuple[int, ...] = ()) -> dict[str, Any]:
        with self._lock:
            try:
                socket.send_fds(self._control, [encode(request)], descriptors)
            except OSError as error:
                raise CannotStart("the warm process has ended") from error
            answer = self._receive()
            self._may_be_reaping = request.get("wait") is False
            self.workers += ("pid" in answer) - ("status" in answer)
            return answer

    def _receive(self) -> dict[str, Any]:
        try:
            answer: dict[str, Any] = json.loads(self._control.recv(65536))
        except (OSError, ValueError) as error:
            # A late answer would be taken for that of the next request.
            self.process.kill()
            raise CannotStart(load_error(self.process)) from error
        return answer

    def close(self) -> None:
        if self._ready is not None and (
            self.workers or self._may_be_reaping or self._lock.locked()
        ):
            # Left to itself, it sees its workers out first, so none still writes in the folder.
            with suppress(OSError, subprocess.TimeoutExpired):
                self._control.shutdown(socket.SHUT_WR)
                self.process.wait(_EXIT_SECONDS)
        # The kernel kills any worker with it.
        self.process.kill()
        self.process.wait()
        with self._lock:
            self._control.close()
            load_error(self.process)
        scratch.remove(self.folder)


class ForkedWorker:
    def __init__(self, warm: _WarmProcess, preload: list[str], *, is_spare: bool = False) -> None:
        self.on_close: Callable[[], None] | None = None
        self.hurried = False
        """Whether `close` may return once the process is killed, before it is reaped."""
        self._warm = warm
        self._lock = threading.Lock()
        self._ended = False
        self._status: int | None = None
        self._socket, theirs = socket.socketpair()
        try:
            with theirs:
                answer = warm.ask({"fork": preload, "spare": is_spare}, (theirs.fileno(),))
            if "problem" in answer:
                raise CannotStart(answer["problem"])
        except BaseException:
            self._socket.close()
            raise
        self._pid: int = answer["pid"]
        self.scratch: str = answer["scratch"]
        self.reader: IO[bytes] = self._socket.makefile("rb")

    def send(self, data: bytes) -> None:
        self._socket.sendall(data)

    def is_waiting(self) -> bool:
        """Before its job: a worker says nothing, so if it can be read, it has died."""
        with selectors.PollSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            return self._warm.process.poll() is None and not selector.select(0)

    def excess(self, memory: int) -> str | None:
        with suppress(OSError):
            if len(os.listdir(f"/proc/{self._pid}/task")) > _MOST_THREADS:
                return "threads"
        return None

    def give_way(self) -> None:
        with self._lock, suppress(OSError):
            if not self._ended:
                os.setpriority(os.PRIO_PROCESS, self._pid, LOWEST_PRIORITY)

    def kill(self, *, wait: bool = True) -> int | None:
        with self._lock:
            if not self._ended:
                self._ended = True
                with suppress(CannotStart):
                    self._status = self._warm.ask({"kill": self._pid, "wait": wait})["status"]
            return self._status

    def close(self) -> None:
        # Dying takes milliseconds. A worker whose folder has gone can leave nothing in that time.
        is_tidy = self.hurried and scratch.remove_if_empty(self.scratch)
        self.kill(wait=not is_tidy)
        self.reader.close()
        self._socket.close()
        if not is_tidy:
            scratch.remove(self.scratch)
        if self.on_close is not None:
            self.on_close()


class ForkedPool:
    """Keeps one warm process going, and starts another if it dies."""

    def __init__(self, backend: str, *, once: bool) -> None:
        """Unless it is for use `once`, it takes longer to start, so that each run is quicker.

        The engine's pool then also forks the next worker ahead of time, while it is idle. A busy
        one does not, since a spare takes more processor time in all.
        """
        self._backend = backend
        self._once = once
        self._keep_spare = backend == "engine" and not once
        self._lock = threading.Lock()
        self._closed = False
        self._warm = _WarmProcess(backend, once)
        self._preloaded: set[str] = set()
        self._spare: ForkedWorker | None = None
        self._timer: threading.Timer | None = None

    def prove_confinement(self) -> None:
        """Wait for the self-test. Raises CannotStart unless it passed."""
        self._warm.wait_until_ready()

    def take(self, preload: list[str]) -> ForkedWorker:
        worker = self._take_spare(preload) or self._fork(preload)
        self._preloaded.update(preload)
        if self._keep_spare:
            worker.on_close, worker.hurried = self._plan_spare, True
        return worker

    def _take_spare(self, preload: list[str]) -> ForkedWorker | None:
        with self._lock:
            spare, self._spare = self._spare, None
        if spare is None or (self._preloaded.issuperset(preload) and spare.is_waiting()):
            return spare
        spare.close()
        return None

    def _plan_spare(self) -> None:
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            if not (self._closed or self._warm.workers):
                self._timer = threading.Timer(_IDLE_SECONDS, self._make_spare)
                self._timer.daemon = True
                self._timer.start()

    def _make_spare(self) -> None:
        # The next run meets the same fault, and reports it.
        with self._lock, suppress(CannotStart, OSError):
            if not (self._closed or self._warm.workers):
                self._spare = ForkedWorker(self._warm, list(self._preloaded), is_spare=True)

    def _fork(self, preload: list[str]) -> ForkedWorker:
        warm = self._warm
        try:
            warm.wait_until_ready()
            return ForkedWorker(warm, preload)
        except Unconfinable:
            raise
        except CannotStart:
            warm = self._replace(warm)
        warm.wait_until_ready()
        return ForkedWorker(warm, preload)

    def _replace(self, failed: _WarmProcess) -> _WarmProcess:
        with self._lock:
            if self._closed:
                raise CannotStart("the runner is closed")
            if self._warm is failed:
                failed.close()
                self._warm = _WarmProcess(self._backend, self._once)
            return self._warm

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._timer is not None:
                self._timer.cancel()
            if self._spare is not None:
                self._spare.close()
                self._spare = None
            self._warm.close()
