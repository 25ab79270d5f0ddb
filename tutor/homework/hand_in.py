"""An assignment that is open in the app: taking answers, and grading them in the background."""

import hashlib
import logging
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache, partial

import msgspec

from tensor_tutor.tutor.exercises import Counterexample, Verdict
from tensor_tutor.tutor.homework.access import Access, new_code
from tensor_tutor.tutor.homework.assignment import Assignment, Item, Problem, Quiz
from tensor_tutor.tutor.homework.continuity import with_stored_questions
from tensor_tutor.tutor.homework.grader import Grader
from tensor_tutor.tutor.homework.grades import Grade, Mark, for_review, mark_of, unanswered
from tensor_tutor.tutor.homework.item_history import ItemHistory
from tensor_tutor.tutor.homework.questions import question_for
from tensor_tutor.tutor.homework.releases import Releases
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.saving import new_secret
from tensor_tutor.tutor.homework.tables import spreadsheet
from tensor_tutor.tutor.homework.times import show_time
from tensor_tutor.tutor.homework.work import is_attempt
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice import (
    Question,
    Result,
    UnanswerableError,
    UnreadableAnswerError,
    describe,
    find_result,
)
from tensor_tutor.tutor.practice.answers import read_answer
from tensor_tutor.tutor.store import StoreError
from tensor_tutor.tutor.store.homework import HomeworkStore, Receipt, Submitted

