"""The frames that a worker and its parent exchange: a kind, a length, then that many bytes."""

import json
import struct
from enum import IntEnum
from typing import IO

_HEADER = struct.Struct("<BI")


class Kind(IntEnum):
    READY = 1
    JOB = 2
    STDOUT = 3
    STDERR = 4
    STEP = 5
    AFTERMATH = 6
    """The names and output after the latest step, which are known only as the next begins."""
    PROGRESS = 7
    REFUSAL = 8
    END = 9
    PRELOAD = 10
    """The modules that a portable worker should import before it says that it is ready."""
    CELL = 11
    """How a cell of a notebook failed."""
    PLOT = 12
    OUTLOOK = 13
    """At the time limit: that the engine's slowness may be to blame."""
    INPUT = 14
    """A trusted program's request for a line of standard input, and the answer."""
    INTERRUPT = 15


class BadFrame(Exception):
    """The bytes are not a frame, or the frame is empty or too large."""


def frame(kind: Kind, payload: bytes) -> bytes:
    return _HEADER.pack(kind, len(payload)) + payload


def encode(value: object) -> bytes:
    """JSON in UTF-8. Half of a surrogate pair, which UTF-8 cannot hold, becomes `?`."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")


def read_frame(stream: IO[bytes], largest: int = 2**32) -> tuple[Kind, bytes]:
    """The next frame. Raises EOFError once the other side has gone."""
    header = stream.read(_HEADER.size)
    if len(header) < _HEADER.size:
        raise EOFError
    kind, size = _HEADER.unpack(header)
    if not 0 < size <= largest or not Kind.READY <= kind <= Kind.INTERRUPT:
        raise BadFrame
    payload = stream.read(size)
    if len(payload) < size:
        raise EOFError
    return Kind(kind), payload
