"""What it takes to run a learner's code, wherever that happens."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol, Self

from tensor_tutor.tutor.runner.jobs import Task
from tensor_tutor.tutor.runner.limits import Limits

# The trace format is imported late, so that a worker can start loading first.
if TYPE_CHECKING:
    from tensor_tutor.tutor.runner.pool_runner import PoolRunner
    from tensor_tutor.tutor.runner.replies import Reply
    from tensor_tutor.tutor.trace.model import Trace


class Runner(Protocol):
    """Runs programs and tasks. Lessons, the checker and the explainer need nothing more.

    As `Path()` gives the kind of path that suits the system, `Runner()` gives the usual runner: a
    `PoolRunner`, whose arguments it takes. Any object with these members will do in its place.
    """

    def __new__(cls, *args: Any, **kwargs: Any) -> "PoolRunner":
        if cls is not Runner:
            return object.__new__(cls)  # type: ignore[return-value]
        # A host that cannot start processes never loads the pool.
        from tensor_tutor.tutor.runner.pool_runner import PoolRunner

        return PoolRunner(*args, **kwargs)

    @property
    def limits(self) -> Limits: ...

    @property
    def backends(self) -> tuple[str, ...]:
        """The back ends that are installed."""

    @property
    def confined(self) -> bool:
        """Whether code is proved to be kept from the user's files and the network."""

    @property
    def why_unconfined(self) -> str | None: ...

    def devices(self) -> tuple[str, ...]:
        """The devices that `run` can use."""

    def warm_up(self, backend: str = "engine") -> None:
        """Begin loading a back end, without waiting for it."""

    def run(
        self,
        source: str,
        *,
        backend: str = "auto",
        device: str = "cpu",
        show_last: bool = False,
        seed: int | None = None,
        cells: Sequence[int] = (),
    ) -> "Trace":
        """Run a program and record it. Whatever goes wrong is in the trace's `error`.

        `show_last` prints the value of a last bare expression, as a notebook does. With a `seed`,
        the global random numbers of `torch`, `random` and NumPy are the same on every run.
        `cells` are the lines on which a notebook's cells begin; it then runs as in Jupyter.
        """

    def call(
        self, task: Task, payload: object, *, backend: str = "auto", device: str = "cpu"
    ) -> "Reply":
        """Run a task on `payload`, which is JSON, under the same limits as a program."""

    def close(self) -> None: ...

    def __enter__(self) -> Self: ...

    def __exit__(self, *exception: object) -> None: ...
