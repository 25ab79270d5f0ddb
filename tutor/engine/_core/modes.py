"""Whether operations are recorded for autograd just now."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from .state import on_reset


class _Mode:
    grad = True
    inference = False


mode = _Mode()


def is_grad_enabled() -> bool:
    """Whether results remember how they were made."""
    return mode.grad


def is_inference_mode_enabled() -> bool:
    """Whether the code is running under `inference_mode`."""
    return mode.inference


class _Switch:
    """Sets the mode for a `with` block, or for each call of a decorated function."""

    def __init_subclass__(cls) -> None:
        if cls.__module__ == __name__:
            cls.__module__ = "torch.autograd.grad_mode"

    def __init__(self, grad: bool, inference: bool | None = None) -> None:
        self._grad = grad
        self._inference = inference
        self._earlier: list[tuple[bool, bool]] = []

    def __enter__(self) -> None:
        self._earlier.append((mode.grad, mode.inference))
        mode.grad = self._grad
        if self._inference is not None:
            mode.inference = self._inference

    def __exit__(self, *exception: object) -> None:
        mode.grad, mode.inference = self._earlier.pop()

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        from inspect import isgeneratorfunction  # Slow to import, and needed only here.

        switch = _Switch(self._grad, self._inference)

        def call(*args: Any, **kwargs: Any) -> Any:
            with switch:
                return function(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Any:
            # The caller's own mode is back in force at each `yield`.
            generator, sent = function(*args, **kwargs), None
            while True:
                try:
                    with switch:
                        item = generator.send(sent)
                except StopIteration as stop:
                    return stop.value
                sent = yield item

        return wraps(function)(generate if isgeneratorfunction(function) else call)


class _BareDecorator(_Switch):
    """A switch that can also decorate with no parentheses: `@torch.no_grad`."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        if args and callable(args[0]):
            return cls()(args[0])
        return super().__new__(cls)


class no_grad(_BareDecorator):
    """Inside this block, results do not require gradients."""

    def __init__(self) -> None:
        super().__init__(grad=False)


class enable_grad(_BareDecorator):
    """Undoes `no_grad` for a block."""

    def __init__(self) -> None:
        super().__init__(grad=True)


class inference_mode(_BareDecorator):
    """Like `no_grad`, and tensors made inside can never join a graph."""

    def __init__(self, mode: bool = True) -> None:
        super().__init__(grad=not mode, inference=mode)
        self.mode = mode


class set_grad_enabled(_Switch):
    """Sets the mode at once. As a `with` block, it puts the old one back afterwards."""

    def __init__(self, mode: bool) -> None:
        if not isinstance(mode, bool):
            raise TypeError(
                "set_grad_enabled(): argument 'enabled' (position 1) must be bool, "
                f"not {type(mode).__name__}"
            )
        super().__init__(grad=mode)
        super().__enter__()
        self.mode = mode

    def __repr__(self) -> str:
        return f"torch.autograd.grad_mode.set_grad_enabled(mode={self.mode})"

    def __enter__(self) -> None:
        if not self._earlier:
            super().__enter__()

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        self.__exit__()
        return super().__call__(function)


@on_reset
def _restore() -> None:
    mode.grad, mode.inference = True, False
