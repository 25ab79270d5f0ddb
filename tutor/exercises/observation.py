"""Running one piece of code on an exercise's cases, and validating what its worker reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Annotated, Any, Literal

from msgspec import Meta, ValidationError, convert, field, to_builtins
from msgspec.structs import replace

from tensor_tutor.tutor.engine.geometry.layout import Layout
from tensor_tutor.tutor.exercises.cases import Case, LayerCase, Spelt, TensorCase
from tensor_tutor.tutor.exercises.model import Exercise
from tensor_tutor.tutor.exercises.operations import spellings
from tensor_tutor.tutor.exercises.worker.observing import (
    DEEPEST_NESTING,
    LARGEST_RESULT,
    LONGEST_SEQUENCE,
    LONGEST_TEXT,
)
from tensor_tutor.tutor.exercises.worker.readings import Reading
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendChoice, BackendName, Runner, Task
from tensor_tutor.tutor.trace.model import Failure, Record

_RUN_FUNCTION = Task("tensor_tutor.tutor.exercises.worker", "run_function")
_RUN_CHECKS = Task("tensor_tutor.tutor.exercises.worker.teacher", "run_checks")

_Word = Annotated[str, Meta(max_length=80)]
_Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
_Dims = Annotated[tuple[_Count, ...], Meta(max_length=64)]
_Sample = tuple[Annotated[float, Meta(ge=-1e31, le=1e31)], ...]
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
    requires_grad: bool = False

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


class SeenMapping(SeenSequence, frozen=True, tag="mapping"):
    keys: tuple[_Word, ...]
    """As they are written in code, and sorted. `items` are their values."""

    def __post_init__(self) -> None:
        SeenSequence.__post_init__(self)
        if len(self.keys) != len(self.items):
            raise ValueError("the keys and the values differ in length")


class SeenLiteral(_Seen, frozen=True, tag="literal"):
    """Text, a set, a dtype or the like."""

    type: _Word
    code: Annotated[str, Meta(max_length=LONGEST_TEXT)]


class SeenNone(_Seen, frozen=True, tag="none"):
    pass


class SeenOther(_Seen, frozen=True, tag="other"):
    type: _Word


Seen = SeenTensor | SeenNumber | SeenSequence | SeenMapping | SeenLiteral | SeenNone | SeenOther


class SeenInput(Record, frozen=True):
    """A tensor input after the call."""

    layout: SeenLayout
    memory: tuple[_Value, ...]


class Use(Record, frozen=True):
    count: int
    line: int | None


class Aspect(Record, frozen=True):
    """Something that a call of a Python exercise gave besides its result."""

    kind: Literal["gradient", "training", "training-gradient", "trained", "afterwards"]
    name: _Word
    result: Seen
    error: Failure | None


class Parameter(Record, frozen=True):
    name: _Word
    shape: _Dims
    learns: bool
    role: str | None
    """The parameter of the solution whose weights it was given."""


class Objection(Record, frozen=True):
    """A teacher's check that a result fails."""

    check: str
    texts: dict[str, str]


class Call(Record, frozen=True):
    """What one call did."""

    result: Seen
    error: Failure | None
    inputs: tuple[SeenInput, ...]
    operations: dict[_Word, Use]
    printed: bool
    aspects: tuple[Aspect, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    samples: dict[_Word, dict[_Word, _Sample]] = field(default_factory=dict)
    """For each random stage, the features of its many results."""
    objection: Objection | None = None

    def aspect(self, kind: str, name: str) -> Aspect | None:
        return next((one for one in self.aspects if (one.kind, one.name) == (kind, name)), None)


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
    """In the result, in a gradient, or in an input that the call wrote to."""
    results = (call.result, *(aspect.result for aspect in call.aspects))
    return any(map(_holds_nan, results)) or any("nan" in seen.memory for seen in call.inputs)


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
    return list(map(spelt, case.arguments.values()))


def spelt(value: Any) -> Any:
    """An argument in the form that `worker.spelling` describes."""
    match value:
        case TensorCase():
            return vars(value)
        case tuple():
            return list(map(spelt, value))
        case list():
            return {"list": list(map(spelt, value))}
        case dict():
            return {"dict": [[spelt(key), spelt(item)] for key, item in value.items()]}
        case Spelt():
            return {"spelt": value.code}
        case LayerCase():
            return {"layer": value.code, "state": {k: vars(one) for k, one in value.state.items()}}
    return value


def form_of(exercise: Exercise) -> dict[str, Any] | None:
    """How an answer to a Python exercise is called."""
    if exercise.python is None:
        return None
    return {
        "kind": exercise.python.form,
        "names": exercise.parameters,
        "built_with": exercise.python.built_with,
        "called_with": exercise.python.called_with,
        "writes": "in-place" in exercise.rules,
    }


def plan_of(case: Case) -> dict[str, Any]:
    weights = {name: vars(weight) for name, weight in case.weights.items()}
    return {"weights": weights, "random": case.random, "draws": case.draws}


def payload_for(exercise: Exercise, source: str, cases: Sequence[Case]) -> dict[str, Any]:
    """All that a worker is told: no solution, no expected result and no seed."""
    payload: dict[str, Any] = {
        "source": source,
        "function": exercise.function,
        "watch": bool(exercise.forbidden or exercise.allowed) or "no-loops" in exercise.rules,
        "names": [name for listed in exercise.forbidden for name in spellings(listed)],
        "cases": [arguments_of(case) for case in cases],
    }
    if exercise.python:
        payload["form"] = form_of(exercise)
        payload["plans"] = [plan_of(case) for case in cases]
        payload["einops"] = exercise.python.einops
    return payload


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
    backend = "torch" if reply.backend == "torch" else backend
    return _checked(exercise, cases, report, runner, backend), reply.backend


def _checked(
    exercise: Exercise,
    cases: Sequence[Case],
    report: Report,
    runner: Runner,
    backend: BackendChoice,
) -> Report | Stopped:
    """With what the teacher's checks say of each result. They run in a worker of their own."""
    if not (exercise.python and exercise.python.checks and report.calls):
        return report
    payload = {
        "source": exercise.python.source,
        "checks": exercise.python.checks,
        "names": exercise.parameters,
        "cases": [arguments_of(case) for case in cases],
        "results": [None if call.error else to_builtins(call.result) for call in report.calls],
    }
    reply = runner.call(_RUN_CHECKS, payload, backend=backend)
    if reply.failure is not None:
        # Its line is one of the teacher's file, not of the answer.
        return Stopped(replace(reply.failure, span=None), None)
    objections = zip(report.calls, convert(reply.value, list[Objection | None]), strict=True)
    return replace(report, calls=tuple(replace(call, objection=one) for call, one in objections))


def _covers(report: Report, cases: Sequence[Case]) -> bool:
    """Whether there is a call for each case, and in it the whole memory of each input."""
    reported = [[len(seen.memory) for seen in call.inputs] for call in report.calls]
    given = [[len(tensor.memory) for tensor in case.tensors.values()] for case in cases]
    return reported == (given if report.found else [])
