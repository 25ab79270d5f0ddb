"""Stored work and releases, when an assignment's file is edited, moved or copied."""

from contextlib import ExitStack, closing
from datetime import UTC, datetime

import pytest

from tensor_tutor.lessons.assignments import open_assignment
from tensor_tutor.tutor.homework.continuity import with_stored_id
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.hand_in import HandIn, Refused
from tensor_tutor.tutor.homework.questions import question_for
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.store import Store
from tests.support.homework import COLUMN, COLUMN_COPIED, write

EARLY = datetime(2020, 1, 1, tzinfo=UTC)
ANN, BO = ROSTER = (Student("ann"), Student("bo"))
WEEK_1 = {
    "title": "Week 1",
    "secret": "only the teacher knows",
    "exercises": "[column-view, row-normalize]",
    "due": "2900-03-01 12:00Z",
}


@pytest.fixture
def store(tmp_path):
    with closing(Store.in_folder(tmp_path)) as store:
        yield store


@pytest.fixture
def serve(tmp_path, store):
    """Writes the file with these changes, and starts the app on it."""
    with ExitStack() as stack:

        def start(name="week-1.yaml", roster=ROSTER, **changes):
            lines = (f"{key}: {value}\n" for key, value in (WEEK_1 | changes).items())
            file = write(tmp_path / name, "".join(lines))
            assignment = with_stored_id(open_assignment(file), file, store)
            homework = HandIn(assignment, roster, store.homework(assignment.id))
            return stack.enter_context(closing(homework))

        yield start


def answered(homework):
    homework.submit(ANN, homework.assignment.items[0], COLUMN, EARLY)
    return homework


def has_the_answer(homework):
    return any(homework.history(ANN, item).answers for item in homework.assignment.items)


@pytest.mark.parametrize(
    "edit",
    [
        {},
        {"due": "2900-04-01 12:00Z"},
        {"exercises": "[column-view, row-normalize, flatten-batch]"},
    ],
)
def test_editing_the_title_keeps_codes_and_answers(serve, edit):
    first = answered(serve())
    for title in ("第一周：视图", "Views", "Week 1"):
        edited = serve(title=title, **edit)
        assert has_the_answer(edited)
        assert edited.access.codes() == first.access.codes()
        # Cookies and drafts are named after it.
        assert edited.assignment.id == first.assignment.id


@pytest.mark.parametrize("keys", [{}, {"id": "w1"}])
def test_a_file_that_is_moved_and_retitled_keeps_its_work_and_release(serve, tmp_path, keys):
    answered(serve(**keys)).release(True)
    (tmp_path / "week-1.yaml").unlink()
    moved = serve("old/views.yaml", title="Views", **keys)
    assert has_the_answer(moved)
    assert moved.released


def test_a_second_process_may_serve_its_own_copy(serve):
    first, second = answered(serve(id="w1")), serve("deployed.yaml", id="w1")
    first.release(True)
    assert has_the_answer(second)
    assert second.released


@pytest.mark.parametrize("keys", [{}, {"id": "w1"}])
@pytest.mark.parametrize(
    "edit",
    [{"title": "Week 2"}, {"exercises": "[column-view]"}, {"due": "2900-04-01 12:00Z"}],
)
def test_a_copy_starts_afresh_and_leaves_the_original_alone(serve, keys, edit):
    answered(serve(**keys)).release(True)
    copy = serve("week-2.yaml", **keys, **edit)
    assert not copy.released
    assert not has_the_answer(copy)
    answered(copy)
    assert has_the_answer(serve("week-2.yaml", **keys, **edit))
    original = serve(**keys)
    assert original.released
    assert has_the_answer(original)


@pytest.mark.parametrize(
    "edit",
    [
        {"exercises": "[flatten-batch]"},
        {"due": "2900-04-01 12:00Z"},
        {"roster": [ANN, Student("cy"), Student("di")]},
    ],
)
def test_a_file_that_is_used_again_in_place_is_not_released(serve, edit):
    answered(serve(id="w1")).release(True)
    again = serve(id="w1", **edit)
    assert not again.released
    assert again.why_closed(ANN, EARLY, again.assignment.items[0]) is None
    assert serve(id="w1", title="Views", roster=[*ROSTER, Student("cy")]).released


def test_an_added_exercise_does_not_reopen_those_whose_solutions_were_shown(serve):
    answered(serve()).release(True)
    longer = serve(exercises="[column-view, row-normalize, flatten-batch]")
    assert not longer.released
    assert longer.why_closed(ANN, EARLY, longer.assignment.items[2]) is None
    with pytest.raises(Refused, match="released"):
        longer.submit(ANN, longer.assignment.items[0], COLUMN_COPIED, EARLY)


def test_a_file_that_may_be_old_or_new_is_refused_with_both_remedies(serve):
    answered(serve())
    edit = {"title": "Week 2", "exercises": "[column-view, flatten-batch]"}
    with pytest.raises(HomeworkError, match='add the line `id: "Week 1"`'):
        serve(**edit)
    assert not has_the_answer(serve(**edit, id="w2"))
    assert has_the_answer(serve(**edit, id='"Week 1"'))


def test_a_file_that_is_rewritten_whole_is_a_new_assignment(serve):
    first = answered(serve())
    assert serve(title="Week 2", exercises="[flatten-batch]").assignment.id == "Week 2"
    assert serve().access.codes() == first.access.codes()


def as_in_revision_0003(store, *items):
    homework = store.homework("Week 1")
    homework.enrol({"ann": "A", "bo": "B"})
    homework.set_setting("released", "yes")
    for item in items:
        homework.submit("ann", item, COLUMN, EARLY, item, None)


def test_an_older_release_holds_for_its_own_items_only(serve, store):
    as_in_revision_0003(store, "column-view")
    with pytest.raises(HomeworkError, match='`id: "Week 1"`'):
        serve(title="Views")
    assert serve().released
    assert not serve(exercises="[flatten-batch]").released


def test_files_that_shared_an_id_in_an_older_database_both_keep_their_work(serve, store):
    as_in_revision_0003(store, "column-view", "flatten-batch")
    assert has_the_answer(serve())
    assert has_the_answer(serve("week-2.yaml", exercises="[flatten-batch]"))


def test_questions_keep_their_programs_and_answers(serve):
    def asked(homework):
        return [
            (
                quiz.id,
                question_for(homework.assignment, quiz, ANN),
                [one.answer for one in homework.history(ANN, quiz).answers],
            )
            for quiz in homework.assignment.quizzes
        ]

    first = serve(questions="[strides, view-always-works, {topic: strides, points: 2}]")
    for quiz, answer in zip(first.assignment.quizzes, ("1, 2", "view", "3, 4"), strict=True):
        first.submit(ANN, quiz, answer, EARLY)
    one, two, three = asked(first)
    turned = "[{topic: strides, points: 2}, strides, view-always-works]"
    assert asked(serve(questions=turned)) == [three, one, two]
    assert asked(serve(questions=turned, secret="another secret")) == [three, one, two]
    assert asked(serve(questions="[view-always-works]")) == [two]
    kept, new = asked(serve(questions="[view-always-works, view-always-works]"))
    assert (kept, new[0], new[2]) == (two, "question-4", [])
    assert asked(serve(questions="[{topic: strides, points: 5}]")) == [one]
