"""Which tensor operations a call uses, whatever names or operators it reaches them by."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tutor.runner.worker.program import FILENAME, running


class OperationLog:
    """Counts outermost operations by the back end's own name for them."""

    def __init__(self, torch: Any, backend: str) -> None:
        self.uses: dict[str, dict[str, int | None]] = {}
        self._torch = torch
        self._backend = backend

    @contextmanager
    def watching(self, *, enabled: bool) -> Iterator[None]:
        if not enabled:
            yield
        elif self._backend == "engine":
            # A PyTorch worker has no need to load the engine.
            from tutor.engine._core import set_observer

            set_observer(self)
            try:
                yield
            finally:
                set_observer(None)
        else:
            with self._function_mode():
                yield

    def before(self, call: Any) -> None:
        self._note(call.name)

    def after(self, call: Any) -> None:
        """The engine calls this too; the name is all that matters here."""

    def _function_mode(self) -> Any:
        def handle(
            _mode: Any, function: Any, _types: Any, args: Any = (), kwargs: Any = None
        ) -> Any:
            # A property such as `x.T` arrives as the `__get__` of its descriptor.
            name = getattr(function, "__name__", "")
            if name == "__get__":
                name = getattr(function.__self__, "__name__", "")
            self._note(name)
            return function(*args, **(kwargs or {}))

        base = self._torch.overrides.TorchFunctionMode
        return type("Watcher", (base,), {"__torch_function__": handle})()

    def _note(self, name: str) -> None:
        if name not in self.uses:
            self.uses[name] = {"count": 0, "line": _learners_line()}
        self.uses[name]["count"] = (self.uses[name]["count"] or 0) + 1


def _learners_line() -> int | None:
    frames = (frame for frame, _offset in running(sys._getframe()))
    return next((frame.f_lineno for frame in frames if frame.f_code.co_filename == FILENAME), None)
