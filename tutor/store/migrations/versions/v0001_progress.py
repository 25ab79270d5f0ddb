"""Drafts, predictions, attempts and the help that was shown."""

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, Integer, String, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "drafts",
        Column("learner", String(64), primary_key=True),
        Column("place", String(200), primary_key=True),
        Column("source", Text, nullable=False),
        Column("saved_at", DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "predictions",
        Column("learner", String(64), primary_key=True),
        Column("question", String(200), primary_key=True),
        Column("answer", Text, nullable=False),
        Column("correct", Boolean, nullable=False),
        Column("answered_at", DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "attempts",
        Column("id", Integer, primary_key=True),
        Column("learner", String(64), nullable=False, index=True),
        Column("exercise", String(200), nullable=False),
        Column("passed", Boolean, nullable=False),
        Column("misconception", String(200)),
        Column("checked_at", DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "help_shown",
        Column("learner", String(64), primary_key=True),
        Column("exercise", String(200), primary_key=True),
        Column("hints", Integer, nullable=False, server_default="0"),
        Column("solution", Boolean, nullable=False, server_default="0"),
    )
