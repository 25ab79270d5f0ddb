"""How a tensor appears under `print`, `repr` and `format`."""

from __future__ import annotations

from typing import Any

from ..._core import CPU, Layout, Tensor, check_work, dtypes, method
from ..._core.devices import META
from ..._core.state import on_reset
from ..._text import Grid, PrintOptions, with_suffixes

_PROFILES = {
    "default": PrintOptions(),
    "short": PrintOptions(precision=2, edgeitems=2),
    "full": PrintOptions(threshold=float("inf")),
}

_options = PrintOptions()


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Choose how tensors print. Each call also sets `sci_mode`, to automatic unless given."""
    global _options
    given: dict[str, Any] = {
        "precision": precision,
        "threshold": threshold,
        "edgeitems": edgeitems,
        "linewidth": linewidth,
    }
    changes = {name: value for name, value in given.items() if value is not None}
    _options = _PROFILES.get(profile or "", _options)._replace(sci_mode=sci_mode, **changes)


@method(name="__repr__")
def tensor_text(self: Tensor) -> str:
    opening = "tensor("
    body = "..." if self.device is META else _rows(self, len(opening)) if self.numel() else "[]"
    return with_suffixes(opening + body, _suffixes(self), len(opening), _options.linewidth)


def _rows(tensor: Tensor, column: int) -> str:
    shape, strides, offset = tensor._layout
    if tensor.numel() <= _options.threshold:
        check_work(tensor.numel() * 30, "Printing")

    def read(index: tuple[int, ...]) -> Any:
        slot = offset + sum(place * stride for place, stride in zip(index, strides, strict=True))
        return tensor._values(Layout((), (), slot))[0]

    return Grid(shape, read, _options).text(column)


def _suffixes(tensor: Tensor) -> list[str]:
    """What the printed values do not reveal."""
    default = dtypes.get_default_dtype()
    suffixes = [] if tensor.device is CPU else [f"device='{tensor.device}'"]
    if tensor.device is META:
        evident, shows_shape = [default], False
    elif tensor.numel():
        evident = [default, default.to_complex(), dtypes.int64, dtypes.bool_]
        shows_shape = _options.edgeitems > 0
    else:
        evident = [default]
        shows_shape = tensor.ndim == 1
    if not shows_shape:
        suffixes.append(f"size={tuple(tensor.shape)}")
    if tensor.dtype not in evident:
        suffixes.append(f"dtype={tensor.dtype}")
    try:
        node = tensor.grad_fn
    except RuntimeError:
        # A view made under no_grad, whose base has since been written to, has no valid history.
        return [*suffixes, "grad_fn=<Invalid>"]
    if node is not None:
        suffixes.append(f"grad_fn=<{type(node).__name__}>")
    elif tensor.requires_grad:
        suffixes.append("requires_grad=True")
    return suffixes


@method(name="__format__")
def _format(self: Tensor, spec: str) -> str:
    """Only a 0-d tensor formats as a number."""
    if self.ndim == 0 and type(self) is Tensor and self.device is not META:
        return format(self._values()[0], spec)
    return object.__format__(self, spec)


@on_reset
def _restore() -> None:
    set_printoptions(profile="default")
