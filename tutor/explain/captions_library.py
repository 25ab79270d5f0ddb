"""Captions for the calls of layers, optimizers and data loaders."""

from ..i18n import _
from ..trace.model import Step
from .words import code, say, shape_text


def layer(step: Step) -> str | None:
    if step.layer is None or not step.inputs:
        return None
    text = _("The {kind} layer {name} takes shape {old} and gives shape {new}.")
    old, new = step.inputs[0].shape, step.outputs[0].shape
    return say(text, kind=code(step.layer.type), name=code(step.layer.name), old=old, new=new)


def _updated(step: Step) -> str:
    has_grad = step.arguments["has_grad"]
    if not any(has_grad):
        return _("No parameter has a gradient, so `step` changes nothing.")
    text = _("{owner} updates in place each parameter that has a gradient: {count} of {total}.")
    if not isinstance(has_grad, list):
        text = _("{owner} updates in place each parameter that has a gradient.")
    owner = code(step.arguments["owner"])
    return say(text, owner=owner, count=sum(map(bool, has_grad)), total=len(has_grad))


def _cleared(_step: Step) -> str:
    return _("`zero_grad` clears the gradients, so that the next `backward` does not add to them.")


def _loaded(step: Step) -> str | None:
    if not step.outputs:
        return None
    shapes = ", ".join(shape_text(output.shape) for output in step.outputs)
    return say(_("The data loader gives its next batch: {shapes}."), shapes=shapes)


BY_OP = {"step": _updated, "zero_grad": _cleared, "DataLoader": _loaded}
