"""Collects the frames that a session sends."""

from collections.abc import Callable
from typing import IO

from tensor_tutor.tutor.runner.limits import KB, MB, Limits
from tensor_tutor.tutor.runner.wire import BadFrame, Kind, read_frame
from tensor_tutor.tutor.trace.window import LEAD_UP

_MOST_NOTES = 10_000


class Transcript:
    """A worker's reply: bounded in size, but not yet checked."""

    def __init__(self, stopped: str | None = None, detail: str = "") -> None:
        self.stdout = bytearray()
        self.stderr = bytearray()
        self.steps: list[bytes] = []
        self.aftermaths: dict[int, bytes] = {}
        """By the number of the step. A worker that died leaves its last step without one."""
        self.progress: list[bytes] = []
        self.refusal: bytes | None = None
        self.cells: list[bytes] = []
        self.plot: bytes | None = None
        self.outlook: bytes | None = None
        self.listener: Callable[[Kind, bytes], None] | None = None
        """Hears at once of output, and of requests for input."""
        self.end: bytes | None = None
        self.stopped = stopped
        """Why the parent cut the run short: a key of `messages.STOPS`."""
        self.detail = detail
        self.status: int | None = None
        """The exit status of a worker that died."""

    def read(self, frames: IO[bytes], limits: Limits) -> None:
        """Take frames up to the last one. After BadFrame or EOFError, the earlier ones stay."""
        output_left = limits.output_kb * KB
        reply_left = limits.reply_mb * MB
        while True:
            kind, payload = read_frame(frames, max(output_left, reply_left))
            if kind in (Kind.STDOUT, Kind.STDERR):
                output = self.stdout if kind is Kind.STDOUT else self.stderr
                output += payload[:output_left]
                output_left -= len(payload)
                if self.listener:
                    self.listener(kind, payload)
                if output_left < 0:
                    self.stopped = "output"
                    return
                continue
            if kind is Kind.INPUT and self.listener:
                self.listener(kind, payload)
                continue
            reply_left -= len(payload)
            if reply_left < 0:
                raise BadFrame
            if kind is Kind.END:
                self.end = payload
                return
            if kind is Kind.STEP and len(self.steps) < limits.steps + LEAD_UP:
                self.steps.append(payload)
            elif kind is Kind.AFTERMATH:
                self.aftermaths[len(self.steps) - 1] = payload
            elif kind is Kind.PROGRESS and len(self.progress) < _MOST_NOTES:
                self.progress.append(payload)
            elif kind is Kind.REFUSAL and self.refusal is None:
                self.refusal = payload
            elif kind is Kind.CELL and len(self.cells) < _MOST_NOTES:
                self.cells.append(payload)
            elif kind is Kind.PLOT:
                self.plot = payload
            elif kind is Kind.OUTLOOK:
                self.outlook = payload
            else:
                raise BadFrame
