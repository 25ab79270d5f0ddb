"""Schedules that follow half a cosine wave from one rate to another."""

from __future__ import annotations

from itertools import pairwise
from math import cos, floor, log, pi
from typing import Any

from ..optimizer import Group, Optimizer
from ._base import LRScheduler, checked, for_each_group


def _wave(done: float, length: float) -> float:
    """Falls from 2 to 0 as `done` goes from 0 to `length`."""
    return 1 + cos(pi * done / length)


class CosineAnnealingLR(LRScheduler):
    """Falls to `eta_min` over `T_max` epochs, and then rises again."""

    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        self.T_max, self.eta_min = T_max, eta_min
        super().__init__(optimizer, last_epoch)

    def _from_start(self, base: float) -> float:
        return self.eta_min + (base - self.eta_min) * _wave(self.last_epoch, self.T_max) / 2

    def get_lr(self) -> list[float]:
        self._warn_if_asked_directly()
        epoch, length, lowest = self.last_epoch, self.T_max, self.eta_min
        if self._is_initial:
            return self._rates()
        if self._step_count == 1 and epoch > 0:
            return [self._from_start(base) for base in self.base_lrs]
        if (epoch - 1 - length) % (2 * length) == 0:
            # The wave was at zero, so no factor could lift the rate again.
            pairs = zip(self._rates(), self.base_lrs, strict=True)
            return [rate + (base - lowest) * (1 - cos(pi / length)) / 2 for rate, base in pairs]
        factor = _wave(epoch, length) / _wave(epoch - 1, length)
        return [factor * (rate - lowest) + lowest for rate in self._rates()]


class CosineAnnealingWarmRestarts(LRScheduler):
    """Falls over `T_0` epochs and jumps back up. Each fall lasts `T_mult` times the last."""

    def __init__(
        self,
        optimizer: Optimizer,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0.0,
        last_epoch: int = -1,
    ) -> None:
        _check_count("T_0", T_0)
        if T_mult < 1 or not isinstance(T_mult, int):
            raise ValueError(f"Expected integer T_mult >= 1, but got {T_mult}")
        if not isinstance(eta_min, float | int):
            raise ValueError(
                f"Expected float or int eta_min, but got {eta_min} of type {type(eta_min)}"
            )
        self.T_0, self.T_i, self.T_mult, self.eta_min = T_0, T_0, T_mult, eta_min
        self.T_cur: float = last_epoch
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        self._warn_if_asked_directly()
        wave = _wave(self.T_cur, self.T_i)
        return [self.eta_min + (base - self.eta_min) * wave / 2 for base in self.base_lrs]

    def step(self, epoch: float | None = None) -> None:
        """`epoch` may be fractional, to change the rate with every batch."""
        if epoch is None and self.last_epoch >= 0:
            self.last_epoch += 1
            self.T_cur += 1
            if self.T_cur >= self.T_i:
                self.T_cur, self.T_i = self.T_cur % self.T_i, self.T_i * self.T_mult
        else:
            self._find_fall(epoch or 0)
        self._update()

    def _find_fall(self, epoch: float) -> None:
        if epoch < 0:
            raise ValueError(f"Expected non-negative epoch, but got {epoch}")
        first, growth = self.T_0, self.T_mult
        self.last_epoch = floor(epoch)
        if epoch < first or growth == 1:
            self.T_i, self.T_cur = first, epoch % first
        else:
            # The lengths of the finished falls are a geometric series.
            finished = int(log(epoch / first * (growth - 1) + 1, growth))
            self.T_i = first * growth**finished
            self.T_cur = epoch - (self.T_i - first) / (growth - 1)


