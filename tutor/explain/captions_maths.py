"""Captions for the steps that compute new values."""

from math import prod

from ..i18n import _, ngettext
from ..trace.model import Step, TensorState
from . import layouts, words
from .words import say


def elementwise(step: Step) -> str | None:
    out = step.outputs[0]
    op = words.code(step.op)
    names = list(dict.fromkeys(words.before(step, given) for given in step.inputs))
    if any(layouts.clash(given.shape, out.shape) for given in step.inputs):
        return None
    stretched = [x for x in step.inputs if x.shape and layouts.stretched_dims(x.shape, out.shape)]
    if len(stretched) > 1:
        text = _(
            "Sizes of 1 stretch: {shapes} are each read as {shape}, with stride 0 and no copy."
        )
        return say(text, shapes=words.listed(map(_with_shape, stretched)), shape=out.shape)
    if stretched:
        x = stretched[0]
        text = _(
            "{x} is read again along {dims}, stretching {old_shape} to {shape} with stride 0 and "
            "no copy."
        )
        dims = words.dims_text(layouts.stretched_dims(x.shape, out.shape), out.shape)
        return say(text, x=words.before(step, x), dims=dims, old_shape=x.shape, shape=out.shape)
    if step.op == "where" and len(step.arguments) == 3:
        text = _("At each position, {condition} chooses which of the two values goes into {out}.")
        condition = words.tensor_argument(step, step.arguments["condition"])
        return say(text, condition=condition, out=words.result(out))
    if step.op == "masked_fill":
        text = _("{out} is a copy of {x}, with the given value wherever {mask} is True.")
        return say(text, out=words.result(out), x=names[0], mask=step.inputs[1])
    if not out.shape and not out.computed:
        text = _("{op} gives a single number, in a new storage.")
    elif not out.shape:
        text = _("{op} gives the single number {value}, in a new storage.")
    elif len(names) > 1 and all(given.shape for given in step.inputs):
        text = _("{op} combines {inputs} position by position; {out} gets a new {dtype} storage.")
    else:
        names = [words.before(step, max(step.inputs, key=lambda given: len(given.shape)))]
        text = _(
            "{op} works on each element of {inputs} separately; {out} gets a new {dtype} storage."
        )
    value = words.number(out.values[0]) if out.values else ""
    return say(
        text, op=op, inputs=words.listed(names), out=words.result(out), dtype=out.dtype, value=value
    )


def _with_shape(tensor: TensorState) -> str:
    return f"{words.code(tensor.label)} {words.shape_text(tensor.shape)}"


def reduced(step: Step) -> str | None:
    x, out = step.inputs[0], step.outputs[0]
    fields = {"op": words.code(step.op), "x": words.before(step, x), "out": words.result(out)}
    if len(step.inputs) > 1:
        return None
    if not out.shape and len(step.outputs) == 1 and not out.computed:
        text = _("{op} turns the {elements} of {x} into one number, with no dims left.")
        return say(text, elements=words.elements(x.numel), **fields)
    if not out.shape and len(step.outputs) == 1:
        text = _("{op} turns the {elements} of {x} into one number, {value}, with no dims left.")
        if step.op in ("argmax", "argmin"):
            text = _("{op} counts through {x} in reading order, and finds the winner at {value}.")
        elif step.op == "trace":
            text = _("{op} adds up the diagonal of {x} into one number, {value}.")
        value = words.number(out.values[0])
        return say(text, elements=words.elements(x.numel), value=value, **fields)
    dims = sorted(step.dims) or list(range(len(x.shape)))
    group = prod(x.shape[dim] for dim in dims) if x.shape else 1
    if group * out.numel != x.numel or not x.shape:
        return None
    if len(x.shape) == 2 and dims == [0]:
        merged = ngettext("{count} row becomes 1", "{count} rows become 1", group)
    elif len(x.shape) == 2 and dims == [1]:
        merged = ngettext("{count} column becomes 1", "{count} columns become 1", group)
    else:
        merged = _("each group of {count} becomes 1")
    collapse = ngettext(
        "Dim {dims} is the one that collapses: {merged}.",
        "Dims {dims} collapse: {merged}.",
        len(dims),
    ).format(
        dims=words.listed(words.dim_text(dim, x.shape) for dim in dims),
        merged=merged.format(count=group),
    )
    if step.op in ("argmax", "argmin") or (
        len(step.outputs) == 2 and step.outputs[1].dtype == "int64" and step.op != "aminmax"
    ):
        text = _("{collapse} {indices}, of shape {shape}, says where each winner was.")
    elif len(out.shape) == len(x.shape):
        text = _("{collapse} `keepdim` keeps that 1, so {out} has shape {shape}.")
    else:
        text = _("{collapse} That 1 is dropped, so {out} has shape {shape}.")
    return say(
        text, collapse=collapse, indices=words.result(step.outputs[-1]), shape=out.shape, **fields
    )


