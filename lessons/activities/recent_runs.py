"""The latest traces, kept so that one can be drawn further or reworded without a new run."""

import secrets
import threading
from collections import OrderedDict

from tensor_tutor.tutor.trace.model import Step, Trace

_MOST_BYTES = 100_000_000


class RecentRuns:
    """Each trace has a random handle, which only the visitor who ran it is told."""

    def __init__(self, most_bytes: int = _MOST_BYTES) -> None:
        self._traces: OrderedDict[str, tuple[Trace, int]] = OrderedDict()
        self._room = most_bytes
        self._lock = threading.Lock()

    def keep(self, trace: Trace) -> str:
        handle = secrets.token_hex(12)
        size = len(trace.source) + len(trace.stdout) + 3000 + sum(map(_bytes_of, trace.steps))
        with self._lock:
            self._traces[handle] = trace, size
            self._room -= size
            while self._room < 0 and len(self._traces) > 1:
                _oldest, (_trace, freed) = self._traces.popitem(last=False)
                self._room += freed
        return handle

    def find(self, handle: str) -> Trace | None:
        with self._lock:
            if handle not in self._traces:
                return None
            self._traces.move_to_end(handle)
            return self._traces[handle][0]


def _bytes_of(step: Step) -> int:
    """About the memory that it takes, which differs a hundredfold between steps."""
    tensors = (*step.inputs, *step.outputs, *step.aliases)
    values = sum(len(tensor.values) for tensor in tensors)
    values += sum(len(storage.values) for storage in step.storages)
    sources = sum(sum(map(len, table)) for table in step.sources if table)
    images = sum(len(tensor.image.rgb) for tensor in tensors if tensor.image)
    return 3000 + 35 * values + 70 * sources + 170 * len(step.names) + images
