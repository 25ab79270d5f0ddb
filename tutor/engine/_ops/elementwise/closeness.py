"""Whether tensors are equal, or nearly so."""

from __future__ import annotations

import cmath
from typing import Any

from ..._core import Number, Tensor, dtypes, method, operation
from ..._scalars import complexes
from .mapping import compute, float_type, on_all


@operation("elementwise", differentiable=False)
def isclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> Tensor:
    """Tells for each element whether it is within `atol + rtol * abs(other)` of its partner."""
    if input.dtype is not other.dtype:
        raise RuntimeError(f"{input.dtype.scalar_name} did not match {other.dtype.scalar_name}")
    for name, tolerance in (("rtol", rtol), ("atol", atol)):
        if not tolerance >= 0:
            raise RuntimeError(
                f"{name} must be greater than or equal to zero, but got {tolerance:g}"
            )
    cast = float_type(input).to_real().cast

    def scalar(x: complex, y: complex) -> bool:
        if x == y or (equal_nan and cmath.isnan(x) and cmath.isnan(y)):
            return True
        gap = complexes.magnitude(x - y)
        allowed = atol + rtol * complexes.magnitude(y)
        # Rounding to the dtype is slow, and matters only right at the limit.
        if 0.98 * allowed < gap < 1.02 * allowed:
            gap, allowed = cast(gap), cast(cast(atol) + cast(cast(rtol) * complexes.magnitude(y)))
        return gap <= allowed and cmath.isfinite(gap)

    return compute(on_all(scalar), (input, other), input.dtype, dtypes.bool_)


@operation("other", differentiable=False)
def allclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> bool:
    """Tells whether every element is close to its partner."""
    return bool(isclose(input, other, rtol, atol, equal_nan).all())


@operation("other", differentiable=False)
def equal(input: Tensor, other: Tensor) -> bool:
    """Tells whether two tensors have the same shape and equal elements."""
    return input.shape == other.shape and all(input.eq(other)._values())


@method(name="__contains__")
def _contains(tensor: Tensor, element: Any) -> bool:
    if not isinstance(element, Tensor | Number):
        raise RuntimeError(
            "Tensor.__contains__ only supports Tensor or scalar, "
            f"but you passed in a {type(element)}."
        )
    return bool(tensor.eq(element).any())
