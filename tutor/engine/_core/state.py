"""Putting the engine's global state back as it was at the start."""

from __future__ import annotations

from collections.abc import Callable

from .._limits import Refusal, policy

_resets: list[Callable[[], None]] = []


def on_reset(restore: Callable[[], None]) -> Callable[[], None]:
    """A module that keeps state marks with this the function that restores it."""
    _resets.append(restore)
    return restore


def reset() -> None:
    """Forgets all that programs have set. The random stream starts from an unpredictable seed."""
    Refusal.raised = []
    vars(policy).clear()
    for restore in _resets:
        restore()
