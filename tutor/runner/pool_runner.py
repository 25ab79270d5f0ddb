"""The usual `Runner`, which runs code in worker processes."""

import os
import weakref
from contextlib import closing, suppress
from functools import cached_property
from importlib.machinery import PathFinder
from typing import Any

from tensor_tutor.tutor.runner import gpus
from tensor_tutor.tutor.runner.job_runner import JobRunner
from tensor_tutor.tutor.runner.jobs import Task
from tensor_tutor.tutor.runner.limits import Limits
from tensor_tutor.tutor.runner.pools import Pools
from tensor_tutor.tutor.runner.processes import CannotStart
from tensor_tutor.tutor.runner.stopping import raise_if_stopped
from tensor_tutor.tutor.runner.supervise import supervise
from tensor_tutor.tutor.runner.transcript import Transcript
from tensor_tutor.tutor.runner.turns import QueueFull, Turns
from tensor_tutor.tutor.runner.wire import encode

_LIST_DEVICES = Task("tensor_tutor.tutor.runner.worker.devices", "list_devices")


def torch_folder() -> str | None:
    found = PathFinder.find_spec("torch")
    # Any folder named torch is found, as a namespace package with no origin.
    return os.path.dirname(found.origin) if found and found.origin else None


class PoolRunner(JobRunner):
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
        return ("engine", "torch") if self._torch_folder else ("engine",)

    @cached_property
    def _torch_folder(self) -> str | None:
        return torch_folder()

    def devices(self) -> tuple[str, ...]:
        """The first call may load PyTorch in a worker."""
        return self._devices

    @cached_property
    def _devices(self) -> tuple[str, ...]:
        if "torch" not in self.backends or not self._may_use_gpu():
            return ("cpu",)
        with PoolRunner(self.limits, worker="portable", once=True) as unconfined:
            return tuple(unconfined.call(_LIST_DEVICES, None, backend="torch").value or ["cpu"])

    def _may_use_gpu(self) -> bool:
        return self._trust or not self.confined

    def _names_a_real_gpu(self, source: str) -> bool:
        """Whether PyTorch would find a GPU that the program names. A confined worker finds none."""
        named = gpus.kinds_named_in(source)
        if not (named and self._torch_folder) or self.confined:
            return False
        # Listing the devices takes seconds, so that comes last.
        named &= gpus.kinds_built_into(self._torch_folder)
        return bool(named) and any(name.partition(":")[0] in named for name in self.devices())

    def warm_up(self, backend: str = "engine") -> None:
        backend = "engine" if backend == "auto" else backend
        if backend in self.backends:
            # The first run meets the same fault, and reports it.
            with suppress(CannotStart, OSError):
                self._pools.start(backend)

    def _attempt(
        self,
        job: dict[str, Any],
        preload: list[str],
        backend: str,
        device: str,
        limits: Limits | None = None,
    ) -> Transcript:
        raise_if_stopped()
        limits = limits or self.limits
        message = encode({**job, "limits": limits._asdict()})
        if backend == "torch" and b"optim" in message:
            # The first optimizer imports this, which takes seconds and much memory.
            preload = [*preload, "torch._dynamo"]
        try:
            with (
                self._turns.turn() as turn,
                closing(self._pools.take(backend, device, preload)) as worker,
            ):
                return supervise(worker, message, limits, turn.overtaken)
        except QueueFull:
            return Transcript(stopped="busy")
        except (CannotStart, OSError) as error:
            return Transcript(stopped="start", detail=str(error))
