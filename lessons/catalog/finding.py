"""Finds the exercise that a person names."""

import difflib
from collections.abc import Callable
from pathlib import Path

from tensor_tutor.lessons.catalog.course import Course
from tensor_tutor.tutor.exercises import Exercise, ExerciseError, load_exercise
from tensor_tutor.tutor.exercises.reader import SUFFIXES
from tensor_tutor.tutor.i18n import _


class NoSuchExercise(LookupError):
    """Says what is wrong with the name or the file."""


def find_exercise(name: str, load: Callable[[], Course]) -> Exercise:
    """By its file, or by its id in the course, which is loaded only then."""
    if name.lower().endswith(SUFFIXES):
        try:
            return load_exercise(Path(name))
        except ExerciseError as error:
            raise NoSuchExercise(str(error)) from None
    course = load()
    if exercise := course.exercise(name):
        return exercise
    ids = [exercise.id for exercise in course.exercises]
    if near := difflib.get_close_matches(name.lower(), ids):
        problem = _("There is no exercise “{name}”. Did you mean {ids}?")
    else:
        problem = _("There is no exercise “{name}”. The exercises are: {ids}.")
    message = problem.format(name=name, ids=", ".join(near or ids))
    raise NoSuchExercise("\n".join([message, *course.faults]))
