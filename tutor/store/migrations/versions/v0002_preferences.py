"""A learner's choices, such as their language."""

from alembic import op
from sqlalchemy import Column, String, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "preferences",
        Column("learner", String(64), primary_key=True),
        Column("name", String(200), primary_key=True),
        Column("value", Text, nullable=False),
    )
