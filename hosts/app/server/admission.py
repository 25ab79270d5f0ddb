"""Lets a few pages or requests be worked on at a time, in order of arrival.

Threads share one interpreter. Left alone, a hundred of them all finish last, and they starve the
thread that sends their pages out.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Admission:
    """A place is held for `seconds` at most. A slow page then goes on beside the others."""

    def __init__(self, places: int, seconds: float, tell_after: float) -> None:
        self._places = places
        self._seconds = seconds
        self._tell_after = tell_after
        self._change = threading.Condition()
        self._line: deque[threading.Event] = deque()
        """Each is set once it is at the front."""
        self._deadlines: dict[int, float] = {}
        """By thread, for all that are inside."""

    @contextmanager
    def place(self, on_long_wait: Callable[[int], object]) -> Iterator[None]:
        """After `tell_after` seconds, `on_long_wait` is told the number in line, from 1."""
        thread = threading.get_ident()
        if thread in self._deadlines:
            yield
            return
        with self._front_of_line(on_long_wait), self._change:
            while (wait := self._seconds_until_free()) > 0:
                self._change.wait(wait)
            self._deadlines[thread] = time.monotonic() + self._seconds
        try:
            yield
        finally:
            with self._change:
                del self._deadlines[thread]
                self._change.notify()

    @contextmanager
    def _front_of_line(self, on_long_wait: Callable[[int], object]) -> Iterator[None]:
        ticket = threading.Event()
        with self._change:
            self._line.append(ticket)
            self._line[0].set()
        try:
            if not ticket.wait(self._tell_after):
                with self._change:
                    number = self._line.index(ticket) + 1
                on_long_wait(number)
                ticket.wait()
            yield
        finally:
            with self._change:
                self._line.remove(ticket)
                if self._line:
                    self._line[0].set()

    def _seconds_until_free(self) -> float:
        if len(self._deadlines) < self._places:
            return 0
        return sorted(self._deadlines.values())[-self._places] - time.monotonic()
