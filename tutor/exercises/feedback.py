"""Putting what the checker found into words, in the current language."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from msgspec.structs import replace

from tensor_tutor.tutor.exercises.aspects import fault_in, showing
from tensor_tutor.tutor.exercises.cases import Case
from tensor_tutor.tutor.exercises.drawing import draw, values_text
from tensor_tutor.tutor.exercises.errors import explain
from tensor_tutor.tutor.exercises.fairness import for_want_of_something, unchecked
from tensor_tutor.tutor.exercises.marking import Marked
from tensor_tutor.tutor.exercises.model import Exercise, Mistake
from tensor_tutor.tutor.exercises.observation import Report, Stopped, tensors_in
from tensor_tutor.tutor.exercises.reference import flaw_in
from tensor_tutor.tutor.exercises.style import find_breach
from tensor_tutor.tutor.exercises.verdict import Verdict
from tensor_tutor.tutor.i18n import _, paragraph
from tensor_tutor.tutor.runner import BackendName
from tensor_tutor.tutor.trace.model import Failure, Trace

_MOST_VALUES_QUOTED = 12


@dataclass(frozen=True)
class Findings:
    """All that one run of an answer has shown."""

    exercise: Exercise
    cases: Sequence[Case]
    answer: Report | Stopped
    backend: BackendName
    solution: Report | Stopped | None = None
    marked: Marked | None = None
    mistake: Mistake | None = None
    trace: Trace | None = None
    """Of the call that is shown, if it raised."""

    def verdict(self) -> Verdict:
        """In the language that is current now. No code is run."""
        verdict = never_called(self.exercise, self.answer) or self._compared()
        return replace(verdict, backend=self.backend, cases=len(self.cases))

    def _compared(self) -> Verdict:
        cases, solution = self.cases, self.solution
        assert solution is not None
        if flaw := flaw_in(solution, cases):
            text = _("The exercise's own solution did not run: {reason}")
            return unchecked(text.format(reason=flaw.message))
        assert isinstance(solution, Report)
        if isinstance(self.answer, Stopped):
            return _interrupted(self.exercise, cases, self.answer, solution)
        assert self.marked is not None
        if self.marked.is_right:
            text = _("Correct on all {count} inputs.").format(count=len(cases))
            return Verdict(status="passed", feedback=text, cases_passed=len(cases))
        return _wrong(self.exercise, cases, self.marked, solution, self.mistake, self.trace)


def never_called(exercise: Exercise, answer: Report | Stopped) -> Verdict | None:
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
    signature = f"{exercise.function}({', '.join(exercise.parameters)})"
    text = _("There is no function called `{name}`. Begin your answer with `def {signature}:`.")
    closest = get_close_matches(exercise.function, answer.functions, n=1, cutoff=0)
    if exercise.function in answer.functions:
        text = _("`{name}` is given another value after its `def`. Use a different variable name.")
    elif closest:
        text = _("There is no function called `{name}`. Rename `{other}` to `{name}`.")
    if exercise.form != "function" and exercise.function not in answer.functions:
        text = _("There is no class called `{name}`. Keep the name that the starter gives it.")
    text = text.format(name=exercise.function, signature=signature, other="".join(closest))
    return Verdict(status="failed", feedback=text)


def _stopped(failure: Failure) -> Verdict:
    if failure.kind == "syntax":
        text = _("Python cannot read your code: {message}").format(message=failure.message)
    else:
        text = _("Your code raised `{type}` before the function could be called: {message}")
        text = text.format(type=failure.type, message=failure.message)
    paragraphs = [_at_line(text, failure.line), *explain(failure)]
    return Verdict(status="failed", feedback="\n\n".join(paragraphs), line=failure.line)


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


def _wrong(
    exercise: Exercise,
    cases: Sequence[Case],
    answer: Marked,
    solution: Report,
    mistake: Mistake | None,
    trace: Trace | None,
) -> Verdict:
    paragraphs = []
    picture = line = None
    if answer.faults:
        number = case_to_show(cases, answer)
        case, call = cases[number], answer.report.calls[number]
        # The marking's own words are in the language of its time.
        fault = fault_in(exercise, case, call, solution.calls[number])
        assert fault is not None
        sides = (showing(one, fault) for one in (call, solution.calls[number]))
        picture = draw(exercise, case, next(sides), next(sides), fault.about_input, fault.aspect)
        line = call.error.line if call.error else None
        if fault.kind != "none" or len(answer.faults) < len(cases):
            paragraphs.append(_describe_case(picture.call, case))
        paragraphs.append(_at_line(fault.text, line))
        if call.error and not mistake:
            paragraphs += explain(call.error, trace)
        if fault.result_is_right and not all(one.result_is_right for one in answer.faults.values()):
            paragraphs.append(_("On some other inputs, the result itself is wrong too."))
        if call.error and (cause := answer.report.load_error):
            text = _("Before that, `{type}` was raised outside the function: {message}")
            paragraphs.append(
                _at_line(text.format(type=cause.type, message=cause.message), cause.line)
            )
    if breach := find_breach(exercise, answer.report, solution):
        if not answer.faults:
            paragraphs.append(_("The results are right, but one rule is broken."))
        paragraphs.append(_at_line(breach.text, breach.line))
        line = line or breach.line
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


def case_to_show(cases: Sequence[Case], answer: Marked) -> int:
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


def _describe_case(call: str, case: Case) -> str:
    sentences = [_("Take `{call}`.").format(call=call)]
    for name, tensor in case.tensors.items():
        text = _("`{name}` has shape `{shape}`, strides `{strides}` and offset {offset}.")
        if tensor.layout.is_contiguous() and not tensor.layout.offset:
            text = _("`{name}` has shape `{shape}`.")
        sentences.append(text.format(name=name, **tensor.layout._asdict()))
        if case.leeway > 1 and tensor.layout.numel <= _MOST_VALUES_QUOTED:
            sentences.append(_("It holds `{values}`.").format(values=values_text(tensor)))
    for name, layer in case.layers.items():
        code = layer.code.replace("torch.nn.", "nn.")
        sentences.append(_("`{name}` is `{layer}`.").format(name=name, layer=code))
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
    text = _("It is right on {passed} of the {count} inputs; this is the simplest of the others.")
    return text.format(passed=len(cases) - len(answer.faults), count=len(cases))
