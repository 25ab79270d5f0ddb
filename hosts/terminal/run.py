"""`tensor-tutor run`: standard output is the program's alone, and notes go to standard error."""

import codecs
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from tensor_tutor.hosts.terminal import terminal
from tensor_tutor.hosts.terminal.early_worker import runner_for_own_code
from tensor_tutor.hosts.terminal.places import Places
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import is_device

if TYPE_CHECKING:
    from tensor_tutor.tutor.explain import Note
    from tensor_tutor.tutor.reference.portability import Portability
    from tensor_tutor.tutor.source import Source
    from tensor_tutor.tutor.trace.model import Failure, Span, Trace


def run_file(
    file: str,
    backend: str,
    device: str,
    *,
    as_json: bool,
    target: str | None = None,
    trust: bool = False,
    shapes: bool = False,
    arguments: Sequence[str] = (),
) -> int:
    if not is_device(device):
        problem = _("--device must be cpu, cuda, cuda:N or mps, not “{value}”.")
        raise terminal.WrongCall(problem.format(value=device))
    terminal.require_trust_for(arguments, trust=trust)
    if trust:
        source, trace = _run_trusted(file, arguments, backend, device, live=not as_json)
        confined = False
    else:
        source, trace, confined = _run_apart(file, backend, device)
    terminal.require_that_it_ran(trace)
    places, notes = Places(file, trace), all_notes(trace, file, trusted=trust, confined=confined)
    portability = None
    if target:
        from tensor_tutor.tutor.reference.portability import check_portability

        portability = check_portability(trace, target)
    if as_json:
        summary = _summary(places, trace, notes, source.repairs)
        if shapes:
            from tensor_tutor.hosts.terminal.shapes import shapes_json

            summary["shapes"] = shapes_json(trace, places)
        terminal.print_json(summary | {"portability": portability and asdict(portability)})
    else:
        for repair in source.repairs:
            terminal.say(f"{file}: {repair}", "cyan")
        if trace.outran_engine:
            terminal.say(_("The engine reached the time limit, so PyTorch ran it."), "cyan")
        elif (backend, device, trace.backend) == ("auto", "cpu", "torch") and not trust:
            terminal.say(
                _("The engine lacks something that this needs, so PyTorch ran it."), "cyan"
            )
        if trace.simulated:
            terminal.say(_("The GPU is simulated: everything ran on the CPU."), "cyan")
        if not trust:
            sys.stdout.write(trace.stdout)
            sys.stdout.flush()
            sys.stderr.write(places.in_output(trace.stderr))
        if shapes:
            from tensor_tutor.hosts.terminal.shapes import show_shapes

            show_shapes(trace)
        _report(places, trace, notes)
        if portability:
            _report_portability(places, portability)
    return terminal.FAILED if _faults(trace) else terminal.SUCCESS


def _run_apart(file: str, backend: str, device: str) -> tuple["Source", "Trace", bool]:
    """The last says whether the worker was confined."""
    with runner_for_own_code() as runner:
        if device == "cpu":
            runner.warm_up(backend)
        # The worker loads while this does.
        from tensor_tutor.tutor.explain.noting import checks
        from tensor_tutor.tutor.runner import replies  # noqa: F401

        checks(models=False)
        source = terminal.read_program(file, runner.limits)
        trace = runner.run(source.text, backend=backend, device=device, cells=source.cell_lines)
        return source, trace, device == "cpu" and bool(trace.failures) and runner.confined


