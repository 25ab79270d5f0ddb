"""The learner's running functions and their variables, read without disturbing them."""

import sys
from collections.abc import Iterator
from types import CodeType, FrameType, TracebackType
from typing import Any

_HAS_FAST_LOCALS = 0x1
_COMPREHENSIONS = frozenset({"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"})
_READERS_OF_LOCALS = frozenset({"locals", "vars", "eval", "exec"})
_LIBRARIES = ("torch.nn.modules", "torch.optim")
_UPKEEP = frozenset(
    {"__init__", "reset_parameters", "_apply", "state_dict", "load_state_dict", "requires_grad_"}
    | {"zero_grad", "_canonical_mask", "_detect_is_causal_mask", "merge_masks"}
)


def learner_frames(frame: FrameType | None, filename: str) -> Iterator[FrameType]:
    """The frames that run the learner's code, from `frame` outwards."""
    while frame is not None:
        if frame.f_code.co_filename == filename:
            yield frame
        frame = frame.f_back


def _between(frame: FrameType | None, learner: FrameType) -> Iterator[tuple[str, CodeType]]:
    """What runs between `frame` and the learner's code. The engine goes by PyTorch's names."""
    while frame is not None and frame is not learner:
        module = str(frame.f_globals.get("__name__"))
        _, engine, inside = module.rpartition("tutor.engine.")
        yield f"torch.{inside}" if engine else module, frame.f_code
        frame = frame.f_back


def in_library(frame: FrameType | None, learner: FrameType) -> bool:
    """Whether a layer or an optimizer stands between `frame` and the learner's code."""
    return any(module.startswith(_LIBRARIES) for module, _code in _between(frame, learner))


def is_upkeep(frame: FrameType | None, learner: FrameType) -> bool:
    """Whether `torch.nn` is looking after weights, gradients or masks, and not running a layer.

    Such calls are not steps. One Transformer layer would spend dozens on its first weights.
    """
    running = [pair for pair in _between(frame, learner) if pair[0].startswith("torch.nn.")]
    if running and running[0][1].co_qualname == "TransformerEncoder.forward":
        return True
    return any(
        code.co_name != "pad_sequence"
        if module.startswith("torch.nn.utils")
        else code.co_name in _UPKEEP
        for module, code in running
    )


def last_learner_entry(error: BaseException, filename: str) -> TracebackType | None:
    """The innermost place in the learner's code that an exception went through."""
    found = None
    entry = error.__traceback__
    while entry is not None:
        if entry.tb_frame.f_code.co_filename == filename:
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
