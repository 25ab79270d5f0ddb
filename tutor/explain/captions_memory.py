"""Captions for the steps that make, share, copy or overwrite memory."""

from math import prod
from typing import Any

from ..i18n import _, ngettext
from ..trace.model import Step, TensorState
from ..trace.window import CELL_BUDGET, kept_elements
from . import layouts, words
from .words import say

_SWAPS = frozenset({"t", "T", "mT", "transpose", "swapaxes", "swapdims"})
_REORDERS = _SWAPS | {"permute", "movedim", "moveaxis"}
_RESHAPES = frozenset({"view", "view_as", "reshape", "reshape_as", "flatten", "unflatten", "ravel"})


def _fields(step: Step) -> dict[str, Any]:
    """What most sentences mention: the first input and the first output."""
    given, out = step.inputs[0], step.outputs[0]
    return {
        "op": words.code(step.op),
        "x": words.before(step, given),
        "out": words.result(out),
        "old_shape": given.shape,
        "old_strides": given.strides,
        "shape": out.shape,
        "strides": out.strides,
        "offset": out.offset,
        "elements": words.elements(out.numel),
        "bytes": words.byte_size(words.storage_of(step, out).nbytes),
    }


def created(step: Step) -> str | None:
    if len(step.outputs) > 1:
        return None
    out = step.outputs[0]
    storage = words.storage_of(step, out)
    from_array = {"text": "ndarray"} in step.arguments.values()
    if step.op in ("from_numpy", "frombuffer") or (from_array and step.op.startswith("as")):
        if len(step.arguments) > 1:
            return None
        text = _(
            "Nothing was copied. {out} reads the array's own memory, "
            "so each sees the other's writes."
        )
    elif out.numel == 0:
        text = _("{out} has shape {shape}, so it holds no elements and needs no memory.")
    elif all(value is None for value in out.values):
        text = _(
            "{out} gets {slots} of {dtype}, but nothing is written to them: they hold leftovers."
        )
    elif not out.shape:
        text = _("{out} has no dims: it is one {dtype} number, in a storage of its own.")
    elif len(out.shape) == 1:
        text = _("{out} gets a new storage: {slots} of {dtype} in a row, {bytes} in all.")
    else:
        text = _("{out} gets one flat storage, {slots} of {dtype}, and reads it as shape {shape}.")
    size, nbytes = words.slots(storage.size), words.byte_size(storage.nbytes)
    return say(
        text, out=words.result(out), shape=out.shape, dtype=out.dtype, slots=size, bytes=nbytes
    )


def viewed(step: Step) -> str:
    fields = _fields(step)
    given, out = step.inputs[0], step.outputs[0]
    count = len(step.outputs) + step.more_outputs
    if count > 1:
        if any(piece.storage != given.storage for piece in step.outputs):
            text = _("Nothing was copied. Each of the {count} results is a view of its own input.")
        else:
            text = _(
                "Nothing was copied. The {count} pieces all read the storage of {x}, "
                "from offsets {offsets}."
            )
        offsets = [str(piece.offset) for piece in step.outputs] + ["…"] * bool(step.more_outputs)
        return say(text, count=count, offsets=words.listed(offsets), **fields)
    if out.id == given.id:
        text = _("{out} itself now has shape {shape} and strides {strides}.")
    elif out.dtype != given.dtype:
        text = _("Nothing was copied. {out} reads the bytes of {x} as {dtype}, in shape {shape}.")
    elif step.op in ("detach", "data"):
        text = _(
            "Nothing was copied. {out} reads the same slots as {x}, outside the autograd graph."
        )
    elif len(layouts.repeating_dims(out)) > len(layouts.repeating_dims(given)):
        fields["dims"] = words.dims_text(layouts.repeating_dims(out), out.shape)
        text = _(
            "Nothing was copied. Stride 0 on {dims} makes {out} read the same slots again, "
            "as shape {shape}."
        )
    else:
        text = _view_template(step, given, out)
    return say(text, dtype=out.dtype, **fields)


