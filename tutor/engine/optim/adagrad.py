"""Adagrad, whose steps shrink for elements that have had large gradients."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from .._core import Tensor, quiet
from .._core.observer import announced
from .._ops.creation.constants import zeros_like
from ._rule import State, check_settings, count_step, no_steps, parts, take_step, with_decay
from .optimizer import Group, Optimizer


class Adagrad(Optimizer):
    """`param -= lr * grad / (sqrt(total) + eps)`, where `total` sums every squared gradient."""

    def __init__(
        self,
        params: Iterable[Any],
        lr: float | Tensor = 1e-2,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        settings = {
            "lr": lr,
            "lr_decay": lr_decay,
            "eps": eps,
            "weight_decay": weight_decay,
            "initial_accumulator_value": initial_accumulator_value,
            "foreach": foreach,
            "maximize": maximize,
            "differentiable": differentiable,
            "fused": fused,
        }
        check_settings(
            settings, not_negative="lr lr_decay weight_decay initial_accumulator_value eps"
        )
        super().__init__(params, settings)
        with quiet():
            for group in self.param_groups:
                for param in group["params"]:
                    self.state[param] = self._first_state(param)

    @announced("optimizer")
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        return take_step(self, self._accumulate, closure)

    def _first_state(self, param: Tensor) -> State:
        total = zeros_like(param)
        parts(total).fill_(self.defaults["initial_accumulator_value"])
        return {"step": no_steps(), "sum": total}

    def _accumulate(self, param: Tensor, grad: Tensor, state: State, settings: Group) -> None:
        if not state:
            state.update(self._first_state(param))
        lr = settings["lr"] / (1 + (count_step(state) - 1) * settings["lr_decay"])
        grad = parts(with_decay(grad, param, settings))
        total = parts(state["sum"]).addcmul_(grad, grad)
        parts(param).addcdiv_(grad, total.sqrt().add_(settings["eps"]), value=-lr)
