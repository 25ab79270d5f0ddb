"""Everything worth telling a learner about a run: its suspect steps, and its error."""

from dataclasses import dataclass
from typing import Literal

from ..trace.model import Span, Trace
from . import warnings_memory, warnings_numbers, warnings_shapes
from .program import Program
from .suspicion import Finding, Moment
from .words import NONSENSE

CHECKS = (*warnings_shapes.CHECKS, *warnings_memory.CHECKS, *warnings_numbers.CHECKS)
_MOST_WARNINGS = 20


@dataclass(frozen=True)
class Note:
    """A warning about legal code, or the rule behind an error."""

    kind: str
    """An id such as `view-strides`; docs/explanations.md lists them."""
    severity: Literal["warning", "error"]
    text: str
    """Plain text with code in `backticks`. It may quote the learner's text."""
    span: Span
    step: int | None = None
    """The place in `Trace.steps` of the step that it is about."""
    misconception: str | None = None

    @property
    def line(self) -> int:
        return self.span.line


def notes(trace: Trace) -> list[Note]:
    """Warnings in the order that they arose, then the explanation of an uncaught error."""
    program = Program(trace.source, trace.steps)
    found = _warnings(program)
    failure = trace.error
    if failure is not None and failure.span is not None:
        # The rules are many, and a command whose program succeeds need not wait for them.
        from .errors import diagnose, failed_step

        place = failed_step(trace.steps, failure)
        if explained := diagnose(program, failure, None if place is None else trace.steps[place]):
            kind, rule = explained
            found.append(Note(kind, "error", rule.text, failure.span, place, rule.misconception))
    return found


def _warnings(program: Program) -> list[Note]:
    """One for each kind and line, however often a loop comes by."""
    found: dict[tuple[str, int], Note] = {}
    for place, step in enumerate(program.steps):
        # A recalled step is like an earlier one, which has been examined, and lacks some facts.
        if not step.outputs or step.recalled:
            continue
        for kind, misconception, examine in CHECKS:
            try:
                finding = examine(Moment(program, place))
            except NONSENSE:
                continue
            if finding is not None:
                text, span = finding if isinstance(finding, Finding) else (finding, step.span)
                note = Note(kind, "warning", text, span, place, misconception)
                found.setdefault((kind, span.line), note)
    return list(found.values())[:_MOST_WARNINGS]
