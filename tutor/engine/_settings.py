"""Switches that programs set for speed or repeatability. No result of the engine depends on one."""

from __future__ import annotations

from ._core import Refusal, warn
from ._core.state import on_reset

_threads = 1
_deterministic = False
_precision = "highest"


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


def get_float32_matmul_precision() -> str:
    return _precision


def set_float32_matmul_precision(precision: str) -> None:
    """It allows a kernel to be less exact. The engine's never are."""
    global _precision
    if not isinstance(precision, str):
        raise Refusal("A precision that is not a string")
    if precision in ("highest", "high", "medium"):
        _precision = precision
    else:
        warn(
            f"{precision} is not one of 'highest', 'high', or 'medium'; the current"
            "setFloat32MatmulPrecision call has no effect."
        )


@on_reset
def _restore() -> None:
    set_num_threads(1)
    use_deterministic_algorithms(False)
    set_float32_matmul_precision("highest")
