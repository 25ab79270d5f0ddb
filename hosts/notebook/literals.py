"""Live values as code that makes their like, for a worker that must not have the originals."""

import math
import sys
from typing import Any

from tensor_tutor.tutor.trace.snapshot import Tensor, has_values

MOST_ITEMS = 4096


class NotLiteral(Exception):
    """No code can stand for the value."""


def is_tensor(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and issubclass(type(value), torch.Tensor)


def literal(value: Any) -> str:
    """An expression that needs only `torch`. Raises `NotLiteral`."""
    kind, torch = type(value), sys.modules.get("torch")
    if kind is float and not math.isfinite(value):
        return f"float('{value}')"
    if kind in (bool, int, float, complex, str, bytes, range, type(None), type(Ellipsis)):
        return repr(value)
    if kind is slice:
        return f"slice{literal((value.start, value.stop, value.step))}"
    if kind in (list, tuple, dict) and len(value) <= MOST_ITEMS:
        if kind is dict:
            return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
        items = "".join(f"{literal(item)}, " for item in value)
        return f"[{items}]" if kind is list else f"({items})"
    if torch and kind in (torch.Size, torch.dtype):
        return repr(value)
    if torch and kind is torch.device:
        return f"torch.device({str(value)!r})"
    if is_tensor(value) and value.numel() <= MOST_ITEMS and has_values(value):
        return tensor_code(value, with_values=True)
    raise NotLiteral


def tensor_code(tensor: Tensor, *, with_values: bool, device: str = "cpu") -> str:
    """A tensor with this one's shape, strides and dtype. Without its values, it holds zeros."""
    shape, strides = tuple(tensor.shape), tuple(tensor.stride())
    steps = ((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
    slots = 0 if 0 in shape else 1 + sum(steps)
    options = f"dtype={tensor.dtype}" + (f", device={device!r}" if device != "cpu" else "")
    if with_values and slots <= 16 * MOST_ITEMS:
        memory = tensor.detach().as_strided((slots,), (1,)).tolist()
        made = f"torch.tensor([{', '.join(map(literal, memory))}], {options})"
    elif with_values:
        raise NotLiteral
    else:
        made = f"torch.zeros({slots}, {options})"
    return f"{made}.as_strided({shape}, {strides})"
