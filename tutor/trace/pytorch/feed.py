"""Feeds real PyTorch's calls to a recorder. Layouts, sharing and values are PyTorch's own."""

import sys
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import get_ident
from types import FrameType
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from tensor_tutor.tutor.trace.arguments import tensors_in
from tensor_tutor.tutor.trace.effects import Sources
from tensor_tutor.tutor.trace.frames import in_library
from tensor_tutor.tutor.trace.glance import Glance
from tensor_tutor.tutor.trace.library import Library
from tensor_tutor.tutor.trace.patches import Patches
from tensor_tutor.tutor.trace.pytorch import hidden_calls
from tensor_tutor.tutor.trace.pytorch.graph import GraphWatch
from tensor_tutor.tutor.trace.pytorch.names import Counterpart, counterpart
from tensor_tutor.tutor.trace.pytorch.replay import Replay
from tensor_tutor.tutor.trace.recorder import Call, Recorder

_QUIET_MODULES = (
    *("importlib", "copy", "pickle", "numpy"),
    *("torch.testing", "torch.serialization", "torch.storage", "torch._tensor_str"),
    "torch.utils.hooks",
)
"""What these do with tensors, on the learner's behalf, is not worth a step."""
_KEEP_EACH_ELEMENT = frozenset({"to", "cpu", "cuda", "type", "clone", "contiguous"})
_INDEXING_BY_TENSOR = {"getitem": "gather", "setitem": "scatter"}


@contextmanager
def recording(recorder: Recorder) -> Iterator[None]:
    """Record the calls that the learner's code makes inside the block, on this thread.

    However the block ends, PyTorch is left as it was.
    """
    feed = _Feed(recorder)
    with Patches() as patches:
        patches.callback(feed.close)
        patches.enter_context(hidden_calls.reported_to(feed.watch, feed.announce))
        feed.__enter__()
        yield


