"""Beyond the CPU: which device a call works on, and which devices it may mix."""

from __future__ import annotations

from typing import Any

from .._limits import Refusal
from .devices import CPU, CUDA, META, Device, gpu
from .dtypes import is_inexact
from .tensor import Tensor, tensors_in

_EXPECTED = "Expected all tensors to be on the same device, but "
_TWO_DEVICES = f"{_EXPECTED}found at least two devices, {CUDA} and {CPU}!"

_FROM_DATA = frozenset({"tensor", "as_tensor", "asarray"})
# These copy between devices, or read only the shape or dtype of their other tensor.
_ANY_MIX = frozenset(
    {"to", "type_as", "copy", "fill", "view_as", "reshape_as", "expand_as"}
    | {"is_same_size", "result_type", "grad"}
)
# A GPU's elementwise loop is handed a 0-d CPU tensor as a plain number.
_TAKES_CPU_SCALARS = frozenset(
    {"add", "sub", "subtract", "mul", "multiply", "div", "divide", "true_divide", "floor_divide"}
    | {"remainder", "pow", "maximum", "minimum", "where", "eq", "ne", "lt", "le", "gt", "ge"}
    | {"bitwise_and", "bitwise_or", "bitwise_xor", "logical_and", "logical_or", "logical_xor"}
)
# The kernel that PyTorch names, and its name for any tensor after the first.
_CHECKED = {
    "mm": ("mm", "mat2"),
    "bmm": ("bmm", "mat2"),
    "cat": ("cat", "tensors"),
    "stack": ("cat", "tensors"),
    "gather": ("gather", "index"),
    "index_select": ("_index_select", "index"),
}


def device_for(name: str, family: str | None, arguments: dict[str, Any]) -> Device:
    """Where a call's results go. Raises PyTorch's error if its tensors are too far apart."""
    tensors = tensors_in(list(arguments.values()))
    on_gpu = [tensor for tensor in tensors if tensor.device is CUDA]
    # A list of one-element tensors is read as a list of numbers.
    from_list = name in _FROM_DATA and not any(isinstance(v, Tensor) for v in arguments.values())
    if from_list or not tensors:
        return CPU
    if any(tensor.device is META for tensor in tensors):
        return _device_with_meta(name, family, tensors)
    if not on_gpu:
        return CPU
    if family == "matmul" and not is_inexact(on_gpu[0].dtype):
        raise Refusal(f"{name} of {on_gpu[0].dtype} on {gpu.name}")
    plain = name.removesuffix("_")
    if len(on_gpu) == len(tensors) or plain in _ANY_MIX:
        return tensors[0].device
    if name in ("getitem", "setitem"):
        _check_indexing(tensors[0], tensors_in(arguments["index"]), arguments.get("value"))
        return tensors[0].device
    if plain in _TAKES_CPU_SCALARS:
        written = tensors[:1] if name != plain else tensors_in(arguments.get("out"))
        not_numbers = written + [tensor for tensor in tensors if tensor.ndim]
        if any(tensor.device is CPU for tensor in not_numbers):
            raise RuntimeError(_TWO_DEVICES)
        return CUDA
    raise _mismatch(name, tensors) if "out" not in arguments else _unknown(name)


def _device_with_meta(name: str, family: str | None, tensors: list[Tensor]) -> Device:
    """A meta tensor takes numbers and indices from the CPU."""
    plain, first = name.removesuffix("_"), tensors[0].device
    if plain in _ANY_MIX or (first is META and family in ("view", "gather", "assign")):
        return first
    placed = [tensor.device for tensor in tensors if tensor.ndim or tensor.device is META]
    other = next((device for device in placed if device is not placed[0]), None)
    if (other is None or plain == "embedding") and (first is META or plain == name):
        return META
    if family in ("elementwise", "join") and plain == name:
        raise RuntimeError(f"Tensor on device {other} is not on the expected device {placed[0]}!")
    # PyTorch lets most other mixtures through, and some give whatever was in memory.
    raise Refusal(f"Mixing the meta device and another in {name}")


def _check_indexing(indexed: Tensor, indices: list[Tensor], value: object) -> None:
    # A 0-d index is read as a Python number, wherever it is.
    advanced = [index for index in indices if index.ndim]
    if indexed.device is CPU and any(index.device is CUDA for index in advanced):
        raise RuntimeError(
            "indices should be either on cpu or on the same device as the indexed tensor (cpu)"
        )
    if advanced and isinstance(value, Tensor) and value.ndim and value.device is not indexed.device:
        raise _unknown("an indexed assignment")


def _mismatch(name: str, tensors: list[Tensor]) -> BaseException:
    if name == "matmul" and all(tensor.ndim == 2 for tensor in tensors):
        name = "mm"
    if name not in _CHECKED:
        return _unknown(name)
    kernel, argument = _CHECKED[name]
    first = tensors[0].device
    other = CPU if first is CUDA else CUDA
    return RuntimeError(
        f"{_EXPECTED}got {argument} is on {other}, different from other tensors on {first} "
        f"(when checking argument in method wrapper_CUDA_{kernel})"
    )


def _unknown(what: str) -> Refusal:
    """Each of PyTorch's other kernels has a rule and a message of its own."""
    return Refusal(f"Mixing the CPU and {gpu.name} in {what}")
