"""The rules that the app enforces on answers, with no page involved."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tensor_tutor.hosts.app.server.homework import announcement, open_hand_in
from tensor_tutor.tutor.homework.access import TEACHER
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.hand_in import HandIn, Refused
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.store import Store, schema
from tests.support.homework import (
    COLUMN,
    COLUMN_COPIED,
    ROWS,
    ROWS_NO_KEEPDIM,
    assignment_with,
    rows_of,
    write,
)

DUE = datetime(2027, 3, 1, 12, tzinfo=UTC)
DAY = timedelta(days=1)
ANN, BO = ROSTER = (Student("ann"), Student("bo", due=DUE + 5 * DAY))


@pytest.fixture
def store(tmp_path):
    with closing(Store.in_folder(tmp_path)) as store:
        yield store


@pytest.fixture
def homework(tmp_path, store):
    rules = "due: 2027-03-01 12:00Z\nlate: {per_day: 25%, days: 2}\nattempts: 2\n"
    with closing(HandIn(assignment_with(tmp_path, rules), ROSTER, store.homework("a"))) as homework:
        yield homework


def test_deadlines_attempts_and_release(homework):
    column, rows = homework.assignment.items
    with pytest.raises(Refused, match="no attempt was used"):
        homework.submit(ANN, column, column.exercise.starter, DUE)
    homework.submit(ANN, column, COLUMN_COPIED, DUE)
    homework.submit(ANN, column, COLUMN, DUE + DAY)
    homework.submit(ANN, rows, ROWS, DUE)
    with pytest.raises(Refused, match="all 2 attempts"):
        homework.submit(ANN, column, COLUMN_COPIED, DUE)
    with pytest.raises(Refused, match="closed at 2027-03-03 12:00"):
        homework.submit(ANN, rows, ROWS_NO_KEEPDIM, DUE + 3 * DAY)
    homework.submit(BO, rows, ROWS, DUE + 3 * DAY)
    homework.release(True)
    with pytest.raises(Refused, match="released"):
        homework.submit(BO, column, COLUMN, DUE)

    assert [grade.total for grade in homework.grades()] == [None, None]
    homework.grade_waiting()
    assert [(grade.total, grade.late) for grade in homework.grades()] == [(4.5, True), (3, False)]
    homework.regrade()
    assert homework.waiting() == 4


def test_a_double_click_spends_one_attempt_even_the_last_at_the_deadline(homework):
    column, closes = homework.assignment.items[0], DUE + 2 * DAY
    homework.submit(ANN, column, COLUMN_COPIED, DUE)
    assert homework.history(ANN, column).attempts_left == 1
    first = homework.submit(ANN, column, COLUMN, closes)
    second = homework.submit(
        ANN, column, COLUMN.replace("\n", "\r\n"), closes + timedelta(minutes=2)
    )
    assert (second, first.repeated, second.repeated) == (first, False, True)
    assert len(homework.history(ANN, column).answers) == 2


def test_the_teacher_gives_back_one_attempt_and_sees_every_receipt(homework):
    column = homework.assignment.items[0]
    homework.submit(ANN, column, COLUMN_COPIED, DUE)
    second = homework.submit(ANN, column, COLUMN, DUE + DAY)
    assert homework.history(ANN, column).to_give_back == second
    homework.give_back(second.code)
    homework.give_back(second.code)
    history = homework.history(ANN, column)
    assert (history.attempts_left, history.last.answer) == (1, COLUMN)
    assert history.to_give_back is None
    row = rows_of(homework.receipts_csv())["ann"]
    assert (row["time"], row["receipt"]) == ("2027-03-02 12:00:00+00:00", second.code)
    assert (row["item"], row["late"], row["given_back"]) == ("column-view", "late", "yes")
    assert homework.submit(ANN, column, COLUMN_COPIED, DUE + DAY).attempt == 3
    with pytest.raises(Refused, match="all 2 attempts"):
        homework.submit(ANN, column, COLUMN, DUE + DAY)


def test_handing_in_late_never_lowers_a_mark(tmp_path, store):
    commented = COLUMN + "# checked again\n"
    stories = {
        "the same again": ([(COLUMN, 0), (COLUMN, 1)], 2, False),
        "a comment added": ([(COLUMN, 0), (commented, 1)], 2, False),
        "spoilt late": ([(COLUMN, 0), (COLUMN_COPIED, 1)], 2, False),
        "later still": ([(COLUMN, 1), (commented, 2)], 1.5, True),
        "spoilt on one late day": ([(COLUMN, 0.5), (COLUMN_COPIED, 1)], 1.5, True),
        "mended late": ([(COLUMN_COPIED, 0), (COLUMN, 2)], 1, True),
        "in the last minute": ([(COLUMN, 0.0005)], 2, False),
        "spoilt in time": ([(COLUMN, -1), (COLUMN_COPIED, 0)], 0, False),
        "extended": ([(COLUMN, 0), (COLUMN_COPIED, 1)], 0, False),
    }
    roster = [Student(id, due=DUE + DAY if id == "extended" else None) for id in stories]
    assignment = assignment_with(tmp_path, "due: 2027-03-01 12:00Z\nlate: {per_day: 25%}\n")
    with closing(HandIn(assignment, roster, store.homework("a"))) as homework:
        for student in roster:
            for answer, days in stories[student.id][0]:
                homework.submit(student, assignment.items[0], answer, DUE + days * DAY)
        homework.grade_waiting()
        got = {grade.student.id: (grade.total, grade.late) for grade in homework.grades()}
    assert got == {id: story[1:] for id, story in stories.items()}


def test_a_question_takes_readable_answers_and_tells_the_right_one_after_release(tmp_path, store):
    assignment = assignment_with(tmp_path, "questions: [strides]\n")
    with closing(HandIn(assignment, ROSTER, store.homework("a"))) as homework:
        quiz = homework.assignment.quizzes[0]
        with pytest.raises(Refused, match="one whole number"):
            homework.submit(ANN, quiz, "no idea", DUE)
        assert homework.submit(ANN, quiz, "(99, 1)", DUE).attempt == 1
        assert homework.submit(ANN, quiz, "99，1", DUE).repeated
        assert homework.right_answer(ANN, quiz) is None
        homework.release(True)
        right = homework.right_answer(BO, quiz)
        assert homework.grader.verdict(quiz, right, BO).result().passed


def test_another_process_grades_what_was_left_and_regrades_under_new_rules(homework, store):
    homework.submit(ANN, homework.assignment.items[0], COLUMN_COPIED, DUE)
    with closing(HandIn(homework.assignment, ROSTER, store.homework("a"))) as restarted:
        restarted.grade_waiting()
    verdict = homework.grade_of(ANN).marks[0].verdict
    assert (homework.waiting(), verdict.misconception) == (0, "indexing-always-views")
    assert verdict.counterexample.yours
    changed = replace(homework.assignment, secret="another secret")
    with closing(HandIn(changed, ROSTER, store.homework("a"))) as restarted:
        assert restarted.waiting() == 1


def test_an_assignment_is_not_served_on_wrong_terms(tmp_path, store, monkeypatch):
    assignment_with(tmp_path)
    files = (tmp_path / "homework.yaml", write(tmp_path / "roster.csv", "id\nann\n"))
    with pytest.raises(HomeworkError, match="go together"):
        open_hand_in(files[0], None, store, (), trust=True)
    monkeypatch.setenv("TENSOR_TUTOR_WORKER", "portable")
    with pytest.raises(HomeworkError, match="--trust"):
        open_hand_in(*files, store, (), trust=False)
    monkeypatch.setenv("TENSOR_TUTOR_TEACHER_SECRET", "1234")
    with pytest.raises(HomeworkError, match="at least 12"):
        open_hand_in(*files, store, (), trust=True)


def test_a_secret_is_made_and_announced_when_none_is_set(homework):
    told = announcement(homework, "http://localhost:1/?token=x")
    assert "http://localhost:1/teacher\n" in told
    token = homework.access.sign_in(told.split()[-1], "192.0.2.1")
    assert homework.access.person(token) == TEACHER


def test_there_is_no_receipt_for_what_was_not_stored(homework, store):
    schema.homework_submissions.drop(store._engine)
    with pytest.raises(Refused, match="could not be stored"):
        homework.submit(ANN, homework.assignment.items[0], COLUMN, DUE)
