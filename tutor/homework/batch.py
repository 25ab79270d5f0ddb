"""Grading a folder or a zip against a class list."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tensor_tutor.tutor.homework.assignment import Assignment
from tensor_tutor.tutor.homework.grader import Grader
from tensor_tutor.tutor.homework.grades import Grade
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.submissions import Submission
from tensor_tutor.tutor.homework.work import Work, read_work
from tensor_tutor.tutor.i18n import _


def grade_all(
    grader: Grader, submissions: Sequence[Submission], roster: Sequence[Student] = ()
) -> Iterator[Grade]:
    """A grade for each submission, then one for each student on the roster who has none."""
    works = (_read(grader.assignment, submission) for submission in submissions)
    for submission, grade in zip(submissions, grader.grades(works), strict=True):
        yield replace(grade, filed_as=submission.filed_as)
    present = {submission.student for submission in submissions}
    yield from (Grade(student, ()) for student in roster if student not in present)


def _read(assignment: Assignment, submission: Submission) -> Work:
    try:
        return read_work(assignment, submission)
    except Exception as error:
        # No file, however odd, may stop the batch.
        doubt = _("The files could not be read ({type}).").format(type=type(error).__name__)
        return Work(submission.student, doubts=[doubt], late=submission.late)
