"""Turns a worker's transcript, which is untrusted, into a Trace or a Reply."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import DecodeError, Meta
from msgspec.json import decode
from msgspec.structs import replace

from tensor_tutor.tutor.runner.consistency import (
    are_consistent,
    is_consistent,
    is_placed,
    is_within,
)
from tensor_tutor.tutor.runner.jobs import BackendName, simulates_gpu
from tensor_tutor.tutor.runner.limits import Limits
from tensor_tutor.tutor.runner.messages import describe_status, stop_failure, with_remedy
from tensor_tutor.tutor.runner.transcript import Transcript
from tensor_tutor.tutor.trace.model import (
    Binding,
    Failure,
    ModuleCall,
    Part,
    Record,
    Span,
    Step,
    Trace,
    Training,
    Undrawn,
)

_LONGEST_TEXT = 20_000
_CALL = re.compile(r"([\w.]+)\(")
_MALFORMED = (DecodeError, UnicodeError, RecursionError)
_Count = Annotated[int, Meta(ge=0)]


class Reply(NamedTuple):
    """What a task gave. Learner code ran beside it, so `value` and `progress` are untrusted."""

    backend: BackendName
    value: Any = None
    failure: Failure | None = None
    stdout: str = ""
    progress: tuple[Any, ...] = ()
    """What the task passed to `session.progress`. It survives a limit or a crash."""


class _Stop(Record, frozen=True):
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
    detail: Annotated[str, Meta(max_length=_LONGEST_TEXT)] = ""
    span: Span | None = None


class _Aftermath(Record, frozen=True):
    names: tuple[Binding, ...]
    printed: _Count


class _End(Record, frozen=True):
    error: Failure | None = None
    stop: _Stop | None = None
    unrecorded: _Count = 0
    total: _Count = 0
    modules: tuple[ModuleCall, ...] = ()
    training: Training = Training()
    value: Any = None


def to_trace(
    transcript: Transcript,
    source: str,
    backend: BackendName,
    limits: Limits,
    *,
    torch_installed: bool,
    parts: tuple[Part, ...] = (),
) -> Trace:
    simulated = backend == "engine" and simulates_gpu(source)
    end, error = _ending(transcript, limits, torch_installed, simulated)
    line_count = len(re.split(r"\r\n|\r|\n", source))
    stdout = _text(transcript.stdout)
    steps = _with_passing_results_unnamed(list(_parsed_steps(transcript, len(stdout))))
    if len(steps) < len(transcript.steps):
        error = stop_failure("reply", limits, "")
    try:
        cell_errors = [
            _cell_error(payload, limits, torch_installed, simulated) for payload in transcript.cells
        ]
        undrawn = decode(transcript.plot, type=Undrawn) if transcript.plot else None
    except _MALFORMED:
        cell_errors, undrawn, error = [], None, stop_failure("reply", limits, "")
    # A step that cannot be drawn is no reason to call the program a failure.
    kept = [place for place, step in enumerate(steps) if is_consistent(step, line_count)]
    calls = end.modules if are_consistent(end.modules, line_count) else ()
    return Trace(
        source=source,
        backend=backend,
        simulated=simulated,
        parts=parts,
        cell_errors=tuple(_placed(failure, line_count) for failure in cell_errors),
        undrawn=undrawn if undrawn and is_within(undrawn.span, line_count) else None,
        stdout=stdout,
        stderr=_text(transcript.stderr),
        steps=tuple(_among(steps[place], len(calls)) for place in kept),
        modules=tuple(
            replace(call, start=bisect_left(kept, call.start), stop=bisect_left(kept, call.stop))
            for call in calls
        ),
        training=end.training if is_placed(end.training, line_count) else Training(),
        unrecorded=end.unrecorded,
        total=max(end.total, sum(1 + (step.folded.steps if step.folded else 0) for step in steps)),
        error=error and _placed(error, line_count),
    )


def _with_passing_results_unnamed(steps: list[Step]) -> list[Step]:
    """`y = rearrange(...)` may be several steps, and only the last one's result is `y`."""
    for place in range(1, len(steps)):
        step, after = steps[place - 1 : place + 1]
        if step.span != after.span or len(step.outputs) != 1 or not after.inputs:
            continue
        made, taken = step.outputs[0], after.inputs[0]
        is_named = made.label.endswith("(…)") or any(name.tensor == made.id for name in step.names)
        if made.id == taken.id and not is_named and (call := _CALL.match(taken.label)):
            label = f"{call[1]}(…)"
            steps[place - 1] = replace(step, outputs=(replace(made, label=label),))
            steps[place] = replace(after, inputs=(replace(taken, label=label), *after.inputs[1:]))
    return steps


def to_reply(
    transcript: Transcript, backend: BackendName, limits: Limits, *, torch_installed: bool
) -> Reply:
    end, failure = _ending(transcript, limits, torch_installed)
    try:
        progress = tuple(map(decode, transcript.progress))
    except _MALFORMED:
        progress, failure = (), stop_failure("reply", limits, "")
    value = None if failure else end.value
    return Reply(backend, value, failure, _text(transcript.stdout), progress)


def _placed(failure: Failure, line_count: int) -> Failure:
    is_real = failure.span is None or is_within(failure.span, line_count)
    return failure if is_real else replace(failure, span=None)


def _cell_error(payload: bytes, limits: Limits, torch_installed: bool, simulated: bool) -> Failure:
    end = decode(payload, type=_End)
    if end.stop:
        return stop_failure(end.stop.reason, limits, end.stop.detail, end.stop.span)
    if end.error is None or len(end.error.type + end.error.message) > _LONGEST_TEXT:
        return stop_failure("reply", limits, "")
    if end.error.kind == "refusal":
        return with_remedy(end.error, torch_installed=torch_installed, simulated=simulated)
    return end.error


def _among(step: Step, calls: int) -> Step:
    """A worker that was killed has sent its steps, but not its module calls."""
    return step if all(0 <= call < calls for call in step.modules) else replace(step, modules=())


def _parsed_steps(transcript: Transcript, printed: int) -> Iterator[Step]:
    """The steps before the first that is malformed. `printed` is the length of all the output."""
    after = _Aftermath(names=(), printed=0)
    for number, payload in enumerate(transcript.steps):
        try:
            step = decode(payload, type=Step)
            if number in transcript.aftermaths:
                after = decode(transcript.aftermaths[number], type=_Aftermath)
            else:
                after = _Aftermath(names=after.names, printed=printed)
        except _MALFORMED:
            return
        yield replace(step, names=after.names, printed=min(after.printed, printed))


def _ending(
    transcript: Transcript, limits: Limits, torch_installed: bool, simulated: bool = False
) -> tuple[_End, Failure | None]:
    try:
        end = _End() if transcript.end is None else decode(transcript.end, type=_End)
        refusal = decode(transcript.refusal, type=Failure) if transcript.refusal else None
    except _MALFORMED:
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
