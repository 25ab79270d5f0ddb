"""Convolution layers, and their transposes."""

from __future__ import annotations

from typing import Any

from ..._core import Ints, Tensor
from ..._functional.convolution import conv1d, conv2d, conv3d
from ..._functional.images import pad
from ..._functional.transposed_convolution import (
    conv_transpose1d,
    conv_transpose2d,
    conv_transpose3d,
)
from ..parameter import UninitializedParameter
from ._layer import Layer, owning
from ._weights import blank, draw_by_fan_in
from .lazy import LazyModuleMixin
from .utils import per_dim

__all__ = [  # noqa: PLE0604
    *("Conv1d", "Conv2d", "Conv3d", "ConvTranspose1d", "ConvTranspose2d", "ConvTranspose3d"),
    *("LazyConv1d", "LazyConv2d", "LazyConv3d", "LazyConvTranspose1d", "LazyConvTranspose2d"),
    *("_ConvNd", "_ConvTransposeNd"),
]


_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


def _as_set(choices: tuple[str, ...]) -> str:
    return "{" + ", ".join(map(repr, choices)) + "}"


class _ConvNd(Layer):
    _bare = ("in_channels", "out_channels")
    _always = ("kernel_size", "stride")
    _dims: int
    transposed = False

    def _set_up(
        self,
        sizes: dict[str, Any],
        channels: tuple[int, int],
        groups: int,
        bias: bool,
        padding_mode: str,
        device: Any,
        dtype: Any,
    ) -> None:
        """`sizes` holds the settings that have a number for each dim."""
        self.in_channels, self.out_channels = channels
        self.groups, self.padding_mode = groups, padding_mode
        for name, size in sizes.items():
            is_word = isinstance(size, str) and not self.transposed
            setattr(self, name, size if is_word else per_dim(self._dims, size))
        self._check_settings()
        self._make_parameters(bias, device, dtype)

    def _make_parameters(self, bias: bool, device: Any, dtype: Any) -> None:
        self.weight = blank(self._weight_shape(), device, dtype)
        self.register_parameter("bias", blank(self.out_channels, device, dtype, wanted=bias))
        self.reset_parameters()

    def _weight_shape(self) -> tuple[int, ...]:
        channels = (self.in_channels, self.out_channels)
        whole, grouped = channels if self.transposed else reversed(channels)
        return (whole, grouped // self.groups, *self.kernel_size)

    def _check_settings(self) -> None:
        if self.groups <= 0:
            raise ValueError("groups must be a positive integer")
        for name in self._bare:
            if getattr(self, name) % self.groups:
                raise ValueError(f"{name} must be divisible by groups")
        if isinstance(self.padding, str) and self.padding not in (words := ("same", "valid")):
            raise ValueError(
                f"Invalid padding string {self.padding!r}, should be one of {_as_set(words)}"
            )
        if self.padding == "same" and set(self.stride) != {1}:
            raise ValueError("padding='same' is not supported for strided convolutions")
        if self.padding_mode not in _PADDING_MODES:
            raise ValueError(
                f"padding_mode must be one of {_as_set(_PADDING_MODES)}, but got "
                f"padding_mode='{self.padding_mode}'"
            )

    def reset_parameters(self) -> None:
        draw_by_fan_in(self.weight, self.bias)

    def _reaches(self) -> list[int]:
        """How far a filter's last element is from its first, along each dim."""
        pairs = zip(self.dilation, self.kernel_size, strict=False)
        return [dilation * (kernel - 1) for dilation, kernel in pairs]


def _usual(dims: int) -> dict[str, Any]:
    zeros, ones = (0,) * dims, (1,) * dims
    return {
        "padding": zeros,
        "dilation": ones,
        "output_padding": zeros,
        "groups": 1,
        "bias": True,
        "padding_mode": "zeros",
    }


class _Conv(_ConvNd):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints | str = 0,
        dilation: Ints = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        sizes = {"kernel_size": kernel_size, "stride": stride, "padding": padding}
        sizes |= {"dilation": dilation, "output_padding": 0}
        self._set_up(sizes, (in_channels, out_channels), groups, bias, padding_mode, device, dtype)

    def _border(self) -> list[int]:
        """The padding as `pad` takes it: before and after, for the last dim first."""
        if self.padding == "same":
            pairs = [(reach // 2, reach - reach // 2) for reach in self._reaches()]
        else:
            pairs = [
                (n, n) for n in per_dim(self._dims, 0 if self.padding == "valid" else self.padding)
            ]
        return [amount for pair in reversed(pairs) for amount in pair]

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding = self.padding
        if self.padding_mode != "zeros":
            input, padding = pad(input, tuple(self._border()), self.padding_mode), 0
        convolve = (conv1d, conv2d, conv3d)[self._dims - 1]
        return convolve(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    transposed = True

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints = 0,
        output_padding: Ints = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Ints = 1,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if padding_mode != "zeros":
            raise ValueError(f'Only "zeros" padding mode is supported for {type(self).__name__}')
        sizes = {"kernel_size": kernel_size, "stride": stride, "padding": padding}
        sizes |= {"dilation": dilation, "output_padding": output_padding}
        self._set_up(sizes, (in_channels, out_channels), groups, bias, padding_mode, device, dtype)

    def _padding_to_reach(self, input: Tensor, wanted: Any) -> tuple[int, ...]:
        """A strided convolution takes several sizes to one, so there are several to go back to."""
        dims = self._dims
        leading = 2 if input.dim() == dims + 2 else 1
        if len(wanted) == leading + dims:
            wanted = wanted[leading:]
        if len(wanted) != dims:
            raise ValueError(
                f"ConvTranspose{dims}D: for {input.ndim}D input, output_size must have {dims} or "
                f"{leading + dims} elements (got {len(wanted)})"
            )
        along = zip(input.shape[leading:], self.stride, self.padding, self._reaches(), strict=False)
        least = [(size - 1) * step - 2 * border + reach + 1 for size, step, border, reach in along]
        most = [size + step - 1 for size, step in zip(least, self.stride, strict=False)]
        if not all(
            low <= size <= high for low, size, high in zip(least, wanted, most, strict=False)
        ):
            raise ValueError(
                f"requested an output size of {wanted}, but valid sizes range from {least} to "
                f"{most} (for an input of {input.size()[2:]})"
            )
        return tuple(size - low for size, low in zip(wanted, least, strict=False))

    def forward(self, input: Tensor, output_size: Any = None) -> Tensor:
        extra = self.output_padding
        if output_size is not None:
            extra = self._padding_to_reach(input, output_size)
        spread = (conv_transpose1d, conv_transpose2d, conv_transpose3d)[self._dims - 1]
        return spread(
            input,
            self.weight,
            self.bias,
            self.stride,
            self.padding,
            extra,
            self.groups,
            self.dilation,
        )


@owning("__init__", "forward")
class Conv1d(_Conv):
    """Slides learned filters along a signal: (batch, channels, length)."""

    _dims, _unless = 1, _usual(1)


@owning("__init__", "forward")
class Conv2d(_Conv):
    """Slides learned filters over an image: (batch, channels, height, width)."""

    _dims, _unless = 2, _usual(2)


@owning("__init__", "forward")
class Conv3d(_Conv):
    """Slides learned filters through a volume: (batch, channels, depth, height, width)."""

    _dims, _unless = 3, _usual(3)


@owning("__init__", "forward")
class ConvTranspose1d(_ConvTransposeNd):
    """Lengthens a signal as `Conv1d` with the same settings shortens it."""

    _dims, _unless = 1, _usual(1)


@owning("__init__", "forward")
class ConvTranspose2d(_ConvTransposeNd):
    """Enlarges an image as `Conv2d` with the same settings shrinks it."""

    _dims, _unless = 2, _usual(2)


@owning("__init__", "forward")
class ConvTranspose3d(_ConvTransposeNd):
    """Enlarges a volume as `Conv3d` with the same settings shrinks it."""

    _dims, _unless = 3, _usual(3)


class _LazyConvNd(LazyModuleMixin, _ConvNd):
    """Takes the plain layer's arguments but for `in_channels`, which its first input tells."""

    def _make_parameters(self, bias: bool, device: Any, dtype: Any) -> None:
        self.weight = UninitializedParameter(device=device, dtype=dtype)
        self.register_parameter(
            "bias", UninitializedParameter(device=device, dtype=dtype) if bias else None
        )

    def reset_parameters(self) -> None:
        if self.in_channels:
            super().reset_parameters()

    def initialize_parameters(self, input: Tensor, *args: Any, **kwargs: Any) -> None:
        if not self.has_uninitialized_params():
            return
        dims = self._dims
        if input.dim() not in (dims + 1, dims + 2):
            raise RuntimeError(
                f"Expected {dims + 1}D (unbatched) or {dims + 2}D (batched) input to "
                f"{type(self).__name__}, but got input of size: {input.shape}"
            )
        self.in_channels = input.shape[-dims - 1]
        self._check_settings()
        self.weight.materialize(self._weight_shape())
        if self.bias is not None:
            self.bias.materialize((self.out_channels,))
        self.reset_parameters()


class _LazyConv(_LazyConvNd):
    def __init__(
        self,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints | str = 0,
        dilation: Ints = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        sizes = (0, out_channels, kernel_size, stride, padding, dilation)
        super().__init__(*sizes, groups, bias, padding_mode, device, dtype)


class _LazyConvTranspose(_LazyConvNd):
    def __init__(
        self,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints = 0,
        output_padding: Ints = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Ints = 1,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        sizes = (0, out_channels, kernel_size, stride, padding, output_padding)
        super().__init__(*sizes, groups, bias, dilation, padding_mode, device, dtype)


@owning("__init__")
class LazyConv1d(_LazyConv, Conv1d):
    cls_to_become = Conv1d


@owning("__init__")
class LazyConv2d(_LazyConv, Conv2d):
    cls_to_become = Conv2d


@owning("__init__")
class LazyConv3d(_LazyConv, Conv3d):
    cls_to_become = Conv3d


@owning("__init__")
class LazyConvTranspose1d(_LazyConvTranspose, ConvTranspose1d):
    cls_to_become = ConvTranspose1d


@owning("__init__")
class LazyConvTranspose2d(_LazyConvTranspose, ConvTranspose2d):
    cls_to_become = ConvTranspose2d
