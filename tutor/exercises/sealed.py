"""An exercise's visible checks as one line of text, for a handout.

It holds the visible inputs, what the solution gives on them, and the rules. It holds no code of
the teacher's, no hint, no known mistake, and nothing that derives from the secret but one count.
"""

import base64
import zlib
from pathlib import Path
from typing import Any

from msgspec import DecodeError, structs
from msgspec.json import decode, encode

from tensor_tutor.tutor.exercises.cases import Case
from tensor_tutor.tutor.exercises.checker import Examination, run_solution, smallest_first
from tensor_tutor.tutor.exercises.model import Exercise, Form, PythonParts, Rule
from tensor_tutor.tutor.exercises.observation import Report, Use, plan_of, spelt
from tensor_tutor.tutor.exercises.operations import stands_in_for
from tensor_tutor.tutor.exercises.python_cases import argument_from
from tensor_tutor.tutor.exercises.reference import flaw_in
from tensor_tutor.tutor.exercises.verdict import Verdict
from tensor_tutor.tutor.i18n import _, current_language, paragraph
from tensor_tutor.tutor.runner import BackendChoice, BackendName, Runner
from tensor_tutor.tutor.source.notebooks import SEAL
from tensor_tutor.tutor.trace.model import Record

_VERSION = "1"
_LARGEST = 64 * 2**20


class SealError(ValueError):
    """The text of a handout's checks cannot be read."""


class _Case(Record, frozen=True):
    arguments: dict[str, Any]
    leeway: int
    weights: dict[str, Any]
    random: tuple[str, ...]
    draws: int


class _Python(Record, frozen=True):
    form: Form
    built_with: tuple[str, ...]
    called_with: tuple[str, ...]
    compare: bool
    tolerance: float
    einops: bool


class Sealed(Record, frozen=True):
    """What a student's own computer needs to check an answer."""

    id: str
    function: str
    language: str
    backend: BackendName
    rules: tuple[Rule, ...]
    forbidden: tuple[str, ...]
    allowed: tuple[str, ...]
    python: _Python | None
    cases: tuple[_Case, ...]
    expected: Report
    hidden: int
    """How many more inputs the answer is graded on."""
    teachers_checks: int
    """How many of the file's checks run only then."""

    @classmethod
    def of(cls, exercise: Exercise, runner: Runner, backend: BackendChoice, seed: int) -> "Sealed":
        """Raises `ExerciseError` if the solution does not run."""
        cases, python = smallest_first(exercise, 0, runner, backend), exercise.python
        solution, used = run_solution(exercise, cases, runner, backend)
        if flaw := flaw_in(solution, cases):
            cause = _("the solution does not run: {type}: {message}")
            raise exercise.fault(("solution",), cause.format(type=flaw.type, message=flaw.message))
        assert isinstance(solution, Report)
        public = _Python.__struct_fields__
        return cls(
            id=exercise.id,
            function=exercise.function,
            language=current_language(),
            backend=used,
            rules=exercise.rules,
            forbidden=exercise.forbidden,
            allowed=exercise.allowed,
            python=_Python(*(getattr(python, name) for name in public)) if python else None,
            cases=tuple(map(_sealed_case, cases)),
            expected=_only_results(solution, exercise.forbidden),
            hidden=len(smallest_first(exercise, seed, runner, backend)) - len(cases),
            teachers_checks=len(python.checks) if python else 0,
        )

    @classmethod
    def read(cls, text: str) -> "Sealed":
        version, _colon, packed = text.removeprefix(SEAL).partition(":")
        if version.isdigit() and version != _VERSION:
            raise SealError(_("These checks need a newer version of Tensor Tutor."))
        try:
            return decode(zlib.decompressobj().decompress(_unpacked(packed), _LARGEST), type=cls)
        except (ValueError, zlib.error, DecodeError):
            cause = _("These checks are damaged. Copy their cell from the handout again.")
            raise SealError(cause) from None

    @property
    def text(self) -> str:
        return f"{SEAL}{_VERSION}:{base64.b64encode(zlib.compress(encode(self), 9)).decode()}"

    @property
    def still_hidden(self) -> str:
        sentences = [
            _("Visible inputs: {visible}. Hidden inputs, which count too: {hidden}.").format(
                visible=len(self.cases), hidden=self.hidden
            )
        ]
        if self.teachers_checks:
            text = _("Further checks on each result, made only in grading: {count}.")
            sentences.append(text.format(count=self.teachers_checks))
        return paragraph(sentences)

    def check(self, source: str, runner: Runner) -> Verdict:
        """The verdict on the visible inputs, in the current language."""
        backend: BackendChoice = "auto"
        if self.backend == "torch" and "torch" in runner.backends:
            backend = "torch"
        known = (list(map(_opened_case, self.cases)), self.expected)
        verdict = Examination(
            self._exercise(), source, runner, backend=backend, known=known
        ).verdict()
        if not verdict.passed:
            return verdict
        if self.python and not self.python.compare:
            text = _("The shapes and dtypes are right. The values are checked only in grading.")
            verdict = structs.replace(verdict, status="unchecked", feedback=text)
        return structs.replace(verdict, feedback=f"{verdict.feedback}\n\n{self.still_hidden}")

    def _exercise(self) -> Exercise:
        """With only what marking reads."""
        python = self.python and PythonParts(
            **structs.asdict(self.python), source="", checks=(), starts={}
        )
        fields: dict[str, Any] = {
            name: getattr(self, name)
            for name in ("id", "function", "rules", "forbidden", "allowed")
        }
        fields |= {"inputs": dict.fromkeys(self.cases[0].arguments), "python": python}
        return Exercise.model_construct(**fields, path=Path(self.id), lines={})


def _unpacked(packed: str) -> bytes:
    return base64.b64decode(packed, validate=True)


def _sealed_case(case: Case) -> _Case:
    arguments = {name: spelt(value) for name, value in case.arguments.items()}
    return _Case(arguments=arguments, leeway=case.leeway, **plan_of(case))


def _opened_case(case: _Case) -> Case:
    arguments, weights = (
        {name: argument_from(value) for name, value in values.items()}
        for values in (case.arguments, case.weights)
    )
    return Case(
        arguments, leeway=case.leeway, weights=weights, random=case.random, draws=case.draws
    )


def _only_results(solution: Report, forbidden: tuple[str, ...]) -> Report:
    """A report also lists the solution's operations, which would all but spell it out.

    Those stay that do a forbidden operation's work, since an answer may then use them too.
    """
    calls = []
    for call in solution.calls:
        kept = (
            name for name in call.operations if any(stands_in_for(name, no) for no in forbidden)
        )
        error = call.error and structs.replace(call.error, message="", span=None)
        operations = dict.fromkeys(kept, Use(1, None))
        calls.append(structs.replace(call, operations=operations, error=error, objection=None))
    return Report(
        found=True,
        functions=(),
        load_error=None,
        loop_line=None,
        mentions=dict.fromkeys(solution.mentions),
        calls=tuple(calls),
    )
