"""The table of elementwise functions of one tensor."""

from __future__ import annotations

import cmath
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..._core import DType, Tensor, dtypes, operation
from ..._scalars import complexes, floats, special
from .mapping import (
    RESULT,
    Formula,
    Kernel,
    Rejected,
    Saving,
    Scalar,
    X,
    compute,
    conj,
    differentiate,
    flat,
    float_type,
    on_all,
    on_reals,
    refuse_tracked_store,
    saves,
    strides_like,
)

Types = Callable[[Tensor], tuple[DType, DType]]
"""A promotion rule: the dtype that the input is read as, and the dtype of the result."""


def same(x: Tensor) -> tuple[DType, DType]:
    return x.dtype, x.dtype


def to_float(x: Tensor) -> tuple[DType, DType]:
    return float_type(x), float_type(x)


def to_bool(x: Tensor) -> tuple[DType, DType]:
    return x.dtype, dtypes.bool_


def to_real(x: Tensor) -> tuple[DType, DType]:
    return x.dtype, x.dtype.to_real()


class Unary(NamedTuple):
    """One row of the table."""

    name: str
    gives: str
    """Completes the sentence "For each element, gives ..."."""
    kernel: Kernel
    gradient: Formula | None = None
    types: Types = to_float
    aliases: tuple[str, ...] = ()
    node: str = ""
    """The grad_fn, where it is not the name with a capital, and `Backward0`."""
    operator: str | None = None
    inplace: bool = True
    inplace_function: bool = True
    out: bool = True
    keeps_strides: bool = False
    check_store: Callable[[Tensor, Tensor, bool], None] | None = None


def _analytic(name: str, gives: str, gradient: Formula, *aliases: str, node: str = "") -> Unary:
    """A function of real and complex numbers, which our modules or else Python's have by name."""
    real = getattr(floats, name, None) or getattr(math, name)
    complex_ = getattr(complexes, name, None) or getattr(cmath, name)
    return Unary(name, gives, Kernel(name, real, complex_), gradient, aliases=aliases, node=node)


def _inverse_hyperbolic(name: str, word: str, gradient: Formula) -> Unary:
    row = _analytic(f"a{name}", f"the inverse hyperbolic {word}", gradient, f"arc{name}")
    return row._replace(check_store=refuse_tracked_store)


def _rounding(name: str, gives: str, scalar: Scalar, *aliases: str) -> Unary:
    rejected = Rejected(f"{name} is not supported for complex inputs", NotImplementedError)
    kernel = Kernel(f"{name}_vml_cpu", scalar, rejected, int)
    return Unary(name, gives, kernel, flat, same, aliases, check_store=_check_same_dtype)


def _angles(name: str, gives: str, factor: float, node: str) -> Unary:
    rejected = Rejected(f"{name} is not supported for complex tensors.")
    kernel = Kernel(name, lambda x: x * factor, rejected)
    return Unary(name, gives, kernel, lambda grad: grad * factor, node=node, keeps_strides=True)


def _test(name: str, what: str, kernel: Kernel, out: bool = True) -> Unary:
    return Unary(name, f"True if {what}", kernel, None, to_bool, inplace=False, out=out)


def _infinity_test(name: str, what: str, infinity: float) -> Unary:
    rejected = Rejected(f"{name} does not support complex inputs.")
    return _test(name, what, on_reals(name, lambda x: x == infinity, rejected))


@saves(X, RESULT)
def _sgn_gradient(grad: Tensor, x: Tensor, result: Tensor) -> Tensor:
    if not x.dtype.is_complex:
        return flat(grad)
    return ((grad - result * result * conj(grad)) / (2 * x.abs())).masked_fill(x == 0, 0)


@saves(X)
def _sinc_gradient(grad: Tensor, x: Tensor) -> Tensor:
    return (grad * conj(((math.pi * x).cos() - x.sinc()) / x)).masked_fill(x == 0, 0)


def _i1(x: Tensor) -> Tensor:
    """The derivative of `i0`."""
    result = compute(Kernel("i1", partial(special.bessel_i, 1)), [x], x.dtype)
    return differentiate(result, "SpecialI1Backward0", [x], [_i1_gradient])


@saves(X, RESULT)
def _i1_gradient(grad: Tensor, x: Tensor, result: Tensor) -> Tensor:
    return grad * (x.i0() - result / x).masked_fill(x == 0, 0.5)


