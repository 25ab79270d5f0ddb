"""Feeds the built-in engine's calls to a recorder."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..engine import _core as engine
from .recorder import Call, Recorder, Visit

__all__ = ["recording"]


@contextmanager
def recording(recorder: Recorder) -> Iterator[None]:
    """Record every engine call that the learner's code makes inside the block."""
    engine.set_observer(_Feed(recorder))
    try:
        yield
    finally:
        engine.set_observer(None)


class _Feed:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._begun: dict[int, Call] = {}

    def before(self, call: engine.Call) -> None:
        begun = self._recorder.before(call.name, call.family, call.arguments, call.inputs)
        if begun is not None:
            self._begun[id(call)] = begun

    def after(self, call: engine.Call) -> None:
        begun = self._begun.pop(id(call), None)
        if begun is None:
            return
        begun.family = call.family
        if isinstance(call.error, engine.Refusal):
            self._recorder.failed(begun, call.error, "refusal")
        elif isinstance(call.error, Exception):
            self._recorder.failed(begun, call.error)
        elif call.error is None:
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
