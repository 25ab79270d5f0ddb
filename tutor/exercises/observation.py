"""Running one piece of code on an exercise's cases, and validating what its worker reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Annotated, Any

from msgspec import Meta, ValidationError, convert

from tensor_tutor.tutor.engine.geometry.layout import Layout
from tensor_tutor.tutor.exercises.cases import Case, TensorCase
from tensor_tutor.tutor.exercises.model import Exercise
from tensor_tutor.tutor.exercises.operations import spellings
from tensor_tutor.tutor.exercises.worker.observing import (
    DEEPEST_NESTING,
    LARGEST_RESULT,
    LONGEST_SEQUENCE,
)
from tensor_tutor.tutor.exercises.worker.readings import Reading
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendChoice, BackendName, Runner, Task
from tensor_tutor.tutor.trace.model import Failure, Record

_RUN_FUNCTION = Task("tensor_tutor.tutor.exercises.worker", "run_function")

_Word = Annotated[str, Meta(max_length=80)]
_Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
_Dims = Annotated[tuple[_Count, ...], Meta(max_length=64)]
_Value = bool | Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | float | _Word | None


class SeenLayout(Record, frozen=True):
    storage: _Count
    """Below the number of tensor inputs, this is that input's memory."""
    dtype: _Word
    shape: _Dims
    strides: _Dims
    offset: _Count

    def __post_init__(self) -> None:
        if len(self.shape) != len(self.strides):
            raise ValueError("the shape and the strides differ in length")

    @property
    def strided(self) -> Layout:
        return Layout(self.shape, self.strides, self.offset)


class _Seen(Record, frozen=True, tag_field="kind"):
    """A result, or a part of one."""


class SeenTensor(_Seen, frozen=True, tag="tensor"):
    layout: SeenLayout
    values: Annotated[tuple[_Value, ...], Meta(max_length=LARGEST_RESULT)] | None
    """In reading order; None if there are too many."""
    size: _Count
    """Of its storage, in slots."""
    memory: tuple[_Value, ...] = ()
    """The first slots of a new storage that the tensor does not fill."""

    def __post_init__(self) -> None:
        if self.values is not None and len(self.values) != prod(self.layout.shape):
            raise ValueError("the values do not fill the shape")


class SeenNumber(_Seen, frozen=True, tag="number"):
    value: _Value


class SeenSequence(_Seen, frozen=True, tag="sequence"):
    items: Annotated[tuple["Seen", ...], Meta(max_length=LONGEST_SEQUENCE)]

    def __post_init__(self) -> None:
        if self._depth() > DEEPEST_NESTING:
            raise ValueError("the sequences are nested too deeply")

    def _depth(self) -> int:
        inner = (item._depth() for item in self.items if isinstance(item, SeenSequence))
        return 1 + max(inner, default=0)


class SeenNone(_Seen, frozen=True, tag="none"):
    pass


class SeenOther(_Seen, frozen=True, tag="other"):
    type: _Word


Seen = SeenTensor | SeenNumber | SeenSequence | SeenNone | SeenOther


class SeenInput(Record, frozen=True):
    """A tensor input after the call."""

    layout: SeenLayout
    memory: tuple[_Value, ...]


class Use(Record, frozen=True):
    count: int
    line: int | None


class Call(Record, frozen=True):
    """What one call did."""

    result: Seen
    error: Failure | None
    inputs: tuple[SeenInput, ...]
    operations: dict[_Word, Use]
    printed: bool


class Report(Record, frozen=True):
    """What a worker saw. It is untrusted: the code under test ran in the same process."""

    found: bool
    functions: tuple[_Word, ...]
    load_error: Failure | None
    loop_line: int | None
    mentions: dict[_Word, int | None]
    """The line of each watched name that the code has, where its use cannot be seen."""
    calls: tuple[Call, ...]
    lines: tuple[int, ...] = ()
    """Those that the function needs. They are given only if a call raised."""


@dataclass(frozen=True)
class Stopped:
    """A run that gave no report."""

    failure: Failure
    case: int | None
    """The case that was running, if one was."""


def tensors_in(result: Seen) -> list[SeenTensor]:
    if isinstance(result, SeenSequence):
        return [tensor for item in result.items for tensor in tensors_in(item)]
    return [result] if isinstance(result, SeenTensor) else []


def has_nan(call: Call) -> bool:
    """In the result, or in an input that the call wrote to."""
    return _holds_nan(call.result) or any("nan" in seen.memory for seen in call.inputs)


def _holds_nan(result: Seen) -> bool:
    match result:
        case SeenSequence():
            return any(map(_holds_nan, result.items))
        case SeenTensor():
            return "nan" in (result.values or ())
        case _:
            return isinstance(result, SeenNumber) and result.value == "nan"


def arguments_of(case: Case) -> list[Any]:
    """A case as a worker is given it."""
    values = case.arguments.values()
    return [vars(value) if isinstance(value, TensorCase) else value for value in values]


def payload_for(exercise: Exercise, source: str, cases: Sequence[Case]) -> dict[str, Any]:
    """All that a worker is told: no solution, no expected result and no seed."""
    return {
        "source": source,
        "function": exercise.function,
        "watch": bool(exercise.forbidden) or "no-loops" in exercise.rules,
        "names": [name for listed in exercise.forbidden for name in spellings(listed)],
        "cases": [arguments_of(case) for case in cases],
    }


def observe(
    exercise: Exercise,
    source: str,
    cases: Sequence[Case],
    runner: Runner,
    backend: BackendChoice,
    reading: Reading = "defined",
) -> tuple[Report | Stopped, BackendName]:
    """Call the function in `source` on every case, in one fresh worker."""
    payload = payload_for(exercise, source, cases) | {"reading": reading}
    reply = runner.call(_RUN_FUNCTION, payload, backend=backend)
    if reply.failure is not None:
        last = reply.progress[-1] if reply.progress else None
        case = last if type(last) is int and 0 <= last < len(cases) else None
        return Stopped(reply.failure, case), reply.backend
    try:
        report = convert(reply.value, Report)
    except (ValidationError, RecursionError):
        report = None
    if report is None or not _covers(report, cases):
        message = _("The program damaged the report on its own results.")
        return Stopped(
            Failure(kind="crash", type="BadReport", message=message), None
        ), reply.backend
    return report, reply.backend


def _covers(report: Report, cases: Sequence[Case]) -> bool:
    """Whether there is a call for each case, and in it the whole memory of each input."""
    reported = [[len(seen.memory) for seen in call.inputs] for call in report.calls]
    given = [[len(tensor.memory) for tensor in case.tensors.values()] for case in cases]
    return reported == (given if report.found else [])
