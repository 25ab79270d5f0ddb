"""An answer fails only if it was run and was wrong, or is not there.

So a failure gets a second look: past a syntax error elsewhere, under a misspelt name, and with the
other values that the file gives to the names it uses.
"""

import re
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher

from msgspec.structs import replace

from tensor_tutor.tutor.exercises.observation import Report, Stopped
from tensor_tutor.tutor.exercises.verdict import Verdict
from tensor_tutor.tutor.exercises.worker.loading import AnswerCode
from tensor_tutor.tutor.exercises.worker.readings import Reading, Rival
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source import SourceError
from tensor_tutor.tutor.source.pieces import COMPILING, TOO_DEEP, pieces_of
from tensor_tutor.tutor.trace.model import Failure

MOST_NAMES_TRIED = 4
_MISSPELT = 0.8
_AT_THE_MARGIN = re.compile(r"^(?!import torch\s*$)[^\s#)]", re.MULTILINE)
_DEVICE = re.compile(r"\b(?:CUDA|NVIDIA|XPU|MPS|mps|accelerator)\b")
_DEVICE_ERRORS = ("AssertionError", "RuntimeError", "NotImplementedError", "AcceleratorError")

Attempt = Callable[[str, str, Reading], tuple[Verdict, Report | Stopped]]
"""Checks the function of some name in some source, by one reading."""


def fair_verdict(source: str, name: str, attempt: Attempt) -> Verdict:
    first, run = attempt(source, name, "defined")
    if isinstance(run, Stopped) and run.failure.kind == "syntax":
        verdict = _past_syntax_error(source, name, attempt, first, run.failure)
    else:
        verdict = _second_look(source, name, attempt, first, run)
    return replace(verdict, backend=verdict.backend or first.backend, cases=first.cases)


def unchecked(reason: str, line: int | None = None) -> Verdict:
    text = _("Your answer could not be checked, so it counts as neither right nor wrong.")
    return Verdict(status="unchecked", feedback=f"{text}\n\n{reason}", line=line)


def for_want_of_something(answer: Report) -> Verdict | None:
    """The verdict on an answer that raised because this computer lacks what it asked for."""
    errors = [call.error for call in answer.calls if call.error]
    # What fails outside the function shows inside it as a name that is missing.
    lacks_name = any(one.type in ("NameError", "AttributeError") for one in errors)
    outside = answer.load_error if lacks_name or not answer.found else None
    for error in [outside, *errors] if outside else errors:
        if error.type in _DEVICE_ERRORS and _DEVICE.search(error.message):
            text = _("It asks for a GPU, and answers are checked on the CPU. Leave the device out.")
            return unchecked(text, error.line)
        if error.type == "ImportError" and "relative import" in error.message:
            return unchecked(_("It imports a file that did not come with it."), error.line)
        if error.type in ("ModuleNotFoundError", "FileNotFoundError"):
            return unchecked(error.message, error.line)
    return None


def likeliest(name: str, others: Iterable[str]) -> list[str]:
    """The functions that may be the one called `name`, the closest in spelling first."""
    others = {other for other in others if not other.lower().startswith(("test", "main"))}
    return sorted(others, key=lambda other: (-_likeness(name, other), other))[:MOST_NAMES_TRIED]


def is_misspelling(name: str, other: str) -> bool:
    return _likeness(name, other) >= _MISSPELT


def _likeness(name: str, other: str) -> float:
    first, second = (one.replace("_", "").casefold() for one in (name, other))
    return SequenceMatcher(None, first, second).ratio()


def _second_look(
    source: str, name: str, attempt: Attempt, verdict: Verdict, run: Report | Stopped
) -> Verdict:
    if isinstance(run, Report) and not run.found and name not in run.functions:
        verdict = _under_another_name(source, name, attempt, run.functions) or verdict
    return _among_readings(source, name, attempt, verdict)


def _past_syntax_error(
    source: str, name: str, attempt: Attempt, verdict: Verdict, error: Failure
) -> Verdict:
    try:
        (pieces,) = pieces_of([source])
    except SourceError:
        return verdict
    broken = [piece for piece in pieces if piece.error]
    if broken and not any(piece.defines(name) for piece in broken):
        rest = "\n".join(piece.if_valid for piece in pieces)
        other = _second_look(rest, name, attempt, *attempt(rest, name, "defined"))
        if other.status != "failed" or other.cases_passed:
            note = _("Python cannot read line {line}, which the answer does not need: {message}")
            return _with_note(other, note.format(line=error.line or 1, message=error.message))
    if any(piece.may_be_newer for piece in broken):
        text = _("It seems to be written for a newer Python than the checker's: {message}")
        return unchecked(text.format(message=error.message), error.line)
    return verdict


def _under_another_name(
    source: str, name: str, attempt: Attempt, functions: Iterable[str]
) -> Verdict | None:
    misspelt = None
    for other in likeliest(name, functions):
        verdict = _among_readings(source, other, attempt, attempt(source, other, "defined")[0])
        rename = _("There is no function called `{name}`. Rename `{other}` to `{name}`.")
        rename = rename.format(name=name, other=other)
        if is_misspelling(name, other):
            if verdict.passed:
                return _with_note(verdict, rename)
            misspelt = misspelt or _with_note(verdict, rename)
        elif verdict.passed:
            text = _("`{other}` gives the right results, but may not be meant as the answer.")
            return unchecked(f"{text.format(other=other)} {rename}")
    return misspelt


def _among_readings(source: str, name: str, attempt: Attempt, verdict: Verdict) -> Verdict:
    for rival in _rivals(source, name):
        if verdict.passed and not rival.contests:
            continue
        other = attempt(source, name, rival.reading)[0]
        if other.passed != verdict.passed:
            return other if other.passed and rival.plain else _two_readings(rival)
        is_better = other.status == "unchecked" or other.cases_passed > verdict.cases_passed
        if verdict.status == "failed" and rival.plain and is_better:
            verdict = other
    return verdict


def _rivals(source: str, name: str) -> list[Rival]:
    # Most answers are one `def`, which can be read in only one way.
    if len(_AT_THE_MARGIN.findall(source)) < 2:
        return []
    try:
        with COMPILING:
            return AnswerCode(source, name).rivals
    except (SyntaxError, *TOO_DEEP):
        return []


def _two_readings(rival: Rival) -> Verdict:
    text = _(
        "`{name}` is given another value after the answer's `def`, and the answer is right with "
        "only one of the two. Keep the one that is meant, or rename the other."
    )
    return unchecked(text.format(name=rival.name), rival.line)


def _with_note(verdict: Verdict, note: str) -> Verdict:
    return replace(verdict, feedback=f"{verdict.feedback}\n\n{note}")
