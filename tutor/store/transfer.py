"""Copies one learner's rows out of the database and into it, or erases them."""

from collections.abc import Sequence

from pydantic import BaseModel
from sqlalchemy import Connection, Row, Table, select

from tensor_tutor.tutor.store import schema
from tensor_tutor.tutor.store.archive import Archive
from tensor_tutor.tutor.store.merging import Merged, additions

_TABLES = {
    "answers": schema.predictions,
    "attempts": schema.attempts,
    "help": schema.help_shown,
    "drafts": schema.drafts,
}


def export(connection: Connection, learner: str) -> Archive:
    def rows(table: Table) -> Sequence[Row[tuple[object, ...]]]:
        own = select(table).where(table.c.learner == learner)
        return connection.execute(own.order_by(*table.primary_key)).all()

    return Archive.model_validate({name: rows(table) for name, table in _TABLES.items()})


def merge(connection: Connection, learner: str, archive: Archive) -> Merged:
    new, merged = additions(export(connection, learner), archive)
    connection.execute(schema.help_shown.delete().filter_by(learner=learner))
    for name, table in _TABLES.items():
        _insert(connection, table, learner, getattr(new, name))
    return merged


def erase(connection: Connection, learner: str) -> None:
    for table in (*_TABLES.values(), schema.draft_history):
        connection.execute(table.delete().filter_by(learner=learner))


def _insert(connection: Connection, table: Table, learner: str, rows: Sequence[BaseModel]) -> None:
    if rows:
        connection.execute(table.insert(), [{**dict(row), "learner": learner} for row in rows])
