"""Testing an exercise itself, through the same checker that learners meet."""

import builtins
import re
import sys
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from tensor_tutor.tutor.engine._missing import pytorch_names
from tensor_tutor.tutor.exercises.cases import Case
from tensor_tutor.tutor.exercises.checker import check, judge, smallest_first
from tensor_tutor.tutor.exercises.drawing import argument_text
from tensor_tutor.tutor.exercises.model import Exercise, ExerciseError, KeyPath
from tensor_tutor.tutor.exercises.mutation import Survivor, mutate
from tensor_tutor.tutor.exercises.observation import Call, Report, has_nan, tensors_in
from tensor_tutor.tutor.exercises.operations import canonical
from tensor_tutor.tutor.exercises.reference import flaw_in, observe_reference
from tensor_tutor.tutor.exercises.verdict import Verdict
from tensor_tutor.tutor.i18n import _, paragraph
from tensor_tutor.tutor.runner import BackendName, Runner


def verify(
    exercise: Exercise,
    runner: Runner,
    *,
    backend: BackendName = "engine",
    seed: int = 0,
    mutants: bool = True,
) -> list[str]:
    """What is wrong with an exercise, as `file:line: cause`. An empty list means nothing is.

    The solution must pass, the starter must fail, and each known mistake must get its own feedback.
    With `mutants`, no small change that makes the solution wrong may pass.
    """
    faults = [*_missing_translations(exercise), *_misspelt_names(exercise)]
    try:
        if fault := _solution_fault(exercise, runner, backend, seed):
            faults.append(fault)
        else:
            faults += _wrong_answer_faults(exercise, runner, backend, seed)
            faults += _mutation_faults(exercise, runner, backend) if mutants else ()
    except ExerciseError as error:
        # A formula may break only for numbers that reading the file did not try.
        faults.append(error)
    return [str(one) for one in faults]


def _wrong_answer_faults(
    exercise: Exercise, runner: Runner, backend: BackendName, seed: int
) -> list[ExerciseError]:
    faults = []
    cases = smallest_first(exercise, seed, runner, backend)

    def expect_failure(place: KeyPath, code: str) -> Verdict | None:
        run = observe_reference(exercise, code, cases, runner, backend)
        verdict = judge(exercise, cases, run, runner, backend).verdict()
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
    return faults


def _solution_fault(
    exercise: Exercise, runner: Runner, backend: BackendName, seed: int
) -> ExerciseError | None:
    cases = smallest_first(exercise, seed, runner, backend)
    solution = observe_reference(exercise, exercise.solution, cases, runner, backend)
    if flaw := flaw_in(solution, cases):
        cause = _("the solution does not run: {type}: {message}")
        cause = cause.format(type=flaw.type, message=flaw.message)
        return exercise.fault(("solution",), cause, lines_down=flaw.line or 0)
    assert isinstance(solution, Report)
    for case, call in zip(cases, solution.calls, strict=True):
        call = replace(
            call, error=call.error or next((a.error for a in call.aspects if a.error), None)
        )
        if call.error or (has_nan(call) and not exercise.means_nan):
            return _breakdown(exercise, case, call)
    # A second run shows up a solution whose results vary.
    verdict = check(exercise, exercise.solution, runner, backend=backend, seed=seed)
    if not verdict.passed:
        cause = _("the solution does not pass: {feedback}").format(feedback=_one_line(verdict))
        return exercise.fault(("solution",), cause, lines_down=verdict.line or 0)
    # The checker asks for a view wherever the solution gives one, so it cannot notice this.
    copies = (
        tensor.values and tensor.layout.storage >= len(call.inputs)
        for call in solution.calls
        for tensor in tensors_in(call.result)
    )
    if "view" in exercise.rules and any(copies):
        return exercise.fault(("solution",), _("the rules ask for a view, but the solution copies"))
    return None


def _breakdown(exercise: Exercise, case: Case, call: Call) -> ExerciseError:
    """The solution raises or gives NaN on an input that the exercise allows."""
    if call.error is None:
        cause = _("the solution gives NaN on {inputs}").format(inputs=_inputs(case))
        return exercise.fault(("solution",), cause)
    cause = _("the solution raises {type} on {inputs}: {message}")
    cause = cause.format(type=call.error.type, inputs=_inputs(case), message=call.error.message)
    return exercise.fault(("solution",), cause, lines_down=call.error.line or 0)


def _mutation_faults(
    exercise: Exercise, runner: Runner, backend: BackendName
) -> Iterator[ExerciseError]:
    mutation = mutate(exercise, runner, backend=backend)
    if mutation.failure:
        cause = _("the solution's mutants could not be tried: {reason}")
        yield exercise.fault(("solution",), cause.format(reason=mutation.failure.message))
    for case in mutation.flaws[:1]:
        run = observe_reference(exercise, exercise.solution, [case], runner, backend)
        if isinstance(run, Report):
            yield _breakdown(exercise, case, run.calls[0])
    groups: dict[tuple[int, bool], list[Survivor]] = {}
    for survivor in mutation.survivors:
        groups.setdefault((survivor.line, survivor.is_beyond), []).append(survivor)
    for (line, _is_beyond), survivors in sorted(groups.items()):
        yield exercise.fault(("solution",), _survival(survivors), lines_down=line)


def _survival(survivors: Sequence[Survivor]) -> str:
    """One line about the mutants of one line of the solution."""
    first, *others = survivors
    text = _("an answer with `{after}` for `{before}` passes, though it is wrong on {inputs}.")
    sentences = [text.format(after=first.after, before=first.before, inputs=_inputs(first.case))]
    if others:
        changes = ", ".join(f"`{one.after}`" for one in others)
        sentences.append(_("These changes pass too: {changes}.").format(changes=changes))
    if first.is_beyond:
        advice = _(
            "Say what the prompt allows: with `version: 2`, give each tensor a `domain` of "
            "`any`, `non-negative`, `positive` or `values`."
        )
    else:
        advice = _("Add such an input to `examples`.")
    return paragraph([*sentences, advice])


def _inputs(case: Case) -> str:
    texts = (f"{name} = {argument_text(value)}" for name, value in case.arguments.items())
    return f"`{', '.join(texts)}`"


def _misspelt_names(exercise: Exercise) -> Iterator[ExerciseError]:
    """A slip in a forbidden name leaves the operation that was meant allowed."""
    known = (
        {*pytorch_names(), *dir(builtins), *sys.stdlib_module_names} if exercise.forbidden else ()
    )
    for name in exercise.forbidden:
        # The names of PyTorch's remoter modules are not listed, so a mistake can vouch for one.
        is_used = any(re.search(rf"\b{name}\b", mistake.code) for mistake in exercise.mistakes)
        if name not in known and canonical(name) not in known and not is_used:
            for close in get_close_matches(name, known, n=1, cutoff=0.8):
                cause = _("`{name}` is not a known operation; did you mean `{close}`?")
                yield exercise.fault(("forbidden",), cause.format(name=name, close=close))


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
