"""An assignment that is open in the app: taking answers, and grading them in the background."""

import hashlib
import logging
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from datetime import UTC, datetime

import msgspec

from tensor_tutor.tutor.exercises import Counterexample, Verdict
from tensor_tutor.tutor.homework.access import Access, new_code
from tensor_tutor.tutor.homework.assignment import Assignment, Item, Problem
from tensor_tutor.tutor.homework.grader import Grader
from tensor_tutor.tutor.homework.grades import Grade, Mark, for_review, mark_of, unanswered
from tensor_tutor.tutor.homework.questions import question_for
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.saving import new_secret
from tensor_tutor.tutor.homework.times import show_time
from tensor_tutor.tutor.homework.work import is_attempt
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.store import StoreError
from tensor_tutor.tutor.store.homework import HomeworkStore, Receipt, Submitted

_RESULT_VERSION = 1
_SECONDS_BETWEEN_LOOKS = 15
"""For work that another process took in, and did not live to grade."""
_AT_A_TIME = 32


class Refused(Exception):
    """Nothing was stored. The message says why, for the student."""


class HandIn:
    """Threads may share one, and several processes may share its database."""

    def __init__(
        self,
        assignment: Assignment,
        roster: Sequence[Student],
        store: HomeworkStore,
        teacher_secret: str | None = None,
    ) -> None:
        secret = assignment.secret or store.keep_first("secret", new_secret())
        self.assignment = replace(assignment, secret=secret)
        self.roster = tuple(roster)
        self.access = Access(store, roster, teacher_secret)
        self.grader = Grader(self.assignment)
        self._store = store
        self._rules = {item.id: self._fingerprint(item) for item in assignment.items}
        self._grading = threading.Lock()
        self._wake = threading.Event()
        self._closed = False
        self._marker = threading.Thread(target=self._keep_grading, daemon=True)

    def start_grading(self) -> None:
        self._marker.start()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        self.grader.close()
        if self._marker.is_alive():
            self._marker.join()

    @property
    def released(self) -> bool:
        """Whether students see their marks and the solutions, and so can hand in no more."""
        return self._store.setting("released") == "yes"

    def release(self, released: bool) -> None:
        self._store.set_setting("released", "yes" if released else "no")

    def why_closed(self, student: Student, now: datetime) -> str | None:
        if self.released:
            return _("The solutions have been released, so no more answers are taken.")
        due = student.due or self.assignment.due
        if due is not None and now > (closes := self.assignment.late.closes(due)):
            text = _("The assignment closed at {time}.")
            return text.format(time=show_time(closes, self.assignment.zone))
        return None

    def penalty(self, student: Student, submitted: datetime) -> float:
        return self.assignment.late.penalty(student.due or self.assignment.due, submitted)

    def submit(self, student: Student, item: Item, answer: str, now: datetime) -> Receipt:
        """The receipt exists only once the answer is in the database. Raises `Refused`."""
        if reason := self.why_closed(student, now):
            raise Refused(reason)
        if not is_attempt(item, answer):
            raise Refused(_("There is no answer here yet, so no attempt was used."))
        attempts = self.assignment.attempts
        try:
            receipt = self._store.submit(student.id, item.id, answer, now, new_code(), attempts)
        except StoreError as error:
            text = _("Your answer could not be stored. Try again, and tell your teacher.")
            raise Refused(f"{text} {error}") from error
        if receipt is None:
            raise Refused(_("You have used all {count} attempts.").format(count=attempts))
        self._wake.set()
        return receipt

    def last_answer(self, student: Student, item: Item) -> Submitted | None:
        """The one that counts."""
        return next((one for one in self._store.latest(student.id) if one.item == item.id), None)

    def regrade(self) -> None:
        with self._grading:
            self.grader.forget()
            self._store.forget_results()
        self._wake.set()

    def waiting(self) -> int:
        """How many answers have yet to be graded."""
        return len(self._ungraded())

    def grade_waiting(self) -> None:
        """Returns when every answer that was in has its result."""
        students = {student.id: student for student in self.roster}
        items = {item.id: item for item in self.assignment.items}
        with self._grading:
            ungraded = self._ungraded()
            for start in range(0, len(ungraded), _AT_A_TIME):
                batch = ungraded[start : start + _AT_A_TIME]
                verdicts = [
                    self.grader.verdict(items[one.item], one.answer, students[one.student])
                    for one in batch
                ]
                for one, future in zip(batch, verdicts, strict=True):
                    self._keep_result(one, future.result())

    def grades(self, *, pictures: bool = False) -> Iterator[Grade]:
        """The whole roster's. An answer that has yet to be graded is one to review."""
        latest: dict[str, dict[str, Submitted]] = defaultdict(dict)
        for one in self._store.latest(pictures=pictures):
            latest[one.student][one.item] = one
        return (self._grade(student, latest[student.id]) for student in self.roster)

    def grade_of(self, student: Student) -> Grade:
        latest = self._store.latest(student.id, pictures=True)
        return self._grade(student, {one.item: one for one in latest})

    def _grade(self, student: Student, latest: dict[str, Submitted]) -> Grade:
        if not latest.keys() & self._rules.keys():
            return Grade(student, ())
        marks = [self._mark(student, item, latest.get(item.id)) for item in self.assignment.items]
        due = student.due or self.assignment.due
        late = due is not None and any(
            one.receipt.time > due + self.assignment.late.grace for one in latest.values()
        )
        return Grade(student, tuple(marks), late=late)

    def _mark(self, student: Student, item: Item, one: Submitted | None) -> Mark:
        if one is None:
            return unanswered(item)
        answer = self.grader.listing(item, one.answer, student)
        if one.result is None or one.rules != self._rules[item.id]:
            return for_review(item, _("This is still being checked."), answer)
        verdict = msgspec.json.decode(one.result, type=Verdict)
        if one.picture is not None:
            picture = msgspec.json.decode(one.picture, type=Counterexample)
            verdict = msgspec.structs.replace(verdict, counterexample=picture)
        return mark_of(item, verdict, answer, self.penalty(student, one.receipt.time))

    def _ungraded(self) -> list[Submitted]:
        students = {student.id for student in self.roster}
        return [one for one in self._store.ungraded(self._rules) if one.student in students]

    def _keep_result(self, one: Submitted, verdict: Verdict) -> None:
        # Closing ends the workers, and what they were checking then looks like a crash.
        if self._closed:
            raise CancelledError
        picture = verdict.counterexample
        self._store.set_result(
            one.receipt.code,
            self._rules[one.item],
            msgspec.json.encode(msgspec.structs.replace(verdict, counterexample=None)).decode(),
            msgspec.json.encode(picture).decode() if picture else None,
        )

    def _keep_grading(self) -> None:
        while not self._closed:
            self._wake.clear()
            try:
                self.grade_waiting()
            except Exception:
                if not self._closed:
                    logging.getLogger(__name__).exception("Grading failed, and will be tried again")
            if not self._closed:
                self._wake.wait(_SECONDS_BETWEEN_LOOKS)

    def _fingerprint(self, item: Item) -> str:
        """All that a verdict depends on. One that was stored under other rules is made again."""
        assignment = self.assignment
        if isinstance(item, Problem):
            asked = repr(item.exercise.path.read_bytes())
        else:
            asked = repr(question_for(assignment, item, Student("")))
        settings = (assignment.seed("rules"), assignment.backend, assignment.seconds)
        text = f"{_RESULT_VERSION} {settings} {assignment.language} {asked}"
        return hashlib.sha256(text.encode()).hexdigest()


def now() -> datetime:
    return datetime.now(UTC)
