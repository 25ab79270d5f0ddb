"""`torch.testing`: comparing results within the tolerance of their dtype."""

from __future__ import annotations

import cmath
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ._core import DType, Tensor, dtypes, is_inexact, promote_types, quiet, unravel
from ._missing import missing_from
from ._ops.creation.exchange import from_array

__all__ = ["assert_close"]
__getattr__ = missing_from("torch.testing")

# Relative, then absolute. Every other dtype is compared exactly.
_TOLERANCES = {
    "float16": (1e-3, 1e-5),
    "bfloat16": (1.6e-2, 1e-5),
    "float32": (1.3e-6, 1e-5),
    "float64": (1e-7, 1e-7),
    "complex64": (1.3e-6, 1e-5),
    "complex128": (1e-7, 1e-7),
}


def assert_close(
    actual: object,
    expected: object,
    *,
    allow_subclasses: bool = True,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    check_layout: bool = True,
    check_stride: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    """Raises AssertionError unless |actual - expected| <= atol + rtol * |expected| throughout.

    Every tensor of the engine is strided, so the check of layouts always passes.
    """
    if (rtol is None) != (atol is None):
        raise ValueError(
            "Both 'rtol' and 'atol' must be either specified or omitted, "
            f"but got no {'rtol' if rtol is None else 'atol'}."
        )
    given = None if rtol is None or atol is None else (rtol, atol)
    comparison = _Comparison(
        given, allow_subclasses, equal_nan, check_device, check_dtype, check_stride
    )
    with quiet():
        problem = comparison.first_problem(actual, expected, "")
    if problem is not None:
        raise AssertionError(problem if msg is None else msg(problem) if callable(msg) else msg)


class _Comparison(NamedTuple):
    tolerance: tuple[float, float] | None
    allow_subclasses: bool
    equal_nan: bool
    check_device: bool
    check_dtype: bool
    check_stride: bool

    def first_problem(self, actual: Any, expected: Any, path: str) -> str | None:
        """Walks through lists and dicts to the first pair that differs."""
        keys: Sequence[Any] = ()
        if _is_sequence(actual) and _is_sequence(expected):
            keys = range(len(actual))
            problem = _length_problem(actual, expected)
        elif isinstance(actual, Mapping) and isinstance(expected, Mapping):
            keys = sorted(actual, key=str)
            problem = _keys_problem(actual, expected)
        else:
            problem = self._leaf_problem(actual, expected)
        if problem is not None:
            return f"{problem}\n\nThe failure occurred for item {path}" if path else problem
        inner = (self.first_problem(actual[k], expected[k], f"{path}[{k!r}]") for k in keys)
        return next(filter(None, inner), None)

    def _leaf_problem(self, actual: Any, expected: Any) -> str | None:
        numpy = sys.modules.get("numpy")
        kinds = type(actual), type(expected)
        if numpy and any(isinstance(side, numpy.generic) for side in (actual, expected)):
            actual, expected = (
                side.item() if isinstance(side, numpy.generic) else side
                for side in (actual, expected)
            )
        if actual is None or expected is None:
            return None if actual is expected else f"None mismatch: {actual} is not {expected}"
        if isinstance(actual, bool) and isinstance(expected, bool):
            return None if actual is expected else f"Booleans mismatch: {actual} is not {expected}"
        if isinstance(actual, int | float | complex) and isinstance(
            expected, int | float | complex
        ):
            if self.check_dtype and type(actual) is not type(expected):
                return f"The (d)types do not match: {type(actual)} != {type(expected)}."
            exact = isinstance(actual, int) and isinstance(expected, int)
            return self._scalar_problem(actual, expected, dtypes.int64 if exact else dtypes.float64)
        if numpy and kinds == (numpy.ndarray, numpy.ndarray):
            return self._tensor_problem(from_array(actual.copy()), from_array(expected.copy()))
        related = self.allow_subclasses or kinds[0] is kinds[1]
        if isinstance(actual, Tensor) and isinstance(expected, Tensor) and related:
            return self._tensor_problem(actual, expected)
        raise TypeError(
            f"No comparison pair was able to handle inputs of type {kinds[0]} and {kinds[1]}."
        )

    def _tensor_problem(self, actual: Tensor, expected: Tensor) -> str | None:
        for attribute, checked, ours, theirs in (
            ("shape", True, actual.shape, expected.shape),
            ("stride()", self.check_stride, actual._layout.strides, expected._layout.strides),
            ("device", self.check_device, actual.device, expected.device),
            ("dtype", self.check_dtype, actual.dtype, expected.dtype),
        ):
            if checked and ours != theirs:
                return f"The values for attribute '{attribute}' do not match: {ours} != {theirs}."
        dtype = promote_types(actual.dtype, expected.dtype)
        loosest = max(actual.dtype, expected.dtype, key=self._tolerance_for)
        pairs = list(zip(actual._values(), expected._values(), strict=True))
        if actual.ndim == 0:
            return self._scalar_problem(*pairs[0], loosest)
        wrong = [at for at, pair in enumerate(pairs) if not self._close(*pair, loosest)]
        if not wrong:
            return None

        rtol, atol = self._tolerance_for(loosest)
        is_exact = not is_inexact(dtype)
        difference_type = dtypes.int64 if is_exact else dtype.to_real()
        ratio_type = dtypes.float32 if is_exact else difference_type
        absolute = {at: difference_type.cast(abs(pairs[at][0] - pairs[at][1])) for at in wrong}
        relative = {at: ratio_type.cast(_ratio(absolute[at], pairs[at][1])) for at in wrong}
        lines = [
            f"Tensor-likes are not {'close' if rtol or atol else 'equal'}!\n",
            f"Mismatched elements: {len(wrong)} / {len(pairs)} ({len(wrong) / len(pairs):.1%})",
        ]
        for kind, sizes, limit in (("absolute", absolute, atol), ("relative", relative, rtol)):
            worst = _place_of_greatest(sizes)
            index = unravel(worst, actual.shape)
            allowed = f" (up to {limit} allowed)" if rtol or atol else ""
            lines.append(f"Greatest {kind} difference: {sizes[worst]} at index {index}{allowed}")
        return "\n".join(lines)

    def _scalar_problem(self, actual: complex, expected: complex, dtype: DType) -> str | None:
        if self._close(actual, expected, dtype):
            return None
        rtol, atol = self._tolerance_for(dtype)
        difference = abs(actual - expected)
        limits = [f" (up to {limit} allowed)" if rtol or atol else "" for limit in (atol, rtol)]
        return (
            f"Scalars are not {'close' if rtol or atol else 'equal'}!\n\n"
            f"Expected {expected} but got {actual}.\n"
            f"Absolute difference: {difference}{limits[0]}\n"
            f"Relative difference: {_ratio(difference, expected)}{limits[1]}"
        )

    def _close(self, actual: complex, expected: complex, dtype: DType) -> bool:
        if actual == expected or (self.equal_nan and cmath.isnan(actual) and cmath.isnan(expected)):
            return True
        rtol, atol = self._tolerance_for(dtype)
        difference = abs(actual - expected)
        return math.isfinite(difference) and difference <= atol + rtol * abs(expected)

    def _tolerance_for(self, dtype: DType) -> tuple[float, float]:
        return self.tolerance or _TOLERANCES.get(dtype.name, (0.0, 0.0))


def _is_sequence(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str)


def _length_problem(actual: Sequence[object], expected: Sequence[object]) -> str | None:
    if len(actual) == len(expected):
        return None
    return f"The length of the sequences mismatch: {len(actual)} != {len(expected)}"


def _keys_problem(actual: Mapping[Any, object], expected: Mapping[Any, object]) -> str | None:
    if actual.keys() == expected.keys():
        return None
    return (
        "The keys of the mappings do not match:\n"
        f"Missing keys in the actual mapping: {sorted(expected.keys() - actual.keys())}\n"
        f"Additional keys in the actual mapping: {sorted(actual.keys() - expected.keys())}"
    )


def _ratio(difference: float, expected: complex) -> float:
    return difference / abs(expected) if expected else math.inf * difference


def _place_of_greatest(sizes: dict[int, Any]) -> int:
    """A nan counts as greater than any number."""
    return max(sizes, key=lambda at: (math.isnan(sizes[at]), sizes[at]))
