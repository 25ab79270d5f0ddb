"""Assignment files, deadlines, and what students are handed."""

import ast
from datetime import UTC, datetime, timedelta
from pathlib import Path

import nbformat
import pytest

from tensor_tutor.lessons.assignments import open_assignment, with_secret
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.questions import TYPED_TOPICS, question_for
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.practice import generate
from tests.support.exercises import SMALL
from tests.support.homework import ASSIGNMENT, assignment_with, write
from tests.support.server import ROOT

LATE = "due: 2027-03-13 12:00\ntimezone: America/New_York\n"
LATE += "late: {per_day: 10%, days: 3, grace_minutes: 15}\n"


@pytest.mark.parametrize(
    ("extra", "line", "cause"),
    [
        ("  - {id: colum-view}\n", 6, "did you mean `column-view`"),
        ("  - column-view\n", 6, "listed twice"),
        ("  - {id: pair-up, point: 2}\n", 6, "did you mean `points`"),
        ("  - {id: pair-up, points: -1}\n", 6, "greater than or equal to 0"),
        ("  - {id: pair-up, points: .nan}\n", 6, "`points`"),
        ("  - {points: 1}\n", 6, "`id` or its `file`"),
        ("  - {file: absent.yaml}\n", 6, "there is no file"),
        ("  - 7\n", 6, "expected keys and values"),
        ("version: 2\n", 6, "a newer one may read"),
        ("title: Again\n", 6, "given twice"),
        ("\ndue: 2027-03-01 23:59\n", 7, "needs a time zone"),
        (
            "due: 01/02/2027\ntimezone: UTC\n",
            6,
            "may be 2027-01-02 or 2027-02-01; write it with the year first",
        ),
        ("due: 2027-02-30 10:00\ntimezone: UTC\n", 6, "is not a time"),
        ("timezone: Asia/Shangai\n", 6, "`Asia/Shanghai`"),
        ("late: {per_day: 10%}\n", 6, "needs a `due`"),
        ("partial_credit: 50\n", 6, "a percentage"),
        ("attempts: 0\n", 6, "`attempts`"),
        ("backend: jax\n", 6, "'engine'"),
        ("questions:\n  - stride\n", 7, ", strides, "),
        ("instructions: a: b\n", 6, "not valid YAML"),
    ],
)
def test_a_fault_is_reported_with_its_line(tmp_path, extra, line, cause):
    with pytest.raises(HomeworkError) as caught:
        assignment_with(tmp_path, extra)
    assert str(caught.value).startswith(f"{tmp_path / 'homework.yaml'}:{line}: ")
    assert cause in str(caught.value)


def test_a_teachers_own_exercise_is_found_beside_the_file(tmp_path):
    write(tmp_path / "own" / "twice.yaml", SMALL)
    assignment = assignment_with(tmp_path, "  - {file: own\\twice.yaml, partial_credit: true}\n")
    assert [(item.id, item.points, item.partial_credit) for item in assignment.items] == [
        ("column-view", 2, 0),
        ("row-normalize", 3, 0),
        ("twice", 1, 0.5),
    ]
    write(tmp_path / "own" / "again.yaml", SMALL)
    with pytest.raises(HomeworkError, match="both ask for `double`"):
        assignment_with(tmp_path, "  - own/twice.yaml\n  - own/again.yaml\n")


@pytest.mark.parametrize(
    "due",
    [
        "2027-03-01 23:59:59+08:00",
        "2027-03-01T15:59:59Z",
        "2027-03-01\ntimezone: Asia/Shanghai",
        "2027/3/1 23:59:59\ntimezone: Asia/Shanghai",
        "2027.3.1 23:59:59 +08",
        "2027年3月1日23:59:59+0800",
        "2027/03/01 15:59:59 UTC",
        "March 1, 2027\ntimezone: Asia/Shanghai",
        "2027年3月1日\ntimezone: Asia/Shanghai",
    ],
)
def test_one_moment_however_it_is_written(tmp_path, due):
    moment = datetime(2027, 3, 1, 15, 59, 59, tzinfo=UTC)
    assert assignment_with(tmp_path, f"due: {due}\n").due == moment


