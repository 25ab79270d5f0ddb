"""The one way to run a learner's code."""

import weakref
from contextlib import closing, suppress
from functools import cached_property
from importlib.machinery import PathFinder
from typing import TYPE_CHECKING, Any, Literal, Self

from tensor_tutor.tutor.runner.jobs import Reply, Task, is_device, simulates_gpu
from tensor_tutor.tutor.runner.limits import KB, Limits
from tensor_tutor.tutor.runner.pools import Pools
from tensor_tutor.tutor.runner.processes import CannotStart
from tensor_tutor.tutor.runner.stopping import raise_if_stopped
from tensor_tutor.tutor.runner.supervise import Transcript, supervise
from tensor_tutor.tutor.runner.turns import QueueFull, Turns
from tensor_tutor.tutor.runner.wire import encode

# The trace format is imported late, so that a worker can start loading first.
if TYPE_CHECKING:
    from tensor_tutor.tutor.trace.model import Trace

_LIST_DEVICES = Task("tensor_tutor.tutor.runner.worker.devices", "list_devices")


class Runner:
    """Runs each program in a fresh worker. Any number of threads may share one.

    `limits` and `worker` ("auto" or "portable") default to the settings in the environment.
    GPU workers are never confined, so a runner whose other workers are confined uses a GPU only
    if `trust` is set. With `once`, no spare worker is started for a next run.
    """

    def __init__(
        self,
        limits: Limits | None = None,
        *,
        worker: str | None = None,
        trust: bool = False,
        once: bool = False,
    ) -> None:
        self.limits = limits or Limits.from_environment()
        self._trust = trust
        self._turns = Turns(self.limits.workers, self.limits.long_runs, self.limits.queue)
        self._pools = Pools(worker, keep_spare=not once)
        self._finalizer = weakref.finalize(self, self._pools.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._finalizer()

    @property
    def confined(self) -> bool:
        """Whether a self-test has proved that workers are confined."""
        return self.why_unconfined is None

    @property
    def why_unconfined(self) -> str | None:
        try:
            return self._pools.obstacle()
        except (CannotStart, OSError) as error:
            return str(error)

    @property
    def waiting(self) -> int:
        """How many runs are waiting for a worker."""
        return self._turns.waiting

    @cached_property
    def backends(self) -> tuple[str, ...]:
        """The back ends that are installed."""
        found = PathFinder.find_spec("torch")
        # Any folder named torch is found, as a namespace package with no origin.
        return ("engine", "torch") if found and found.origin else ("engine",)

    def devices(self) -> tuple[str, ...]:
        """The devices that `run` can use. The first call may load PyTorch in a worker."""
        return self._devices

    @cached_property
    def _devices(self) -> tuple[str, ...]:
        if "torch" not in self.backends or not self._may_use_gpu():
            return ("cpu",)
        with Runner(self.limits, worker="portable", once=True) as unconfined:
            return tuple(unconfined.call(_LIST_DEVICES, None, backend="torch").value or ["cpu"])

    def _may_use_gpu(self) -> bool:
        return self._trust or not self.confined

    def warm_up(self, backend: str = "engine") -> None:
        """Begin loading a back end, without waiting for it."""
        backend = "engine" if backend == "auto" else backend
        if backend in self.backends:
            # The first run meets the same fault, and reports it.
            with suppress(CannotStart, OSError):
                self._pools.start(backend)

    def run(
        self, source: str, *, backend: str = "auto", device: str = "cpu", show_last: bool = False
    ) -> "Trace":
        """Run a program and record it. Whatever goes wrong is in the trace's `error`.

        `show_last` prints the value of a last bare expression, as a notebook does.
        """
        encoded = source.encode("utf-8", "replace")
        source = encoded.decode("utf-8")
        if backend == "auto" and device == "cpu" and simulates_gpu(source):
            # After a refusal, PyTorch would quietly run it with no GPU at all.
            backend = "engine"
        used: Literal["engine", "torch"]
        if len(encoded) > self.limits.source_kb * KB:
            used = "torch" if backend == "torch" else "engine"
            transcript = Transcript(stopped="source")
        else:
            job = {"source": source, "show_last": show_last}
            preload = ["numpy"] if "numpy" in source else []
            used, transcript = self._submit(job, preload, backend, device)

        from tensor_tutor.tutor.runner.replies import to_trace

        installed = "torch" in self.backends
        return to_trace(transcript, source, used, self.limits, torch_installed=installed)

    def call(
        self, task: Task, payload: object, *, backend: str = "auto", device: str = "cpu"
    ) -> Reply:
        """Run a task on `payload`, which is JSON, under the same limits as a program."""
        if not task.module.startswith("tensor_tutor.tutor."):
            raise ValueError(f"a task must live under tensor_tutor.tutor, unlike {task.module!r}")
        job = {"task": task, "payload": payload}
        used, transcript = self._submit(job, [task.module], backend, device)

        from tensor_tutor.tutor.runner.replies import to_reply

        return to_reply(transcript, used, self.limits, torch_installed="torch" in self.backends)

    def _submit(
        self, job: dict[str, Any], preload: list[str], backend: str, device: str
    ) -> tuple[Literal["engine", "torch"], Transcript]:
        if backend not in ("auto", "engine", "torch"):
            raise ValueError(f"backend must be auto, engine or torch, not {backend!r}")
        if not is_device(device):
            raise ValueError(f"device must be cpu, cuda, cuda:N or mps, not {device!r}")
        if backend == "engine" and device != "cpu":
            return "engine", Transcript(stopped="engine-device", detail=device)
        if backend != "torch" and device == "cpu":
            can_retry = backend == "auto" and "torch" in self.backends
            job = {**job, "stop_at_refusal": can_retry}
            transcript = self._attempt(job, preload, "engine", device)
            if not (can_retry and transcript.refusal):
                return "engine", transcript
        if "torch" not in self.backends:
            return "torch", Transcript(stopped="no-torch")
        if device != "cpu" and not self._may_use_gpu():
            return "torch", Transcript(stopped="untrusted-device")
        return "torch", self._attempt(job, preload, "torch", device)

    def _attempt(
        self, job: dict[str, Any], preload: list[str], backend: str, device: str
    ) -> Transcript:
        raise_if_stopped()
        message = encode({**job, "limits": self.limits._asdict()})
        try:
            with (
                self._turns.turn() as turn,
                closing(self._pools.take(backend, device, preload)) as worker,
            ):
                return supervise(worker, message, self.limits, turn.overtaken)
        except QueueFull:
            return Transcript(stopped="busy")
        except (CannotStart, OSError) as error:
            return Transcript(stopped="start", detail=str(error))
