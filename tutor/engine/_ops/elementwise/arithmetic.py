"""The arithmetic operators: +, -, *, /, // and **."""

from __future__ import annotations

import cmath
import math
import operator
from collections.abc import Sequence
from typing import Any

from ..._core import (
    DType,
    Number,
    Tensor,
    contiguous_strides,
    dtypes,
    is_inexact,
    once,
    operation,
    overload_of,
    result_type,
    warn,
)
from ..._scalars import complexes, floats, integers
from .mapping import (
    RESULT,
    Formula,
    Kernel,
    Saving,
    X,
    Y,
    as_tensor,
    compute,
    conj,
    differentiate,
    flat,
    float_type,
    no_derivative,
    not_implemented,
    on_all,
    saves,
    unchanged,
    working_type,
)

_ADD = on_all(operator.add)
_SUBTRACT = on_all(operator.sub)
_MULTIPLY = on_all(operator.mul)
_DIVIDE = Kernel("div_cpu", floats.divide, complexes.divide)
_FLOOR_DIVIDE = Kernel("div_floor_cpu", floats.floor_divide, integers=integers.floor_divide)
_TRUNC_DIVIDE = Kernel("div_trunc_cpu", integers=integers.trunc_divide)
_POWER = Kernel("pow", floats.power, complexes.power, integers.power)


