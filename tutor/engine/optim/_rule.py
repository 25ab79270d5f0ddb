"""What the built-in optimizers share: checking settings, and visiting each parameter in turn."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .._core import Refusal, Tensor, build, dtypes, enable_grad, no_grad, quiet
from .._ops.memory.complex_views import view_as_real
from .optimizer import Group, Optimizer

State = dict[str, Any]
"""What an optimizer remembers about one parameter from step to step."""

Rule = Callable[[Tensor, Tensor, State, Group], None]
"""Updates a parameter in place, given its gradient, its state and its group's settings."""

_CALLED = {"lr": "learning rate", "eps": "epsilon value"}


def check_settings(settings: Group, not_negative: str) -> None:
    if isinstance(settings["lr"], Tensor) and settings["lr"].numel() != 1:
        raise ValueError("Tensor lr must be 1-element")
    for name in not_negative.split():
        if not 0.0 <= settings[name]:  # noqa: SIM300  A wrong type's error shows the order.
            raise ValueError(f"Invalid {_CALLED.get(name, f'{name} value')}: {settings[name]}")
    check_kernels(settings)


def check_kernels(settings: Group) -> None:
    # `fused` and `foreach` choose among kernels that compute the same thing.
    if settings.get("fused") and settings["foreach"]:
        raise RuntimeError("`fused` and `foreach` cannot be `True` together.")


def take_step(optimizer: Optimizer, rule: Rule, closure: Callable[[], Any] | None) -> Any:
    """Applies `rule` to each parameter that has a gradient, and gives what `closure` returned."""
    loss = None
    if closure is not None:
        with enable_grad():
            loss = closure()
    with quiet(), no_grad():
        for group in optimizer.param_groups:
            settings = _plain_settings(group)
            for param in group["params"]:
                if param._grad is not None:
                    grad = -param._grad if settings["maximize"] else param._grad
                    state = optimizer.state.get(param, {})
                    rule(param, grad, state, settings)
                    if state:
                        optimizer.state[param] = state
    return loss


def _plain_settings(group: Group) -> Group:
    """A group's settings, with numbers in place of one-element tensors."""
    for option in ("differentiable", "capturable"):
        if group.get(option):
            raise Refusal(f"An optimizer with {option}=True")
    return {name: v.item() if isinstance(v, Tensor) else v for name, v in group.items()}


def with_decay(grad: Tensor, param: Tensor, settings: Group) -> Tensor:
    """Adds the gradient of a penalty on large weights, `weight_decay / 2 * param ** 2`."""
    return grad.add(param, alpha=settings["weight_decay"]) if settings["weight_decay"] else grad


def no_steps() -> Tensor:
    """The count of steps is kept as a float tensor."""
    wide = dtypes.get_default_dtype() is dtypes.float64
    return build([0.0], (), dtypes.float64 if wide else dtypes.float32)


def count_step(state: State) -> float:
    return float(state["step"].add_(1).item())


def parts(tensor: Tensor) -> Tensor:
    """A complex number is optimized as two real ones."""
    return view_as_real(tensor) if tensor.dtype.is_complex else tensor