_ERF_SLOPE = 2 / math.sqrt(math.pi)
_NEGATED_BOOL = Rejected(
    "Negation, the `-` operator, on a bool tensor is not supported. If you are trying to invert "
    "a mask, use the `~` or `logical_not()` operator instead."
)
_COMPLEX_SIGN = Rejected(
    "Unlike NumPy, torch.sign is not intended to support complex numbers. "
    "Please use torch.sgn instead.",
    NotImplementedError,
)
_COMPLEX_SIGNBIT = Rejected("signbit is not implemented for complex tensors.", NotImplementedError)
COMPLEX_CLAMP = Rejected("clamp is not supported for complex types", NotImplementedError)
_BOOL_RELU = Rejected("Boolean inputs not supported for relu")


def _check_same_dtype(result: Tensor, target: Tensor, in_place: bool) -> None:
    """Most operations cast their result to fit `out`, but those that never promote do not."""
    if target.dtype.to_real() is not result.dtype.to_real():
        raise RuntimeError(
            f"Found dtype {target.dtype.scalar_name} but expected {result.dtype.scalar_name}"
        )


def _check_abs_store(result: Tensor, target: Tensor, in_place: bool) -> None:
    if in_place and target.dtype.is_complex:
        raise RuntimeError("In-place abs is not supported for complex tensors.")
    _check_same_dtype(result, target, in_place)


def _relu(x: float) -> float:
    return 0 if x < 0 else x


# fmt: off
_ABS = Unary("abs", "the absolute value", Kernel("abs_cpu", abs, complexes.magnitude, abs),
             Saving([X], lambda grad, x: grad * x.sgn()), to_real, node="AbsBackward0",
             check_store=_check_abs_store)

