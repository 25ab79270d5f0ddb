"""Who is in the class: a teacher's own list, or a gradebook from Canvas or Moodle."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Literal

from tensor_tutor.tutor.homework.errors import fault_at
from tensor_tutor.tutor.homework.tables import (
    Row,
    Table,
    heading_key,
    read_limited,
    read_table,
    table_text,
)
from tensor_tutor.tutor.homework.times import parse_time
from tensor_tutor.tutor.i18n import _

Origin = Literal["plain", "canvas", "moodle"]

_PARTICIPANT = ("Identifier", "标识符", "识别码", "識別碼", "Identifiant", "Identificador")
_ID = (*_PARTICIPANT, "ID", "Student ID", "Student number", "学号", "學號", "ID number", "Username")
_OTHER_IDS = ("SIS User ID", "SIS Login ID", "Login", "用户名")
_NAME = (
    "Name",
    "Full name",
    "Student name",
    "姓名",
    "全名",
    "Student",
    "学生",
    "Vollständiger Name",
)
_GIVEN = ("First name", "Given name", "名", "名字")
_FAMILY = ("Last name", "Surname", "Family name", "姓", "姓氏")
_EMAIL = (
    "Email",
    "Email address",
    "邮箱",
    "电子邮件",
    "电子邮件地址",
    "电子邮箱",
    "E-Mail-Adresse",
)
_HEADINGS = set(map(heading_key, (*_ID, *_OTHER_IDS, *_NAME, *_GIVEN, *_FAMILY, *_EMAIL)))

_PARTICIPANT_NUMBER = re.compile(
    r"(?:Part[ie]cipant|Teilnehmer|Deelnemer|[参參][与與加]者)\D*(\d+)"
)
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
    submitted: datetime | None = None

    @property
    def label(self) -> str:
        return self.name or self.id


class Directory:
    """Finds a submission's student in a list, and never guesses between two."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._by_id: dict[str, Student] = {}
        self._by_alias: dict[str, set[Student]] = defaultdict(set)
        for student in students:
            self._by_id[student.id] = student
            for alias in (student.id, student.name, *student.aliases):
                self._by_alias[_name_key(alias)].add(student)
                self._by_alias[_name_key(alias.partition("@")[0])].add(student)
        self._origins = {student.origin for student in self._by_id.values()}

    def find(self, wanted: Student) -> Student | None:
        # One system's numbers mean nothing in another.
        numbered_alike = self._origins <= {wanted.origin}
        if numbered_alike and wanted.origin != "plain":
            return self._by_id.get(wanted.id)
        if numbered_alike and wanted.id in self._by_id:
            return self._by_id[wanted.id]
        own_id = [wanted.id] if wanted.origin == "plain" else []
        for key in filter(None, map(_name_key, (*own_id, *wanted.aliases, wanted.name))):
            if len(found := self._by_alias.get(key, set())) == 1:
                return next(iter(found))
        return None


def _name_key(name: str) -> str:
    """`Doe, Jane` and `jane_doe` are one name; `s1.2` and `s2.1` are not."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(sorted(words) if all(map(str.isalpha, words)) else words)


def load_roster(path: Path, zone: tzinfo) -> tuple[Student, ...]:
    """Raises `HomeworkError`. A time with no offset is in `zone`."""
    data = read_limited(path)
    table = people_table(data, str(path)) or _bare_list(data, str(path))
    students = tuple(student for student, _row in students_in(table, zone))
    if not students:
        raise fault_at(path, table.header.line or 1, _("there are no students in this file"))
    return students


def people_table(data: bytes, name: str) -> Table | None:
    return read_table(data, name, lambda headings: len(headings & _HEADINGS))


def _bare_list(data: bytes, name: str) -> Table:
    """One id on each line, with no heading."""
    lines = enumerate(table_text(data, name).splitlines(), start=1)
    rows = [Row(number, [line], line) for number, line in lines]
    if any(re.search(r"[,;\t]", row.raw) for row in rows):
        cause = _("the first row must name the columns, such as `id,name,email`")
        raise fault_at(name, 1, cause)
    return Table(name, rows, Row(0, ["id"], ""), ",", byte_order_mark=False)


def origin_of(table: Table) -> Origin:
    """A plain Moodle gradebook counts as `plain`: only a worksheet has participants' numbers."""
    ids = table.column(*_ID)
    if any(_PARTICIPANT_NUMBER.fullmatch(row.get(ids)) for row in table.rows[:5]):
        return "moodle"
    headings = [heading_key(cell) for cell in table.header.cells]
    is_telling = headings[0] in ("student", "lastname") or "sisloginid" in headings
    is_canvas = is_telling and {"id", "section"} <= set(headings)
    return "canvas" if is_canvas else "plain"


def students_in(table: Table, zone: tzinfo) -> list[tuple[Student, Row]]:
    origin = origin_of(table)
    others = [table.column(name) for name in (*_ID, *_OTHER_IDS, *_EMAIL)]
    others = list(dict.fromkeys(column for column in others if column is not None))
    name_columns = [table.column(*_GIVEN), table.column(*_FAMILY)]
    if table.column(*_NAME) is not None:
        name_columns = [table.column(*_NAME)]
    # With no column of ids, `student` is the id and `name` the name.
    student_column = table.column("Student")
    if table.column(*_ID) is None and student_column not in (None, *name_columns):
        others.insert(0, student_column)
    times = table.column("due"), table.column("submitted")

    found: dict[str, tuple[Student, Row]] = {}
    for row in table.rows:
        # A program that took the ids for numbers writes 123 back as 123.0.
        ids = [re.sub(r"^(\d+)\.0$", r"\1", row.get(column)) for column in others]
        name = " ".join(filter(None, map(row.get, name_columns)))
        if origin == "canvas" and (not ids[0] or name in ("Student, Test", "Test Student")):
            continue
        id = next(filter(None, (*ids, name)), "")
        if origin == "moodle":
            if not (number := _PARTICIPANT_NUMBER.fullmatch(id)):
                continue
            id = number[1]
        _check_row(table, row, id, found)
        due, submitted = (_time(table, row, column, zone) for column in times)
        aliases = tuple(filter(None, ids[1:]))
        found[id.casefold()] = Student(id, name, origin, aliases, due, submitted), row
    return list(found.values())


def _check_row(table: Table, row: Row, id: str, earlier: dict[str, tuple[Student, Row]]) -> None:
    if "".join(row.cells[len(table.header.cells) :]).strip():
        cause = _("this row has more cells than the header; put a name with a comma in quotes")
    elif not id or len(id) > _LONGEST_ID:
        cause = _("this row needs an id or a name, of at most 200 characters")
    elif re.fullmatch(r"\d[.,]\d+E\+\d+", id, re.IGNORECASE):
        cause = _("a spreadsheet has rounded the id to {id}; format that column as text")
    elif id.casefold() in earlier:
        line = earlier[id.casefold()][1].line
        cause = _("“{id}” is already on line {line}; each student needs an id of their own")
        raise fault_at(table.name, row.line, cause.format(id=id, line=line))
    else:
        return
    raise fault_at(table.name, row.line, cause.format(id=id))


def _time(table: Table, row: Row, column: int | None, zone: tzinfo) -> datetime | None:
    try:
        return parse_time(row.get(column), zone) if row.get(column) else None
    except ValueError as error:
        raise fault_at(table.name, row.line, str(error)) from None
