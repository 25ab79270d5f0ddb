"""What all visitors of one server share: the course, the workers and the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lessons.catalog import Course
from lessons.server.guard import LaunchToken
from lessons.starters import STARTERS
from tutor.exercises import Counterexample, Exercise, example
from tutor.runner import Runner
from tutor.store import Store
from tutor.trace.model import Trace

DRAFT_BYTES = 200_000

PLAYGROUND = "playground"
LINKED_PLAYGROUND = "playground/link"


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
    """Needed to run one's own code. There is none while workers are confined."""
    _traces: dict[str, Trace] = field(default_factory=dict)
    _examples: dict[str, Counterexample | None] = field(default_factory=dict)

    def course_trace(self, source: str) -> Trace:
        """The trace of code that the course holds, run once for all visitors."""
        if source not in self._traces:
            trace = self.runner.run(source, show_last=True)
            if trace.error is not None and trace.error.kind in ("limit", "crash"):
                return trace  # A busy moment may be to blame.
            self._traces[source] = trace
        return self._traces[source]

    def exercise_example(self, exercise: Exercise) -> Counterexample | None:
        """One call of an exercise's solution, run once for all visitors."""
        if self._examples.get(exercise.id) is None:
            self._examples[exercise.id] = example(exercise, self.runner)
        return self._examples[exercise.id]

    def is_course_code(self, source: str) -> bool:
        """Whether this is a program that the server itself offers, and so may run for anyone."""
        return any(source == starter.source for starter in STARTERS) or any(
            source == block.code.source
            for lesson in self.course.lessons
            for block in lesson.figures
        )

    def has_editor(self, place: str) -> bool:
        """Whether drafts may be stored under this name."""
        return place in (PLAYGROUND, LINKED_PLAYGROUND) or any(
            place in map(lesson.key, lesson.figures)
            or place in map(exercise_place, lesson.exercises)
            for lesson in self.course.lessons
        )

    def close(self) -> None:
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
