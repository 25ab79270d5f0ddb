"""Which question practice asks next, and what it counts."""

from collections import Counter

import pytest

from tensor_tutor.lessons.activities.practice import plan_for
from tensor_tutor.lessons.activities.prediction import SKIPPED
from tensor_tutor.tutor.i18n import using_language


@pytest.fixture
def answer(visit):
    return lambda *arguments: visit.store.record_prediction(visit.learner, *arguments)


def practise(visit, answer, turns, typed="1"):
    asked = []
    for _turn in range(turns):
        asked.append(plan_for(visit).next_question())
        assert asked[-1] == plan_for(visit).next_question()
        answer(asked[-1].key, typed, typed != SKIPPED)
    return asked


def test_predictions_exercises_and_practice_all_show_misconceptions(visit, answer):
    answer("broadcasting/perfect-model", "(3,)", False)
    visit.store.record_attempt(visit.learner, "center-rows", False, "keepdim-cosmetic")
    answer("practice/chunk-count/0", "4", False)
    answer("broadcasting/one-per-row", SKIPPED, False)
    visit.store.record_attempt(visit.learner, "band-mask", False, "off-by-one")
    visit.store.record_prediction("bo", "practice/gather-rows/0", "4", correct=False)
    expected = {"column-with-vector", "keepdim-cosmetic", "chunk-count"}
    assert set(plan_for(visit).unsettled) == expected


def test_practice_keeps_to_what_was_met_and_returns_until_it_is_settled(visit, answer):
    answer("broadcasting/both-stretch", "(3, 4)", True)
    visit.store.record_attempt(visit.learner, "a-teachers-own", False, "keepdim-cosmetic")
    topics = [asked.topic for asked in practise(visit, answer, 12)]
    others = [topic.id for topic in topics if topic.lesson != "broadcasting"]
    assert others == ["keepdim-cosmetic"] * 2
    assert (plan_for(visit).unsettled, len(plan_for(visit).practised)) == ({}, 12)


@pytest.mark.parametrize("typed", ["1", SKIPPED])
def test_after_the_first_lesson_its_topics_take_turns_and_no_question_repeats(visit, answer, typed):
    answer("what-a-tensor-is/tall", "(3, 1)", True)
    asked = practise(visit, answer, 24, typed)
    assert {each.topic.lesson for each in asked} == {"what-a-tensor-is"}
    assert list(Counter(each.topic.id for each in asked).values()) == [8, 8, 8]
    assert len({each.question for each in asked}) == 24


@pytest.mark.parametrize("lesson", ["making-tensors", "elementwise-maths"])
def test_a_lesson_with_few_topics_is_helped_out_by_the_earliest(visit, answer, lesson):
    answer(f"{lesson}/any", "1", True)
    topics = {asked.topic for asked in practise(visit, answer, 6)}
    assert len(topics) == 3
    assert {topic.lesson for topic in topics} <= {lesson, "what-a-tensor-is"}


def test_a_chosen_lesson_wins_and_an_imported_answer_is_not_asked_again(visit, answer):
    answer("practice/every-tensor-gets-grad/1", "true", True)
    key = plan_for(visit).next_question("autograd").key
    assert key.startswith("practice/every-tensor-gets-grad/") and not key.endswith("/1")


def test_being_shown_counts_as_nothing_and_the_question_outlasts_a_change_of_language(ask, answer):
    answer("practice/strides/0", "(3, 1)", True)
    first = ask("practise", lesson="slices")
    shown = ask("practise", key=first["key"], answer=SKIPPED)
    assert "Right so far: 1 of 1 · Topics to come back to: 0" in shown["record"]
    assert "page-wrong" not in shown["verdict"]
    with using_language("zh"):
        again = ask("practise", key=first["key"])
    assert again["answered"] and again["after"]["code"] == shown["after"]["code"]
    assert ask("practise")["key"] != first["key"]
