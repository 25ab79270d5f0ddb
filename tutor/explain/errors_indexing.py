"""Errors of indexing and of writing through an index or a view."""

import ast

from ..i18n import _
from . import layouts, words
from .diagnosis import Case, Diagnosis, Rule
from .program import Code
from .words import say


def _index(case: Case) -> list[Code]:
    """What is written between the square brackets, one part a dim."""
    operands = case.code.operands
    if not isinstance(case.code.node, ast.Subscript | ast.Assign) or len(operands) < 2:
        return []
    return operands[1].items if isinstance(operands[1].node, ast.Tuple) else [operands[1]]


def _out_of_bounds(case: Case) -> Diagnosis:
    index, size = int(case.found[1]), int(case.found[2])
    if size == 0:
        text = _(
            "{x} has shape {shape}. A dim of size 0 has no entries, so there is no index {index}."
        )
    else:
        text = _(
            "{x} has shape {shape}. Along the dim of size {size}, indices go from 0 to {last}, "
            "so there is no {index}."
        )
    sentence = say(text, x=case.x, shape=case.x.shape, size=size, last=size - 1, index=index)
    wrong = [part for part in _index(case) if part.text == str(index)]
    if index != size or len(wrong) != 1:
        return Diagnosis(sentence)
    reason = _("Indices count from 0, so the last one is {last}.").format(last=size - 1)
    return Diagnosis(sentence, wrong[0].replace(str(size - 1), reason))


def _select_out_of_bounds(case: Case) -> Diagnosis:
    x, index = case.step.inputs
    size = x.shape[case.dim]
    wrong = [value for value in index.values if isinstance(value, int) and not 0 <= value < size]
    text = _(
        "{x} has shape {shape}. Along the dim of size {size}, indices go from 0 to {last}, "
        "so there is no {index}."
    )
    return Diagnosis(say(text, x=x, shape=x.shape, size=size, last=size - 1, index=wrong[0]))


def _narrow_past_the_end(case: Case) -> Diagnosis:
    start, length, size = map(int, case.found.groups())
    text = _(
        "`narrow` takes a start and a length. From {start}, "
        "{x} has room for {room} along that dim, not {length}."
    )
    return Diagnosis(say(text, start=start, x=case.x, room=size - start, length=length))


def _too_many(case: Case) -> Diagnosis:
    x = case.x
    if x.shape:
        text = _(
            "{x} has shape {shape}, so it takes one index for each of its {dims}, and no more."
        )
        return Diagnosis(say(text, x=x, shape=x.shape, dims=words.dim_count(len(x.shape))))
    sentence = say(_("{x} is a single number with no dims, so there is nothing to index."), x=x)
    if case.step.op != "getitem":
        return Diagnosis(sentence)
    item = f"{case.operand(0).atom}.item()"
    return Diagnosis(sentence, case.code.replace(item, _("Take the number out with `item()`.")))


def _float_index(case: Case) -> Diagnosis:
    inputs = case.step.inputs
    named = words.tensor_argument(case.step, case.step.arguments.get("index"))
    floats = [x for x in ([named] if named else inputs[1:]) if x.dtype not in ("int64", "bool")]
    index = floats[0]
    text = _("An index tensor holds integers (int64), but {index} is {dtype}.")
    reason = say(_("Convert {x} to integers."), x=index)
    edit = case.operand(inputs.index(index)).append(".long()", reason)
    return Diagnosis(say(text, index=index, dtype=index.dtype), edit)


def _mask_shape(case: Case) -> Diagnosis:
    x = case.x
    mask = case.step.inputs[case.place_of(lambda given: given.dtype == "bool", start=1)]
    text = _(
        "A mask does not broadcast: it must match the dims that it covers, from the left. "
        "{mask} has shape {mask_shape} and {x} has {shape}."
    )
    sentence = say(text, mask=mask, mask_shape=mask.shape, x=x, shape=x.shape)
    index = _index(case)
    if len(index) != 1 or x.shape[-len(mask.shape) :] != mask.shape:
        return Diagnosis(sentence)
    reason = _("Put the mask on the last dims, which it fits.")
    return Diagnosis(sentence, index[0].replace(f"..., {index[0].text}", reason))


def _index_lists(case: Case) -> Diagnosis:
    text = _(
        "Index lists are read in pairs, one element a pair, so their shapes must broadcast: "
        "{shapes} do not."
    )
    sentence = say(text, shapes=case.found[1])
    index = _index(case)
    if len(index) != 2 or case.step.op != "getitem":
        return Diagnosis(sentence, misconception="index-lists-block")
    block = f"{case.operand(0).atom}[{index[0].text}][:, {index[1].text}]"
    reason = _("For a block, pick the rows first and then the columns.")
    return Diagnosis(sentence, case.code.replace(block, reason), misconception="index-lists-block")


