"""The course with its runner. Code that the course holds is run once, for all visitors."""

from functools import cached_property

from tensor_tutor.lessons.activities.recent_runs import RecentRuns
from tensor_tutor.lessons.catalog import Course, Example, Lesson, Prediction
from tensor_tutor.lessons.catalog.api_lessons import teaching_lessons
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.lessons.examples.numpy_pairs import PAIRS
from tensor_tutor.lessons.examples.starters import MODELS, PARTING, STARTERS
from tensor_tutor.tutor.exercises import Counterexample, Exercise, example
from tensor_tutor.tutor.reference.entries import is_example
from tensor_tutor.tutor.runner import Runner
from tensor_tutor.tutor.trace.model import Trace

_MOST_TRACES = 2000
"""Practice never runs out of programs."""


class CourseRuns:
    def __init__(self, course: Course, runner: Runner) -> None:
        self.course, self.runner = course, runner
        self.recent = RecentRuns()
        self._traces: dict[tuple[str, str, tuple[int, ...]], Trace] = {}
        self._examples: dict[str, Counterexample | None] = {}

    def trace(self, source: str, backend: str = "auto", cells: tuple[int, ...] = ()) -> Trace:
        """Only for code that the product wrote: it runs for anyone, confined or not."""
        trace = self._traces.get((source, backend, cells))
        if trace is None:
            trace = self.runner.run(source, backend=backend, show_last=True, cells=cells)
            if trace.error is not None and trace.error.kind in ("limit", "crash", "refusal"):
                # A busy moment may be to blame, and a refusal is in one visitor's language.
                return trace
            if len(self._traces) >= _MOST_TRACES:
                self._traces.clear()
            self._traces[source, backend, cells] = trace
        return trace

    def example(self, exercise: Exercise) -> Counterexample | None:
        """One call of an exercise's solution."""
        if self._examples.get(exercise.id) is None:
            self._examples[exercise.id] = example(exercise, self.runner)
        return self._examples[exercise.id]

    def is_course_code(self, source: str) -> bool:
        """Whether this is a program that the product itself offers."""
        return source in self._programs or is_example(source)

    def figure(self, key: str) -> tuple[Lesson, Example | Prediction] | None:
        """The block with code that `Lesson.key` names, in the reader's language."""
        lesson = next((one for one in self._lessons if key.startswith(f"{one.id}/")), None)
        if lesson is None:
            return None
        return next(((lesson, one) for one in lesson.figures if lesson.key(one) == key), None)

    @cached_property
    def lessons_by_api_name(self) -> dict[str, Lesson]:
        return teaching_lessons(self.course)

    @cached_property
    def _lessons(self) -> tuple[Lesson, ...]:
        return (*self.course.lessons, load_myths())

    @cached_property
    def _programs(self) -> set[str]:
        return {
            *(starter.source for starter in (*STARTERS, *MODELS, PARTING)),
            *(source for pair in PAIRS for source in (pair.numpy, pair.torch)),
            *(block.code.source for lesson in self._lessons for block in lesson.figures),
        }
