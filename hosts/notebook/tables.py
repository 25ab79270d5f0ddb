"""`tensor_tutor.shapes`: a model's shape table, from one forward pass that changes nothing."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from keyword import iskeyword
from typing import Any

from tensor_tutor.hosts.notebook import kernel
from tensor_tutor.hosts.notebook.literals import is_tensor
from tensor_tutor.hosts.notebook.outputs import Output
from tensor_tutor.hosts.notebook.recording import Recording, unrecorded
from tensor_tutor.hosts.notebook.remarks import remark
from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.shapes import table_of, table_text
from tensor_tutor.tutor.trace import frames, modules
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual.shape_table import table_html

_FILENAME = "<shapes>"


class Shapes(Output):
    """A shape table. `error` is what stopped the model, as text, or None."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.table = table_of(trace)
        self.error = trace.error and f"{trace.error.type}: {trace.error.message}"
        self._text, self._html = table_text(self.table), table_html(self.table)
        if self.error:
            why = (note.text for note in notes(trace) if note.severity == "error")
            said = remark("wrong", self.error, "\n\n".join(why))
            self._text, self._html = f"{self._text}\n\n{said.text}", self._html + said.saved


def shapes(model: Any, /, *inputs: Any, **keywords: Any) -> Shapes:
    """Show what goes into and comes out of each layer in `model(*inputs, **keywords)`.

    An error ends the table and is explained, not raised. The model's buffers, the inputs and the
    random state stay as they were.
    """
    if not modules.is_module(model):
        text = _("`shapes` needs an `nn.Module`, and then its inputs, as in `shapes(model, x)`.")
        raise TypeError(text)
    seen = frames.variables([sys._getframe(1)])
    variables: dict[str, Any] = {}

    def bind(value: object, usual: str) -> str:
        known = (n for n, each in seen.items() if each is value and n[0] != "_" and is_named(value))
        name = next(known, usual)
        while name in variables or iskeyword(name) or not name.isidentifier():
            name = f"{usual}_{len(variables)}" if name != usual else f"{name}_"
        variables[name] = _spare(value)
        return name

    def is_named(value: object) -> bool:
        return value is model or is_tensor(value)

    with unrecorded(), _undisturbed(model):
        callee = bind(model, "model")
        arguments = [bind(value, f"input{n or ''}") for n, value in enumerate(inputs)]
        arguments += [f"{key}={bind(value, key)}" for key, value in keywords.items()]
        trace = _trace(f"{callee}({', '.join(arguments)})", variables)
    table = Shapes(trace)
    table._show()
    return table


def _trace(call: str, variables: dict[str, Any]) -> Trace:
    code = compile(call, _FILENAME, "exec", dont_inherit=True)
    recording = Recording(_FILENAME, call, draws=False)
    try:
        exec(code, variables)
    except BaseException as error:
        trace = recording.stop(variables, error)
        if isinstance(error, Exception):
            return trace
        raise
    return recording.stop(variables)


def _spare(value: Any) -> Any:
    """A copy that the model may write to, where one can have the same strides."""
    if not is_tensor(value) or getattr(value, "is_sparse", False):
        return value
    copy = value.clone()
    return copy if copy.stride() == value.stride() else value


@contextmanager
def _undisturbed(model: Any) -> Iterator[None]:
    torch = kernel.backend().torch
    with ExitStack() as stack:
        stack.enter_context(torch.no_grad())
        stack.callback(torch.set_rng_state, torch.get_rng_state())
        for device in {x.device for x in modules.members(model).values()}:
            if device.type in ("cuda", "mps", "xpu") and not kernel.is_on_engine():
                own = getattr(torch, device.type)
                stack.callback(own.set_rng_state, own.get_rng_state(device), device)
        for _path, module in modules.walk(model):
            # Batch norm writes to its buffers, but only while it trains.
            if module.training or not modules.built_in_class(module):
                held = vars(module)["_buffers"]
                for name, buffer in list(held.items()):
                    if buffer is not None and "Uninitialized" not in type(buffer).__name__:
                        stack.callback(held.__setitem__, name, buffer)
                        held[name] = buffer.clone()
        yield
