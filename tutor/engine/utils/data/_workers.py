"""A loader's workers. PyTorch's are processes; these take turns in this one.

Each has its own random streams, seeded as PyTorch seeds them, so it gives the same batches.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from types import SimpleNamespace
from typing import Any

from ..._core import Refusal
from ..._stream import Stream
from ...random import default_generator


class WorkerInfo(SimpleNamespace):
    """A worker's `id`, `num_workers`, `seed` and `dataset`."""


_running: list[WorkerInfo] = []


def get_worker_info() -> WorkerInfo | None:
    """Which worker is fetching a sample; None in the main program."""
    return _running[-1] if _running else None


class Worker:
    def __init__(
        self, id: int, count: int, base_seed: int, dataset: Any, start: Callable[[int], Any] | None
    ) -> None:
        seed = base_seed + id
        self.info = WorkerInfo(id=id, num_workers=count, seed=seed, dataset=copy(dataset))
        self._stream = Stream(seed)
        self._python_state = random.Random(seed).getstate()
        if start is not None:
            with self.turn():
                start(id)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """A block that runs as this worker."""
        stream, python_state = default_generator._stream, random.getstate()
        numpy_state = _numpy_state()
        default_generator._stream = self._stream
        random.setstate(self._python_state)
        _running.append(self.info)
        try:
            yield
        except Exception as error:
            # PyTorch raises it again with the other process's traceback as its message.
            raise Refusal("An error in a DataLoader's worker (try num_workers=0)") from error
        finally:
            _running.pop()
            self._python_state = random.getstate()
            random.setstate(python_state)
            default_generator._stream = stream
        if _numpy_state() != numpy_state:
            raise Refusal("numpy.random in a DataLoader's worker (try num_workers=0)")


def _numpy_state() -> object:
    if "numpy.random" not in sys.modules:
        return None
    _, words, *position = sys.modules["numpy.random"].get_state()
    return words.tobytes(), position
