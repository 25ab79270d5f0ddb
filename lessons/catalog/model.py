"""A lesson as data: prose, examples, predictions and the places of its exercises."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tensor_tutor.tutor.exercises import Exercise
from tensor_tutor.tutor.i18n import N_, current_language
from tensor_tutor.tutor.practice import Kind
from tensor_tutor.tutor.trace.model import Trace

Tone = Literal["note", "trap", "recap"]

ASIDE_TITLES = {"note": N_("Good to know"), "trap": N_("The trap"), "recap": N_("Recap")}


class LessonError(Exception):
    """A fault in a lesson's files, as `file:line: cause`."""

    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{path}:{line}: {cause}")


@dataclass(frozen=True)
class Code:
    """A whole program, shared by all of a lesson's languages."""

    source: str
    line_offset: int
    """Add this to a line of `source` to get its line in the lesson's file."""
    first_line: int | None = None
    """The line of `source` where the picture starts. By default, the last line with a step."""
    fails: bool = False
    varies: bool = False
    """Its values or output differ from run to run."""
    image: bool = False
    """The picture opens in the Image view."""
    notes: bool = False
    """Its warnings and its error's explanation are shown under the picture."""

    def first_step(self, trace: Trace) -> int:
        lines = [step.span.line for step in trace.steps]
        wanted = self.first_line or max(lines, default=0)
        # A line of a function runs after the lines below it that make its input.
        if wanted in lines:
            return lines.index(wanted)
        return next((number for number, line in enumerate(lines) if line >= wanted), 0)


@dataclass(frozen=True)
class Prose:
    markdown: str


@dataclass(frozen=True)
class Aside:
    tone: Tone
    markdown: str


@dataclass(frozen=True)
class Example:
    id: str
    line: int
    code: Code
    caption: str


@dataclass(frozen=True)
class Prediction:
    id: str
    line: int
    code: Code
    kind: Kind
    subject: str
    """The Python expression that is asked about."""
    question: str
    explanation: str
    misconception: str | None = None

    @property
    def source(self) -> str:
        return self.code.source


@dataclass(frozen=True)
class ExerciseSlot:
    id: str
    line: int


@dataclass(frozen=True)
class Claim:
    """Words of a lesson, and the code that tries them. Learners see neither."""

    line: int
    quotes: tuple[str, ...]
    code: Code
    figure: str | None
    """The id of the example or prediction whose code runs first."""


Block = Prose | Aside | Example | Prediction | ExerciseSlot


def markdown_in(block: Block) -> dict[str, str]:
    """By the name of its field."""
    names = ("markdown", "caption", "question", "explanation")
    return {name: getattr(block, name) for name in names if hasattr(block, name)}


@dataclass(frozen=True)
class LessonText:
    """A lesson in one language."""

    path: Path
    title: str
    goal: str
    minutes: int
    blocks: tuple[Block, ...]
    claims: tuple[Claim, ...] = ()


@dataclass(frozen=True)
class Lesson:
    id: str
    texts: Mapping[str, LessonText]
    """By language. The first one holds the code."""
    exercises: tuple[Exercise, ...]
    """All those in its folder, easy to hard."""

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(self.texts)

    @property
    def original(self) -> LessonText:
        return next(iter(self.texts.values()))

    @property
    def folder(self) -> Path:
        return self.original.path.parent

    @property
    def text(self) -> LessonText:
        """In the reader's language, if it has been translated."""
        return self.texts.get(current_language(), self.original)

    @property
    def examples(self) -> tuple[Example, ...]:
        return tuple(block for block in self.text.blocks if isinstance(block, Example))

    @property
    def predictions(self) -> tuple[Prediction, ...]:
        return tuple(block for block in self.text.blocks if isinstance(block, Prediction))

    @property
    def figures(self) -> tuple[Example | Prediction, ...]:
        """The blocks that hold code."""
        return (*self.examples, *self.predictions)

    @property
    def placed_exercises(self) -> tuple[Exercise, ...]:
        """Those that the text places, in its order. Finishing the lesson takes these."""
        slots = [block for block in self.original.blocks if isinstance(block, ExerciseSlot)]
        return tuple(self.exercise(slot.id) for slot in slots)

    @property
    def extra_exercises(self) -> tuple[Exercise, ...]:
        placed = {exercise.id for exercise in self.placed_exercises}
        return tuple(exercise for exercise in self.exercises if exercise.id not in placed)

    def exercise(self, id: str) -> Exercise:
        return next(exercise for exercise in self.exercises if exercise.id == id)

    def key(self, block: Example | Prediction) -> str:
        """The name under which a learner's work on `block` is stored."""
        return f"{self.id}/{block.id}"
