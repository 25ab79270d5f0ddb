"""Marks and grades, and the table that holds a class's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from msgspec import structs

from tensor_tutor.tutor.exercises import Verdict
from tensor_tutor.tutor.homework.assignment import Assignment, Item
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.tables import spreadsheet
from tensor_tutor.tutor.i18n import _

COLUMNS = ("student", "name", "total", "status", "late", "notes")

Outcome = Literal["passed", "failed", "missing", "review"]
Status = Literal["graded", "review", "missing"]


@dataclass(frozen=True, slots=True)
class Mark:
    """What one answer earned."""

    item: Item
    outcome: Outcome
    verdict: Verdict
    answer: str = ""
    penalty: float = 0
    """The share that lateness costs."""

    @property
    def share(self) -> float:
        """Of the item's points, before any penalty."""
        if self.outcome == "failed" and self.verdict.cases:
            return self.item.partial_credit * self.verdict.cases_passed / self.verdict.cases
        return float(self.outcome == "passed")

    @property
    def points(self) -> float | None:
        """None until a person has looked."""
        if self.outcome == "review":
            return None
        return round(self.item.points * self.share * (1 - self.penalty), 2)


def mark_of(item: Item, verdict: Verdict, answer: str, penalty: float = 0) -> Mark:
    outcome: Outcome = "review" if verdict.status == "unchecked" else verdict.status
    return Mark(item, outcome, verdict, answer, penalty)


def unanswered(item: Item, feedback: str | None = None) -> Mark:
    verdict = Verdict(status="failed", feedback=feedback or _("No answer was handed in."))
    return Mark(item, "missing", verdict)


def for_review(item: Item, reason: str, answer: str = "") -> Mark:
    return mark_of(item, Verdict(status="unchecked", feedback=reason), answer)


@dataclass(frozen=True, slots=True)
class Grade:
    student: Student
    marks: tuple[Mark, ...]
    """One for each item; none if nothing was handed in."""
    notes: tuple[str, ...] = ()
    duplicates: tuple[str, ...] = ()
    """Where this student handed in one thing twice."""
    late: bool = False
    digest: str = ""
    """Equal for students who handed in the same code."""
    filed_as: tuple[Student, ...] = ()

    @property
    def status(self) -> Status:
        if not self.marks:
            return "missing"
        return "review" if any(mark.points is None for mark in self.marks) else "graded"

    @property
    def total(self) -> float | None:
        """Only a finished grade has one: a part would be taken for the whole."""
        return self.points_so_far if self.status == "graded" else None

    @property
    def points_so_far(self) -> float:
        return round(sum(mark.points or 0 for mark in self.marks), 2)

    @property
    def reasons(self) -> list[str]:
        """Why a person has to look."""
        items: dict[str, list[str]] = {}
        for mark in self.marks:
            if mark.outcome == "review":
                items.setdefault(" ".join(mark.verdict.feedback.split()), []).append(mark.item.id)
        return [
            reason if len(ids) == len(self.marks) else f"{', '.join(ids)}: {reason}"
            for reason, ids in items.items()
        ]

    def in_brief(self) -> "Grade":
        """Without the code and the pictures, so that thousands can be kept in memory."""
        marks = (
            replace(mark, answer="", verdict=structs.replace(mark.verdict, counterexample=None))
            for mark in self.marks
        )
        return replace(self, marks=tuple(marks))


def number(points: float | None) -> str:
    """`2`, `2.5`, or nothing."""
    return "" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


def deductions(mark: Mark) -> list[str]:
    """How a mark that is neither full nor zero came about, a sentence each."""
    sentences = []
    if 0 < mark.share < 1:
        text = _("Partial credit: right on {passed} of {count} inputs.")
        sentences.append(text.format(passed=mark.verdict.cases_passed, count=mark.verdict.cases))
    if mark.penalty and mark.share:
        text = _("It was late, which costs {percent}%.")
        sentences.append(text.format(percent=number(100 * mark.penalty)))
    return sentences


def grades_csv(
    assignment: Assignment,
    grades: Iterable[Grade],
    own_columns: Sequence[tuple[str, Mapping[Student, str]]] = (),
) -> bytes:
    """`own_columns` are the teacher's, each a heading and its cells."""
    ids = [item.id for item in assignment.items]
    rows = [[*COLUMNS[:4], *ids, *COLUMNS[4:], *(heading for heading, _cells in own_columns)]]
    for grade in grades:
        who = [grade.student.id, grade.student.name, number(grade.total), grade.status]
        points = [number(mark.points) for mark in grade.marks] or [""] * len(ids)
        twice = [_("Duplicate: {what}").format(what=what) for what in grade.duplicates]
        notes = " | ".join([*grade.reasons, *twice, *grade.notes])
        own = [cells.get(grade.student, "") for _heading, cells in own_columns]
        rows.append([*who, *points, "late" if grade.late else "", notes, *own])
    return spreadsheet(rows)
