"""Layers that add a border. One number pads every side alike."""

from __future__ import annotations

from typing import ClassVar

from ..._core import Ints, Tensor
from ..._functional.images import pad
from ._layer import Layer, owning
from .utils import per_dim

__all__ = [
    "CircularPad1d",
    "CircularPad2d",
    "ConstantPad1d",
    "ConstantPad2d",
    "ReflectionPad1d",
    "ReflectionPad2d",
    "ReplicationPad1d",
    "ReplicationPad2d",
    "ZeroPad1d",
    "ZeroPad2d",
]


class _Pad(Layer):
    _bare = ("padding",)
    _mode: str
    _sides: int

    def __init__(self, padding: Ints) -> None:
        super().__init__()
        self.padding = per_dim(self._sides, padding)

    def forward(self, input: Tensor) -> Tensor:
        if self._mode == "circular" and input.dim() - self._sides // 2 not in (1, 2):
            least = self._sides // 2 + 1
            raise ValueError(f"expected {least}D or {least + 1}D input (got {input.ndim}D input)")
        return pad(input, self.padding, self._mode)


class _ConstantPadNd(Layer):
    _always: ClassVar[tuple[str, ...]] = ("padding", "value")
    _sides: int

    def __init__(self, padding: Ints, value: float) -> None:
        super().__init__()
        self.padding, self.value = per_dim(self._sides, padding), value

    def forward(self, input: Tensor) -> Tensor:
        return pad(input, self.padding, "constant", self.value)


@owning("__init__")
class ConstantPad1d(_ConstantPadNd):
    """Surrounds a signal with one value."""

    _sides = 2


class ZeroPad1d(ConstantPad1d):
    """Surrounds a signal with zeros."""

    _bare, _always = ("padding",), ()

    def __init__(self, padding: Ints) -> None:
        super().__init__(padding, 0.0)


@owning("__init__")
class ConstantPad2d(_ConstantPadNd):
    """Surrounds an image with one value."""

    _sides = 4


class ZeroPad2d(ConstantPad2d):
    """Surrounds an image with zeros."""

    _bare, _always = ("padding",), ()

    def __init__(self, padding: Ints) -> None:
        super().__init__(padding, 0.0)


@owning("__init__")
class ReflectionPad1d(_Pad):
    """Extends a signal with its mirror image."""

    _mode, _sides = "reflect", 2


@owning("__init__")
class ReflectionPad2d(_Pad):
    """Extends an image with its mirror image."""

    _mode, _sides = "reflect", 4


@owning("__init__")
class ReplicationPad1d(_Pad):
    """Extends a signal by repeating its edges."""

    _mode, _sides = "replicate", 2


@owning("__init__")
class ReplicationPad2d(_Pad):
    """Extends an image by repeating its edges."""

    _mode, _sides = "replicate", 4


@owning("__init__")
class CircularPad1d(_Pad):
    """Extends a signal by wrapping it around."""

    _mode, _sides = "circular", 2


@owning("__init__")
class CircularPad2d(_Pad):
    """Extends an image by wrapping it around."""

    _mode, _sides = "circular", 4
