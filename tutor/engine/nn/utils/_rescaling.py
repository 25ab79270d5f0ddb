"""Weight norm and spectral norm: a layer's weight is worked out afresh before each call."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..._core import Refusal, Tensor, no_grad, quiet, warn
from ..._functional.layers import normalize
from ..._ops.autograd.fusing import fused
from ..modules.module import Module
from ..parameter import Parameter, is_lazy


def _take_out(module: Module, name: str) -> Tensor:
    weight = module._parameters.get(name)
    if weight is None or is_lazy(weight):
        raise Refusal(f"Rescaling a `{name}` that is not a plain parameter")
    delattr(module, name)
    return weight  # type: ignore[no-any-return]


def _lengths(weight: Tensor) -> Tensor:
    """The norm of each output's weights."""
    return weight.reshape(len(weight), -1).norm(2, 1).view(-1, *[1] * (weight.ndim - 1))


@dataclass
class WeightNorm:
    name: str

    def __call__(self, module: Module, inputs: Any = ()) -> None:
        length, direction = (getattr(module, f"{self.name}_{part}") for part in "gv")
        with quiet():
            weight = fused(
                "WeightNormInterfaceBackward0",
                lambda v, g: v * (g / _lengths(v)),
                direction,
                length,
            )
        setattr(module, self.name, weight)


def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Module:
    """Learns a weight as a length `weight_g` and a direction `weight_v`."""
    warn(
        "`torch.nn.utils.weight_norm` is deprecated in favor of "
        "`torch.nn.utils.parametrizations.weight_norm`.",
        FutureWarning,
    )
    if dim != 0:
        raise Refusal("weight_norm along another dim than 0")
    weight, hook = _take_out(module, name), WeightNorm(name)
    with quiet():
        module.register_parameter(f"{name}_g", Parameter(_lengths(weight.detach())))
        module.register_parameter(f"{name}_v", Parameter(weight))
    hook(module)
    module.register_forward_pre_hook(hook)
    return module


@dataclass
class SpectralNorm:
    name: str
    n_power_iterations: int
    dim: int
    eps: float

    def as_matrix(self, weight: Tensor) -> Tensor:
        return weight.movedim(self.dim, 0).reshape(weight.shape[self.dim], -1)

    def __call__(self, module: Module, inputs: Any) -> None:
        weight, u, v = (getattr(module, f"{self.name}_{part}") for part in ("orig", "u", "v"))
        with quiet():
            matrix = self.as_matrix(weight)
            with no_grad():
                # Multiplying again and again turns u and v towards the first singular vectors.
                for _turn in range(self.n_power_iterations if module.training else 0):
                    v.copy_(normalize(matrix.t() @ u, dim=0, eps=self.eps))
                    u.copy_(normalize(matrix @ v, dim=0, eps=self.eps))
            setattr(module, self.name, weight / (u.clone() @ (matrix @ v.clone())))


def spectral_norm(
    module: Module,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> Module:
    """Divides a weight by an estimate of its largest singular value."""
    if n_power_iterations <= 0:
        raise ValueError(
            "Expected n_power_iterations to be positive, but got "
            f"n_power_iterations={n_power_iterations}"
        )
    if dim is None:
        dim = int(getattr(module, "transposed", False) is True)
    weight, hook = _take_out(module, name), SpectralNorm(name, n_power_iterations, dim, eps)
    with quiet(), no_grad():
        module.register_parameter(f"{name}_orig", weight)  # type: ignore[arg-type]
        setattr(module, name, weight.detach())
        for part, size in zip("uv", hook.as_matrix(weight).shape, strict=True):
            start = normalize(weight.new_empty(size).normal_(), dim=0, eps=eps)
            module.register_buffer(f"{name}_{part}", start)
    module.register_forward_pre_hook(hook)
    return module
