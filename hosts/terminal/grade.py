"""`tensor-tutor grade`: from a folder of submissions to grades, feedback and a gradebook."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from tensor_tutor.lessons.assignments import open_assignment, with_secret
from tensor_tutor.tutor.homework import statistics
from tensor_tutor.tutor.homework.batch import grade_all
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.gradebook import Gradebook
from tensor_tutor.tutor.homework.grader import Grader
from tensor_tutor.tutor.homework.grades import Grade, Status, number
from tensor_tutor.tutor.homework.retrying_runner import require_confinement
from tensor_tutor.tutor.homework.roster import load_roster
from tensor_tutor.tutor.homework.saving import where_kept
from tensor_tutor.tutor.homework.submissions import open_submissions, unmatched_files, with_roster
from tensor_tutor.tutor.homework.tables import read_limited
from tensor_tutor.tutor.i18n import _, using_language
from tensor_tutor.visual.reports.earlier import FEEDBACK, GRADEBOOK, GRADES, REPORT
from tensor_tutor.visual.reports.results import Results

_MOST_REVIEWS_LISTED = 20


def grade_class(
    file: Path,
    submissions: Path,
    out: Path,
    *,
    roster: Path | None,
    gradebook: Path | None,
    column: str | None,
    courses: Sequence[Path],
    trust: bool,
) -> None:
    assignment = with_secret(open_assignment(file, courses))
    results = Results(assignment)
    tell = results.roster_notes.append
    students = load_roster(roster, assignment.zone, assignment.due, tell) if roster else ()
    given = [path for path in (file, roster, gradebook) if path]
    _require_apart(out, submissions, given)
    if gradebook:
        results.gradebook = Gradebook(read_limited(gradebook), str(gradebook), assignment, column)
    own_files = [out, *given, *(problem.exercise.path for problem in assignment.problems)]
    names = [item.name for item in assignment.items]

    with using_language(assignment.language), Grader(assignment) as grader:
        require_confinement(grader.runner, trust)
        with open_submissions(submissions, names, own_files) as found:
            grader.require_working_solutions()
            if students:
                found = with_roster(found, students)
                if strays := unmatched_files(found, students):
                    text = _("Graded, but matched to nobody on the roster: {names}.")
                    tell(text.format(names="; ".join(strays)))
            grades = grade_all(grader, found, students)
            kept = results.write(_with_progress(grades, len(found)), out)
    _summarise(results, out)
    if kept:
        print(where_kept(kept))


def _require_apart(out: Path, submissions: Path, given: Sequence[Path]) -> None:
    if out.resolve() == submissions.resolve():
        raise HomeworkError(_("--out must not be the folder of submissions itself."))
    written = {(out / name).resolve() for name in (GRADES, GRADEBOOK, REPORT)}
    for path in given:
        if path.resolve() in written:
            problem = _("{path} would be overwritten. Choose another folder for --out.")
            raise HomeworkError(problem.format(path=path))


def _with_progress(grades: Iterable[Grade], count: int) -> Iterator[Grade]:
    console = Console(stderr=True)
    columns = (_("Grading"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        yield from bar.track(grades, total=count)


def _summarise(results: Results, out: Path) -> None:
    grades = results.grades
    counts = Counter(grade.status for grade in grades)
    totals = [grade.total for grade in grades if grade.total is not None]
    text = _("{title}: {graded} graded, {review} to review.")
    if counts["missing"]:
        text = _("{title}: {graded} graded, {review} to review, {missing} not handed in.")
    tally = {status: counts[status] for status in get_args(Status)}
    print(text.format(title=results.assignment.title, **tally))
    if totals:
        mean, points = number(sum(totals) / len(totals)), number(results.assignment.points)
        print(_("The mean is {mean} of {points}.").format(mean=mean, points=points))

    reviews = [grade for grade in grades if grade.status == "review"]
    lines = [
        _("Review {student}: {reasons}").format(
            student=grade.student.label, reasons=" ".join(grade.reasons)
        )
        for grade in reviews[:_MOST_REVIEWS_LISTED]
    ]
    if duplicates := len(statistics.identical(grades)) + sum(bool(g.duplicates) for g in grades):
        lines.append(_("Duplicates, listed in the report: {count}.").format(count=duplicates))
    lines += results.roster_notes
    lines += results.filled.notes if results.filled else ()
    for line in lines:
        # A file's name or an error's text could hold a terminal's control codes.
        print("".join(character if character.isprintable() else "?" for character in line))
    print()
    for name in (GRADES, REPORT, FEEDBACK, *([GRADEBOOK] if results.filled else [])):
        print(out / name)
