"""`tensor_tutor.show`: tensors as they are now, over their storage."""

import ast
import sys
from functools import partial
from types import FrameType
from typing import Any

from msgspec import convert

from tensor_tutor.hosts.notebook import kernel, own_code, stills
from tensor_tutor.hosts.notebook.literals import is_tensor
from tensor_tutor.hosts.notebook.outputs import Json, Output
from tensor_tutor.hosts.notebook.recording import unrecorded
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import StorageState, TensorState
from tensor_tutor.tutor.trace.snapshot import Snapshots
from tensor_tutor.tutor.trace.syntax import Syntax
from tensor_tutor.visual.reel import still_of
from tensor_tutor.visual.scenes.comparison import comparison
from tensor_tutor.visual.scenes.model import Scene

_MOST_TENSORS = 8


class Shown(Output):
    """A picture of tensors."""

    def __init__(self, scene: Scene) -> None:
        self._text, self._html = scene.description, stills.image(scene)
        self._opening = partial(_opening, scene)


def show(*tensors: Any, **named: Any) -> Shown:
    """Draw up to eight tensors. Each is called what the call says, or else by its keyword."""
    labels = _labels(sys._getframe(1), len(tensors))
    given = [*zip(labels, tensors, strict=True), *named.items()]
    if not 0 < len(given) <= _MOST_TENSORS:
        raise ValueError(_("`show` draws from 1 to {most} tensors.").format(most=_MOST_TENSORS))
    snapshots = Snapshots(kernel.backend().torch)
    for label, value in given:
        if not (is_tensor(value) and snapshots.has_strides(value)):
            text = _("`show` draws dense tensors, and `{name}` is not one.")
            raise TypeError(text.format(name=label))
    with unrecorded():
        states = [convert(snapshots.tensor(x, label), TensorState) for label, x in given]
        storages = convert(snapshots.storages(x for _label, x in given), list[StorageState])
    shown = Shown(comparison(states, "", "", storages))
    shown._show()
    return shown


def _opening(scene: Scene) -> Json:
    return {"parts": [{"call": {"legend": "", "still": still_of(scene)}}]}


def _labels(caller: FrameType, count: int) -> list[str]:
    syntax = Syntax(own_code.text_of(caller.f_code.co_filename))
    call = syntax.running(caller.f_code, caller.f_lasti)
    written = call.args if isinstance(call, ast.Call) else []
    if len(written) == count and not any(isinstance(each, ast.Starred) for each in written):
        return list(map(syntax.label, written))
    return [f"#{number}" for number in range(1, count + 1)]
