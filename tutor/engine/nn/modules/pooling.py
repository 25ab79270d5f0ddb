"""Pooling layers. A window's stride is its own size unless another is given."""

from __future__ import annotations

from typing import Any

from ..._core import Ints, Tensor
from ..._functional import adaptive_pooling as adaptive
from ..._functional import pooling
from ._layer import Layer, owning
from .utils import per_dim

__all__ = [
    "AdaptiveAvgPool1d",
    "AdaptiveAvgPool2d",
    "AdaptiveAvgPool3d",
    "AdaptiveMaxPool1d",
    "AdaptiveMaxPool2d",
    "AvgPool1d",
    "AvgPool2d",
    "AvgPool3d",
    "MaxPool1d",
    "MaxPool2d",
    "MaxPool3d",
]


class _MaxPoolNd(Layer):
    _always = ("kernel_size", "stride", "padding", "dilation", "ceil_mode")

    def __init__(
        self,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        dilation: Ints = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__()
        self.kernel_size, self.stride = kernel_size, kernel_size if stride is None else stride
        self.padding, self.dilation = padding, dilation
        self.return_indices, self.ceil_mode = return_indices, ceil_mode

    def _arguments(self) -> list[Any]:
        return [getattr(self, name) for name in (*self._always, "return_indices")]


class MaxPool1d(_MaxPoolNd):
    """The largest element of each window of a signal."""

    def forward(self, input: Tensor) -> Any:
        return pooling.max_pool1d(input, *self._arguments())


class MaxPool2d(_MaxPoolNd):
    """The largest element of each window of an image."""

    def forward(self, input: Tensor) -> Any:
        return pooling.max_pool2d(input, *self._arguments())


class MaxPool3d(_MaxPoolNd):
    """The largest element of each window of a volume."""

    def forward(self, input: Tensor) -> Any:
        return pooling.max_pool3d(input, *self._arguments())


class AvgPool1d(Layer):
    """The mean of each window of a signal."""

    _always = ("kernel_size", "stride", "padding")

    def __init__(
        self,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> None:
        super().__init__()
        self.kernel_size, self.padding = per_dim(1, kernel_size), per_dim(1, padding)
        self.stride = per_dim(1, kernel_size if stride is None else stride)
        self.ceil_mode, self.count_include_pad = ceil_mode, count_include_pad

    def forward(self, input: Tensor) -> Tensor:
        window = (self.kernel_size, self.stride, self.padding)
        return pooling.avg_pool1d(input, *window, self.ceil_mode, self.count_include_pad)


class _AvgPoolNd(Layer):
    _always = ("kernel_size", "stride", "padding")

    def __init__(
        self,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> None:
        super().__init__()
        self.kernel_size, self.stride = kernel_size, kernel_size if stride is None else stride
        self.padding, self.ceil_mode = padding, ceil_mode
        self.count_include_pad, self.divisor_override = count_include_pad, divisor_override

    def _arguments(self) -> list[Any]:
        others = ("ceil_mode", "count_include_pad", "divisor_override")
        return [getattr(self, name) for name in (*self._always, *others)]


@owning("__init__")
class AvgPool2d(_AvgPoolNd):
    """The mean of each window of an image."""

    def forward(self, input: Tensor) -> Tensor:
        return pooling.avg_pool2d(input, *self._arguments())


@owning("__init__")
class AvgPool3d(_AvgPoolNd):
    """The mean of each window of a volume."""

    def forward(self, input: Tensor) -> Tensor:
        return pooling.avg_pool3d(input, *self._arguments())


class _AdaptiveAvgPoolNd(Layer):
    _always = ("output_size",)

    def __init__(self, output_size: Any) -> None:
        super().__init__()
        self.output_size = output_size


class _AdaptiveMaxPoolNd(Layer):
    _always = ("output_size",)

    def __init__(self, output_size: Any, return_indices: bool = False) -> None:
        super().__init__()
        self.output_size, self.return_indices = output_size, return_indices


class AdaptiveAvgPool1d(_AdaptiveAvgPoolNd):
    """Shrinks a signal of any size to `output_size`, by the mean of each part."""

    def forward(self, input: Tensor) -> Tensor:
        return adaptive.adaptive_avg_pool1d(input, self.output_size)


class AdaptiveAvgPool2d(_AdaptiveAvgPoolNd):
    """Shrinks an image of any size to `output_size`, by the mean of each part."""

    def forward(self, input: Tensor) -> Tensor:
        return adaptive.adaptive_avg_pool2d(input, self.output_size)


class AdaptiveAvgPool3d(_AdaptiveAvgPoolNd):
    """Shrinks a volume of any size to `output_size`, by the mean of each part."""

    def forward(self, input: Tensor) -> Tensor:
        return adaptive.adaptive_avg_pool3d(input, self.output_size)


class AdaptiveMaxPool1d(_AdaptiveMaxPoolNd):
    """Shrinks a signal of any size to `output_size`, by the largest of each part."""

    def forward(self, input: Tensor) -> Any:
        return adaptive.adaptive_max_pool1d(input, self.output_size, self.return_indices)


class AdaptiveMaxPool2d(_AdaptiveMaxPoolNd):
    """Shrinks an image of any size to `output_size`, by the largest of each part."""

    def forward(self, input: Tensor) -> Any:
        return adaptive.adaptive_max_pool2d(input, self.output_size, self.return_indices)
