"""A teacher's inputs as data, from which any worker can build them without the teacher's code.

A tuple is a JSON list. An object is a tensor, or has one of the keys `list`, `dict`, `layer` and
`spelt`. The last two hold an expression that is written here, of literals and PyTorch's names.
"""

import inspect
import math
from collections.abc import Callable
from typing import Any

from .observing import Inputs

LARGEST_INPUT = 2048
"""In elements."""

Data = dict[str, Any]


class UnfitError(Exception):
    """Its arguments are a key of `python_cases.CAUSES`, and what to name in that sentence."""


def spell(value: Any, torch: Any) -> Any:
    def inner(part: Any) -> Any:
        return spell(part, torch)

    if isinstance(value, torch.Tensor):
        return _tensor(value, torch)
    if isinstance(value, torch.nn.Module):
        return _layer(value, torch, inner)
    if isinstance(value, tuple):
        return list(map(inner, value))
    if isinstance(value, list):
        return {"list": list(map(inner, value))}
    if isinstance(value, dict):
        return {"dict": [[inner(key), inner(part)] for key, part in value.items()]}
    if value is None or type(value) in (bool, str) or (type(value) is int and abs(value) < 2**63):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    return {"spelt": _expression(value, torch)}


def _expression(value: Any, torch: Any) -> str:
    if isinstance(value, float | complex):
        return f"{type(value).__name__}('{value}')"
    if isinstance(value, set | frozenset) and value:
        return f"{{{', '.join(sorted(_expression(part, torch) for part in value))}}}"
    if value is None or isinstance(value, int | str | bytes | range | slice | set | torch.dtype):
        return repr(value)
    if value is Ellipsis:
        return "..."
    raise UnfitError("type", type(value).__name__)


def _tensor(tensor: Any, torch: Any) -> Data:
    plain = tensor.detach().resolve_conj()
    if plain.untyped_storage().nbytes() > LARGEST_INPUT * plain.element_size():
        plain = plain.clone()
    size = plain.untyped_storage().nbytes() // plain.element_size()
    if max(size, plain.numel()) > LARGEST_INPUT:
        raise UnfitError("size", str(tuple(plain.shape)))
    return {
        "dtype": str(plain.dtype).removeprefix("torch."),
        "memory": Inputs(torch, []).values(plain.as_strided((size,), (1,), 0)),
        "layout": [list(plain.shape), list(plain.stride()), plain.storage_offset()],
        "requires_grad": tensor.requires_grad,
    }


def _layer(module: Any, torch: Any, inner: Callable[[Any], Any]) -> Data:
    code = _constructor(module, torch)
    try:
        is_same = repr(eval(code, {"torch": torch})) == repr(module)
    except Exception:
        is_same = False
    if not is_same:
        raise UnfitError("layer", type(module).__name__)
    state = {name: inner(one) for name, one in module.state_dict(keep_vars=True).items()}
    return {"layer": code + ("" if module.training else ".eval()"), "state": state}


def _constructor(module: Any, torch: Any) -> str:
    """PyTorch's layers keep each argument as an attribute of the same name."""
    kind = type(module)
    if getattr(torch.nn, kind.__name__, None) is not kind:
        raise UnfitError("layer", kind.__name__)
    arguments = []
    if kind is torch.nn.Sequential:
        arguments = [_constructor(child, torch) for child in module]
    else:
        for name, parameter in inspect.signature(kind).parameters.items():
            value = getattr(module, name, parameter.default)
            if name == "bias" and not isinstance(value, bool):
                value = value is not None
            is_plain = isinstance(value, bool | int | float | str | tuple)
            if is_plain and value != parameter.default:
                is_needed = parameter.default is parameter.empty
                arguments.append(repr(value) if is_needed else f"{name}={value!r}")
    return f"torch.nn.{kind.__name__}({', '.join(arguments)})"
