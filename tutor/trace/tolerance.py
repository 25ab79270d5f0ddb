"""When two back ends' numbers count as the same. Standard library only: workers import it."""

import cmath

_RELATIVE = {
    "bfloat16": 1.6e-2,
    "float16": 1e-3,
    "complex32": 1e-3,
    "float32": 1.3e-6,
    "complex64": 1.3e-6,
    "float64": 1e-7,
    "complex128": 1e-7,
}


def are_close(actual: complex, expected: complex, dtype: str, leeway: float = 1) -> bool:
    """As `torch.testing.assert_close` with `equal_nan`: other dtypes must match exactly."""
    if actual == expected or (cmath.isnan(actual) and cmath.isnan(expected)):
        return True
    if dtype not in _RELATIVE or cmath.isinf(expected):
        return False
    absolute = 1e-7 if dtype in ("float64", "complex128") else 1e-5
    return abs(actual - expected) <= leeway * (absolute + _RELATIVE[dtype] * abs(expected))
