"""Elementwise operations that choose among, or blend, three operands."""

from __future__ import annotations

import math
from typing import Any

from ..._core import (
    DType,
    Layout,
    Number,
    Tensor,
    also_save,
    broadcast_shapes,
    broadcast_values,
    can_cast,
    derive,
    dtypes,
    elementwise_strides,
    is_inexact,
    known_values,
    layout_of,
    note_sources,
    operation,
    overload_of,
    refuse_lost_gradient,
    result_type,
    shape_of,
    track,
    warn,
)
from ..._scalars import complexes, floats
from .arithmetic import warn_old_overload
from .mapping import (
    Formula,
    Kernel,
    Saving,
    X,
    Y,
    Z,
    compute,
    conj,
    differentiate,
    layout_as,
    not_implemented,
    on_all,
    on_reals,
    saves,
    unchanged,
    working_type,
)
from .unary import COMPLEX_CLAMP


def _choose(
    mask: Tensor,
    choices: tuple[Tensor | Number, Tensor | Number],
    shape: tuple[int, ...],
    dtype: DType,
    strides: tuple[int, ...] | None = None,
) -> Tensor:
    """Take each element from the first choice where the mask holds, and else from the second."""
    flags: list[bool] = []

    def arithmetic() -> list[Any]:
        flags[:] = broadcast_values(mask, shape)
        first, second = (broadcast_values(choice, shape, dtype) for choice in choices)
        return [x if flag else y for flag, x, y in zip(flags, first, second, strict=True)]

    operands = (mask, *choices)
    result = derive(arithmetic, shape, dtype, strides, reads=operands)

    def sources(element: int) -> list[tuple[int, int]]:
        used = (0, 1 if flags[element] else 2)
        maps = {n: Layout.contiguous(shape_of(operands[n])).expand(shape) for n in used}
        return [(n, index_map.slot(element)) for n, index_map in maps.items()]

    if flags or not result.numel():
        note_sources(result, operands, sources)
    return result


@operation("elementwise", method=False, out=True)
def where(condition: Tensor, input: Tensor | Number, other: Tensor | Number) -> Tensor:
    """Takes each element from `input` where the condition holds, and from `other` elsewhere."""
    if condition.dtype is dtypes.uint8:
        warn(
            "where received a uint8 condition tensor. This behavior is deprecated and will be "
            "removed in a future version of PyTorch. Use a boolean condition instead."
        )
        condition = condition.to(dtypes.bool_)
    if condition.dtype is not dtypes.bool_:
        raise RuntimeError(
            "where expected condition to be a boolean tensor, "
            f"but got a tensor with dtype {condition.dtype.scalar_name}"
        )
    dtype = result_type(input, other)
    for choice in (input, other):
        if not isinstance(choice, Tensor) and working_type(dtype) is dtype:
            dtype.checked(choice)
    shape = broadcast_shapes(condition.shape, shape_of(input), shape_of(other))
    layouts = [layout_of(condition), layout_as(input, dtype), layout_as(other, dtype)]
    result = _choose(condition, (input, other), shape, dtype, elementwise_strides(shape, layouts))
    return track(
        result,
        "WhereBackward0",
        (input, lambda grad: where(condition, grad, 0), condition),
        (other, lambda grad: where(condition, 0, grad), condition),
    )


@overload_of(where, family="gather")
def _where_true(condition: Tensor) -> Any:
    return condition.nonzero(as_tuple=True)


@operation("elementwise", name="where", function=False)
def _where_method(input: Tensor, condition: Tensor, other: Tensor | Number) -> Tensor:
    """Takes each element from the tensor where the condition holds, and from `other` elsewhere."""
    return where(condition, input, other)


