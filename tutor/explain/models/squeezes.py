"""A `squeeze()` that served until a batch had one sample."""

from ...i18n import _
from ...trace.model import Step, TensorState
from ..diagnosis import Case, Diagnosis, Rule
from ..words import dims_argument, say


def _in_earlier_turn(case: Case, step: Step) -> Step | None:
    """The first time that the same code gave a result with more dims."""
    for other in case.program.steps:
        if other is step:
            break
        is_same = (other.span, other.op, other.layer) == (step.span, step.op, step.layer)
        if is_same and other.outputs and len(other.outputs[0].shape) > len(step.outputs[0].shape):
            return other
    return None


def _squeezes_behind(case: Case, tensor: TensorState) -> tuple[Step, Step] | None:
    """The bare `squeeze` since which a tensor has been a dim short, and the same one before."""
    for step in case.program.lineage(tensor):
        earlier = _in_earlier_turn(case, step)
        if earlier is None:
            break
        if step.op == "squeeze" and len(step.arguments) == 1:
            is_alike = len(step.inputs[0].shape) == len(earlier.inputs[0].shape)
            return (step, earlier) if is_alike else None
    return None


def _squeezed_batch(case: Case) -> Diagnosis | None:
    found = next(filter(None, (_squeezes_behind(case, x) for x in case.step.inputs)), None)
    if found is None:
        return None
    step, earlier = found
    sizes = zip(step.inputs[0].shape, earlier.inputs[0].shape, strict=True)
    lost = next(dim for dim, (now, then) in enumerate(sizes) if now == 1 != then)
    text = _(
        "With no dim given, `squeeze` on {line} removes every dim of size 1. "
        "Earlier it turned {old} into {new}. "
        "This time dim {dim} has size 1 and goes too, so {given} became {result}."
    )
    sentence = say(
        text,
        line=case.where(step),
        old=earlier.inputs[0].shape,
        new=earlier.outputs[0].shape,
        dim=lost,
        given=step.inputs[0].shape,
        result=step.outputs[0].shape,
    )
    meant = [dim for dim, size in enumerate(earlier.inputs[0].shape) if size == 1]
    call, reason = case.program.code(step.span), _("Tell `squeeze` what to remove.")
    edit = call.add_argument(dims_argument(meant), reason) if meant else None
    return Diagnosis(sentence, edit, misconception="bare-squeeze")


RULES = (Rule("squeezed-batch", r"(?i)size|\bdim|shape|\b\d-?d\b|indices", _squeezed_batch),)
