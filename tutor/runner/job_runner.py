"""The part of a `Runner` that is the same for any workers: jobs, back ends and replies."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from tensor_tutor.tutor.runner.jobs import BackendName, Task, is_device, simulates_gpu
from tensor_tutor.tutor.runner.limits import KB, Limits
from tensor_tutor.tutor.runner.stopping import trial_steps
from tensor_tutor.tutor.runner.transcript import Transcript

# The trace format is imported late, so that a worker can start loading first.
if TYPE_CHECKING:
    from tensor_tutor.tutor.runner.replies import Reply
    from tensor_tutor.tutor.trace.model import Trace

_SHARE_OF_TIME = {b"likely": 1.0, b"doubtful": 0.25}
"""How much of the time limit PyTorch gets, after the engine has used it all. A `while` loop may
never end, and nobody should wait twice to hear so."""
_SHARE_FOR_SHAPES = 0.5


class JobRunner:
    """A subclass gives each job to a worker, in `_attempt`. By itself it has only the engine."""

    limits: Limits

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the workers."""

    @property
    def backends(self) -> tuple[str, ...]:
        return ("engine",)

    def devices(self) -> tuple[str, ...]:
        return ("cpu",)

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
        encoded = source.encode("utf-8", "replace")
        source = encoded.decode("utf-8")
        if backend == "auto" and device == "cpu" and simulates_gpu(source):
            # After a refusal, PyTorch would quietly run it with no GPU at all.
            backend = "engine"
        elif backend == "auto" and self._names_a_real_gpu(source):
            # The engine would not refuse. It would answer as a computer with no GPU does.
            backend = "torch"
        job = {"source": source, "show_last": show_last, "seed": seed}
        job |= {"parts": list(cells), "cells": len(cells), "trial": trial_steps()}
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
        trace = read(transcript, backend=used)
        is_too_large = trace.error and trace.error.type in ("MemoryLimit", "TimeLimit")
        if is_too_large and (backend, used, device) == ("auto", "torch", "cpu"):
            # Shapes alone may reach the end, or the bug, where values did not.
            limits = self.limits._replace(seconds=_SHARE_FOR_SHAPES * self.limits.seconds)
            second = read(self._attempt(job, preload, "engine", device, limits), backend="engine")
            if all(failure.kind == "exception" for failure in second.failures):
                return second
        return trace

    def call(
        self, task: Task, payload: object, *, backend: str = "auto", device: str = "cpu"
    ) -> "Reply":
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
        """One job in one fresh worker, which would do well to import `preload` first."""
        raise NotImplementedError

    def _may_use_gpu(self) -> bool:
        return False

    def _names_a_real_gpu(self, source: str) -> bool:
        return False
