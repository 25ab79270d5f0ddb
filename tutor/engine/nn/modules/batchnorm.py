"""Batch normalisation: by this batch's statistics in training, and by running ones in `eval`."""

from __future__ import annotations

from typing import Any

from ..._core import Tensor, dtypes
from ..._functional.normalization import batch_norm
from ..parameter import UninitializedBuffer, UninitializedParameter, is_lazy
from ._layer import Layer, owning
from ._weights import add_scale_and_shift, empty, start_unchanged
from .lazy import LazyModuleMixin

__all__ = [  # noqa: PLE0604
    *("BatchNorm1d", "BatchNorm2d", "BatchNorm3d", "_BatchNorm", "_NormBase"),
    *("LazyBatchNorm1d", "LazyBatchNorm2d", "LazyBatchNorm3d"),
]


class _NormBase(Layer):
    """A scale and a shift for each channel, and perhaps running estimates of its statistics."""

    _version = 2
    _bare = ("num_features",)
    _always = ("eps", "momentum", "affine", "bias", "track_running_stats")
    _ranks: tuple[int, ...]

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        add_scale_and_shift(self, num_features, affine, bias, device, dtype)
        for name, shape, kind in (
            ("running_mean", num_features, dtype),
            ("running_var", num_features, dtype),
            ("num_batches_tracked", (), dtypes.int64),
        ):
            self.register_buffer(name, empty(shape, device, kind) if track_running_stats else None)
        self.reset_parameters()

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        start_unchanged(self.weight, self.bias)

    def _check_input_dim(self, input: Tensor) -> None:
        if input.dim() not in self._ranks:
            expected = " or ".join(f"{rank}D" for rank in self._ranks)
            raise ValueError(f"expected {expected} input (got {input.ndim}D input)")

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, local_metadata: dict[str, Any], *rest: Any
    ) -> None:
        # A plain dict does not say its version, and the first version had no count of batches.
        if local_metadata.get("version", 1) < 2 and self.track_running_stats:
            state_dict.setdefault(prefix + "num_batches_tracked", self.num_batches_tracked)
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *rest)


@owning("__init__")
class _BatchNorm(_NormBase):
    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        running = (self.running_mean, self.running_var)
        share = self.momentum
        if self.training and not self.track_running_stats:
            running = (None, None)
        elif self.training and self.num_batches_tracked is not None:
            self.num_batches_tracked.add_(1)
            if share is None:
                # Every batch so far counts equally.
                share = 1 / self.num_batches_tracked.item()
        from_batch = self.training or all(estimate is None for estimate in running)
        return batch_norm(
            input, *running, self.weight, self.bias, from_batch, share or 0.0, self.eps
        )


class BatchNorm1d(_BatchNorm):
    """For (batch, channels) or (batch, channels, length)."""

    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    """For (batch, channels, height, width)."""

    _ranks = (4,)


class BatchNorm3d(_BatchNorm):
    """For (batch, channels, depth, height, width)."""

    _ranks = (5,)


class _LazyNormBase(LazyModuleMixin, _BatchNorm):
    """Takes the plain layer's arguments but for `num_features`, which its first input tells."""

    def __init__(
        self,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(0, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)
        for table, kind in (
            (self._parameters, UninitializedParameter),
            (self._buffers, UninitializedBuffer),
        ):
            for name, tensor in table.items():
                if tensor is not None and tensor.ndim:
                    table[name] = kind(device=tensor.device, dtype=tensor.dtype)

    def reset_parameters(self) -> None:
        if not self.has_uninitialized_params():
            super().reset_parameters()

    def initialize_parameters(self, input: Tensor) -> None:
        if self.has_uninitialized_params():
            self.num_features = input.shape[1]
            for tensor in filter(is_lazy, (*self._parameters.values(), *self._buffers.values())):
                tensor.materialize((self.num_features,))
            self.reset_parameters()


class LazyBatchNorm1d(_LazyNormBase, BatchNorm1d):
    cls_to_become = BatchNorm1d


class LazyBatchNorm2d(_LazyNormBase, BatchNorm2d):
    cls_to_become = BatchNorm2d


class LazyBatchNorm3d(_LazyNormBase, BatchNorm3d):
    cls_to_become = BatchNorm3d
