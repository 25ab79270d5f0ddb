"""Every exercise of the course, through the real checker."""

import re
from collections import Counter

import pytest

from tensor_tutor.tutor.exercises import example, load_exercises, verify
from tensor_tutor.tutor.i18n import using_language
from tests.support.exercises import COURSE, PATHS, course_exercise

NAMES = [path.stem for path in PATHS]


@pytest.mark.parametrize("backend", ["engine", "torch"])
@pytest.mark.parametrize("name", NAMES)
def test_solution_passes_starter_fails_and_mistakes_get_their_message(runner, name, backend):
    assert verify(course_exercise(name), runner, backend=backend, mutants=False) == []


@pytest.mark.parametrize("name", NAMES)
def test_the_target_can_be_drawn_and_is_the_same_on_both_back_ends(runner, name):
    target = example(course_exercise(name), runner, backend="engine")
    assert target.expected_text and not target.yours
    other = example(course_exercise(name), runner, backend="torch")
    if course_exercise(name).python:
        # Random floats and whole models round differently.
        assert (target.setup, target.inputs) == (other.setup, other.inputs)
        for ours, theirs in zip(target.expected, other.expected, strict=True):
            assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
            assert ours.values == pytest.approx(theirs.values, rel=1e-4, abs=1e-4)
    else:
        assert target == other
    storages = {storage.id: storage for storage in target.storages}
    for tensor in (*target.inputs, *target.expected):
        first = storages[tensor.storage].values[tensor.offset]
        assert tensor.values[0] == first
    assert target.expected or not course_exercise(name).puzzle


@pytest.mark.parametrize("name", NAMES)
def test_each_exercise_is_complete_in_both_languages(name):
    exercise = course_exercise(name)
    assert exercise.languages == ("en", "zh")
    assert len(exercise.hints) >= 3 and len(exercise.mistakes) >= 2
    for text in exercise.texts.values():
        assert re.search("[\u4e00-\u9fff]", text["zh"])
        assert text["en"].count("`") % 2 == text["zh"].count("`") % 2 == 0
    named = f"`{exercise.function}" + "(" * (exercise.form == "function")
    with using_language("zh"):
        assert named in exercise.prompt
        assert exercise.title == exercise.title_text["zh"]
    assert named in exercise.prompt
    if exercise.kind == "fix":
        assert exercise.starter in [mistake.code for mistake in exercise.mistakes]


def test_ids_and_function_names_are_unique():
    # Homework finds each answer in a file by its function's name.
    functions = Counter(course_exercise(name).function for name in NAMES)
    assert max(Counter(NAMES).values()) == max(functions.values()) == 1


@pytest.mark.parametrize("folder", sorted({path.parent.name for path in PATHS}))
def test_each_lesson_runs_from_easy_to_hard(folder):
    levels = [exercise.difficulty for exercise in load_exercises(COURSE / folder)]
    assert len(levels) >= 6
    assert list(dict.fromkeys(levels)) == ["easy", "medium", "hard"]
