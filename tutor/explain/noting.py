"""Everything worth telling a learner about a run: its suspect steps, and its error."""

from dataclasses import dataclass
from typing import Literal

from ..axes import axes_of
from ..i18n import _
from ..trace.model import Failure, Span, Trace
from ..trace.syntax import parsable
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
    """Warnings in the order that they arose, then the explanation of each uncaught error."""
    program = Program(parsable(trace.source, [part.line for part in trace.parts]), trace.steps)
    found = _warnings(program)
    if trace.undrawn and trace.undrawn.saved:
        text = _("Plots are not drawn on the screen here. `savefig` still writes its file.")
        found.append(Note("not-drawn", "warning", text, trace.undrawn.span))
    elif trace.undrawn:
        text = _("Plots are not drawn here, or saved. The program goes on without them.")
        found.append(Note("not-drawn", "warning", text, trace.undrawn.span))
    explained = (_explanation(trace, program, failure) for failure in trace.failures)
    return [*found, *dict.fromkeys(filter(None, explained))]


def _explanation(trace: Trace, program: Program, failure: Failure) -> Note | None:
    if failure.span is None:
        return None
    # The rules are many, and a command whose program succeeds need not wait for them.
    from .cells import missed_result
    from .errors import diagnose, failed_step

    if why := missed_result(trace, failure):
        return Note("earlier-cell", "error", why, failure.span)
    place = failed_step(trace.steps, failure)
    step = None if place is None else trace.steps[place]
    axes = None if place is None else axes_of(trace).steps[place]
    if explained := diagnose(program, failure, step, axes):
        kind, rule = explained
        return Note(kind, "error", rule.text, failure.span, place, rule.misconception)
    return None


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
