"""What a host gives an activity: who is asking, where their code runs, and where work is kept."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct

from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.catalog import Course
from tensor_tutor.tutor.exercises import Exercise
from tensor_tutor.tutor.runner import Runner
from tensor_tutor.tutor.store import Progress, ProgressStore
from tensor_tutor.visual import markup

# A host with no homework need not have its libraries.
if TYPE_CHECKING:
    from tensor_tutor.tutor.homework.hand_in import HandIn
    from tensor_tutor.tutor.homework.roster import Student

Json = dict[str, Any]


class Refused(Exception):
    """The request cannot be met. The card that sent it shows this in place of a reply."""

    def __init__(self, title: str, text: str, mood: markup.Mood = "wrong") -> None:
        super().__init__(text)
        self.html = markup.notice(mood, title, markup.sentences(text))


class Locked(Exception):
    """The visitor's own code would run unconfined, and the host does not trust them with that."""


@dataclass(frozen=True)
class Visit:
    learner: str
    runs: CourseRuns
    store: ProgressStore
    trusted: bool = False
    """Whether the visitor may run their own code in a worker that is not confined."""
    homework: "HandIn | None" = None
    student: "Callable[[], Student | None]" = lambda: None
    """Finds who is signed in to `homework`."""
    runs_links: bool = True
    """Whether code from a link runs as it opens, where workers are confined."""

    @property
    def course(self) -> Course:
        return self.runs.course

    @property
    def runner(self) -> Runner:
        return self.runs.runner

    def progress(self) -> Progress:
        return self.store.progress(self.learner)

    def require_right_to_run(self, device: str = "cpu") -> None:
        """Anyone may use a confined worker. A GPU's worker is never confined."""
        if not (self.trusted or (device == "cpu" and self.runner.confined)):
            raise Locked

    def withholds(self, exercise: Exercise) -> bool:
        """Whether this is set as homework, so that its hints and solution must not be shown."""
        if self.homework is None:
            return False
        functions = {problem.name for problem in self.homework.assignment.problems}
        return exercise.function in functions and not self.homework.released


class Request(Struct, tag_field="action", forbid_unknown_fields=True):
    """One thing that a learner does. Its fields come from a browser, and are checked by type."""

    waits_its_turn: ClassVar[bool] = True
    """False for what must be stored at once, however busy the host is."""

    def reply(self, visit: Visit) -> Json:
        raise NotImplementedError
