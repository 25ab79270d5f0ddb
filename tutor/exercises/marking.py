"""Marking a whole run against the solution's, and telling when two runs go wrong alike."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tensor_tutor.tutor.exercises.aspects import fault_in, showing
from tensor_tutor.tutor.exercises.cases import Case
from tensor_tutor.tutor.exercises.chance import are_alike
from tensor_tutor.tutor.exercises.compare import Fault, result_fault
from tensor_tutor.tutor.exercises.model import Exercise
from tensor_tutor.tutor.exercises.observation import Call, Report, has_nan
from tensor_tutor.tutor.exercises.style import Breach, find_breach
from tensor_tutor.tutor.exercises.worker.observing import GRADIENT_LEEWAY


@dataclass(frozen=True)
class Marked:
    """A run, and all that is wrong with it."""

    report: Report
    faults: dict[int, Fault]
    """By case, in order."""
    breach: Breach | None

    @property
    def is_right(self) -> bool:
        return not self.faults and self.breach is None


def mark(exercise: Exercise, cases: Sequence[Case], report: Report, solution: Report) -> Marked:
    faults = {}
    for number, calls in enumerate(zip(report.calls, solution.calls, strict=False)):
        fault = fault_in(exercise, cases[number], *calls)
        if fault and not _is_void(cases[number], calls[1]):
            faults[number] = fault
    return Marked(report, faults, find_breach(exercise, report, solution))


def _is_void(case: Case, expected: Call) -> bool:
    """An awkward or hidden input on which the solution itself breaks down counts for nothing."""
    return case.leeway > 1 and (expected.error is not None or has_nan(expected))


def likeness(answer: Marked, mistake: Marked) -> float:
    """From 0 to 1: the share of the mistake's failures that the answer repeats.

    It is 0 if the answer fails anywhere in a way that the mistake does not explain.
    """
    if not answer.faults:
        if mistake.faults or answer.breach is None or mistake.breach is None:
            return 0
        return float(answer.breach.kind == mistake.breach.kind)
    for number, fault in answer.faults.items():
        theirs = mistake.faults.get(number)
        if theirs is None or (theirs.kind, theirs.aspect) != (fault.kind, fault.aspect):
            return 0
        if not _alike(fault, answer.report.calls[number], mistake.report.calls[number]):
            return 0
    return len(answer.faults) / len(mistake.faults)


def _alike(fault: Fault, first: Call, second: Call) -> bool:
    if first.error is not None and second.error is not None:
        same_type = first.error.type == second.error.type
        return same_type and _wording(first.error.message) == _wording(second.error.message)
    if fault.kind == "wrong-write":
        return first.inputs == second.inputs
    if fault.kind in ("type", "shape", "dtype", "values"):
        # A module's rounding grows from layer to layer, and in the backward pass.
        leeway = GRADIENT_LEEWAY if first.aspects else 1
        ours, theirs = (showing(call, fault).result for call in (first, second))
        return result_fault(ours, theirs, leeway) is None
    if fault.kind == "parameters":
        return Counter(p.shape for p in first.parameters) == Counter(
            p.shape for p in second.parameters
        )
    if fault.kind == "chance":
        return all(
            are_alike(one, second.samples.get(key, {})) for key, one in first.samples.items()
        )
    return True


def _wording(message: str) -> str:
    """A message without its particular numbers."""
    return re.sub(r"-?\d+", "", message)
