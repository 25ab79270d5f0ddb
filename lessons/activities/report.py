"""Runs a learner's program and gathers all that there is to say about it."""

from dataclasses import dataclass
from itertools import zip_longest

from tensor_tutor.tutor.axes import axes_of
from tensor_tutor.tutor.exercises import Counterexample
from tensor_tutor.tutor.explain import Fix, Note, caption, fixes, notes
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendChoice, Runner
from tensor_tutor.tutor.trace.model import Trace

Backend = BackendChoice

_OUTPUT_EDGE = 10_000


@dataclass(frozen=True)
class Report:
    trace: Trace
    notes: tuple[Note, ...]
    fixes: tuple[Fix, ...]

    @classmethod
    def of(cls, trace: Trace, runner: Runner, device: str = "cpu") -> "Report":
        advice = advice_on(trace)
        return cls(trace, advice, tuple(fixes(trace, runner, device=device)))


def advice_on(trace: Trace) -> tuple[Note, ...]:
    """An error's picture is shown first, so a note that repeats its caption is left out."""
    shown = None
    if trace.error and trace.steps:
        shown = caption(trace.steps[-1], axes_of(trace).steps[-1])
    return tuple(note for note in notes(trace) if note.text != shown)


def first_step_to_show(trace: Trace, previous: str) -> int:
    """The error, if there is one; or else the first step that an edit of `previous` changed."""
    if trace.error is not None:
        return -1
    pairs = enumerate(zip_longest(trace.source.splitlines(), previous.splitlines()), start=1)
    edited = next((line for line, (now, before) in pairs if now != before), 0)
    later = (number for number, step in enumerate(trace.steps) if step.span.end_line >= edited)
    return next(later, -1)


def shortened(output: str) -> str:
    """Output that a page can hold: of a flood, its start and its end."""
    surplus = len(output) - 2 * _OUTPUT_EDGE
    if surplus <= 0:
        return output.rstrip("\n")
    gap = _("[{count} characters left out]").format(count=surplus)
    return f"{output[:_OUTPUT_EDGE]}\n{gap}\n{output[-_OUTPUT_EDGE:]}"


def program_calling(answer: str, case: Counterexample) -> str:
    """An exercise's answer, followed by one call of it. The answer keeps its line numbers."""
    setup = case.setup.strip()
    if "import torch" in answer.splitlines():
        setup = setup.removeprefix("import torch").lstrip()
    return f"{answer.rstrip()}\n\n{setup}\n{case.call}"
