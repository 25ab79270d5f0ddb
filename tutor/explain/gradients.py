"""What a program does with its gradients and parameters by itself, with no optimizer."""

import re

from ..trace.model import Step, TensorState, Trainable
from .suspicion import Run

_LOOKING = frozenset({"abs", "pow", "square", "isnan", "isinf", "isfinite", "data", "detach"})
_FROZEN = (
    r"froz|freez|pre_?-?train|fine_?-?tun|linear.?prob|stop.?grad|only.{0,20}(train|updat)"
    r"|(train|updat)\w* only|冻结|预训练|微调"
)
_FIXED_PART = re.compile(
    r"backbone|feature|extract|base|body|trunk|teacher|target|fixed|random|reservoir|ema|momentum"
    r"|vgg|resnet|bert|percept|critic|disc|reward|old|ref|prior|(^|net_?)d$",
    re.IGNORECASE,
)


def _is_gradient(tensor: TensorState) -> bool:
    return re.search(r"\.grad\b", tensor.label) is not None


def _on_gradients(run: Run) -> list[Step]:
    return [step for step in run.steps if any(map(_is_gradient, step.inputs))]


def are_applied_by_hand(run: Run) -> bool:
    """Whether the program computes with gradients, beyond looking at them."""
    steps = _on_gradients(run)
    return any(step.family != "reduce" and step.op not in _LOOKING for step in steps)


def are_cleared_by_hand(run: Run) -> bool:
    clearing = ("zero_", "fill_", "mul_", "copy_", "setitem")
    passes = (step for step in run.steps if step.op == "backward")
    storages = {gradient.storage for step in passes for gradient in step.outputs}
    return any(
        step.op in clearing and (step.inputs[0].storage in storages or _is_gradient(step.inputs[0]))
        for step in run.steps
    )


def is_written_by_hand(run: Run, parameter: Trainable) -> bool:
    """After training began, as a moving average is."""
    uses = (run.steps[n] for n in run.flow.users(parameter.id))
    storages = {x.storage for step in uses for x in step.inputs if x.id == parameter.id}
    start = next((n for n, step in enumerate(run.steps) if step.op == "backward"), 0)
    writes = (step for step in run.steps[start:] if step.effect == "write" and step.op != "step")
    if any(step.outputs[0].storage in storages for step in writes):
        return True
    # `p.data = 0.9 * p.data + ...` is no step, but its right side is.
    is_read = any(run.steps[n].op == "data" for n in run.flow.users(parameter.id))
    return is_read and run.clues.says(r"\.data\s*=[^=]")


def is_meant_to_be_fixed(run: Run, parameter: Trainable) -> bool:
    """Whether the program's words say that it, or some part of the model, is not to be trained."""
    steps = [run.steps[n] for n in run.flow.users(parameter.id)]
    names = [run.trace.modules[n].layer.name for step in steps for n in step.modules]
    return run.clues.says(_FROZEN) or any(map(_FIXED_PART.search, (parameter.label, *names)))


def owners(parameters: list[Trainable]) -> list[str]:
    """Their layers' names, or else their own."""
    labels = (re.sub(r"\.(weight|bias)\w*$", "", each.label) for each in parameters)
    return sorted(filter(None, set(labels)))


def uses_of(run: Run, parameter: Trainable) -> list[Step]:
    """The steps that compute with it."""
    steps = (run.steps[n] for n in run.flow.users(parameter.id))
    return [step for step in steps if step.effect not in ("write", "same") and step.op != "data"]
