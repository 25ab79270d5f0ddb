"""Checking an answer: run it, run the solution elsewhere, compare, and say what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from msgspec.structs import replace

from tensor_tutor.tutor.exercises.cases import Case, make_cases
from tensor_tutor.tutor.exercises.drawing import call_text, draw
from tensor_tutor.tutor.exercises.fairness import fair_verdict, for_want_of_something, unchecked
from tensor_tutor.tutor.exercises.marking import Marked, likeness, mark
from tensor_tutor.tutor.exercises.model import Exercise, Mistake
from tensor_tutor.tutor.exercises.observation import (
    Report,
    Stopped,
    observe,
    tensors_in,
)
from tensor_tutor.tutor.exercises.reference import flaw_in, observe_reference
from tensor_tutor.tutor.exercises.verdict import Counterexample, Verdict
from tensor_tutor.tutor.exercises.worker.readings import Reading
from tensor_tutor.tutor.i18n import _, paragraph
from tensor_tutor.tutor.runner import BackendChoice, BackendName, Runner
from tensor_tutor.tutor.trace.model import Failure

_ALIKE_ENOUGH = 0.5


def check(
    exercise: Exercise,
    source: str,
    runner: Runner,
    *,
    backend: BackendChoice = "auto",
    seed: int = 0,
) -> Verdict:
    """Check the answer in `source`. The same seed always gives the same inputs."""
    cases = smallest_first(exercise, seed)

    def attempt(code: str, function: str, reading: Reading) -> tuple[Verdict, Report | Stopped]:
        named = exercise.model_copy(update={"function": function})
        answer, used = observe(named, code, cases, runner, backend, reading)
        if backend == "auto" and used == "engine" and _never_called(exercise, answer) is None:
            solution = observe_reference(exercise, exercise.solution, cases, runner, used)
            if _needs_pytorch(solution, runner):
                answer, used = observe(named, code, cases, runner, "torch", reading)
        return judge(exercise, cases, answer, runner, used), answer

    return fair_verdict(source, exercise.function, attempt)


def judge(
    exercise: Exercise,
    cases: Sequence[Case],
    answer: Report | Stopped,
    runner: Runner,
    backend: BackendName,
) -> Verdict:
    """The verdict on a run that has been observed."""
    verdict = _never_called(exercise, answer) or _compare(exercise, cases, answer, runner, backend)
    return replace(verdict, backend=backend, cases=len(cases))


def _compare(
    exercise: Exercise,
    cases: Sequence[Case],
    answer: Report | Stopped,
    runner: Runner,
    backend: BackendName,
) -> Verdict:
    solution = observe_reference(exercise, exercise.solution, cases, runner, backend)
    if flaw := flaw_in(solution):
        text = _("The exercise's own solution did not run: {reason}")
        return unchecked(text.format(reason=flaw.message))
    assert isinstance(solution, Report)
    if isinstance(answer, Stopped):
        return _interrupted(exercise, cases, answer, solution)
    marked = mark(exercise, cases, answer, solution)
    if marked.is_right:
        text = _("Correct on all {count} inputs.").format(count=len(cases))
        return Verdict(status="passed", feedback=text, cases_passed=len(cases))
    mistake = _known_mistake(exercise, cases, marked, solution, runner, backend)
    return _wrong(exercise, cases, marked, solution, mistake)


def example(
    exercise: Exercise, runner: Runner, *, backend: BackendChoice = "auto"
) -> Counterexample | None:
    """The file's first example with its expected result; None if the solution cannot run."""
    cases = make_cases(exercise, seed=0)[:1]
    used: BackendName = "torch" if backend == "torch" else "engine"
    solution = observe_reference(exercise, exercise.solution, cases, runner, used)
    if backend == "auto" and _needs_pytorch(solution, runner):
        return example(exercise, runner, backend="torch")
    if isinstance(solution, Stopped) or flaw_in(solution):
        return None
    return draw(exercise, cases[0], None, solution.calls[0])


def smallest_first(exercise: Exercise, seed: int) -> list[Case]:
    """In this order, the first case to fail or to hang is the smallest one."""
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


def _never_called(exercise: Exercise, answer: Report | Stopped) -> Verdict | None:
    """The verdict on an answer that there is no point in comparing with anything."""
    if isinstance(answer, Stopped):
        failure = answer.failure
        if failure.kind == "syntax":
            return _stopped(failure)
        if answer.case is None or failure.kind in ("refusal", "crash"):
            return unchecked(failure.message, failure.line)
        return None
    if verdict := for_want_of_something(answer):
        return verdict
    if answer.found:
        return None
    if answer.load_error:
        return _stopped(answer.load_error)
    signature = f"{exercise.function}({', '.join(exercise.inputs)})"
    text = _("There is no function called `{name}`. Begin your answer with `def {signature}:`.")
    closest = get_close_matches(exercise.function, answer.functions, n=1, cutoff=0)
    if exercise.function in answer.functions:
        text = _("`{name}` is given another value after its `def`. Use a different variable name.")
    elif closest:
        text = _("There is no function called `{name}`. Rename `{other}` to `{name}`.")
    text = text.format(name=exercise.function, signature=signature, other="".join(closest))
    return Verdict(status="failed", feedback=text)


