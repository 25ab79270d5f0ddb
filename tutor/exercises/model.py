"""An exercise, as its file describes it. docs/exercises.md is the manual of the format."""

import ast
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    PlainValidator,
    StringConstraints,
)

from tensor_tutor.tutor.exercises.formula import Formula, Range
from tensor_tutor.tutor.exercises.operations import GROUPS
from tensor_tutor.tutor.i18n import N_, SOURCE_LANGUAGE, _, current_language

ID_PATTERN = r"^[a-z0-9]+(-[a-z0-9]+)*$"
ANY_DIMS = "..."
"""In a shape, this stands for any number of dims."""

Difficulty = Literal["easy", "medium", "hard"]
Dtype = Literal["bool", "uint8", "int32", "int64", "float32", "float64"]
Domain = Literal["any", "non-negative", "positive", "values"]
"""The numbers that an exercise's prompt allows in a tensor."""
LayoutKind = Literal["contiguous", "offset", "permuted", "stepped", "expanded"]
Rule = Literal[
    "view",
    "view-if-possible",
    "copy",
    "contiguous",
    "strides",
    "keeps-inputs",
    "in-place",
    "no-loops",
]
Form = Literal["function", "module", "autograd"]
"""What an answer defines: a function, an `nn.Module` or an `autograd.Function`."""
KeyPath = tuple[str | int, ...]
"""The keys and list positions that lead to one value of a file."""

_COMPARES = re.compile(r"clamp\w*|clip_?|[gl][te]|eq|ne")
_REQUIREMENTS: dict[Rule, str] = {
    "view": N_("Return a view: copy nothing."),
    "view-if-possible": N_("Copy only when there is no other way."),
    "copy": N_("Return a copy that shares no memory with the inputs."),
    "contiguous": N_("The result is contiguous."),
    "strides": N_("The strides must match too."),
    "keeps-inputs": N_("Leave the inputs as they are."),
    "in-place": N_("Change the input itself."),
    "no-loops": N_("No loops or comprehensions."),
}


def _by_language(value: Any) -> Any:
    return {SOURCE_LANGUAGE: value} if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _scalar_text(value: Any) -> str:
    if not isinstance(value, str | int | float):
        raise ValueError(_("expected a number or a formula"))
    return str(value)


def _dim(value: Any) -> Formula | None:
    return None if value == ANY_DIMS else Formula(_scalar_text(value))


def _range(value: Any) -> Range:
    return Range.parse(_scalar_text(value))


def _one_run_of_dims(shape: tuple[Formula | None, ...]) -> tuple[Formula | None, ...]:
    if shape.count(None) > 1:
        raise ValueError(_("a shape may have only one `{dots}`").format(dots=ANY_DIMS))
    return shape


_Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}$")]
_Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_]\w*$")]
_Id = Annotated[str, StringConstraints(pattern=ID_PATTERN)]
_Range = Annotated[Range, PlainValidator(_range)]
_Dim = Annotated[Formula | None, PlainValidator(_dim)]
Text = Annotated[dict[_Language, _Words], BeforeValidator(_by_language), Field(min_length=1)]
"""The same Markdown in each language."""


def translated(text: Text) -> str:
    return text.get(current_language()) or text.get(SOURCE_LANGUAGE) or next(iter(text.values()))


@lru_cache(maxsize=256)
def _thresholds(code: str) -> list[float]:
    tests = [
        node
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Compare)
        or (isinstance(node, ast.Call) and _COMPARES.fullmatch(getattr(node.func, "attr", "")))
    ]
    nodes = (node for test in tests for node in ast.walk(test))
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    numbers = (value for value in values if isinstance(value, int | float))
    return sorted({number for number in numbers if 0 < number < 2**20 and number % 0.25 == 0})


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class TensorInput(_Part):
    """The tensors that one parameter may be given."""

    shape: Annotated[tuple[_Dim, ...], AfterValidator(_one_run_of_dims)]
    """None stands for `...`."""
    dtype: Annotated[tuple[Dtype, ...], BeforeValidator(_as_list), Field(min_length=1)] = (
        "float32",
    )
    values: _Range | None = None
    domain: Domain | None = None
    layout: Annotated[tuple[LayoutKind, ...], BeforeValidator(_as_list), Field(min_length=1)] = (
        "contiguous",
        "offset",
        "permuted",
        "stepped",
    )


def _input(value: Any) -> TensorInput | Range | Formula:
    if isinstance(value, dict):
        return TensorInput.model_validate(value)
    text = _scalar_text(value)
    return Range.parse(text) if ".." in text else Formula(text)


Input = Annotated[TensorInput | Range | Formula, PlainValidator(_input)]


class Mistake(_Part):
    """A wrong answer that people really give, and what to tell them."""

    misconception: _Id
    code: str
    feedback_text: Text = Field(alias="feedback")

    @property
    def feedback(self) -> str:
        return translated(self.feedback_text)


class _Task(_Part):
    """What both forms of file hold."""

    function: _Name
    kind: Literal["function", "fix", "layout"] = "function"
    difficulty: Difficulty
    puzzle: bool = False
    title_text: Text = Field(alias="title")
    prompt_text: Text = Field(alias="prompt")
    starter: str
    rules: Annotated[tuple[Rule, ...], BeforeValidator(_as_list)] = ()
    forbidden: Annotated[tuple[_Name, ...], BeforeValidator(_as_list)] = ()
    hint_texts: tuple[Text, ...] = Field(alias="hints", min_length=1)
    solution: str
    explanation_text: Text = Field(alias="explanation")
    mistakes: tuple[Mistake, ...] = ()


