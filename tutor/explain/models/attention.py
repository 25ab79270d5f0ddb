"""Attention: heads that do not divide the features, masks, and tables of positions."""

import ast
import re
from dataclasses import replace
from math import prod

from ...axes import Axis
from ...i18n import _
from ...trace.model import TensorState
from .. import layouts
from ..diagnosis import Case, Diagnosis, Rule
from ..program import Edit
from ..words import code, integers, plain_arguments, say
from . import history
from .building import Written, callee
from .history import member, name_of, on_input, setting
from .recurrent import batch_first

_MOST_HEADS = 64


def _dividing(width: int, heads: int) -> tuple[str, int]:
    """The arithmetic, and the nearest number of heads that works."""
    counts = [count for count in range(1, min(width, _MOST_HEADS) + 1) if width % count == 0]
    nearest = min(counts, key=lambda count: (abs(count - heads), count))
    text = _(
        "Each head takes an equal share of the features, but {width} = {heads} × {each} + {rest}. "
        "The nearest number of heads that divides {width} is {nearest}."
    )
    each, rest = divmod(width, heads)
    return say(text, width=width, heads=heads, each=each, rest=rest, nearest=nearest), nearest


def _heads_diagnosis(case: Case, width: int, heads: Written, count: int) -> Diagnosis:
    sentence, nearest = _dividing(width, count)
    written = heads.value().code
    if heads.number() != count or not isinstance(written.node, ast.Constant):
        return Diagnosis(sentence)
    line = say(_("The {heads} is set on {line}."), heads=count, line=case.where(written))
    reason = say(_("Use {heads} heads, each of size {size}."), heads=nearest, size=width // nearest)
    return Diagnosis(
        [sentence, line], written.replace(str(nearest), reason) if nearest > 1 else None
    )


def _heads(case: Case) -> Diagnosis:
    made = Written(case.code)
    names = (
        ("d_model", "nhead")
        if "Transformer" in callee(case.code.node)
        else ("embed_dim", "num_heads")
    )
    width, heads = (made.argument(name) for name in names)
    size, count = width.number(), heads.number()
    if size and count and size % count:
        return _heads_diagnosis(case, size, heads, count)
    text = _("Each head takes an equal share of the features, so {heads} has to divide {width}.")
    given = {"width": code(width.code.text or names[0]), "heads": code(heads.code.text or names[1])}
    return Diagnosis(say(text, **given))


def _split_heads(case: Case) -> Diagnosis | None:
    asked, shape = integers(plain_arguments(case.step)) or (), case.x.shape
    if case.step.op not in ("view", "reshape") or len(shape) != 3 or len(asked) not in (4, 5):
        return None
    if any(size not in (-1, own) for size, own in zip(asked[:2], shape, strict=False)):
        return None
    written = [item for given in case.code.operands[1:] for item in given.items]
    width, (heads, each) = shape[-1] // prod(asked[2:-2]), asked[-2:]
    is_named = len(written) == len(asked) and "head" in written[-2].text.lower()
    if heads < 2 or width % heads == 0 or not (each == width // heads or (each == -1 and is_named)):
        return None
    given = written[-2] if len(written) == len(asked) else case.code.at(None)
    return _heads_diagnosis(case, width, Written(given), heads)


def _sizes(case: Case, x: TensorState) -> tuple[int, int]:
    """The batch size and the length, as the failing layer reads them."""
    layers = [call.layer for call in case.trace.modules if call.failed] if case.trace else []
    flags = [
        each.settings["batch_first"]
        for each in (*layers, case.step.layer)
        if each and "batch_first" in each.settings
    ]
    a, b, _features = x.shape
    return (a, b) if flags[-1] else (b, a)


def _masks(case: Case) -> list[tuple[str, TensorState, tuple[int, int]]]:
    """Each mask of a built-in layer that has a wrong shape, with the shape that it needs."""
    step, found = case.step, []
    for name, value in step.arguments.items():
        if not name.endswith("mask") or not isinstance(value, dict) or "tensor" not in value:
            continue
        sources = {
            "tgt": ("tgt", "tgt"),
            "mem": ("tgt", "memory" if "memory" in step.arguments else "src"),
        }
        pair = (
            ("query", "key") if "query" in step.arguments else sources.get(name[:3], ("src", "src"))
        )
        (batch, queries), (_batch, keys) = (_sizes(case, member(step, each)) for each in pair)
        wanted, mask = (batch if "padding" in name else queries, keys), member(step, name)
        if mask.shape != wanted:
            found.append((name, mask, wanted))
    # A mask of 3 dims may be right, with one matrix for each sample and head.
    return sorted(found, key=lambda each: len(each[1].shape) == 3)


def _mask_rule(case: Case) -> str:
    name, mask, wanted = _masks(case)[0]
    form = _("(batch, keys)") if "padding" in name else _("(queries, keys)")
    text = _(
        "For input {input}, {layer} needs {name} of shape {form} = {wanted}, but {mask} has "
        "{shape}."
    )
    facts = {"input": case.shape(case.x), "form": form, "wanted": wanted, "shape": case.shape(mask)}
    return say(text, layer=name_of(case.step), name=code(name), mask=mask, **facts)


def _batch_first(case: Case) -> Diagnosis | None:
    (name, mask, _wanted), (a, b, _features) = _masks(case)[0], case.x.shape
    if _sizes(case, case.x) == (a, b) or mask.shape != ((a, b) if "padding" in name else (b, b)):
        return None
    found = batch_first(case, _mask_rule(case))
    if "padding" not in name or _is_batch(case.axes(case.x)[0]):
        return found
    if _is_batch(case.axes(case.x)[1]):
        return None
    # A mask of the ids has their shape, whichever way round they are.
    text = _(
        "Either the input has its batch first, and the layer needs `batch_first=True`; "
        "or it has its sequence first, and the mask needs transposing."
    )
    reason = _("If the batch is in dim 0, say so.")
    edits = [replace(edit, reason=reason) for edit in found.edits]
    given = case.operand(case.step.inputs.index(mask))
    transposed = given.append(".T", _("If the sequence is in dim 0, transpose the mask."))
    return Diagnosis([_mask_rule(case), text], *edits, transposed)


def _is_batch(axis: Axis) -> bool:
    """By the learner's own name for it, or a data loader's."""
    return bool(re.fullmatch(r"(?i)b|bs|bsz|batch\w*", axis.name or ""))


def _layer_mask(case: Case) -> Diagnosis:
    (name, mask, wanted), rule = _masks(case)[0], _mask_rule(case)
    given = case.operand(case.step.inputs.index(mask))
    if "padding" in name:
        edit = None
        if mask.shape == wanted[::-1]:
            edit = given.append(".T", say(_("Transpose {x} to {shape}."), x=mask, shape=wanted))
        elif layouts.without_ones(mask.shape) == wanted:
            edit = given.append(".flatten(1)", _("Remove the extra dim of size 1."))
        return Diagnosis(
            [rule, _("The batch comes first in this mask, whatever `batch_first` says.")], edit
        )
    if mask.shape == (_sizes(case, case.x)[0], wanted[1]):
        right = {"attn_mask": "", "mask": "src_"}.get(
            name, name.removesuffix("mask")
        ) + "key_padding_mask"
        cause = say(
            _("That is the shape of a padding mask, which goes in {name}."), name=code(right)
        )
        reason = say(_("Pass it as {name}."), name=code(right))
        keywords = [each for each in getattr(case.code.node, "keywords", ()) if each.arg == name]
        text = case.code.text.replace(f"{name}=", f"{right}=", 1)
        edit = (
            case.code.replace(text, reason)
            if keywords
            else given.replace(f"{right}={given.text}", reason)
        )
        return Diagnosis([rule, cause], edit)
    cause = ""
    if len(mask.shape) == 2 and len(set(mask.shape)) == len(set(wanted)) == 1:
        text = _("The mask was made for length {made}, and this sequence has {length}.")
        cause = say(text, made=mask.shape[0], length=wanted[0])
    return Diagnosis([rule, cause, _made(case, mask)])


def _made(case: Case, mask: TensorState) -> str:
    step = history.shaper(case, mask)
    return say(_("It gets that shape on {line}."), line=case.where(step)) if step else ""


def _scores_mask(case: Case) -> Diagnosis | None:
    step = case.step
    if step.op == "scaled_dot_product_attention":
        mask, query = member(step, "attn_mask"), case.x
        scores, shown = (*query.shape[:-1], step.inputs[1].shape[-2]), ""
    elif step.op in ("masked_fill", "masked_fill_", "add", "add_") and len(case.x.shape) > 2:
        mask, scores, shown = step.inputs[1], case.x.shape, case.shape(case.x)
        source = history.shaper(case, case.x)
        if (
            source is None
            or source.family != "matmul"
            or source.op == "linear"
            or mask.requires_grad
        ):
            return None
    else:
        return None
    sizes = layouts.clash(scores, mask.shape)
    if sizes is None:
        return None
    text = _(
        "A mask lines up with the scores from the right, so {mask} {mask_shape} meets the "
        "(queries, keys) of {shape} first, and puts {second} against {first}."
    )
    facts = {"shape": shown or scores, "first": sizes[0], "second": sizes[1]}
    rule = say(text, mask=mask, mask_shape=case.shape(mask), **facts)
    given, edit, cause = case.operand(step.inputs.index(mask)), None, _made(case, mask)
    own, missing = mask.shape, len(scores) - len(mask.shape)
    if len(own) > 1 and own[-1] == own[-2] > max(scores[-2:]):
        cause = say(
            _("The mask was made for length {made}, and this sequence has {length}."),
            made=own[-1],
            length=scores[-1],
        )
        edit = _cut(case, scores)
    elif missing and own[0] == scores[0] and not layouts.clash(scores[2:], own[1:]):
        shape = (own[0], *[1] * missing, *own[1:])
        cause = say(_("To meet the batch, its first dim needs 1s after it: {shape}."), shape=shape)
        reason = say(_("Give {x} shape {shape}, so that its sizes line up."), x=mask, shape=shape)
        edit = given.append(f"[:, {', '.join(['None'] * missing)}]", reason)
    return Diagnosis([rule, cause], edit, misconception="broadcast-finds-axis" if missing else None)


def _cut(case: Case, scores: tuple[int, ...]) -> Edit | None:
    """By the length's own name, since a number would fit this sequence alone."""
    place = (
        1
        if case.step.op != "scaled_dot_product_attention"
        else case.step.inputs.index(member(case.step, "attn_mask"))
    )
    given, name = case.operand(place), case.axes(case.x)[-2].name
    if isinstance(given.node, ast.Compare):
        given = given.operands[0]
    length = name if name in case.program.mentions else f"{case.operand(0).atom}.size(-2)"
    reason = _("Cut the mask to the length of the sequence.")
    return (
        given.append(f"[..., :{length}, :{length}]", reason) if scores[-1] == scores[-2] else None
    )


def _position_table(case: Case) -> Diagnosis | None:
    if case.step.op not in ("add", "add_") or len(case.x.shape) != 3:
        return None
    table, given = case.step.inputs[1], case.operand(1)
    shape = (1,) * (3 - len(table.shape)) + table.shape
    dims = [dim for dim in range(3) if shape[dim] not in (1, case.x.shape[dim])]
    if (
        len(dims) != 1
        or dims[0] == 2
        or shape[1 - dims[0]] != 1
        or not re.search(r"(?i)\bpe\b|pos", table.label)
    ):
        return None
    rows, length = shape[dims[0]], case.x.shape[dims[0]]
    text = _("{table} has a row for each of {rows} positions, but {x} {shape} has {length}.")
    rule = say(text, table=table, rows=rows, x=case.x, shape=case.shape(case.x), length=length)
    if rows < length or not isinstance(given.node, ast.Name | ast.Attribute):
        return Diagnosis([rule, _made(case, table)])
    index = ":, " * (dims[0] - 3 + len(table.shape)) + f": {case.operand(0).atom}.size({dims[0]})"
    is_named = isinstance(case.operand(0).node, ast.Name)
    edit = given.append(f"[{index}]", _("Take as many rows as the sequence is long."))
    return Diagnosis(rule, edit if is_named else None)


def _width(case: Case) -> Diagnosis:
    text = _("{layer} expects size {wanted} in the last dim, the features, but gets shape {shape}.")
    weights = [name for name in case.step.arguments if name.endswith("out_proj.weight")]
    wanted = member(case.step, weights[0]).shape[0]
    if case.x.shape[-1] == wanted:
        raise LookupError("another input is the wrong one")
    rule = say(text, layer=name_of(case.step), wanted=wanted, shape=case.shape(case.x))
    if len(case.x.shape) == 3 and case.x.shape[1] == wanted and not setting(case.step, "kdim"):
        edits = on_input(case, ".transpose(1, 2)", _("Move the features to the last dim."))
        return Diagnosis([rule, say(_("The {size} is in dim {dim}."), size=wanted, dim=1)], *edits)
    return history.wrong_size(
        case, rule, "embed_dim" if "query" in case.step.arguments else "d_model", -1
    )


_MASK = "(?i)mask|is invalid for input of size"

RULES = (
    Rule("heads-divide", "embed_dim must be divisible by num_heads", _heads),
    Rule("heads-divide", "is invalid for input of size", _split_heads),
    Rule("batch-first", _MASK, _batch_first),
    Rule("attention-mask", _MASK, _layer_mask),
    Rule(
        "attention-mask",
        "must match the (size of tensor b|existing size)|broadcast shape",
        _scores_mask,
    ),
    Rule("position-table", "must match the size of tensor b", _position_table),
    Rule(
        "in-features",
        "expecting embedding dimension|feature number of src|normalized_shape",
        _width,
    ),
)