@operation("elementwise", inplace=True, out=True, operator="add", reflected=operator.add)
def add(input: Tensor | Number, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
    """Adds `other`, times `alpha`, element by element."""
    dtype = result_type(input, other)
    scale = _checked_alpha(alpha, dtype)
    kernel = _ADD if scale == 1 else on_all(lambda x, y: x + scale * y)
    result = compute(kernel, (input, other), dtype)
    return differentiate(result, "AddBackward0", (input, other), (unchanged, _times(alpha)))


@operation("elementwise", method=False)
def rsub(input: Tensor, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
    """Subtracts the tensor, times `alpha`, from `other`, element by element."""
    result = _difference(other, input, alpha)
    if isinstance(other, Tensor):
        return differentiate(result, "RsubBackward0", (input, other), (_times(-alpha), unchanged))
    return differentiate(result, "RsubBackward1", [input], [_times(-alpha)])


@operation(
    "elementwise", aliases=("subtract",), inplace=True, out=True, operator="sub", reflected=rsub
)
def sub(input: Tensor | Number, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
    """Subtracts `other`, times `alpha`, element by element."""
    result = _difference(input, other, alpha)
    return differentiate(result, "SubBackward0", (input, other), (unchanged, _times(-alpha)))


def _difference(input: Tensor | Number, other: Tensor | Number, alpha: Number) -> Tensor:
    bools = _is_bool(input) + _is_bool(other)
    if bools == 2:
        raise RuntimeError(
            "Subtraction, the `-` operator, with two bool tensors is not supported. "
            "Use the `^` or `logical_xor()` operator instead."
        )
    if bools:
        raise RuntimeError(
            "Subtraction, the `-` operator, with a bool tensor is not supported. If you are "
            "trying to invert a mask, use the `~` or `logical_not()` operator instead."
        )
    dtype = result_type(input, other)
    scale = _checked_alpha(alpha, dtype)
    kernel = _SUBTRACT if scale == 1 else on_all(lambda x, y: x - scale * y)
    return compute(kernel, (input, other), dtype)


def _is_bool(operand: Tensor | Number) -> bool:
    return operand.dtype is dtypes.bool_ if isinstance(operand, Tensor) else type(operand) is bool


def _checked_alpha(alpha: Number, dtype: DType) -> Any:
    if isinstance(alpha, bool) and dtype is not dtypes.bool_:
        raise RuntimeError("Boolean alpha only supported for Boolean results.")
    if not isinstance(alpha, int) and not is_inexact(dtype):
        raise RuntimeError(
            "For integral input tensors, argument alpha must not be a floating point number."
        )
    if isinstance(alpha, complex) and not dtype.is_complex:
        raise RuntimeError(
            "For non-complex input tensors, argument alpha must not be a complex number."
        )
    return 1 if alpha == 1 else dtype.checked(alpha)


def _times(factor: Number) -> Formula:
    if factor == 1:
        return unchanged
    return lambda grad: -grad if factor == -1 else grad * factor.conjugate()


def warn_old_overload(name: str, old: str, new: str) -> None:
    """Early PyTorch took the factor first, and tutorials of that time still do."""
    warn(
        f"This overload of {name} is deprecated:\n\t{name}({old})\n"
        f"Consider using one of the following signatures instead:\n\t{name}({new})"
    )


@overload_of(add, hidden=True)
def _add_alpha_first(input: Tensor, alpha: Number, other: Tensor | Number) -> Tensor:
    warn_old_overload("add", "Number alpha, Tensor other", "Tensor other, *, Number alpha = 1")
    return add(input, other, alpha=alpha)


@overload_of(sub, hidden=True)
def _sub_alpha_first(input: Tensor, alpha: Number, other: Tensor | Number) -> Tensor:
    warn_old_overload("sub", "Number alpha, Tensor other", "Tensor other, *, Number alpha = 1")
    return sub(input, other, alpha=alpha)


def _scale(kernel: Kernel, operands: Sequence[Tensor | Number], dtype: DType) -> Tensor:
    """Multiply or divide. A lone factor is not first rounded to 16 bits, so it can be 1e5."""
    factor = operands[1]
    if working_type(dtype) is dtype or (isinstance(factor, Tensor) and factor.numel() != 1):
        return compute(kernel, operands, dtype)
    scalar = kernel.scalar_for(dtype)

    @once
    def exact() -> Any:
        return dtypes.float32.cast(factor._values()[0] if isinstance(factor, Tensor) else factor)

    return compute(on_all(lambda x, _: scalar(x, exact())), operands, dtype)


@operation(
    "elementwise",
    aliases=("multiply",),
    inplace=True,
    out=True,
    operator="mul",
    reflected=operator.mul,
)
def mul(input: Tensor | Number, other: Tensor | Number) -> Tensor:
    """Multiplies element by element."""
    result = _scale(_MULTIPLY, (input, other), result_type(input, other))
    formulas = (
        Saving([Y], lambda grad, y: grad * conj(y)),
        Saving([X], lambda grad, x: grad * conj(x)),
    )
    return differentiate(result, "MulBackward0", (input, other), formulas)


_QUOTIENT_FORMULAS = (
    Saving([Y], lambda grad, y: grad / conj(y)),
    Saving([X, Y], lambda grad, x, y: -grad * conj(x / y / y)),
)


@operation("elementwise", inplace=True, out=True)
def true_divide(input: Tensor | Number, other: Tensor | Number) -> Tensor:
    """Divides element by element, giving floats even for integers."""
    result = _scale(_DIVIDE, (input, other), float_type(input, other))
    return differentiate(result, "DivBackward0", (input, other), _QUOTIENT_FORMULAS)


@operation(
    "elementwise",
    aliases=("divide",),
    inplace=True,
    out=True,
    operator="truediv",
    reflected=lambda tensor, other: tensor.reciprocal() * other,
)
def div(input: Tensor | Number, other: Tensor | Number) -> Tensor:
    """Divides element by element, giving floats unless `rounding_mode` is "floor" or "trunc"."""
    return true_divide(input, other)


@overload_of(div)
def _div_rounded(
    input: Tensor | Number, other: Tensor | Number, *, rounding_mode: str | None
) -> Tensor:
    operands, dtype = (input, other), result_type(input, other)
    if rounding_mode is None:
        return differentiate(true_divide(*operands), "DivBackward2", operands, _QUOTIENT_FORMULAS)
    if rounding_mode == "floor":
        result = _scale(_FLOOR_DIVIDE, operands, dtype)
    elif rounding_mode != "trunc":
        raise RuntimeError(
            "div expected rounding_mode to be one of None, 'trunc', or 'floor' "
            f"but found '{rounding_mode}'"
        )
    elif dtype.is_floating_point:
        result = true_divide(*operands).trunc()
    else:
        result = compute(_TRUNC_DIVIDE, operands, dtype)
    # The gradients are 0, but PyTorch saves what those of a true division would read.
    formulas = [Saving(each.saved, lambda grad, *_: flat(grad)) for each in _QUOTIENT_FORMULAS]
    return differentiate(result, "DivBackward2", operands, formulas)


@operation("elementwise", inplace=True, out=True, operator="floordiv")
def floor_divide(input: Tensor | Number, other: Tensor | Number) -> Tensor:
    """Divides element by element and rounds down."""
    result = _scale(_FLOOR_DIVIDE, (input, other), result_type(input, other))
    formulas = [no_derivative("floor_divide")] * 2
    return differentiate(result, "NotImplemented", (input, other), formulas)


@operation("elementwise", name="pow", inplace=True, out=True, operator="pow")
def power(input: Tensor, exponent: Tensor) -> Tensor:
    """Raises each element to a power."""
    result = compute(_POWER, (input, exponent), result_type(input, exponent))
    formulas = (_base_gradient, _exponent_gradient)
    return differentiate(result, "PowBackward1", (input, exponent), formulas)


@overload_of(power)
def _power_of_number(self: Number, exponent: Tensor) -> Tensor:
    dtype = result_type(self, exponent)
    kernel = on_all(lambda x, y: 1) if self == 1 and not isinstance(self, bool) else _POWER
    result = compute(kernel, (self, exponent), dtype, strides=contiguous_strides(exponent.shape))

    @saves(X, RESULT)
    def gradient(grad: Tensor, x: Tensor, result: Tensor) -> Tensor:
        return _exponent_gradient(grad, as_tensor(self, dtype), x, result)

    return differentiate(result, "PowBackward2", [exponent], [gradient])


@overload_of(power)
def _power_by_number(input: Tensor, exponent: Number) -> Tensor:
    dtype = result_type(input, exponent)
    if not is_inexact(dtype) and exponent.real < 0:
        raise RuntimeError("Integers to negative integer powers are not allowed.")
    result = compute(_fixed_power(exponent, dtype), [input], dtype)

    @saves(X)
    def gradient(grad: Tensor, x: Tensor) -> Tensor:
        if not exponent:
            return flat(grad)
        return grad * conj(exponent * (x if exponent == 2 else x ** (exponent - 1)))

    return differentiate(result, "PowBackward0", [input], [gradient])


def _fixed_power(exponent: Any, dtype: DType) -> Kernel:
    """The common powers are products and roots, which are more exact than exp(y log x)."""
    if exponent in _COMMON_POWERS:
        return _COMMON_POWERS[exponent]
    scalar = _POWER.scalar_for(dtype)
    fixed = dtype.checked(exponent) if dtype is not dtypes.float32 else dtype.cast(exponent)
    return on_all(lambda x: scalar(x, fixed))


_COMMON_POWERS = {
    0: on_all(lambda x: 1),
    1: on_all(lambda x: x),
    2: on_all(lambda x: x * x)._replace(in_bulk=lambda xs: [x * x for x in xs]),
    3: on_all(lambda x: x * x * x)._replace(in_bulk=lambda xs: [x * x * x for x in xs]),
    0.5: Kernel("pow", floats.sqrt, cmath.sqrt),
    -0.5: Kernel("pow", floats.rsqrt, complexes.rsqrt),
    -1: Kernel("pow", floats.reciprocal, complexes.reciprocal),
}


@saves(X, Y)
def _base_gradient(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
    return (grad * conj(y * x ** (y - 1))).masked_fill(y == 0, 0)


@saves(X, Y, RESULT)
def _exponent_gradient(grad: Tensor, x: Tensor, y: Tensor, result: Tensor) -> Tensor:
    """0 ** y is level for y >= 0, although log(0) is infinite."""
    level = (x == 0) & y.isreal() & (y.real >= 0)
    return grad * conj(result * x.log()).masked_fill(level, 0)


def _widest_type(input: Tensor | Number, exponent: Tensor | Number) -> DType:
    return dtypes.complex128 if result_type(input, exponent).is_complex else dtypes.float64


@operation("elementwise", out=True)
def float_power(input: Tensor | Number, exponent: Tensor | Number) -> Tensor:
    """Raises each element to a power, in double precision."""
    dtype = _widest_type(input, exponent)
    operands: list[Any] = [
        operand.to(dtype) if isinstance(operand, Tensor) else dtype.cast(operand)
        for operand in (input, exponent)
    ]
    return power(*operands)


@operation("elementwise", function=False)
def float_power_(input: Tensor, exponent: Tensor | Number) -> Tensor:
    """Raises each element of a double-precision tensor to a power, in place."""
    dtype = _widest_type(input, exponent)
    if input.dtype is not dtype:
        raise RuntimeError(
            f"the base given to float_power_ has dtype {input.dtype.scalar_name} "
            f"but the operation's result requires dtype {dtype.scalar_name}"
        )
    return input.pow_(exponent)


def _check_ldexp_store(result: Tensor, target: Tensor, in_place: bool) -> None:
    if not is_inexact(target.dtype):
        name = target.dtype.scalar_name
        raise RuntimeError(f"ldexp can't be cast to the desired output type {name}")


@operation(
    "elementwise", inplace=True, inplace_function=True, out=True, check_store=_check_ldexp_store
)
def ldexp(input: Tensor, other: Tensor) -> Tensor:
    """Multiplies each element by 2 to the power of its partner."""
    if input.dtype.is_floating_point and not is_inexact(other.dtype):
        if other.dtype is dtypes.bool_:
            raise not_implemented("ldexp_cpu_exp", other.dtype)
        # With a whole exponent, 2 ** y may be beyond the dtype while the product is not.
        kernel = Kernel("ldexp", lambda x, y: x * floats.exp2(y))
        result = compute(kernel, (input, other), dtypes.float64, input.dtype)
    elif is_inexact(input.dtype) and input.dtype is not dtypes.float32:
        result = input * as_tensor(2, input.dtype) ** other
    else:
        result = input * 2.0**other
    formulas = (
        Saving([Y], lambda grad, y: grad * conj(y.exp2())),
        Saving([RESULT], lambda grad, result: grad * conj(result) * math.log(2)),
    )
    return differentiate(result, "LdexpBackward0", (input, other), formulas)
