"""A first-come, first-served queue for a fixed number of workers."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager


class QueueFull(Exception):
    """Too many runs are waiting already."""


class Turns:
    def __init__(self, workers: int, longest_queue: int) -> None:
        self._free = workers
        self._longest_queue = longest_queue
        self._queue: deque[threading.Event] = deque()
        self._lock = threading.Lock()

    @property
    def waiting(self) -> int:
        return len(self._queue)

    @contextmanager
    def turn(self) -> Iterator[None]:
        called = threading.Event()
        with self._lock:
            if self._free:
                self._free -= 1
                called.set()
            elif len(self._queue) < self._longest_queue:
                self._queue.append(called)
            else:
                raise QueueFull
        try:
            called.wait()
            yield
        finally:
            with self._lock:
                if not called.is_set():
                    self._queue.remove(called)
                elif self._queue:
                    self._queue.popleft().set()
                else:
                    self._free += 1
