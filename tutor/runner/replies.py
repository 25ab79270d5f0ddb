"""Turns a worker's transcript, which is untrusted, into a Trace or a Reply."""

import re
from collections.abc import Iterator
from typing import Literal

from pydantic import Field, NonNegativeInt, ValidationError
from pydantic_core import from_json

from tutor.runner.consistency import is_consistent, is_within
from tutor.runner.jobs import Reply, simulates_gpu
from tutor.runner.limits import Limits
from tutor.runner.messages import describe_status, stop_failure, with_remedy
from tutor.runner.supervise import Transcript
from tutor.trace.model import Binding, Failure, Record, Span, Step, Trace

Backend = Literal["engine", "torch"]

_LONGEST_TEXT = 20_000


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
    detail: str = Field("", max_length=_LONGEST_TEXT)
    span: Span | None = None


class _Aftermath(Record):
    names: tuple[Binding, ...]
    printed: NonNegativeInt


class _End(Record):
    error: Failure | None = None
    stop: _Stop | None = None
    unrecorded: NonNegativeInt = 0
    value: object = None


def to_trace(
    transcript: Transcript, source: str, backend: Backend, limits: Limits, *, torch_installed: bool
) -> Trace:
    simulated = backend == "engine" and simulates_gpu(source)
    end, error = _ending(transcript, limits, torch_installed, simulated)
    line_count = len(re.split(r"\r\n|\r|\n", source))
    stdout = _text(transcript.stdout)
    steps = tuple(_parsed_steps(transcript, len(stdout)))
    if len(steps) < len(transcript.steps):
        error = stop_failure("reply", limits, "")
    elif error and error.span and not is_within(error.span, line_count):
        error = error.model_copy(update={"span": None})
    return Trace(
        source=source,
        backend=backend,
        simulated=simulated,
        stdout=stdout,
        stderr=_text(transcript.stderr),
        # A step that cannot be drawn is no reason to call the program a failure.
        steps=tuple(step for step in steps if is_consistent(step, line_count)),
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


def _parsed_steps(transcript: Transcript, printed: int) -> Iterator[Step]:
    """The steps before the first that is malformed. `printed` is the length of all the output."""
    after = _Aftermath(names=(), printed=0)
    for number, payload in enumerate(transcript.steps):
        try:
            step = Step.model_validate_json(payload)
            if number in transcript.aftermaths:
                after = _Aftermath.model_validate_json(transcript.aftermaths[number])
            else:
                after = _Aftermath(names=after.names, printed=printed)
        except ValidationError:
            return
        yield step.model_copy(update={"names": after.names, "printed": min(after.printed, printed)})


def _ending(
    transcript: Transcript, limits: Limits, torch_installed: bool, simulated: bool = False
) -> tuple[_End, Failure | None]:
    try:
        end = _End.model_validate_json(b"{}" if transcript.end is None else transcript.end)
        refusal = Failure.model_validate_json(transcript.refusal) if transcript.refusal else None
    except ValidationError:
        return _End(), stop_failure("reply", limits, "")
    if any(said and len(said.type + said.message) > _LONGEST_TEXT for said in (refusal, end.error)):
        return _End(), stop_failure("reply", limits, "")
    # Whatever went wrong after a refusal may have been caused by it.
    if refusal:
        return end, with_remedy(refusal, torch_installed=torch_installed, simulated=simulated)
    if end.stop:
        return end, stop_failure(end.stop.reason, limits, end.stop.detail, end.stop.span)
    if transcript.end is not None:
        return end, end.error
    if transcript.stopped:
        return end, stop_failure(transcript.stopped, limits, transcript.detail)
    return end, stop_failure("crash", limits, describe_status(transcript.status))


def _text(output: bytearray) -> str:
    return output.decode("utf-8", "replace")