def _view_template(step: Step, given: TensorState, out: TensorState) -> str:
    if (out.shape, out.strides, out.offset) == (given.shape, given.strides, given.offset):
        return _(
            "Nothing was copied. {out} is a second tensor over the same slots as {x}, "
            "with the same layout."
        )
    if out.numel == 0:
        return _("{out} is a view of {x} with shape {shape}, so it holds no elements.")
    if step.op in _REORDERS:
        if any(isinstance(size, words.NamedSize) for size in out.shape):
            return _(
                "Nothing was copied. {out} reorders the axes of {x} to {shape}, "
                "with strides {strides}."
            )
        if len(out.shape) == 2:
            return _(
                "Nothing was copied. {out} reads the same storage with its two strides swapped."
            )
        return _(
            "Nothing was copied. {out} reorders the dims of {x}, "
            "so strides {old_strides} become {strides}."
        )
    if step.op in _RESHAPES:
        return _(
            "Nothing was copied. {out} reads the same {elements} in the same order, "
            "as shape {shape}."
        )
    if not out.shape:
        return _("Nothing was copied. {out} is a view of one element of {x}: slot {offset}.")
    same_sizes = layouts.without_ones(out.shape) == layouts.without_ones(given.shape)
    if same_sizes and step.op in ("squeeze", "unsqueeze", "getitem") and out.shape != given.shape:
        return _(
            "Nothing was copied. Only dims of size 1 change: shape {old_shape} becomes {shape}."
        )
    if step.op == "unfold":
        return _(
            "Nothing was copied. Each window of {out} reads slots of {x}, with strides {strides}."
        )
    if step.op == "diagonal":
        return _(
            "Nothing was copied. The last stride of {out} is two strides of {x} added together: "
            "{strides}."
        )
    if step.op in ("getitem", "narrow", "select") and out.numel < given.numel:
        return _(
            "Nothing was copied. {out} sees {elements} of {x}, "
            "from slot {offset} with strides {strides}."
        )
    return _(
        "Nothing was copied. {out} reads the same storage from slot {offset}, "
        "with shape {shape} and strides {strides}."
    )


def same(step: Step) -> str | None:
    if len(step.outputs) > 1:
        return None
    given, out = step.inputs[0], step.outputs[0]
    if out.id != given.id:
        return None
    if step.op == "contiguous":
        text = _("{x} is already laid out that way, so {op} copies nothing and returns {x} itself.")
    elif out.requires_grad and not given.requires_grad:
        text = _(
            "From here on, autograd records what is computed from {x}. Its memory is unchanged."
        )
    elif given.requires_grad and not out.requires_grad:
        text = _("From here on, autograd ignores {x}. Its memory is unchanged.")
    else:
        text = _("There is nothing for {op} to change, so it returns {x} itself.")
    return say(text, **_fields(step))


def contiguity(step: Step) -> str | None:
    if step.op != "is_contiguous":
        return None
    x = step.inputs[0]
    if len(step.arguments) > 1:
        return say(
            _("The strides of {x}, {strides}, are compared with that memory format's."),
            x=x,
            strides=x.strides,
        )
    if x.numel < 2:
        return say(
            _("{x} is contiguous: with {elements}, it has no jump to make."),
            x=x,
            elements=words.elements(x.numel),
        )
    if x.contiguous:
        text = _(
            "{x} is contiguous: reading it in order visits slots {first} to {last}, always +1."
        )
        return say(text, x=x, first=x.offset, last=x.offset + x.numel - 1)
    text = _("{x} is not contiguous: reading it in order makes a jump of {jump} where it needs +1.")
    return say(text, x=x, jump=words.jump(layouts.first_odd_jump(x) or 0))


def copied(step: Step) -> str | None:
    if len(step.outputs) > 1:
        return None
    given, out = step.inputs[0], step.outputs[0]
    fields = _fields(step)
    old, new = words.storage_of(step, given).device, words.storage_of(step, out).device
    if old != new:
        fields |= {"old_device": words.code(old), "device": words.code(new)}
        text = _(
            "Each device has its own memory, so {op} copies the {elements} of {x} from "
            "{old_device} to a new storage on {device}. {x} stays where it was."
        )
    elif step.op == "pin_memory":
        text = _("{out} is a copy of {x} in pinned CPU memory, which a GPU can read directly.")
    elif out.dtype != given.dtype:
        text = _(
            "{out} is a copy of {x} with each {old_dtype} value converted to {dtype}, "
            "in a new storage of {bytes}."
        )
    elif step.op in _RESHAPES:
        text = _(
            "No strides can read {x} as shape {shape}, so {op} copies its {elements} to a new "
            "storage."
        )
    elif step.op == "contiguous" and out.contiguous:
        text = _(
            "{x} is not contiguous, so its {elements} are copied to a new storage in reading order."
        )
    elif step.op == "clone":
        text = _(
            "{out} gets its own copy of {elements}, with strides {strides}; "
            "writes to it will not reach {x}."
        )
    elif step.op in ("repeat", "tile"):
        text = _(
            "{out} holds real copies of {x}, laid side by side: "
            "{elements} in a new storage of {bytes}."
        )
    elif step.op == "repeat_interleave":
        text = _("{out} repeats the entries of {x} one by one: {elements} in a new storage.")
    elif step.op.startswith("flip"):
        text = _(
            "A stride cannot be negative, so {op} copies the {elements} of {x} in their new order."
        )
    elif step.op == "roll":
        text = _("{out} is a shifted copy of {x}: what falls off one end comes back at the other.")
    elif step.op in ("tril", "triu"):
        text = _("{out} is a copy of {x} that keeps one triangle and has zeros in the other.")
    else:
        text = _(
            "{out} is copied from {x} to a new storage of {bytes}, "
            "with shape {shape} and strides {strides}."
        )
    return say(text, old_dtype=given.dtype, dtype=out.dtype, **fields)


