"""Filling in the gradebook that a teacher downloaded from Canvas or Moodle."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from tensor_tutor.tutor.homework.assignment import Assignment
from tensor_tutor.tutor.homework.errors import HomeworkError, fault_at
from tensor_tutor.tutor.homework.grades import Grade, number
from tensor_tutor.tutor.homework.roster import (
    Directory,
    Student,
    origin_of,
    people_table,
    students_in,
)
from tensor_tutor.tutor.homework.tables import Row, as_text, heading_key
from tensor_tutor.tutor.i18n import _

_GRADE = ("Grade", "成绩", "成績", "评分", "Bewertung", "Note", "Calificación", "Nota", "Score")
_COMMENTS = (
    "Feedback comments",
    "反馈评语",
    "反馈意见",
    "评语",
    "回饋評語",
    "Feedback als Kommentar",
)
_COMMENTS_ABROAD = ("Feedback par commentaires", "Comentarios de retroalimentación")
_CANVAS_COLUMN = re.compile(r"(.*\S)\s*[(（]\d+[)）]")
_MOODLE_COLUMN = re.compile(r"[^:：]+[:：]\s*(.*\S)\s*[(（][^()（）]+[)）]")
_DECIMAL = re.compile(r"\d+([.,])\d+")
_EXCUSED = "EX"


@dataclass(frozen=True)
class Filled:
    data: bytes
    count: int
    """Of the grades written."""
    notes: tuple[str, ...]
    """What the teacher should know before importing it, unmatched people included."""


class Gradebook:
    """It is read before any grading, so that a wrong file costs no wait. Raises `HomeworkError`."""

    def __init__(
        self, data: bytes, name: str, assignment: Assignment, column: str | None = None
    ) -> None:
        table = people_table(data, name)
        if table is None:
            cause = _(
                "this is not a gradebook: export the grades from Canvas, or download Moodle's "
                "grading worksheet"
            )
            raise fault_at(name, 1, cause)
        self._table = table
        self._assignment = assignment
        self._origin = origin_of(table)
        self._rows = dict(students_in(table, assignment.zone))
        self._column = self._find_column(column)
        self._comments = table.column(*_COMMENTS, *_COMMENTS_ABROAD)
        self._out_of = self._maximum()
        scores = (cell.strip() for row in table.rows for cell in row.cells[self._column :])
        decimals = (found[1] for cell in scores if (found := _DECIMAL.fullmatch(cell)))
        self._decimal_mark = next(decimals, ".")

    @property
    def students(self) -> tuple[Student, ...]:
        return tuple(self._rows)

    def fill(self, grades: Iterable[Grade]) -> Filled:
        """A grade that awaits review, or that two submissions claim, leaves its cell alone."""
        directory = Directory(self._rows)
        claims: dict[Student, list[Grade]] = defaultdict(list)
        strangers: list[Student] = []
        for grade in grades:
            if grade.status != "missing":
                found = filter(None, map(directory.find, (*grade.filed_as, grade.student)))
                if student := next(found, None):
                    claims[student].append(grade)
                else:
                    strangers.append(grade.student)
        left: dict[str, list[Student]] = defaultdict(list)
        for student, row in self._rows.items():
            if reason := self._fill_row(row, claims[student]):
                left[reason].append(student)
        count = len(self._rows) - sum(map(len, left.values()))
        if strangers:
            left[_("Handed in, but not in the gradebook: {names}.")] = strangers
        notes = [text.format(names=_listed(students)) for text, students in left.items()]
        return Filled(self._table.to_bytes(), count, (self._summary(count), *notes))

    def _fill_row(self, row: Row, grades: list[Grade]) -> str | None:
        """Why the row was left as it is, if it was."""
        if row.get(self._column).upper() == _EXCUSED:
            return _("Excused, so left as they were: {names}.")
        if not grades:
            return _("In the gradebook, but no submission was matched: {names}.")
        if len(grades) > 1:
            return _("Matched by more than one submission, so left as they were: {names}.")
        grade = grades[0]
        if grade.total is None:
            return _("Waiting for your review, so left as they were: {names}.")
        points = grade.total
        if self._out_of and self._assignment.points:
            points *= self._out_of / self._assignment.points
        row.put(self._column, number(points).replace(".", self._decimal_mark))
        if self._comments is not None:
            row.put(self._comments, as_text(_comment(grade)))
        return None

    def _summary(self, count: int) -> str:
        text = _("Grades written to the column “{column}”: {count}.")
        if self._out_of not in (None, self._assignment.points):
            text = _(
                "Grades written to the column “{column}”: {count}, scaled from {points} points "
                "to the gradebook's {maximum}."
            )
        return text.format(
            count=count,
            column=self._table.header.get(self._column),
            points=number(self._assignment.points),
            maximum=number(self._out_of),
        )

    def _find_column(self, wanted: str | None) -> int:
        table = self._table
        pattern = _CANVAS_COLUMN if self._origin == "canvas" else _MOODLE_COLUMN
        titles = {
            place: heading_key(found[1])
            for place in range(len(table.header.cells))
            if self._origin != "moodle" and (found := pattern.fullmatch(table.header.get(place)))
        }
        title = wanted or self._assignment.title
        named = [place for place, key in titles.items() if key == heading_key(title)]
        exact = table.column(title) if wanted else table.column(title, *_GRADE)
        if exact is not None:
            return exact
        if len(named) == 1:
            return named[0]
        if len(titles) == 1 and not wanted and not self._holds_grades(next(iter(titles))):
            return next(iter(titles))
        choices = "; ".join(map(table.header.get, titles or range(len(table.header.cells))))
        problem = _(
            "{file}: No single column is called “{title}”. Name one with --column: {choices}"
        )
        raise HomeworkError(problem.format(file=table.name, title=title, choices=choices))

    def _holds_grades(self, column: int) -> bool:
        """A column with another title, and grades in it, is another assignment's."""
        return any(re.search(r"\d", row.get(column)) for row in self._rows.values())

    def _maximum(self) -> float | None:
        table, column = self._table, self._column
        if self._origin == "canvas":
            # `Points Possible` is the one row above the students that has a name.
            first = min((row.line for row in self._rows.values()), default=0)
            name = table.column("Student", "LastName")
            rows = [row for row in table.rows if row.line < first and row.get(name)]
        elif self._origin == "moodle":
            # Whatever the language, the maximum follows the grade.
            named = table.column("Maximum Grade")
            rows, column = list(self._rows.values()), column + 1 if named is None else named
        else:
            return None
        for row in rows:
            if text := row.get(column):
                if (maximum := _parse_number(text)) is None:
                    cause = _("the largest grade should be a number, not “{text}”")
                    raise fault_at(table.name, row.line, cause.format(text=text))
                return maximum or None
        return None


def _parse_number(text: str) -> float | None:
    """With a decimal point or comma. `1,000` could be either of two numbers, so it is neither."""
    text = unicodedata.normalize("NFKC", text)
    if re.fullmatch(r"\d{1,3}(?:[.,' ]\d{3})+[.,]\d\d", text):
        return int(re.sub(r"\D", "", text)) / 100
    is_plain = re.fullmatch(r"\d{1,9}(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?", text)
    if not is_plain or re.fullmatch(r"\d{1,3}[.,]\d{3}", text):
        return None
    return float(text.replace(",", "."))


def _comment(grade: Grade) -> str:
    """Moodle shows this as HTML."""
    lines = []
    for mark in grade.marks:
        line = f"{mark.item.title}: {number(mark.points)}/{number(mark.item.points)}."
        if mark.outcome != "passed":
            line += " " + " ".join(mark.verdict.feedback.split())
        lines.append(escape(line, quote=False))
    return "<br>".join(lines)


def _listed(students: list[Student]) -> str:
    return "; ".join(f"{one.name} ({one.id})" if one.name else one.id for one in students)
