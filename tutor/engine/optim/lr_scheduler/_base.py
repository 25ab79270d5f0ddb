"""What every scheduler does: count epochs, and write each new rate into the optimizer's groups."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..._core import Refusal, Tensor, warn
from ..._lazy import PubliclyNamed
from ..optimizer import Optimizer


class LRScheduler(PubliclyNamed):
    """The base of all schedulers. A subclass gives `get_lr`: each group's rate at `last_epoch`."""

    _is_initial = _get_lr_called_within_step = False

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        self.optimizer = checked(optimizer)
        for place, group in enumerate(optimizer.param_groups):
            if last_epoch == -1:
                group.setdefault("initial_lr", group["lr"])
            elif "initial_lr" not in group:
                raise KeyError(
                    f"param 'initial_lr' is not specified in param_groups[{place}] when resuming "
                    "scheduler with last_epoch >= 0.\nThis typically happens when:\n1. You're "
                    "trying to resume training from a checkpoint but haven't properly loaded the "
                    "optimizer state\n2. You're using last_epoch >= 0 for a fresh training run "
                    "(not recommended)"
                )
        self.base_lrs: list[float] = [group["initial_lr"] for group in optimizer.param_groups]
        self.last_epoch: Any = last_epoch
        if not hasattr(optimizer, "_opt_called"):
            # Only the steps that are taken from now on count.
            vars(optimizer)["_opt_called"] = False
        self._initial_step()

    def _initial_step(self) -> None:
        """Making a scheduler takes its first step, to epoch 0."""
        self._step_count, self._is_initial = 0, True
        self.step()
        self._is_initial = False

    def get_lr(self) -> list[float]:
        raise NotImplementedError

    def get_last_lr(self) -> list[float]:
        """The rates that the last step set."""
        return self._last_lr

    def step(self, epoch: Any = None) -> None:
        """Moves on by one epoch. It belongs after the optimizer's own step."""
        if self._step_count == 1 and not vars(self.optimizer).get("_opt_called"):
            warn(
                "Detected call of `lr_scheduler.step()` before `optimizer.step()`. In PyTorch "
                "1.1.0 and later, you should call them in the opposite order: `optimizer.step()` "
                "before `lr_scheduler.step()`.  Failure to do this will result in PyTorch skipping "
                "the first value of the learning rate schedule. See more details at "
                "https://pytorch.org/docs/stable/optim.html#how-to-adjust-learning-rate"
            )
        self._step_count += 1
        if epoch is None:
            self.last_epoch += 1
            self._update()
        else:
            warn_of_epoch()
            self._jump_to(epoch)

    def _jump_to(self, epoch: Any) -> None:
        self.last_epoch = epoch
        if hasattr(self, "_from_start"):
            self._set_rates(map(self._from_start, self.base_lrs))
        else:
            self._update()

    def _update(self) -> None:
        self._get_lr_called_within_step = True
        try:
            self._set_rates(self.get_lr())
        finally:
            self._get_lr_called_within_step = False

    def _rates(self) -> list[float]:
        return [group["lr"] for group in self.optimizer.param_groups]

    def _set_rates(self, rates: Iterable[float]) -> None:
        for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
            group["lr"] = rate
        self._last_lr = self._rates()

    def _warn_if_asked_directly(self) -> None:
        if not self._get_lr_called_within_step:
            warn(
                "To get the last learning rate computed by the scheduler, please use "
                "`get_last_lr()`."
            )

    def state_dict(self) -> dict[str, Any]:
        """Everything but the optimizer."""
        return {name: value for name, value in vars(self).items() if name != "optimizer"}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        vars(self).update(state_dict)


class _LRScheduler(LRScheduler):
    """The name that older code subclasses."""


def checked(optimizer: object) -> Optimizer:
    if not isinstance(optimizer, Optimizer):
        raise TypeError(f"{type(optimizer).__name__} is not an Optimizer")
    if any(isinstance(group.get("lr"), Tensor) for group in optimizer.param_groups):
        raise Refusal("A scheduler for a learning rate that is a tensor")
    return optimizer


def for_each_group(optimizer: Optimizer, given: Any, complaint: str) -> list[Any]:
    """One setting for all groups, or a list with one for each."""
    groups = len(optimizer.param_groups)
    if not isinstance(given, list | tuple):
        return [given] * groups
    if len(given) != groups:
        raise ValueError(complaint.format(groups=groups, given=len(given)))
    return list(given)


def warn_of_epoch() -> None:
    warn(
        "The epoch parameter in `scheduler.step()` was not necessary and is being deprecated where "
        "possible. Please use `scheduler.step()` to step the scheduler. During the deprecation, if "
        "epoch is different from None, the closed form is used instead of the new chainable form, "
        "where available. Please open an issue if you are unable to replicate your use case: "
        "https://github.com/pytorch/pytorch/issues/new/choose."
    )