TABLE = (
    # Powers and logarithms
    _analytic("sqrt", "the square root",
              Saving([RESULT], lambda grad, result: grad / (2 * conj(result)))),
    _analytic("rsqrt", "one over the square root",
              Saving([RESULT], lambda grad, result: -0.5 * grad * conj(result**3))),
    _analytic("reciprocal", "the reciprocal",
              Saving([RESULT], lambda grad, result: -grad * conj(result * result))),
    _analytic("exp", "e to that power", Saving([RESULT], lambda grad, result: grad * conj(result))),
    _analytic("exp2", "2 to that power",
              Saving([RESULT], lambda grad, result: grad * conj(result) * math.log(2))),
    _analytic("expm1", "exp(x) - 1, accurately even near 0",
              Saving([RESULT], lambda grad, result: grad * (conj(result) + 1))),
    _analytic("log", "the natural logarithm", Saving([X], lambda grad, x: grad / conj(x))),
    _analytic("log2", "the base-2 logarithm",
              Saving([X], lambda grad, x: grad / (conj(x) * math.log(2)))),
    _analytic("log10", "the base-10 logarithm",
              Saving([X], lambda grad, x: grad / (conj(x) * math.log(10)))),
    _analytic("log1p", "log(1 + x), accurately even near 0",
              Saving([X], lambda grad, x: grad / conj(x + 1)),
              node="Log1PBackward0"),
    _analytic("sigmoid", "the logistic function, between 0 and 1",
              Saving([RESULT], lambda grad, result: grad * conj((1 - result) * result))),

    # Trigonometry
    _analytic("sin", "the sine", Saving([X], lambda grad, x: grad * conj(x.cos()))),
    _analytic("cos", "the cosine", Saving([X], lambda grad, x: grad * -conj(x.sin()))),
    _analytic("tan", "the tangent",
              Saving([RESULT], lambda grad, result: grad * conj(1 + result**2))),
    _analytic("asin", "the inverse sine",
              Saving([X], lambda grad, x: grad * conj((-x * x + 1).rsqrt())), "arcsin"),
    _analytic("acos", "the inverse cosine",
              Saving([X], lambda grad, x: grad * -conj((-x * x + 1).rsqrt())), "arccos"),
    _analytic("atan", "the inverse tangent",
              Saving([X], lambda grad, x: grad / conj(x * x + 1)), "arctan"),
    _analytic("sinh", "the hyperbolic sine", Saving([X], lambda grad, x: grad * conj(x.cosh()))),
    _analytic("cosh", "the hyperbolic cosine", Saving([X], lambda grad, x: grad * conj(x.sinh()))),
    _analytic("tanh", "the hyperbolic tangent, between -1 and 1",
              Saving([RESULT], lambda grad, result: grad * conj(1 - result * result))),
    _inverse_hyperbolic("sinh", "sine",
                        Saving([X], lambda grad, x: grad * conj((x * x + 1).rsqrt()))),
    _inverse_hyperbolic("cosh", "cosine",
                        Saving([X], lambda grad, x: grad * conj(_acosh_slope(x)))),
    _inverse_hyperbolic("tanh", "tangent", Saving([X], lambda grad, x: grad / conj(1 - x * x))),
    _analytic("sinc", "sin(pi x) / (pi x)", _sinc_gradient),
    _angles("deg2rad", "degrees turned into radians", math.pi / 180, "Deg2RadBackward0"),
    _angles("rad2deg", "radians turned into degrees", 180 / math.pi, "Rad2DegBackward0"),

    # Special functions
    Unary("erf", "the error function", Kernel("erf_vml_cpu", math.erf),
          Saving([X], lambda grad, x: _ERF_SLOPE * (-x * x).exp() * grad)),
    Unary("erfc", "1 minus the error function", Kernel("erfc_vml_cpu", math.erfc),
          Saving([X], lambda grad, x: -_ERF_SLOPE * (-x * x).exp() * grad)),
    Unary("erfinv", "the inverse error function", Kernel("erfinv_vml_cpu", special.erfinv),
          Saving([X], lambda grad, x: x.erfinv().square().exp() / _ERF_SLOPE * grad),
          inplace_function=False),
    Unary("lgamma", "the logarithm of the gamma function", Kernel("lgamma_vml_cpu", special.lgamma),
          Saving([X], lambda grad, x: grad * x.digamma()), inplace_function=False),
    Unary("digamma", "the derivative of lgamma", Kernel("digamma", special.digamma),
          Saving([X], lambda grad, x: grad * x.polygamma(1)), inplace_function=False),
    Unary("i0", "the modified Bessel function I0",
          Kernel("i0_vml_cpu", partial(special.bessel_i, 0)),
                 Saving([X], lambda grad, x: grad * _i1(x))),

    # Rounding
    _rounding("floor", "the whole number at or below it", floats.floor),
    _rounding("ceil", "the whole number at or above it", floats.ceil),
    _rounding("trunc", "the whole part", floats.trunc, "fix"),
    Unary("frac", "the fractional part", Kernel("frac_cpu", floats.frac), lambda grad: grad, same),

    # Size and sign
    Unary("neg", "the negative",
          Kernel("neg_cpu", operator.neg, operator.neg, operator.neg, _NEGATED_BOOL),
          lambda grad: -grad, same, ("negative",), operator="neg", check_store=_check_same_dtype),
    _ABS._replace(operator="abs"),
    _ABS._replace(name="absolute", inplace_function=False),
    Unary("sign", "the sign, as -1, 0 or 1", on_reals("sign_cpu", floats.sign, _COMPLEX_SIGN),
          flat, same, inplace_function=False),
    Unary("sgn", "the direction, with length 1 or 0", on_reals("sgn", floats.sign, complexes.sgn),
          _sgn_gradient, same, inplace_function=False),
    Unary("relu", "the element if it is positive, and else 0",
          Kernel("relu", _relu, COMPLEX_CLAMP, _relu, _BOOL_RELU),
          Saving([RESULT], lambda grad, result: grad.masked_fill(result <= 0, 0)), same, out=False),

    # Logic
    Unary("logical_not", "the opposite truth value", on_all(operator.not_), None, to_bool,
          inplace_function=False, check_store=refuse_tracked_store),
    Unary("bitwise_not", "the flipped bits",
          Kernel("bitwise_not_cpu", integers=operator.invert, bools=operator.not_), None, same,
          inplace_function=False),
    _test("isnan", "it is NaN", on_all(cmath.isnan), out=False),
    _test("signbit", "its sign is minus", on_reals("signbit", floats.signbit, _COMPLEX_SIGNBIT)),
    _infinity_test("isposinf", "it is plus infinity", math.inf),
    _infinity_test("isneginf", "it is minus infinity", -math.inf),
)
# fmt: on


def _acosh_slope(x: Tensor) -> Tensor:
    """Two square roots, for complex numbers, so as to stay on acosh's side of the branch cut."""
    return (x + 1).rsqrt() * (x - 1).rsqrt() if x.dtype.is_complex else (x * x - 1).rsqrt()


def _define(row: Unary) -> None:
    node = row.node or f"{row.name.capitalize()}Backward0"

    def function(input: Tensor) -> Tensor:
        strides = strides_like(input) if row.keeps_strides else None
        result = compute(row.kernel, [input], *row.types(input), strides)
        return differentiate(result, node, [input], [row.gradient]) if row.gradient else result

    operation(
        "elementwise",
        name=row.name,
        aliases=row.aliases,
        inplace=row.inplace,
        inplace_function=row.inplace and row.inplace_function,
        out=row.out,
        operator=row.operator,
        differentiable=row.gradient is not None,
        check_store=row.check_store,
        summary=f"For each element, gives {row.gives}.",
    )(function)


for _row in TABLE:
    _define(_row)
