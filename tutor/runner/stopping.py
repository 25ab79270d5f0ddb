"""Lets one thread stop the runs of another."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_events: ContextVar[tuple[threading.Event, ...]] = ContextVar("stop_events", default=())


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
