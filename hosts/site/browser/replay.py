"""A `Runner` for Python that cannot wait.

An activity calls its runner and expects the trace at once, but a worker in a browser answers by a
message. So a run that has not been made yet ends the request. The page makes that run, and sends
the request again with all of its runs so far, until it gets through.
"""

import io
from collections.abc import Mapping
from typing import Any, TypedDict

from tensor_tutor.tutor.runner.job_runner import JobRunner
from tensor_tutor.tutor.runner.limits import Limits
from tensor_tutor.tutor.runner.transcript import Transcript
from tensor_tutor.tutor.runner.wire import BadFrame, encode

_LOADED_IF_NAMED = ("numpy", "numpy.random", "einops")
"""Before the job's time begins to count. NumPy is also a download of its own."""


class Outcome(TypedDict, total=False):
    """What became of a job. web/workers.js has the same shape."""

    frames: bytes
    stopped: str
    """Why the worker was ended, or could not start: a key of `messages.STOPS`."""
    detail: str
    status: int


class RunNeeded(BaseException):
    """No `except Exception` may take this for a run that failed."""

    def __init__(self, job: str, preload: list[str]) -> None:
        self.job, self.preload = job, preload


class ReplayRunner(JobRunner):
    confined = True
    why_unconfined = None

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.outcomes: Mapping[str, Outcome] = {}
        """By job, for the request in hand."""

    def _attempt(
        self,
        job: dict[str, Any],
        preload: list[str],
        backend: str,
        device: str,
        limits: Limits | None = None,
    ) -> Transcript:
        limits = limits or self.limits
        message = encode({**job, "limits": limits._asdict()}).decode()
        if message not in self.outcomes:
            named = [name for name in _LOADED_IF_NAMED if name.partition(".")[0] in message]
            raise RunNeeded(message, list(dict.fromkeys([*preload, *named])))
        return _transcript(self.outcomes[message], limits)


def _transcript(outcome: Outcome, limits: Limits) -> Transcript:
    transcript = Transcript(outcome.get("stopped"), outcome.get("detail", ""))
    try:
        transcript.read(io.BytesIO(outcome["frames"]), limits)
    except BadFrame:
        transcript.stopped = transcript.stopped or "reply"
    except EOFError:
        transcript.status = outcome.get("status")
    return transcript
