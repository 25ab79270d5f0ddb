"""No command loses a file that was there before it."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from tensor_tutor.tutor.exercises import Verdict
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.gradebook import Gradebook
from tensor_tutor.tutor.homework.grades import Grade, mark_of
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.visual.reports.results import Results
from tests.support.homework import RIGHT, assignment_with, rows_of, write, write_all


@pytest.fixture
def assignment(tmp_path):
    return assignment_with(tmp_path)


def graded(assignment, folder, ids=("007", "bo"), status="passed", gradebook=False):
    marks = tuple(
        mark_of(item, Verdict(status=status, feedback="."), "") for item in assignment.items
    )
    book = Gradebook(b"id,Grade\n007,\nbo,\n", "g.csv", assignment) if gradebook else None
    return Results(assignment, book).write([Grade(Student(id), marks) for id in ids], folder)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_another_assignment_keeps_the_earlier_results_whole(assignment, tmp_path):
    out = tmp_path / "out"
    assert graded(assignment, out, gradebook=True) is None
    first = contents(out)
    assert graded(assignment, out, gradebook=True) is None
    assert contents(out) == first

    kept = graded(replace(assignment, title="Week 2"), out, ["cy"])
    assert (kept.parent, kept.name.endswith(assignment.title)) == (out / "earlier", True)
    assert contents(kept) == first
    current = {name for name in contents(out) if not name.startswith("earlier/")}
    assert current == {"grades.csv", "report.html", "feedback/cy.html"}
    assert graded(assignment, out) != kept
    assert contents(kept) == first


def test_files_that_are_not_results_are_not_taken_for_them(assignment, tmp_path):
    out = write_all(tmp_path / "out", {"gradebook.csv": "from Canvas", "grades.csv": "mine"})
    assert contents(graded(assignment, out)) == {"grades.csv": b"mine"}
    assert (out / "gradebook.csv").read_bytes() == b"from Canvas"


def test_a_teachers_column_outlives_a_regrade(assignment, tmp_path):
    out = tmp_path / "out"
    graded(assignment, out, status="failed")
    # As Excel saves it in Germany, sorted and with the zeros dropped.
    edited = "student;name;Note;total;status;column-view;row-normalize;late;notes;\n"
    edited += 'bo;;;1;graded;0;0;;;ask\n7;;"ill;\nsee me";0;graded;0;0;;;\n'
    write(out / "grades.csv", edited)
    kept = graded(replace(assignment, items=assignment.items[:1]), out)
    rows = rows_of((out / "grades.csv").read_bytes())
    assert [(row["total"], row["Note"], row[""]) for row in rows.values()] == [
        ("2", "ill;\nsee me", ""),
        ("2", "", "ask"),
    ]
    assert "row-normalize" not in rows["bo"]
    assert (kept / "grades.csv").read_bytes() == edited.encode()
    graded(replace(assignment, title="Week 2"), out)
    assert "Note" not in rows_of((out / "grades.csv").read_bytes())["bo"]


@pytest.mark.parametrize("held", ["grades.csv", "gradebook.csv"])
@pytest.mark.parametrize("refused", ["open", "replace"])
def test_a_file_held_open_leaves_everything_as_it_was(
    assignment, tmp_path, monkeypatch, held, refused
):
    out, usual = tmp_path / "out", getattr(Path, refused)
    graded(assignment, out, gradebook=True)
    before = contents(out)

    def as_on_windows(path, *arguments, **options):
        if (path, *arguments) == (out / held, "r+b") or arguments == (out / held,):
            raise PermissionError(13, os.strerror(13))
        return usual(path, *arguments, **options)

    monkeypatch.setattr(Path, refused, as_on_windows)
    with pytest.raises(HomeworkError, match=f"{held} is open in another program"):
        graded(assignment, out, ["bo", "cy"], "failed", gradebook=True)
    assert contents(out) == before
    assert not (out / "earlier").exists()


def test_groups_strays_and_ignored_columns_from_end_to_end(command, assignment, tmp_path):
    sheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n"
    for id, name, group in ((7, "Ann", "A"), (8, "Bo", "Team B"), (9, "Cy", "Team B")):
        sheet += f"Participant {id},{name},,{group},,10.00,-\n"
    write(tmp_path / "sheet.csv", sheet)
    files = {"Team B_7_assignsubmission_file/hw.py": RIGHT, "stray_one.py": "x = 1"}
    options = ("--roster", "sheet.csv", "--gradebook", "sheet.csv", "--trust")
    ran = command("grade", "homework.yaml", write_all(tmp_path / "in", files), *options)
    rows = rows_of(Path("graded/grades.csv").read_bytes())
    assert [rows[id]["total"] for id in "789"] == ["", "5", "5"]
    assert Path("graded/gradebook.csv").read_text("utf-8") == sheet.replace("B,,", "B,10,")
    for text in (ran.out, Path("graded/report.html").read_text("utf-8")):
        assert "matched to nobody on the roster: stray_one.py." in text
        assert "ignored: “Status”, “Grade”" in text
        assert "Duplicates" not in text


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("homework handout homework.yaml", "handout/homework.py"),
        ("homework gradescope homework.yaml", "autograder.zip"),
        ("export demo.py -o index.html", "index.html"),
    ],
)
def test_other_commands_keep_what_they_replace(command, assignment, tmp_path, line, file):
    write_all(tmp_path, {file: "my own work", "demo.py": "x = 1"})
    ran = command(*line.split())
    assert (ran.status, "is kept in earlier" in ran.out + ran.err) == (0, True)
    assert Path(file).read_bytes() != b"my own work"
    assert list(contents(tmp_path / "earlier").values()) == [b"my own work"]


def test_a_new_course_leaves_a_folder_of_the_same_name_alone(command, tmp_path):
    command("course", "new", "first")
    (lesson,) = (tmp_path / "first").iterdir()
    exercise = next(lesson.glob("*.yaml"))
    mine = write(tmp_path / "second" / lesson.name / exercise.name, "mine")
    assert (command("course", "new", "second").status, mine.read_bytes()) == (2, b"mine")
