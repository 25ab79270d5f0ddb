"""The history of drafts, and homework attempts that were given back."""

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, Integer, String, Text, column, exists, table

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "draft_history",
        Column("id", Integer, primary_key=True),
        Column("learner", String(64), nullable=False),
        Column("place", String(200), nullable=False),
        Column("source", Text, nullable=False),
        Column("saved_at", DateTime(timezone=True), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_draft_history_learner_place", "draft_history", ["learner", "place"])
    op.add_column(
        "homework_submissions", Column("given_back", Boolean, nullable=False, server_default="0")
    )
    _give_back_repeats()


def _give_back_repeats() -> None:
    """An attempt that only repeats the one before it, as a double click did, costs nothing."""
    alike = ("assignment", "student", "item", "answer")
    names = (*alike, "attempt", "given_back")
    submissions = table("homework_submissions", *map(column, names))
    this, before = submissions.c, submissions.alias("earlier").c
    repeats = exists().where(
        *(before[name] == this[name] for name in alike), before.attempt == this.attempt - 1
    )
    op.execute(submissions.update().where(repeats).values(given_back=True))
