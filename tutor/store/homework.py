"""Reads and writes one assignment's codes, sessions and submissions."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Engine, Executable, Row, Table, exists, func, or_, select
from sqlalchemy.exc import IntegrityError

from tensor_tutor.tutor.store import schema
from tensor_tutor.tutor.store.database import StoreError, insert_into

_settings, _codes = schema.homework_settings, schema.homework_codes
_sessions, _guesses = schema.homework_sessions, schema.homework_guesses
_submissions = schema.homework_submissions
_MOST_RACES = 50


@dataclass(frozen=True)
class Receipt:
    code: str
    attempt: int
    """From 1."""
    time: datetime


@dataclass(frozen=True)
class Submitted:
    student: str
    item: str
    answer: str
    receipt: Receipt
    rules: str | None
    """Names what `result` was worked out from."""
    result: str | None
    picture: str | None


@dataclass(frozen=True)
class Session:
    student: str | None
    """None for the teacher."""
    credential: str
    started: datetime


class HomeworkStore:
    """Threads and processes may use one assignment at once. A submission is never changed."""

    def __init__(self, engine: Engine, assignment: str) -> None:
        self._engine = engine
        self._assignment = assignment

    def setting(self, name: str) -> str | None:
        rows = self._rows(_settings, _settings.c.name == name)
        return str(rows[0].value) if rows else None

    def set_setting(self, name: str, value: str) -> None:
        insert = self._insert(_settings).values(assignment=self._assignment, name=name, value=value)
        key = ["assignment", "name"]
        self._execute(insert.on_conflict_do_update(index_elements=key, set_={"value": value}))

    def keep_first(self, name: str, value: str) -> str:
        """The setting, which becomes `value` only if no process has set it before."""
        insert = self._insert(_settings).values(assignment=self._assignment, name=name, value=value)
        self._execute(insert.on_conflict_do_nothing())
        return self.setting(name) or value

    def enrol(self, codes: Mapping[str, str]) -> None:
        """A student who has a code keeps it."""
        # In one order everywhere, so that two processes cannot each wait for the other.
        rows = [
            {"assignment": self._assignment, "student": student, "code": codes[student]}
            for student in sorted(codes)
        ]
        with self._engine.begin() as connection:
            connection.execute(self._insert(_codes).on_conflict_do_nothing(), rows)

    def codes(self) -> dict[str, str]:
        return {row.student: row.code for row in self._rows(_codes)}

    def code_of(self, student: str) -> str | None:
        return next((row.code for row in self._rows(_codes, _codes.c.student == student)), None)

    def student_with(self, code: str) -> str | None:
        return next((row.student for row in self._rows(_codes, _codes.c.code == code)), None)

    def set_code(self, student: str, code: str) -> None:
        update = _codes.update().filter_by(assignment=self._assignment, student=student)
        self._execute(update.values(code=code))

    def open_session(self, token: str, student: str | None, credential: str, now: datetime) -> None:
        insert = _sessions.insert().values(assignment=self._assignment, token=token)
        self._execute(insert.values(student=student, credential=credential, started_at=now))

    def session(self, token: str) -> Session | None:
        for row in self._rows(_sessions, _sessions.c.token == token):
            return Session(row.student, row.credential, _aware(row.started_at))
        return None

    def close_session(self, token: str) -> None:
        self._execute(_sessions.delete().filter_by(token=token))

    def add_guess(self, address: str, now: datetime, since: datetime) -> tuple[int, int]:
        """The guess's id, and how many the address has made since that time, this one included."""
        self._execute(_guesses.delete().where(_guesses.c.guessed_at < since))
        insert = _guesses.insert().values(address=address, guessed_at=now)
        with self._engine.begin() as connection:
            id = connection.execute(insert.returning(_guesses.c.id)).scalar_one()
        with self._engine.connect() as connection:
            recent = select(func.count()).where(_guesses.c.address == address)
            return id, connection.execute(recent).scalar_one()

    def drop_guess(self, id: int) -> None:
        self._execute(_guesses.delete().filter_by(id=id))

    def submit(
        self, student: str, item: str, answer: str, now: datetime, code: str, most: int | None
    ) -> Receipt | None:
        """None if `most` attempts have been made. Raises `StoreError` if nothing was stored."""
        time = now.astimezone(UTC)
        insert = _submissions.insert().values(
            assignment=self._assignment, student=student, item=item, answer=answer
        )
        for _race in range(_MOST_RACES):
            attempt = len(self.receipts(student, item)) + 1
            if most is not None and attempt > most:
                return None
            try:
                self._execute(insert.values(receipt=code, attempt=attempt, submitted_at=time))
            except IntegrityError:
                continue  # Another request took this attempt's number first.
            return Receipt(code, attempt, time)
        raise StoreError("too many submissions at once")

    def receipts(self, student: str, item: str) -> list[Receipt]:
        columns = _submissions.c
        query = select(columns.receipt, columns.attempt, columns.submitted_at)
        query = query.filter_by(assignment=self._assignment, student=student, item=item)
        with self._engine.connect() as connection:
            return [_receipt(row) for row in connection.execute(query.order_by(columns.attempt))]

    def latest(self, student: str | None = None, *, pictures: bool = False) -> list[Submitted]:
        """The last answer to each item: of one student, or of all."""
        whose = [] if student is None else [_submissions.c.student == student]
        return self._latest(*whose, pictures=pictures)

    def ungraded(self, rules: Mapping[str, str]) -> list[Submitted]:
        """The last answers to these items that have no result under the item's rules."""
        columns = _submissions.c
        stale = (
            (columns.item == item) & columns.rules.is_distinct_from(current)
            for item, current in rules.items()
        )
        return self._latest(or_(*stale), pictures=False)

    def set_result(self, receipt: str, rules: str, result: str, picture: str | None) -> None:
        update = _submissions.update().filter_by(receipt=receipt)
        self._execute(update.values(rules=rules, result=result, picture=picture))

    def forget_results(self) -> None:
        update = _submissions.update().filter_by(assignment=self._assignment)
        self._execute(update.values(rules=None))

    def _latest(self, *conditions: ColumnElement[bool], pictures: bool) -> list[Submitted]:
        this, other = _submissions.c, _submissions.alias().c
        alike = (other[name] == this[name] for name in ("assignment", "student", "item"))
        replaced = exists().where(*alike, other.attempt > this.attempt)
        query = select(*(column for column in this if pictures or column is not this.picture))
        query = query.where(this.assignment == self._assignment, ~replaced, *conditions)
        with self._engine.connect() as connection:
            rows = connection.execute(query.order_by(this.submitted_at)).all()
        return [
            Submitted(
                *(row.student, row.item, row.answer, _receipt(row), row.rules, row.result),
                picture=row.picture if pictures else None,
            )
            for row in rows
        ]

    def _insert(self, table: Table) -> Any:
        return insert_into(table, self._engine)

    def _rows(self, table: Table, *conditions: ColumnElement[bool]) -> list[Row[Any]]:
        query = select(table).where(table.c.assignment == self._assignment, *conditions)
        with self._engine.connect() as connection:
            return list(connection.execute(query))

    def _execute(self, statement: Executable) -> None:
        with self._engine.begin() as connection:
            connection.execute(statement)


def _receipt(row: Any) -> Receipt:
    return Receipt(row.receipt, row.attempt, _aware(row.submitted_at))


def _aware(time: datetime) -> datetime:
    """SQLite keeps no zone. Every time is stored in UTC."""
    return time.replace(tzinfo=UTC) if time.tzinfo is None else time.astimezone(UTC)
