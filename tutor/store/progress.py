"""Reads and writes what each learner has typed, answered and solved."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import URL, ColumnElement, Table, bindparam, case, func, select

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.store import schema, transfer
from tensor_tutor.tutor.store.archive import Archive, Draft
from tensor_tutor.tutor.store.database import connect, insert_into
from tensor_tutor.tutor.store.homework import HomeworkStore, stored_assignments
from tensor_tutor.tutor.store.merging import Merged
from tensor_tutor.tutor.store.records import (
    EARLIER_DRAFTS,
    ExerciseRecord,
    PredictionRecord,
    Progress,
    StoreError,
)

_FILE_NAME = "progress.sqlite3"

# Every run saves a draft, and building a statement takes longer than running it.
_DRAFTS = schema.drafts
_IS_DRAFT = (_DRAFTS.c.learner == bindparam("who"), _DRAFTS.c.place == bindparam("where"))
_READ_DRAFT = select(_DRAFTS.c.source).where(*_IS_DRAFT)
_CHANGE_DRAFT = (
    _DRAFTS.update()
    .where(*_IS_DRAFT, _DRAFTS.c.source == bindparam("stored"))
    .returning(_DRAFTS.c.place)
)


class Store:
    """A database of progress, at a SQLAlchemy URL. Threads may share it.

    A learner is any id that the caller chooses, and needs no registering.
    """

    def __init__(self, url: str | URL) -> None:
        self._engine = connect(url)
        # One statement needs no transaction, in which SQLite's lock would wait on Python's.
        self._single = self._engine.execution_options(isolation_level="AUTOCOMMIT")
        adding = insert_into(_DRAFTS, self._engine).on_conflict_do_nothing()
        self._add_draft = adding.returning(_DRAFTS.c.place)

    @classmethod
    def in_folder(cls, folder: Path) -> "Store":
        """The SQLite database in `folder`; both are made if need be."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            is_file = isinstance(error, FileExistsError)
            reason = _("it is a file, not a folder") if is_file else error.strerror
            message = _("The data folder {folder} cannot be used: {reason}.")
            raise StoreError(message.format(folder=folder, reason=reason)) from error
        return cls(URL.create("sqlite", database=str(folder / _FILE_NAME)))

    def close(self) -> None:
        self._engine.dispose()

    def homework(self, assignment: str) -> HomeworkStore:
        """The part of the database that belongs to the assignment with this id."""
        return HomeworkStore(self._engine, assignment)

    def assignments(self) -> list[str]:
        """The ids of those that have been served."""
        return stored_assignments(self._engine)

    def draft(self, learner: str, place: str) -> str | None:
        """What the learner last typed in the editor called `place`."""
        with self._single.connect() as connection:
            text: str | None = connection.scalar(_READ_DRAFT, {"who": learner, "where": place})
        return text

    def save_draft(self, learner: str, place: str, source: str) -> None:
        self._put(schema.drafts, learner=learner, place=place, source=source, saved_at=_now())

    def replace_draft(
        self,
        learner: str,
        place: str,
        source: str,
        history: str,
        displaced: Callable[[str | None], list[str]],
    ) -> None:
        """Save a draft. First the texts that `displaced` gives for the stored one go to `history`.

        Of two saves that race, the one that finds the draft changed under it starts again.
        """
        is_saved = False
        while not is_saved:
            stored = self.draft(learner, place)
            for text in displaced(stored):
                self._remember(learner, history, text)
            changes = {"source": source, "saved_at": _now()}
            with self._single.connect() as connection:
                if stored is None:
                    key = {"learner": learner, "place": place}
                    saved = connection.scalar(self._add_draft, key | changes)
                else:
                    key = {"who": learner, "where": place, "stored": stored}
                    saved = connection.scalar(_CHANGE_DRAFT, key | changes)
            is_saved = saved is not None

    def earlier_drafts(self, learner: str, history: str) -> list[Draft]:
        """The latest first."""
        table = schema.draft_history
        rows = select(table).filter_by(learner=learner, place=history).order_by(table.c.id.desc())
        with self._engine.connect() as connection:
            return [Draft.model_validate(row) for row in connection.execute(rows)]

    def _remember(self, learner: str, history: str, source: str) -> None:
        table, key = schema.draft_history, {"learner": learner, "place": history}
        latest = select(table.c.id).filter_by(**key).order_by(table.c.id.desc())
        too_old = table.c.id.not_in(latest.limit(EARLIER_DRAFTS))
        with self._engine.begin() as connection:
            connection.execute(table.delete().filter_by(**key, source=source))
            connection.execute(table.insert().values(**key, source=source, saved_at=_now()))
            connection.execute(table.delete().filter_by(**key).where(too_old))

    def preference(self, learner: str, name: str) -> str | None:
        return self._get(schema.preferences.c.value, learner=learner, name=name)

    def set_preference(self, learner: str, name: str, value: str) -> None:
        self._put(schema.preferences, learner=learner, name=name, value=value)

    def prediction(self, learner: str, question: str) -> PredictionRecord | None:
        row = select(schema.predictions).filter_by(learner=learner, question=question)
        with self._engine.connect() as connection:
            found = connection.execute(row).first()
        return None if found is None else PredictionRecord(found.answer, found.correct)

    def record_prediction(self, learner: str, question: str, answer: str, correct: bool) -> None:
        self._put(
            schema.predictions,
            learner=learner,
            question=question,
            answer=answer,
            correct=correct,
            answered_at=_now(),
        )

    def record_attempt(
        self, learner: str, exercise: str, passed: bool, misconception: str | None = None
    ) -> None:
        statement = schema.attempts.insert().values(
            learner=learner,
            exercise=exercise,
            passed=passed,
            misconception=misconception,
            checked_at=_now(),
        )
        with self._engine.begin() as connection:
            connection.execute(statement)

    def record_hints(self, learner: str, exercise: str, count: int) -> None:
        self._put(schema.help_shown, learner=learner, exercise=exercise, hints=count)

    def record_solution_shown(self, learner: str, exercise: str) -> None:
        self._put(schema.help_shown, learner=learner, exercise=exercise, solution=True)

    def progress(self, learner: str) -> Progress:
        answers, attempts, helped = schema.predictions, schema.attempts, schema.help_shown
        ever_passed = func.max(case((attempts.c.passed, 1), else_=0))
        tallies = (
            select(attempts.c.exercise, func.count(), ever_passed)
            .where(attempts.c.learner == learner)
            .group_by(attempts.c.exercise)
        )
        with self._engine.connect() as connection:
            predictions = {
                row.question: PredictionRecord(row.answer, row.correct)
                for row in connection.execute(select(answers).where(answers.c.learner == learner))
            }
            exercises = {
                exercise: ExerciseRecord(attempts=count, passed=bool(passed))
                for exercise, count, passed in connection.execute(tallies)
            }
            for row in connection.execute(select(helped).where(helped.c.learner == learner)):
                record = exercises.get(row.exercise, ExerciseRecord())
                exercises[row.exercise] = replace(
                    record, hints=row.hints, solution_shown=row.solution
                )
        return Progress(predictions, exercises)

    def export(self, learner: str) -> Archive:
        with self._engine.connect() as connection:
            return transfer.export(connection, learner)

    def merge(self, learner: str, archive: Archive) -> Merged:
        """Add an archive to the learner's progress: all of it, or on a failure none."""
        with self._engine.begin() as connection:
            return transfer.merge(connection, learner, archive)

    def erase(self, learner: str) -> None:
        """Forget the learner's answers, attempts and drafts. Their preferences stay."""
        with self._engine.begin() as connection:
            transfer.erase(connection, learner)

    def _get(self, column: ColumnElement[str], **key: str) -> str | None:
        with self._engine.connect() as connection:
            return connection.scalar(select(column).filter_by(**key))

    def _put(self, table: Table, **values: object) -> None:
        """Insert a row, or update these columns of the row that has its key."""
        key = table.primary_key.columns.keys()
        changes = {name: value for name, value in values.items() if name not in key}
        statement = insert_into(table, self._engine).values(values)
        with self._single.connect() as connection:
            connection.execute(statement.on_conflict_do_update(index_elements=key, set_=changes))


def _now() -> datetime:
    return datetime.now(UTC)
