"""Scores and targets that do not suit a loss."""

from dataclasses import replace
from math import prod

from ...i18n import _
from ...trace.model import Step, TensorState
from .. import layouts
from ..diagnosis import Case, Diagnosis, Rule, together
from ..errors_dtypes import cast
from ..program import Edit
from ..words import code, integers, plain_arguments, say
from . import history
from .building import constructor
from .embeddings import largest, whole_values
from .history import RESHAPES, shaper
from .linear import rows_of_another_size

_CLASS_LOSSES = ("cross_entropy", "nll_loss")
_ELEMENT_LOSSES = ("binary_cross_entropy", "binary_cross_entropy_with_logits")
_SHAPE = "(?i)target (batch_)?size|multi-target|spatial targets|size mismatch|target tensor"


def _since(case: Case, tensor: TensorState, step: Step | None, text: str) -> str:
    """Where a tensor came to be as it is, unless that is the failing line."""
    if step is None or history.line_of(case, step) == case.where(case.step):
        return ""
    return say(text, x=tensor, line=history.line_of(case, step))


def _not_scores(case: Case) -> Diagnosis | None:
    step, target = case.step, case.step.inputs[1]
    if step.op not in _CLASS_LOSSES + _ELEMENT_LOSSES:
        return None
    text = _("{op} takes the model's scores first and the targets second.")
    rule = say(text, op=code(step.op))
    if target.grad_fn and not case.x.requires_grad:
        reason, (a, b) = _("Swap the two."), map(case.operand, (0, 1))
        swapped = together(a.replace(b.text, reason), b.replace(a.text, reason))
        return Diagnosis([rule, _("Here they are the other way round.")], swapped)
    picked = next((s for s in case.program.lineage(case.x) if s.family != "copy"), None)
    if step.op not in _CLASS_LOSSES or picked is None or picked.op not in ("argmax", "max"):
        return None
    text = _("{op} on {line} has already picked a class. The loss needs a score for every class.")
    cause = say(text, op=code(picked.op), line=case.where(picked))
    scores, reason = case.program.operand(picked, 0), _("Give it the scores themselves.")
    return Diagnosis(
        [rule, cause], case.operand(0).replace(scores.text, reason) if scores else None
    )


def _target_dtype(case: Case) -> Diagnosis | None:
    op, target = case.step.op, case.step.inputs[1]
    wanted = "int64" if op in _CLASS_LOSSES else case.x.dtype
    is_loss = op in _CLASS_LOSSES or (op in _ELEMENT_LOSSES and "float" in wanted)
    if op in _CLASS_LOSSES and target.shape == case.x.shape and "float" not in target.dtype:
        text = _(
            "{target} has the shape of the scores, so it is read as probabilities, which are "
            "floats. "
            "Class numbers have one dim fewer."
        )
        reason = _("Turn each one-hot row into its class number.")
        is_one_hot = len(target.shape) > 1 and set(target.values) <= {0, 1}
        edit = case.operand(1).append(".argmax(1)", reason) if is_one_hot else None
        return Diagnosis(say(text, target=target), edit)
    if not is_loss or target.dtype == wanted:
        return None
    text = _("Here {op} needs {wanted} targets, and {target} is {dtype}.")
    rule = say(text, op=code(op), wanted=wanted, target=target, dtype=target.dtype)
    if wanted == "int64" and target.computed and len(whole_values(target)) < len(target.values):
        return Diagnosis([rule, _("Its values are not whole, so they are no class numbers.")])
    alike = [s for s in case.program.lineage(target) if s.outputs[0].dtype == target.dtype]
    cause = _since(case, target, alike[-1] if alike else None, _("{x} gets its dtype on {line}."))
    return Diagnosis([rule, cause], cast(case, 1, wanted))


def _dtype_in_backward(case: Case) -> Diagnosis | None:
    """`huber_loss` takes two dtypes, and only its backward pass objects."""
    losses = (s for s in reversed(case.program.steps) if s.op == "huber_loss" and s.outputs)
    loss = next((s for s in losses if s.inputs[0].dtype != s.inputs[1].dtype), None)
    if case.step.family != "backward" or loss is None:
        return None
    (scores, target), at_loss = loss.inputs[:2], replace(case, failed_step=loss)
    text = _(
        "{op} on {line} got {x} as {dtype} and {target} as {other}. "
        "Its backward pass needs them to be the same."
    )
    given = {"x": scores, "dtype": scores.dtype, "target": target, "other": target.dtype}
    sentence = say(text, op=code(loss.op), line=case.where(loss), **given)
    return Diagnosis(sentence, cast(at_loss, 1, scores.dtype))


