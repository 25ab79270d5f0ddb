"""Finds the right answer to a question, by running its code and asking."""

import ast
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice.question import Kind
from tensor_tutor.tutor.trace.model import TensorState, Trace

ERROR = "error"
"""The answer when the code raises."""

MOST_CELLS = 64

Run = Callable[[str], Trace]

_READINGS: dict[Kind, str] = {
    "shape": "list(_subject.shape)",
    "strides": "list(_subject.stride())",
    "value": "_subject",
    "truth": "_subject",
    "outcome": "len({_each.untyped_storage().data_ptr() for _each in _subject})",
    "cells": "[_before, _subject.reshape(-1).tolist()]",
}


class UnanswerableError(Exception):
    """The code does not settle the question."""


@dataclass(frozen=True)
class Result:
    answer: Any
    """A list for a shape, strides or changed cells; a number or nested lists for a value; a bool;
    "view" or "copy"; or `ERROR`."""
    grid: TensorState | None = None
    """For `cells`: the tensor to pick from, as it is before the code's last statement."""


class Asked(Protocol):
    """A generated `Question`, or a prediction from a lesson."""

    @property
    def source(self) -> str: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def subject(self) -> str: ...


def find_result(question: Asked, run: Run) -> Result:
    kind, subject = question.kind, question.subject
    error = run(question.source).error
    if error is not None and error.kind != "exception":
        raise UnanswerableError(error.message)
    if kind == "truth" and subject in ("runs", "fails"):
        return Result((error is None) == (subject == "runs"))
    if error is not None:
        if kind in ("shape", "outcome"):
            return Result(ERROR)
        raise UnanswerableError(f"{error.type}: {error.message}")
    statements = [ast.unparse(node) for node in ast.parse(question.source).body]
    if kind == "cells":
        return _changed_cells(statements, subject, run)
    reading = _ask(statements, kind, subject, run)
    if kind == "outcome":
        return Result("view" if reading == 1 else "copy")
    if kind == "truth" and not isinstance(reading, bool):
        raise UnanswerableError(_("A true-or-false question needs `True` or `False`."))
    if kind == "value" and not is_numeric(reading):
        raise UnanswerableError(_("A value is a number, or a tensor, list or tuple of numbers."))
    return Result(reading)


def is_numeric(value: object) -> bool:
    if isinstance(value, list):
        return all(is_numeric(item) for item in value)
    return isinstance(value, int | float)


def _ask(statements: list[str], kind: Kind, subject: str, run: Run) -> Any:
    """Run the statements, followed by some that print what is asked as JSON."""
    probe = [
        "import json as _json",
        f"_subject = {subject}",
        f"_answer = {_READINGS[kind]}",
        "print('\\n' + _json.dumps(_answer, default=lambda tensor: tensor.tolist()))",
    ]
    return json.loads(_run_cleanly([*statements, *probe], run).stdout.splitlines()[-1])


def _changed_cells(statements: list[str], subject: str, run: Run) -> Result:
    *setup, last = statements
    # The input of a step is a full description of the tensor.
    grid = _run_cleanly([*setup, f"({subject}).clone()"], run).steps[-1].inputs[0]
    remember = f"_before = ({subject}).reshape(-1).tolist()"
    before, after = _ask([*setup, remember, last], "cells", subject, run)
    if not 0 < len(before) == len(after) <= MOST_CELLS:
        message = _("Cells are picked from one tensor of up to {most} cells.")
        raise UnanswerableError(message.format(most=MOST_CELLS))
    # Compared as text, so that a NaN that stays is no change.
    changed = [place for place, old in enumerate(before) if repr(old) != repr(after[place])]
    return Result(changed, grid)


def _run_cleanly(statements: list[str], run: Run) -> Trace:
    trace = run("\n".join(statements))
    if trace.error is not None:
        raise UnanswerableError(f"{trace.error.type}: {trace.error.message}")
    return trace
