"""New tensors of random numbers."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from ..._core import (
    DType,
    MemoryFormat,
    Refusal,
    Shape,
    Tensor,
    allocate,
    broadcast_shapes,
    check_sizes,
    derive,
    dtypes,
    known_values,
    no_grad,
    note_broadcast_sources,
    operation,
    overload_of,
    shape_of,
    track,
)
from ..._core.postponing import is_quick
from ..._stream import Use
from ..._type_info import finfo
from ...random import stream_of
from ..creation.constants import empty_like
from ..creation.factories import as_new, factory, factory_overload, or_default
from ..elementwise.mapping import check_floating, not_implemented, working_type
from .fills import STEPS_A_DRAW, draw_open_ended, no_gradient, stream_for


@factory(out=True)
def rand(size: Shape, *, generator: Any = None, dtype: DType | None = None) -> Tensor:
    """Numbers spread evenly from 0 up to 1."""
    return allocate(size, or_default(dtype)).uniform_(generator=generator)


@factory(out=True)
def randn(size: Shape, *, generator: Any = None, dtype: DType | None = None) -> Tensor:
    """Numbers from a bell curve with mean 0 and standard deviation 1."""
    return allocate(size, or_default(dtype)).normal_(generator=generator)


@factory(out=True)
def randint(high: int, size: Shape, *, generator: Any = None, dtype: DType | None = None) -> Tensor:
    """Whole numbers from a low end up to, but not including, a high one."""
    return _randint(0, high, size, generator=generator, dtype=dtype)


@factory_overload
def _randint(
    low: int, high: int, size: Shape, *, generator: Any = None, dtype: DType | None = None
) -> Tensor:
    return allocate(size, dtype or dtypes.int64).random_(low, high, generator=generator)


@factory(out=True)
def randperm(n: int, *, generator: Any = None, dtype: DType | None = None) -> Tensor:
    """The numbers from 0 up to n, shuffled."""
    dtype = dtype or dtypes.int64
    check_sizes((n,))
    if dtype is dtypes.bool_ or dtype.is_complex:
        raise not_implemented("randperm", dtype)
    dtype.checked(max(n - 1, 0))
    if dtype is dtypes.float16 and n > (most := int(2 / finfo(dtype).eps) + 1):
        raise RuntimeError(f"n cannot be greater than {most} for Half type.")
    work = STEPS_A_DRAW * n
    stream = stream_for(generator, Use(max(n - 1, 0)), (n,), is_quick([stream_of(generator)], work))
    return derive(lambda: stream.permutation(n), (n,), dtype, reads=[stream], work=work)


@factory()
def rand_like(
    input: Tensor,
    *,
    generator: Any = None,
    dtype: DType | None = None,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """Like rand, with another tensor's shape, dtype and order in memory."""
    return empty_like(input, dtype=dtype, memory_format=memory_format).uniform_(generator=generator)


