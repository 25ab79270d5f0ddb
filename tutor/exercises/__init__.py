"""Exercises: their files, the inputs that an answer is tried on, and the checker."""

from tutor.exercises.model import Exercise, ExerciseError, Mistake
from tutor.exercises.reader import load_exercise, load_exercises
from tutor.exercises.verdict import Counterexample, Verdict

__all__ = [
    "Counterexample",
    "Exercise",
    "ExerciseError",
    "Mistake",
    "Verdict",
    "load_exercise",
    "load_exercises",
]
