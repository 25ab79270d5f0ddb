"""Progress, drafts and assignments hold the ids of the released course, so those must stay.

released-ids.json lists them as the release's own code read them.
"""

import json

import pytest

from tensor_tutor.lessons.activities.progress import progress_in
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.tutor.explain import MISCONCEPTIONS
from tensor_tutor.tutor.practice import TOPICS
from tensor_tutor.tutor.store import ExerciseRecord, PredictionRecord, Progress
from tests.support.server import ROOT

RELEASED = json.loads((ROOT / "tests/data/released-ids.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def lessons():
    return {lesson.id: lesson for lesson in (*load_course().lessons, load_myths())}


@pytest.mark.parametrize("id", RELEASED["lessons"])
def test_each_id_is_in_its_lesson_and_takes_the_same_kind_of_answer(lessons, id):
    lesson, then = lessons[id], RELEASED["lessons"][id]
    assert {each.id for each in lesson.examples} >= set(then["examples"])
    assert {each.id: each.kind for each in lesson.predictions}.items() >= then[
        "predictions"
    ].items()
    assert {each.id: each.function for each in lesson.exercises}.items() >= then[
        "exercises"
    ].items()


@pytest.mark.parametrize("id", [id for id in RELEASED["lessons"] if id != "myths"])
def test_a_finished_lesson_stays_finished(lessons, id):
    then = RELEASED["lessons"][id]
    progress = Progress(
        predictions={f"{id}/{each}": PredictionRecord("1", True) for each in then["predictions"]},
        exercises={each: ExerciseRecord(attempts=1, passed=True) for each in then["placed"]},
    )
    assert progress_in(lessons[id], progress).finished


def test_practice_keeps_its_topics_and_misconceptions():
    assert set(TOPICS) >= set(RELEASED["topics"])
    assert set(MISCONCEPTIONS) >= set(RELEASED["misconceptions"])
