"""Runs of an exercise's own code, each in a worker that holds no learner's code, remembered."""

import hashlib
from collections import OrderedDict
from collections.abc import Sequence
from threading import Lock

from msgspec.json import encode

from tensor_tutor.tutor.exercises.cases import Case
from tensor_tutor.tutor.exercises.model import Exercise
from tensor_tutor.tutor.exercises.observation import (
    Report,
    Seen,
    SeenOther,
    SeenSequence,
    Stopped,
    observe,
    payload_for,
    tensors_in,
)
from tensor_tutor.tutor.exercises.worker.observing import LARGEST_RESULT
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendName, Runner
from tensor_tutor.tutor.trace.model import Failure

_REMEMBERED = 128

_reports: OrderedDict[bytes, Report] = OrderedDict()
_lock = Lock()


def observe_reference(
    exercise: Exercise, code: str, cases: Sequence[Case], runner: Runner, backend: BackendName
) -> Report | Stopped:
    """Like `observe`, for the solution or a known mistake."""
    checks = exercise.python and exercise.python.source
    key = hashlib.sha256(encode([backend, checks, payload_for(exercise, code, cases)])).digest()
    with _lock:
        if key in _reports:
            _reports.move_to_end(key)
            return _reports[key]
    outcome, _backend = observe(exercise, code, cases, runner, backend)
    # A run that was stopped may only have met a busy machine, so it is tried again next time.
    if isinstance(outcome, Report):
        with _lock:
            _reports[key] = outcome
            if len(_reports) > _REMEMBERED:
                _reports.popitem(last=False)
    return outcome


def flaw_in(solution: Report | Stopped, cases: Sequence[Case]) -> Failure | None:
    """What keeps a solution's run from serving as the reference, if anything does."""
    if isinstance(solution, Stopped):
        return solution.failure
    calls = zip(solution.calls, cases, strict=False)
    errors = (solution.load_error, *(call.error for call, case in calls if case.leeway == 1))
    if error := next(filter(None, errors), None):
        return error
    results = (tensor for call in solution.calls for tensor in tensors_in(call.result))
    if not solution.found or any(tensor.values is None for tensor in results):
        message = _("A solution must return tensors of at most {limit} elements.")
        return Failure(kind="limit", type="Limit", message=message.format(limit=LARGEST_RESULT))
    for call in solution.calls:
        if name := _opaque(call.result):
            message = _("A result of type `{type}`, or of this length, cannot be compared.")
            return Failure(kind="limit", type="Limit", message=message.format(type=name))
    return None


def _opaque(result: Seen) -> str | None:
    """The type of a part that was reported without its value."""
    if isinstance(result, SeenSequence):
        return next(filter(None, map(_opaque, result.items)), None)
    return result.type if isinstance(result, SeenOther) else None
