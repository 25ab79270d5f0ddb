"""The files that grading gives, whether they go to a folder or to a browser."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tensor_tutor.tutor.homework.assignment import Assignment
from tensor_tutor.tutor.homework.gradebook import Filled, Gradebook
from tensor_tutor.tutor.homework.grades import Grade, grades_csv
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.saving import EARLIER, FileNames, FileSet, require_writable
from tensor_tutor.visual.reports.earlier import (
    FEEDBACK,
    GRADEBOOK,
    GRADES,
    REPORT,
    Earlier,
    earlier_in,
)
from tensor_tutor.visual.reports.feedback import feedback_page
from tensor_tutor.visual.reports.report import report_page


@dataclass
class Results:
    assignment: Assignment
    gradebook: Gradebook | None = None
    roster_notes: list[str] = field(default_factory=list)
    grades: list[Grade] = field(default_factory=list)
    filled: Filled | None = None

    def files(
        self, grades: Iterable[Grade], earlier: Earlier | None = None
    ) -> Iterator[tuple[str, bytes]]:
        """Each file's path and contents: a page as each grade comes, and the tables last.

        `earlier` is an earlier grading of this same assignment.
        """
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
            self.filled = self.gradebook.fill(self.grades, again=earlier is not None)
        notes = self.filled.notes if self.filled else ()
        yield REPORT, report_page(self.assignment, self.grades, links, notes, self.roster_notes)
        own = earlier.own_columns([grade.student for grade in self.grades]) if earlier else ()
        yield GRADES, grades_csv(self.assignment, self.grades, own)
        if self.filled is not None:
            yield GRADEBOOK, self.filled.data

    def write(self, grades: Iterable[Grade], folder: Path) -> Path | None:
        """The files appear together or not at all. Returns where those that they replaced are."""
        earlier = earlier_in(folder)
        # A file that is open in Excel is found before the wait, and not after it.
        require_writable(folder / name for name in earlier.files)
        items = {item.id for item in self.assignment.items}
        is_same = earlier.title == self.assignment.title and not items.isdisjoint(earlier.items)
        with FileSet(folder) as together:
            for name, data in self.files(grades, earlier if is_same else None):
                together.add(name, data)
            return together.commit(folder / EARLIER, earlier.title, earlier.files)
