"""Runs learners' code in worker processes, and turns what they say into checked data."""

from typing import TYPE_CHECKING

from tensor_tutor.tutor.runner.jobs import Reply, Task, is_device, simulates_gpu
from tensor_tutor.tutor.runner.limits import Limits, SettingError

if TYPE_CHECKING:
    from tensor_tutor.tutor.runner.runner import Runner

__all__ = ["Limits", "Reply", "Runner", "SettingError", "Task", "is_device", "simulates_gpu"]


def __getattr__(name: str) -> object:
    # Workers import this package too, and start sooner without the parent's half.
    if name == "Runner":
        from tensor_tutor.tutor.runner.runner import Runner

        return Runner
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
