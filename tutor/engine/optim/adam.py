"""Adam, which scales each element's step by the recent size of its gradient, and AdamW."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from .._core import Tensor
from .._core.observer import announced
from .._ops.creation.constants import zeros_like
from ._rule import State, check_settings, count_step, no_steps, parts, take_step, with_decay
from .optimizer import Group, Optimizer


class Adam(Optimizer):
    """`param -= lr * mean / (sqrt(mean_square) + eps)`, over running averages of the gradient."""

    def __init__(
        self,
        params: Iterable[Any],
        lr: float | Tensor = 1e-3,
        betas: tuple[Any, Any] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        settings = {
            "lr": lr,
            "betas": _checked_betas(betas),
            "eps": eps,
            "weight_decay": weight_decay,
            "amsgrad": amsgrad,
            "maximize": maximize,
            "foreach": foreach,
            "capturable": capturable,
            "differentiable": differentiable,
            "fused": fused,
            "decoupled_weight_decay": decoupled_weight_decay,
        }
        check_settings(settings, not_negative="lr eps weight_decay")
        super().__init__(params, settings)

    @announced("optimizer")
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        return take_step(self, _adapt, closure)


class AdamW(Adam):
    """Adam whose weight decay shrinks the weights directly, and stays out of the averages."""

    def __init__(
        self,
        params: Iterable[Any],
        lr: float | Tensor = 1e-3,
        betas: tuple[Any, Any] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(
            *(params, lr, betas, eps, weight_decay, amsgrad),
            foreach=foreach,
            maximize=maximize,
            capturable=capturable,
            differentiable=differentiable,
            fused=fused,
            decoupled_weight_decay=True,
        )

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """It stays AdamW even if Adam saved the state."""
        super().load_state_dict(state_dict)
        for group in self.param_groups:
            group["decoupled_weight_decay"] = True


AdamW.__module__ = "torch.optim.adamw"


def check_betas(betas: tuple[Any, Any]) -> None:
    for index in (0, 1):
        if not 0.0 <= betas[index] < 1.0:
            raise ValueError(f"Invalid beta parameter at index {index}: {betas[index]}")


def _checked_betas(betas: tuple[Any, Any]) -> tuple[Any, ...]:
    check_betas(betas)
    if not any(all(isinstance(beta, kind) for beta in betas[:2]) for kind in (float, Tensor)):
        raise ValueError("betas must be either both floats or both Tensors")
    return tuple(betas)


def averaged(param: Tensor, grad: Tensor, state: State, settings: Group) -> tuple[Tensor, ...]:
    """Applies weight decay, and gives the gradient with its running mean and mean square."""
    beta1, beta2 = map(float, settings["betas"])
    if not settings["decoupled_weight_decay"]:
        grad = with_decay(grad, param, settings)
    elif settings["weight_decay"]:
        param.mul_(1 - settings["lr"] * settings["weight_decay"])

    grad = parts(grad)
    mean = parts(state["exp_avg"]).lerp_(grad, 1 - beta1)
    mean_square = parts(state["exp_avg_sq"]).mul_(beta2).addcmul_(grad, grad, value=1 - beta2)
    return grad, mean, mean_square


def _adapt(param: Tensor, grad: Tensor, state: State, settings: Group) -> None:
    if not state:
        state.update(step=no_steps(), exp_avg=zeros_like(param), exp_avg_sq=zeros_like(param))
        if settings["amsgrad"]:
            state["max_exp_avg_sq"] = zeros_like(param)
    steps, lr = count_step(state), settings["lr"]
    beta1, beta2 = map(float, settings["betas"])
    _grad, mean, mean_square = averaged(param, grad, state, settings)
    if settings["amsgrad"]:
        largest = parts(state["max_exp_avg_sq"])
        mean_square = largest.copy_(largest.maximum(mean_square))

    # Both averages began at zero, so each is too small by a factor of `1 - beta ** steps`.
    size = (mean_square.sqrt() / (1 - beta2**steps) ** 0.5).add_(settings["eps"])
    parts(param).addcdiv_(mean, size, value=-lr / (1 - beta1**steps))
