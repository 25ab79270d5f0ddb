"""Gives a worker its job, holds it to the limits, and collects what it says."""

import threading
import time

from tensor_tutor.tutor.runner import scratch
from tensor_tutor.tutor.runner.limits import KB, MB, Limits
from tensor_tutor.tutor.runner.processes import Worker
from tensor_tutor.tutor.runner.stopping import raise_if_stopped, stop_events
from tensor_tutor.tutor.runner.wire import BadFrame, Kind, frame, read_frame

_GRACE_SECONDS = 1.0
"""Seconds past the time limit in which a worker may still stop itself and name the line."""
_POLL_SECONDS = 0.02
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
        self.end: bytes | None = None
        self.stopped = stopped
        """Why the parent cut the run short: a key of `messages.STOPS`."""
        self.detail = detail
        self.status: int | None = None
        """The exit status of a worker that died."""


def supervise(
    worker: Worker, job: bytes, limits: Limits, overtaken: threading.Event | None = None
) -> Transcript:
    """Once `overtaken` is set, the worker lets other processes go first. May raise Stopped."""
    transcript = Transcript()
    finished = threading.Event()
    arguments = (worker, limits, transcript, finished, overtaken, stop_events())
    watch = threading.Thread(target=_watch, args=arguments, daemon=True)
    watch.start()
    try:
        worker.send(frame(Kind.JOB, job))
        _collect(worker, limits, transcript)
    except BadFrame:
        transcript.stopped = transcript.stopped or "reply"
    except (EOFError, OSError):
        transcript.status = worker.kill()
    finally:
        finished.set()
        watch.join()
    raise_if_stopped()
    return transcript


def _watch(
    worker: Worker,
    limits: Limits,
    transcript: Transcript,
    done: threading.Event,
    overtaken: threading.Event | None,
    stops: tuple[threading.Event, ...],
) -> None:
    deadline = time.monotonic() + limits.seconds * limits.slack + _GRACE_SECONDS
    while not done.wait(_POLL_SECONDS):
        if any(stop.is_set() for stop in stops):
            worker.kill()
            return
        if overtaken is not None and overtaken.is_set():
            worker.give_way()
            overtaken = None
        if time.monotonic() > deadline:
            passed: str | None = "time"
        elif scratch.overfull(worker.scratch, limits.files_mb * MB):
            passed = "files"
        else:
            passed = worker.excess(limits.memory_mb * MB)
        if passed:
            transcript.stopped = passed
            worker.kill()
            return


def _collect(worker: Worker, limits: Limits, transcript: Transcript) -> None:
    output_left = limits.output_kb * KB
    reply_left = limits.reply_mb * MB
    while True:
        kind, payload = read_frame(worker.reader, max(output_left, reply_left))
        if kind in (Kind.STDOUT, Kind.STDERR):
            output = transcript.stdout if kind is Kind.STDOUT else transcript.stderr
            output += payload[:output_left]
            output_left -= len(payload)
            if output_left < 0:
                transcript.stopped = "output"
                return
            continue
        reply_left -= len(payload)
        if reply_left < 0:
            raise BadFrame
        if kind is Kind.END:
            transcript.end = payload
            return
        if kind is Kind.STEP and len(transcript.steps) < limits.steps:
            transcript.steps.append(payload)
        elif kind is Kind.AFTERMATH:
            transcript.aftermaths[len(transcript.steps) - 1] = payload
        elif kind is Kind.PROGRESS and len(transcript.progress) < _MOST_NOTES:
            transcript.progress.append(payload)
        elif kind is Kind.REFUSAL and transcript.refusal is None:
            transcript.refusal = payload
        else:
            raise BadFrame
