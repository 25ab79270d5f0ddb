"""Feeds the built-in engine's calls to a recorder."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..engine import _core as engine
from ..engine._core.observer import watch
from ..engine._core.postponing import compute_if_cheap
from .frames import in_library
from .library import Library
from .recorder import Call, Recorder, Visit

__all__ = ["recording"]


@contextmanager
def recording(recorder: Recorder) -> Iterator[None]:
    """Record every engine call that the learner's code makes inside the block."""
    engine.set_observer(_Feed(recorder), Library(recorder, _Hush))
    try:
        yield
    finally:
        engine.set_observer(None)


class _Hush:
    """Unlike the engine's `quiet`, this leaves the calls of modules in sight."""

    def __enter__(self) -> None:
        self._observer, watch.observer = watch.observer, None

    def __exit__(self, *exception: object) -> None:
        watch.observer = self._observer


class _Feed:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._begun: dict[int, Call] = {}

    def before(self, call: engine.Call) -> None:
        if self._recorder.inside or not in_library(sys._getframe(), self._recorder.filename):
            self._begin(call)

    def _begin(self, call: engine.Call) -> None:
        begun = self._recorder.before(call.name, call.family, call.arguments, call.inputs)
        if begun is not None:
            self._begun[id(call)] = begun

    def after(self, call: engine.Call) -> None:
        # What the library does for itself, such as stacking a batch, is a step only if it fails.
        unseen_error = call.error and id(call) not in self._begun
        if unseen_error and in_library(sys._getframe(), self._recorder.filename):
            self._begin(call)
        begun = self._begun.pop(id(call), None)
        if begun is None:
            return
        begun.family = call.family
        if isinstance(call.error, engine.Refusal):
            self._recorder.failed(begun, call.error, "refusal")
        elif isinstance(call.error, Exception):
            self._recorder.failed(begun, call.error)
        elif call.error is None:
            for output in call.outputs:
                compute_if_cheap(output)
            self._recorder.after(
                begun,
                call.result,
                dims=call.dims,
                sources=call.sources,
                written=_Written(call),
                graph=_graph(call),
            )


class _Written:
    """The slots that a call wrote to."""

    def __init__(self, call: engine.Call) -> None:
        self._writes = call.writes

    def __contains__(self, slot: object) -> bool:
        return isinstance(slot, int) and any(slot in write for write in self._writes)


def _graph(call: engine.Call) -> list[Visit] | None:
    if call.family != "backward":
        return None
    return [Visit(*visit) for visit in call.graph]
