"""One plain sentence for each step, with the program's own names and numbers."""

from collections.abc import Callable

from ..axes import StepAxes
from ..i18n import _, paragraph
from ..trace.model import Step
from . import captions_library as library
from . import captions_maths as maths
from . import captions_memory as memory
from .captions_layers import layer_caption
from .errors import explain_step
from .words import NONSENSE, code, listed, say, with_names

_BY_EFFECT: dict[str, Callable[[Step], str | None]] = {
    "create": memory.created,
    "view": memory.viewed,
    "same": memory.same,
    "write": memory.written,
}
_BY_FAMILY: dict[str, Callable[[Step], str | None]] = {
    "view": memory.copied,
    "copy": memory.copied,
    "gather": memory.gathered,
    "join": memory.joined,
    "elementwise": maths.elementwise,
    "reduce": maths.reduced,
    "scan": maths.scanned,
    "sort": maths.sorted_along,
    "scatter": maths.scattered,
    "matmul": maths.multiplied,
}


def caption(step: Step, axes: StepAxes | None = None) -> str:
    """What the step did. Plain text, with code in `backticks`; it may quote the learner's text."""
    try:
        text = _specific(step, axes) or _general(with_names(step, axes))
    except NONSENSE:
        text = _general(step)
    if axes and axes.mixed:
        mixing = _("A reshape cannot swap axes, so {axes} now hold other axes' elements.")
        text = paragraph([text, say(mixing, axes=listed(code(str(axis)) for axis in axes.mixed))])
    if not all(output.computed for output in step.outputs):
        text = _("{caption} (Values were not computed, only shapes.)").format(caption=text)
    if any(storage.simulated for storage in step.storages):
        return _("{caption} (The GPU is simulated.)").format(caption=text)
    return text


def _specific(step: Step, axes: StepAxes | None) -> str | None:
    if step.effect == "error":
        return explain_step(step, axes) or _clash(step, axes)
    step = with_names(step, axes)
    if step.family == "backward":
        return maths.backward(step)
    if step.op in library.BY_OP:
        return library.BY_OP[step.op](step)
    if step.effect == "read":
        return memory.contiguity(step)
    if not step.outputs or not (step.inputs or step.effect == "create"):
        return None
    if text := layer_caption(step):
        return text
    writer = _BY_EFFECT.get(step.effect) or _BY_FAMILY.get(step.family)
    return (writer(step) if writer else None) or library.layer(step)


def _clash(step: Step, axes: StepAxes | None) -> str | None:
    if axes is None or not axes.clash:
        return None
    a, b = (step.inputs[place] for place, _dim in axes.clash)
    first, second = (axes.inputs[place][dim] for place, dim in axes.clash)
    text = _("Two sizes must agree, but {a} has {first} where {b} has {second}.")
    return say(text, a=a, b=b, first=first, second=second)


def _general(step: Step) -> str:
    op = code(step.op)
    if step.error is not None:
        if step.error.kind == "refusal":
            return say(_("The built-in engine cannot run this call of {op}."), op=op)
        return say(_("{op} stopped with {error}."), op=op, error=step.error.type)
    if not step.outputs:
        return say(_("{op} gives no tensor back."), op=op)
    if len(step.outputs) > 1:
        count = len(step.outputs) + step.more_outputs
        return say(_("{op} gives {count} tensors."), op=op, count=count)
    out = step.outputs[0]
    text = _("{op} gives a tensor of shape {shape}.")
    if all(given.storage != out.storage for given in step.inputs):
        text = _("{op} gives a tensor of shape {shape}, in a new storage.")
    return say(text, op=op, shape=out.shape)
