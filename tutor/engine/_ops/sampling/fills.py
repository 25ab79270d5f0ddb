"""Filling a tensor in place with random numbers, drawn in the order of its memory."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any

from ..._core import (
    DType,
    Refusal,
    Shape,
    Tensor,
    check_no_internal_overlap,
    check_writable,
    derive,
    dtypes,
    filled,
    known_values,
    memory_order,
    note_sources,
    operation,
    overload_of,
    track_write,
    write_values,
)
from ..._core.devices import META, gpu, working_on
from ..._core.observer import no_origin
from ..._core.postponing import Reads
from ..._core.writes import can_write_now, covers_storage
from ..._stream import WIDE_RANGE, Stream, Use, normals_use
from ..._type_info import finfo, iinfo
from ...random import Generator, stream_of
from ..elementwise.mapping import check_floating, not_implemented, working_type

STEPS_A_DRAW = 6
"""About what one random number costs, counted in multiply-adds."""

_fill_operation = operation("assign", function=False)


def no_gradient(operand: Tensor) -> tuple[Any, ...]:
    """Autograd treats a random draw as a constant."""
    return operand, lambda grad: filled(0, operand.shape, operand.dtype)


def _slowest_first(tensor: Tensor) -> list[int]:
    return memory_order(tensor._layout.shape, [tensor._layout.strides])[::-1]


def stream_for(generator: Any, use: Use, shape: Shape, now: bool) -> Stream:
    """The stream to make one draw from. A tensor on the meta device draws nothing."""
    stream = stream_of(generator)
    if now or gpu.working_on is META:
        return stream
    fork = stream.fork(tuple(shape))
    stream.pass_over(use, tuple(shape))
    return fork


def draw_open_ended(
    draw: Callable[[Generator], Iterable[Any] | Tensor],
    like: Tensor,
    generator: Any,
    reads: Reads,
    work: int,
) -> Tensor:
    """Like `derive`, for a draw that takes more or less of the stream as its numbers fall."""
    stream, own = stream_of(generator), Generator()
    own._stream = stream.fork(tuple(like.shape))
    with working_on(like.device):
        reads = (*reads, own._stream)
        result = derive(lambda: draw(own), like.shape, like.dtype, reads=reads, work=work)
    if result.device is not META:
        stream.follow(own._stream, result._storage)
    return result


def _fill(
    target: Tensor,
    generator: Any,
    use: Use,
    draw: Callable[[Stream, int], Iterable[Any]],
    node: str,
    *others: Tensor,
) -> Tensor:
    check_writable(target, *others)
    check_no_internal_overlap(target)
    count = target.numel()
    now = can_write_now(target, (stream_of(generator), *others), STEPS_A_DRAW * count)
    stream = stream_for(generator, use, target.shape, now)
    in_memory_order = target._alias(target._layout.permute(_slowest_first(target)))
    reads = (stream, *others)
    write_values(in_memory_order, lambda: draw(stream, count), reads, STEPS_A_DRAW * count)
    note_sources(target, (), no_origin)
    return track_write(target, node, *map(no_gradient, (target, *others)))


def _part_count(target: Tensor) -> int:
    return target.numel() * (2 if target.dtype.is_complex else 1)


def _fill_parts(
    target: Tensor, generator: Any, use: Use, draw: Callable[[Stream, int], list[float]], node: str
) -> Tensor:
    """A complex element takes two draws."""

    def draw_pairs(stream: Stream, count: int) -> Iterable[complex]:
        parts = draw(stream, 2 * count)
        return map(complex, parts[::2], parts[1::2])

    return _fill(target, generator, use, draw_pairs if target.dtype.is_complex else draw, node)


@_fill_operation
def uniform_(
    input: Tensor, from_: float = 0.0, to: float = 1.0, *, generator: Any = None
) -> Tensor:
    """Fills the tensor with numbers spread evenly from a low end up to a high one."""
    dtype = input.dtype.to_real()
    if not dtype.is_floating_point:
        raise not_implemented("check_uniform_bounds", dtype)
    for name, bound in (("from", from_), ("to", to)):
        if not abs(bound) <= finfo(dtype).max:
            raise RuntimeError(f"{name} is out of bounds for {dtype.c_name}")
    if from_ > to:
        raise RuntimeError(
            f"uniform_ expects to return a [from, to) range, but found from={from_:g} > to={to:g}"
        )
    if to - from_ > finfo(dtype).max:
        raise RuntimeError(
            f"uniform_ expects to-from <= std::numeric_limits<{dtype.scalar_name}>::max(), but "
            f"found to={to:g} and from={from_:g} which result in to-from to exceed the limit"
        )
    double = dtype is dtypes.float64
    working = working_type(dtype)
    low, high = working.cast_all([from_, to])
    width = working.cast(high - low)

    def draw(stream: Stream, count: int) -> list[float]:
        fractions = stream.uniform(count, double=double)
        if (low, high) == (0, 1) and dtype is working:
            return fractions
        values = dtype.cast_all([low + width * fraction for fraction in fractions])
        # Rounding must not reach the high end, which is excluded.
        top = dtype.cast(to)
        return [low if value == top else value for value in values]

    use = Use(_part_count(input) * (2 if double else 1))
    _fill_parts(input, generator, use, draw, "UniformBackward0")
    return _bounded(input, *dtype.cast_all([from_, to]))


@_fill_operation
def normal_(input: Tensor, mean: float = 0.0, std: float = 1.0, *, generator: Any = None) -> Tensor:
    """Fills the tensor with numbers from a bell curve."""
    if not std >= 0:
        raise RuntimeError(f"normal expects std >= 0.0, but found std {std:g}")
    dtype = input.dtype.to_real()
    if not dtype.is_floating_point:
        raise not_implemented("normal_kernel_cpu", dtype)
    spread = std / math.sqrt(2) if input.dtype.is_complex else std
    contiguous = input._layout.is_contiguous()

    def draw(stream: Stream, count: int) -> list[float]:
        values = stream.normals(count, dtype.itemsize, contiguous)
        return values if (mean, spread) == (0, 1) else [mean + spread * value for value in values]

    use = normals_use(_part_count(input), dtype.itemsize, contiguous)
    return _fill_parts(input, generator, use, draw, "NormalBackward0")


def _integer_range(dtype: DType) -> tuple[float, float]:
    """The lowest and the highest value."""
    if dtype.is_complex:
        raise RuntimeError(
            "check_random_bounds handles only integral, floating-point and boolean types"
        )
    if dtype is dtypes.bool_:
        return 0, 1
    limits = finfo(dtype) if dtype.is_floating_point else iinfo(dtype)
    return limits.min, limits.max


def _exact_integers(dtype: DType) -> int:
    """Every integer from 0 up to this one has an exact value."""
    return int(2 / finfo(dtype).eps if dtype.is_floating_point else _integer_range(dtype)[1])


@_fill_operation
def random_(input: Tensor, from_: int, to: int | None, *, generator: Any = None) -> Tensor:
    """Fills the tensor with whole numbers from a low end up to a high one."""
    return _fill_integers(input, from_, to, generator, "RandomBackward0")


@overload_of(random_)
def _random_below(input: Tensor, to: int, *, generator: Any = None) -> Tensor:
    return _fill_integers(input, 0, to, generator, "RandomBackward1")


@overload_of(random_)
def _random_any(input: Tensor, *, generator: Any = None) -> Tensor:
    if input.dtype.is_complex:
        raise not_implemented("random_kernel_cpu", input.dtype)
    span, double = _exact_integers(input.dtype) + 1, input.dtype.itemsize == 8

    def draw(stream: Stream, count: int) -> list[int]:
        return [word % span for word in (stream.double_words if double else stream.words)(count)]

    use = Use(input.numel() * (2 if double else 1))
    return _fill(input, generator, use, draw, "RandomBackward2")


def _fill_integers(input: Tensor, low: int, to: int | None, generator: Any, node: str) -> Tensor:
    dtype = input.dtype
    high = _exact_integers(dtype) + 1 if to is None else to
    if low >= high:
        raise RuntimeError(
            f"random_ expects 'from' to be less than 'to', but got from={low} >= to={high}"
        )
    lowest, highest = _integer_range(dtype)
    for name, bound in (("from", low), ("to - 1", high - 1)):
        if not lowest <= bound <= highest:
            raise RuntimeError(f"{name} is out of bounds for {dtype.c_name}")
        if dtype.is_floating_point and abs(bound) > _exact_integers(dtype):
            raise Refusal(f"Drawing whole numbers that {dtype} cannot hold exactly")
    use = Use(input.numel() * (2 if high - low >= WIDE_RANGE else 1))
    _fill(input, generator, use, lambda stream, count: stream.integers(count, low, high), node)
    return _bounded(input, low, high - 1)


def _bounded(filled: Tensor, least: float, most: float) -> Tensor:
    """Note the range of a draw that is put off, so that checking it need not make it."""
    if filled._storage.promise and covers_storage(filled):
        filled._storage.bounds = (filled.dtype, least, most)
    return filled


def _from_fractions(
    input: Tensor, generator: Any, shape: Callable[[float], Any], node: str
) -> Tensor:
    """Most distributions are a function of one evenly spread float64."""

    def draw(stream: Stream, count: int) -> Iterable[Any]:
        return map(shape, stream.uniform(count, double=True))

    return _fill(input, generator, Use(2 * input.numel()), draw, node)


@_fill_operation
def bernoulli_(input: Tensor, p: Tensor | float = 0.5, *, generator: Any = None) -> Tensor:
    """Fills the tensor with ones, each with chance p, and zeros."""
    if not isinstance(p, Tensor):
        if not 0 <= p <= 1:
            raise RuntimeError(f"bernoulli_ expects p to be in [0, 1], but got p={p:g}")
        if input.dtype.is_complex:
            raise not_implemented("bernoulli_scalar_cpu_", input.dtype)
        return _from_fractions(input, generator, p.__gt__, "BernoulliBackward2")
    if input.dtype.is_complex:
        raise not_implemented("bernoulli_tensor_cpu_self_", input.dtype)
    check_floating("bernoulli_tensor_cpu_p_", p)
    spread = p._layout.expand(input.shape).permute(_slowest_first(input))
    double = p.dtype is dtypes.float64
    if spread.numel and not all(0 <= chance <= 1 for chance in known_values(p)):
        raise RuntimeError(
            "Expected p_in >= 0 && p_in <= 1 to be true, but got false.  (Could this error "
            "message be improved?  If so, please report an enhancement request to PyTorch.)"
        )

    def draw(stream: Stream, count: int) -> Iterable[bool]:
        fractions = stream.uniform(count, double=double)
        chances = p._values(spread)
        return (fraction < chance for fraction, chance in zip(fractions, chances, strict=True))

    use = Use(input.numel() * (2 if double else 1))
    return _fill(input, generator, use, draw, "BernoulliBackward1", p)


def _check_continuous(distribution: str, dtype: DType, spelled: str) -> None:
    if not dtype.is_floating_point:
        raise RuntimeError(
            f"{distribution} distribution is a continuous probability distribution. dtype must "
            f"be a floating point but you specified {spelled}"
        )


@_fill_operation
def exponential_(input: Tensor, lambd: float = 1.0, *, generator: Any = None) -> Tensor:
    """Fills the tensor with waiting times between events that come at a given rate."""
    if not lambd > 0:
        raise RuntimeError(f"exponential_ expects lambda > 0.0, but found lambda={lambd:g}")
    _check_continuous("Exponential", input.dtype, input.dtype.scalar_name)
    return _from_fractions(
        input, generator, lambda u: -1 / lambd * math.log1p(-u), "ExponentialBackward0"
    )


@_fill_operation
def cauchy_(
    input: Tensor, median: float = 0.0, sigma: float = 1.0, *, generator: Any = None
) -> Tensor:
    """Fills the tensor with numbers from a Cauchy curve, whose tails are very long."""
    if not sigma > 0:
        raise RuntimeError(f"cauchy_ expects sigma > 0.0, but found sigma={sigma:g}")
    _check_continuous("Cauchy", input.dtype, input.dtype.c_name)
    return _from_fractions(
        input,
        generator,
        lambda u: median + sigma * math.tan(math.pi * (u - 0.5)),
        "CauchyBackward0",
    )


@_fill_operation
def geometric_(input: Tensor, p: float, *, generator: Any = None) -> Tensor:
    """Fills the tensor with the number of tries up to a first success of chance p."""
    if not 0 < p < 1:
        raise RuntimeError(f"geometric_ expects p to be in (0, 1), but got p={p:g}")
    if input.dtype.is_complex or input.dtype is dtypes.bool_:
        raise not_implemented("geometric_cpu", input.dtype)
    return _from_fractions(
        input, generator, lambda u: math.ceil(math.log(u) / math.log1p(-p)), "GeometricBackward0"
    )


@_fill_operation
def log_normal_(
    input: Tensor, mean: float = 1.0, std: float = 2.0, *, generator: Any = None
) -> Tensor:
    """Fills the tensor with numbers whose logarithms follow a bell curve."""
    if not std > 0:
        raise RuntimeError(f"log_normal_ expects std > 0.0, but found std={std:g}")
    check_floating("log_normal_cpu", input)

    def draw(stream: Stream, count: int) -> list[float]:
        logarithms = [mean + std * stream.normal() for _ in range(count)]
        return [math.exp(value) if value < 709.78 else math.inf for value in logarithms]

    return _fill(input, generator, Use(single_normals=input.numel()), draw, "LogNormalBackward0")
