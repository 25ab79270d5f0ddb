"""Finds the rule that an error broke."""

import re

from ..axes import StepAxes
from ..trace.model import Failure, Step
from . import (
    errors_autograd,
    errors_calls,
    errors_devices,
    errors_dtypes,
    errors_indexing,
    errors_losses,
    errors_shapes,
)
from .diagnosis import Case, Diagnosis, Rule
from .program import Program
from .words import NONSENSE, with_names

RULES: tuple[Rule, ...] = (
    *errors_devices.RULES,
    *errors_losses.RULES,
    *errors_shapes.RULES,
    *errors_indexing.RULES,
    *errors_dtypes.RULES,
    *errors_autograd.RULES,
    *errors_calls.RULES,
)


_NAMING = frozenset({*errors_shapes.RULES, *errors_indexing.RULES})
"""Rules whose shapes are given the names of their axes."""


def diagnose(
    program: Program, failure: Failure, step: Step | None, axes: StepAxes | None = None
) -> tuple[str, Diagnosis] | None:
    """The first rule that explains `failure`: its kind, and what it says."""
    if failure.kind != "exception":
        return None
    for rule in RULES:
        if found := re.search(rule.pattern, failure.message):
            given = with_names(step, axes) if step and rule in _NAMING else step
            try:
                diagnosis = rule.diagnose(Case(program, failure, given, found))
            except NONSENSE:
                continue
            if diagnosis is not None:
                return rule.kind, diagnosis
    return None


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
