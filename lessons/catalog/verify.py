"""Runs all the code in a lesson's text, and lists what does not behave as the text declares."""

from collections.abc import Iterator
from functools import cache

from tensor_tutor.lessons.catalog.claim_checks import claim_faults
from tensor_tutor.lessons.catalog.model import Example, Lesson, Prediction
from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice.results import Run, UnanswerableError, find_result
from tensor_tutor.tutor.runner import BackendChoice, Runner, simulates_gpu
from tensor_tutor.tutor.trace.model import Trace


def verify_lesson(lesson: Lesson, runner: Runner, *, backend: BackendChoice = "auto") -> list[str]:
    """Each fault as `file:line: cause`. `exercises.verify` does the same for an exercise."""

    @cache
    def run(source: str) -> Trace:
        # Only the engine can pretend to have a GPU.
        chosen = "engine" if simulates_gpu(source) else backend
        return runner.run(source, backend=chosen, show_last=True)

    faults = [
        fault
        for block in lesson.original.blocks
        if isinstance(block, Example | Prediction)
        for fault in _faults(block, run)
    ]
    faults += claim_faults(lesson, runner, backend)
    return [f"{lesson.original.path}:{line}: {cause}" for line, cause in faults]


def _faults(block: Example | Prediction, run: Run) -> Iterator[tuple[int, str]]:
    code = block.code
    error = run(code.source).error
    if error is not None and not (code.fails and error.kind == "exception"):
        line = code.line_offset + error.line if error.line else block.line
        yield line, f"{error.type}: {error.message}"
    elif error is None and code.fails:
        yield block.line, _("This code is marked `fails`, but it runs.")
    elif code.notes and not notes(run(code.source)):
        yield block.line, _("This code is marked `notes`, but nothing is said of it.")
    elif isinstance(block, Prediction):
        try:
            find_result(block, run)
        except UnanswerableError as reason:
            yield block.line, _("The question has no answer. {reason}").format(reason=reason)
