"""Exercises: their files, the inputs that an answer is tried on, and the checker."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tensor_tutor.tutor.exercises.checker import Examination, check, example
    from tensor_tutor.tutor.exercises.model import Exercise, ExerciseError, Mistake
    from tensor_tutor.tutor.exercises.reader import load_exercise, load_exercises
    from tensor_tutor.tutor.exercises.verdict import Counterexample, Verdict
    from tensor_tutor.tutor.exercises.verification import verify

__all__ = [
    "Counterexample",
    "Examination",
    "Exercise",
    "ExerciseError",
    "Mistake",
    "Verdict",
    "check",
    "example",
    "load_exercise",
    "load_exercises",
    "verify",
]

_MODULES = ("verdict", "model", "reader", "checker", "verification")


def __getattr__(name: str) -> Any:
    # Workers import `exercises.worker` and cannot import pydantic, so these load on demand.
    if name in __all__:
        for module in _MODULES:
            if value := getattr(import_module(f"{__name__}.{module}"), name, None):
                return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