def _run_trusted(
    file: str, arguments: Sequence[str], backend: str, device: str, *, live: bool
) -> tuple["Source", "Trace"]:
    """If `live`, the output is written as it comes."""
    from tensor_tutor.tutor.runner.project import Project, project_limits, run_project
    from tensor_tutor.tutor.runner.wire import Kind
    from tensor_tutor.tutor.trace.model import Trace

    source = terminal.read_program(file, project_limits())
    project = Project.of(None if file == "-" else Path(file), source.text, source.cell_lines)
    places = Places(file, Trace(source=project.source, backend="engine", parts=project.parts))
    decoder = codecs.getincrementaldecoder("utf-8")
    decoders = {Kind.STDOUT: decoder("replace"), Kind.STDERR: decoder("replace")}

    def echo(kind: Kind, data: bytes) -> None:
        text = decoders[kind].decode(data)
        stream = sys.stdout if kind is Kind.STDOUT else sys.stderr
        stream.write(text if kind is Kind.STDOUT else places.in_output(text))
        stream.flush()

    return source, run_project(
        project, arguments, backend=backend, device=device, echo=echo if live else None
    )


def all_notes(trace: "Trace", file: str, *, trusted: bool, confined: bool) -> list["Note"]:
    from tensor_tutor.tutor.explain import notes

    if not trace.failures:
        return notes(trace)
    from tensor_tutor.hosts.terminal.blocked import blocked_notes

    return [*notes(trace), *blocked_notes(trace, file, trusted=trusted, confined=confined)]


def _faults(trace: "Trace") -> list["Failure"]:
    """`sys.exit(0)` is a success for Python too."""
    return [each for each in trace.failures if (each.kind, each.type) != ("exit", "Exit")]


def _summary(
    places: Places, trace: "Trace", notes: Sequence["Note"], repairs: Sequence[str]
) -> dict[str, object]:
    from tensor_tutor.tutor.axes import axes_of, names

    errors = [
        {"type": each.type, "message": each.message, **places.fields(each.line), "kind": each.kind}
        for each in _faults(trace)
    ]
    return {
        "version": 1,
        "backend": trace.backend,
        "simulated": trace.simulated,
        "stdout": trace.stdout,
        "stderr": trace.stderr,
        "error": errors[0] if errors else None,
        "errors": errors,
        "steps": [
            {
                **places.fields(step.span.line),
                "op": step.op,
                "effect": step.effect,
                "axes": names(axes.outputs[0]) if axes.outputs else None,
            }
            for step, axes in zip(trace.steps, axes_of(trace).steps, strict=True)
            if step.effect != "read"
        ],
        "unrecorded": trace.unrecorded + trace.folded,
        "folded": trace.folded,
        "total": trace.total,
        "notes": [
            {**places.fields(note.line), "kind": note.kind, "text": places.in_note(note.text)}
            for note in notes
        ],
        "repairs": list(repairs),
    }


def _report(places: Places, trace: "Trace", notes: Sequence["Note"]) -> None:
    """Each error with its explanation, and then the warnings."""
    unsaid = list(notes)

    def say(note: "Note") -> None:
        unsaid.remove(note)
        terminal.say(f"{places.name(note.line)}: {places.in_note(note.text)}", "yellow")

    for error in trace.failures:
        failed = error in _faults(trace)
        terminal.say(_headline(places, error), "red" if failed else "cyan")
        if error.span and failed:
            terminal.say(_excerpt(trace.source, error.span))
        if len(error.calls) > 1:
            calls = places.in_output(" → ".join(error.calls))
            terminal.say("    " + _("Calls: {calls}").format(calls=calls))
        if trace.cell_errors:
            for note in [n for n in unsaid if n.severity == "error" and n.span == error.span]:
                say(note)
    while unsaid:
        say(unsaid[0])
    # A run with nothing to tell prints just what Python would.
    if trace.folded and (notes or _faults(trace)):
        from tensor_tutor.tutor.explain.folds import summary

        terminal.say(f"{places.name(None)}: {places.in_note(summary(trace))}", "cyan")


def _report_portability(places: Places, portability: "Portability") -> None:
    terminal.say(portability.headline, "yellow" if portability.problems else "cyan")
    for finding in portability.remarks:
        terminal.say(f"{places.name(finding.line)}: {finding.text}")
    for line in portability.small_print:
        terminal.say(line)


def _headline(places: Places, error: "Failure") -> str:
    pythons_own = error.kind in ("exception", "syntax")
    parts = (places.name(error.line), error.type if pythons_own else "", error.message)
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