@operation("elementwise", inplace=True)
def masked_fill(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """Puts `value` wherever the mask is True."""
    shape = broadcast_shapes(mask.shape, input.shape)
    if isinstance(value, Tensor) and value.ndim:
        raise RuntimeError(
            "masked_fill_ only supports a 0-dimensional value tensor, "
            f"but got tensor with {value.ndim} dimension(s)."
        )
    if mask.dtype is not dtypes.bool_:
        raise RuntimeError(
            f"masked_fill_ only supports boolean masks, but got mask with dtype {mask.dtype.c_name}"
        )
    for number in known_values(value) if isinstance(value, Tensor) else [value]:
        input.dtype.checked(number)
    refuse_lost_gradient(input, value)
    result = _choose(mask, (value, input), shape, input.dtype)
    kept = (input, lambda grad: grad.masked_fill(mask, 0), mask)
    if not isinstance(value, Tensor):
        return track(result, "MaskedFillBackward0", kept)
    filled = (value, lambda grad: where(mask, grad, 0).sum(), mask)
    return track(result, "MaskedFillBackward1", kept, filled)


def _bounded(input: Tensor, low: Tensor | Number | None, high: Tensor | Number | None) -> Tensor:
    """Raise to `low`, then lower to `high`: so where they cross, `high` wins."""
    bounds = [bound for bound in (low, high) if bound is not None]
    if not bounds:
        raise RuntimeError("torch.clamp: At least one of 'min' or 'max' must not be None")
    dtype = result_type(input, *bounds)
    if len(bounds) == 2:
        scalar: Any = _clamp_scalar
        label = "clamp_cpu" if isinstance(low, Tensor) else "clamp_scalar_cpu"
        kernel = Kernel(label, scalar, COMPLEX_CLAMP, scalar)
    else:
        scalar = floats.maximum if high is None else floats.minimum
        kernel = on_reals("clamp", scalar, COMPLEX_CLAMP)
    if isinstance(bounds[0], Tensor):
        return compute(kernel, (input, *bounds), dtype)
    if dtype is dtypes.bool_ and len(bounds) == 1:
        raise not_implemented(f"clamp_{'min' if high is None else 'max'}_scalar_cpu", dtype)
    kernel.scalar_for(dtype)
    floor = -math.inf if low is None else dtype.checked(low)
    ceiling = math.inf if high is None else dtype.checked(high)
    if math.isnan(floor) or math.isnan(ceiling):
        return compute(on_all(lambda x: math.nan), [input], dtype)
    floor = min(floor, ceiling)
    return compute(
        on_all(lambda x: floor if x < floor else ceiling if x > ceiling else x), [input], dtype
    )


def _clamp_scalar(x: float, low: float, high: float) -> float:
    if low != low or high != high:
        return math.nan
    raised = low if x < low else x
    return high if raised > high else raised


@saves(X, Y, Z)
def _inside_gradient(grad: Tensor, x: Tensor, y: Tensor | None, z: Tensor | None) -> Tensor:
    """The gradient passes where `x` was left alone by the bounds `y` and `z`."""
    if y is not None:
        grad = where(x >= y, grad, 0)
    return grad if z is None else where(x <= z, grad, 0)


@saves(X, Y, Z)
def _low_gradient(grad: Tensor, x: Tensor, y: Tensor, z: Tensor | None) -> Tensor:
    return where(x < y if z is None else (x < y) & (y < z), grad, 0)


@saves(X, Y, Z)
def _high_gradient(grad: Tensor, x: Tensor, y: Tensor | None, z: Tensor) -> Tensor:
    return where(x > z if y is None else (x > z) | (z < y), grad, 0)


def _check_clamp_store(result: Tensor, target: Tensor, in_place: bool) -> None:
    if in_place and not can_cast(result.dtype, target.dtype):
        raise RuntimeError(
            f"result type {result.dtype.scalar_name} can't be cast to the desired output type "
            f"{target.dtype.c_name}"
        )


@operation(
    "elementwise",
    aliases=("clip",),
    inplace=True,
    inplace_function=True,
    out=True,
    check_store=_check_clamp_store,
)
def clamp(input: Tensor, min: Tensor | None = None, max: Tensor | None = None) -> Tensor:
    """Keeps each element between `min` and `max`."""
    formulas = (_inside_gradient, _low_gradient, _high_gradient)
    return differentiate(_bounded(input, min, max), "ClampBackward0", (input, min, max), formulas)


@overload_of(clamp)
def _clamp_to_numbers(
    input: Tensor, min: Number | None = None, max: Number | None = None
) -> Tensor:
    @saves(X)
    def gradient(grad: Tensor, x: Tensor) -> Tensor:
        bounds: Any = (min, max)
        return _inside_gradient(grad, x, *bounds)

    return differentiate(_bounded(input, min, max), "ClampBackward1", [input], [gradient])


@operation("elementwise", inplace=True, inplace_function=True, out=True)
def clamp_min(input: Tensor, min: Tensor | Number) -> Tensor:
    """Keeps each element at or above `min`."""
    if isinstance(min, Tensor) and input.dtype.is_complex:
        raise not_implemented("maximum_cpu", input.dtype)
    node = f"ClampMinBackward{int(isinstance(min, Tensor))}"
    formulas = (
        Saving([X, Y], lambda g, x, y: where(x >= y, g, 0)),
        Saving([X, Y], lambda g, x, y: where(x < y, g, 0)),
    )
    return differentiate(_bounded(input, min, None), node, (input, min), formulas)


@operation("elementwise", inplace=True, inplace_function=True, out=True)
def clamp_max(input: Tensor, max: Tensor | Number) -> Tensor:
    """Keeps each element at or below `max`."""
    if isinstance(max, Tensor) and input.dtype.is_complex:
        raise not_implemented("minimum_cpu", input.dtype)
    node = f"ClampMaxBackward{int(isinstance(max, Tensor))}"
    formulas = (
        Saving([X, Y], lambda g, x, y: where(x <= y, g, 0)),
        Saving([X, Y], lambda g, x, y: where(x > y, g, 0)),
    )
    return differentiate(_bounded(input, None, max), node, (input, max), formulas)


@operation("elementwise", inplace=True, out=True)
def lerp(input: Tensor, end: Tensor, weight: Tensor | Number) -> Tensor:
    """Moves each element towards `end`, by the fraction `weight` of the way."""
    _check_dtype_of("end", end, input.dtype)
    formulas: list[Formula] = [
        Saving([Z], lambda grad, z: grad * conj(1 - z)),
        Saving([Z], lambda grad, z: grad * conj(z)),
    ]
    if isinstance(weight, Tensor):
        if weight.ndim:
            _check_dtype_of("weight", weight, input.dtype)
        kernel = Kernel("lerp_kernel_tensor", _lerp_scalar, _lerp_scalar)
        result = compute(kernel, (input, end, weight), result_type(input, end, weight))
        by_weight: list[Formula] = [
            *formulas,
            Saving([X, Y], lambda grad, x, y: grad * conj(y - x)),
        ]
        differentiate(result, "LerpBackward1", (input, end, weight), by_weight)
        return also_save(result, weight)

    def scalar(x: complex, y: complex) -> complex:
        return _lerp_scalar(x, y, fraction)

    kernel = Kernel("lerp_kernel_scalar", scalar, scalar)
    kernel.scalar_for(input.dtype)
    fraction = working_type(input.dtype).checked(weight)
    result = compute(kernel, (input, end), input.dtype)
    return differentiate(result, "LerpBackward0", (input, end, weight), formulas)


def _lerp_scalar(start: complex, end: complex, weight: complex) -> complex:
    """Measured from the nearer end, so that weights of 0 and 1 give the ends exactly."""
    if abs(weight) < 0.5:
        return start + weight * (end - start)
    return end - (end - start) * (1 - weight)


def _check_dtype_of(name: str, tensor: Tensor, dtype: DType) -> None:
    if tensor.dtype is not dtype:
        raise RuntimeError(
            f"expected dtype {dtype.c_name} for `{name}` but got dtype {tensor.dtype.c_name}"
        )


@operation("elementwise", inplace=True, out=True)
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """Adds `value * tensor1 * tensor2`, element by element."""
    operands = (input, tensor1, tensor2)
    dtype = result_type(*operands)
    scale = working_type(dtype).checked(value)

    def scalar(x: complex, y: complex, z: complex) -> Any:
        return x + scale * y * z

    result = compute(Kernel("addcmul_cpu_out", scalar, scalar, scalar), operands, dtype)
    formulas = (
        unchanged,
        Saving([Z], lambda g, z: g * conj(z * value)),
        Saving([Y], lambda g, y: g * conj(y * value)),
    )
    return differentiate(result, "AddcmulBackward0", operands, formulas)


@operation("elementwise", inplace=True, out=True)
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """Adds `value * tensor1 / tensor2`, element by element."""
    if not is_inexact(tensor1.dtype) and not is_inexact(tensor2.dtype):
        raise RuntimeError(
            "Integer division with addcdiv is no longer supported, and in a future  release "
            "addcdiv will perform a true division of tensor1 and tensor2. The historic addcdiv "
            "behavior can be implemented as (input + value * torch.trunc(tensor1 / tensor2))"
            ".to(input.dtype) for integer inputs and as (input + value * tensor1 / tensor2) for "
            "float inputs. The future addcdiv behavior is just the latter implementation: "
            "(input + value * tensor1 / tensor2), for all dtypes."
        )
    operands = (input, tensor1, tensor2)
    dtype = result_type(*operands)
    scale = working_type(dtype).checked(value)
    kernel = Kernel(
        "addcdiv_cpu_out",
        lambda x, y, z: x + floats.divide(scale * y, z),
        lambda x, y, z: x + complexes.divide(scale * y, z),
    )
    formulas = (
        unchanged,
        Saving([Z], lambda grad, z: grad * conj(value / z)),
        Saving([Y, Z], lambda grad, y, z: -grad * conj(value * y / (z * z))),
    )
    result = differentiate(compute(kernel, operands, dtype), "AddcdivBackward0", operands, formulas)
    return also_save(result, tensor2)


_VALUE_FIRST = (
    "Number value, Tensor tensor1, Tensor tensor2",
    "Tensor tensor1, Tensor tensor2, *, Number value = 1",
)


@overload_of(addcmul, hidden=True)
def _addcmul_value_first(input: Tensor, value: Number, tensor1: Tensor, tensor2: Tensor) -> Tensor:
    warn_old_overload("addcmul", *_VALUE_FIRST)
    return addcmul(input, tensor1, tensor2, value=value)


@overload_of(addcdiv, hidden=True)
def _addcdiv_value_first(input: Tensor, value: Number, tensor1: Tensor, tensor2: Tensor) -> Tensor:
    warn_old_overload("addcdiv", *_VALUE_FIRST)
    return addcdiv(input, tensor1, tensor2, value=value)
