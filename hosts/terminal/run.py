"""`tensor-tutor run`: standard output is the program's alone, and notes go to standard error."""

import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from tensor_tutor.hosts.terminal import terminal
from tensor_tutor.hosts.terminal.early_worker import runner_for_own_code
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import is_device

if TYPE_CHECKING:
    from tensor_tutor.tutor.explain import Note
    from tensor_tutor.tutor.reference.portability import Portability
    from tensor_tutor.tutor.trace.model import Failure, Span, Trace


def run_file(
    file: str, backend: str, device: str, *, as_json: bool, target: str | None = None
) -> int:
    if not is_device(device):
        problem = _("--device must be cpu, cuda, cuda:N or mps, not “{value}”.")
        raise terminal.WrongCall(problem.format(value=device))
    with runner_for_own_code() as runner:
        if device == "cpu":
            runner.warm_up(backend)
        # The worker loads while this does.
        from tensor_tutor.tutor.explain import notes
        from tensor_tutor.tutor.runner import replies  # noqa: F401

        source = terminal.read_program(file, runner.limits)
        trace = runner.run(source.text, backend=backend, device=device)

    terminal.require_that_it_ran(trace)
    error = trace.error
    # `sys.exit(0)` is a success for Python too.
    failed = error is not None and (error.kind, error.type) != ("exit", "Exit")
    portability = None
    if target:
        from tensor_tutor.tutor.reference.portability import check_portability

        portability = check_portability(trace, target)
    if as_json:
        summary = _summary(trace, notes(trace), source.repairs, failed)
        terminal.print_json(summary | {"portability": portability and asdict(portability)})
    else:
        for repair in source.repairs:
            terminal.say(f"{file}: {repair}", "cyan")
        if backend == "auto" and device == "cpu" and trace.backend == "torch":
            terminal.say(
                _("The engine lacks something that this needs, so PyTorch ran it."), "cyan"
            )
        if trace.simulated:
            terminal.say(_("The GPU is simulated: everything ran on the CPU."), "cyan")
        _report(file, trace, notes(trace), failed)
        if portability:
            _report_portability(file, portability)
    return terminal.FAILED if failed else terminal.SUCCESS


def _summary(
    trace: "Trace", notes: Sequence["Note"], repairs: Sequence[str], failed: bool
) -> dict[str, object]:
    error = trace.error if failed else None
    return {
        "version": 1,
        "backend": trace.backend,
        "simulated": trace.simulated,
        "stdout": trace.stdout,
        "stderr": trace.stderr,
        "error": error
        and {"type": error.type, "message": error.message, "line": error.line, "kind": error.kind},
        "steps": [
            {"line": step.span.line, "op": step.op, "effect": step.effect}
            for step in trace.steps
            if step.effect != "read"
        ],
        "unrecorded": trace.unrecorded + trace.folded,
        "folded": trace.folded,
        "total": trace.total,
        "notes": [{"line": note.line, "kind": note.kind, "text": note.text} for note in notes],
        "repairs": list(repairs),
    }


def _report(file: str, trace: "Trace", notes: Sequence["Note"], failed: bool) -> None:
    sys.stdout.write(trace.stdout)
    sys.stdout.flush()
    sys.stderr.write(trace.stderr.replace("<program>:", f"{file}:"))
    if trace.error:
        terminal.say(_headline(file, trace.error), "red" if failed else "cyan")
        if trace.error.span and failed:
            terminal.say(_excerpt(trace.source, trace.error.span))
    for note in notes:
        terminal.say(f"{_place(file, note.line)}: {note.text}", "yellow")
    # A run with nothing to tell prints just what Python would.
    if trace.folded and (notes or failed):
        from tensor_tutor.tutor.explain.folds import summary

        terminal.say(f"{file}: {summary(trace)}", "cyan")


def _report_portability(file: str, portability: "Portability") -> None:
    terminal.say(portability.headline, "yellow" if portability.problems else "cyan")
    for finding in portability.remarks:
        terminal.say(f"{_place(file, finding.line)}: {finding.text}")
    for line in portability.small_print:
        terminal.say(line)


def _place(file: str, line: int | None) -> str:
    return file if line is None else f"{file}:{line}"


def _headline(file: str, error: "Failure") -> str:
    pythons_own = error.kind in ("exception", "syntax")
    parts = (_place(file, error.line), error.type if pythons_own else "", error.message)
    return ": ".join(part for part in parts if part)


def _excerpt(source: str, span: "Span") -> str:
    """The line, with carets under the span."""
    line = "".join(source.split("\n")[span.line - 1 : span.line])
    end = span.end_column if span.end_line == span.line else len(line)
    indent = len(line) - len(line.lstrip())
    gap = " " * _width(line[indent : span.column])
    carets = "^" * max(1, _width(line[max(indent, span.column) : end]))
    return f"    {line[indent:]}\n    {gap}{carets}"


def _width(text: str) -> int:
    """In terminal cells, of which a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
