"""Grading answers on the hidden inputs, a whole class at a time."""

import threading
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Self

from tensor_tutor.tutor.exercises import Verdict, check
from tensor_tutor.tutor.exercises.checker import smallest_first
from tensor_tutor.tutor.homework.assignment import Assignment, Item, Problem, Quiz
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.grades import Grade, Mark, for_review, mark_of, unanswered
from tensor_tutor.tutor.homework.questions import judge, question_for, with_answer
from tensor_tutor.tutor.homework.retrying_runner import RetryingRunner
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.work import Answer, Work, is_attempt
from tensor_tutor.tutor.i18n import _, using_language

_REMEMBERED = 512
_STUDENTS_AHEAD = 64

_Pending = dict[str, list[tuple[Answer, Future[Verdict]]]]


class Grader:
    """Everyone gets the same hidden inputs, so an answer that recurs is checked once."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.runner = RetryingRunner(assignment.seconds)
        self._threads = ThreadPoolExecutor(self.runner.threads)
        self._lock = threading.Lock()
        self._verdicts: OrderedDict[tuple[str, str], Future[Verdict]] = OrderedDict()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self.runner.close()
        self._threads.shutdown()

    def require_working_solutions(self) -> None:
        """A fault of the assignment's must stop the teacher, not cost the class."""
        problems = self.assignment.problems
        anyone = Student("")
        pending = [self.verdict(one, one.exercise.solution, anyone) for one in problems]
        for problem, future in zip(problems, pending, strict=True):
            if not (verdict := future.result()).passed:
                cause = _("the solution does not pass here: {feedback}")
                fault = problem.exercise.fault(
                    ("solution",), cause.format(feedback=verdict.feedback)
                )
                raise HomeworkError(str(fault))

    def verdict(self, item: Item, answer: str, student: Student) -> Future[Verdict]:
        key = (item.id, self.listing(item, answer, student))
        with self._lock:
            if key not in self._verdicts:
                self._verdicts[key] = self._threads.submit(self._check, item, answer, student)
            self._verdicts.move_to_end(key)
            if len(self._verdicts) > _REMEMBERED:
                self._verdicts.popitem(last=False)
            return self._verdicts[key]

    def listing(self, item: Item, answer: str, student: Student) -> str:
        """The answer as code to show. For a question, that includes what was asked."""
        if isinstance(item, Problem):
            return answer
        return with_answer(question_for(self.assignment, item, student), item, answer)

    def rehearse(self, problem: Problem, code: str) -> Verdict:
        """The verdict on the inputs that anyone may see, which owe nothing to the secret."""
        return check(problem.exercise, code, self.runner, backend=self.assignment.backend)

    def hidden_checks(self, problem: Problem) -> int:
        seeds = (self.assignment.seed("inputs", problem.id), 0)
        cases, visible = (smallest_first(problem.exercise, seed, self.runner) for seed in seeds)
        return len(cases) - len(visible)

    def still_hidden(self, problem: Problem, rehearsal: Verdict) -> str:
        """What a student who passes the visible checks is told."""
        text = _("Right on all {visible} visible inputs. {hidden} hidden ones count too.")
        return text.format(visible=rehearsal.cases, hidden=self.hidden_checks(problem))

    def forget(self) -> None:
        with self._lock:
            self._verdicts.clear()

    def _check(self, item: Item, answer: str, student: Student) -> Verdict:
        assignment = self.assignment
        with using_language(assignment.language):
            try:
                if isinstance(item, Quiz):
                    question = question_for(assignment, item, student)
                    run = partial(self.runner.run, backend=assignment.backend)
                    return judge(item, question, answer, run)
                seed = assignment.seed("inputs", item.id)
                return check(
                    item.exercise, answer, self.runner, backend=assignment.backend, seed=seed
                )
            except Exception as error:
                # No answer, however odd, may stop the batch.
                reason = _("The checker failed on this answer ({type}).")
                return Verdict(
                    status="unchecked", feedback=reason.format(type=type(error).__name__)
                )

    def grades(self, works: Iterable[Work]) -> Iterator[Grade]:
        """In the order given. Only a few students' work is in memory at a time."""
        waiting: deque[tuple[Work, _Pending]] = deque()
        for work in works:
            waiting.append((work, self._start(work)))
            while waiting and (len(waiting) > _STUDENTS_AHEAD or _is_done(waiting[0][1])):
                yield self._finish(*waiting.popleft())
        while waiting:
            yield self._finish(*waiting.popleft())

    def _start(self, work: Work) -> _Pending:
        return {
            item.id: [
                (answer, self.verdict(item, answer.text, work.student))
                for answer in (*work.answers.get(item.id, ()), *work.guesses.get(item.id, ()))
                if is_attempt(item, answer.text)
            ]
            for item in self.assignment.items
        }

    def _finish(self, work: Work, pending: _Pending) -> Grade:
        assignment, student = self.assignment, work.student
        penalty = assignment.late.penalty(student.due or assignment.due, student.submitted)
        marks = [self._mark(work, item, pending) for item in assignment.items]
        notes = list(work.notes)
        if all(mark.outcome != "review" for mark in marks):
            notes += work.doubts
        return Grade(
            student,
            tuple(replace(mark, penalty=penalty) for mark in marks),
            tuple(notes),
            tuple(work.duplicates),
            late=work.late or penalty > 0,
            digest=work.digest,
        )

    def _mark(self, work: Work, item: Item, pending: _Pending) -> Mark:
        marks = {
            answer: mark_of(item, future.result(), self.listing(item, answer.text, work.student))
            for answer, future in pending[item.id]
        }
        guesses = {
            answer: marks.pop(answer) for answer in work.guesses.get(item.id, ()) if answer in marks
        }
        if not marks:
            to_review = (mark for mark in guesses.values() if mark.outcome != "failed")
            return next(to_review, None) or _without_answer(work, item)
        if all(mark.outcome != "passed" for mark in marks.values()):
            marks = {one: mark for one, mark in guesses.items() if mark.outcome == "passed"} | marks
        *_others, last = marks.values()
        if len({mark.points for mark in marks.values()}) > 1:
            reason = _("The versions of `{name}` in {files} earn different marks. Which counts?")
            files = ", ".join(answer.file for answer in marks)
            return for_review(item, reason.format(name=item.name, files=files), last.answer)
        return last


def _is_done(pending: _Pending) -> bool:
    return all(future.done() for versions in pending.values() for _answer, future in versions)


def _without_answer(work: Work, item: Item) -> Mark:
    if file := work.out_of_reach.get(item.id):
        text = _(
            "{file}: `{name}` is defined inside a class, a function, a comment or a text cell, "
            "where it cannot be called."
        )
        return for_review(item, text.format(file=file, name=item.name))
    if work.doubts:
        return for_review(item, " ".join(work.doubts))
    if item.id in work.answers:
        return unanswered(item, _("`{name}` is as it was in the handout.").format(name=item.name))
    if isinstance(item, Quiz):
        return unanswered(item)
    text = _("There is no function called `{name}`.")
    if item.exercise.form != "function":
        text = _("There is no class called `{name}`. Keep the name that the starter gives it.")
    return unanswered(item, text.format(name=item.name))
