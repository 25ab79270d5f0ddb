"""Writes objects under the names that PyTorch has for them."""

from __future__ import annotations

import io
import os
import pickle
import sys
from collections import OrderedDict
from types import FunctionType
from typing import Any
from zipfile import ZipFile, ZipInfo

from .._core import FUNCTIONS, Device, DType, Refusal, Size, Storage, Tensor, quiet
from .._core.devices import META
from .._lazy import ENGINE
from .._ops.creation.factories import StorageLayout
from .._ops.inspection.protocols import own_attributes
from .._version import TorchVersion
from ..nn import Parameter, functional
from ..nn.parameter import is_lazy

SIGNATURE = "written_by_tensor_tutor"
"""An empty entry in the zip, which PyTorch passes over."""


def save(
    obj: object,
    f: Any,
    pickle_module: Any = pickle,
    pickle_protocol: int = 2,
    _use_new_zipfile_serialization: bool = True,
) -> None:
    """Writes tensors, and whatever holds them, to a path or a binary file."""
    if pickle_module is not pickle or pickle_protocol != 2 or not _use_new_zipfile_serialization:
        raise Refusal("torch.save with another pickle module, protocol or format")
    if isinstance(f, str | os.PathLike):
        folder = os.path.dirname(f)
        if folder and not os.path.isdir(folder):
            raise RuntimeError(f"Parent directory {folder} does not exist.")
    elif not hasattr(f, "write"):
        raise AttributeError(
            "expected 'f' to be string, path, or a file-like object with a 'write' attribute"
        )
    pickled = io.BytesIO()
    pickler = _Pickler(pickled)
    with quiet():
        pickler.dump(obj)
    if any(kept.storage.device is META for kept in pickler.kept.values()):
        raise Refusal("Saving a tensor on the meta device")
    # The file is opened last, so that a failure leaves an earlier one whole.
    entries = {"data.pkl": pickled.getvalue(), "byteorder": sys.byteorder, "version": "3\n"}
    entries |= {f"data/{kept.key}": bytes(kept.storage.buffer) for kept in pickler.kept.values()}
    with ZipFile(f, "w") as archive:
        for name, data in {**entries, SIGNATURE: ""}.items():
            archive.writestr(ZipInfo(f"archive/{name}"), data)


def storage_name(dtype: DType) -> str:
    return f"{dtype.scalar_name}Storage"


class _Global:
    """Is pickled as the dotted name of something in PyTorch."""

    def __init__(self, dotted: str) -> None:
        self.module, _, self.name = dotted.rpartition(".")

    def __call__(self) -> None:
        """Pickle insists that what rebuilds an object can be called."""


class _Kept:
    """A storage, whose bytes stay outside the pickle."""

    def __init__(self, key: int, storage: Storage, dtype: DType) -> None:
        self.key, self.storage, self.dtype = key, storage, dtype


class _Pickler(pickle._Pickler):
    """Python's own pickler, as the faster one can only name what it can import."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=2)
        self._file = file
        self.kept: dict[int, _Kept] = {}

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        named = _as_global(obj)
        if named is None:
            super().save(obj, save_persistent_id)  # type: ignore[misc]
        else:
            self._file.write(pickle.GLOBAL + f"{named.module}\n{named.name}\n".encode())

    def persistent_id(self, obj: Any) -> tuple[Any, ...] | None:
        if not isinstance(obj, _Kept):
            return None
        kind, count = storage_name(obj.dtype), obj.storage.nbytes() // obj.dtype.itemsize
        return "storage", _Global(f"torch.{kind}"), str(obj.key), str(obj.storage.device), count

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Tensor) and not is_lazy(obj):
            return self._reduce_tensor(obj)
        if isinstance(obj, Size):
            return _Global("torch.Size"), (tuple(obj),)
        if isinstance(obj, Device):
            return _Global("torch.device"), (str(obj),)
        if isinstance(obj, StorageLayout):
            return _Global("torch.serialization._get_layout"), (str(obj),)
        if isinstance(obj, tuple) and type(obj).__module__ == "torch.return_types":
            return type(obj), (tuple(obj),)
        return NotImplemented

    def _reduce_tensor(self, tensor: Tensor) -> tuple[_Global, tuple[Any, ...]]:
        hooks: OrderedDict[int, Any] = OrderedDict()
        attributes = own_attributes(tensor)
        if isinstance(tensor, Parameter):
            parts = (tensor._alias(), tensor.requires_grad, hooks)
            if attributes:
                return _Global("torch._utils._rebuild_parameter_with_state"), (*parts, attributes)
            return _Global("torch._utils._rebuild_parameter"), parts
        storage, layout = tensor._storage, tensor._layout
        if storage.device is META:
            raise Refusal("Saving a tensor on the meta device")
        kept = self.kept.setdefault(id(storage), _Kept(len(self.kept), storage, tensor.dtype))
        if kept.dtype is not tensor.dtype:
            raise RuntimeError(
                "Cannot save multiple tensors or storages that view the same data as different "
                "types"
            )
        rebuild = _Global("torch._utils._rebuild_tensor_v2")
        arguments: tuple[Any, ...] = (kept, layout.offset, tuple(layout.shape), layout.strides)
        arguments += (tensor.requires_grad, hooks)
        if tensor._conjugated:
            arguments += ({"conj" if tensor.dtype.is_complex else "neg": True},)
        if attributes or type(tensor) is not Tensor:
            with_type = (rebuild, type(tensor), arguments, attributes)
            return _Global("torch._tensor._rebuild_from_type_v2"), with_type
        return rebuild, arguments


def _as_global(obj: Any) -> _Global | None:
    """PyTorch's name for a dtype, or for one of the engine's classes or functions."""
    if isinstance(obj, _Global):
        return obj
    if isinstance(obj, DType):
        return _Global(str(obj))
    if obj is TorchVersion:
        return _Global("torch.torch_version.TorchVersion")
    if not isinstance(obj, type | FunctionType):
        return None
    if obj.__module__.partition(".")[0] == "torch":
        return _Global(f"{obj.__module__}.{obj.__name__}")
    if not obj.__module__.startswith(ENGINE):
        return None
    name = obj.__name__
    if name in functional.__all__ and getattr(functional, name) is obj:
        return _Global(f"torch.nn.functional.{name}")
    if FUNCTIONS.get(name) is obj:
        return _Global(f"torch.{name}")
    raise Refusal(f"Saving a {name} with torch.save")