def scanned(step: Step) -> str | None:
    if not step.dims:
        return None
    x, out = step.inputs[0], step.outputs[0]
    if step.op == "softmax":
        text = _(
            "Along {dims}, each line of {x} becomes shares that add up to 1. "
            "The shape stays {shape}."
        )
    elif step.op == "cumsum":
        text = _("Each element of {out} is the total so far along {dims}. The shape stays {shape}.")
    elif step.op == "cumprod":
        text = _(
            "Each element of {out} is the product so far along {dims}. The shape stays {shape}."
        )
    elif out.shape == x.shape:
        text = _("{op} sweeps {x} along {dims}. Nothing collapses: the shape stays {shape}.")
    else:
        return None
    dims, op = words.dims_text(step.dims, x.shape), words.code(step.op)
    return say(
        text, op=op, x=words.before(step, x), out=words.result(out), dims=dims, shape=out.shape
    )


def sorted_along(step: Step) -> str | None:
    x, out = step.inputs[0], step.outputs[0]
    if not step.dims or not x.shape:
        return None
    if step.op == "argsort":
        text = _("{out} holds the indices that would sort {x} along {dims}; {x} stays as it is.")
    elif step.op == "sort":
        text = _(
            "Each line of {x} along {dims} is sorted into a copy; "
            "{indices} says where each value was."
        )
    elif step.op == "topk":
        text = _(
            "{out} keeps {count} of every {size} along {dims}; {indices} says where each value was."
        )
    else:
        return None
    dim = step.dims[0]
    sizes = {
        "count": out.shape[dim],
        "size": x.shape[dim],
        "dims": words.dims_text(step.dims, x.shape),
    }
    return say(
        text,
        x=words.before(step, x),
        out=words.result(out),
        indices=words.result(step.outputs[-1]),
        **sizes,
    )


def scattered(step: Step) -> str | None:
    x, out = step.inputs[0], step.outputs[0]
    if out.shape != x.shape or len(step.inputs) < 2:
        return None
    text = _("{out} starts as a copy of {x}, and {op} changes the places that {index} points at.")
    index = words.tensor_argument(step, step.arguments.get("index") or step.arguments.get("mask"))
    if index is None:
        return None
    op = words.code(step.op)
    return say(text, out=words.result(out), x=words.before(step, x), op=op, index=index)


def multiplied(step: Step) -> str | None:
    out = step.outputs[0]
    if step.op == "einsum":
        return _einsum(step)
    if len(step.inputs) != 2:
        return None
    a, b = step.inputs
    if step.op in ("outer", "ger"):
        text = _(
            "Every element of {a} is multiplied by every element of {b}, giving shape {shape}."
        )
    elif step.op not in ("matmul", "mm", "bmm", "mv", "dot"):
        return None
    elif len(a.shape) == len(b.shape) == 1:
        text = _("{a} and {b} are multiplied pair by pair, and the {inner} products are added up.")
    elif len(b.shape) == 1:
        text = _(
            "Each row of {a} meets {b}: {inner} products are added into each element of {out}."
        )
    elif len(a.shape) == 1:
        text = _(
            "{a} meets each column of {b}: {inner} products are added into each element of {out}."
        )
    elif len(out.shape) == 2:
        text = _(
            "Each row of {a} meets each column of {b}. The inner size {inner} is summed away, "
            "leaving {shape}."
        )
    else:
        text = _(
            "Rows of {a} meet columns of {b}, once for each matrix in the batch {batch}. "
            "The inner size {inner} is summed away, leaving {shape}."
        )
    names = {"a": words.before(step, a), "b": words.before(step, b), "out": words.result(out)}
    return say(text, inner=a.shape[-1], batch=out.shape[:-2], shape=out.shape, **names)


def _einsum(step: Step) -> str | None:
    flat = [x for v in step.arguments.values() for x in (v if isinstance(v, list) else [v])]
    if not isinstance(flat[0], str):
        return None
    left, arrow, right = flat[0].partition("->")
    letters = dict.fromkeys(letter for letter in left if letter.isalpha())
    summed = [c for c in letters if (c not in right if arrow else left.count(c) > 1)]
    out = step.outputs[0]
    if not summed:
        text = _("Every letter is in the result, so nothing is summed: {out} has shape {shape}.")
    else:
        text = _(
            "`einsum` sums over {letters}, which the result leaves out: {out} has shape {shape}."
        )
    return say(
        text, letters=words.listed(map(words.code, summed)), out=words.result(out), shape=out.shape
    )


def backward(step: Step) -> str | None:
    if not step.inputs or not step.outputs:
        return None
    if step.op == "backward":
        text = _("Gradients flow back from {root} through the graph, and are added into {grads}.")
    else:
        text = _("Gradients flow back from {root} and come back as {grads}; no `.grad` changes.")
    grads = dict.fromkeys(map(words.result, step.outputs))
    return say(text, root=step.inputs[0], grads=words.listed(grads))
