"""What is known of a learner, and what it takes to keep that, wherever it is kept."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from tensor_tutor.tutor.store.archive import Archive, Draft
from tensor_tutor.tutor.store.merging import Merged

EARLIER_DRAFTS = 30
"""How many are kept for each editor."""


@dataclass(frozen=True)
class PredictionRecord:
    answer: str
    correct: bool


@dataclass(frozen=True)
class ExerciseRecord:
    attempts: int = 0
    passed: bool = False
    """Whether any attempt has passed: a later experiment does not take that away."""
    hints: int = 0
    solution_shown: bool = False


@dataclass(frozen=True)
class Progress:
    """Everything that one learner has done, by question and by exercise id."""

    predictions: Mapping[str, PredictionRecord]
    exercises: Mapping[str, ExerciseRecord]

    def exercise(self, exercise: str) -> ExerciseRecord:
        return self.exercises.get(exercise, ExerciseRecord())


class StoreError(Exception):
    """The database cannot be used, and the call changed nothing. The message says why."""


class ProgressStore(Protocol):
    """What activities ask of a host's store. `Store`, the one in SQL, describes each method."""

    def draft(self, learner: str, place: str) -> str | None: ...

    def replace_draft(
        self,
        learner: str,
        place: str,
        source: str,
        history: str,
        displaced: Callable[[str | None], list[str]],
    ) -> None: ...

    def earlier_drafts(self, learner: str, history: str) -> list[Draft]: ...

    def prediction(self, learner: str, question: str) -> PredictionRecord | None: ...

    def record_prediction(
        self, learner: str, question: str, answer: str, correct: bool
    ) -> None: ...

    def record_attempt(
        self, learner: str, exercise: str, passed: bool, misconception: str | None = None
    ) -> None: ...

    def record_hints(self, learner: str, exercise: str, count: int) -> None: ...

    def record_solution_shown(self, learner: str, exercise: str) -> None: ...

    def progress(self, learner: str) -> Progress: ...

    def export(self, learner: str) -> Archive: ...

    def merge(self, learner: str, archive: Archive) -> Merged: ...

    def erase(self, learner: str) -> None: ...
