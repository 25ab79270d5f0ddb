"""The few words at the end of a row: a reshape's arithmetic, or what an operation wanted."""

from collections.abc import Iterator, Sequence
from math import prod

from ..axes import StepAxes
from ..i18n import _
from ..trace.model import Step

_RESHAPES = ("view", "reshape", "flatten", "unflatten", "view_as", "reshape_as")

Places = tuple[tuple[int, int], ...]


def arithmetic(step: Step) -> str:
    """Such as `16 × 5 × 5 = 400`, with the old sizes on the left."""
    if not (step.inputs and step.outputs):
        return ""
    old, new = step.inputs[0].shape, step.outputs[0].shape
    if step.op in _RESHAPES and prod(old) == prod(new) > 0:
        return ", ".join(f"{_product(a)} = {_product(b)}" for a, b in _regrouped(old, new))
    if step.op in ("cat", "concat", "concatenate") and step.dims and not step.more_inputs:
        dim = step.dims[0]
        if all(0 <= dim < len(each.shape) for each in (*step.inputs, step.outputs[0])):
            sizes = [each.shape[dim] for each in step.inputs]
            if len(sizes) > 4 and len(set(sizes)) == 1:
                return f"{len(sizes)} × {sizes[0]} = {new[dim]}"
            return f"{' + '.join(map(str, sizes))} = {new[dim]}"
    return ""


def _product(sizes: Sequence[int]) -> str:
    return " × ".join(map(str, sizes))


def _regrouped(old: Sequence[int], new: Sequence[int]) -> Iterator[tuple[list[int], list[int]]]:
    """The shortest runs of old and new sizes with equal products, less those that stay."""
    olds, news = ([size for size in reversed(shape) if size != 1] for shape in (old, new))
    while olds and news:
        left, right = [olds.pop()], [news.pop()]
        while prod(left) != prod(right):
            side, rest = (left, olds) if prod(left) < prod(right) else (right, news)
            side.append(rest.pop())
        if left != right:
            yield left, right


def step_problem(step: Step, axes: StepAxes) -> tuple[str, Places]:
    """What was wrong with a failed step, and the dims of its inputs that were."""
    message = step.error.message if step.error else ""
    if len(axes.clash) == 2:
        first, second = (axes.inputs[place][dim] for place, dim in axes.clash)
        return _("{first} does not match {second}").format(first=first, second=second), axes.clash
    if message.startswith("view size is not compatible"):
        return _("not contiguous, so no view fits"), ()
    if step.op in _RESHAPES and axes.asked and "is invalid for input of size" in message:
        sizes = [link.axis.size for link in axes.asked]
        text = _("{got:,} elements, but {shape} holds {wanted:,}")
        if -1 in sizes:
            text = _("{got:,} elements are no multiple of {wanted:,}")
        return text.format(
            got=step.inputs[0].numel, shape=tuple(sizes), wanted=abs(prod(sizes))
        ), ()
    if step.op == "embedding" and "index out of range" in message and len(step.inputs) > 1:
        rows = step.inputs[1].shape[0]
        outside = [n for n in step.inputs[0].values if type(n) is int and not 0 <= n < rows]
        wanted = _("indices from 0 to {last}").format(last=rows - 1)
        if outside:
            return _("wants {wanted}, got {got}").format(wanted=wanted, got=outside[0]), ()
        return _("wants {wanted}").format(wanted=wanted), ()
    return step.error.type if step.error else "", ()
