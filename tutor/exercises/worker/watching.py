"""Which tensor operations a call uses, whatever names or operators it reaches them by."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import wraps
from types import FunctionType, MethodDescriptorType
from typing import Any, Self

from tensor_tutor.tutor.runner.worker.program import FILENAME, running

from .einsum import work_of
from .mentions import mentions

_QUERIES = (
    *("stride", "storage_offset", "item", "tolist", "numpy"),
    *("__array__", "__float__", "__int__", "__index__"),
)
"""Methods that are not steps, and so never reach the engine's observer."""
_DESCRIPTIONS = frozenset(("shape", "size", "dim", "ndim", "numel", "dtype", "device"))
"""What PyTorch's own Python code keeps asking a tensor, which is not the learner's doing."""
_MODULES = ("", ".nn.functional", ".nn.init", ".linalg", ".autograd", ".autograd.functional")

Uses = dict[str, dict[str, Any]]
"""By the back end's own name for an operation: how often it ran, and the first line to run it."""


class Watcher:
    """Counts outermost operations, and any use of `names`, be they operations or not.

    Enter it before the program can take a method for itself. Leaving it undoes every wrap.
    """

    def __init__(
        self, torch: Any, backend: str, names: Sequence[str], *, enabled: bool, einops: bool = False
    ) -> None:
        """With `einops`, what that library runs counts under the name that it was called by."""
        self._einops = einops
        self._torch = torch
        self._backend = backend if enabled else None
        self._names = names
        self._wrapped: set[str] = set()
        self._undo = ExitStack()
        self._uses: Uses | None = None

    def __enter__(self) -> Self:
        queries = _QUERIES if self._backend == "engine" else ()
        for name in dict.fromkeys((*queries, *self._names)):
            self._wrap_method(name)
            for module in filter(None, (sys.modules.get(f"torch{one}") for one in _MODULES)):
                function = vars(module).get(name)
                if callable(function) and not isinstance(function, type):
                    self._replace(module, name, self._counted(name, function))
        return self

    def __exit__(self, *_exception: object) -> None:
        self._undo.close()

    def mentioned(self, function: Any) -> dict[str, int | None]:
        """The line of each name that the function's code has, where a wrap would not see it."""
        lines: dict[str, int | None] = {}
        for name, kind, line in mentions(function) if self._names else ():
            # A `Size` has a `numel` too, and is written in C.
            is_unseen = name not in self._wrapped or kind == "builtin" or name == "numel"
            if name == "numpy" or (name in self._names and is_unseen):
                lines.setdefault(name, line)
        return lines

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
        self._note(call.name, call.arguments.get("args", ()))

    def after(self, call: Any) -> None:
        """The engine calls this too; the name is all that matters here."""

    @contextmanager
    def _observer(self) -> Iterator[None]:
        # The engine's imports wait until here, so that a PyTorch worker never loads it.
        from tensor_tutor.tutor.engine._core.observer import set_observer, watch

        earlier = watch.observer
        set_observer(self)
        try:
            yield
        finally:
            set_observer(earlier)

    def _function_mode(self) -> Any:
        def handle(_mode: Any, func: Any, _types: Any, args: Any = (), kwargs: Any = None) -> Any:
            # A property such as `x.T` arrives as the `__get__` of its descriptor.
            name = getattr(func, "__name__", "")
            if name == "__get__":
                name = getattr(func.__self__, "__name__", "")
            if name not in _DESCRIPTIONS:
                self._note(name, args)
            return func(*args, **(kwargs or {}))

        base = self._torch.overrides.TorchFunctionMode
        return type("Counting", (base,), {"__torch_function__": handle})()

    def _wrap_method(self, name: str) -> None:
        tensor = self._torch.Tensor
        member = next((vars(one)[name] for one in tensor.__mro__ if name in vars(one)), None)
        if isinstance(member, FunctionType | MethodDescriptorType):
            self._replace(tensor, name, self._counted(name, member))
        elif hasattr(member, "__get__"):
            self._replace(tensor, name, _Watched(member, lambda: self._note_if_asked(name)))

    def _counted(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def counted(*args: Any, **kwargs: Any) -> Any:
            self._note_if_asked(name)
            return function(*args, **kwargs)

        return counted

    def _replace(self, owner: Any, name: str, value: object) -> None:
        if name in vars(owner):
            self._undo.callback(setattr, owner, name, vars(owner)[name])
        else:
            self._undo.callback(delattr, owner, name)
        setattr(owner, name, value)
        self._wrapped.add(name)

    def _note_if_asked(self, name: str) -> None:
        """Called by a wrap. What a back end asks of itself does not count."""
        caller = sys._getframe(1)
        while caller.f_globals is globals() and caller.f_code.co_name != "handle" and caller.f_back:
            caller = caller.f_back
        package = str(caller.f_globals.get("__name__")).partition(".")[0]
        if package not in ("torch", "tensor_tutor"):
            self._note(name)

    def _note(self, name: str, arguments: Sequence[object] = ()) -> None:
        if self._uses is None:
            return
        names = [name]
        if self._einops and (called := _einops_call()):
            names = [called]
        elif name == "einsum":
            names += [f"einsum:{work}" for work in work_of(arguments)]
        for one in names:
            if one not in self._uses:
                self._uses[one] = {"count": 0, "line": _learners_line()}
            self._uses[one]["count"] += 1


class _Watched:
    """Stands for an attribute such as `shape`, and tells when a tensor is asked for it."""

    def __init__(self, attribute: Any, tell: Callable[[], None]) -> None:
        self._attribute = attribute
        self._tell = tell

    def __get__(self, tensor: Any, owner: type | None = None) -> Any:
        if tensor is not None:
            self._tell()
        return self._attribute.__get__(tensor, owner)

    def __set__(self, tensor: Any, value: Any) -> None:
        self._attribute.__set__(tensor, value)


def _einops_call() -> str | None:
    """The outermost function of einops that is running. A layer goes by its module's name."""
    name = None
    for frame, _offset in running(sys._getframe()):
        if str(frame.f_globals.get("__name__")).partition(".")[0] == "einops":
            owner = frame.f_locals.get("self")
            name = type(owner).__name__.lower() if owner is not None else frame.f_code.co_name
    return name


def _learners_line() -> int | None:
    frames = (frame for frame, _offset in running(sys._getframe()))
    return next((frame.f_lineno for frame in frames if frame.f_code.co_filename == FILENAME), None)
