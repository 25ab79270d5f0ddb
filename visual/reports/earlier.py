"""What an earlier grading left in a folder, and what the teacher has added to it since."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from html import unescape
from pathlib import Path

from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.grades import COLUMNS
from tensor_tutor.tutor.homework.matching import Directory
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.tables import Table, read_limited, read_table
from tensor_tutor.visual.reports.document import GENERATOR

GRADES = "grades.csv"
REPORT = "report.html"
GRADEBOOK = "gradebook.csv"
FEEDBACK = "feedback"


@dataclass(frozen=True)
class Earlier:
    title: str = ""
    items: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    grades: Table | None = None

    def own_columns(self, students: Sequence[Student]) -> list[tuple[str, dict[Student, str]]]:
        """The columns that the teacher added to the table of grades, with each student's cell."""
        if (table := self.grades) is None:
            return []
        directory, rows = Directory(students), {}
        by_id = {student.id: student for student in students}
        for row in table.rows:
            id, name = (row.get(table.column(one)).removeprefix("'") for one in COLUMNS[:2])
            if student := by_id.get(id) or directory.find(Student(id, name)):
                rows[student] = row
        header = table.header
        width = max(len(row.cells) for row in (header, *table.rows))
        headings = [header.get(column) for column in range(width)]
        ours = {headings.index(one) for one in (*COLUMNS, *self.items) if one in headings}
        columns = [
            (heading, {student: row.verbatim(column) for student, row in rows.items()})
            for column, heading in enumerate(headings)
            if column not in ours
        ]
        return [(heading, cells) for heading, cells in columns if heading or any(cells.values())]


def earlier_in(folder: Path) -> Earlier:
    """Files that only share our names are not counted."""
    pages = (folder / FEEDBACK).glob("*.html")
    files = [f"{FEEDBACK}/{page.name}" for page in pages if _our_page(page)]
    report, grades = _our_page(folder / REPORT), _our_table(folder / GRADES)
    if report or grades:
        ours = [REPORT] * bool(report) + [GRADES] * bool(grades) + [GRADEBOOK]
        files += [name for name in ours if (folder / name).is_file()]
    title = re.search("<h1>(.*?)</h1>", report)
    items = re.findall('<th class="hw-number">(.*?)</th>', report)[:-1]
    return Earlier(
        unescape(title[1]) if title else "", tuple(map(unescape, items)), tuple(files), grades
    )


def _our_page(path: Path) -> str:
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    return text if GENERATOR in text else ""


def _our_table(path: Path) -> Table | None:
    with suppress(HomeworkError):
        return read_table(
            read_limited(path), str(path), lambda top: {*COLUMNS[:4]} <= {*top.headings}
        )
    return None
