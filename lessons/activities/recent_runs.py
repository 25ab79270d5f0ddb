"""The latest traces, kept so that one can be drawn further or reworded without a new run."""

import secrets
import threading
from collections import OrderedDict

from tensor_tutor.tutor.trace.model import Trace

_MOST_STEPS = 4000


class RecentRuns:
    """Each trace has a random handle, which only the visitor who ran it is told."""

    def __init__(self) -> None:
        self._traces: OrderedDict[str, Trace] = OrderedDict()
        self._weight = 0
        self._lock = threading.Lock()

    def keep(self, trace: Trace) -> str:
        handle = secrets.token_hex(12)
        with self._lock:
            self._traces[handle] = trace
            self._weight += _weight_of(trace)
            while self._weight > _MOST_STEPS and len(self._traces) > 1:
                self._weight -= _weight_of(self._traces.popitem(last=False)[1])
        return handle

    def find(self, handle: str) -> Trace | None:
        with self._lock:
            if handle in self._traces:
                self._traces.move_to_end(handle)
            return self._traces.get(handle)


def _weight_of(trace: Trace) -> int:
    """In steps, of which one takes about as much memory as 10,000 characters."""
    return 1 + len(trace.steps) + (len(trace.source) + len(trace.stdout)) // 10_000
