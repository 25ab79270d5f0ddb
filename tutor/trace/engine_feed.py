"""Feeds the built-in engine's calls to a recorder."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..engine import _core as engine
from ..engine._core.observer import watch
from ..engine._core.postponing import blame_outputs, compute_if_cheap, progress
from .frames import in_library
from .glance import Glance
from .library import Library
from .recorder import Call, Recorder, Visit

__all__ = ["recording"]


@contextmanager
def recording(recorder: Recorder) -> Iterator[None]:
    """Record every engine call that the learner's code makes inside the block."""
    recorder.settle = compute_if_cheap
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
        self._glance: Glance | None = None
        self._begun: Call | None = None
        """Of the call in progress. The engine reports no call inside another."""
        self._gave_up = 0

    def before(self, call: engine.Call) -> None:
        recorder = self._recorder
        if recorder.inside:
            self._begun = self._begin(None, call)
        elif not in_library(sys._getframe(1), recorder.files):
            glance = self._glance = recorder.glance(call.name, list(call.arguments.values()))
            if glance and glance.in_full:
                self._begun = self._begin(glance, call)

    def _begin(self, glance: Glance | None, call: engine.Call) -> Call | None:
        self._gave_up = progress.gave_up
        return self._recorder.before(glance, call.name, call.family, call.arguments, call.inputs)

    def after(self, call: engine.Call) -> None:
        recorder, glance, begun = self._recorder, self._glance, self._begun
        self._glance = self._begun = None
        if glance and not glance.in_full:
            if call.error is None and recorder.fold(glance, call.outputs):
                return
            begun = self._begin(glance, call)
        elif call.error and not (glance or recorder.inside):
            # What the library does for itself, like stacking a batch, is a step only if it fails.
            begun = self._begin(recorder.glance(call.name, list(call.arguments.values())), call)
        if begun is None:
            return
        begun.family = call.family
        if isinstance(call.error, engine.Refusal):
            self._recorder.failed(begun, call.error, "refusal")
        elif isinstance(call.error, Exception):
            self._recorder.failed(begun, call.error)
        elif call.error is None:
            if progress.gave_up != self._gave_up:
                blame_outputs(call.inputs, call.outputs)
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
