"""`with tensor_tutor.watch():` records a block."""

import sys
from types import TracebackType
from typing import Self

from tensor_tutor.hosts.notebook import kernel, own_code
from tensor_tutor.hosts.notebook.failures import fixes_for
from tensor_tutor.hosts.notebook.recording import Recording
from tensor_tutor.hosts.notebook.runs import RecordedRun
from tensor_tutor.tutor.trace import frames


class Watch(RecordedRun):
    """When its block ends it is shown, and has a `trace`, its `notes`, and `save`."""

    def __enter__(self) -> Self:
        code = sys._getframe(1).f_code
        # Python keeps no text of what is typed at its prompt, but the steps still need lines.
        lines = max((line or 1 for _start, _end, line in code.co_lines()), default=1)
        source = own_code.text_of(code.co_filename) or "\n" * lines
        self._recording = Recording(code.co_filename, source)
        return self

    def __exit__(
        self, _kind: object, error: BaseException | None, _traceback: TracebackType | None
    ) -> None:
        recording = self._recording
        del self._recording
        trace = recording.stop(frames.variables([sys._getframe(1)]), error)
        self._describe(trace, fixes_for(error))
        kernel.explained[:] = [id(error)]
        self._show()


def watch() -> Watch:
    """Record the tensor operations of a `with` block, which runs as it would otherwise."""
    return Watch()
