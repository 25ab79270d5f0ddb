"""What the person's own Python has: its IPython shell, its `torch`, the course and workers."""

import sys
from functools import cache
from typing import TYPE_CHECKING, Any

from tensor_tutor.tutor.runner import Runner
from tensor_tutor.tutor.runner.pool_runner import PoolRunner, torch_folder
from tensor_tutor.tutor.runner.worker import backends

if TYPE_CHECKING:
    from tensor_tutor.lessons.catalog import Course

explained: list[int] = []
"""The id of an error that has had its say in the running cell. Errors take no weak references."""


def shell() -> Any:
    """None in a script."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def has_pages() -> bool:
    """Whether outputs go to a browser, and not to a terminal."""
    return hasattr(shell(), "kernel")


def is_on_engine() -> bool:
    """Whether `import torch` reaches the engine, or would have nothing else to reach."""
    loaded = sys.modules.get("torch")
    return torch_folder() is None if loaded is None else "_make" in vars(loaded.Tensor)


def backend() -> backends.LoadedBackend:
    """The `torch` that the person's code imports. It is loaded if it has not been."""
    loaded = backends.load("engine" if is_on_engine() else "torch", one_thread=False)
    if loaded.problem:
        raise ImportError(loaded.problem[1])
    return loaded


@cache
def runner() -> Runner:
    """For code that must not touch the person's variables: answers, fixes and lessons."""
    return PoolRunner()


@cache
def course() -> "Course":
    from tensor_tutor.lessons.catalog import load_course

    return load_course()
