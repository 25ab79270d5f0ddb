"""Checking an answer: run it, run the solution elsewhere, and compare."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from tensor_tutor.tutor.exercises.cases import Case, first_example, make_cases
from tensor_tutor.tutor.exercises.drawing import draw
from tensor_tutor.tutor.exercises.errors import trace_call
from tensor_tutor.tutor.exercises.fairness import fair_verdict, unchecked
from tensor_tutor.tutor.exercises.feedback import Findings, case_to_show, never_called
from tensor_tutor.tutor.exercises.marking import Marked, likeness, mark
from tensor_tutor.tutor.exercises.model import Exercise, ExerciseError, Mistake
from tensor_tutor.tutor.exercises.observation import Report, Stopped, observe
from tensor_tutor.tutor.exercises.python_cases import python_cases
from tensor_tutor.tutor.exercises.reference import flaw_in, observe_reference
from tensor_tutor.tutor.exercises.verdict import Counterexample, Verdict
from tensor_tutor.tutor.exercises.worker.readings import Reading
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendChoice, BackendName, Runner

_ALIKE_ENOUGH = 0.5


def check(
    exercise: Exercise,
    source: str,
    runner: Runner,
    *,
    backend: BackendChoice = "auto",
    seed: int = 0,
) -> Verdict:
    """Check the answer in `source`. A seed other than 0 adds hidden inputs, always the same."""
    return Examination(exercise, source, runner, backend=backend, seed=seed).verdict()


class Examination:
    """One answer's check, whose verdict can be worded again in another language."""

    def __init__(
        self,
        exercise: Exercise,
        source: str,
        runner: Runner,
        *,
        backend: BackendChoice = "auto",
        seed: int = 0,
        known: tuple[list[Case], Report] | None = None,
    ) -> None:
        """`known` gives the cases and the solution's run, where there is no solution to run."""
        self._exercise = exercise
        self._source = source
        self._runner = runner
        self._backend = backend
        self._seed = seed
        self._cases = known[0] if known else []
        self._solution = known[1] if known else None
        self._runs: dict[tuple[str, str, Reading], Findings] = {}

    def verdict(self) -> Verdict:
        """In the language that is current now. Only the first call runs any code."""
        try:
            self._cases = self._cases or smallest_first(
                self._exercise, self._seed, self._runner, self._backend
            )
        except ExerciseError as error:
            if self._exercise.python is None:
                raise
            reason = f"{error.path.name}:{error.line}: {error.cause}"
            return unchecked(
                _("The exercise's own code did not run: {reason}").format(reason=reason)
            )
        return fair_verdict(self._source, self._exercise.function, self._attempt)

    def _attempt(self, code: str, name: str, reading: Reading) -> tuple[Verdict, Report | Stopped]:
        if (code, name, reading) not in self._runs:
            self._runs[code, name, reading] = self._run(code, name, reading)
        findings = self._runs[code, name, reading]
        return findings.verdict(), findings.answer

    def _run(self, code: str, name: str, reading: Reading) -> Findings:
        exercise, cases, runner = self._exercise, self._cases, self._runner
        named = exercise.model_copy(update={"function": name})
        answer, used = observe(named, code, cases, runner, self._backend, reading)
        may_switch = (self._backend, used, self._solution) == ("auto", "engine", None)
        if may_switch and never_called(exercise, answer) is None:
            solution = observe_reference(exercise, exercise.solution, cases, runner, used)
            if _needs_pytorch(solution, runner):
                answer, used = observe(named, code, cases, runner, "torch", reading)
        findings = judge(exercise, cases, answer, runner, used, self._solution)
        # A known mistake's own feedback explains its error.
        if (marked := findings.marked) and marked.faults and not findings.mistake:
            number = case_to_show(cases, marked)
            if marked.report.calls[number].error:
                lines = set(marked.report.lines)
                trace = trace_call(named, code, lines, cases[number], runner, used)
                return replace(findings, trace=trace)
        return findings


def judge(
    exercise: Exercise,
    cases: Sequence[Case],
    answer: Report | Stopped,
    runner: Runner,
    backend: BackendName,
    known: Report | None = None,
) -> Findings:
    """The findings on a run that has been observed."""
    findings = Findings(exercise, cases, answer, backend)
    if never_called(exercise, answer):
        return findings
    solution = known or observe_reference(exercise, exercise.solution, cases, runner, backend)
    if isinstance(answer, Stopped) or isinstance(solution, Stopped) or flaw_in(solution, cases):
        return replace(findings, solution=solution)
    marked, mistake = mark(exercise, cases, answer, solution), None
    if not marked.is_right:
        mistake = _known_mistake(exercise, cases, marked, solution, runner, backend)
    return replace(findings, solution=solution, marked=marked, mistake=mistake)


def example(
    exercise: Exercise, runner: Runner, *, backend: BackendChoice = "auto"
) -> Counterexample | None:
    """The file's first example with its expected result; None if the solution cannot run."""
    try:
        cases = (
            python_cases(exercise, 0, runner, backend)[:1]
            if exercise.python
            else [first_example(exercise)]
        )
    except ExerciseError:
        return None
    cases = [replace(cases[0], draws=0)]
    solution, _used = run_solution(exercise, cases, runner, backend)
    if isinstance(solution, Stopped) or flaw_in(solution, cases):
        return None
    return draw(exercise, cases[0], None, solution.calls[0])


def run_solution(
    exercise: Exercise, cases: Sequence[Case], runner: Runner, backend: BackendChoice
) -> tuple[Report | Stopped, BackendName]:
    used: BackendName = "torch" if backend == "torch" else "engine"
    solution = observe_reference(exercise, exercise.solution, cases, runner, used)
    if backend == "auto" and _needs_pytorch(solution, runner):
        return run_solution(exercise, cases, runner, "torch")
    return solution, used


def smallest_first(
    exercise: Exercise, seed: int, runner: Runner, backend: BackendChoice = "auto"
) -> list[Case]:
    """In this order, the first case to fail or to hang is the smallest one."""
    if exercise.python:
        return sorted(python_cases(exercise, seed, runner, backend), key=lambda case: case.size)
    return list(_sorted_cases(_Same(exercise), seed))


@dataclass(frozen=True, eq=False)
class _Same:
    """Stands for one exercise in a cache, since an exercise has no hash."""

    exercise: Exercise

    def __hash__(self) -> int:
        return id(self.exercise)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.exercise is self.exercise


@lru_cache(maxsize=128)
def _sorted_cases(same: _Same, seed: int) -> tuple[Case, ...]:
    return tuple(sorted(make_cases(same.exercise, seed), key=lambda case: case.size))


def _needs_pytorch(solution: Report | Stopped, runner: Runner) -> bool:
    refused = isinstance(solution, Stopped) and solution.failure.kind == "refusal"
    return refused and "torch" in runner.backends


def _known_mistake(
    exercise: Exercise,
    cases: Sequence[Case],
    answer: Marked,
    solution: Report,
    runner: Runner,
    backend: BackendName,
) -> Mistake | None:
    """The known mistake that the answer behaves most like. Among equals, the first in the file."""
    best, best_likeness = None, 0.0
    for mistake in exercise.mistakes:
        report = observe_reference(exercise, mistake.code, cases, runner, backend)
        if isinstance(report, Report) and report.found:
            score = likeness(answer, mark(exercise, cases, report, solution))
            if score >= _ALIKE_ENOUGH and score > best_likeness:
                best, best_likeness = mistake, score
        if best_likeness == 1:
            break
    return best