def _stopped(failure: Failure) -> Verdict:
    if failure.kind == "syntax":
        text = _("Python cannot read your code: {message}").format(message=failure.message)
    else:
        text = _("Your code raised `{type}` before the function could be called: {message}")
        text = text.format(type=failure.type, message=failure.message)
    return Verdict(status="failed", feedback=_at_line(text, failure.line), line=failure.line)


def _interrupted(
    exercise: Exercise, cases: Sequence[Case], answer: Stopped, solution: Report
) -> Verdict:
    """A limit, `input()` or `exit()` ended the run in the middle of a call."""
    assert answer.case is not None
    case, failure = cases[answer.case], answer.failure
    picture = draw(exercise, case, None, solution.calls[answer.case])
    text = _("`{call}` did not finish.").format(call=picture.call)
    return Verdict(
        status="failed",
        feedback=f"{text}\n\n{_at_line(failure.message, failure.line)}",
        counterexample=replace(picture, yours_text=_("did not finish")),
        line=failure.line,
    )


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


def _wrong(
    exercise: Exercise,
    cases: Sequence[Case],
    answer: Marked,
    solution: Report,
    mistake: Mistake | None,
) -> Verdict:
    paragraphs = []
    picture = line = None
    if answer.faults:
        number = _case_to_show(cases, answer)
        fault = answer.faults[number]
        case, call = cases[number], answer.report.calls[number]
        picture = draw(exercise, case, call, solution.calls[number], fault.about_input)
        line = call.error.line if call.error else None
        if fault.kind != "none" or len(answer.faults) < len(cases):
            paragraphs.append(_describe_case(exercise, case))
        paragraphs.append(_at_line(fault.text, line))
        if fault.result_is_right and not all(one.result_is_right for one in answer.faults.values()):
            paragraphs.append(_("On some other inputs, the result itself is wrong too."))
        if call.error and (cause := answer.report.load_error):
            text = _("Before that, `{type}` was raised outside the function: {message}")
            paragraphs.append(
                _at_line(text.format(type=cause.type, message=cause.message), cause.line)
            )
    if answer.breach:
        if not answer.faults:
            paragraphs.append(_("The results are right, but one rule is broken."))
        paragraphs.append(_at_line(answer.breach.text, answer.breach.line))
        line = line or answer.breach.line
    if mistake:
        paragraphs.append(mistake.feedback)
    elif pattern := _pattern(cases, answer):
        paragraphs.append(pattern)
    return Verdict(
        status="failed",
        feedback="\n\n".join(paragraphs),
        misconception=mistake.misconception if mistake else None,
        counterexample=picture,
        line=line,
        cases_passed=len(cases) - len(answer.faults),
    )


def _case_to_show(cases: Sequence[Case], answer: Marked) -> int:
    """The smallest that fails. But if all share memory wrongly, one cell would hardly show it."""
    smallest, fault = next(iter(answer.faults.items()))
    if fault.kind not in ("not-view", "not-copy") or len(answer.faults) < len(cases):
        return smallest
    telling = (
        number
        for number, other in answer.faults.items()
        if other.kind == fault.kind
        and any(len(one.values or ()) > 1 for one in tensors_in(answer.report.calls[number].result))
    )
    return next(telling, smallest)


def _at_line(text: str, line: int | None) -> str:
    return text if line is None else _("Line {line}: {text}").format(line=line, text=text)


def _describe_case(exercise: Exercise, case: Case) -> str:
    sentences = [_("Take `{call}`.").format(call=call_text(exercise, case))]
    for name, tensor in case.tensors.items():
        text = _("`{name}` has shape `{shape}`, strides `{strides}` and offset {offset}.")
        if tensor.layout.is_contiguous() and not tensor.layout.offset:
            text = _("`{name}` has shape `{shape}`.")
        sentences.append(text.format(name=name, **tensor.layout._asdict()))
    return paragraph(sentences)


def _pattern(cases: Sequence[Case], answer: Marked) -> str | None:
    """What the failing inputs have in common, when some inputs pass."""
    if len(answer.faults) in (0, len(cases)):
        return None
    failing = [cases[number].tensors.values() for number in answer.faults]
    if all(any(tensor.layout.offset for tensor in tensors) for tensors in failing):
        return _("It goes wrong only when an input does not start at slot 0 of its storage.")
    if all(any(not tensor.layout.is_contiguous() for tensor in tensors) for tensors in failing):
        return _("It goes wrong only when an input is not contiguous.")
    text = _("It is right on {passed} of the {count} inputs; this is the smallest of the others.")
    return text.format(passed=len(cases) - len(answer.faults), count=len(cases))
