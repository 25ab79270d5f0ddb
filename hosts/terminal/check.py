"""`tensor-tutor check`: judges one answer to one exercise."""

import re
from collections.abc import Sequence
from pathlib import Path

from tensor_tutor.hosts.terminal import terminal
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.lessons.catalog.finding import NoSuchExercise, find_exercise
from tensor_tutor.tutor.exercises import Exercise, check
from tensor_tutor.tutor.exercises.helper_files import with_helper_files
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendChoice, PoolRunner
from tensor_tutor.tutor.source import Source, SourceError, read_source

_CONTROL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STATUSES = {
    "passed": terminal.SUCCESS,
    "failed": terminal.FAILED,
    "unchecked": terminal.WRONG_CALL,
}


def check_file(
    name: str,
    file: str,
    backend: BackendChoice,
    courses: Sequence[Path],
    *,
    as_json: bool,
) -> int:
    with PoolRunner() as runner:
        runner.warm_up(backend)
        exercise = _find(name, courses)
        source = terminal.read_program(file, runner.limits)
        verdict = check(exercise, _with_helpers(source, file), runner, backend=backend)
    if as_json:
        terminal.print_json(
            {
                "version": 1,
                "passed": verdict.passed,
                "status": verdict.status,
                "misconception": verdict.misconception,
                "feedback": verdict.feedback,
                "line": verdict.line,
                "backend": verdict.backend,
                "repairs": list(source.repairs),
            }
        )
    else:
        for repair in source.repairs:
            terminal.say(f"{file}: {repair}", "cyan")
        headlines = {
            "passed": _("{exercise}: passed"),
            "failed": _("{exercise}: not yet"),
            "unchecked": _("{exercise}: could not be checked"),
        }
        print(headlines[verdict.status].format(exercise=exercise.id))
        # The feedback quotes the answer's errors, and PyTorch colours some of its own.
        print(f"\n{_CONTROL_CODES.sub('', verdict.feedback)}")
    return _STATUSES[verdict.status]


def _with_helpers(source: Source, file: str) -> str:
    """The program may import the files beside it."""

    def beside(module: str) -> Source | None:
        paths = (Path(file).with_name(module + suffix) for suffix in (".py", ".ipynb"))
        path = next((path for path in paths if path.is_file() and path != Path(file)), None)
        return read_source(path) if path and file != "-" else None

    try:
        return with_helper_files(source, beside)
    except SourceError as error:
        raise terminal.WrongCall(str(error)) from error


def _find(name: str, courses: Sequence[Path]) -> Exercise:
    try:
        return find_exercise(name, lambda: load_course(*courses, arranged=False))
    except NoSuchExercise as error:
        raise terminal.WrongCall(str(error)) from error
