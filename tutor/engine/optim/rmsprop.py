"""RMSprop, which divides each gradient by a running root mean square."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from .._core import Tensor
from .._core.observer import announced
from .._ops.creation.constants import zeros_like
from ._rule import State, check_settings, count_step, no_steps, parts, take_step, with_decay
from .optimizer import Group, Optimizer


class RMSprop(Optimizer):
    """`param -= lr * grad / (sqrt(mean_square) + eps)`; `alpha` is how slowly the mean forgets."""

    def __init__(
        self,
        params: Iterable[Any],
        lr: float | Tensor = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        settings = {
            "lr": lr,
            "momentum": momentum,
            "alpha": alpha,
            "eps": eps,
            "centered": centered,
            "weight_decay": weight_decay,
            "capturable": capturable,
            "foreach": foreach,
            "maximize": maximize,
            "differentiable": differentiable,
        }
        check_settings(settings, not_negative="lr eps momentum weight_decay alpha")
        super().__init__(params, settings)

    @announced("optimizer")
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        return take_step(self, _rescale, closure)


def _rescale(param: Tensor, grad: Tensor, state: State, settings: Group) -> None:
    alpha, momentum = settings["alpha"], settings["momentum"]
    if not state:
        state.update(step=no_steps(), square_avg=zeros_like(param))
        if momentum > 0:
            state["momentum_buffer"] = zeros_like(param)
        if settings["centered"]:
            state["grad_avg"] = zeros_like(param)
    count_step(state)
    grad = parts(with_decay(grad, param, settings))

    spread = parts(state["square_avg"]).mul_(alpha).addcmul_(grad, grad, value=1 - alpha)
    if settings["centered"]:
        # Less the square of the mean, it is the variance.
        mean = parts(state["grad_avg"]).lerp_(grad, 1 - alpha)
        spread = spread.addcmul(mean, mean, value=-1)
    size = spread.sqrt().add_(settings["eps"])

    if momentum > 0:
        velocity = parts(state["momentum_buffer"]).mul_(momentum).addcdiv_(grad, size)
        parts(param).add_(velocity, alpha=-settings["lr"])
    else:
        parts(param).addcdiv_(grad, size, value=-settings["lr"])
