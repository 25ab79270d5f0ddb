"""Reads and writes one assignment's codes, sessions and submissions."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Engine, Executable, Row, Table, exists, func, or_, select
from sqlalchemy.exc import IntegrityError

from tensor_tutor.tutor.store import schema
from tensor_tutor.tutor.store.database import insert_into
from tensor_tutor.tutor.store.records import StoreError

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
    given_back: bool = False
    """Whether the attempt is left out of the count. Its answer stands all the same."""
    repeated: bool = field(default=False, compare=False)
    """Whether `submit` found the answer stored already."""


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


def stored_assignments(engine: Engine) -> list[str]:
    query = select(_settings.c.assignment).union(select(_codes.c.assignment))
    with engine.connect() as connection:
        return sorted(connection.scalars(query))


class HomeworkStore:
    """Threads and processes may use one assignment at once. An answer is never changed."""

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
        self,
        student: str,
        item: str,
        answer: str,
        now: datetime,
        code: str,
        most: int | None,
        same: Callable[[str, str], bool] = operator.eq,
    ) -> Receipt | None:
        """An answer that is the `same` as the last gets that one's receipt, and uses no attempt.

        None if `most` attempts have been used. Raises `StoreError` if nothing was stored.
        """
        time = now.astimezone(UTC)
        insert = _submissions.insert().values(
            assignment=self._assignment, student=student, item=item, answer=answer
        )
        for _race in range(_MOST_RACES):
            earlier = self.history(student, item)
            if earlier and same(earlier[-1].answer, answer):
                return replace(earlier[-1].receipt, repeated=True)
            if most is not None and sum(not one.receipt.given_back for one in earlier) >= most:
                return None
            attempt = len(earlier) + 1
            try:
                self._execute(insert.values(receipt=code, attempt=attempt, submitted_at=time))
            except IntegrityError:
                continue  # Another request took this attempt's number first.
            return Receipt(code, attempt, time)
        raise StoreError("too many submissions at once")

    def give_back(self, receipt: str) -> None:
        update = _submissions.update().filter_by(assignment=self._assignment, receipt=receipt)
        self._execute(update.values(given_back=True))

    def history(self, student: str | None = None, item: str | None = None) -> list[Submitted]:
        """Every answer, without its picture: of all students and items, unless one is named."""
        wanted = {"student": student, "item": item}.items()
        return self._answers(
            *(_submissions.c[key] == one for key, one in wanted if one is not None)
        )

    def answered_items(self) -> set[str]:
        query = select(_submissions.c.item).filter_by(assignment=self._assignment).distinct()
        with self._engine.connect() as connection:
            return set(connection.scalars(query))

    def latest(
        self, student: str | None = None, *, due: datetime | None = None, pictures: bool = False
    ) -> list[Submitted]:
        """The last answer to each item: of one student, or of all.

        An answer that came after `due` replaces none.
        """
        whose = [] if student is None else [_submissions.c.student == student]
        return self._answers(~_replaced(due), *whose, pictures=pictures)

    def ungraded(self, rules: Mapping[str, str], due: datetime | None = None) -> list[Submitted]:
        """Those of the `latest` answers to these items that have no result under its rules."""
        columns = _submissions.c
        stale = (
            (columns.item == item) & columns.rules.is_distinct_from(current)
            for item, current in rules.items()
        )
        return self._answers(~_replaced(due), or_(*stale))

    def set_result(self, receipt: str, rules: str, result: str, picture: str | None) -> None:
        update = _submissions.update().filter_by(receipt=receipt)
        self._execute(update.values(rules=rules, result=result, picture=picture))

    def forget_results(self) -> None:
        update = _submissions.update().filter_by(assignment=self._assignment)
        self._execute(update.values(rules=None))

    def _answers(self, *conditions: ColumnElement[bool], pictures: bool = False) -> list[Submitted]:
        """In the order of their attempts, which two servers' clocks cannot upset."""
        this = _submissions.c
        query = select(*(column for column in this if pictures or column is not this.picture))
        query = query.where(this.assignment == self._assignment, *conditions)
        with self._engine.connect() as connection:
            rows = connection.execute(query.order_by(this.attempt, this.submitted_at)).all()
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


def _replaced(due: datetime | None) -> ColumnElement[bool]:
    this, other = _submissions.c, _submissions.alias().c
    alike = (other[name] == this[name] for name in ("assignment", "student", "item"))
    in_time = [] if due is None else [other.submitted_at <= due.astimezone(UTC)]
    return exists().where(*alike, other.attempt > this.attempt, *in_time)


def _receipt(row: Any) -> Receipt:
    return Receipt(row.receipt, row.attempt, _aware(row.submitted_at), row.given_back)


def _aware(time: datetime) -> datetime:
    """SQLite keeps no zone. Every time is stored in UTC."""
    return time.replace(tzinfo=UTC) if time.tzinfo is None else time.astimezone(UTC)
