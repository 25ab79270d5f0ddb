"""Ends runs early: when another thread says so, or when a trial has got far enough."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_events: ContextVar[tuple[threading.Event, ...]] = ContextVar("stop_events", default=())
_trial: ContextVar[int | None] = ContextVar("trial_steps", default=None)


class Stopped(Exception):
    """The run was given up, because the event passed to `stoppable` was set."""


@contextmanager
def stoppable(event: threading.Event) -> Iterator[None]:
    """Once `event` is set, every run that this thread makes inside the block raises `Stopped`.

    A run that waits leaves the queue, and one that has begun has its worker killed. Blocks may be
    nested, and then any of their events stops the run.
    """
    token = _events.set((*_events.get(), event))
    try:
        yield
    finally:
        _events.reset(token)


def stop_events() -> tuple[threading.Event, ...]:
    """The events that stop this thread's runs."""
    return _events.get()


def raise_if_stopped() -> None:
    if any(event.is_set() for event in _events.get()):
        raise Stopped


@contextmanager
def on_trial(steps: int) -> Iterator[None]:
    """A run in this block need only get past so many steps.

    It then has a second, plus the time that those took, before it ends as at the time limit.
    """
    token = _trial.set(steps)
    try:
        yield
    finally:
        _trial.reset(token)


def trial_steps() -> int | None:
    return _trial.get()
