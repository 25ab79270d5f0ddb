"""Reads a saved file. By default it makes only tensors and plain data, and runs no other code."""

from __future__ import annotations

import io
import os
import pickle
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import reduce
from importlib import import_module
from typing import Any
from zipfile import BadZipFile, ZipFile

from .._core import (
    Device,
    DType,
    Layout,
    Refusal,
    Size,
    Storage,
    Tensor,
    check_elements,
    dtypes,
    quiet,
    resolve_device,
)
from .._core.devices import gpu
from .._core.state import on_reset
from .._lazy import ENGINE
from .._ops.creation.factories import strided
from .._version import TorchVersion
from ..nn import Parameter
from ._saving import SIGNATURE, storage_name

_Typed = tuple[Storage, DType]


def load(
    f: Any,
    map_location: Any = None,
    pickle_module: Any = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
    **pickle_load_args: Any,
) -> Any:
    """Reads what `save` wrote. A whole model needs `weights_only=False`."""
    is_path = isinstance(f, str | os.PathLike)
    if mmap and not is_path:
        raise ValueError("f must be a file path in order to use the mmap argument")
    if pickle_module is not None or pickle_load_args:
        raise Refusal("torch.load with a pickle module or its options")
    if not is_path and not hasattr(f, "seek"):
        raise AttributeError(
            f"'{type(f).__name__}' object has no attribute 'seek'. You can only torch.load from a "
            "file that is seekable. Please pre-load the data into a buffer like io.BytesIO and try "
            "to load from it instead."
        )
    with open(f, "rb") if is_path else nullcontext(f) as file, quiet():
        start = file.read(4)
        if not start:
            raise EOFError
        try:
            if start != b"PK\3\4":
                raise BadZipFile
            with ZipFile(file) as archive:
                return _Unpickler(archive, map_location, weights_only is not False).load()
        except BadZipFile:
            raise Refusal("Loading a file that is not in torch.save's current format") from None


class _Unpickler(pickle.Unpickler):
    def __init__(self, archive: ZipFile, map_location: Any, weights_only: bool) -> None:
        self._archive, self._map_location, self._weights_only = archive, map_location, weights_only
        self._entries = {name.partition("/")[2]: name for name in archive.namelist()}
        self._storages: dict[str, Storage] = {}
        if "data.pkl" not in self._entries or "constants.pkl" in self._entries:
            raise BadZipFile
        if "byteorder" in self._entries and self._read("byteorder").decode() != sys.byteorder:
            raise Refusal("Loading a file that has another byte order")
        super().__init__(io.BytesIO(self._read("data.pkl")))

    def _read(self, entry: str) -> bytes:
        return self._archive.read(self._entries[entry])

    def persistent_load(self, saved: Any) -> _Typed:
        _, dtype, key, location, count = saved
        if key not in self._storages:
            check_elements(count)
            storage = self._storages[key] = Storage.holding(self._read(f"data/{key}"))
            storage.device = _device_for(storage, location, self._map_location)
        return self._storages[key], dtype

    def find_class(self, module: str, name: str) -> Any:
        dotted = f"{module}.{name}"
        if dotted in _PYTORCH_DATA:
            return _PYTORCH_DATA[dotted]
        is_pytorch = module.partition(".")[0] == "torch"
        if is_pytorch and SIGNATURE not in self._entries:
            # The insides of PyTorch's own objects are not the engine's.
            raise Refusal(f"Loading a {dotted} that PyTorch saved")
        allowed = {f"{each.__module__}.{each.__qualname__}" for each in _safe} | _PYTHON_DATA
        if self._weights_only and dotted not in allowed:
            raise _not_allowed(dotted.removeprefix("__builtin__.").replace("xrange", "range"))
        if name == "TorchVersion":
            return TorchVersion
        if is_pytorch:
            return reduce(getattr, dotted.split(".")[1:], import_module(ENGINE))
        return super().find_class(module, name)


