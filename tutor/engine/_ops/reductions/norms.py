"""The length of each lane as a vector, and its gradient."""

from __future__ import annotations

import math
from functools import partial

from ..._core import (
    DType,
    Ints,
    Number,
    Tensor,
    dtypes,
    is_inexact,
    promote_types,
    track,
)
from ..._scalars import complexes, floats, rounded
from ..elementwise.mapping import check_inexact
from ..indexing.picking import as_ints
from .lanes import Fold, Lane, Lanes, has_nan


def _length(order: float, lane: Lane) -> float:
    if order == 0:
        return len(lane) - lane.count(0)
    is_complex = len(lane) > 0 and isinstance(lane[0], complex)
    sizes: list[float] = (
        [complexes.magnitude(z) for z in lane] if is_complex else list(map(abs, lane))
    )
    if order == 1:
        return sum(sizes)
    if order == 2:
        return math.sqrt(sum([size * size for size in sizes]))
    if math.isinf(order):
        return math.nan if has_nan(sizes) else max(sizes) if order > 0 else min(sizes)
    return floats.power(sum([floats.power(size, order) for size in sizes]), 1 / order)


def _lanes_are_adjacent(lanes: Lanes) -> bool:
    layout = lanes.tensor._layout
    return layout.permute((*lanes.others, *lanes.dims)).is_contiguous()


def _length_step_by_step(adjacent: bool, lane: Lane) -> float:
    return math.sqrt(rounded.sum_of_squares(lane, adjacent))


def length_slope(lanes: Lanes, order: float, length: Tensor) -> Tensor:
    """The derivative of the norm by each element, taken as zero where the norm has a corner."""
    input = lanes.tensor
    if order == 1:
        return input.sgn()
    if order == 2:
        return (input / length).masked_fill(length == 0, 0)
    if math.isinf(order):
        tied = (input.abs() == length) | input.isnan()
        return input.sgn() * tied / tied.sum(lanes.dims, keepdim=True)
    slope = input.sgn() * (input.abs() / length) ** (order - 1)
    return slope.masked_fill((input == 0) | (length == 0) if order < 1 else length == 0, 0)


def vector_norm(
    input: Tensor,
    order: Number = 2,
    dim: Ints | None = None,
    keepdim: bool = False,
    dtype: DType | None = None,
) -> Tensor:
    """What `torch.linalg.vector_norm` does, and `norm` too unless it is asked for "nuc"."""
    name = "linalg.vector_norm"
    check_inexact(name, input, allow_half=True)
    if isinstance(order, complex):
        raise RuntimeError(f"{name}: Expected a non-complex scalar as the order of norm.")
    dim = () if dim is None else as_ints(dim)
    lanes = Lanes(input, dim or None)
    if lanes.length == 0 and (order < 0 or order == math.inf):
        place = "an empty tensor "
        if dim:
            empty = next(d for d in dim if input.shape[d] == 0)
            place = f"the dimension {empty}"
        cause = "this dimension is empty and " if dim else ""
        raise RuntimeError(
            f"{name} cannot compute the {order:g} norm on {place}because "
            f"{cause}the operation does not have an identity"
        )
    if dtype is not None:
        _check_norm_dtype(name, input.dtype, dtype)
    dtype = dtype or input.dtype
    length: Fold = partial(_length, order)
    if order == 2 and dtype is dtypes.float32 and input.numel() <= rounded.STEP_BY_STEP:
        length = partial(_length_step_by_step, _lanes_are_adjacent(lanes))
    result = lanes.collapse(lambda: map(length, lanes.read(dtype)), dtype.to_real(), keepdim)

    def gradient(grad: Tensor) -> Tensor | None:
        if order == 0:
            return None
        slope = length_slope(lanes, order, lanes.unreduce(result, keepdim))
        return lanes.unreduce(grad, keepdim) * slope

    return track(result, "LinalgVectorNormBackward0", (input, gradient, input, result))


def _check_norm_dtype(name: str, source: DType, target: DType) -> None:
    if not is_inexact(target):
        raise RuntimeError(
            f"{name}: dtype should be floating point or complex, but got {target.scalar_name}"
        )
    if source.is_complex != target.is_complex:
        kind = "complex" if source.is_complex else "real"
        raise RuntimeError(
            f"{name}: dtype should be {kind} for {kind} inputs, but got {target.scalar_name}"
        )
    if promote_types(source, target) is not target:
        raise RuntimeError(
            f"{name}: the dtype of the input ({source.scalar_name}) should be convertible "
            f"without narrowing to the specified dtype ({target.scalar_name})"
        )
