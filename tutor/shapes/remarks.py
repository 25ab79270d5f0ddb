"""The few words at the end of a row: a reshape's arithmetic, or what an operation wanted."""

from collections.abc import Iterator, Sequence
from math import prod

from ..axes import StepAxes
from ..trace.model import Step

_RESHAPES = ("view", "reshape", "flatten", "unflatten", "view_as", "reshape_as")

Places = tuple[tuple[int, int], ...]


def arithmetic(step: Step, axes: StepAxes) -> str:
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
    return step.error.type if step.error else "", ()
