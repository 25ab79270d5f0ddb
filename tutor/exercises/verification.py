"""Testing an exercise itself, through the same checker that learners meet."""

from tensor_tutor.tutor.exercises.checker import check, judge, smallest_first
from tensor_tutor.tutor.exercises.model import Exercise, ExerciseError, KeyPath
from tensor_tutor.tutor.exercises.observation import Report, tensors_in
from tensor_tutor.tutor.exercises.reference import flaw_in, observe_reference
from tensor_tutor.tutor.exercises.verdict import Verdict
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendName, Runner


def verify(
    exercise: Exercise, runner: Runner, *, backend: BackendName = "engine", seed: int = 0
) -> list[str]:
    """What is wrong with an exercise, as `file:line: cause`. An empty list means nothing is.

    The solution must pass, the starter must fail, and each known mistake must get its own feedback.
    """
    faults = _missing_translations(exercise)
    if fault := _solution_fault(exercise, runner, backend, seed):
        return [str(one) for one in (*faults, fault)]

    cases = smallest_first(exercise, seed)

    def expect_failure(place: KeyPath, code: str) -> Verdict | None:
        run = observe_reference(exercise, code, cases, runner, backend)
        verdict = judge(exercise, cases, run, runner, backend)
        if verdict.status == "failed":
            return verdict
        cause = _("this should fail, but the checker says: {feedback}")
        faults.append(exercise.fault(place, cause.format(feedback=_one_line(verdict))))
        return None

    if all(mistake.code != exercise.starter for mistake in exercise.mistakes):
        expect_failure(("starter",), exercise.starter)
    for number, mistake in enumerate(exercise.mistakes):
        verdict = expect_failure(("mistakes", number), mistake.code)
        if verdict and not (
            verdict.misconception == mistake.misconception and mistake.feedback in verdict.feedback
        ):
            cause = _("this mistake cannot be told from an earlier one, and gets: {feedback}")
            cause = cause.format(feedback=_one_line(verdict))
            faults.append(exercise.fault(("mistakes", number), cause))
    return [str(one) for one in faults]


def _solution_fault(
    exercise: Exercise, runner: Runner, backend: BackendName, seed: int
) -> ExerciseError | None:
    cases = smallest_first(exercise, seed)
    solution = observe_reference(exercise, exercise.solution, cases, runner, backend)
    if flaw := flaw_in(solution):
        cause = _("the solution does not run: {type}: {message}")
        cause = cause.format(type=flaw.type, message=flaw.message)
        return exercise.fault(("solution",), cause, lines_down=flaw.line or 0)
    assert isinstance(solution, Report)
    # A second run shows up a solution whose results vary.
    verdict = check(exercise, exercise.solution, runner, backend=backend, seed=seed)
    if not verdict.passed:
        cause = _("the solution does not pass: {feedback}").format(feedback=_one_line(verdict))
        return exercise.fault(("solution",), cause, lines_down=verdict.line or 0)
    # The checker asks for a view wherever the solution gives one, so it cannot notice this.
    copies = (
        tensor.values and tensor.layout.storage >= len(exercise.tensors)
        for call in solution.calls
        for tensor in tensors_in(call.result)
    )
    if "view" in exercise.rules and any(copies):
        return exercise.fault(("solution",), _("the rules ask for a view, but the solution copies"))
    return None


def _missing_translations(exercise: Exercise) -> list[ExerciseError]:
    languages = {language for text in exercise.texts.values() for language in text}
    cause = _("this text has no `{language}` version, though others do")
    return [
        exercise.fault(place, cause.format(language=language))
        for place, text in exercise.texts.items()
        for language in sorted(languages - text.keys())
    ]


def _one_line(verdict: Verdict) -> str:
    return " ".join(verdict.feedback.split())
