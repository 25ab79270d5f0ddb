"""The files that grading gives, whether they go to a folder or to a browser."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tensor_tutor.tutor.homework.assignment import Assignment
from tensor_tutor.tutor.homework.gradebook import Filled, Gradebook
from tensor_tutor.tutor.homework.grades import Grade, grades_csv
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.saving import FileNames, save
from tensor_tutor.visual.reports.document import GENERATOR
from tensor_tutor.visual.reports.feedback import feedback_page
from tensor_tutor.visual.reports.report import report_page

GRADES = "grades.csv"
REPORT = "report.html"
GRADEBOOK = "gradebook.csv"
FEEDBACK = "feedback"


@dataclass
class Results:
    assignment: Assignment
    gradebook: Gradebook | None = None
    grades: list[Grade] = field(default_factory=list)
    filled: Filled | None = None

    def files(self, grades: Iterable[Grade]) -> Iterator[tuple[str, bytes]]:
        """Each file's path and contents: a page as each grade comes, and the tables last."""
        names = FileNames()
        links: dict[Student, str] = {}
        for grade in grades:
            self.grades.append(grade.in_brief())
            if grade.marks:
                student = grade.student
                name = names.take("_".join(filter(None, (student.name, student.id))))
                links[student] = f"{FEEDBACK}/{name}.html"
                yield links[student], feedback_page(self.assignment, grade)
        if self.gradebook is not None:
            self.filled = self.gradebook.fill(self.grades)
        notes = self.filled.notes if self.filled else ()
        yield REPORT, report_page(self.assignment, self.grades, links, notes)
        yield GRADES, grades_csv(self.assignment, self.grades)
        if self.filled is not None:
            yield GRADEBOOK, self.filled.data

    def write(self, grades: Iterable[Grade], folder: Path) -> None:
        """Each file appears whole or not at all. Pages that an earlier run left are removed."""
        pages = folder / FEEDBACK
        pages.mkdir(parents=True, exist_ok=True)
        written = set()
        for name, data in self.files(grades):
            save(folder / name, data)
            written.add(name.casefold())
        for page in pages.glob("*.html"):
            is_stale = f"{FEEDBACK}/{page.name}".casefold() not in written
            if is_stale and GENERATOR.encode() in page.read_bytes():
                page.unlink()
        for leftover in (*folder.glob(".*.unfinished"), *pages.glob(".*.unfinished")):
            leftover.unlink()
