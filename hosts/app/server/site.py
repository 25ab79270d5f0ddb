"""What all visitors of one server share: the course, the workers and the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tensor_tutor.hosts.app.server.guard import LaunchToken
from tensor_tutor.lessons.catalog import Course
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.lessons.examples.numpy_pairs import PAIRS
from tensor_tutor.lessons.examples.starters import PARTING, STARTERS
from tensor_tutor.tutor.costs.bench import Bench
from tensor_tutor.tutor.exercises import Counterexample, Exercise, example
from tensor_tutor.tutor.homework.hand_in import HandIn
from tensor_tutor.tutor.reference.entries import is_example
from tensor_tutor.tutor.runner import Runner
from tensor_tutor.tutor.store import Store
from tensor_tutor.tutor.trace.model import Trace

DRAFT_BYTES = 200_000
_MOST_TRACES = 2000
"""Practice never runs out of programs."""

PLAYGROUND = "playground"
LINKED_PLAYGROUND = "playground/link"
COMPARE = "compare"

_PAGE_EDITORS = {PLAYGROUND, LINKED_PLAYGROUND, COMPARE} | {
    pair.place(side) for pair in PAIRS for side in ("numpy", "torch")
}
_PAGE_PROGRAMS = {starter.source for starter in (*STARTERS, PARTING)} | {
    source for pair in PAIRS for source in (pair.numpy, pair.torch)
}


def exercise_place(exercise: Exercise) -> str:
    return f"exercise:{exercise.id}"


@dataclass(frozen=True)
class Site:
    course: Course
    runner: Runner
    store: Store
    address: str
    """Where to point a browser, with the launch token if there is one."""
    host_names: frozenset[str]
    token: LaunchToken | None
    """Needed to run one's own code unconfined. There is none if no worker can be unconfined."""
    talk: Path | None = None
    """The file that `tensor-tutor present` was given. It is read again at each refresh."""
    homework: HandIn | None = None
    costs: Bench = field(default_factory=Bench)
    _traces: dict[tuple[str, str], Trace] = field(default_factory=dict)
    _examples: dict[str, Counterexample | None] = field(default_factory=dict)

    def course_trace(self, source: str, backend: str = "auto") -> Trace:
        """The trace of code that the course holds, run once for all visitors."""
        trace = self._traces.get((source, backend))
        if trace is None:
            trace = self.runner.run(source, backend=backend, show_last=True)
            if trace.error is not None and trace.error.kind in ("limit", "crash", "refusal"):
                # A busy moment may be to blame, and a refusal is in one visitor's language.
                return trace
            if len(self._traces) >= _MOST_TRACES:
                self._traces.clear()
            self._traces[source, backend] = trace
        return trace

    def exercise_example(self, exercise: Exercise) -> Counterexample | None:
        """One call of an exercise's solution, run once for all visitors."""
        if self._examples.get(exercise.id) is None:
            self._examples[exercise.id] = example(exercise, self.runner)
        return self._examples[exercise.id]

    def is_course_code(self, source: str) -> bool:
        """Whether this is a program that the server itself offers, and so may run for anyone."""
        return source in self._programs or is_example(source)

    @cached_property
    def _programs(self) -> set[str]:
        lessons = (*self.course.lessons, load_myths())
        return _PAGE_PROGRAMS | {block.code.source for each in lessons for block in each.figures}

    def has_editor(self, place: str) -> bool:
        """Whether drafts may be stored under this name."""
        return place in _PAGE_EDITORS or any(
            place in map(lesson.key, lesson.figures)
            or place in map(exercise_place, lesson.exercises)
            for lesson in (*self.course.lessons, load_myths())
        )

    def withholds(self, exercise: Exercise) -> bool:
        """Whether this is set as homework, so that its hints and solution must not be shown."""
        if self.homework is None:
            return False
        functions = {problem.name for problem in self.homework.assignment.problems}
        return exercise.function in functions and not self.homework.released

    def close(self) -> None:
        if self.homework is not None:
            self.homework.close()
        self.costs.close()
        self.runner.close()
        self.store.close()


_serving: list[Site] = []


@contextmanager
def serving(site: Site) -> Iterator[None]:
    """Make `site` the one that pages see, and close it afterwards."""
    _serving.append(site)
    try:
        yield
    finally:
        _serving.remove(site)
        site.close()


def current_site() -> Site:
    return _serving[-1]
