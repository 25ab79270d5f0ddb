"""Schedules that multiply the rate by a factor at each epoch, so that several can act together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from ..optimizer import Optimizer
from ._base import LRScheduler, for_each_group


class _ByFactor(LRScheduler):
    """A subclass says what this epoch multiplies by, and in `_from_start` what that adds up to."""

    def _factor(self, epoch: int) -> float | None:
        """None leaves the rate as it is."""
        raise NotImplementedError

    def get_lr(self) -> list[float]:
        self._warn_if_asked_directly()
        factor = self._factor(self.last_epoch)
        return self._rates() if factor is None else [rate * factor for rate in self._rates()]


class StepLR(_ByFactor):
    """Multiplies by `gamma` every `step_size` epochs."""

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.step_size, self.gamma = step_size, gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float | None:
        return self.gamma if epoch and epoch % self.step_size == 0 else None

    def _from_start(self, base: float) -> Any:
        return base * self.gamma ** (self.last_epoch // self.step_size)


class MultiStepLR(_ByFactor):
    """Multiplies by `gamma` at each milestone."""

    def __init__(
        self,
        optimizer: Optimizer,
        milestones: Iterable[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
    ) -> None:
        self.milestones, self.gamma = Counter(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float | None:
        return self.gamma ** self.milestones[epoch] if epoch in self.milestones else None

    def _from_start(self, base: float) -> Any:
        passed = sum(milestone <= self.last_epoch for milestone in self.milestones.elements())
        return base * self.gamma**passed


class ExponentialLR(_ByFactor):
    """Multiplies by `gamma` every epoch."""

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float | None:
        return None if self._is_initial else self.gamma

    def _from_start(self, base: float) -> Any:
        return base * self.gamma**self.last_epoch


class ConstantLR(_ByFactor):
    """Holds the rate at `factor` of itself for the first `total_iters` epochs."""

    def __init__(
        self,
        optimizer: Optimizer,
        factor: float = 1 / 3,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        if factor > 1.0 or factor < 0:
            raise ValueError("Constant multiplicative factor expected to be between 0 and 1.")
        self.factor, self.total_iters = factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float | None:
        if epoch == 0:
            return self.factor
        return 1 / self.factor if epoch == self.total_iters else None

    def _from_start(self, base: float) -> float:
        is_over: bool = self.last_epoch >= self.total_iters
        return base * (self.factor + is_over * (1 - self.factor))


class LinearLR(_ByFactor):
    """Moves in a straight line from `start_factor` of the rate to `end_factor`: a warm-up."""

    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        if start_factor > 1.0 or start_factor <= 0:
            raise ValueError(
                "Starting multiplicative factor expected to be greater than 0 and less or equal "
                "to 1."
            )
        if end_factor > 1.0 or end_factor < 0:
            raise ValueError("Ending multiplicative factor expected to be between 0 and 1.")
        self.start_factor, self.end_factor = start_factor, end_factor
        self.total_iters = total_iters
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float | None:
        if epoch == 0:
            return self.start_factor
        if self._is_initial or epoch > self.total_iters:
            return None
        rise = self.end_factor - self.start_factor
        return 1 + rise / (self.total_iters * self.start_factor + (epoch - 1) * rise)

    def _from_start(self, base: float) -> Any:
        rise, done = self.end_factor - self.start_factor, min(self.total_iters, self.last_epoch)
        return base * (self.start_factor + rise * done / self.total_iters)


class PolynomialLR(_ByFactor):
    """Falls to zero over `total_iters` epochs, as the share that is left raised to `power`."""

    def __init__(
        self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1
    ) -> None:
        self.total_iters, self.power = total_iters, power
        super().__init__(optimizer, last_epoch)

    def _left(self, epoch: int) -> float:
        return 1 - min(epoch, self.total_iters) / self.total_iters

    def _factor(self, epoch: int) -> Any:
        if self._is_initial or epoch > self.total_iters:
            return None
        return (self._left(epoch) / self._left(epoch - 1)) ** self.power

    def _from_start(self, base: float) -> Any:
        return base * self._left(self.last_epoch) ** self.power


class _ByFunction(LRScheduler):
    """Asks the learner's own function of the epoch for each group's factor."""

    def __init__(self, optimizer: Optimizer, lr_lambda: Any, last_epoch: int = -1) -> None:
        complaint = "Expected {groups} lr_lambdas, but got {given}"
        self.lr_lambdas = for_each_group(optimizer, lr_lambda, complaint)
        super().__init__(optimizer, last_epoch)

    def _scaled(self, rates: list[float]) -> list[float]:
        pairs = zip(rates, self.lr_lambdas, strict=True)
        return [rate * function(self.last_epoch) for rate, function in pairs]

    def state_dict(self) -> dict[str, Any]:
        """A plain function is not saved. Of a callable object, its attributes are."""
        saved = super().state_dict()
        saved["lr_lambdas"] = [
            None if isinstance(function, FunctionType) else dict(vars(function))
            for function in saved.pop("lr_lambdas")
        ]
        return saved

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        for function, attributes in zip(self.lr_lambdas, state_dict["lr_lambdas"], strict=False):
            if attributes is not None:
                vars(function).update(attributes)
        super().load_state_dict({**state_dict, "lr_lambdas": self.lr_lambdas})


class LambdaLR(_ByFunction):
    """The first rate times `lr_lambda(epoch)`."""

    def get_lr(self) -> list[float]:
        self._warn_if_asked_directly()
        return self._scaled(self.base_lrs)


class MultiplicativeLR(_ByFunction):
    """The latest rate times `lr_lambda(epoch)`."""

    def get_lr(self) -> list[float]:
        self._warn_if_asked_directly()
        for function in self.lr_lambdas:
            if not callable(function):
                kind = type(function).__name__
                raise TypeError(f"lr_lambda should be a function, but got {kind}")
        return self._rates() if self._is_initial else self._scaled(self._rates())
