"""Which question practice asks next, and which text waits for an answer."""

import pytest

from tensor_tutor.lessons.activities.practice import SKIPPED, Study
from tensor_tutor.lessons.catalog import Aside, Course, Prose, load_lesson
from tensor_tutor.lessons.catalog.course import BUILT_IN
from tensor_tutor.lessons.catalog.sequels import with_sequels
from tensor_tutor.tutor.store import Store


@pytest.fixture(scope="module")
def course():
    return Course((load_lesson(BUILT_IN / "10-broadcasting"),))


@pytest.fixture
def store(tmp_path):
    store = Store.in_folder(tmp_path)
    yield store
    store.close()


@pytest.fixture
def study(course, store):
    return lambda: Study(course, "ada", store.export("ada"))


def test_predictions_exercises_and_practice_all_show_misconceptions(store, study):
    store.record_prediction("ada", "broadcasting/perfect-model", "(3,)", correct=False)
    store.record_attempt("ada", "center-rows", False, "keepdim-cosmetic")
    store.record_prediction("ada", "practice/chunk-count/0", "4", correct=False)
    store.record_prediction("ada", "broadcasting/one-per-row", SKIPPED, correct=False)
    store.record_attempt("ada", "band-mask", False, "off-by-one")
    store.record_prediction("bo", "practice/gather-rows/0", "4", correct=False)
    assert set(study().unsettled) == {"column-with-vector", "keepdim-cosmetic", "chunk-count"}


def test_practice_keeps_to_what_was_met_and_returns_until_it_is_settled(store, study):
    store.record_prediction("ada", "broadcasting/both-stretch", "(3, 4)", correct=True)
    store.record_attempt("ada", "center-rows", False, "keepdim-cosmetic")
    asked = []
    for _turn in range(12):
        turn = study().next_turn()
        assert turn == study().next_turn()
        store.record_prediction("ada", turn.key, "1", correct=True)
        asked.append(turn.topic)
    assert [topic.id for topic in asked if topic.lesson != "broadcasting"] == [
        "keepdim-cosmetic"
    ] * 2
    assert (study().unsettled, len(study().practised)) == ({}, 12)


def test_a_chosen_lesson_wins_and_an_imported_answer_is_not_asked_again(store, study):
    store.record_prediction("ada", "practice/every-tensor-gets-grad/1", "true", correct=True)
    assert study().next_turn("autograd").key == "practice/every-tensor-gets-grad/2"


def test_text_after_a_prediction_waits_up_to_the_next_heading(course):
    question, example = course.lessons[0].predictions[0], course.lessons[0].examples[0]
    trap, recap = Aside("trap", "Mind this."), Aside("recap", "In short.")
    blocks = [question, trap, Prose("So.\n\n## Next\nNew."), example, trap, question, recap]
    assert with_sequels(blocks) == [
        (question, [trap, Prose("So.\n\n")]),
        (Prose("## Next\nNew."), []),
        (example, []),
        (trap, []),
        (question, []),
        (recap, []),
    ]