@pytest.mark.parametrize(
    ("hours", "penalty"), [(-1, 0), (0.25, 0), (0.26, 0.1), (24, 0.1), (24.1, 0.2), (72.1, 1)]
)
def test_each_started_day_costs_even_as_the_clocks_change(tmp_path, hours, penalty):
    assignment = assignment_with(tmp_path, LATE)
    submitted = (assignment.due.astimezone(UTC) + timedelta(hours=hours)).astimezone(
        assignment.zone
    )
    assert assignment.late.penalty(assignment.due, submitted) == pytest.approx(penalty)


def test_a_file_with_no_secret_takes_this_computers(tmp_path, monkeypatch):
    path = write(tmp_path / "a.yaml", ASSIGNMENT.replace("secret:", "#"))
    seeds = []
    for computer in ("one", "one", "two"):
        monkeypatch.setenv("TENSOR_TUTOR_DATA", str(tmp_path / computer))
        seeds.append(with_secret(open_assignment(path)).seed("inputs"))
    assert seeds[0] == seeds[1] != seeds[2]


def test_questions_differ_by_student_and_can_be_typed(tmp_path):
    assignment = assignment_with(tmp_path, f"questions: [{', '.join(TYPED_TOPICS)}]\n")
    students = [Student(str(number)) for number in range(6)]
    for quiz in assignment.quizzes:
        assert any(generate(quiz.topic, seed).kind != "cells" for seed in range(20))
        asked = [question_for(assignment, quiz, student) for student in students]
        assert asked == [question_for(assignment, quiz, student) for student in students]
        assert len(set(asked)) > 1
        assert all(question.kind != "cells" for question in asked)


def test_a_new_assignment_works_with_every_option_turned_on(command):
    assert command("homework", "new", "week-1", "pair-up", "--title", "视图: 1").status == 0
    path = Path("week-1.yaml")
    first = open_assignment(path)
    assert (first.title, [item.id for item in first.items]) == ("视图: 1", ["pair-up"])

    head, options = path.read_text(encoding="utf-8").rsplit("\n\n", 1)
    write(path, f"{head}\n{options.replace('# ', '')}")
    assert open_assignment(path).late.days == 3

    again = command("homework", "new", "week-1.yaml")
    assert (again.status, open_assignment(path).secret) == (2, first.secret)
    assert command("homework", "new", "week-2").status == 0
    assert open_assignment(Path("week-2.yaml")).secret != first.secret


def test_handouts_hold_the_tasks_but_no_secret_and_no_solution(command, tmp_path):
    assignment = assignment_with(tmp_path, LATE)
    assert command("homework", "handout", "homework.yaml").status == 0
    script = Path("handout/homework.py").read_text(encoding="utf-8")
    book = nbformat.read("handout/homework.ipynb", as_version=4)
    nbformat.validate(book)
    code = "\n".join(cell.source for cell in book.cells if cell.id.startswith("code-"))
    assert ast.dump(ast.parse(code)) == ast.dump(ast.parse(script))
    for text in (script, "\n".join(cell.source for cell in book.cells)):
        assert "def column(x, j):" in text
        assert "Return a view" in text
        assert "Due 2027-03-13 12:00 (America/New_York)." in text
        assert assignment.secret not in text
        assert "x[:, j]" not in text


@pytest.mark.parametrize("folder", ["course-1", "course-1/01-my-first-lesson"])
def test_an_exercise_is_found_in_a_course_or_in_a_lessons_own_folder(tmp_path, folder):
    path = write(tmp_path / "week.yaml", "title: Week\nexercises:\n  - {id: my-last-rows}\n")
    assignment = open_assignment(path, [ROOT / "tests/data/formats" / folder])
    assert [problem.id for problem in assignment.problems] == ["my-last-rows"]
