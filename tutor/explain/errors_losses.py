"""Targets that do not suit a loss."""

from ..i18n import _
from . import layouts, words
from .diagnosis import Case, Diagnosis, Rule
from .errors_dtypes import cast
from .words import say

_CLASS_LOSSES = ("cross_entropy", "nll_loss")
_ELEMENT_LOSSES = ("binary_cross_entropy", "binary_cross_entropy_with_logits")


def _target_dtype(case: Case) -> Diagnosis | None:
    op, target = case.step.op, case.step.inputs[1]
    wanted = "int64" if op in _CLASS_LOSSES else case.x.dtype
    is_loss = op in _CLASS_LOSSES or (op in _ELEMENT_LOSSES and "float" in wanted)
    if not is_loss or target.dtype == wanted:
        return None
    text = _("Here {op} needs {wanted} targets, and {target} is {dtype}.")
    sentence = say(text, op=words.code(op), wanted=wanted, target=target, dtype=target.dtype)
    return Diagnosis(sentence, cast(case, 1, wanted))


def _target_shape(case: Case) -> Diagnosis | None:
    op, scores, target = case.step.op, case.x, case.step.inputs[1]
    wanted = (*scores.shape[:1], *scores.shape[2:]) if op in _CLASS_LOSSES else scores.shape
    is_loss = op in _ELEMENT_LOSSES or (op in _CLASS_LOSSES and len(scores.shape) > 1)
    if not is_loss or target.shape == wanted:
        return None
    text = _(
        "For {x}, of shape {shape}, {op} needs targets of shape {wanted}; {target} has {given}."
    )
    shapes = {"shape": scores.shape, "wanted": wanted, "given": target.shape}
    edit = None
    if layouts.without_ones(wanted) == layouts.without_ones(target.shape):
        reason = _("Give the targets that shape.")
        edit = case.operand(1).append(f".reshape({', '.join(map(str, wanted))})", reason)
    return Diagnosis(say(text, x=scores, op=words.code(op), target=target, **shapes), edit)


def _class_range(case: Case) -> Diagnosis:
    classes = case.x.shape[1 if len(case.x.shape) > 1 else 0]
    text = _("{x} has scores for the classes 0 to {last}. There is no class {given}.")
    return Diagnosis(say(text, x=case.x, last=classes - 1, given=case.found[1]))


RULES = (
    Rule("target-dtype", "expected target dtype|Found dtype|can't be cast to", _target_dtype),
    Rule("target-shape", "(?i)target (batch_)?size|multi-target not supported", _target_shape),
    Rule("class-range", r"^Target (-?\d+) is out of bounds", _class_range),
)
