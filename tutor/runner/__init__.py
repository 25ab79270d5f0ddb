"""Runs learners' code in worker processes, and turns what they say into checked data."""

from importlib import import_module
from typing import TYPE_CHECKING

from tensor_tutor.tutor.runner.jobs import (
    BackendChoice,
    BackendName,
    Task,
    is_device,
    simulates_gpu,
)
from tensor_tutor.tutor.runner.limits import Limits, SettingError

if TYPE_CHECKING:
    from tensor_tutor.tutor.runner.pool_runner import PoolRunner
    from tensor_tutor.tutor.runner.replies import Reply
    from tensor_tutor.tutor.runner.runner import Runner
    from tensor_tutor.tutor.runner.stopping import Stopped, stoppable

__all__ = [
    "BackendChoice",
    "BackendName",
    "Limits",
    "PoolRunner",
    "Reply",
    "Runner",
    "SettingError",
    "Stopped",
    "Task",
    "is_device",
    "simulates_gpu",
    "stoppable",
]

_LOADED_LATE = {
    "PoolRunner": "pool_runner",
    "Reply": "replies",
    "Runner": "runner",
    "Stopped": "stopping",
    "stoppable": "stopping",
}


def __getattr__(name: str) -> object:
    # Workers import this package too, and start sooner without the parent's half.
    if name in _LOADED_LATE:
        return getattr(import_module(f"{__name__}.{_LOADED_LATE[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