_RESULT_VERSION = 1
_SECONDS_BETWEEN_LOOKS = 15
"""For work that another process took in, and did not live to grade."""
_AT_A_TIME = 32
_RIGHT_ANSWERS_KEPT = 4096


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
        self.assignment = with_stored_questions(replace(assignment, secret=secret), store)
        self.roster = tuple(roster)
        self.access = Access(store, roster, teacher_secret)
        self.grader = Grader(self.assignment)
        self._store = store
        self._releases = Releases(self.assignment, roster, store)
        self._rules = {item.id: self._fingerprint(item) for item in self.assignment.items}
        dues = (assignment.due, *(student.due for student in roster))
        self._first_due = min(filter(None, dues), default=None)
        """No answer until then is late, so the store need not bring those that it replaced."""
        self._result_of = lru_cache(_RIGHT_ANSWERS_KEPT)(self._find_result)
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
        return self._releases.cover_all()

    def release(self, released: bool) -> None:
        self._releases.set(released)

    def why_closed(self, student: Student, now: datetime, item: Item | None = None) -> str | None:
        """Why no answer is taken: to this item, or to any."""
        if self.released if item is None else self._releases.cover(item):
            return _("The solutions have been released, so no more answers are taken.")
        due = student.due or self.assignment.due
        if due is not None and now > (closes := self.assignment.late.closes(due)):
            text = _("The assignment closed at {time}.")
            return text.format(time=show_time(closes, self.assignment.zone))
        return None

    def submit(self, student: Student, item: Item, answer: str, now: datetime) -> Receipt:
        """The receipt exists only once the answer is in the database. Raises `Refused`.

        The answer that was handed in last gets its receipt again, even after the deadline.
        """
        if not is_attempt(item, answer):
            raise Refused(_("There is no answer here yet, so no attempt was used."))
        try:
            meaning = self._meaning(student, item, answer)
        except UnreadableAnswerError as error:
            raise Refused(str(error)) from None

        def same(earlier: str, _answer: str) -> bool:
            with suppress(UnreadableAnswerError):
                return self._meaning(student, item, earlier) == meaning
            return False

        attempts = self.assignment.attempts
        try:
            closed = self.why_closed(student, now, item)
            most = 0 if closed else attempts
            receipt = self._store.submit(student.id, item.id, answer, now, new_code(), most, same)
        except StoreError as error:
            text = _("Your answer could not be stored. Try again, and tell your teacher.")
            raise Refused(f"{text} {error}") from error
        if receipt is None:
            raise Refused(closed or _("You have used all {count} attempts.").format(count=attempts))
        self._wake.set()
        return receipt

    def _meaning(self, student: Student, item: Item, answer: str) -> object:
        """Equal for two answers that differ only in how they were typed."""
        if isinstance(item, Quiz):
            return repr(read_answer(question_for(self.assignment, item, student).kind, answer))
        return answer.replace("\r\n", "\n").rstrip()

    def history(self, student: Student, item: Item) -> ItemHistory:
        return ItemHistory(
            self.assignment, student, tuple(self._store.history(student.id, item.id))
        )

    def give_back(self, receipt: str) -> None:
        """Its student gets one more attempt at its item, however often this is called."""
        self._store.give_back(receipt)

    def receipts_csv(self) -> bytes:
        rows = [["student", "name", "item", "attempt", "time", "receipt", "late", "given_back"]]
        for student, histories in self._histories(self.roster, self._store.history()):
            for item, history in histories.items():
                for receipt in (one.receipt for one in history.answers):
                    time = receipt.time.astimezone(self.assignment.zone).isoformat(" ", "seconds")
                    row = [student.id, student.name, item, str(receipt.attempt), time, receipt.code]
                    row.append("late" if history.is_late(receipt) else "")
                    rows.append([*row, "yes" if receipt.given_back else ""])
        return spreadsheet(rows)

    def right_answer(self, student: Student, quiz: Quiz) -> str | None:
        """As one would write it. None before the release, or if the question's code did not run."""
        if self.released:
            question = question_for(self.assignment, quiz, student)
            with suppress(UnanswerableError):
                return describe(question.kind, self._result_of(question).answer)
        return None

    def _find_result(self, question: Question) -> Result:
        run = partial(self.grader.runner.run, backend=self.assignment.backend)
        return find_result(question, run)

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
        latest = self._store.latest(due=self._first_due, pictures=pictures)
        return (self._grade(*each) for each in self._histories(self.roster, latest))

    def grade_of(self, student: Student) -> Grade:
        latest = self._store.latest(student.id, due=self._first_due, pictures=True)
        return self._grade(*next(self._histories([student], latest)))

    def _histories(
        self, students: Sequence[Student], answers: list[Submitted]
    ) -> Iterator[tuple[Student, dict[str, ItemHistory]]]:
        """These answers by student, and then by item."""
        found = defaultdict(list)
        for one in answers:
            found[one.student, one.item].append(one)
        for student in students:
            of = partial(ItemHistory, self.assignment, student)
            yield student, {item: of(tuple(found[student.id, item])) for item in self._rules}

    def _grade(self, student: Student, histories: dict[str, ItemHistory]) -> Grade:
        if not any(history.answers for history in histories.values()):
            return Grade(student, ())
        counted = [self._counted(item, histories[item.id]) for item in self.assignment.items]
        marks = tuple(mark for mark, _late in counted)
        return Grade(student, marks, late=any(late for _mark, late in counted))

    def _counted(self, item: Item, history: ItemHistory) -> tuple[Mark, bool]:
        """The mark that counts, and whether its answer was late. Lateness never lowers a mark."""
        marks = [
            (self._mark(item, history, one), history.is_late(one.receipt))
            for one in history.contenders
        ]
        return max(marks, key=lambda each: _rank(each[0]), default=(unanswered(item), False))

    def _mark(self, item: Item, history: ItemHistory, one: Submitted) -> Mark:
        student, penalty = history.student, history.penalty(one.receipt)
        answer = self.grader.listing(item, one.answer, student)
        if one.result is None or one.rules != self._rules[item.id]:
            mark = for_review(item, _("This is still being checked."), answer)
            return replace(mark, penalty=penalty)
        verdict = msgspec.json.decode(one.result, type=Verdict)
        if one.picture is not None:
            picture = msgspec.json.decode(one.picture, type=Counterexample)
            verdict = msgspec.structs.replace(verdict, counterexample=picture)
        return mark_of(item, verdict, answer, penalty)

    def _ungraded(self) -> list[Submitted]:
        students = {student.id for student in self.roster}
        ungraded = self._store.ungraded(self._rules, self._first_due)
        return [one for one in ungraded if one.student in students]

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


def _rank(mark: Mark) -> float:
    """An answer that awaits review counts if it might earn the most."""
    if mark.points is None:
        return round(mark.item.points * (1 - mark.penalty), 2)
    return mark.points


def now() -> datetime:
    return datetime.now(UTC)
