"""Makes a PyTorch call again on the engine, which knows what PyTorch does not tell.

The engine names the call's parameters and chooses its picture. It also knows where each element
came from, and that is believed only when the two libraries' results agree.
"""

import ctypes
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import Call, Layout, Refusal, Storage, Tensor, set_observer
from tensor_tutor.tutor.trace.patches import Patches
from tensor_tutor.tutor.trace.tolerance import are_close
from tensor_tutor.tutor.trace.window import CELL_BUDGET

_LARGEST_STORAGE = 2**20
"""In bytes. A larger storage is not copied, so calls on it are named but not replayed."""
_MOST_ELEMENTS = 2048
_PLAIN = (bool, int, float, complex, str, range, type(None), type(Ellipsis))
_CONSTANTS = (torch.dtype, torch.memory_format, torch.layout)


class _Bound(BaseException):
    """Stops an engine call once its arguments have names."""


class _Listener:
    def __init__(self, *, let_run: bool) -> None:
        self.call: Call | None = None
        self._let_run = let_run

    def before(self, call: Call) -> None:
        if self.call or not self._let_run:
            self.call = self.call or call
            raise _Bound
        self.call = call

    def after(self, call: Call) -> None:
        pass


class Replay:
    """A call on the engine, with copies of the real call's tensors as they are beforehand."""

    def __init__(
        self, function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]
    ) -> None:
        self._function = function
        self._storages: dict[int, Storage] = {}
        self._copies: dict[int, Any] = {}
        self._originals: dict[int, Any] = {}
        self._replayable = True
        self._args = [self._to_engine(value) for value in args]
        self._kwargs = {name: self._to_engine(value) for name, value in kwargs.items()}

    def bind(self) -> Call | None:
        """The call as the engine would begin it. None if it would not be a step there."""
        return self._listen(let_run=False)

    def finish(self, bound: Call, outputs: Sequence[torch.Tensor]) -> Call | None:
        """The finished call, if it is small enough to make and gives these outputs."""
        inputs = self.original(bound.inputs)
        stored = {tensor.untyped_storage()._cdata for tensor in inputs}
        only_views = bound.family == "view" and all(
            output.untyped_storage()._cdata in stored for output in outputs
        )
        elements = max(sum(map(torch.numel, inputs)), sum(map(torch.numel, outputs)))
        if any(output.is_meta for output in outputs):
            return None
        if not self._replayable or (elements > _MOST_ELEMENTS and not only_views):
            return None
        call = self._listen(let_run=True)
        if call is None or call.error or len(call.outputs) != len(outputs):
            return None
        agree = _same_layout if only_views else _same_values
        return call if all(map(agree, call.outputs, outputs)) else None

    def original(self, value: Any) -> Any:
        """The value, with PyTorch's objects back in the place of their copies."""
        if type(value) in (list, tuple):
            return type(value)(map(self.original, value))
        if type(value) is slice:
            return slice(*self.original((value.start, value.stop, value.step)))
        return self._originals.get(id(value), value)

    def _listen(self, *, let_run: bool) -> Call | None:
        listener = _Listener(let_run=let_run)
        with Patches() as patches, suppress(Exception, Refusal, _Bound):
            # Any error or warning that the learner should see comes from PyTorch.
            patches.set(warnings, "showwarning", lambda *warning: None)
            # A refusal that was remembered would keep the learner's tensors alive.
            patches.set(Refusal, "raised", [])
            patches.callback(set_observer, None)
            set_observer(listener)
            self._function(*self._args, **self._kwargs)
        return listener.call

    def _to_engine(self, value: Any) -> Any:
        if type(value) in _PLAIN:
            return value
        if isinstance(value, list | tuple):
            return (list if isinstance(value, list) else tuple)(map(self._to_engine, value))
        if type(value) is slice:
            return slice(*self._to_engine((value.start, value.stop, value.step)))
        if type(value) is torch.device:
            return str(value)
        if id(value) not in self._copies:
            copy = self._copies[id(value)] = self._copy(value)
            self._originals[id(copy)] = value
        return self._copies[id(value)]

    def _copy(self, value: Any) -> Any:
        if isinstance(value, _CONSTANTS):
            return _constant(value)
        if not isinstance(value, torch.Tensor):
            # It may be the learner's own function or object, which must not run twice.
            self._replayable &= type(value).__module__ == "numpy"
            return value
        layout = Layout(tuple(value.shape), value.stride(), value.storage_offset())
        copy = Tensor._make(self._storage(value), layout, _constant(value.dtype))
        copy._conjugated = value.is_conj()
        return copy

    def _storage(self, tensor: torch.Tensor) -> Storage:
        real = tensor.untyped_storage()
        if real._cdata not in self._storages:
            data = b""
            # From a GPU, no more is copied than is drawn.
            most = _LARGEST_STORAGE if tensor.is_cpu else CELL_BUDGET * tensor.element_size()
            if real.nbytes() > most or real.device.type == "meta":
                self._replayable = False
            elif real.nbytes():
                on_cpu = real.cpu()
                data = ctypes.string_at(on_cpu.data_ptr(), on_cpu.nbytes())
            self._storages[real._cdata] = Storage.holding(data)
        return self._storages[real._cdata]


def _constant(value: object) -> Any:
    return vars(engine)[str(value).removeprefix("torch.")]


def _same_layout(copy: Tensor, real: torch.Tensor) -> bool:
    layout = copy._layout
    ours = (layout.shape, layout.strides, layout.offset, str(copy.dtype))
    return ours == (tuple(real.shape), real.stride(), real.storage_offset(), str(real.dtype))


def _same_values(copy: Tensor, real: torch.Tensor) -> bool:
    if (tuple(copy.shape), str(copy.dtype)) != (tuple(real.shape), str(real.dtype)):
        return False
    ours, theirs = copy._values(), real.detach().reshape(-1).tolist()
    return ours == theirs or all(
        are_close(a, b, copy.dtype.name) for a, b in zip(ours, theirs, strict=True)
    )
