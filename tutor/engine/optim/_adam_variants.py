"""Three optimizers that each change one thing about Adam."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from .._core import Tensor
from .._core.observer import announced
from .._ops.creation.constants import zeros_like
from ._rule import State, check_settings, count_step, no_steps, parts, take_step, with_decay
from .adam import averaged, check_betas
from .optimizer import Group, Optimizer


class Adamax(Optimizer):
    """Divides by the largest recent gradient, where Adam takes their root mean square."""

    __module__ = "torch.optim.adamax"

    def __init__(
        self,
        params: Iterable[Any],
        lr: float | Tensor = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        settings = {
            "lr": lr,
            "betas": betas,
            "eps": eps,
            "weight_decay": weight_decay,
            "foreach": foreach,
            "maximize": maximize,
            "differentiable": differentiable,
            "capturable": capturable,
        }
        check_settings(settings, not_negative="lr eps weight_decay")
        check_betas(betas)
        super().__init__(params, settings)

    @announced("optimizer")
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        return take_step(self, _by_largest, closure)


def _by_largest(param: Tensor, grad: Tensor, state: State, settings: Group) -> None:
    if not state:
        state.update(step=no_steps(), exp_avg=zeros_like(param), exp_inf=zeros_like(param))
    steps, (beta1, beta2) = count_step(state), settings["betas"]
    grad = parts(with_decay(grad, param, settings))
    mean, largest = parts(state["exp_avg"]).lerp_(grad, 1 - beta1), parts(state["exp_inf"])
    largest.copy_((largest * beta2).maximum(grad.abs() + settings["eps"]))
    parts(param).addcdiv_(mean, largest, value=-settings["lr"] / (1 - beta1**steps))


class NAdam(Optimizer):
    """Adam with Nesterov's momentum, which looks one step ahead."""

    __module__ = "torch.optim.nadam"

    def __init__(
        self,
        params: Iterable[Any],
        lr: float | Tensor = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum_decay: float = 4e-3,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        settings = {
            "lr": lr,
            "betas": betas,
            "eps": eps,
            "weight_decay": weight_decay,
            "momentum_decay": momentum_decay,
            "decoupled_weight_decay": decoupled_weight_decay,
            "maximize": maximize,
            "foreach": foreach,
            "capturable": capturable,
            "differentiable": differentiable,
        }
        check_settings(settings, not_negative="lr eps weight_decay momentum_decay")
        check_betas(betas)
        super().__init__(params, settings)

    @announced("optimizer")
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        return take_step(self, _look_ahead, closure)


def _look_ahead(param: Tensor, grad: Tensor, state: State, settings: Group) -> None:
    if not state:
        state.update(step=no_steps(), mu_product=no_steps() + 1)
        state.update(exp_avg=zeros_like(param), exp_avg_sq=zeros_like(param))
    steps, lr, (beta1, beta2) = count_step(state), settings["lr"], settings["betas"]
    grad, mean, mean_square = averaged(param, grad, state, settings)
    # The momentum rises from half of beta1 towards all of it.
    now, coming = (
        beta1 * (1 - 0.5 * 0.96 ** (n * settings["momentum_decay"])) for n in (steps, steps + 1)
    )
    so_far = state["mu_product"].mul_(now).item()
    size = (mean_square / (1 - beta2**steps)).sqrt().add_(settings["eps"])
    parts(param).addcdiv_(grad, size, value=-lr * (1 - now) / (1 - so_far))
    parts(param).addcdiv_(mean, size, value=-lr * coming / (1 - so_far * coming))


class RAdam(Optimizer):
    """Adam that scales its steps only once it has seen enough gradients to judge by."""

    __module__ = "torch.optim.radam"

    def __init__(
        self,
        params: Iterable[Any],
        lr: float | Tensor = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        settings = {
            "lr": lr,
            "betas": betas,
            "eps": eps,
            "weight_decay": weight_decay,
            "maximize": maximize,
            "foreach": foreach,
            "capturable": capturable,
            "decoupled_weight_decay": decoupled_weight_decay,
            "differentiable": differentiable,
        }
        check_settings(settings, not_negative="lr eps weight_decay")
        check_betas(betas)
        super().__init__(params, settings)

    @announced("optimizer")
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        return take_step(self, _rectify, closure)


def _rectify(param: Tensor, grad: Tensor, state: State, settings: Group) -> None:
    if not state:
        state.update(step=no_steps(), exp_avg=zeros_like(param), exp_avg_sq=zeros_like(param))
    steps, (beta1, beta2) = count_step(state), settings["betas"]
    _grad, mean, mean_square = averaged(param, grad, state, settings)
    step = mean / (1 - beta1**steps) * settings["lr"]
    # How many gradients the mean square in effect rests on: in the long run, and now.
    most = 2 / (1 - beta2) - 1
    seen = most - 2 * steps * beta2**steps / (1 - beta2**steps)
    if seen > 5:
        trust = ((seen - 4) * (seen - 2) * most / ((most - 4) * (most - 2) * seen)) ** 0.5
        step = step * ((1 - beta2**steps) ** 0.5 / (mean_square.sqrt() + settings["eps"])) * trust
    parts(param).sub_(step)