class OneCycleLR(LRScheduler):
    """Rises to `max_lr` and falls far below its start, while momentum does the opposite."""

    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: float | list[float],
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: float | list[float] = 0.85,
        max_momentum: float | list[float] = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        self.optimizer = checked(optimizer)
        self.total_steps = _total_steps(total_steps, epochs, steps_per_epoch)
        self._schedule_phases = _phases(self.total_steps, pct_start, three_phase)
        if anneal_strategy not in ("cos", "linear"):
            raise ValueError(
                f"anneal_strategy must be one of 'cos' or 'linear', instead got {anneal_strategy}"
            )
        self._anneal_func_type, self.cycle_momentum = anneal_strategy, cycle_momentum
        fresh = optimizer.param_groups if last_epoch == -1 else []
        for group, peak in zip(fresh, self._each("max_lr", max_lr), strict=False):
            first = peak / div_factor
            group.update(initial_lr=first, max_lr=peak, min_lr=first / final_div_factor)
        if cycle_momentum:
            self.use_beta1 = "betas" in optimizer.defaults
            if not self.use_beta1 and "momentum" not in optimizer.defaults:
                raise ValueError(
                    "optimizer must support momentum or beta1 with `cycle_momentum` option enabled"
                )
            for name, given in (("max_momentum", max_momentum), ("base_momentum", base_momentum)):
                for group, momentum in zip(fresh, self._each(name, given), strict=False):
                    group[name] = momentum
        super().__init__(optimizer, last_epoch)

    def _each(self, name: str, given: Any) -> list[Any]:
        complaint = (
            f"{name} must have the same length as optimizer.param_groups. {name} has {{given}} "
            "values, param_groups has {groups}."
        )
        return for_each_group(self.optimizer, given, complaint)

    def get_lr(self) -> list[float]:
        self._warn_if_asked_directly()
        if self.last_epoch > self.total_steps:
            raise ValueError(
                f"Tried to step {self.last_epoch} times. The specified number of total steps is "
                f"{self.total_steps}"
            )
        for group in self.optimizer.param_groups if self.cycle_momentum else ():
            momentum = self._current(group, "momentum")
            if self.use_beta1:
                group["betas"] = (momentum, *group["betas"][1:])
            else:
                group["momentum"] = momentum
        return [self._current(group, "lr") for group in self.optimizer.param_groups]

    def _current(self, group: Group, setting: str) -> Any:
        began, (phase, *later) = 0, self._schedule_phases
        while later and self.last_epoch > phase["end_step"]:
            began, phase = phase["end_step"], later.pop(0)
        done = (self.last_epoch - began) / (phase["end_step"] - began)
        start, end = group[phase[f"start_{setting}"]], group[phase[f"end_{setting}"]]
        if self._anneal_func_type == "linear":
            return (end - start) * done + start
        return end + (start - end) / 2 * _wave(done, 1)


def _phases(total: int, pct_start: float, three_phase: bool) -> list[dict[str, Any]]:
    """Where each phase ends, and which of a group's settings it moves between."""
    if pct_start < 0 or pct_start > 1 or not isinstance(pct_start, float):
        raise ValueError(f"Expected float between 0 and 1 pct_start, but got {pct_start}")
    corners = [
        (0, "initial_lr", "max_momentum"),
        (pct_start * total - 1, "max_lr", "base_momentum"),
        *[(2 * pct_start * total - 2, "initial_lr", "max_momentum")] * three_phase,
        (total - 1, "min_lr", "max_momentum"),
    ]
    return [
        {
            "end_step": end[0],
            "start_lr": start[1],
            "end_lr": end[1],
            "start_momentum": start[2],
            "end_momentum": end[2],
        }
        for start, end in pairwise(corners)
    ]


def _total_steps(total: int | None, epochs: int | None, steps_per_epoch: int | None) -> int:
    if total is not None:
        return _check_count("total_steps", total)
    if epochs is None or steps_per_epoch is None:
        raise ValueError("You must define either total_steps OR (epochs AND steps_per_epoch)")
    return _check_count("epochs", epochs) * _check_count("steps_per_epoch", steps_per_epoch)


def _check_count(name: str, value: int) -> int:
    if value <= 0 or not isinstance(value, int):
        raise ValueError(f"Expected positive integer {name}, but got {value}")
    return value
