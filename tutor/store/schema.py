"""The tables as they are today. Each change to them needs a file in `migrations/versions`."""

from sqlalchemy import Boolean, Column, DateTime, Integer, MetaData, String, Table, Text

metadata = MetaData()

drafts = Table(
    "drafts",
    metadata,
    Column("learner", String(64), primary_key=True),
    Column("place", String(200), primary_key=True),
    Column("source", Text, nullable=False),
    Column("saved_at", DateTime(timezone=True), nullable=False),
)

predictions = Table(
    "predictions",
    metadata,
    Column("learner", String(64), primary_key=True),
    Column("question", String(200), primary_key=True),
    Column("answer", Text, nullable=False),
    Column("correct", Boolean, nullable=False),
    Column("answered_at", DateTime(timezone=True), nullable=False),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("learner", String(64), nullable=False, index=True),
    Column("exercise", String(200), nullable=False),
    Column("passed", Boolean, nullable=False),
    Column("misconception", String(200)),
    Column("checked_at", DateTime(timezone=True), nullable=False),
)

help_shown = Table(
    "help_shown",
    metadata,
    Column("learner", String(64), primary_key=True),
    Column("exercise", String(200), primary_key=True),
    Column("hints", Integer, nullable=False, server_default="0"),
    Column("solution", Boolean, nullable=False, server_default="0"),
)

preferences = Table(
    "preferences",
    metadata,
    Column("learner", String(64), primary_key=True),
    Column("name", String(200), primary_key=True),
    Column("value", Text, nullable=False),
)
