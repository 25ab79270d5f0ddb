"""Warnings about reshapes that mix axes, or the items of a batch."""

import re
from math import prod

from ..i18n import _
from . import layouts, words
from .suspicion import Check, Moment
from .words import say

RESHAPES = ("view", "reshape", "view_as", "reshape_as")


def _reshape_for_permute(at: Moment) -> str | None:
    if at.step.op not in RESHAPES:
        return None
    old, new = at.x.shape, at.out.shape
    sizes = _written_sizes(at)
    fix = _reordering(old, new, sizes) or _batch_to_front(at, sizes)
    if fix is None:
        return _mixed_axes(at)
    if len(layouts.without_ones(old)) == 2 and not _wants_transpose(at):
        return None
    maker = at.program.maker(at.x)
    if maker is not None and maker.family == "create" and at.is_in_statement(maker):
        return None
    text = _(
        "{op} keeps the reading order, so going from {old} to {new} moves no axis: "
        "it mixes their elements. To move axes, write {fix}."
    )
    op = words.code(at.step.op)
    return say(text, op=op, old=old, new=new, fix=words.code(f"{at.written(at.step, 0)}.{fix}"))


def _mixed_axes(at: Moment) -> str | None:
    """Where sizes are equal, only the learner's names show that axes were meant to move."""
    if min(len(at.x.shape), len(at.out.shape)) < 2 or len(at.x.shape) + len(at.out.shape) < 5:
        return None
    names = [axis.name for axis in at.axes.mixed if axis.name]
    if not names:
        return None
    text = _(
        "{op} keeps the reading order and moves no axis, so what is called {names} here holds "
        "elements of other axes of {x}. Put the axes in order with `permute` or `transpose` first."
    )
    names_text = words.listed(map(words.code, names))
    return say(text, op=words.code(at.step.op), names=names_text, x=at.x)


def _batch_to_front(at: Moment, sizes: list[str]) -> str | None:
    """For (layers, batch, hidden), or (sequence, batch, features), as (batch, the rest)."""
    old, new = at.x.shape, at.out.shape
    if len(old) != 3 or len(new) != 2 or new[0] != old[1] or 1 in old[:2]:
        return None
    maker = at.program.maker(at.x)
    is_state = maker and maker.op in ("rnn", "lstm", "gru") and maker.outputs[0].id != at.x.id
    if is_state or at.run.batches.dim(at.axes.inputs[0]) == 1:
        return f"transpose(0, 1).reshape({', '.join(sizes)})"
    return None


def _written_sizes(at: Moment) -> list[str]:
    """A fix in the learner's own sizes still works for another batch size."""
    sizes = [item.text for given in at.code.operands[1:] for item in given.items]
    is_each = len(sizes) == len(at.out.shape) and not any(size.startswith("*") for size in sizes)
    return sizes if is_each else list(map(str, at.out.shape))


def _reordering(old: tuple[int, ...], new: tuple[int, ...], sizes: list[str]) -> str | None:
    """The calls that get from one shape to the other by moving axes, if there are any."""
    if 0 in old or layouts.without_ones(old) == layouts.without_ones(new):
        return None
    if sorted(old) == sorted(new):
        order: list[int] = []
        for size in new:
            order.append(next(d for d, own in enumerate(old) if own == size and d not in order))
        return f"permute{words.shape_text(order)}"
    match old, new:
        case (batch, steps, _), (same_batch, heads, same_steps, _):
            if (batch, steps) == (same_batch, same_steps) and heads != steps and 1 not in new[1:3]:
                return f"reshape({sizes[0]}, {sizes[2]}, {sizes[1]}, {sizes[3]}).transpose(1, 2)"
        case (batch, heads, steps, _), (same_batch, same_steps, _):
            if (batch, steps) == (same_batch, same_steps) and heads != steps and 1 not in old[1:3]:
                return f"transpose(1, 2).reshape({', '.join(sizes)})"
    match old, new:
        case (batch, channels, height, width), (same_batch, pixels, same_channels):
            is_swap = (batch, channels, height * width) == (same_batch, same_channels, pixels)
            if is_swap and channels not in (1, pixels, width) and 1 not in old[2:]:
                return "flatten(2).transpose(1, 2)"
        case (batch, pixels, channels), (same_batch, same_channels, height, width):
            is_swap = (batch, channels, pixels) == (same_batch, same_channels, height * width)
            if is_swap and channels not in (1, pixels, width) and 1 not in new[2:]:
                return f"transpose(1, 2).reshape({', '.join(sizes)})"
    return None


def _wants_transpose(at: Moment) -> bool:
    """Refolding a 2×3 as 3×2 is common and harmless, so a matrix needs more evidence."""
    if re.search(rf"transp|转置|^{re.escape(at.x.label)}_?t$", at.out.label, re.IGNORECASE):
        return True
    sizes = [item.text for given in at.code.operands[1:] for item in given.items]
    if not any(re.fullmatch(r"-?\d+", size) for size in sizes):
        return True
    users = (step for step in at.later if any(given.id == at.out.id for given in step.inputs))
    return any(step.family == "matmul" for step in users)


def _minus_one_batch(at: Moment) -> str | None:
    if at.step.op not in RESHAPES or len(at.x.shape) < 3:
        return None
    shape = words.integers(words.plain_arguments(at.step))
    old = at.x.shape
    if shape is None or len(shape) != 2 or shape[0] != -1 or shape[1] <= old[-1]:
        return None
    if shape[1] in {prod(old[dim:]) for dim in range(len(old))}:
        return None
    text = _(
        "The -1 came to {rows}, not the {batch} that {x} starts with: "
        "one item has {each} elements, not {width}. To keep the batch, write {fix}."
    )
    fix = words.code(f"{at.written(at.step, 0)}.flatten(1)")
    return say(
        text,
        rows=at.out.shape[0],
        batch=old[0],
        x=at.x,
        each=prod(old[1:]),
        width=shape[1],
        fix=fix,
    )


CHECKS = (
    Check("reshape-for-permute", "reshape-reorders", _reshape_for_permute),
    Check("minus-one-batch", "minus-one-is-batch", _minus_one_batch),
)
