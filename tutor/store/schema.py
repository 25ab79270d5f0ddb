"""The tables as they are today. Each change to them needs a file in `migrations/versions`."""

from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    Dialect,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    TypeDecorator,
    UniqueConstraint,
    types,
)


class Text(TypeDecorator[str]):
    """Whatever people type. PostgreSQL cannot hold U+0000, so no database is given one."""

    impl = types.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")


metadata = MetaData()

drafts = Table(
    "drafts",
    metadata,
    Column("learner", String(64), primary_key=True),
    Column("place", String(200), primary_key=True),
    Column("source", Text, nullable=False),
    Column("saved_at", DateTime(timezone=True), nullable=False),
)

draft_history = Table(
    "draft_history",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("learner", String(64), nullable=False),
    Column("place", String(200), nullable=False),
    Column("source", Text, nullable=False),
    Column("saved_at", DateTime(timezone=True), nullable=False),
    Index("ix_draft_history_learner_place", "learner", "place"),
    sqlite_autoincrement=True,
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

homework_settings = Table(
    "homework_settings",
    metadata,
    Column("assignment", String(200), primary_key=True),
    Column("name", String(200), primary_key=True),
    Column("value", Text, nullable=False),
)

homework_codes = Table(
    "homework_codes",
    metadata,
    Column("assignment", String(200), primary_key=True),
    Column("student", String(200), primary_key=True),
    Column("code", String(64), nullable=False, index=True),
)

homework_sessions = Table(
    "homework_sessions",
    metadata,
    Column("token", String(64), primary_key=True),
    Column("assignment", String(200), nullable=False),
    Column("student", String(200)),
    Column("credential", String(64), nullable=False),
    Column("started_at", DateTime(timezone=True), nullable=False),
)

homework_guesses = Table(
    "homework_guesses",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("address", String(64), nullable=False, index=True),
    Column("guessed_at", DateTime(timezone=True), nullable=False),
)

homework_submissions = Table(
    "homework_submissions",
    metadata,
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
    Column("given_back", Boolean, nullable=False, server_default="0"),
    UniqueConstraint("assignment", "student", "item", "attempt", name="one_row_an_attempt"),
)
