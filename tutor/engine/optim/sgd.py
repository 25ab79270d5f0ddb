"""Stochastic gradient descent."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from .._core import Tensor
from .._core.observer import announced
from ._rule import State, check_kernels, take_step, with_decay
from .optimizer import Group, Optimizer


class SGD(Optimizer):
    """Steps against the gradient: `param -= lr * grad`. With momentum, earlier gradients count."""

    def __init__(
        self,
        params: Iterable[Any],
        lr: float | Tensor = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float | Tensor = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        if isinstance(lr, Tensor) and lr.numel() != 1:
            raise ValueError("Tensor lr must be 1-element")
        for name, value in (
            ("learning rate", lr),
            ("momentum value", momentum),
            ("weight_decay value", weight_decay),
        ):
            if value < 0.0:
                raise ValueError(f"Invalid {name}: {value}")
        if nesterov and (momentum <= 0 or dampening != 0):
            raise ValueError("Nesterov momentum requires a momentum and zero dampening")
        settings = {
            "lr": lr,
            "momentum": momentum,
            "dampening": dampening,
            "weight_decay": weight_decay,
            "nesterov": nesterov,
            "maximize": maximize,
            "foreach": foreach,
            "differentiable": differentiable,
            "fused": fused,
        }
        check_kernels(settings)
        super().__init__(params, settings)

    @announced("optimizer")
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        return take_step(self, _descend, closure)


def _descend(param: Tensor, grad: Tensor, state: State, settings: Group) -> None:
    direction = with_decay(grad, param, settings)
    if momentum := settings["momentum"]:
        velocity = state.get("momentum_buffer")
        if velocity is None:
            velocity = state["momentum_buffer"] = direction.clone()
        else:
            velocity.mul_(momentum).add_(direction, alpha=1 - settings["dampening"])
        # Nesterov's method looks one step ahead.
        direction = direction.add(velocity, alpha=momentum) if settings["nesterov"] else velocity
    param.add_(direction, alpha=-settings["lr"])
