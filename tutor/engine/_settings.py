"""Switches that programs set for speed or repeatability. No result of the engine depends on one."""

from __future__ import annotations

from ._core.state import on_reset

_threads = 1
_deterministic = False


def get_num_threads() -> int:
    return _threads


def set_num_threads(count: int, /) -> None:
    global _threads
    if not isinstance(count, int) or count < 1:
        raise RuntimeError("set_num_threads expects a positive integer")
    _threads = count


def are_deterministic_algorithms_enabled() -> bool:
    return _deterministic


def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Every algorithm of the engine is deterministic, so there is nothing to warn of."""
    global _deterministic
    _deterministic = mode


@on_reset
def _restore() -> None:
    set_num_threads(1)
    use_deterministic_algorithms(False)
