"""Loads a back end as `torch`, and hides how the two differ from the rest of the worker."""

import importlib
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from tensor_tutor.tutor.runner.worker import devices
from tensor_tutor.tutor.trace.recorder import Recorder

_REHEARSAL = """
import torch
layer = torch.nn.Linear(2, 2)
optimizer = torch.optim.Adam(layer.parameters())
optimizer.zero_grad()
layer(torch.rand(2, 2)).sum().backward(torch.ones(()))
optimizer.step()
repr(layer.weight)
"""


def extend_path(parents: list[str]) -> tuple[list[str], list[str]]:
    """Find packages where the parent does. Gives the standard folders, and those it added."""
    standard = sys.path[:]
    installed = [folder for folder in parents if folder not in sys.path]
    sys.path += installed
    return standard, installed


class LoadedBackend:
    """As it stands, a back end that could not be loaded."""

    name = ""
    torch: Any = None
    recording: Callable[[Recorder], AbstractContextManager[object]] = nullcontext

    def __init__(self, problem: tuple[str, str] | None = None) -> None:
        self.problem = problem
        """Why no job can run: a reason to stop, and its detail."""

    def begin(self, on_refusal: Callable[[BaseException], None]) -> None:
        """Get ready for the one job of this process."""

    def simulate_gpu(self) -> None:
        """Only the engine pretends. To PyTorch, the request is a comment like any other."""

    def memory_ran_out(self, error: BaseException) -> str | None:
        """The reason to stop, if this error means that some memory is used up."""
        return "memory" if isinstance(error, MemoryError) else None


class _Engine(LoadedBackend):
    name = "engine"

    def __init__(self, rehearse: bool) -> None:
        super().__init__()
        from tensor_tutor.tutor.engine._core import Refusal
        from tensor_tutor.tutor.engine._core.devices import gpu
        from tensor_tutor.tutor.engine.install import install, load_everything
        from tensor_tutor.tutor.trace.engine_feed import recording

        self.torch = install()
        if rehearse:
            load_everything()
        self.recording = recording
        self._refusal = Refusal
        self._gpu = gpu

    def begin(self, on_refusal: Callable[[BaseException], None]) -> None:
        # Every fork would otherwise draw the same "random" numbers.
        self.torch.seed()
        self._refusal.raised = _Announcing(on_refusal)

    def simulate_gpu(self) -> None:
        self._gpu.present = True


class _Announcing(list[Any]):
    """A list that tells of each item as it is added."""

    def __init__(self, listener: Callable[[BaseException], None]) -> None:
        self._listener = listener

    def append(self, item: BaseException) -> None:
        self._listener(item)


class _PyTorch(LoadedBackend):
    name = "torch"

    def __init__(self, device: str, rehearse: bool) -> None:
        super().__init__()
        from tensor_tutor.tutor.trace.pytorch.feed import recording

        self.torch = importlib.import_module("torch")
        self.recording = recording
        self.torch.set_num_threads(1)
        if rehearse:
            # The first backward pass, optimizer and `repr` each import a great deal.
            exec(_REHEARSAL, {})
        if device != "cpu":
            if devices.exists(self.torch, device):
                self.torch.set_default_device(device)
                # The driver's own start-up should count against no limit.
                self.torch.zeros(1)
            else:
                self.problem = ("no-device", device)

    def begin(self, on_refusal: Callable[[BaseException], None]) -> None:
        self.torch.seed()

    def memory_ran_out(self, error: BaseException) -> str | None:
        if isinstance(error, self.torch.OutOfMemoryError):
            return "gpu-memory"
        text = str(error) if type(error) is RuntimeError else ""
        if text.startswith("MPS backend out of memory"):
            return "gpu-memory"
        if "DefaultCPUAllocator" in text or text == "std::bad_alloc":
            return "memory"
        return super().memory_ran_out(error)


def load(name: str, device: str = "cpu", *, rehearse: bool = False) -> LoadedBackend:
    try:
        return _Engine(rehearse) if name == "engine" else _PyTorch(device, rehearse)
    except Exception as error:
        return LoadedBackend(("start", f"{type(error).__name__}: {error}"))
