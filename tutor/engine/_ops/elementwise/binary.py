"""The table of elementwise functions of two tensors, beyond the arithmetic operators."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from ..._core import (
    DType,
    Number,
    Refusal,
    Tensor,
    also_save,
    dtypes,
    operation,
    overload_of,
    result_type,
)
from ..._scalars import complexes, floats, integers, special
from .mapping import (
    RESULT,
    Formula,
    Kernel,
    Rejected,
    Saving,
    Scalar,
    X,
    Y,
    compute,
    conj,
    differentiate,
    flat,
    float_type,
    missing,
    no_derivative,
    on_all,
    on_reals,
    refuse_tracked_store,
    unchanged,
)


class Binary(NamedTuple):
    """One row of the table."""

    name: str
    summary: str
    kernel: Kernel | Callable[[DType], Kernel]
    gradients: tuple[Formula, Formula] | None = None
    promote: Callable[..., DType] = result_type
    result: DType | None = None
    """The result's dtype, where it is not the promoted one."""
    numbers: Literal["never", "second", "either"] = "never"
    """Which operand may be a Python number."""
    nodes: tuple[str, ...] = ()
    """The grad_fn for two tensors, then with a number second, then with a number first. By
    default it is the name with a capital, and `Backward0`."""
    aliases: tuple[str, ...] = ()
    operator: str | None = None
    inplace: bool = True
    inplace_function: bool = False


def _comparison(name: str, relation: str, *aliases: str) -> Binary:
    compare = getattr(operator, name)
    kernel = on_all(compare) if name in ("eq", "ne") else on_reals(f"{name}_cpu", compare)
    summary = f"Tells for each element whether it is {relation} its partner."
    return Binary(
        name, summary, kernel, result=dtypes.bool_, numbers="second", aliases=aliases, operator=name
    )


def _logical(name: str, when: str, combine: Scalar) -> Binary:
    kernel = on_all(lambda x, y: combine(bool(x), bool(y)))
    return Binary(f"logical_{name}", f"Gives True where {when}.", kernel, result=dtypes.bool_)


def _bitwise(name: str, combine: Scalar) -> Binary:
    kernel = Kernel(f"bitwise_{name}_cpu", integers=combine, bools=combine)
    summary = f"Combines the bits of each pair of elements with {name.upper()}."
    return Binary(f"bitwise_{name}", summary, kernel, numbers="either", operator=name)


def _shift(side: str, shift: Scalar) -> Binary:
    symbol = f"{side[0]}shift"
    summary = f"Moves the bits of each element {side} by as many places as its partner says."
    kernel = Kernel(f"{symbol}_cpu", integers=shift)
    return Binary(f"bitwise_{side}_shift", summary, kernel, numbers="either", operator=symbol)


def _extreme(name: str, summary: str, gradients: tuple[Formula, Formula]) -> Binary:
    rejected = Rejected(f"{name} not implemented for complex tensors.")
    kernel = on_reals(name, getattr(floats, name), rejected)
    return Binary(name, summary, kernel, gradients, inplace=False)


def _share(grad: Tensor, larger: Tensor, smaller: Tensor) -> Tensor:
    """All of the gradient where the order is right, half on a tie, and none otherwise."""
    return (grad / 2).where(larger == smaller, grad).masked_fill(larger < smaller, 0)


def _first_wins(order: Callable[[Tensor, Tensor], Tensor]) -> tuple[Formula, Formula]:
    """The whole gradient goes to the first operand on a tie, and never to a NaN beside a number."""
    return (
        Saving([X, Y], lambda grad, x, y: grad.where(order(x, y) | y.isnan(), 0)),
        Saving([X, Y], lambda grad, x, y: grad.masked_fill(order(x, y) | y.isnan(), 0)),
    )


def _gamma_density(a: Tensor, x: Tensor) -> Tensor:
    return ((a - 1) * x.log() - x - a.lgamma()).exp()


def _same_dtype(input: Tensor, values: Tensor) -> DType:
    if input.dtype.is_complex or values.dtype.is_complex:
        raise RuntimeError("heaviside is not yet implemented for complex tensors.")
    if input.dtype is not values.dtype:
        raise RuntimeError("heaviside is not yet implemented for tensors with different dtypes.")
    return input.dtype


