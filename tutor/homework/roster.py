"""Who is in the class: a teacher's own list, or a gradebook from Canvas or Moodle."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Literal

from tensor_tutor.tutor.homework import moodle, times
from tensor_tutor.tutor.homework.errors import fault_at
from tensor_tutor.tutor.homework.tables import (
    Row,
    Table,
    heading_key,
    read_limited,
    read_table,
    table_texts,
)
from tensor_tutor.tutor.i18n import _

Origin = Literal["plain", "canvas", "moodle", "anonymous"]

# Stored answers and questions go by the id. So a heading that is added here must not change the
# id in a roster that could be read without it: it belongs in `_FURTHER_IDS`.
_ID = (
    *moodle.IDENTIFIER,
    *("ID", "Student ID", "Student number", "学号", "學號", "ID number", "Username"),
)
_OTHER_IDS = ("SIS User ID", "SIS Login ID", "Login", "用户名")
_EMAIL = (
    *("Email", "Email address", "邮箱", "电子邮件", "电子邮件地址", "电子邮箱", "E-Mail-Adresse"),
)
_CANVAS_ID = ("Canvas ID", "Canvas user ID")
_FURTHER_IDS = (
    *("Student No", "SID", "UID", "NetID", "User ID", "Roll number", "Roll No", "Matrikelnummer"),
    *("Matriculation number", "学生学号", "学工号", "学生编号", "账号", "Mail", "Student email"),
    *_CANVAS_ID,
)
_NAME = (
    *("Name", "Full name", "Student name", "姓名", "全名", "Student", "学生"),
    *("Vollständiger Name", "学生姓名"),
)
_GIVEN = ("First name", "Given name", "名", "名字")
_FAMILY = ("Last name", "Surname", "Family name", "姓", "姓氏")
_GROUP = ("Group", "Group name", "Team", "小组", "分组", "组")
_DUE = (
    *("Extension", "Extension due date", "Extension date", "Extended to", "Extended until"),
    *("Extended due date", "Extended deadline", "New due date", "延期", "延期至"),
    *("Due", "Due date", "Due at", "Due on", "Due by", "Due time", "Date due", "Deadline"),
    *("截止", "截止时间", "截止日期", "截止時間", "到期日"),
)
_SUBMITTED = (
    *("Submitted", "Submitted at", "Submitted on", "Submitted date", "Submitted time"),
    *("Submission date", "Submission time", "Date submitted", "Time submitted", "Handed in"),
    *("Turned in", "Last modified (submission)", "提交时间", "提交日期", "上交时间", "繳交時間"),
)
_HEADINGS = set(
    map(heading_key, (*_ID, *_OTHER_IDS, *_FURTHER_IDS, *_NAME, *_GIVEN, *_FAMILY, *_EMAIL))
)
_NO_TIME = ("", "na", "none", "null", "no", "missing", "notsubmitted", "无", "未提交", "未交")
_EXTENDED = re.compile(r".* - .*?(?:: |：)(.*20\d\d.*\d:\d\d.*)")
_LONGEST_ID = 200


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    origin: Origin = "plain"
    """Whose numbering `id` follows."""
    aliases: tuple[str, ...] = ()
    """Logins and addresses, by which a file may also be named."""
    due: datetime | None = None
    """An extension."""
    submitted: times.When | None = None
    canvas_id: str = ""
    """Where a teacher's own list gives it."""
    groups: tuple[str, ...] = ()
    """Names under which Moodle may file this student's work with others'."""

    @property
    def label(self) -> str:
        return self.name or self.id


def load_roster(
    path: Path,
    zone: tzinfo,
    due: datetime | None = None,
    tell: Callable[[str], None] | None = None,
) -> tuple[Student, ...]:
    """Raises `HomeworkError`.

    A time with no offset is in `zone`, and one with no year or no day is near `due`, which is the
    assignment's. `tell` is given a sentence that names the columns which were ignored.
    """
    data = read_limited(path)
    people = People(people_table(data, str(path)) or _bare_list(data, str(path)))
    students = people.with_times(zone, due)
    if not students:
        raise fault_at(path, people.table.header.line or 1, _("there are no students in this file"))
    if tell and (ignored := people.ignored()):
        tell(_("{path}: These columns are ignored: {names}.").format(path=path, names=ignored))
    return students


