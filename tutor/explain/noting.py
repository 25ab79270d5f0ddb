"""Everything worth telling a learner about a run: its suspect steps, and its error."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Literal

from ..i18n import _
from ..trace.model import Failure, Span, Trace
from ..trace.syntax import parsable
from .program import Program
from .suspicion import Check, Finding, Moment, Run, RunCheck
from .words import NONSENSE

_OF_TENSORS = ("shapes", "reshapes", "memory", "numbers", "batch", "losses")
_OF_MODELS = ("layers", "optimizers", "graph", "training", "modes")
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


@cache
def checks(*, models: bool = True) -> list[Check | RunCheck]:
    """Those of each `warnings_*.py`. A program with no model need not wait for all to load."""
    topics = (*_OF_TENSORS, *_OF_MODELS) if models else _OF_TENSORS
    modules = (import_module(f"{__package__}.warnings_{topic}") for topic in topics)
    return [check for module in modules for check in module.CHECKS]


def notes(trace: Trace) -> list[Note]:
    """Warnings in the order that they arose, then the explanation of each uncaught error."""
    program = Program(parsable(trace.source, [part.line for part in trace.parts]), trace.steps)
    found = _warnings(Run(trace, program))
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
    from ..axes import axes_of
    from .cells import missed_result
    from .errors import diagnose, failed_step

    if why := missed_result(trace, failure):
        return Note("earlier-cell", "error", why, failure.span)
    place = failed_step(trace.steps, failure)
    step = None if place is None else trace.steps[place]
    axes = None if place is None else axes_of(trace).steps[place]
    if explained := diagnose(program, failure, step, axes, trace):
        kind, rule = explained
        return Note(kind, "error", rule.text, failure.span, place, rule.misconception)
    return None


def _warnings(run: Run) -> list[Note]:
    """One for each kind and line, however often a loop comes by."""
    found: dict[tuple[str, int], Note] = {}
    wanted = checks(models=bool(run.trace.modules or run.training.parameters))
    of_steps = [check for check in wanted if isinstance(check, Check)]
    of_run = [check for check in wanted if isinstance(check, RunCheck)]
    for note in (*_about_steps(run, of_steps), *_about_run(run, of_run)):
        found.setdefault((note.kind, note.line), note)
    last = len(run.steps)
    return sorted(found.values(), key=lambda n: last if n.step is None else n.step)[:_MOST_WARNINGS]


def _about_steps(run: Run, wanted: list[Check]) -> Iterator[Note]:
    for place, step in enumerate(run.steps):
        # A recalled step is like an earlier one, which has been examined, and lacks some facts.
        if not step.outputs or step.recalled:
            continue
        at = Moment(run, place)
        for kind, misconception, examine in wanted:
            try:
                finding = examine(at)
            except NONSENSE:
                continue
            if isinstance(finding, str):
                finding = Finding(finding, step.span)
            if finding is not None:
                yield Note(kind, "warning", finding.text, finding.span, place, misconception)


def _about_run(run: Run, wanted: list[RunCheck]) -> Iterator[Note]:
    for kind, misconception, review in wanted:
        with suppress(*NONSENSE):
            for text, span, place in review(run):
                yield Note(kind, "warning", text, span, place, misconception)
