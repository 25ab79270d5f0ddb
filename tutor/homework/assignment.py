"""An assignment: what is asked, what it is worth, and by when."""

import hmac
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path

from tensor_tutor.tutor.exercises import Exercise
from tensor_tutor.tutor.homework.times import When, days_late, last_moment
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendChoice

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Problem:
    """An exercise, as an assignment sets it."""

    exercise: Exercise
    points: float
    partial_credit: float = 0
    """The largest share of the points that a wrong answer can earn."""

    @property
    def id(self) -> str:
        return self.exercise.id

    @property
    def title(self) -> str:
        return self.exercise.title

    @property
    def name(self) -> str:
        """What the answer is called in a student's code."""
        return self.exercise.function


@dataclass(frozen=True)
class Quiz:
    """A generated question on one topic. Each student gets their own."""

    number: int
    topic: str
    points: float
    partial_credit: float = 0
    secret: str = field(default="", repr=False)
    """The one that it was answered under, which outlasts a change to the assignment's."""

    @property
    def id(self) -> str:
        return f"question-{self.number}"

    @property
    def title(self) -> str:
        return _("Predict the result")

    @property
    def name(self) -> str:
        return f"question_{self.number}"


Item = Problem | Quiz


@dataclass(frozen=True)
class LatePolicy:
    """By default, late work is not taken."""

    per_day: float = 0
    """The share of the points earned that each started day costs."""
    days: int = 0
    grace: timedelta = timedelta()

    def closes(self, due: datetime) -> datetime:
        last_day = last_moment(due).astimezone(UTC) + self.days * _DAY
        return max(last_day, due.astimezone(UTC) + self.grace)

    def is_late(self, due: datetime | None, submitted: When | None) -> bool:
        """Whether or not that costs anything."""
        if due is None or submitted is None:
            return False
        if isinstance(submitted, datetime) and submitted <= due.astimezone(UTC) + self.grace:
            return False
        return days_late(due, submitted) > 0

    def penalty(self, due: datetime | None, submitted: When | None) -> float:
        """From 0 to 1."""
        if due is None or submitted is None or not self.is_late(due, submitted):
            return 0
        days = days_late(due, submitted)
        return 1 if days > self.days else min(1, self.per_day * days)


@dataclass(frozen=True)
class Assignment:
    id: str
    """The app keeps codes and submissions under this."""
    title: str
    items: tuple[Item, ...]
    instructions: str = ""
    """Markdown."""
    secret: str = ""
    due: datetime | None = None
    zone: tzinfo = UTC
    late: LatePolicy = LatePolicy()
    attempts: int | None = None
    backend: BackendChoice = "auto"
    seconds: float | None = None
    language: str = "en"
    id_is_title: bool = False
    """Whether the file gives no id."""
    folder: Path | None = None
    """Where the images of its instructions are."""

    @property
    def points(self) -> float:
        return round(sum(item.points for item in self.items), 2)

    @property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(item for item in self.items if isinstance(item, Problem))

    @property
    def quizzes(self) -> tuple[Quiz, ...]:
        return tuple(item for item in self.items if isinstance(item, Quiz))

    def seed(self, *purpose: str) -> int:
        """A number that can be worked out again with the secret, and not without it."""
        assert self.secret, "an assignment whose file has no secret must be given one"
        message = "\n".join(purpose).encode()
        return int.from_bytes(hmac.digest(self.secret.encode(), message, "sha256")[:16])
