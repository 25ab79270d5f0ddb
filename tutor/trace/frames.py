"""The learner's running functions and their variables, read without disturbing them."""

import re
import sys
from collections.abc import Container, Iterator
from functools import cache
from types import FrameType, TracebackType
from typing import Any

_HAS_FAST_LOCALS = 0x1
_COMPREHENSIONS = frozenset({"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"})
_LIBRARY = re.compile(r"/(torch|engine)/(distributions|nn/modules|nn/utils|optim|utils/data)/")
_READERS_OF_LOCALS = frozenset({"locals", "vars", "eval", "exec"})


def learner_frames(frame: FrameType | None, files: Container[str]) -> Iterator[FrameType]:
    """The frames that run the learner's code, from `frame` outwards."""
    while frame is not None:
        if frame.f_code.co_filename in files:
            yield frame
        frame = frame.f_back


def in_library(frame: FrameType | None, files: Container[str]) -> bool:
    """Whether a layer, a loader or the like stands between `frame` and the learner's code."""
    while frame is not None and frame.f_code.co_filename not in files:
        # `pad_sequence` is one tensor call, which is worth its step.
        if _is_library(frame.f_code.co_filename) and frame.f_code.co_name != "pad_sequence":
            return True
        frame = frame.f_back
    return False


@cache
def _is_library(filename: str) -> bool:
    return _LIBRARY.search(filename.replace("\\", "/")) is not None


def last_learner_entry(error: BaseException, files: Container[str]) -> TracebackType | None:
    """The innermost place in the learner's code that an exception went through."""
    found = None
    entry = error.__traceback__
    while entry is not None:
        if entry.tb_frame.f_code.co_filename in files:
            found = entry
        entry = entry.tb_next
    return found


def function_names(frames: list[FrameType]) -> list[str]:
    """The functions among `frames`, outermost first."""
    names = (frame.f_code.co_name for frame in reversed(frames))
    return [name for name in names if name != "<module>" and name not in _COMPREHENSIONS]


def variables(frames: list[FrameType]) -> dict[str, Any]:
    """What the innermost of `frames` can see: the globals, then its own variables."""
    visible = []
    for frame in frames:
        visible.append(frame)
        if frame.f_code.co_name not in _COMPREHENSIONS:
            break
    found = dict(frames[0].f_globals)
    for frame in reversed(visible):
        for name, value in _own_variables(frame).items():
            found.pop(name, None)
            found[name] = value
    return found


def _own_variables(frame: FrameType) -> dict[str, Any]:
    live = frame.f_locals
    if live is frame.f_globals:
        return {}
    own = dict(live)
    code = frame.f_code
    # Before Python 3.13 a function's `f_locals` is a copy that stays on the frame, where it would
    # keep deleted tensors alive. It is also what `locals()` gives, so leave it if that is in use.
    copied = sys.version_info < (3, 13) and code.co_flags & _HAS_FAST_LOCALS
    if copied and _READERS_OF_LOCALS.isdisjoint(code.co_names):
        live.clear()
    return own
