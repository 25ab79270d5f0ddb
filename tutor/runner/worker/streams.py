"""The worker's line to its parent, and the standard streams that a program sees."""

import _thread
import codecs
import io
from collections.abc import Callable
from typing import Any, NoReturn

from tensor_tutor.tutor.runner.wire import Kind, frame

Write = Callable[[memoryview], int]
"""Sends the first of these bytes, and says how many."""

_MOST_BUFFERED = 8192


class Channel:
    def __init__(self, write: Write) -> None:
        self._write = write
        self._lock = _thread.allocate_lock()

    @property
    def busy(self) -> bool:
        """Whether a frame is half sent. A signal handler must not send one then."""
        return self._lock.locked()

    def send(self, kind: Kind, payload: bytes) -> None:
        rest = memoryview(frame(kind, payload))
        with self._lock:
            while rest:
                rest = rest[self._write(rest) :]


class Allowance:
    """The bytes of output that are left, shared by both streams."""

    def __init__(self, size: int, when_spent: Callable[[], NoReturn]) -> None:
        self.left = size
        self.when_spent = when_spent


class Output(io.RawIOBase):
    """Sends each line as it is finished, so that a crash loses none."""

    name = "<output>"
    descriptor: int | None = None
    """One that leads to the same place, if there is one."""

    def __init__(self, channel: Channel, kind: Kind, allowance: Allowance) -> None:
        self._channel = channel
        self._kind = kind
        self._allowance = allowance
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._waiting = bytearray()
        self.characters = 0

    def as_text(self, errors: str) -> io.TextIOWrapper:
        return io.TextIOWrapper(self, "utf-8", errors, newline="\n", write_through=True)

    def fileno(self) -> int:
        return super().fileno() if self.descriptor is None else self.descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        kept = bytes(data[: self._allowance.left])
        self._allowance.left -= len(kept)
        self._waiting += kept
        self.characters += len(self._decoder.decode(kept))
        if len(kept) < len(data):
            self._allowance.when_spent()
        if b"\n" in kept or len(self._waiting) > _MOST_BUFFERED:
            self.flush()
        return len(data)

    def flush(self) -> None:
        if self._waiting:
            waiting, self._waiting = self._waiting, bytearray()
            self._channel.send(self._kind, bytes(waiting))

    def close(self) -> None:
        """Stay open: a program may wrap `sys.stdout.buffer` anew and drop the old wrapper."""
        self.flush()


class NoInput(io.RawIOBase):
    """Standard input. Nobody is there to type, so reading it stops the program."""

    def __init__(self, when_read: Callable[[], NoReturn]) -> None:
        self._when_read = when_read

    def as_text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BufferedReader(self), "utf-8")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._when_read()