# fmt: off
TABLE = (
    _comparison("eq", "equal to"),
    _comparison("ne", "different from", "not_equal"),
    _comparison("lt", "less than", "less"),
    _comparison("le", "less than or equal to", "less_equal"),
    _comparison("gt", "greater than", "greater"),
    _comparison("ge", "greater than or equal to", "greater_equal"),

    _logical("and", "both elements are non-zero", operator.and_),
    _logical("or", "either element is non-zero", operator.or_),
    _logical("xor", "exactly one of the two elements is non-zero", operator.xor),
    _bitwise("and", operator.and_),
    _bitwise("or", operator.or_),
    _bitwise("xor", operator.xor),
    _shift("left", integers.left_shift),
    _shift("right", integers.right_shift),

    _extreme("maximum", "Gives the larger of each pair of elements.",
             (Saving([X, Y], lambda grad, x, y: _share(grad, x, y)),
              Saving([X, Y], lambda grad, x, y: _share(grad, y, x)))),
    _extreme("minimum", "Gives the smaller of each pair of elements.",
             (Saving([X, Y], lambda grad, x, y: _share(grad, y, x)),
              Saving([X, Y], lambda grad, x, y: _share(grad, x, y)))),
    _extreme("fmax", "Gives the larger of each pair of elements, passing over NaN.",
             _first_wins(operator.ge)),
    _extreme("fmin", "Gives the smaller of each pair of elements, passing over NaN.",
             _first_wins(operator.le)),

    Binary("remainder", "Gives the remainder of each division, with the sign of the divisor.",
           Kernel("remainder_cpu", floats.remainder, integers=integers.remainder),
           (unchanged, Saving([X, Y], lambda grad, x, y: -grad * x.div(y, rounding_mode="floor"))),
           numbers="either", nodes=("RemainderBackward1", "RemainderBackward0", "NotImplemented"),
           operator="mod"),
    Binary("fmod", "Gives the remainder of each division, with the sign of the dividend.",
           Kernel("fmod_cpu", floats.fmod, integers=integers.fmod),
           (unchanged, Saving([X, Y], lambda grad, x, y: -grad * x.div(y, rounding_mode="trunc"))),
           numbers="second", nodes=("FmodBackward1", "FmodBackward0")),
    Binary("gcd", "Gives the greatest common divisor of each pair of elements.",
           Kernel("gcd_cpu", integers=math.gcd), inplace_function=True),
    Binary("lcm", "Gives the least common multiple of each pair of elements.",
           Kernel("lcm_cpu", integers=math.lcm), inplace_function=True),

    Binary("atan2", "Gives the angle of each point, whose y comes first and x second.",
           Kernel("atan2_cpu", math.atan2),
           (Saving([X, Y], lambda grad, x, y: grad * y * _inverse_square_length(x, y)),
            Saving([X, Y], lambda grad, x, y: grad * -x * _inverse_square_length(x, y))),
           float_type, aliases=("arctan2",)),
    Binary("hypot", "Gives the hypotenuse for each pair of sides.", Kernel("hypot_cpu", math.hypot),
           (Saving([X, RESULT], lambda grad, x, result: grad * (x / result)),
            Saving([Y, RESULT], lambda grad, y, result: grad * (y / result)))),
    Binary("copysign", "Gives each element the sign of its partner.",
           Kernel("copysign_cpu", math.copysign),
           (Saving([X, RESULT],
            lambda grad, x, result: grad * (result / x).masked_fill(x == 0, 0)), flat),
           float_type, numbers="second", nodes=("CopysignBackward0", "CopysignBackward1")),
    Binary("nextafter", "Gives the next float after each element, in the direction of its partner.",
           lambda dtype: Kernel("nextafter_cpu", partial(floats.next_after, dtype.name)),
           (Saving([X, Y], lambda grad, x, y: grad.where(x != y, 0)), flat)),
    Binary("xlogy", "Gives x * log(y) for each pair of elements, and 0 where x is 0.",
           Kernel("xlogy_cpu", floats.xlogy),
           (Saving([X, Y], lambda grad, x, y: grad.xlogy(y).masked_fill((x == 0) & (y <= 0), 0)),
            Saving([X, Y], lambda grad, x, y: grad * x / y)),
           float_type, numbers="either", inplace_function=True,
           nodes=("XlogyBackward0", "XlogyBackward2", "XlogyBackward1")),
    Binary("logaddexp", "Gives log(exp(x) + exp(y)) for each pair of elements, without overflow.",
           Kernel("logaddexp_cpu", floats.logaddexp, complexes.logaddexp),
           (Saving([X, Y], lambda grad, x, y: grad / conj(1 + (y - x).exp())),
            Saving([X, Y], lambda grad, x, y: grad / conj(1 + (x - y).exp()))), inplace=False),
    Binary("logaddexp2", "Gives log2(2**x + 2**y) for each pair of elements, without overflow.",
           Kernel("logaddexp2_cpu", floats.logaddexp2),
           (Saving([X, Y], lambda grad, x, y: grad / (1 + (y - x).exp2())),
            Saving([X, Y], lambda grad, x, y: grad / (1 + (x - y).exp2()))), inplace=False),
    Binary("igamma", "Gives the regularised lower incomplete gamma function of each pair.",
           Kernel("igamma_cpu", special.lower_gamma),
           (missing("the derivative for 'igamma: input' is not implemented."),
            Saving([X, Y], lambda grad, x, y: grad * _gamma_density(x, y)))),
    Binary("igammac", "Gives the regularised upper incomplete gamma function of each pair.",
           Kernel("igammac_cpu", special.upper_gamma),
           (missing("the derivative for 'igammac: input' is not implemented."),
            Saving([X, Y], lambda grad, x, y: -grad * _gamma_density(x, y)))),
)
# fmt: on


