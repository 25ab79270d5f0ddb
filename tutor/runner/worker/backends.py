"""Loads a back end as `torch`, and hides how the two differ from the rest of the worker."""

import importlib
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from tensor_tutor.tutor.trace.patches import Patches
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


def devices_of(torch: Any) -> list[str]:
    found = ["cpu"]
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    found += ["cuda"] if count == 1 else [f"cuda:{index}" for index in range(count)]
    if torch.backends.mps.is_available():
        found.append("mps")
    return found


def _has_device(torch: Any, device: str) -> bool:
    """`cuda` and `cuda:0` are the same device."""
    return device.removesuffix(":0") in [name.removesuffix(":0") for name in devices_of(torch)]


class LoadedBackend:
    """As it stands, a back end that could not be loaded."""

    name = ""
    torch: Any = None
    recording: Callable[[Recorder], AbstractContextManager[object]] = nullcontext

    def __init__(self, problem: tuple[str, str] | None = None) -> None:
        self.problem = problem
        """Why no job can run: a reason to stop, and its detail."""

    def begin(self, patches: Patches, on_refusal: Callable[[BaseException], None]) -> None:
        """Get ready for one job. Closing `patches` undoes that."""

    def reseed(self) -> None:
        """Draw other random numbers than the process that this one was forked from."""

    def simulate_gpu(self) -> None:
        """Only the engine pretends. To PyTorch, the request is a comment like any other."""

    def insist_on_values(self, *, even_for_meta: bool) -> None:
        """Refuse what is too large, and do not go on with shapes only. PyTorch never does."""

    def compute_at_once(self) -> None:
        """Put no arithmetic off until its result is read. PyTorch never does."""

    def refusal_of(self, name: str, source: str) -> str | None:
        """The words that refuse a name, if an `import *` in the source binds it only on PyTorch."""
        return None

    def memory_ran_out(self, error: BaseException) -> str | None:
        """The reason to stop, if this error means that some memory is used up."""
        return "memory" if isinstance(error, MemoryError) else None


class _Engine(LoadedBackend):
    name = "engine"

    def __init__(self, rehearse: bool) -> None:
        super().__init__()
        from tensor_tutor.tutor.engine._core import Refusal
        from tensor_tutor.tutor.engine._core.devices import gpu
        from tensor_tutor.tutor.engine._limits import policy
        from tensor_tutor.tutor.engine.install import install, load_everything, reset
        from tensor_tutor.tutor.trace.engine_feed import recording

        self.torch = install()
        if rehearse:
            load_everything()
        self.recording = recording
        self._refusal = Refusal
        self._gpu = gpu
        self._policy = policy
        self._reset = reset

    def begin(self, patches: Patches, on_refusal: Callable[[BaseException], None]) -> None:
        patches.callback(self._reset)
        self._refusal.raised = _Announcing(on_refusal)

    def reseed(self) -> None:
        self.torch.seed()

    def simulate_gpu(self) -> None:
        self._gpu.present = True

    def insist_on_values(self, *, even_for_meta: bool) -> None:
        self._policy.shapes_only = False
        self._policy.meta_device = not even_for_meta

    def compute_at_once(self) -> None:
        self._policy.puts_off = False

    def refusal_of(self, name: str, source: str) -> str | None:
        from tensor_tutor.tutor.engine._missing import star_import_gives

        for module in re.findall(r"(?m)(?:^|;)\s*from +(torch[\w.]*) +import *\*", source):
            offered = getattr(sys.modules.get(module), "__all__", [name])
            if name not in offered and star_import_gives(module, name):
                return self._refusal.words(f"{module}.{name}")
        return None


class _Announcing(list[Any]):
    """A list that tells of each item as it is added."""

    def __init__(self, listener: Callable[[BaseException], None]) -> None:
        self._listener = listener

    def append(self, item: BaseException) -> None:
        self._listener(item)


class _PyTorch(LoadedBackend):
    name = "torch"

    def __init__(self, device: str, rehearse: bool, one_thread: bool) -> None:
        super().__init__()
        from tensor_tutor.tutor.trace.pytorch.feed import recording

        self.torch = importlib.import_module("torch")
        self.recording = recording
        if one_thread:
            self.torch.set_num_threads(1)
        if rehearse:
            # The first backward pass, optimizer and `repr` each import a great deal.
            exec(_REHEARSAL, {})
        if device != "cpu":
            if _has_device(self.torch, device):
                self.torch.set_default_device(device)
                # The driver's own start-up should count against no limit.
                self.torch.zeros(1)
            else:
                self.problem = ("no-device", device)

    def reseed(self) -> None:
        # `torch.seed` would also spend milliseconds on GPUs, and no fork has one.
        self.torch.default_generator.seed()

    def memory_ran_out(self, error: BaseException) -> str | None:
        if isinstance(error, self.torch.OutOfMemoryError):
            return "gpu-memory"
        text = str(error) if type(error) is RuntimeError else ""
        if text.startswith("MPS backend out of memory"):
            return "gpu-memory"
        if "DefaultCPUAllocator" in text or text == "std::bad_alloc":
            return "memory"
        return super().memory_ran_out(error)


def load(
    name: str, device: str = "cpu", *, rehearse: bool = False, one_thread: bool = True
) -> LoadedBackend:
    try:
        return _Engine(rehearse) if name == "engine" else _PyTorch(device, rehearse, one_thread)
    except Exception as error:
        return LoadedBackend(("start", f"{type(error).__name__}: {error}"))
