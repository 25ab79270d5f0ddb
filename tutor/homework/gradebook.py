"""Filling in the gradebook that a teacher downloaded from Canvas or Moodle."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape

from tensor_tutor.tutor.homework import moodle
from tensor_tutor.tutor.homework.assignment import Assignment
from tensor_tutor.tutor.homework.errors import HomeworkError, fault_at
from tensor_tutor.tutor.homework.grades import Grade, number
from tensor_tutor.tutor.homework.matching import Directory
from tensor_tutor.tutor.homework.roster import People, Student, people_table
from tensor_tutor.tutor.homework.tables import Row, as_text, heading_key
from tensor_tutor.tutor.i18n import _

# `Note` and `Nota` mean a grade in a worksheet alone; in a teacher's own table they hold remarks.
_GRADE = (*moodle.GRADE, "Score")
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
        people = People(table)
        self._origin, self._worksheet, self._rows = people.origin, people.worksheet, people.rows
        self._column = self._find_column(column)
        self._comments = table.column(*moodle.FEEDBACK)
        if self._worksheet:
            self._comments = self._worksheet.feedback
        self._out_of = self._maximum()
        scores = (cell.strip() for row in table.rows for cell in row.cells[self._column :])
        decimals = (found[1] for cell in scores if (found := _DECIMAL.fullmatch(cell)))
        self._decimal_mark = next(decimals, ".")

    @property
    def students(self) -> tuple[Student, ...]:
        return tuple(self._rows)

    def fill(self, grades: Iterable[Grade], *, again: bool = False) -> Filled:
        """A grade that awaits review, or that two submissions claim, leaves its cell alone.

        `again` says that earlier grades for this assignment may have been imported.
        """
        directory = Directory(self._rows)
        claims: dict[Student, list[Grade]] = defaultdict(list)
        strangers: list[Student] = []
        for grade in grades:
            if grade.status != "missing":
                owners = _owners(directory, grade)
                for student in owners:
                    claims[student].append(grade)
                if not owners:
                    strangers.append(grade.student)
        left: dict[str, list[Student]] = defaultdict(list)
        regrades = 0
        for student, row in self._rows.items():
            is_regrade = again or bool(row.get(self._column))
            if reason := self._fill_row(row, claims[student]):
                left[reason].append(student)
            elif self._worksheet:
                regrades += self._date_row(row, is_regrade)
        count = len(self._rows) - sum(map(len, left.values()))
        if strangers:
            left[_("Handed in, but not in the gradebook: {names}.")] = strangers
        notes = [text.format(names=_listed(students)) for text, students in left.items()]
        if regrades:
            notes.append(
                _(
                    "This is a regrade, so its rows are dated now. Moodle will take them over the "
                    "grades that it has, including any that you changed there."
                )
            )
        return Filled(self._table.to_bytes(), count, (self._summary(count), *notes))

    def _date_row(self, row: Row, is_regrade: bool) -> bool:
        """Moodle skips a row that is older than its own grade, or whose date is not in English."""
        column = self._worksheet.graded_at if self._worksheet else None
        if column is None or not (is_regrade or re.search(r"\d", row.get(column))):
            return False
        row.put(column, f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC")
        return True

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
            row.put(self._comments, _comment(grade, row.verbatim(self._comments)))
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
        if self._worksheet and self._worksheet.grade is not None and not wanted:
            return self._worksheet.grade
        if not wanted and len(named) == 1 and table.column(title) is None:
            return named[0]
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
            # `Points Possible` is the one row above the students that has a name, or a number.
            first = min((row.line for row in self._rows.values()), default=0)
            name = table.column("Student", "LastName")
            above = (row for row in table.rows if row.line < first)
            rows = [row for row in above if row.get(name) or row.get(column)[:1].isdigit()]
        elif self._worksheet:
            largest = self._worksheet.largest
            rows, column = list(self._rows.values()), column + 1 if largest is None else largest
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


def _owners(directory: Directory, grade: Grade) -> list[Student]:
    """The number that Canvas or Moodle filed the work under is surer than a roster's name."""
    from_lms = [one for one in grade.filed_as if one.origin != "plain"]
    others = [one for one in grade.filed_as if one.origin == "plain" and not one.id.isdigit()]
    for wanted in (*from_lms, grade.student, *others):
        if student := directory.find(wanted):
            return [student]
    return directory.owners(grade.student)


def _comment(grade: Grade, earlier: str) -> str:
    """Moodle shows this as HTML. What the teacher wrote stays, and earlier marks go."""
    titles = "|".join(re.escape(escape(mark.item.title, quote=False)) for mark in grade.marks)
    ours = re.compile(rf"(?:{titles}): [\d.]+/[\d.]+\.(?:(?!<br|</p>).)*(?:<br ?/?>)?")
    theirs = re.sub(r"(?:<br ?/?>|\s)+$", "", ours.sub("", earlier))
    lines = [theirs] if theirs else []
    for mark in grade.marks:
        line = f"{mark.item.title}: {number(mark.points)}/{number(mark.item.points)}."
        if mark.outcome != "passed":
            line += " " + " ".join(mark.verdict.feedback.split())
        lines.append(escape(line, quote=False))
    return as_text("<br>".join(lines))


def _listed(students: list[Student]) -> str:
    return "; ".join(f"{one.name} ({one.id})" if one.name else one.id for one in students)
