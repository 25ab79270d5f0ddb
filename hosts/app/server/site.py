"""What all visitors of one server share: the course, the workers and the database."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tensor_tutor.hosts.app.server.admission import Admission
from tensor_tutor.hosts.app.server.guard import LaunchToken
from tensor_tutor.hosts.app.server.homework import person_in
from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.activities.visit import Visit
from tensor_tutor.lessons.catalog import Course
from tensor_tutor.tutor.costs.bench import Bench
from tensor_tutor.tutor.homework.hand_in import HandIn
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.runner import Runner
from tensor_tutor.tutor.store import Store


@dataclass(frozen=True)
class Site:
    runs: CourseRuns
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
    # While two requests wait for their workers, a third has the interpreter.
    admission: Admission = field(default_factory=partial(Admission, 3, 0.15, tell_after=1))

    @property
    def course(self) -> Course:
        return self.runs.course

    @property
    def runner(self) -> Runner:
        return self.runs.runner

    def visit(self, learner: str, cookies: Mapping[str, str]) -> Visit:
        def student() -> Student | None:
            person = self.homework and person_in(self.homework, cookies)
            return person if isinstance(person, Student) else None

        trusted = self.token is not None and self.token.is_in(cookies)
        return Visit(learner, self.runs, self.store, trusted, self.homework, student)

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
