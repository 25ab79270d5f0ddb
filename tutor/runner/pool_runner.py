"""The usual `Runner`, which runs code in worker processes."""

import os
import weakref
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property, partial
from importlib.machinery import PathFinder
from typing import TYPE_CHECKING, Any, Self

from tensor_tutor.tutor.runner import gpus
from tensor_tutor.tutor.runner.jobs import BackendName, Reply, Task, is_device, simulates_gpu
from tensor_tutor.tutor.runner.limits import KB, Limits
from tensor_tutor.tutor.runner.pools import Pools
from tensor_tutor.tutor.runner.processes import CannotStart
from tensor_tutor.tutor.runner.stopping import raise_if_stopped
from tensor_tutor.tutor.runner.supervise import supervise
from tensor_tutor.tutor.runner.transcript import Transcript
from tensor_tutor.tutor.runner.turns import QueueFull, Turns
from tensor_tutor.tutor.runner.wire import encode

# The trace format is imported late, so that a worker can start loading first.
if TYPE_CHECKING:
    from tensor_tutor.tutor.trace.model import Trace

_LIST_DEVICES = Task("tensor_tutor.tutor.runner.worker.devices", "list_devices")
_SHARE_OF_TIME = {b"likely": 1.0, b"doubtful": 0.25}
"""How much of the time limit PyTorch gets, after the engine has used it all. A `while` loop may
never end, and nobody should wait twice to hear so."""


def torch_folder() -> str | None:
    found = PathFinder.find_spec("torch")
    # Any folder named torch is found, as a namespace package with no origin.
    return os.path.dirname(found.origin) if found and found.origin else None


class PoolRunner:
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
        encoded = source.encode("utf-8", "replace")
        source = encoded.decode("utf-8")
        if backend == "auto" and device == "cpu" and simulates_gpu(source):
            # After a refusal, PyTorch would quietly run it with no GPU at all.
            backend = "engine"
        elif backend == "auto" and self._names_a_real_gpu(source):
            # The engine would not refuse. It would answer as a computer with no GPU does.
            backend = "torch"
        job = {"source": source, "show_last": show_last, "seed": seed}
        job |= {"parts": list(cells), "cells": len(cells)}
        preload = ["numpy"] if "numpy" in source else []
        used: BackendName
        if len(encoded) > self.limits.source_kb * KB:
            used = "torch" if backend == "torch" else "engine"
            transcript = Transcript(stopped="source")
        else:
            used, transcript = self._submit(job, preload, backend, device)

        from msgspec.structs import replace

        from tensor_tutor.tutor.runner.replies import to_trace
        from tensor_tutor.tutor.trace.model import Part

        parts = tuple(Part(line, cell=number) for number, line in enumerate(cells, 1))
        installed = "torch" in self.backends
        read = partial(
            to_trace, source=source, limits=self.limits, torch_installed=installed, parts=parts
        )
        share = _SHARE_OF_TIME.get(transcript.outlook or b"")
        if share and installed and (backend, used) == ("auto", "engine"):
            limits = self.limits._replace(seconds=share * self.limits.seconds)
            second = read(self._attempt(job, preload, "torch", device, limits), backend="torch")
            # Where that was no better, the engine's run is the one to see.
            if not (second.error and second.error.type in ("TimeLimit", "Busy", "NoWorker")):
                return replace(second, outran_engine=True)
        return read(transcript, backend=used)

    def call(
        self, task: Task, payload: object, *, backend: str = "auto", device: str = "cpu"
    ) -> Reply:
        if not task.module.startswith("tensor_tutor.tutor."):
            raise ValueError(f"a task must live under tensor_tutor.tutor, unlike {task.module!r}")
        job = {"task": task, "payload": payload}
        used, transcript = self._submit(job, [task.module], backend, device)

        from tensor_tutor.tutor.runner.replies import to_reply

        return to_reply(transcript, used, self.limits, torch_installed="torch" in self.backends)

    def _submit(
        self, job: dict[str, Any], preload: list[str], backend: str, device: str
    ) -> tuple[BackendName, Transcript]:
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