def _shape_rule(case: Case) -> tuple[tuple[int, ...], str]:
    op, scores, target = case.step.op, case.x, case.step.inputs[1]
    wanted = (*scores.shape[:1], *scores.shape[2:]) if op in _CLASS_LOSSES else scores.shape
    is_loss = op in _ELEMENT_LOSSES or op.endswith(("mse_loss", "l1_loss", "huber_loss"))
    if not (is_loss or (op in _CLASS_LOSSES and len(scores.shape) > 1)) or target.shape == wanted:
        raise LookupError("this is no loss, or its target fits")
    text = _(
        "For {x}, of shape {shape}, {op} needs targets of shape {wanted}; {target} has {given}."
    )
    shapes = {"shape": case.shape(scores), "wanted": wanted, "given": case.shape(target)}
    return wanted, say(text, x=scores, op=code(op), target=target, **shapes)


def _cut_batch(case: Case) -> Diagnosis | None:
    rule, target = _shape_rule(case)[1], case.step.inputs[1]
    for step in case.program.lineage(case.x):
        asked = integers(plain_arguments(step)) if step.op in RESHAPES else None
        old = step.inputs[0].shape if step.inputs else ()
        if (
            asked
            and len(asked) == 2
            and asked[0] == -1
            and len(old) > 2
            and old[0] == target.shape[0]
        ):
            if prod(old[1:]) == asked[1] or (len(old) == 3 and old[2] == asked[1]):
                return None
            cause, edits = rows_of_another_size(case, step, asked[1])
            text = _("So its -1 turned {batch} samples into {rows} rows.")
            rows = say(text, batch=old[0], rows=step.outputs[0].shape[0])
            return Diagnosis([rule, cause, rows], *edits, misconception="minus-one-is-batch")
    return None


def _classes_last(case: Case) -> Diagnosis | None:
    rule, scores, target = _shape_rule(case)[1], case.x.shape, case.step.inputs[1].shape
    if (
        case.step.op not in _CLASS_LOSSES
        or len(scores) < 3
        or target not in (scores[:-1], (prod(scores[:-1]),))
    ):
        return None
    cause = say(
        _("It reads the classes from dim 1, and these {count} are in the last dim."),
        count=scores[-1],
    )
    reason = _("Give it one row of scores for each target.")
    edits = [case.operand(0).append(".flatten(0, -2)", reason)]
    if len(target) > 1:
        edits.append(case.operand(1).append(".flatten()", reason))
    return Diagnosis([rule, cause], together(*edits))


def _target_shape(case: Case) -> Diagnosis:
    (wanted, rule), scores, target = _shape_rule(case), case.x.shape, case.step.inputs[1]
    cause = _since(case, target, shaper(case, target), _("{x} gets its shape on {line}."))
    reason, given, edit = _("Give the targets that shape."), case.operand(1), None
    if layouts.without_ones(wanted) == layouts.without_ones(target.shape):
        # Sizes written out would fail on a batch of another size.
        longer, shorter = sorted((wanted, target.shape), key=len, reverse=True)
        dims = [d for d in range(len(longer)) if longer[:d] + longer[d + 1 :] == shorter]
        method = "unsqueeze" if longer is wanted else "squeeze"
        edit = given.append(f".{method}({dims[-1]})", reason) if dims else None
    elif case.step.op in _CLASS_LOSSES and len(scores) == 3 and target.shape == scores[:1]:
        cause = _(
            "There are scores for every step of a sequence, and one target for all of it. "
            "Take the last step, or a mean."
        )
    elif scores[:1] != target.shape[:1] and target.shape:
        cause = _lost_batch(case, target.shape[0]) or cause
    elif (
        case.step.op not in _CLASS_LOSSES
        and len(scores) == 2
        and scores[1] != prod(target.shape[1:])
    ):
        cause = _since(
            case, case.x, history.origin(case, case.x, 1), _("{x} gets its shape on {line}.")
        )
    return Diagnosis([rule, cause], edit)