@factory()
def randn_like(
    input: Tensor,
    *,
    generator: Any = None,
    dtype: DType | None = None,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """Like randn, with another tensor's shape, dtype and order in memory."""
    return empty_like(input, dtype=dtype, memory_format=memory_format).normal_(generator=generator)


@factory()
def randint_like(
    input: Tensor,
    high: int,
    *,
    generator: Any = None,
    dtype: DType | None = None,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """Like randint, with another tensor's shape, dtype and order in memory."""
    return _randint_like(
        input, 0, high, generator=generator, dtype=dtype, memory_format=memory_format
    )


@factory_overload
def _randint_like(
    input: Tensor,
    low: int,
    high: int,
    *,
    generator: Any = None,
    dtype: DType | None = None,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    result = empty_like(input, dtype=dtype, memory_format=memory_format)
    return result.random_(low, high, generator=generator)


@operation("elementwise", method=False, out=True)
def normal(mean: Tensor, std: Tensor | float = 1.0, *, generator: Any = None) -> Tensor:
    """Numbers from bell curves; the mean and the deviation may each be a number or a tensor."""
    if isinstance(std, Tensor):
        return _scaled_normal(mean, std, mean.dtype, generator, "NormalBackward3")
    with no_grad():
        result = allocate(mean.shape, mean.dtype).normal_(0, std, generator=generator).add_(mean)
    note_broadcast_sources(as_new(result), (mean,))
    return track(result, "NormalBackward1", no_gradient(mean))


@overload_of(normal)
def _normal_around_number(mean: float, std: Tensor, *, generator: Any = None) -> Tensor:
    return _scaled_normal(mean, std, std.dtype, generator, "NormalBackward2")


@factory_overload
def _normal_of_size(
    mean: float, std: float, size: Shape, *, generator: Any = None, dtype: DType | None = None
) -> Tensor:
    return allocate(size, or_default(dtype)).normal_(mean, std, generator=generator)


def _scaled_normal(
    mean: Tensor | float, std: Tensor, dtype: DType, generator: Any, node: str
) -> Tensor:
    if std.dtype.is_complex:
        raise RuntimeError("normal expects standard deviation to be non-complex")
    if not all(value >= 0 for value in known_values(std)):
        raise RuntimeError("normal expects all elements of std >= 0.0")
    shape = broadcast_shapes(shape_of(mean), std.shape)
    with no_grad():
        result = allocate(shape, dtype).normal_(generator=generator).mul_(std).add_(mean)
    note_broadcast_sources(as_new(result), (mean, std))
    tensors = [operand for operand in (mean, std) if isinstance(operand, Tensor)]
    return track(result, node, *map(no_gradient, tensors))


@operation("elementwise", out=True)
def bernoulli(input: Tensor, p: float | None = None, *, generator: Any = None) -> Tensor:
    """Ones and zeros: each element is the chance of a one."""
    result = allocate(input.shape, input.dtype)
    with no_grad():
        as_new(result.bernoulli_(input if p is None else p, generator=generator))
    if p is not None:
        return result
    note_broadcast_sources(result, (input,))
    return track(result, "BernoulliBackward0", no_gradient(input))


@operation("elementwise", method=False)
def poisson(input: Tensor, generator: Any = None) -> Tensor:
    """Counts of events: each element is the count to expect."""
    check_floating("poisson_cpu", input)
    rates = known_values(input)
    if not all(rate >= 0 for rate in rates):
        raise RuntimeError("invalid Poisson rate, expected rate to be non-negative")
    if math.inf in rates:
        raise Refusal("torch.poisson with an infinite rate")
    result = draw_open_ended(
        lambda own: map(own._stream.poisson, rates), input, generator, [input], 100 * input.numel()
    )
    note_broadcast_sources(result, (input,))
    return track(result, "PoissonBackward0", no_gradient(input))


@operation("other", out=True, differentiable=False)
def multinomial(
    input: Tensor, num_samples: int, replacement: bool = False, *, generator: Any = None
) -> Tensor:
    """Draws positions from each row, with chances in proportion to its weights."""
    if input.ndim not in (1, 2):
        raise RuntimeError("prob_dist must be 1 or 2 dim")
    if not input.dtype.is_floating_point:
        raise RuntimeError(
            "multinomial only supports floating-point dtypes for input, got: "
            f"{input.dtype.scalar_name}"
        )
    if num_samples <= 0:
        raise RuntimeError("cannot sample n_sample <= 0 samples")
    if num_samples > input.shape[-1] and not replacement:
        raise RuntimeError(
            "cannot sample n_sample > prob_dist.size(-1) samples without replacement"
        )
    if input.shape[-1] > 2**24:
        raise RuntimeError("number of categories cannot exceed 2^24")
    shape = (*input.shape[:-1], num_samples)
    weights, width = known_values(input), input.shape[-1]
    rows = [weights[at : at + width] for at in range(0, len(weights), width or 1)]
    if not width:
        rows = [[]] * math.prod(shape[:-1])
    if replacement and num_samples > 1:
        return _draw_again_and_again(input, rows, shape, generator)
    if not all(0 <= weight < math.inf for weight in weights):
        raise RuntimeError("probability tensor contains either `inf`, `nan` or element < 0")
    if not all(map(any, rows)):
        raise RuntimeError(_invalid_weights("sum of probabilities <= 0"))
    # A race: each position waits a random time, shorter for more weight, and the first ones win.
    waits = empty_like(input).exponential_(generator=generator)
    speeds = input.detach() / waits
    winners = speeds.argmax(-1, True) if num_samples == 1 else speeds.topk(num_samples)[1]
    return derive(winners._values, shape, dtypes.int64, reads=[winners])


def _draw_again_and_again(
    input: Tensor, rows: list[list[float]], shape: Shape, generator: Any
) -> Tensor:
    """Lay each row's weights end to end from 0 to 1, and see where each fraction lands."""
    for weights in rows:
        for weight in weights:
            if not weight >= 0:
                raise RuntimeError(_invalid_weights("encountering probability entry < 0"))
            if weight == math.inf:
                reason = "encountering probability entry = infinity or NaN"
                raise RuntimeError(_invalid_weights(reason))
        if not any(weights):
            raise RuntimeError(_invalid_weights("sum of probabilities <= 0"))
    working, work = working_type(input.dtype), STEPS_A_DRAW * math.prod(shape)
    now = is_quick((input, stream_of(generator)), work)
    stream = stream_for(generator, Use(2 * math.prod(shape)), shape, now)

    def draw() -> Iterator[int]:
        for weights in rows:
            totals = list(accumulate(weights, lambda total, weight: working.cast(total + weight)))
            ends = working.cast_all([total / totals[-1] for total in totals])
            yield from (bisect_left(ends, u) for u in stream.uniform(shape[-1], double=True))

    return derive(draw, shape, dtypes.int64, reads=(input, stream), work=work)


def _invalid_weights(reason: str) -> str:
    return f"invalid multinomial distribution ({reason})"
