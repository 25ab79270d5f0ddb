"""Trading channels for resolution and back, as layers."""

from __future__ import annotations

from ..._core import Tensor
from ..._functional.images import pixel_shuffle, pixel_unshuffle
from ._layer import Layer

__all__ = ["PixelShuffle", "PixelUnshuffle"]


class PixelShuffle(Layer):
    """(C*r*r, H, W) becomes (C, H*r, W*r)."""

    _always = ("upscale_factor",)

    def __init__(self, upscale_factor: int) -> None:
        super().__init__()
        self.upscale_factor = upscale_factor

    def forward(self, input: Tensor) -> Tensor:
        return pixel_shuffle(input, self.upscale_factor)


class PixelUnshuffle(Layer):
    """(C, H*r, W*r) becomes (C*r*r, H, W)."""

    _always = ("downscale_factor",)

    def __init__(self, downscale_factor: int) -> None:
        super().__init__()
        self.downscale_factor = downscale_factor

    def forward(self, input: Tensor) -> Tensor:
        return pixel_unshuffle(input, self.downscale_factor)
