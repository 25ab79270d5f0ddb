"""A tensor's axes in the order that they have in memory, with their strides."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tensor_tutor.tutor.axes import Link
from tensor_tutor.tutor.explain.words import byte_size
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Step, TensorState

from ..model import Point, TextRun, Window
from ..text import SMALL, storage_name, width_of
from .columns import line_up, stretch, total
from .flow import ARRIVAL, Join, draw_joins, whole
from .rows import Box, Row
from .sheet import THIN, Stack

_SETTLING = Window(ARRIVAL.end, ARRIVAL.end + 0.6)
_COPYING = Window(ARRIVAL.end, ARRIVAL.end + 1.0)


def memory_row(row: Row, tensor: TensorState, facts: Sequence[TextRun]) -> Row | None:
    """A dim of size 1 or of stride 0 takes no room. `⋯` is memory that the tensor steps over."""
    dims = [d for d, size in enumerate(tensor.shape) if size > 1 and tensor.strides[d]]
    dims.sort(key=lambda dim: tensor.strides[dim])
    if not dims or not tensor.numel:
        return None
    boxes, covered = [], 1
    for dim in dims:
        if tensor.strides[dim] > covered:
            about = _("memory that `{tensor}` steps over").format(tensor=row.title)
            boxes.append(Box(None, TextRun("⋯", "muted"), look="ghost", about=about, width=0.55))
        box = replace(row.boxes[dim], size="", look="solid", enter=None, grows=False, holds=[])
        boxes.append(box)
        covered = max(covered, tensor.strides[dim] * tensor.shape[dim])
    boxes.reverse()
    if total(boxes) > total(row.boxes):
        stretch(boxes, total(row.boxes))
    line_up(boxes)
    return Row(_("memory and strides"), [list(facts)], boxes)


def draw_row(stack: Stack, row: Row, tensor: TensorState, enter: Window | None = None) -> None:
    for box in row.boxes:
        box.enter = enter
    stack.row(row, THIN, enter)
    under = stack.space(0.42)
    for box in (box for box in row.boxes if box.axis):
        text = str(tensor.strides[box.dim])
        font = round(min(SMALL, SMALL * box.width / width_of(text, SMALL)), 3)
        run = TextRun(text, "bad" if box.look == "clash" else "muted")
        at = Point(under, round(box.middle, 3), 0.24)
        stack.label(at, [run], font, centred=True).enter = enter


def draw_under(stack: Stack, step: Step, row: Row, tensor: TensorState) -> None:
    """Join a row to its memory. Memory that was there before the step does not move."""
    is_old = any(given.storage == tensor.storage for given in step.inputs)
    memory = memory_row(row, tensor, _facts(step, tensor))
    if memory is None:
        return
    when = _SETTLING if step.outputs and step.inputs else Window(0.7, 1.3)
    stack.space(0.85, spare=0.35)
    draw_row(stack, memory, tensor, None if is_old else Window(when.end - 0.2, when.end + 0.1))
    for box in memory.boxes:
        if box.axis:
            source = row.boxes[box.dim]
            ribbon = stack.ribbon(source, whole(source), box, whole(box))
            ribbon.enter, ribbon.faint = when, True


def draw_copy(stack: Stack, step: Step, old: Row, new: Row, joins: Sequence[Join]) -> None:
    """Both storages, and how the elements were moved from one to the other."""
    given, made = step.inputs[0], step.outputs[0]
    before = memory_row(old, given, [_storage(given)])
    after = memory_row(new, made, _facts(step, made))
    if before is None or after is None:
        return draw_under(stack, step, new, made)
    stack.space(0.5, spare=0.3)
    draw_row(stack, before, given)
    stack.space(0.6, spare=0.3)
    draw_row(stack, after, made, Window(_COPYING.end - 0.05, _COPYING.end + 0.2))
    tops, bottoms = ({box.dim: box for box in row.boxes if box.axis} for row in (before, after))
    moves = [
        join._replace(source=tops[join.source.dim], target=bottoms[join.target.dim])
        for join in joins
        if join.source.dim in tops and join.target.dim in bottoms
    ]
    return draw_joins(stack, moves, _COPYING)


def draw_failed_view(stack: Stack, step: Step, old: Row, links: Sequence[Link]) -> None:
    """Mark the two dims that a view cannot merge, because they are no neighbours in memory."""
    tensor = step.inputs[0]
    memory = memory_row(old, tensor, [_storage(tensor)])
    pair = unmergeable(tensor, links)
    if memory:
        for box in memory.boxes:
            if pair and box.axis and box.dim in pair[1:]:
                box.look = "clash"
        stack.space(0.55, spare=0.35)
        draw_row(stack, memory, tensor)
    if pair:
        _target, outer, inner = pair
        names = {"outer": old.boxes[outer].name.text, "inner": old.boxes[inner].name.text}
        size, stride = tensor.shape[inner], tensor.strides[inner]
        stack.space(0.1)
        text = _("In memory, {inner} does not come right after {outer}.").format(**names)
        stack.remark(text, "bad", ARRIVAL)
        text = _("To merge, {outer} needs stride {needed}, not {stride}.").format(
            needed=f"{size} × {stride} = {size * stride}", stride=tensor.strides[outer], **names
        )
        stack.remark(text, "text", ARRIVAL)


def unmergeable(tensor: TensorState, links: Sequence[Link]) -> tuple[int, int, int] | None:
    """A dim that was asked for, and two of the dims under it that one stride cannot cross."""
    for target, link in enumerate(links):
        dims = [dim for _place, dim in link.sources if tensor.shape[dim] > 1]
        for outer, inner in pairwise(dims):
            if tensor.strides[outer] != tensor.strides[inner] * tensor.shape[inner]:
                return target, outer, inner
    return None


def _storage(tensor: TensorState) -> TextRun:
    return TextRun(_("storage {name}").format(name=storage_name(tensor.storage)), "muted")


def _facts(step: Step, tensor: TensorState) -> list[TextRun]:
    size = byte_size(next((s.nbytes for s in step.storages if s.id == tensor.storage), 0))
    name = TextRun(f"{storage_name(tensor.storage)} · ", "muted")
    if step.effect in ("view", "same"):
        return [name, TextRun(_("nothing copied"), "good")]
    if step.effect == "copy":
        return [name, TextRun(_("{size} copied").format(size=size), "dim3")]
    if step.effect == "write":
        return [name, TextRun(_("written in place"), "warn")]
    if step.effect in ("create", "compute"):
        return [name, TextRun(_("{size}, new").format(size=size), "info")]
    return [_storage(tensor)]
