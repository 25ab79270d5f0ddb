"""Runs on Gradescope: grades one submission, and writes results.json."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from tensor_tutor.tutor.exercises import Verdict
from tensor_tutor.tutor.homework.assignment import Assignment, Problem
from tensor_tutor.tutor.homework.assignment_file import load_assignment
from tensor_tutor.tutor.homework.files import folder_entries
from tensor_tutor.tutor.homework.grader import Grader
from tensor_tutor.tutor.homework.grades import Grade, Mark, deductions
from tensor_tutor.tutor.homework.gradescope import ASSIGNMENT, REHEARSE, ROSTER, STUDENTS
from tensor_tutor.tutor.homework.matching import Directory
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.saving import save
from tensor_tutor.tutor.homework.submissions import Submission
from tensor_tutor.tutor.homework.work import read_work
from tensor_tutor.tutor.i18n import _, using_language

Json = dict[str, Any]


# One worker at a time, of this size, keeps within the smallest container's 768 MB.
_LIMITS = {"TENSOR_TUTOR_LIMIT_WORKERS": "1", "TENSOR_TUTOR_LIMIT_MEMORY_MB": "384"}


class _Dates(BaseModel):
    due_date: AwareDatetime | None = None

    @field_validator("due_date", mode="wrap")
    @classmethod
    def _if_readable(cls, value: object, read: ValidatorFunctionWrapHandler) -> object:
        """A student's own date is not documented, so an odd one must not void all the rest."""
        with suppress(ValidationError):
            return read(value)
        return None


class _User(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    email: str | None = None
    name: str | None = None
    sid: str | None = None
    assignment: _Dates | None = None
    """With any extension."""


class _Earlier(BaseModel):
    submission_time: datetime | None = None
    score: float | None = None
    results: Json | None = None


class _Metadata(BaseModel):
    created_at: datetime | None = None
    assignment: _Dates | None = None
    users: list[_User] = []
    previous_submissions: list[_Earlier] = []


def main(folder: Path) -> None:
    started = time.monotonic()
    assignment = load_assignment(folder / "source" / ASSIGNMENT, {})
    metadata = _Metadata()
    with suppress(OSError, ValidationError):
        metadata = _Metadata.model_validate_json((folder / "submission_metadata.json").read_bytes())
    with using_language(assignment.language):
        results = _out_of_attempts(assignment, metadata) or _graded(assignment, metadata, folder)
    results |= {
        "execution_time": round(time.monotonic() - started),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
    }
    save(folder / "results" / "results.json", json.dumps(results, indent=2).encode())


def rehearse(folder: Path) -> None:
    """Prints, as JSON, why each solution that does not pass here fails."""
    assignment = load_assignment(folder / "source" / ASSIGNMENT, {})
    with Grader(assignment) as grader:
        verdicts = {
            problem.id: grader.verdict(problem, problem.exercise.solution, Student("")).result()
            for problem in assignment.problems
        }
    print(json.dumps({id: one.feedback for id, one in verdicts.items() if not one.passed}))


def _out_of_attempts(assignment: Assignment, metadata: _Metadata) -> Json | None:
    """The last results that counted. A run that failed used up no attempt."""
    counted = [one for one in metadata.previous_submissions if (one.results or {}).get("tests")]
    if assignment.attempts is None or len(counted) < assignment.attempts:
        return None
    counted.sort(key=lambda one: one.submission_time.timestamp() if one.submission_time else 0)
    last = counted[assignment.attempts - 1]
    text = _("You have used all {count} attempts. These are the results of the last of them.")
    return (last.results or {}) | {"output": text.format(count=assignment.attempts)}


def _student(assignment: Assignment, metadata: _Metadata, roster: Path) -> Student:
    """Their entry in the roster, if there is one, gives their questions and any extension."""
    user = metadata.users[0] if metadata.users else _User()
    student = Student(user.email or "", user.name or "", aliases=(user.sid or "",))
    if roster.exists():
        students = STUDENTS.validate_json(roster.read_bytes())
        student = Directory(students).find(student) or student
    due = student.due or assignment.due
    if due is not None:
        # What Gradescope shows as on time is never late.
        dates = [metadata.assignment, *(one.assignment for one in metadata.users)]
        due = max([due, *(one.due_date for one in dates if one and one.due_date)])
    return replace(student, due=due, submitted=metadata.created_at)


def _graded(assignment: Assignment, metadata: _Metadata, folder: Path) -> Json:
    student = _student(assignment, metadata, folder / "source" / ROSTER)
    entries = [
        replace(entry, parts=("submission", *entry.parts))
        for entry in folder_entries(folder / "submission", ())
        if entry.read is not None
    ]
    work = read_work(assignment, Submission(student, entries))
    with Grader(assignment) as grader:
        grader.require_working_solutions()
        (grade,) = grader.grades([work])
        tests = [
            test
            for place, mark in enumerate(grade.marks, start=1)
            for test in _tests(place, mark, grader)
        ]
    return {"score": grade.points_so_far, "output": _overview(grade), "tests": tests}


def _tests(place: int, mark: Mark, grader: Grader) -> Iterator[Json]:
    """One that the student sees at once, and one that carries the points."""
    if isinstance(mark.item, Problem):
        yield _visible_test(place, mark.item, mark, grader)
    yield {
        "number": f"{place}.2",
        "name": _("{title}: all checks").format(title=mark.item.title),
        "score": mark.points or 0,
        "max_score": mark.item.points,
        "status": "passed" if mark.outcome == "passed" else "failed",
        "output": "\n\n".join([_described(mark.verdict, mark.answer), *deductions(mark)]),
        "visibility": "after_published",
    }


def _visible_test(place: int, problem: Problem, mark: Mark, grader: Grader) -> Json:
    verdict = grader.rehearse(problem, mark.answer) if mark.answer else mark.verdict
    output = _described(verdict, mark.answer)
    return {
        "number": f"{place}.1",
        "name": _("{title}: visible checks").format(title=problem.title),
        "status": "passed" if verdict.passed else "failed",
        "output": grader.still_hidden(problem, verdict) if verdict.passed else output,
        "visibility": "visible",
    }


def _described(verdict: Verdict, answer: str) -> str:
    paragraphs = [verdict.feedback]
    if verdict.line is not None:
        lines = enumerate(answer.splitlines(), start=1)
        paragraphs.append("\n".join(f"{number:3}  {line}" for number, line in lines))
    if case := verdict.counterexample:
        paragraphs.append(_("To try it yourself:") + f"\n{case.setup}\n{case.call}")
    return "\n\n".join(paragraphs)


def _overview(grade: Grade) -> str:
    lines = [_("Your score is shown when grades are published.")]
    if grade.status == "review":
        warning = _(
            "NEEDS REVIEW: some of this could not be checked, and has no points yet. "
            "Submit again, or ask your teacher to mark it by hand."
        )
        lines = [warning, *grade.reasons]
    return "\n".join([*lines, *grade.duplicates, *grade.notes])


if __name__ == "__main__":
    os.environ.update(_LIMITS)
    (rehearse if REHEARSE in sys.argv else main)(Path(sys.argv[1]))
