"""Records the person's own code as it runs, on their own variables."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from tensor_tutor.hosts.notebook import kernel, own_code
from tensor_tutor.tutor.engine._limits import Refusal
from tensor_tutor.tutor.runner import BackendName, Limits
from tensor_tutor.tutor.runner.replies import to_trace
from tensor_tutor.tutor.runner.transcript import Transcript
from tensor_tutor.tutor.runner.wire import encode
from tensor_tutor.tutor.trace.living import LivingRecorder, Patchwork, Shelf
from tensor_tutor.tutor.trace.model import Part, Trace
from tensor_tutor.tutor.trace.patches import Patches

_threads = threading.local()
_SHELF = Shelf(own_code.is_own, own_code.text_of, own_code.title_of)


class Recording:
    """It runs from when it is made until `stop`, and then leaves PyTorch as it found it.

    One that starts inside another takes its place until it stops.
    """

    def __init__(self, filename: str | None, source: str, *, draws: bool = True) -> None:
        backend = kernel.backend()
        self._name: BackendName = "engine" if backend.name == "engine" else "torch"
        self._limits = Limits.from_environment()
        code = Patchwork(filename, source, _SHELF)
        self._recorder = LivingRecorder(backend.torch, code, self._limits.steps, draws=draws)
        self._feed = backend.recording
        self._running = ExitStack()
        self._alone = ExitStack()
        try:
            self._alone.enter_context(unrecorded())
            _threads.recording = self
            self._resume()
        except BaseException:
            with self._alone, self._running:
                raise

    def stop(self, variables: Mapping[str, Any], error: BaseException | None = None) -> Trace:
        with self._alone:
            self._running.close()
            self._recorder.finish(variables, error)
            return self._trace(error)

    def _resume(self) -> None:
        # A refusal that was remembered would keep tensors alive.
        self._running.enter_context(Patches()).set(Refusal, "raised", [])
        self._running.enter_context(self._feed(self._recorder))

    def _trace(self, error: BaseException | None) -> Trace:
        recorder, transcript = self._recorder, Transcript()
        ending = {
            "unrecorded": recorder.unrecorded,
            "total": recorder.total,
            "modules": recorder.calls.records(),
            "training": recorder.ledger.record(),
        }
        if error is not None:
            with suppress(LookupError):
                kind = "refusal" if isinstance(error, Refusal) else "exception"
                ending["error"] = recorder.failure(error, kind)
        transcript.end = encode(ending)
        for number, step in enumerate(recorder.steps):
            transcript.steps.append(encode(step))
            transcript.aftermaths[number] = encode({"names": step.get("names", ()), "printed": 0})
        return to_trace(
            transcript,
            recorder.code.source,
            self._name,
            self._limits,
            torch_installed=self._name == "torch",
            parts=tuple(map(Part, recorder.code.starts)),
        )


@contextmanager
def unrecorded() -> Iterator[None]:
    """A block whose tensor calls are ours, and so no steps of a recording that is running."""
    outer: Recording | None = getattr(_threads, "recording", None)
    _threads.recording = None
    try:
        if outer:
            outer._running.close()
        yield
    finally:
        _threads.recording = outer
        if outer:
            outer._resume()
