"""Finds the rule that an error broke."""

import ast
import re

from msgspec.structs import replace

from ..axes import StepAxes
from ..trace.model import Failure, Step, Trace
from . import (
    errors_autograd,
    errors_calls,
    errors_devices,
    errors_dtypes,
    errors_indexing,
    errors_shapes,
    models,
)
from .diagnosis import Case, Diagnosis, Rule
from .program import Program
from .words import NONSENSE, with_names

RULES: tuple[Rule, ...] = (
    *errors_devices.RULES,
    *models.RULES,
    *errors_shapes.RULES,
    *errors_indexing.RULES,
    *errors_dtypes.RULES,
    *errors_autograd.RULES,
    *errors_calls.RULES,
)


_NAMING = frozenset({*errors_shapes.RULES, *errors_indexing.RULES})
"""Rules whose shapes are given the names of their axes."""


def diagnose(
    program: Program,
    failure: Failure,
    step: Step | None,
    axes: StepAxes | None = None,
    trace: Trace | None = None,
) -> tuple[str, Diagnosis] | None:
    """The first rule that explains `failure`: its kind, and what it says."""
    if failure.kind != "exception":
        return None
    step = step and _as_seen_there(program, step)
    for rule in RULES:
        if found := re.search(rule.pattern, failure.message):
            given = with_names(step, axes) if step and rule in _NAMING else step
            try:
                diagnosis = rule.diagnose(Case(program, failure, given, found, trace))
            except NONSENSE:
                continue
            if diagnosis is not None:
                return rule.kind, diagnosis
    return None


def _as_seen_there(program: Program, step: Step) -> Step:
    """Outside a class, what `forward` returned goes by the call, since `self` means nothing."""
    node = program.code(step.span).node
    if node is None or any(isinstance(n, ast.ClassDef) for n in program.syntax.ancestors(node)):
        return step
    inputs = []
    for place, given in enumerate(step.inputs):
        operand = program.operand(step, place).node if "self." in given.label else None
        inputs.append(replace(given, label=program.syntax.label(operand)) if operand else given)
    return replace(step, inputs=tuple(inputs))


def failed_step(steps: tuple[Step, ...], failure: Failure) -> int | None:
    """The place of the step that raised the error with which a program ended."""
    for place in reversed(range(len(steps))):
        error = steps[place].error
        alike = error is not None and error.message[:200] == failure.message[:200]
        if alike and steps[place].span == failure.span:
            return place
    return None


def explain_step(step: Step, axes: StepAxes | None = None) -> str | None:
    """The broken rule, from the step alone."""
    found = step.error and diagnose(Program("", ()), step.error, step, axes)
    return found[1].text if found else None
