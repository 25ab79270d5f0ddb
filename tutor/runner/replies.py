"""Turns a worker's transcript, which is untrusted, into a Trace or a Reply."""

from typing import Literal

from pydantic import NonNegativeInt, ValidationError
from pydantic_core import from_json

from tutor.runner.jobs import Reply
from tutor.runner.limits import Limits
from tutor.runner.messages import describe_status, stop_failure, with_remedy
from tutor.runner.supervise import Transcript
from tutor.trace.model import Failure, Record, Span, Step, Trace

Backend = Literal["engine", "torch"]


class _Stop(Record):
    reason: Literal[
        "time",
        "memory",
        "gpu-memory",
        "output",
        "files",
        "result",
        "input",
        "exit",
        "exit-status",
        "start",
        "no-device",
    ]
    detail: str = ""
    span: Span | None = None


class _End(Record):
    error: Failure | None = None
    stop: _Stop | None = None
    unrecorded: NonNegativeInt = 0
    value: object = None


def to_trace(
    transcript: Transcript, source: str, backend: Backend, limits: Limits, *, torch_installed: bool
) -> Trace:
    end, error = _ending(transcript, limits, torch_installed)
    stdout = _text(transcript.stdout)
    steps = []
    try:
        for payload in transcript.steps:
            steps.append(Step.model_validate_json(payload))
    except ValueError:
        error = stop_failure("reply", limits, "")
    return Trace(
        source=source,
        backend=backend,
        stdout=stdout,
        stderr=_text(transcript.stderr),
        steps=tuple(steps),
        unrecorded=end.unrecorded,
        error=error,
    )


def to_reply(
    transcript: Transcript, backend: Backend, limits: Limits, *, torch_installed: bool
) -> Reply:
    end, failure = _ending(transcript, limits, torch_installed)
    try:
        progress = tuple(from_json(payload) for payload in transcript.progress)
    except ValueError:
        progress, failure = (), stop_failure("reply", limits, "")
    value = None if failure else end.value
    return Reply(backend, value, failure, _text(transcript.stdout), progress)


def _ending(
    transcript: Transcript, limits: Limits, torch_installed: bool
) -> tuple[_End, Failure | None]:
    try:
        end = _End.model_validate_json(transcript.end or b"{}")
        refusal = Failure.model_validate_json(transcript.refusal) if transcript.refusal else None
    except ValidationError:
        return _End(), stop_failure("reply", limits, "")
    # Whatever went wrong after a refusal may have been caused by it.
    if refusal:
        return end, with_remedy(refusal, torch_installed=torch_installed)
    if end.stop:
        return end, stop_failure(end.stop.reason, limits, end.stop.detail, end.stop.span)
    if transcript.end is not None:
        return end, end.error
    if transcript.stopped:
        return end, stop_failure(transcript.stopped, limits, transcript.detail)
    return end, stop_failure("crash", limits, describe_status(transcript.status))


def _text(output: bytearray) -> str:
    return output.decode("utf-8", "replace")
