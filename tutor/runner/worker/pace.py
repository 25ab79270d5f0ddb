"""Watches a run's time: whether PyTorch could finish it, and when a trial has had enough."""

import ast
import time
from collections.abc import Callable, Iterator
from itertools import takewhile
from types import FrameType

from tensor_tutor.tutor.runner.worker.program import FILENAME, running
from tensor_tutor.tutor.trace.syntax import parse

_SAMPLES = 7
_MOST_SECONDS = 0.3
_TRIAL_SECONDS = 1.0
_TRIAL_MARGIN = 8
"""A change may add steps of its own before the place that it has to get past."""


class Trial:
    """Ends a run soon after it has passed a number of steps."""

    def __init__(self, steps: int, stop: Callable[[], object]) -> None:
        self._steps = steps + _TRIAL_MARGIN
        self._stop = stop
        self._began = time.process_time()
        self._deadline: float | None = None

    def check(self, total: int) -> None:
        if total > self._steps:
            now = time.process_time()
            self._deadline = self._deadline or now + _TRIAL_SECONDS + (now - self._began)
            if now > self._deadline:
                self._stop()


class Pace:
    """Looks at a run a few times once it has reached the limit, so that no other run pays."""

    def __init__(self) -> None:
        self._deadline = time.monotonic() + _MOST_SECONDS
        self._in_engine: list[bool] = []

    def sample(self, frame: FrameType | None) -> bool:
        """Whether that was the last look."""
        modules = (
            place.f_globals.get("__name__", "")
            for place in takewhile(lambda place: not _is_programs(place), _outwards(frame))
        )
        # The engine gives its public modules PyTorch's names.
        ours = ("tensor_tutor.tutor.engine", "torch.")
        self._in_engine.append(any(name.startswith(ours) for name in modules))
        return len(self._in_engine) >= _SAMPLES or time.monotonic() > self._deadline

    def outlook(self, source: str, frame: FrameType | None) -> str | None:
        """`likely` or `doubtful`, or None if no back end would finish in time."""
        if 2 * sum(self._in_engine) < len(self._in_engine):
            return None
        lines = {place.f_lineno for place in _outwards(frame) if _is_programs(place)}
        loops = [
            node
            for node in ast.walk(parse(source) or ast.Pass())
            if isinstance(node, ast.While)
            and not lines.isdisjoint(range(node.lineno, (node.end_lineno or 0) + 1))
        ]
        if any(map(_never_ends, loops)):
            return None
        return "doubtful" if loops else "likely"


def _outwards(frame: FrameType | None) -> Iterator[FrameType]:
    return (place for place, _offset in running(frame))


def _is_programs(frame: FrameType) -> bool:
    return frame.f_code.co_filename == FILENAME


def _never_ends(loop: ast.While) -> bool:
    ways_out = (ast.Break, ast.Return, ast.Raise, ast.Yield, ast.YieldFrom)
    is_closed = not any(isinstance(node, ways_out) for node in ast.walk(loop))
    return is_closed and isinstance(loop.test, ast.Constant)