class _Feed(TorchFunctionMode):  # type: ignore[misc]
    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self._recorder = recorder
        self._thread: int | None = get_ident()
        """The thread that is recorded, until the recording ends."""
        self._busy = False
        """Whether a call is running. The calls inside it are not steps."""
        self.hushed = False
        self._library = Library(recorder, lambda: _Hush(self))

    def close(self) -> None:
        self._thread = None
        # The program may have entered modes of its own and not left them, so ours need not be on
        # top. Nor is it on the stack at all when a limit ends a worker from inside a call.
        stack = torch._C._len_torch_function_stack()
        modes = [torch._C._pop_torch_function_stack() for _ in range(stack)]
        for mode in reversed(modes):
            if mode is not self:
                torch._C._push_on_torch_function_stack(mode)

    def __torch_function__(
        self,
        function: Callable[..., Any],
        types: object,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        if self._busy or self.hushed:
            return function(*args, **(kwargs or {}))
        return self.watch(counterpart(function), function, args, kwargs or {})

    def announce(
        self, kind: str, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        if self._busy or self._thread != get_ident():
            return function(*args, **kwargs)
        return getattr(self._library, kind)(function, *args, **kwargs)

    def watch(
        self,
        known: Counterpart | None,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> Any:
        if self._busy or self.hushed or self._thread != get_ident():
            return function(*args, **kwargs)
        try:
            self._busy = True
            if known is None or not _is_the_learners(sys._getframe(), self._recorder.files):
                return function(*args, **kwargs)
            recorder, glance = self._recorder, None
            if not recorder.inside:
                if in_library(sys._getframe(), recorder.files):
                    return self._unless_it_fails(known, function, args, kwargs)
                glance = recorder.glance(known.name, (*args, *kwargs.values()))
                if glance is None:
                    return function(*args, **kwargs)
                if not glance.in_full:
                    return self._folded(glance, known, function, args, kwargs)
            step = _Step(recorder, glance, known, args, kwargs)
            try:
                result = function(*args, **kwargs)
            except Exception as error:
                step.failed(error)
                raise
            finally:
                step.remove_hooks()
            # As in the recorder, a fault in describing a call must not stop the program.
            with suppress(Exception):
                step.returned(result)
            return result
        finally:
            self._busy = False

    def _folded(
        self,
        glance: Glance,
        known: Counterpart,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> Any:
        try:
            result = function(*args, **kwargs)
        except Exception as error:
            _Step(self._recorder, glance, known, args, kwargs).failed(error)
            raise
        outputs = args[:1] if known.name == "__setitem__" else _tensors(result)
        if result is not NotImplemented and not self._recorder.fold(glance, outputs):
            with suppress(Exception):
                _Step(self._recorder, glance, known, args, kwargs).returned(result)
        return result

    def _unless_it_fails(
        self,
        known: Counterpart,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> Any:
        """What the library does for itself, such as stacking a batch, is otherwise no step."""
        try:
            result = function(*args, **kwargs)
        except Exception as error:
            glance = self._recorder.glance(known.name, (*args, *kwargs.values()))
            _Step(self._recorder, glance, known, args, kwargs).failed(error)
            raise
        if known.name.endswith("_") and torch.is_tensor(result):
            self._recorder.snapshots.take_as_set(result)
        return result


class _Hush:
    """Also takes the feed off PyTorch's stack, since layers avoid their fast paths under a mode."""

    def __init__(self, feed: _Feed) -> None:
        self._feed = feed

    def __enter__(self) -> None:
        self._was_hushed, self._feed.hushed = self._feed.hushed, True
        top = torch._C._len_torch_function_stack() - 1
        self._is_lifted = top >= 0 and torch._C._get_function_stack_at(top) is self._feed
        if self._is_lifted:
            torch._C._pop_torch_function_stack()

    def __exit__(self, *exception: object) -> None:
        self._feed.hushed = self._was_hushed
        if self._is_lifted:
            torch._C._push_on_torch_function_stack(self._feed)


class _Step:
    """One call, from just before PyTorch makes it."""

    def __init__(
        self,
        recorder: Recorder,
        glance: Glance | None,
        known: Counterpart,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> None:
        self._recorder = recorder
        self._replay = self._bound = self._graph = self._call = None
        given = {
            name: value
            for name, value in kwargs.items()
            if value is not known.defaults.get(name, ...) and not name.startswith("_")
        }
        if known.function:
            with suppress(Exception):
                self._replay = Replay(known.function, args, given)
                self._bound = self._replay.bind()
                if self._bound is None:
                    return
        if self._replay and self._bound:
            bound, original = self._bound, self._replay.original
            arguments = {name: original(value) for name, value in bound.arguments.items()}
            self._call = recorder.before(
                glance, bound.name, bound.family, arguments, original(bound.inputs)
            )
        else:
            self._call = recorder.before(glance, known.name, "other", {"args": args, **given})
        if self._call and self._call.family == "backward" and glance and glance.in_full:
            with suppress(Exception):
                self._graph = GraphWatch(_tensors(args[:1]), recorder.snapshots)

    def remove_hooks(self) -> None:
        if self._graph:
            self._graph.close()

    def failed(self, error: Exception) -> None:
        if self._call:
            self._recorder.failed(self._call, error)

    def returned(self, result: object) -> None:
        call = self._call
        if call is None or result is NotImplemented:
            return
        if self._graph:
            visits = self._graph.visits([*call.named.values(), *call.inputs])
            self._recorder.after(call, result, graph=visits)
            return
        outputs = call.inputs[:1] if call.op == "setitem" else _tensors(result)
        if not (self._replay and self._bound):
            if outputs or call.op.endswith("_"):
                self._recorder.after(call, result)
        elif replayed := self._replay.finish(self._bound, outputs):
            call.family = replayed.family
            written = None
            # For any other write, the recorder asks PyTorch itself which slots it reached.
            if call.family == "scatter" and call.op != "setitem":
                written = {slot for write in replayed.writes for slot in write.slots()}
            self._recorder.after(
                call, result, dims=replayed.dims, sources=replayed.sources, written=written
            )
        else:
            if _tensors(call.arguments.get("index")):
                call.family = _INDEXING_BY_TENSOR.get(call.op, call.family)
            self._recorder.after(call, result, dims=self._bound.dims, sources=_evident(call))


def _evident(call: Call) -> Sources | None:
    """Sources that follow from what the operation is, with no need to make it again."""
    if call.op in _KEEP_EACH_ELEMENT:
        return lambda output, element: [(0, element)]
    if call.family == "create" and not call.inputs:
        return lambda output, element: []
    return None


def _tensors(value: object) -> Sequence[torch.Tensor]:
    return list(tensors_in(value, torch.is_tensor))


def _is_the_learners(frame: FrameType | None, files: Container[str]) -> bool:
    """Whether the program made this call, itself or through code such as a layer's."""
    while frame and frame.f_code.co_filename not in files:
        if frame.f_globals.get("__name__", "").startswith(_QUIET_MODULES):
            return False
        frame = frame.f_back
    return frame is not None
