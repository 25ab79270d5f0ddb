"""Instance normalisation: each channel of each sample is standardised by itself."""

from __future__ import annotations

from typing import Any

from ..._core import Refusal, Tensor, warn
from ..._functional.group_normalization import instance_norm
from .batchnorm import _NormBase

__all__ = ["InstanceNorm1d", "InstanceNorm2d", "InstanceNorm3d", "_InstanceNorm"]


class _InstanceNorm(_NormBase):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        settings = (num_features, eps, momentum, affine, track_running_stats)
        super().__init__(*settings, device, dtype, bias=bias)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        dim = input.ndim - self._ranks[0]
        if input.shape[dim] != self.num_features:
            if self.affine:
                raise ValueError(
                    f"expected input's size at dim={dim} to match num_features "
                    f"({self.num_features}), but got: {input.shape[dim]}."
                )
            warn(
                f"input's size at dim={dim} does not match num_features. You can silence this "
                "warning by not passing in num_features, which is not used because affine=False"
            )
        batch = input if dim else input.unsqueeze(0)
        tensors = (self.running_mean, self.running_var, self.weight, self.bias)
        from_input = self.training or not self.track_running_stats
        result = instance_norm(batch, *tensors, from_input, self.momentum or 0.0, self.eps)
        return result if dim else result.squeeze(0)

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, local_metadata: dict[str, Any], *rest: Any
    ) -> None:
        is_old = "version" not in local_metadata and not self.track_running_stats
        if is_old and {prefix + "running_mean", prefix + "running_var"} & state_dict.keys():
            raise Refusal("Loading running statistics into an InstanceNorm that keeps none")
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *rest)


class InstanceNorm1d(_InstanceNorm):
    """For signals, in a batch or alone."""

    _ranks = (2, 3)


class InstanceNorm2d(_InstanceNorm):
    """For images, in a batch or alone."""

    _ranks = (3, 4)


class InstanceNorm3d(_InstanceNorm):
    """For volumes, in a batch or alone."""

    _ranks = (4, 5)
