"""Gives a worker its job, holds it to the limits, and collects what it says."""

import threading
import time

from tensor_tutor.tutor.runner import scratch
from tensor_tutor.tutor.runner.limits import MB, Limits
from tensor_tutor.tutor.runner.processes import Worker
from tensor_tutor.tutor.runner.stopping import raise_if_stopped, stop_events
from tensor_tutor.tutor.runner.transcript import Transcript
from tensor_tutor.tutor.runner.wire import BadFrame, Kind, frame

_GRACE_SECONDS = 1.0
"""Seconds past the time limit in which a worker may still stop itself and name the line."""
_POLL_SECONDS = 0.02


def supervise(
    worker: Worker,
    job: bytes,
    limits: Limits,
    overtaken: threading.Event | None = None,
    transcript: Transcript | None = None,
) -> Transcript:
    """Once `overtaken` is set, the worker lets other processes go first. May raise Stopped."""
    transcript = transcript or Transcript()
    finished = threading.Event()
    arguments = (worker, limits, transcript, finished, overtaken, stop_events())
    watch = threading.Thread(target=_watch, args=arguments, daemon=True)
    watch.start()
    try:
        worker.send(frame(Kind.JOB, job))
        transcript.read(worker.reader, limits)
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
