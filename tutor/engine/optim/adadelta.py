"""Adadelta, whose steps are about as large as its recent steps were."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from .._core import Tensor
from .._core.observer import announced
from .._ops.creation.constants import zeros_like
from ._rule import State, check_settings, count_step, no_steps, parts, take_step, with_decay
from .optimizer import Group, Optimizer


class Adadelta(Optimizer):
    """`param -= lr * grad * rms(steps) / rms(grad)`, over running averages of their squares."""

    def __init__(
        self,
        params: Iterable[Any],
        lr: float | Tensor = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        settings = {
            "lr": lr,
            "rho": rho,
            "eps": eps,
            "weight_decay": weight_decay,
            "maximize": maximize,
            "capturable": capturable,
            "foreach": foreach,
            "differentiable": differentiable,
        }
        check_settings(settings, not_negative="lr rho eps weight_decay")
        if rho > 1:
            raise ValueError(f"Invalid rho value: {rho}")
        super().__init__(params, settings)

    @announced("optimizer")
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        return take_step(self, _keep_pace, closure)


def _keep_pace(param: Tensor, grad: Tensor, state: State, settings: Group) -> None:
    if not state:
        state.update(step=no_steps(), square_avg=zeros_like(param), acc_delta=zeros_like(param))
    count_step(state)
    rho, eps = settings["rho"], settings["eps"]
    grad = parts(with_decay(grad, param, settings))
    of_grads, of_steps = parts(state["square_avg"]), parts(state["acc_delta"])
    of_grads.mul_(rho).addcmul_(grad, grad, value=1 - rho)
    step = (of_steps + eps).sqrt() / (of_grads + eps).sqrt() * grad
    of_steps.mul_(rho).addcmul_(step, step, value=1 - rho)
    parts(param).add_(step, alpha=-settings["lr"])
