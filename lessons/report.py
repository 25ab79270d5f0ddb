"""Runs a learner's program and gathers all that there is to say about it."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from tutor.exercises import Counterexample
from tutor.explain import Fix, Note, fixes, notes
from tutor.runner import Runner
from tutor.trace.model import Trace

Backend = Literal["auto", "engine", "torch"]


@dataclass(frozen=True)
class Report:
    trace: Trace
    notes: tuple[Note, ...]
    fixes: tuple[Fix, ...]

    @classmethod
    def of(cls, trace: Trace, runner: Runner) -> "Report":
        return cls(trace, tuple(notes(trace)), tuple(fixes(trace, runner)))


def first_step_to_show(trace: Trace, previous: Trace | None) -> int:
    """The error, if there is one; or else the first step that an edit may have changed."""
    if trace.error is not None:
        return -1
    old = previous.source.splitlines() if previous else []
    pairs = enumerate(zip_longest(trace.source.splitlines(), old), start=1)
    edited = next((line for line, (now, before) in pairs if now != before), 0)
    later = (number for number, step in enumerate(trace.steps) if step.span.end_line >= edited)
    return next(later, -1)


def run_and_report(source: str, runner: Runner, backend: Backend = "auto") -> Report:
    return Report.of(runner.run(source, backend=backend, show_last=True), runner)


def program_calling(answer: str, case: Counterexample) -> str:
    """An exercise's answer, followed by one call of it. The answer keeps its line numbers."""
    setup = case.setup.strip()
    if "import torch" in answer.splitlines():
        setup = setup.removeprefix("import torch").lstrip()
    return f"{answer.rstrip()}\n\n{setup}\n{case.call}"