def _inverse_square_length(x: Tensor, y: Tensor) -> Tensor:
    square = x * x + y * y
    return square.reciprocal().masked_fill(square == 0, 0)


def _run(row: Binary, input: Tensor | Number, other: Tensor | Number, form: int) -> Tensor:
    dtype = row.promote(input, other)
    kernel = row.kernel if isinstance(row.kernel, Kernel) else row.kernel(dtype)
    result = compute(kernel, (input, other), dtype, row.result)
    if row.gradients is None:
        return result
    node = row.nodes[form] if row.nodes else f"{row.name.capitalize()}Backward0"
    formulas = [no_derivative(row.name)] * 2 if node == "NotImplemented" else row.gradients
    return differentiate(result, node, (input, other), formulas)


def _define(row: Binary) -> None:
    @operation(
        "elementwise",
        name=row.name,
        aliases=row.aliases,
        inplace=row.inplace,
        inplace_function=row.inplace_function,
        out=True,
        operator=row.operator,
        differentiable=row.gradients is not None,
        check_store=refuse_tracked_store if row.result is dtypes.bool_ else None,
        summary=row.summary,
    )
    def of_tensors(input: Tensor, other: Tensor) -> Tensor:
        return _run(row, input, other, 0)

    def number_second(input: Tensor, other: Number) -> Tensor:
        return _run(row, input, other, 1)

    def number_first(self: Number, other: Tensor) -> Tensor:
        return _run(row, self, other, 2)

    if row.numbers == "either":
        overload_of(of_tensors)(number_first)
    if row.numbers != "never":
        overload_of(of_tensors)(number_second)


for _row in TABLE:
    _define(_row)


@operation("elementwise", inplace=True, out=True, check_store=refuse_tracked_store)
def heaviside(input: Tensor, values: Tensor) -> Tensor:
    """Gives 0 for a negative element, 1 for a positive one, and `values` for zero."""
    result = compute(on_all(floats.heaviside), (input, values), _same_dtype(input, values))
    formulas = [no_derivative("heaviside")] * 2
    return differentiate(result, "NotImplemented", (input, values), formulas)


def _check_complex_store(result: Tensor, target: Tensor, in_place: bool) -> None:
    if target.dtype is not result.dtype:
        raise RuntimeError(
            f"Expected object of scalar type {result.dtype.scalar_name} but got scalar type "
            f"{target.dtype.scalar_name} for argument 'out'"
        )


@operation("elementwise", name="complex", method=False, out=True, check_store=_check_complex_store)
def complex_(real: Tensor, imag: Tensor) -> Tensor:
    """Makes complex numbers from their real and imaginary parts."""
    result = compute(on_all(complex), (real, imag), real.dtype, _complex_type(real, imag))
    formulas = (lambda grad: grad.real, lambda grad: grad.imag)
    differentiate(result, "ComplexBackward0", (real, imag), formulas)
    return also_save(result, *(part for part in (imag, real) if part.requires_grad))


@operation("elementwise", method=False, out=True, check_store=_check_complex_store)
def polar(abs: Tensor, angle: Tensor) -> Tensor:
    """Makes complex numbers from their lengths and angles."""
    result = compute(on_all(complexes.polar), (abs, angle), abs.dtype, _complex_type(abs, angle))
    formulas = (
        Saving([RESULT], lambda grad, result: (conj(grad) * result.sgn()).real),
        Saving([RESULT], lambda grad, result: (conj(grad) * result * 1j).real),
    )
    return differentiate(result, "PolarBackward0", (abs, angle), formulas)


def _complex_type(first: Tensor, second: Tensor) -> DType:
    names = first.dtype.scalar_name, second.dtype.scalar_name
    if not set(names) <= {"Half", "Float", "Double"}:
        raise RuntimeError(
            "Expected both inputs to be Half, Float or Double tensors "
            f"but got {names[0]} and {names[1]}"
        )
    if first.dtype is not second.dtype:
        raise RuntimeError(
            f"Expected object of scalar type {names[0]} but got scalar type {names[1]} "
            "for second argument"
        )
    if first.dtype is dtypes.float16:
        raise Refusal("torch.complex32")
    return first.dtype.to_complex()