class Definition(_Task):
    """Everything that a YAML file holds."""

    version: Annotated[Literal["1", "2"], BeforeValidator(str)]
    sizes: dict[_Name, _Range] = {}
    inputs: dict[_Name, Input]
    examples: tuple[dict[_Name, JsonValue], ...] = Field(min_length=1)


class PythonDefinition(_Task):
    """The settings and the answers of a Python file."""

    version: Annotated[Literal["1"], BeforeValidator(str)]
    allowed: Annotated[tuple[_Name, ...], BeforeValidator(_as_list)] = ()


@dataclass(frozen=True)
class PythonParts:
    """What only a Python file has."""

    form: Form
    built_with: tuple[str, ...]
    """The parameters of a module's `__init__`."""
    called_with: tuple[str, ...]
    source: str
    """The solution, inputs and checks, on the file's own lines. No learner's worker gets it."""
    checks: tuple[str, ...]
    compare: bool
    """Whether values must be the solution's, besides passing the checks."""
    tolerance: float
    einops: bool
    """Whether the exercise is about that library, so that its calls count under their names."""
    starts: dict[KeyPath, int]
    """For each answer in the file, what to add to one of its lines to get the file's."""


class Exercise(Definition):
    """An exercise. Its text properties are Markdown, in the current language."""

    id: _Id
    path: Path
    lines: dict[KeyPath, int] = Field(repr=False)
    allowed: tuple[str, ...] = ()
    python: PythonParts | None = None

    @property
    def form(self) -> Form:
        return self.python.form if self.python else "function"

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the inputs, in order."""
        if self.python is None:
            return tuple(self.inputs)
        return tuple(dict.fromkeys((*self.python.built_with, *self.python.called_with)))

    @property
    def title(self) -> str:
        return translated(self.title_text)

    @property
    def prompt(self) -> str:
        return translated(self.prompt_text)

    @property
    def hints(self) -> tuple[str, ...]:
        """From a nudge to nearly the answer."""
        return tuple(translated(hint) for hint in self.hint_texts)

    @property
    def explanation(self) -> str:
        """Why the solution works."""
        return translated(self.explanation_text)

    @property
    def requirements(self) -> tuple[str, ...]:
        """What is checked besides the values, shape and dtype, one sentence each."""
        sentences = [_(_REQUIREMENTS[rule]) for rule in self.rules]
        if self.forbidden:
            names = ", ".join(f"`{name}`" for name in self.forbidden)
            sentences.append(_("Not allowed, under any name: {names}.").format(names=names))
        if self.allowed:
            names = ", ".join(
                _(GROUPS[one][0]) if one in GROUPS else f"`{one}`" for one in self.allowed
            )
            sentences.append(_("Use only: {names}.").format(names=names))
        return tuple(sentences)

    @property
    def texts(self) -> dict[KeyPath, Text]:
        """Every piece of text, by its place in the file."""
        texts: dict[KeyPath, Text] = {
            ("title",): self.title_text,
            ("prompt",): self.prompt_text,
            ("explanation",): self.explanation_text,
        }
        for number, hint in enumerate(self.hint_texts):
            texts["hints", number] = hint
        for number, mistake in enumerate(self.mistakes):
            texts["mistakes", number, "feedback"] = mistake.feedback_text
        return texts

    @property
    def languages(self) -> tuple[str, ...]:
        """The languages that have every piece of text."""
        texts = self.texts.values()
        return tuple(name for name in self.title_text if all(name in text for text in texts))

    @property
    def numbers(self) -> dict[str, Range]:
        """The whole numbers that vary between cases, in the order that they are drawn."""
        ranges = {name: given for name, given in self.inputs.items() if isinstance(given, Range)}
        return self.sizes | ranges

    @property
    def tensors(self) -> dict[str, TensorInput]:
        inputs = self.inputs.items()
        return {name: given for name, given in inputs if isinstance(given, TensorInput)}

    @property
    def means_nan(self) -> bool:
        """Whether the solution asks for NaN by name, so that NaN in its result is no accident."""
        return re.search(r"""\.nan\b|["']nan["']""", self.solution, re.IGNORECASE) is not None

    @property
    def thresholds(self) -> list[float]:
        """The numbers that the solution compares with or clamps to, if floats hold them exactly."""
        return _thresholds(self.solution)

    def domain_of(self, name: str) -> Domain | None:
        """None if the file does not say what its prompt allows in this tensor."""
        tensor = self.tensors[name]
        is_free = tensor.values is None and self.version != "1"
        return tensor.domain or ("any" if is_free else None)

    def fault(self, place: KeyPath, cause: str, *, lines_down: int = 0) -> "ExerciseError":
        """An error that points at one value of the file."""
        if self.python and lines_down and place in self.python.starts:
            return ExerciseError(self.path, max(self.python.starts[place] + lines_down, 1), cause)
        return ExerciseError(self.path, line_of(self.lines, place) + lines_down, cause)


class ExerciseError(ValueError):
    """A fault in an exercise's file. It reads `file:line: cause`."""

    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path = path
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.cause}"


def line_of(lines: dict[KeyPath, int], place: KeyPath) -> int:
    """The line of a place, or else of the nearest place that encloses it."""
    while place and place not in lines:
        place = place[:-1]
    return lines.get(place, 1)
