"""Copies one learner's rows out of the database and into it, or erases them."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel
from sqlalchemy import Connection, Row, Table, select

from tensor_tutor.tutor.store import schema
from tensor_tutor.tutor.store.archive import Archive, Help

_TABLES = {
    "answers": schema.predictions,
    "attempts": schema.attempts,
    "help": schema.help_shown,
    "drafts": schema.drafts,
}


@dataclass(frozen=True)
class Merged:
    """How many of each an import added."""

    answers: int
    attempts: int
    drafts: int
    drafts_kept: int
    """Editors that already held other text here, and keep it."""


def export(connection: Connection, learner: str) -> Archive:
    def rows(table: Table) -> Sequence[Row[tuple[object, ...]]]:
        own = select(table).where(table.c.learner == learner)
        return connection.execute(own.order_by(*table.primary_key)).all()

    return Archive.model_validate({name: rows(table) for name, table in _TABLES.items()})


def merge(connection: Connection, learner: str, archive: Archive) -> Merged:
    """Add what is missing, and overwrite nothing. A second import of a file changes nothing."""
    here = export(connection, learner)
    answered = {row.question for row in here.answers}
    answers = {row.question: row for row in archive.answers if row.question not in answered}
    attempted = set(here.attempts)
    attempts = [row for row in dict.fromkeys(archive.attempts) if row not in attempted]
    texts = {row.place: row.source for row in here.drafts}
    drafts = {row.place: row for row in archive.drafts if row.place not in texts}
    kept = {row.place for row in archive.drafts if texts.get(row.place, row.source) != row.source}

    _insert(connection, schema.predictions, learner, list(answers.values()))
    _insert(connection, schema.attempts, learner, attempts)
    _insert(connection, schema.drafts, learner, list(drafts.values()))
    connection.execute(schema.help_shown.delete().filter_by(learner=learner))
    _insert(connection, schema.help_shown, learner, _most_help(here.help + archive.help))
    return Merged(len(answers), len(attempts), len(drafts), len(kept))


def erase(connection: Connection, learner: str) -> None:
    for table in (*_TABLES.values(), schema.draft_history):
        connection.execute(table.delete().filter_by(learner=learner))


def _most_help(rows: Sequence[Help]) -> list[Help]:
    most: dict[str, Help] = {}
    for row in rows:
        other = most.get(row.exercise, row)
        hints, solution = max(row.hints, other.hints), row.solution or other.solution
        most[row.exercise] = Help(exercise=row.exercise, hints=hints, solution=solution)
    return list(most.values())


def _insert(connection: Connection, table: Table, learner: str, rows: Sequence[BaseModel]) -> None:
    if rows:
        connection.execute(table.insert(), [{**dict(row), "learner": learner} for row in rows])
