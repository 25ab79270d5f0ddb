"""Fixes for an error, each of which has been run."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ..i18n import _
from ..runner.stopping import on_trial
from ..trace.model import Span, Trace
from ..trace.syntax import Syntax
from . import words
from .errors import diagnose, failed_step
from .noting import notes
from .program import Edit, Program

if TYPE_CHECKING:
    from ..runner import Runner

_MOST_TRIED = 4
_SCRAMBLING = ("column-with-vector", "missing-keepdim", "reshape-for-permute", "minus-one-batch")
"""Warnings which show that a change has only silenced the error."""
_CUT_SHORT = ("TimeLimit", "MemoryLimit", "OutputLimit", "NeedsValues", "NoInput", "Exit")
"""Endings that say nothing against a change, once it has got past the error."""


@dataclass(frozen=True)
class Fix:
    """A change that gets the program past its error. Whether it is the one meant, nobody knows."""

    text: str
    """What the change does, as a sentence with code in `backticks`."""
    line: int
    code: str
    """The changed lines, as they read afterwards, with `...` between those that are apart."""
    source: str
    """The whole program, with the change made."""
    copied_bytes: int | None
    """How much more the changed code copies than it did; None if its steps were not recorded."""
    finishes: bool
    """False if the program went on to a later error, or was not followed to its end."""

    @property
    def cost(self) -> str:
        """Such as "copies 48 bytes"."""
        if self.copied_bytes is None:
            return _("may copy")
        if not self.copied_bytes:
            return _("no copy")
        return _("copies {size}").format(size=words.byte_size(self.copied_bytes))


class _Change:
    """An edit made: the new source, and where the old text has gone."""

    def __init__(self, old: Syntax, edit: Edit) -> None:
        parts = sorted((old.offsets(part.place), part.text) for part in (edit, *edit.also))
        self.before = [place for place, _text in parts]
        self.after: list[tuple[int, int]] = []
        source, done = "", 0
        for (start, stop), text in parts:
            source += old.source[done:start]
            self.after.append((len(source), len(source) + len(text)))
            source, done = source + text, stop
        self.old, self.new = old, Syntax(source + old.source[done:])

    def moved(self, offset: int) -> int:
        ends = [(was[1], now[1]) for was, now in zip(self.before, self.after, strict=True)]
        return offset + next((now - was for was, now in reversed(ends) if was <= offset), 0)


class _Tried(NamedTuple):
    fix: Fix
    reach: tuple[bool, int]
    """Whether it met no error, and otherwise how many more steps ran."""


def fixes(trace: Trace, runner: "Runner", *, device: str = "cpu") -> list[Fix]:
    """Ways past the error that ended `trace`, best first. Each one costs a run of the program."""
    failure = trace.error
    if failure is None or failure.span is None:
        return []
    program = Program(trace.source, trace.steps)
    place = failed_step(trace.steps, failure)
    found = diagnose(program, failure, None if place is None else trace.steps[place], trace=trace)
    # Where the engine went on with shapes only, a change is tried as cheaply.
    shapes_only = not all(out.computed for step in trace.steps for out in step.outputs)
    backend = trace.backend if trace.backend == "torch" or shapes_only else "auto"
    best: dict[str, _Tried] = {}
    for edit in list(dict.fromkeys(found[1].edits))[:_MOST_TRIED] if found else []:
        earlier = best.get(edit.reason)
        if earlier and earlier.reach[0]:
            continue
        change = _Change(program.syntax, edit)
        with on_trial(trace.total):
            result = runner.run(change.new.source, backend=backend, device=device)
        tried = _judge(trace, failure.span, result, change, edit.reason)
        if tried and (earlier is None or tried.reach > earlier.reach):
            best[edit.reason] = tried
    # Beside a change that gets further, one that only moves the error is the wrong one.
    furthest = max((tried.reach for tried in best.values()), default=None)
    return [tried.fix for tried in best.values() if tried.reach == furthest]


def _judge(
    trace: Trace, failed: Span, result: Trace, change: _Change, reason: str
) -> _Tried | None:
    error = result.error
    fails = error is not None and error.type not in _CUT_SHORT
    gain = _steps_done(result, change.new, change.after)
    gain -= _steps_done(trace, change.old, change.before)
    start, stop = map(change.moved, _offsets(change.old, failed))
    if error is not None:
        if error.span is None or (fails and error.kind != "exception") or gain < 0:
            return None
        begins_at, ends_at = _offsets(change.new, error.span)
        in_the_change = any(first < ends_at <= last for first, last in change.after)
        same_call = (ends_at == stop or in_the_change) and _failing(result) == _failing(trace)
        # Between two errors with no step in between, only the source tells which comes first.
        is_around = any(begins_at <= first and last <= ends_at for first, last in change.after)
        is_later = gain > 0 or (not is_around and (result.total > trace.total or ends_at > stop))
        if not is_later or (same_call and (fails or gain == 0)):
            return None

    changed = _lines(change.new, change.after)
    lines = changed | _lines(change.new, [(start, stop)])
    scrambles = [note for note in notes(result) if note.kind in _SCRAMBLING and note.line in lines]
    if scrambles and {note.kind for note in scrambles} - {note.kind for note in notes(trace)}:
        return None

    old_lines = _lines(change.old, [*change.before, _offsets(change.old, failed)])
    now = _copied(result, lines)
    known = not result.unrecorded or bool(now)
    fix = Fix(
        text=reason,
        line=min(changed),
        code=_excerpt(change.new, sorted(changed)),
        source=change.new.source,
        copied_bytes=max(0, now - _copied(trace, old_lines)) if known else None,
        finishes=error is None,
    )
    return _Tried(fix, (not fails, gain if fails else 0))


def _offsets(syntax: Syntax, span: Span) -> tuple[int, int]:
    return syntax.offsets((span.line, span.column, span.end_line, span.end_column))


def _lines(syntax: Syntax, stretches: list[tuple[int, int]]) -> set[int]:
    bounds = ([syntax.source.count("\n", 0, offset) + 1 for offset in each] for each in stretches)
    return {line for first, last in bounds for line in range(first, last + 1)}


def _steps_done(trace: Trace, syntax: Syntax, changed: list[tuple[int, int]]) -> int:
    """How far a run got, without its failure and the steps that are the change's own."""
    ends = [_offsets(syntax, step.span)[1] for step in trace.steps if step.error is None]
    own = sum(any(start < end <= stop for start, stop in changed) for end in ends)
    return trace.total - own - (len(trace.steps) - len(ends))


def _failing(trace: Trace) -> str | None:
    """The module that an error came from. All the layers of a `Sequential` share one call."""
    last = trace.steps[-1] if trace.steps else None
    if last is None or last.error is None or not last.modules:
        return None
    layer = trace.modules[last.modules[-1]].layer
    return f"{layer.type} {layer.path}"


def _excerpt(syntax: Syntax, numbers: list[int]) -> str:
    lines, indent = syntax.source.split("\n"), syntax.indent(numbers[0])
    shown: list[str] = []
    for number in numbers:
        if shown and number - 1 not in numbers:
            shown.append("...")
            indent = syntax.indent(number)
        shown.append(lines[number - 1].removeprefix(indent))
    return "\n".join(shown).rstrip()


def _copied(trace: Trace, lines: set[int]) -> int:
    """The bytes that one pass over these lines copies."""
    by_call = {}
    for step in trace.steps:
        if step.effect == "copy" and step.span.end_line in lines:
            new = {output.storage for output in step.outputs}
            by_call[step.span] = sum(made.nbytes for made in step.storages if made.id in new)
    return sum(by_call.values())
