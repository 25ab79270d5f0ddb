"""The shape that a failed `view` asked for, and the shapes that would have worked."""

from collections.abc import Iterator
from math import isqrt, prod

from tensor_tutor.tutor.trace.model import Step, TensorState

_MOST_SHAPES = 6

Shape = tuple[int, ...]


def requested_shape(step: Step) -> Shape | None:
    """With any -1 worked out."""
    count = step.inputs[0].numel
    if len(step.inputs) > 1:
        return step.inputs[1].shape
    for value in step.arguments.values():
        given = value if isinstance(value, list) else [value]
        sizes = [size for size in given if isinstance(size, int)]
        if sizes and len(sizes) == len(given) and 0 not in sizes:
            shape = tuple(count // -prod(sizes) if size == -1 else size for size in sizes)
            if prod(shape) == count:
                return shape
    return None


def viewable_shapes(tensor: TensorState) -> list[Shape]:
    """A few, with the fewest dims first. Sizes of 1 can go anywhere, so they are left out."""
    layout = tensor.layout
    own = tuple(size for size in tensor.shape if size > 1)
    merged = _merged(tensor, own)
    found = {own, merged, *_splits(merged)}
    shapes = sorted((shape for shape in found if layout.view(shape)), key=lambda s: (len(s), s))
    return shapes[:_MOST_SHAPES]


def _merged(tensor: TensorState, shape: Shape) -> Shape:
    """Join neighbouring dims for as long as a view allows it."""
    for dim in range(len(shape) - 1):
        joined = (*shape[:dim], shape[dim] * shape[dim + 1], *shape[dim + 2 :])
        if tensor.layout.view(joined):
            return _merged(tensor, joined)
    return shape


def _splits(shape: Shape) -> Iterator[Shape]:
    for dim, size in enumerate(shape):
        for factor in range(2, min(isqrt(size), 64) + 1):
            if size % factor == 0:
                yield (*shape[:dim], factor, size // factor, *shape[dim + 1 :])
                yield (*shape[:dim], size // factor, factor, *shape[dim + 1 :])
