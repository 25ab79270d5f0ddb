"""`tensor-tutor homework`: starts an assignment, and makes what students and Gradescope get."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from tensor_tutor.lessons.assignments import exercise_files, open_assignment, with_secret
from tensor_tutor.tutor.exercises import ExerciseError
from tensor_tutor.tutor.exercises.sealed import Sealed
from tensor_tutor.tutor.homework import handout
from tensor_tutor.tutor.homework.assignment import Assignment
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.gradescope import autograder_zip, require_passing_solutions
from tensor_tutor.tutor.homework.retrying_runner import RetryingRunner
from tensor_tutor.tutor.homework.roster import Student, load_roster
from tensor_tutor.tutor.homework.saving import EARLIER, FileNames, new_secret, save, save_keeping
from tensor_tutor.tutor.i18n import SOURCE_LANGUAGE, _, current_language, using_language

_FIRST_EXERCISES = ("column-view", "row-normalize")
_NEW = """\
version: 1
title: {title}
id: {id}

# {about_secret}
secret: {secret}

# {about_exercises}
exercises:
{exercises}

# questions: [{{topic: strides, points: 1}}]
# instructions: Work alone. Hand in one file.
# due: 2027-03-01 23:59
# timezone: Asia/Shanghai
# late: {{per_day: 10%, days: 3, grace_minutes: 15}}
# attempts: 3
# partial_credit: 50%
# backend: auto
{language}
"""


def start_assignment(
    file: Path, title: str | None, exercises: Sequence[str], courses: Sequence[Path]
) -> None:
    file = file if file.suffix.lower() in (".yaml", ".yml") else file.with_name(f"{file.name}.yaml")
    if file.exists():
        raise HomeworkError(_("{path} exists already, and was left as it is.").format(path=file))
    known = exercise_files(courses)
    for id in exercises:
        if id not in known:
            problem = _("There is no exercise “{name}”. The exercises are: {ids}.")
            raise HomeworkError(problem.format(name=id, ids=", ".join(known)))
    ids = dict.fromkeys(exercises or _FIRST_EXERCISES)
    language = current_language()
    text = _NEW.format(
        # A JSON string is a YAML string too.
        title=json.dumps(
            title or re.sub(r"[-_]+", " ", file.stem).capitalize(), ensure_ascii=False
        ),
        id=json.dumps(f"{file.stem}-{new_secret()[-6:]}", ensure_ascii=False),
        secret=new_secret(),
        exercises="\n".join(f"  - {{id: {id}, points: 1}}" for id in ids),
        about_secret=_("Hidden inputs derive from this. Keep this file from students."),
        about_exercises=_("By id, or `file: my-exercise.yaml` for one of your own."),
        language="# language: zh" if language == SOURCE_LANGUAGE else f"language: {language}",
    )
    save(file, text.encode())
    print(_("Wrote {path}. Edit it, then: tensor-tutor homework handout {path}").format(path=file))


def write_handouts(file: Path, out: Path, roster: Path | None, courses: Sequence[Path]) -> None:
    assignment = open_assignment(file, courses)
    students: Sequence[Student | None] = _students(assignment, roster) or (None,)
    checks = _visible_checks(with_secret(assignment))
    names = FileNames()
    files = {}
    with using_language(assignment.language):
        for student in students:
            name = names.take(student.id if student else file.stem)
            files[f"{name}.py"] = handout.script(assignment, student, checks)
            files[f"{name}.ipynb"] = handout.notebook(assignment, student, checks)
    _save_beside(file, out, files, "handout")
    print(_("Wrote {count} files to {folder}.").format(count=len(files), folder=out))


def _visible_checks(assignment: Assignment) -> dict[str, Sealed]:
    """A task whose solution cannot run on this computer is still handed out."""
    checks = {}
    with RetryingRunner(assignment.seconds) as runner:
        for problem in assignment.problems:
            seed = assignment.seed("inputs", problem.id)
            try:
                sealed = Sealed.of(problem.exercise, runner, assignment.backend, seed)
            except ExerciseError as error:
                text = _("The handout has no checks for `{id}`: {reason}")
                print(text.format(id=problem.id, reason=error), file=sys.stderr)
            else:
                checks[problem.id] = replace(sealed, language=assignment.language)
    return checks


def write_autograder(file: Path, out: Path, roster: Path | None, courses: Sequence[Path]) -> None:
    assignment = with_secret(open_assignment(file, courses))
    packed = autograder_zip(assignment, file, _students(assignment, roster))
    require_passing_solutions(assignment, packed)
    out = out if out.suffix.lower() == ".zip" else out / "autograder.zip"
    _save_beside(file, out.parent, {out.name: packed}, "autograder")
    text = _(
        "Wrote {path}. Upload it as the autograder, and set the assignment's points to {points}."
    )
    print(text.format(path=out, points=f"{assignment.points:g}"))


def _save_beside(assignment: Path, folder: Path, files: dict[str, bytes], label: str) -> None:
    """What these replace is kept beside the assignment, since students may be given `folder`."""
    if note := save_keeping(folder, files, assignment.parent / EARLIER, label):
        print(note)


def _students(assignment: Assignment, roster: Path | None) -> tuple[Student, ...]:
    if assignment.quizzes and roster is None:
        raise HomeworkError(_("The questions differ by student, so this needs --roster."))
    return load_roster(roster, assignment.zone, assignment.due, print) if roster else ()
