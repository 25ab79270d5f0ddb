"""Elementwise functions of one tensor that take options or have a rule of their own."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from ..._core import (
    Number,
    Tensor,
    also_save,
    contiguous_strides,
    dtypes,
    is_inexact,
    named_result,
    operation,
    overload_of,
    tracking,
)
from ..._scalars import complexes, floats, special
from .mapping import (
    Kernel,
    Saving,
    X,
    compute,
    conj,
    differentiate,
    flat,
    float_type,
    on_all,
    refuse_tracked_store,
    saves,
    strides_like,
    working_type,
)

Frexp = named_result("frexp", "mantissa", "exponent")


@operation("elementwise", operator="pos")
def positive(input: Tensor) -> Tensor:
    """Gives the tensor itself."""
    if input.dtype is dtypes.bool_:
        raise RuntimeError("The `+` operator, on a bool tensor is not supported.")
    return input


@operation("elementwise", name="bitwise_not", function=False, method=False, operator="invert")
def _invert(input: Tensor) -> Tensor:
    """Gives the flipped bits of each element."""
    if is_inexact(input.dtype):
        raise TypeError(
            "~ (operator.invert) is only implemented on integer and Boolean-type tensors"
        )
    return input.bitwise_not()


@operation("elementwise", differentiable=False)
def isreal(input: Tensor) -> Tensor:
    """Tells for each element whether its imaginary part is zero."""
    if input.dtype.is_complex:
        return input.imag.eq(0)
    return _always(True, input)


@operation("elementwise", differentiable=False)
def isinf(input: Tensor) -> Tensor:
    """Tells for each element whether it is plus or minus infinity."""
    if input.dtype.is_complex:
        return isinf(input.real) | isinf(input.imag)
    return input.abs() == math.inf if input.dtype.is_floating_point else _always(False, input)


@operation("elementwise", differentiable=False)
def isfinite(input: Tensor) -> Tensor:
    """Tells for each element whether it is neither infinite nor NaN."""
    if input.dtype.is_complex:
        return isfinite(input.real) & isfinite(input.imag)
    if not input.dtype.is_floating_point:
        return _always(True, input)
    return (input == input) & (input.abs() != math.inf)


def _always(answer: bool, input: Tensor) -> Tensor:
    kernel = on_all(lambda x: answer)
    return compute(kernel, [input], input.dtype, dtypes.bool_, strides_like(input))


@operation("elementwise", inplace=True, inplace_function=True, out=True)
def square(input: Tensor) -> Tensor:
    """Gives the square of each element."""
    return input**2


@operation(
    "elementwise", inplace=True, inplace_function=True, out=True, check_store=refuse_tracked_store
)
def conj_physical(input: Tensor) -> Tensor:
    """Gives the complex conjugate of each element, or a real tensor itself."""
    if not input.dtype.is_complex:
        return input
    result = compute(on_all(complex.conjugate), [input], input.dtype)
    return differentiate(result, "ConjPhysicalBackward0", [input], [conj])


@operation("elementwise", out=True)
def angle(input: Tensor) -> Tensor:
    """Gives the angle of each element in the complex plane: 0 or pi for a real number."""
    if not input.dtype.is_complex:
        result = compute(on_all(floats.angle), [input], float_type(input))
        return also_save(differentiate(result, "AngleBackward0", [input], [flat]), input)

    @saves(X)
    def gradient(grad: Tensor, x: Tensor) -> Tensor:
        return (grad * x * 1j / x.abs() ** 2).masked_fill(x == 0, 0)

    dtype, strides = input.dtype, contiguous_strides(input.shape)
    result = compute(on_all(complexes.angle), [input], dtype, dtype.to_real(), strides)
    return differentiate(result, "AngleBackward0", [input], [gradient])


@operation("elementwise", name="round", inplace=True, inplace_function=True, out=True)
def round_(input: Tensor) -> Tensor:
    """Rounds each element to the nearest whole number, and halves to the even one."""
    result = compute(Kernel("round_vml_cpu", floats.nearest, integers=int), [input], input.dtype)
    return differentiate(result, "RoundBackward0", [input], [flat])


@overload_of(round_)
def _round_to_decimals(input: Tensor, *, decimals: int) -> Tensor:
    if decimals == 0:
        result = compute(Kernel("round_vml_cpu", floats.nearest), [input], input.dtype)
    else:
        # Scaling is rounded too, and that decides which way a near-half goes.
        cast = working_type(input.dtype).cast
        scale = cast(floats.power(10, abs(decimals)))

        def scalar(x: float) -> float:
            if decimals < 0:
                return float(floats.nearest(cast(x / scale)) * scale)
            return float(floats.nearest(cast(x * scale)) / scale)

        result = compute(Kernel("round_cpu", scalar), [input], input.dtype)
    return differentiate(result, "RoundBackward1", [input], [flat])


@operation("elementwise", inplace=True, inplace_function=True, out=True)
def nan_to_num(
    input: Tensor,
    nan: float | None = None,
    posinf: float | None = None,
    neginf: float | None = None,
) -> Tensor:
    """Replaces NaN with zero and the infinities with the largest numbers, or with those given."""

    def real(x: float) -> float:
        if math.isfinite(x):
            return x
        if math.isnan(x):
            return 0.0 if nan is None else nan
        given = posinf if x > 0 else neginf
        return floats.next_after(input.dtype.to_real().name, x, 0) if given is None else given

    kernel = Kernel("nan_to_num", real, lambda z: complex(real(z.real), real(z.imag)), int, bool)
    if input.dtype.is_complex and tracking(input):
        raise RuntimeError(
            "nan_to_num does not support automatic differentiation for outputs with complex dtype."
        )
    result = compute(kernel, [input], input.dtype, strides=strides_like(input))
    return differentiate(
        result, "NanToNumBackward0", [input], [Saving([X], lambda g, x: g * x.isfinite())]
    )


@operation("elementwise", inplace=True, inplace_function=True, out=True)
def logit(input: Tensor, eps: float | None = None) -> Tensor:
    """Gives log(x / (1 - x)), which undoes sigmoid, of each element kept `eps` inside 0 and 1."""
    dtype = float_type(input)
    clamped = eps is not None and eps >= 0
    low = dtype.cast(eps) if clamped else 0.0
    high = dtype.cast(1 - low)

    def scalar(x: float) -> float:
        return floats.logit(low if x < low else high if x > high else x)

    @saves(X)
    def gradient(grad: Tensor, x: Tensor) -> Tensor:
        inside = (x >= low) & (x <= high)
        return (grad / (x * (1 - x))).where(inside, 0 if clamped else math.nan)

    result = compute(Kernel("logit_cpu", scalar if clamped else floats.logit), [input], dtype)
    return differentiate(result, "LogitBackward0", [input], [gradient])


@operation("elementwise", out=True)
def hardshrink(input: Tensor, lambd: Number = 0.5) -> Tensor:
    """Sets to zero the elements that are no further from it than `lambd`."""
    limit = input.dtype.cast(lambd)
    kernel = Kernel("hardshrink_cpu", lambda x: 0.0 if abs(x) <= limit else x)

    @saves(X)
    def gradient(grad: Tensor, x: Tensor) -> Tensor:
        return grad.where(x.abs() > limit, 0)

    result = compute(kernel, [input], input.dtype)
    return differentiate(result, "HardshrinkBackward0", [input], [gradient])


@operation("elementwise", method=False, out=True)
def polygamma(n: int, input: Tensor) -> Tensor:
    """Gives the `n`-th derivative of digamma of each element."""
    if n < 0:
        raise RuntimeError("polygamma(n, x) does not support negative n.")
    dtype = float_type(input)
    scalar = partial(special.polygamma, n, cast=working_type(dtype).cast)
    result = compute(Kernel("polygamma" if n else "digamma", scalar), [input], dtype)
    return differentiate(
        result,
        "PolygammaBackward0",
        [input],
        [Saving([X], lambda grad, x: grad * polygamma(n + 1, x))],
    )


@operation(
    "elementwise", name="polygamma", function=False, inplace=True, check_store=refuse_tracked_store
)
def _polygamma_method(input: Tensor, n: int) -> Tensor:
    """Gives the `n`-th derivative of digamma of each element."""
    return polygamma(n, input)


def _check_mvlgamma_store(result: Tensor, target: Tensor, in_place: bool) -> None:
    if not is_inexact(target.dtype):
        raise RuntimeError(
            f"mvlgamma: result type {target.dtype.scalar_name} can't be cast to the desired "
            f"output type {result.dtype.scalar_name}"
        )


@operation("elementwise", inplace=True, out=True, check_store=_check_mvlgamma_store)
def mvlgamma(input: Tensor, p: int) -> Tensor:
    """Gives the logarithm of the gamma function in `p` dimensions of each element."""
    if input.dtype is dtypes.bool_:
        raise RuntimeError("The input tensor may not be a boolean tensor.")
    if p < 1:
        raise RuntimeError("p has to be greater than or equal to 1")
    shifts = [-k / 2 for k in range(p)]
    constant = p * (p - 1) / 4 * math.log(math.pi)

    @saves(X)
    def gradient(grad: Tensor, x: Tensor) -> Tensor:
        return grad * sum((x + shift).digamma() for shift in shifts)

    kernel = Kernel("arange_cpu", lambda x: constant + sum(special.lgamma(x + s) for s in shifts))
    result = compute(kernel, [input], float_type(input), strides=contiguous_strides(input.shape))
    return differentiate(result, "MvlgammaBackward0", [input], [gradient])


@operation("elementwise", out=True)
def frexp(input: Tensor) -> Any:
    """Splits each element into a mantissa and the power of 2 that scales it."""
    if not input.dtype.is_floating_point:
        raise RuntimeError("torch.frexp() only supports floating-point dtypes")
    dtype, strides = input.dtype, strides_like(input)
    mantissa = compute(on_all(lambda x: math.frexp(x)[0]), [input], dtype, dtype, strides)
    exponent = compute(on_all(lambda x: math.frexp(x)[1]), [input], dtype, dtypes.int32, strides)
    differentiate(mantissa, "FrexpBackward0", [input], [lambda grad: grad / exponent.exp2()])
    return Frexp((also_save(mantissa, exponent), exponent))