def people_table(data: bytes, name: str) -> Table | None:
    def score(table: Table) -> int:
        return len(_HEADINGS.intersection(table.headings)) + moodle.heads_a_worksheet(table)

    return read_table(data, name, score)


def _bare_list(data: bytes, name: str) -> Table:
    """One id on each line, with no heading."""
    lines = enumerate(table_texts(data, name)[0].splitlines(), start=1)
    rows = [Row(number, [line], line) for number, line in lines]
    if any(re.search(r"[,;\t]", row.raw) for row in rows):
        cause = _("the first row must name the columns, such as `id,name,email`")
        raise fault_at(name, 1, cause)
    return Table(name, rows, Row(0, ["id"], ""))


class People:
    """The students in a table, each with their row. Raises `HomeworkError`."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.worksheet = moodle.worksheet_in(table)
        self.origin: Origin = "moodle" if self.worksheet else "plain"
        headings = table.headings
        is_telling = headings[0] in ("student", "lastname") or "sisloginid" in headings
        if not self.worksheet and is_telling and {"id", "section"} <= set(headings):
            self.origin = "canvas"
        self._names = self._name_columns()
        self._ids = self._id_columns()
        self._further = [one for one in table.columns(*_FURTHER_IDS) if one not in self._ids]
        self._canvas_id = table.column(*_CANVAS_ID)
        self._groups = self._group_columns()
        self._due = self._time_columns(*_DUE)
        self._submitted = self._time_columns(*_SUBMITTED)
        if self.worksheet and self.worksheet.submitted_at and not self._submitted:
            self._submitted = [self.worksheet.submitted_at]
        self.rows = self._read()

    def ignored(self) -> str:
        used = {*self._names, *self._ids, *self._further, *self._groups}
        used |= {*self._due, *self._submitted}
        header = self.table.header
        names = (header.get(one) for one in range(len(header.cells)) if one not in used)
        return ", ".join(f"“{name}”" for name in names if name)

    def _name_columns(self) -> list[int]:
        table = self.table
        if whole := table.columns(*_NAME)[:1]:
            return whole
        parts = table.columns(*_GIVEN)[:1] + table.columns(*_FAMILY)[:1]
        if self.worksheet and not parts:
            # With anonymous marking, the status follows at once, and many students share one.
            after = self.worksheet.participant + 1
            is_anonymous = (self.worksheet.grade or 0) <= after + 1 + bool(table.columns(*_GROUP))
            return [] if is_anonymous else [after]
        return parts

    def _id_columns(self) -> list[int]:
        table = self.table
        ids = table.columns(*_ID, *_OTHER_IDS, *_EMAIL)
        if self.worksheet:
            return list(dict.fromkeys([self.worksheet.participant, *ids]))
        # With no column of ids, `student` is the id and `name` the name.
        if not table.columns(*_ID):
            ids[:0] = [one for one in table.columns("Student") if one not in self._names]
        names = [self._name(row).casefold() for row in table.rows]
        if not ids and not (all(names) and len(set(names)) == len(names)):
            return table.columns(*_FURTHER_IDS)
        return ids

    def _group_columns(self) -> list[int]:
        named = self.table.columns(*_GROUP)[:1]
        if named or not (self.worksheet and (grade := self.worksheet.grade)):
            return named
        # The group is just before the grade, or before the marker. A status names no folder.
        before = range(max(0, grade - 2), grade)
        return [one for one in before if one not in (*self._ids, *self._names)]

    def _time_columns(self, *names: str) -> list[int]:
        """`Submitted` may also head a column of yes and no."""
        rows = self.table.rows

        def holds_times(column: int) -> bool:
            cells = [row.get(column) for row in rows if _is_given(row.get(column))]
            return not cells or any(re.search(r"\d\D*\d|^\d+ ?\w", cell) for cell in cells)

        return list(filter(holds_times, self.table.columns(*names)))

    def _name(self, row: Row) -> str:
        return " ".join(filter(None, map(row.get, self._names)))

    def _read(self) -> dict[Student, Row]:
        found: dict[str, tuple[Student, Row]] = {}
        for row in self.table.rows:
            ids, name = [_id_in(row, column) for column in self._ids], self._name(row)
            if self.origin == "canvas" and (
                not ids[0] or name in ("Student, Test", "Test Student")
            ):
                continue
            id = next(filter(None, (*ids, name)), "")
            if self.origin == "moodle":
                if not (participant := moodle.PARTICIPANT.fullmatch(ids[0])):
                    continue
                id = unicodedata.normalize("NFKC", participant[2])
            self._check(row, id, found)
            aliases = (*ids[1:], *(_id_in(row, column) for column in self._further))
            student = Student(
                id,
                name,
                self.origin,
                tuple(filter(None, aliases)),
                canvas_id=_id_in(row, self._canvas_id),
                groups=tuple(filter(None, map(row.get, self._groups))),
            )
            found[id.casefold()] = student, row
        return dict(found.values())

    def _check(self, row: Row, id: str, earlier: dict[str, tuple[Student, Row]]) -> None:
        line = 0
        if "".join(row.cells[len(self.table.header.cells) :]).strip():
            cause = _("this row has more cells than the header; put a name with a comma in quotes")
        elif not id or len(id) > _LONGEST_ID:
            cause = _("this row needs an id or a name, of at most 200 characters")
        elif re.fullmatch(r"\d[.,]\d+E\+\d+", id, re.IGNORECASE):
            cause = _("a spreadsheet has rounded the id to {id}; format that column as text")
        elif id.casefold() in earlier:
            line = earlier[id.casefold()][1].line
            cause = _("“{id}” is already on line {line}; each student needs an id of their own")
        else:
            return
        raise fault_at(self.table.name, row.line, cause.format(id=id, line=line))

    def with_times(self, zone: tzinfo, due: datetime | None) -> tuple[Student, ...]:
        texts = {
            student: (self._extension(row), _first_given(row, self._submitted))
            for student, row in self.rows.items()
        }
        order = times.order_of((text for pair in texts.values() for text in pair), due)
        students = []
        for student, (extension, submitted) in texts.items():
            try:
                own = _deadline(extension, zone, due, order)
                when = _handed_in(submitted, zone, own or due, order)
            except ValueError as error:
                raise fault_at(self.table.name, self.rows[student].line, str(error)) from None
            students.append(replace(student, due=own, submitted=when))
        return tuple(students)

    def _extension(self, row: Row) -> str:
        """Moodle ends the status with one: `Submitted - Extension granted until: Friday, …`."""
        if self.worksheet and self.worksheet.grade:
            for column in range(self.worksheet.participant + 1, self.worksheet.grade):
                if found := _EXTENDED.fullmatch(row.get(column)):
                    return found[1]
        return _first_given(row, self._due)


def _id_in(row: Row, column: int | None) -> str:
    # A program that took the ids for numbers writes 123 back as 123.0.
    return re.sub(r"^(\d+)\.0$", r"\1", row.get(column))


def _is_given(time: str) -> bool:
    return heading_key(time) not in _NO_TIME or "##" in time


def _first_given(row: Row, columns: list[int]) -> str:
    return next(filter(_is_given, map(row.get, columns)), "")


def _deadline(
    text: str, zone: tzinfo, near: datetime | None, order: times.Order | None
) -> datetime | None:
    if not text:
        return None
    found = times.readings(text, zone, near, order)
    if len(found) > 1:
        raise times.ambiguity(text, found)
    return times.as_deadline(found[0], zone)


def _handed_in(
    text: str, zone: tzinfo, due: datetime | None, order: times.Order | None
) -> times.When | None:
    """Day and month need not be told apart if the work is on time either way."""
    if not text:
        return None
    found = times.readings(text, zone, due or datetime.now(UTC), order)
    if len(found) > 1 and (due is None or times.days_late(due, found[-1])):
        raise times.ambiguity(text, found)
    return found[-1]