def _negative_step(case: Case) -> Diagnosis:
    text = _(
        "A step multiplies a stride of {x}, and PyTorch has no negative strides, "
        "so a step must be 1 or more."
    )
    sentence = say(text, x=case.x)
    parts = ["".join(part.text.split()) for part in _index(case)]
    if "::-1" not in parts or case.step.op != "getitem" or "None" in parts:
        return Diagnosis(sentence, misconception="negative-step")
    # After `...`, dims are counted from the end.
    gap = parts.index("...") if "..." in parts else len(parts)
    dims = [d if d < gap else d - len(parts) for d, part in enumerate(parts) if part == "::-1"]
    flipped = f"{case.operand(0).atom}.flip({', '.join(map(str, dims))})"
    rest = [
        ":" if bare == "::-1" else part.text for bare, part in zip(parts, _index(case), strict=True)
    ]
    if set(rest) - {":", "..."}:
        flipped += f"[{', '.join(rest)}]"
    edit = case.code.replace(flipped, _("Reverse with `flip`."))
    return Diagnosis(sentence, edit, misconception="negative-step")


def _assigned_shape(case: Case) -> Diagnosis | None:
    if case.step.op != "setitem":
        return None
    value = case.step.inputs[-1]
    place = case.sizes(1)
    text = _(
        "The index selects a part of {x} with shape {place}, and {value}, of shape {shape}, "
        "does not broadcast to it."
    )
    return Diagnosis(say(text, x=case.x, place=place, value=value, shape=value.shape))


def _assigned_list(case: Case) -> Diagnosis:
    text = _("A part of {x} can be given a number or a tensor, but not a {kind}.")
    values = case.code.operands[2:]
    wrapped = [f"{case.program.torch}.tensor({value.text})" for value in values]
    edit = values[0].replace(wrapped[0], _("Make it a tensor first.")) if values else None
    return Diagnosis(say(text, x=case.x, kind=case.found[1]), edit)


def _gather_ranks(case: Case) -> Diagnosis:
    x, index = case.step.inputs[:2]
    text = _(
        "{op} takes one index for each element, so {index} needs {dims} like {x}; "
        "it has shape {shape}."
    )
    op, dims = words.code(case.step.op), words.dim_count(len(x.shape))
    sentence = say(text, op=op, index=index, dims=dims, x=x, shape=index.shape)
    if case.step.op != "gather" or len(index.shape) != len(x.shape) - 1:
        return Diagnosis(sentence)
    one_each = _("Pick one element from each line: give the index the missing dim.")
    return Diagnosis(
        sentence,
        case.operand(1).append(f".unsqueeze({case.dim})", one_each),
        case.code.rename("index_select", _("Pick whole rows or columns with `index_select`.")),
        misconception="gather-rows",
    )


def _write_through_stride_zero(case: Case) -> Diagnosis:
    x = case.x
    text = _(
        "{x} has stride 0 on {dims}, so several of its elements are one slot, "
        "which cannot hold a result for each."
    )
    maker = case.program.maker(x)
    reason = say(_("Give {x} a slot for each element."), x=x)
    return Diagnosis(
        say(text, x=x, dims=words.dims_text(layouts.repeating_dims(x))),
        case.program.code(maker.span).append(".clone()", reason) if maker else None,
        case.out_of_place(),
        misconception="expand-copies",
    )


def _overlap(case: Case) -> Diagnosis:
    x, inputs = case.x, case.step.inputs
    place = case.place_of(lambda given: given.storage == x.storage, start=1)
    text = _(
        "{source} reads slots that this write to {x} changes, "
        "so the result would depend on the order of the writes."
    )
    reason = say(_("Copy {x} before the write begins."), x=inputs[place])
    return Diagnosis(
        say(text, source=inputs[place], x=x),
        case.operand(place).append(".clone()", reason),
        misconception="indexing-copies",
    )


def _past_the_storage(case: Case) -> Diagnosis:
    itemsize, needed, held = map(int, case.found.groups())
    text = _("The last element would be in slot {slot}. The storage has {slots} slots, from 0.")
    return Diagnosis(say(text, slot=needed // itemsize - 1, slots=held // itemsize))


RULES = (
    Rule("index-range", r"index (-?\d+) is out of bounds.* with size (\d+)", _out_of_bounds),
    Rule("index-range", "index out of range in self", _select_out_of_bounds),
    Rule(
        "index-range",
        r"start \((\d+)\) \+ length \((\d+)\) exceeds dimension size \((\d+)",
        _narrow_past_the_end,
    ),
    Rule(
        "storage-range",
        r"itemsize ([1-9]\d*) requiring a storage size of (\d+) are out of bounds.* size (\d+)",
        _past_the_storage,
    ),
    Rule("too-many-indices", "too many indices for tensor|invalid index of a 0-dim", _too_many),
    Rule("index-dtype", "tensors used as indices must be|Expected dtype int.* index", _float_index),
    Rule("mask-shape", "The shape of the mask", _mask_shape),
    Rule("index-lists", "indexing tensors could not be broadcast.* shapes (.*)", _index_lists),
    Rule("negative-step", "step must be greater than zero", _negative_step),
    Rule("assigned-shape", r"(?:Target sizes:|result of shape) \[([\d, ]*)\]", _assigned_shape),
    Rule("assigned-list", r"can't assign a ([\w.]+) to a torch", _assigned_list),
    Rule("gather-ranks", "Index tensor must have the same number of dimensions", _gather_ranks),
    Rule("expanded-target", "more than one element of the written-to", _write_through_stride_zero),
    Rule("overlap", "some elements of the input tensor and the written-to", _overlap),
)
