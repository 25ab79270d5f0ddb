"""Single-use workers, started ahead of time. They work on every system and are not confined."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from collections import deque
from contextlib import suppress
from typing import IO, cast

import psutil

from tensor_tutor.tutor.runner import scratch
from tensor_tutor.tutor.runner.processes import (
    LOWEST_PRIORITY,
    CannotStart,
    load_error,
    start_python,
)
from tensor_tutor.tutor.runner.wire import BadFrame, Kind, encode, frame, read_frame

_LOAD_SECONDS = 180
"""How long a worker may take to load: PyTorch loads slowly from a cold disk."""


class PortableWorker:
    def __init__(
        self, backend: str, device: str, preload: list[str], program: str = "single"
    ) -> None:
        self.scratch = tempfile.mkdtemp(prefix="tensor-tutor-")
        self._lock = threading.Lock()
        self._ended = False
        self._child = start_python(
            program,
            {"backend": backend, "device": device, "preload": preload},
            self.scratch,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._writer = cast(IO[bytes], self._child.stdin)
        self.reader = cast(IO[bytes], self._child.stdout)

    def wait_until_ready(self, preload: list[str]) -> None:
        deadline = threading.Timer(_LOAD_SECONDS, self.kill)
        deadline.daemon = True
        deadline.start()
        try:
            self.send(frame(Kind.PRELOAD, encode(preload)))
            # On Windows the child is a launcher, and the worker is that launcher's child.
            self._process = psutil.Process(json.loads(read_frame(self.reader)[1])["pid"])
            self._own_memory = self._memory()
        except (EOFError, OSError, BadFrame, psutil.Error) as error:
            self.kill()
            raise CannotStart(load_error(self._child)) from error
        finally:
            deadline.cancel()
        if not self._own_memory:
            raise CannotStart("it was killed while it waited")

    def _memory(self) -> int:
        used = self._process.memory_info()
        # Windows counts memory as it is promised; other systems, as it is first touched.
        # On Windows `private` is the same number, but Wine leaves that field uninitialised.
        return int(getattr(used, "pagefile", used.rss))

    def send(self, data: bytes) -> None:
        self._writer.write(data)
        self._writer.flush()

    def excess(self, memory: int) -> str | None:
        with suppress(psutil.Error):
            if self._memory() > self._own_memory + memory:
                return "memory"
        return None

    def give_way(self) -> None:
        with suppress(psutil.Error):
            # Windows has classes of priority, and not numbers.
            self._process.nice(getattr(psutil, "IDLE_PRIORITY_CLASS", LOWEST_PRIORITY))

    def kill(self) -> int | None:
        with self._lock:
            if not self._ended:
                self._ended = True
                self._kill_family()
            return self._child.wait()

    def _kill_family(self) -> None:
        if sys.platform == "win32":
            with suppress(psutil.Error):
                for descendant in psutil.Process(self._child.pid).children(recursive=True):
                    descendant.kill()
        elif self._child.returncode is None:
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._writer.close()
        self.reader.close()
        cast(IO[bytes], self._child.stderr).close()
        scratch.remove(self.scratch)


class PortablePool:
    """Keeps spare workers loading, so that the next runs need not wait for them."""

    def __init__(self, backend: str, device: str, *, spares: int) -> None:
        self._backend = backend
        self._device = device
        self._wanted = spares
        self._lock = threading.Lock()
        self._closed = False
        self._taken: weakref.WeakSet[PortableWorker] = weakref.WeakSet()
        self._spares = deque([self._new([])])

    def take(self, preload: list[str]) -> PortableWorker:
        # Any of the spares may have been killed while it waited.
        for _attempt in range(len(self._spares)):
            with suppress(CannotStart):
                return self._next(preload)
        return self._next(preload)

    def _next(self, preload: list[str]) -> PortableWorker:
        with self._lock:
            if self._closed:
                raise CannotStart("the runner is closed")
            worker = self._spares.popleft() if self._spares else self._new(preload)
            self._taken.add(worker)
        try:
            worker.wait_until_ready(preload)
            with self._lock:
                while len(self._spares) < self._wanted and not self._closed:
                    # The next run is likely to need what this one does.
                    self._spares.append(self._new(preload))
        except BaseException:
            worker.close()
            raise
        return worker

    def _new(self, preload: list[str]) -> PortableWorker:
        return PortableWorker(self._backend, self._device, preload)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._taken:
                worker.kill()
            while self._spares:
                self._spares.pop().close()