def _lost_batch(case: Case, batch: int) -> str:
    for step in case.program.lineage(case.x):
        if step.inputs and step.inputs[0].shape[:1] == (batch,) != step.outputs[0].shape[:1]:
            text = _("The batch dim was lost on {line}, where {op} turned {old} into {new}.")
            shapes = {"old": case.shape(step.inputs[0]), "new": case.shape(step.outputs[0])}
            return say(text, line=case.where(step), op=history.as_written(case, step), **shapes)
    return ""


def _class_range(case: Case) -> Diagnosis:
    dim, target, given = int(len(case.x.shape) > 1), case.step.inputs[1], int(case.found[1])
    classes, labels = case.x.shape[dim], whole_values(target)
    text = _("{x} has scores for the classes 0 to {last}. There is no class {given}.")
    rule = say(text, x=case.x, last=classes - 1, given=given)
    if given < 0 or given == 255 > classes * 2:
        cause = _("If that label marks what to leave out, name it as `ignore_index`.")
        call = constructor(case, case.step).code if case.step.layer else case.code
        reason = say(_("Leave out the targets that are {label}."), label=given)
        is_sign = set(labels) == {-1, 1}
        return Diagnosis(
            [rule, "" if is_sign else cause],
            None if is_sign else call.add_argument(f"ignore_index={given}", reason),
        )
    top = largest(case, target)
    if classes > 1 and labels and min(labels) == 1 and given == max(labels) == classes:
        cause = say(_("The labels go from 1 to {last}, but classes count from 0."), last=classes)
        return Diagnosis(
            [rule, cause],
            case.operand(1).replace(f"{case.operand(1).atom} - 1", _("Count the classes from 0.")),
        )
    source = history.origin(case, case.x, dim)
    if (
        source is None
        or source.layer is None
        or not (source.op == "linear" or source.op.startswith("conv"))
    ):
        return Diagnosis(rule)
    text = _("{layer}, made on {line}, needs an output for every class.")
    cause = say(text, layer=history.name_of(source), line=history.line_of(case, source))
    size = constructor(case, source).argument(
        "out_features" if source.op == "linear" else "out_channels"
    )
    count = max(given, top or 0, *labels) + 1
    reason = say(_("Give {layer} {count} outputs."), layer=history.name_of(source), count=count)
    return Diagnosis([rule, cause], size.replace(str(count), reason))


def _probabilities(case: Case) -> Diagnosis:
    place = int(case.found[1] == "target")
    given = case.step.inputs[place]
    text = _("{op} takes probabilities, from 0 to 1, and {x} has values outside that.")
    rule = say(text, op=code(case.step.op), x=given)
    if "nan" in given.values:
        return Diagnosis([rule, _("Some are NaN, so the fault is earlier.")])
    source = next((s for s in case.program.lineage(given) if s.family != "view"), None)
    if (
        place
        or source is None
        or not (source.op in ("linear", "matmul") or source.op.startswith("conv"))
    ):
        return Diagnosis(rule)
    text = _("They are raw scores from {layer}, with no sigmoid after it.")
    return Diagnosis([rule, say(text, layer=history.name_of(source))], _with_logits(case))


def _with_logits(case: Case) -> Edit | None:
    reason = _("Use the loss that takes raw scores.")
    if case.step.layer:
        return constructor(case, case.step).code.rename("BCEWithLogitsLoss", reason)
    return case.code.rename(_ELEMENT_LOSSES[1], reason)


RULES = (
    Rule("target-dtype", "Found dtype", _dtype_in_backward),
    Rule(
        "loss-scores",
        "(?i)target|not implemented for|dtype|size mismatch|Dimension out",
        _not_scores,
    ),
    Rule(
        "target-dtype",
        "expected target dtype|Found dtype|can't be cast to|class probabilities"
        "|expected scalar type Long",
        _target_dtype,
    ),
    Rule("flatten-size", _SHAPE, _cut_batch),
    Rule("classes-last", _SHAPE, _classes_last),
    Rule("target-shape", _SHAPE + "|must match the size of tensor b", _target_shape),
    Rule("class-range", r"^Target (-?\d+) is out of bounds", _class_range),
    Rule(
        "probability-range",
        "all elements of (input|target) should be between 0 and 1",
        _probabilities,
    ),
)
