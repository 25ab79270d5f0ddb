"""Fixes for an error, each of which has been run."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..i18n import _
from ..trace.model import Span, Trace
from . import words
from .errors import diagnose, failed_step
from .program import Edit, Program

if TYPE_CHECKING:
    from ..runner import Runner

_MOST_TRIED = 4


@dataclass(frozen=True)
class Fix:
    """A change that gets the program past its error. Whether it is the one meant, nobody knows."""

    text: str
    """What the change does, as a sentence with code in `backticks`."""
    line: int
    code: str
    """The changed lines, as they read afterwards."""
    source: str
    """The whole program, with the change made."""
    copied_bytes: int | None
    """How much more the changed code copies than it did; None if its steps were not recorded."""
    finishes: bool
    """False if the program goes on to stop at a later error."""

    @property
    def cost(self) -> str:
        """Such as "copies 48 bytes"."""
        if self.copied_bytes is None:
            return _("may copy")
        if not self.copied_bytes:
            return _("no copy")
        return _("copies {size}").format(size=words.byte_size(self.copied_bytes))


def fixes(trace: Trace, runner: "Runner", *, device: str = "cpu") -> list[Fix]:
    """Ways past the error that ended `trace`, best first. Each one costs a run of the program."""
    failure = trace.error
    if failure is None or failure.span is None:
        return []
    program = Program(trace.source, trace.steps)
    place = failed_step(trace.steps, failure)
    found = diagnose(program, failure, None if place is None else trace.steps[place])
    edits = list(dict.fromkeys(found[1].edits))[:_MOST_TRIED] if found else []
    tried = (_try(program, trace, failure.span, edit, runner, device) for edit in edits)
    working = [fix for fix in tried if fix is not None]
    # If one change finishes the program, another that only moves the error is the wrong one.
    return [fix for fix in working if fix.finishes] or working


def _try(
    program: Program, trace: Trace, failed: Span, edit: Edit, runner: "Runner", device: str
) -> Fix | None:
    start, stop = program.syntax.offsets(edit.place)
    source = trace.source[:start] + edit.text + trace.source[stop:]
    backend = "torch" if trace.backend == "torch" else "auto"
    result = runner.run(source, backend=backend, device=device)

    first, _column, last, _end_column = edit.place
    added = edit.text.count("\n") - (last - first)
    if result.error is not None:
        moved_on = (result.error.line or 0) > max(failed.end_line, last) + added
        if result.error.kind != "exception" or not moved_on:
            return None

    lines = {*range(first, last + 1), *range(failed.line, failed.end_line + 1)}
    lines_after = {line + added * (line > last) for line in lines} | {
        *range(first, last + added + 1)
    }
    now = _copied(result, lines_after)
    known = not result.unrecorded or bool(now)
    changed = source.split("\n")[first - 1 : last + added]
    indent = program.syntax.indent(first)
    return Fix(
        text=edit.reason,
        line=first,
        code="\n".join(line.removeprefix(indent) for line in changed).rstrip(),
        source=source,
        copied_bytes=max(0, now - _copied(trace, lines)) if known else None,
        finishes=result.error is None,
    )


def _copied(trace: Trace, lines: set[int]) -> int:
    """The bytes that one pass over these lines copies."""
    by_call = {}
    for step in trace.steps:
        if step.effect == "copy" and step.span.end_line in lines:
            new = {output.storage for output in step.outputs}
            by_call[step.span] = sum(made.nbytes for made in step.storages if made.id in new)
    return sum(by_call.values())
