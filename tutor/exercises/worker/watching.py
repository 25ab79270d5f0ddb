"""Which tensor operations a call uses, whatever names or operators it reaches them by."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from tensor_tutor.tutor.runner.worker.program import FILENAME, running

_QUERIES = ("stride", "storage_offset", "item", "tolist", "numpy", "__array__")
"""Methods that are not steps, and so never reach the engine's observer."""

Uses = dict[str, dict[str, Any]]
"""By the back end's own name for an operation: how often it ran, and the first line to run it."""


class Watcher:
    """Counts outermost operations. Make it before the program can take a method for itself."""

    def __init__(self, torch: Any, backend: str, *, enabled: bool) -> None:
        self._torch = torch
        self._backend = backend if enabled else None
        self._uses: Uses | None = None
        if self._backend == "engine":
            for name in _QUERIES:
                self._watch_query(name)

    @contextmanager
    def watching(self, uses: Uses) -> Iterator[None]:
        """Count into `uses` during the block."""
        hook: AbstractContextManager[Any] = nullcontext()
        if self._backend is not None:
            hook = self._observer() if self._backend == "engine" else self._function_mode()
        self._uses = uses
        try:
            with hook:
                yield
        finally:
            self._uses = None

    def before(self, call: Any) -> None:
        self._note(call.name)

    def after(self, call: Any) -> None:
        """The engine calls this too; the name is all that matters here."""

    @contextmanager
    def _observer(self) -> Iterator[None]:
        # The engine's imports wait until here, so that a PyTorch worker never loads it.
        from tensor_tutor.tutor.engine._core import set_observer

        set_observer(self)
        try:
            yield
        finally:
            set_observer(None)

    def _watch_query(self, name: str) -> None:
        from tensor_tutor.tutor.engine._core.observer import watch

        method = getattr(self._torch.Tensor, name)

        def watched(*args: Any, **kwargs: Any) -> Any:
            if not watch.depth:
                self._note(name)
            return method(*args, **kwargs)

        setattr(self._torch.Tensor, name, watched)

    def _function_mode(self) -> Any:
        def handle(_mode: Any, func: Any, _types: Any, args: Any = (), kwargs: Any = None) -> Any:
            # A property such as `x.T` arrives as the `__get__` of its descriptor.
            name = getattr(func, "__name__", "")
            if name == "__get__":
                name = getattr(func.__self__, "__name__", "")
            self._note(name)
            return func(*args, **(kwargs or {}))

        base = self._torch.overrides.TorchFunctionMode
        return type("Counting", (base,), {"__torch_function__": handle})()

    def _note(self, name: str) -> None:
        if self._uses is None:
            return
        if name not in self._uses:
            self._uses[name] = {"count": 0, "line": _learners_line()}
        self._uses[name]["count"] += 1


def _learners_line() -> int | None:
    frames = (frame for frame, _offset in running(sys._getframe()))
    return next((frame.f_lineno for frame in frames if frame.f_code.co_filename == FILENAME), None)
