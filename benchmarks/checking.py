"""Checking answers to every exercise of the course, beside one empty confined run."""

from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Result, require, side_by_side, within
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.tutor.exercises import Exercise, check
from tensor_tutor.tutor.runner import PoolRunner, Runner

TARGET = 5


def measure() -> Iterator[Result]:
    """The exercise's own code has run before, as it has for every learner but the first."""
    right, wrong = [], []
    with PoolRunner() as runner:
        require(runner.confined, f"workers are not confined: {runner.why_unconfined}")
        for exercise in load_course().exercises:
            passing, failing, empty = side_by_side(
                partial(_check, exercise, exercise.solution, runner, "passed"),
                partial(_check, exercise, exercise.mistakes[-1].code, runner, "failed"),
                partial(runner.run, ""),
                rounds=3,
            )
            right.append((passing / empty, passing, empty))
            wrong.append((failing / empty, failing, empty))
    for kind, timings in (("a right answer", sorted(right)), ("a wrong answer", sorted(wrong))):
        yield within(f"{kind}, median exercise", *timings[len(timings) // 2][1:], TARGET)
        fast = sum(ratio <= TARGET for ratio, _ours, _empty in timings)
        found = f"{fast} of {len(timings)} within {TARGET}×; the slowest {timings[-1][0]:.1f}×"
        yield Result(f"{kind}, each exercise", "all", found, fast == len(timings))


def _check(exercise: Exercise, answer: str, runner: Runner, expected: str) -> None:
    status = check(exercise, answer, runner).status
    require(status == expected, f"an answer to {exercise.id} is {status}, not {expected}")
