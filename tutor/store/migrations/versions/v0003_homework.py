"""Homework in the app: settings, access codes, sessions, guesses and submissions."""

from alembic import op
from sqlalchemy import Column, DateTime, Integer, String, Text, UniqueConstraint

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "homework_settings",
        Column("assignment", String(200), primary_key=True),
        Column("name", String(200), primary_key=True),
        Column("value", Text, nullable=False),
    )
    op.create_table(
        "homework_codes",
        Column("assignment", String(200), primary_key=True),
        Column("student", String(200), primary_key=True),
        Column("code", String(64), nullable=False, index=True),
    )
    op.create_table(
        "homework_sessions",
        Column("token", String(64), primary_key=True),
        Column("assignment", String(200), nullable=False),
        Column("student", String(200)),
        Column("credential", String(64), nullable=False),
        Column("started_at", DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "homework_guesses",
        Column("id", Integer, primary_key=True),
        Column("address", String(64), nullable=False, index=True),
        Column("guessed_at", DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "homework_submissions",
        Column("receipt", String(64), primary_key=True),
        Column("assignment", String(200), nullable=False),
        Column("student", String(200), nullable=False),
        Column("item", String(200), nullable=False),
        Column("attempt", Integer, nullable=False),
        Column("answer", Text, nullable=False),
        Column("submitted_at", DateTime(timezone=True), nullable=False),
        Column("rules", String(64)),
        Column("result", Text),
        Column("picture", Text),
        UniqueConstraint("assignment", "student", "item", "attempt", name="one_row_an_attempt"),
    )