def _device_for(storage: Storage, location: str, map_location: Any) -> Device:
    if callable(map_location):
        typed = Tensor._make(storage, Layout.contiguous((0,)), dtypes.uint8).untyped_storage()
        moved = map_location(typed, location)
        location = location if moved is None else str(moved.device)
    elif isinstance(map_location, dict):
        location = map_location.get(location, location)
    elif map_location is not None:
        location = str(map_location)
    if location.startswith("cuda") and not gpu.present:
        raise RuntimeError(
            "Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is "
            "False. If you are running on a CPU-only machine, please use torch.load with "
            "map_location=torch.device('cpu') to map your storages to the CPU."
        )
    if not location.startswith(("cpu", "cuda", "meta", "mps", "xpu")):
        raise RuntimeError(
            "don't know how to restore data location of torch.storage.UntypedStorage (tagged with "
            f"{location})"
        )
    return resolve_device(location)


def _tensor(
    typed: _Typed,
    offset: int,
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    requires_grad: bool,
    hooks: object,
    signs: dict[str, bool] | None = None,
) -> Tensor:
    storage, dtype = typed
    tensor = Tensor._make(storage, Layout(tuple(shape), tuple(strides), offset), dtype)
    tensor._requires_grad, tensor._conjugated = requires_grad, any((signs or {}).values())
    return tensor


def _parameter(data: Tensor, requires_grad: bool, hooks: object, attributes: Any = ()) -> Tensor:
    parameter = Parameter(data, requires_grad)
    vars(parameter).update(attributes)
    return parameter


def _with_type(rebuild: Any, kind: type[Tensor], arguments: Any, attributes: Any) -> Tensor:
    tensor: Tensor = rebuild(*arguments)
    tensor.__class__ = kind
    vars(tensor).update(attributes)
    return tensor


_DTYPES = [value for value in vars(dtypes).values() if isinstance(value, DType)]
_PYTORCH_DATA: dict[str, Any] = {
    **{str(dtype): dtype for dtype in _DTYPES},
    **{f"torch.{storage_name(dtype)}": dtype for dtype in _DTYPES},
    "torch.Size": Size,
    "torch.Tensor": Tensor,
    "torch.device": Device,
    "torch.serialization._get_layout": {"torch.strided": strided}.__getitem__,
    "torch._tensor._rebuild_from_type_v2": _with_type,
    "torch._utils._rebuild_parameter": _parameter,
    "torch._utils._rebuild_parameter_with_state": _parameter,
    "torch._utils._rebuild_tensor_v2": _tensor,
}
_PYTHON_DATA = {
    *("collections.OrderedDict", "collections.Counter", "_codecs.encode"),
    *("__builtin__.set", "__builtin__.bytearray", "__builtin__.complex"),
}


def _not_allowed(name: str) -> pickle.UnpicklingError:
    return pickle.UnpicklingError(
        "Weights only load failed. This file can still be loaded, to do so you have two options, "
        "\x1b[1mdo those steps only if you trust the source of the checkpoint\x1b[0m. \n"
        "\t(1) In PyTorch 2.6, we changed the default value of the `weights_only` argument in "
        "`torch.load` from `False` to `True`. Re-running `torch.load` with `weights_only` set to "
        "`False` will likely succeed, but it can result in arbitrary code execution. Do it only if "
        "you got the file from a trusted source.\n"
        "\t(2) Alternatively, to load with `weights_only=True` please check the recommended steps "
        "in the following error message.\n"
        f"\tWeightsUnpickler error: Unsupported global: GLOBAL {name} was not an allowed global by "
        f"default. Please use `torch.serialization.add_safe_globals([{name}])` or the "
        f"`torch.serialization.safe_globals([{name}])` context manager to allowlist this global if "
        "you trust this class/function.\n\n"
        "Check the documentation of torch.load to learn more about types accepted by default with "
        "weights_only https://pytorch.org/docs/stable/generated/torch.load.html."
    )


_safe: list[Any] = []


def add_safe_globals(safe_globals: Iterable[Any]) -> None:
    """Lets `load` make these classes, and call these functions, even with `weights_only`."""
    for each in safe_globals:
        if isinstance(each, tuple):
            raise Refusal("A safe global under another name")
        if each not in _safe:
            _safe.append(each)


def get_safe_globals() -> list[Any]:
    return list(_safe)


@on_reset
def clear_safe_globals() -> None:
    _safe.clear()


@contextmanager
def safe_globals(safe_globals: list[Any]) -> Iterator[None]:
    """`add_safe_globals` for one block."""
    add_safe_globals(safe_globals)
    try:
        yield
    finally:
        _safe[:] = [each for each in _safe if each not in safe_globals]
