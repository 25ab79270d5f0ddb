"""Runs a person's own project, at their request: in their environment, and not confined."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from io import BufferedReader
from pathlib import Path
from typing import Any, NamedTuple, cast

from tensor_tutor.tutor.runner.jobs import BackendName, simulates_gpu
from tensor_tutor.tutor.runner.limits import KB, LARGEST, Limits
from tensor_tutor.tutor.runner.pool_runner import torch_folder
from tensor_tutor.tutor.runner.portable import PortableWorker
from tensor_tutor.tutor.runner.processes import CannotStart
from tensor_tutor.tutor.runner.replies import to_trace
from tensor_tutor.tutor.runner.supervise import supervise
from tensor_tutor.tutor.runner.transcript import Transcript
from tensor_tutor.tutor.runner.wire import Kind, encode, frame
from tensor_tutor.tutor.source.siblings import modules_imported_by
from tensor_tutor.tutor.trace.model import Part, Trace

_POLL_SECONDS = 0.05
_MOST_TYPED = 64 * KB

Echo = Callable[[Kind, bytes], None]
"""Hears the program's output as it comes."""


class Project(NamedTuple):
    """A program with the modules of its own that it imports, joined as one text."""

    file: Path | None
    """None for a program that came on standard input."""
    source: str
    parts: tuple[Part, ...]

    @classmethod
    def of(cls, file: Path | None, source: str, cells: Sequence[int] = ()) -> "Project":
        parts = [Part(line, cell=number) for number, line in enumerate(cells, 1)] or [Part(1)]
        roots = [_folder_of(file), Path.cwd(), Path.cwd() / "src"]
        for path, text in modules_imported_by(source, cells, roots, beside=file):
            name = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
            source += f"\n# ---- {name!r} ----\n"
            parts.append(Part(source.count("\n") + 1, file=name))
            source += text
        return cls(file, source, tuple(parts))


def project_limits() -> Limits:
    """Real work takes time and memory, so those have a limit only if a setting gives one."""
    return Limits.from_environment(seconds=LARGEST, memory_mb=LARGEST, output_kb=256 * KB)


def run_project(
    project: Project,
    arguments: Sequence[str] = (),
    *,
    backend: str = "auto",
    device: str = "cpu",
    show_last: bool = False,
    echo: Echo | None = None,
) -> Trace:
    """Run it once. What it does cannot be undone, so `auto` is PyTorch wherever that is installed.

    The program reads this process's standard input. Ctrl+C reaches it, and a second one kills it.
    """
    limits, installed = project_limits(), torch_folder() is not None
    prefers_torch = device != "cpu" or (installed and not simulates_gpu(project.source))
    used: BackendName = "engine"
    if backend == "torch" or (backend == "auto" and prefers_torch):
        used = "torch"
    transcript = Transcript()
    if used == "engine" and device != "cpu":
        transcript = Transcript(stopped="engine-device", detail=device)
    elif used == "torch" and not installed:
        transcript = Transcript(stopped="no-torch")
    else:
        job = _job(project, arguments) | {"show_last": show_last, "limits": limits._asdict()}
        try:
            with closing(PortableWorker(used, device, [], program="trusted")) as worker:
                worker.wait_until_ready([])
                transcript.listener = _Attendant(worker, echo)
                _see_through(worker, encode(job), limits, transcript)
        except (CannotStart, OSError) as error:
            transcript = Transcript(stopped="start", detail=str(error))
    return to_trace(
        transcript, project.source, used, limits, torch_installed=installed, parts=project.parts
    )


def _folder_of(file: Path | None) -> Path:
    return file.resolve().parent if file else Path.cwd()


def _job(project: Project, arguments: Sequence[str]) -> dict[str, Any]:
    file, parts = project.file, project.parts
    is_notebook = parts[0].cell is not None
    return {
        "source": project.source,
        "parts": [part.line for part in parts],
        "cells": sum(part.cell is not None for part in parts),
        "stdin_encoding": getattr(sys.stdin, "encoding", None),
        "project": {
            "file": os.path.abspath(file) if file and not is_notebook else None,
            "argv": [str(file or "-"), *arguments],
            "folder": str(_folder_of(file)),
            # Jupyter starts in a notebook's folder, and Python stays where it is.
            "working_folder": str(_folder_of(file if is_notebook else None)),
            "modules": {os.path.realpath(p.file): n for n, p in enumerate(parts) if p.file},
        },
    }


class _Attendant:
    """Passes the program's output on, and fetches its input."""

    def __init__(self, worker: PortableWorker, echo: Echo | None) -> None:
        self._worker = worker
        self._echo = echo

    def __call__(self, kind: Kind, payload: bytes) -> None:
        if kind is Kind.INPUT:
            # The program may be stopped while it waits, and its last frames must still be read.
            threading.Thread(target=self._pass_input_on, daemon=True).start()
        elif self._echo:
            self._echo(kind, payload)

    def _pass_input_on(self) -> None:
        typed = b""
        with suppress(AttributeError, OSError, ValueError):
            # Python cannot shut down while a thread waits inside the stream's buffer.
            typed = cast(BufferedReader, sys.stdin.buffer).raw.read(_MOST_TYPED) or b""
        with suppress(OSError, ValueError):
            self._worker.send(frame(Kind.INPUT, b">" + typed))


def _see_through(worker: PortableWorker, job: bytes, limits: Limits, said: Transcript) -> None:
    done = threading.Event()

    def work() -> None:
        try:
            supervise(worker, job, limits, transcript=said)
        finally:
            done.set()

    # On Windows, a thread that waits for a pipe does not hear Ctrl+C.
    threading.Thread(target=work, daemon=True).start()
    try:
        _wait_for(done)
    except KeyboardInterrupt:
        with suppress(OSError):
            worker.send(frame(Kind.INTERRUPT, b"!"))
        _wait_for(done)


def _wait_for(done: threading.Event) -> None:
    while not done.wait(_POLL_SECONDS):
        pass
