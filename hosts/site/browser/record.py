"""One learner's progress as one JSON text, which the page keeps in the browser's storage."""

import json
import secrets
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.store import ExerciseRecord, PredictionRecord, Progress, StoreError
from tensor_tutor.tutor.store.archive import Answer, Archive, Attempt, Draft, Help
from tensor_tutor.tutor.store.merging import Merged, additions
from tensor_tutor.tutor.store.records import EARLIER_DRAFTS


class Record(BaseModel):
    """web/record.js reads the names in `archive`, to know which cards the learner has worked on."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["tensor-tutor-browser"] = "tensor-tutor-browser"
    version: Literal[1] = 1
    learner: str
    """It only chooses the questions of practice, and never leaves the browser."""
    archive: Archive = Archive()
    history: tuple[Draft, ...] = ()
    """Earlier drafts, the latest first."""

    @classmethod
    def new(cls) -> "Record":
        return cls(learner=secrets.token_hex(16))


@lru_cache(maxsize=2)
def read_record(text: str) -> Record:
    """Raises `StoreError`."""
    try:
        return Record.model_validate(json.loads(text))
    except (ValidationError, ValueError):
        message = _(
            "The progress in this browser was saved by a newer Tensor Tutor, or is damaged."
        )
        raise StoreError(message) from None


class RecordStore:
    """A `ProgressStore`. Each change makes a new `record`, so an unfinished request leaves none."""

    def __init__(self, record: Record) -> None:
        self.record = record

    def draft(self, learner: str, place: str) -> str | None:
        return next((row.source for row in self.export(learner).drafts if row.place == place), None)

    def replace_draft(
        self,
        learner: str,
        place: str,
        source: str,
        history: str,
        displaced: Callable[[str | None], list[str]],
    ) -> None:
        for text in displaced(self.draft(learner, place)):
            latest = Draft(place=history, source=text, saved_at=_now())
            earlier = [row for row in self.earlier_drafts(learner, history) if row.source != text]
            others = [row for row in self.record.history if row.place != history]
            kept = (*[latest, *earlier][:EARLIER_DRAFTS], *others)
            self.record = self.record.model_copy(update={"history": kept})
        self._put("drafts", "place", Draft(place=place, source=source, saved_at=_now()))

    def earlier_drafts(self, learner: str, history: str) -> list[Draft]:
        return [row for row in self.record.history if row.place == history]

    def prediction(self, learner: str, question: str) -> PredictionRecord | None:
        return self.progress(learner).predictions.get(question)

    def record_prediction(self, learner: str, question: str, answer: str, correct: bool) -> None:
        row = Answer(question=question, answer=answer, correct=correct, answered_at=_now())
        self._put("answers", "question", row)

    def record_attempt(
        self, learner: str, exercise: str, passed: bool, misconception: str | None = None
    ) -> None:
        row = Attempt(
            exercise=exercise, passed=passed, misconception=misconception, checked_at=_now()
        )
        self._change(attempts=(*self.record.archive.attempts, row))

    def record_hints(self, learner: str, exercise: str, count: int) -> None:
        shown = self.progress(learner).exercise(exercise).solution_shown
        self._put("help", "exercise", Help(exercise=exercise, hints=count, solution=shown))

    def record_solution_shown(self, learner: str, exercise: str) -> None:
        hints = self.progress(learner).exercise(exercise).hints
        self._put("help", "exercise", Help(exercise=exercise, hints=hints, solution=True))

    def progress(self, learner: str) -> Progress:
        archive = self.record.archive
        tries = Counter(row.exercise for row in archive.attempts)
        passed = {row.exercise for row in archive.attempts if row.passed}
        helped = {row.exercise: (row.hints, row.solution) for row in archive.help}
        return Progress(
            {row.question: PredictionRecord(row.answer, row.correct) for row in archive.answers},
            {
                id: ExerciseRecord(tries[id], id in passed, *helped.get(id, (0, False)))
                for id in (*tries, *helped)
            },
        )

    def export(self, learner: str) -> Archive:
        return self.record.archive

    def merge(self, learner: str, archive: Archive) -> Merged:
        here = self.record.archive
        new, merged = additions(here, archive)
        self._change(
            answers=here.answers + new.answers,
            attempts=here.attempts + new.attempts,
            drafts=here.drafts + new.drafts,
            help=new.help,
        )
        return merged

    def erase(self, learner: str) -> None:
        self.record = Record(learner=self.record.learner)

    def _put(self, table: str, key: str, row: BaseModel) -> None:
        rows = getattr(self.record.archive, table)
        others = (each for each in rows if getattr(each, key) != getattr(row, key))
        self._change(**{table: (*others, row)})

    def _change(self, **tables: tuple[BaseModel, ...]) -> None:
        archive = self.record.archive.model_copy(update=tables)
        self.record = self.record.model_copy(update={"archive": archive})


def _now() -> datetime:
    return datetime.now(UTC)
