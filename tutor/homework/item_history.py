"""What one student has handed in for one item of a served assignment."""

from dataclasses import dataclass
from datetime import datetime

from tensor_tutor.tutor.homework.assignment import Assignment
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.store.homework import Receipt, Submitted


@dataclass(frozen=True)
class ItemHistory:
    """It tells nothing of marks, so its student may see all of it at any time."""

    assignment: Assignment
    student: Student
    answers: tuple[Submitted, ...]
    """Oldest first."""

    @property
    def last(self) -> Submitted | None:
        return self.answers[-1] if self.answers else None

    @property
    def spent(self) -> tuple[Receipt, ...]:
        """The attempts that count towards the limit."""
        return tuple(one.receipt for one in self.answers if not one.receipt.given_back)

    @property
    def attempts_left(self) -> int | None:
        """None if there is no limit."""
        most = self.assignment.attempts
        return None if most is None else max(0, most - len(self.spent))

    @property
    def to_give_back(self) -> Receipt | None:
        """None while one that was given back is unused, so that a double click gives only one."""
        if self.attempts_left is None or not self.spent:
            return None
        is_unused = self.answers[-1].receipt.given_back and self.attempts_left > 0
        return None if is_unused else self.spent[-1]

    @property
    def contenders(self) -> list[Submitted]:
        """The answers that may count: the last one in time and each late one, latest first."""
        late = [one for one in self.answers if self.is_late(one.receipt)]
        in_time = [one for one in self.answers if not self.is_late(one.receipt)]
        return [*in_time[-1:], *late][::-1]

    def penalty(self, receipt: Receipt) -> float:
        return self.assignment.late.penalty(self._due, receipt.time)

    def is_late(self, receipt: Receipt) -> bool:
        return self.assignment.late.is_late(self._due, receipt.time)

    @property
    def _due(self) -> datetime | None:
        return self.student.due or self.assignment.due
