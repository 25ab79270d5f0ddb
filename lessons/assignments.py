"""Opens an assignment against the course's exercises."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tensor_tutor.lessons.catalog.course import BUILT_IN, lesson_folders
from tensor_tutor.tutor.data_folder import default_data_folder
from tensor_tutor.tutor.exercises.reader import is_exercise_file
from tensor_tutor.tutor.homework.assignment import Assignment
from tensor_tutor.tutor.homework.assignment_file import load_assignment
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.saving import kept_secret
from tensor_tutor.tutor.i18n import _


def exercise_files(courses: Sequence[Path] = ()) -> dict[str, Path]:
    """By id. As in the app, a built-in exercise keeps its id."""
    files: dict[str, Path] = {}
    for root in (BUILT_IN, *courses):
        is_one_lesson = lesson_folders(root) == [root]
        own = sorted(root.glob("[!.]*")) if is_one_lesson else []
        for path in (*sorted(root.glob("[!._]*/[!.]*")), *own):
            if is_exercise_file(path):
                files.setdefault(path.stem, path)
    return files


def open_assignment(path: Path, courses: Sequence[Path] = ()) -> Assignment:
    """Raises `HomeworkError`."""
    return load_assignment(path, exercise_files(courses))


def with_secret(assignment: Assignment) -> Assignment:
    """An assignment whose file has no secret takes this computer's."""
    if assignment.secret:
        return assignment
    path = default_data_folder().expanduser() / "homework-secret.txt"
    try:
        return replace(assignment, secret=kept_secret(path))
    except OSError as error:
        problem = _(
            "The assignment has no `secret`, and none can be kept in {path}: {reason}. "
            "Add a line such as `secret: some long private words` to the assignment."
        )
        raise HomeworkError(problem.format(path=path, reason=error.strerror)) from None