def gathered(step: Step) -> str | None:
    if step.op in ("nonzero", "where") and len(step.outputs[0].shape) == 1:
        text = _(
            "{op} finds {elements} of {x} other than zero, and lists their indices dim by dim."
        )
        return say(text, **_fields(step))
    if len(step.outputs) > 1:
        return None
    fields = _fields(step)
    masks = [index for index in step.inputs[1:] if index.dtype == "bool"]
    if step.op in ("nonzero", "argwhere"):
        fields["count"] = step.outputs[0].shape[0]
        text = _(
            "{out} has one row of indices for each element of {x} that is not zero: {count} in all."
        )
    elif len(masks) == len(step.inputs) - 1 == 1:
        fields["mask"] = masks[0]
        text = _("The mask {mask} picks {elements} of {x}. They are copied: {out} is not a view.")
    elif step.op in ("gather", "take_along_dim") and step.dims:
        fields["dims"] = words.dims_text(step.dims, step.inputs[0].shape)
        text = _(
            "Each index picks one element of {x} along {dims}, so {out} is a copy of shape {shape}."
        )
    elif step.op == "index_select" and step.dims:
        fields["dims"] = words.dims_text(step.dims, step.inputs[0].shape)
        text = _(
            "Each index picks a whole slice of {x} along {dims}, "
            "so {out} is a copy of shape {shape}."
        )
    elif step.op in ("getitem", "take"):
        text = _("The indices pick {elements} of {x}. They are copied: {out} is not a view.")
    else:
        return None
    return say(text, **fields)


def joined(step: Step) -> str:
    fields = _fields(step)
    count = len(step.inputs) + step.more_inputs
    if step.op == "stack" and step.dims:
        text = _(
            "{op} copies {tensors} of shape {old_shape} along a new dim {dim}, giving {shape}."
        )
    elif step.op in ("cat", "concat", "concatenate") and step.dims and not step.more_inputs:
        rank = len(step.outputs[0].shape)
        sizes = [part.shape[step.dims[0]] for part in step.inputs if len(part.shape) == rank]
        terms = sizes if len(sizes) <= 6 else [*sizes[:2], "…", sizes[-1]]
        fields["sum"] = " + ".join(map(str, terms)) + (f" = {sum(sizes)}" if count > 1 else "")
        text = _("{op} copies {tensors} end to end along dim {dim}, whose size becomes {sum}.")
    else:
        text = _("{op} copies {tensors} into one new storage, as shape {shape}.")
    tensors = ngettext("{count} tensor", "{count} tensors", count).format(count=count)
    return say(text, tensors=tensors, dim=step.dims[0] if step.dims else 0, **fields)


def written(step: Step) -> str:
    out = step.outputs[0]
    complete = words.storage_of(step, out).size <= CELL_BUDGET and out.computed
    changed = {write.slot for write in step.writes if write.storage == out.storage}
    fields: dict[str, object] = {"out": out, "slots": words.slots(len(changed))}
    if not complete:
        text = _("The storage of {out} is written to in place.")
    elif not changed:
        text = _("No slot of {out} is selected, so nothing is written.")
    elif all(write.before == write.after for write in step.writes):
        return say(_("The write reaches {slots} under {out}, and changes no value."), **fields)
    elif len(step.writes) == 1:
        write = step.writes[0]
        fields.update(
            slot=write.slot, old=words.number(write.before), new=words.number(write.after)
        )
        text = _("Slot {slot} under {out} held {old} and now holds {new}.")
    else:
        text = _("{slots} under {out} are overwritten in place.")
    sentence = say(text, **fields)
    reached = [alias for alias in step.aliases if _reads_any(alias, out, changed)]
    if not reached:
        return sentence
    also = ngettext(
        "{sentence} {names} shares that memory, and sees the write too.",
        "{sentence} {names} share that memory, and see the write too.",
        len(reached),
    )
    return also.format(sentence=sentence, names=words.named(reached))


def _reads_any(alias: TensorState, written_to: TensorState, changed: set[int]) -> bool:
    if alias.dtype != written_to.dtype or not prod(alias.shape):
        return False
    return any(alias.slot(index) in changed for index in kept_elements(alias.shape))
